#include "reconciler/upgrade/pods.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/format/placement.h"
#include "common/format/pod-state.h"
#include "common/stage/table.h"
#include "reconciler/nodes/task.h"
#include "reconciler/nodes/workloads.h"
#include "reconciler/upgrade/candidate.h"
#include "reconciler/upgrade/settings.h"

enum { FAILING_RESTARTS = 3, CRASH_RESTARTS = 10 };
/* The API server names a DaemonSet's pod with so much of "DAEMONSET-", and so many random characters. */
enum { NAME_STEM = 58, NAME_RANDOM = 5 };

static struct map pods;

static void remove_pod(const char *key)
{
    struct pod *pod = map_remove(&pods, key);
    if (!pod)
        return;
    LIST_REMOVE(pod, on_node);
    fleet_touch(pod->node);
    if (pod->set) {
        TAILQ_REMOVE(&pod->set->pods, pod, in_set);
        daemonset_release(pod->set);
    }
    free(pod);
}

static struct pod *add_pod(const char *key, jv row, struct span text)
{
    struct entry *entry = map_add(&pods, key);
    struct pod *pod = entry->value = allocate(sizeof *pod + text.length + 1);
    pod->key = entry->key;
    pod->node = fleet_node(text_at(row, "node"));
    memcpy(pod->uid, text.at, text.length);
    INSERT_BY_KEY(&pod->node->operands, pod);
    fleet_touch(pod->node);
    return pod;
}

static void add_trouble(struct buffer *out, jv trouble)
{
    if (*text_at(trouble, "container"))
        buffer_printf(out, "container %s: ", text_at(trouble, "container"));
    buffer_add_text(out, text_at(trouble, "reason"));
    if (*text_at(trouble, "message"))
        buffer_printf(out, ": %.200s", text_at(trouble, "message"));
}

static uint32_t narrowed(double number)
{
    return (uint32_t)fmin(fmax(number, 0), UINT32_MAX);
}

static void add_operand(const char *key, jv row, const struct family *family, enum role role)
{
    scoped_buffer text = {0};
    buffer_add(&text, text_at(row, "uid"), strlen(text_at(row, "uid")) + 1);
    const char *candidate = text_at(row, "labels", CANDIDATE_LABEL);
    buffer_add(&text, candidate, strlen(candidate) + 1);
    add_trouble(&text, peek(row, "trouble"));
    struct pod *pod = add_pod(key, row, (struct span){text.bytes, text.length});
    pod->family = family;
    pod->role = role;
    pod->created = narrowed(number_at(row, "created"));
    pod->unbound = true_at(row, "unbound");
    pod->running = same_text(text_at(row, "phase"), "Running");
    pod->ready = true_at(row, "ready");
    pod->deleting = true_at(row, "deleting");
    pod->crashing = number_at(row, "restarts") > CRASH_RESTARTS;
    pod->failing = number_at(row, "restarts") >= FAILING_RESTARTS;
    pod->restarted = number_at(row, "restarts") > 0;
    /* One crash may be an accident, so a pod counts as broken only once the kubelet has begun to back off. */
    pod->broken = pod->crashing || is_among(pod_state(row), "image config") ||
                  same_text(text_at(row, "trouble", "reason"), "CrashLoopBackOff");
    pod->works = pod->running && !pod->deleting && (!pod->broken || true_at(row, "mainReady"));
    pod->host = settings_is_host_driver(family, peek(row, "labels"));
    pod->revision = name_hash(text_at(row, "labels", REVISION_LABEL));
    pod->template_generation = narrowed(integer_of(peek(row, "labels", "pod-template-generation")));
    pod->digest = name_hash(text_at(row, "env", text_at(family->upgrade, "digest")));
    if (role == POD_DRIVER && is_object(peek(row, "owner"))) {
        pod->set = daemonset_of(text_at(row, "owner", "uid"));
        TAILQ_INSERT_TAIL(&pod->set->pods, pod, in_set);
    }
}

/* Adds all that decides whether a DaemonSet's pod with no device matters here. Returns false for any other pod. */
static bool add_likeness(struct buffer *out, const char *key, struct span row)
{
    struct span labels = {0};
    bool of_daemonset = false;
    for (struct span field, value; json_next(&row, &field, &value);) {
        if (span_is(field, "claims") || span_is(field, "resources"))
            return false;
        of_daemonset |= span_is(field, "owner") && span_is(json_field(value, "kind"), "\"DaemonSet\"");
        labels = span_is(field, "labels") ? value : labels;
    }
    if (!of_daemonset || !labels.at)
        return false;
    buffer_add(out, key, strcspn(key, "/"));
    buffer_add(out, labels.at, labels.length);
    return true;
}

/* Most pods do not matter to an upgrade. `ignored` has the likeness of each such pod, so that its peers need no
 * parsing. */
static void read_pod(const char *key, struct map *ignored)
{
    remove_pod(key);
    workloads_remove(key);
    tasks_remove(key);
    scoped_buffer likeness = {0};
    if (add_likeness(&likeness, key, table_text(table("pod"), key)) && map_find(ignored, likeness.bytes))
        return;
    scoped jv row = table_get(table("pod"), key);
    if (!*text_at(row, "node") || tasks_add(key, row))
        return;
    jv labels = peek(row, "labels");
    /* A pod that no DaemonSet has made is a user's, whichever labels it has. */
    bool is_orphan = is_null(peek(row, "owner")) && *text_at(labels, REVISION_LABEL),
         is_operand = !families && pod_row_of_daemonset(row);
    bool is_stopped = false; /* An upgrade stops it. */
    each_family (family) {
        if (!same_text(text_at(row, "namespace"), family->namespace_name) || !(pod_row_of_daemonset(row) || is_orphan))
            continue;
        bool is_driver = settings_is_driver(family, labels);
        if (is_driver || settings_is_validator(family, labels)) {
            if (!pod_row_finished(row))
                add_operand(key, row, family, is_driver ? POD_DRIVER : POD_VALIDATOR);
            return;
        }
        is_operand = !is_orphan;
        is_stopped |= is_string(peek(labels, text_at(family->upgrade, "keys", "operand")));
    }
    /* The other operands are on every node. Unless they use a device, they are neither waited for nor evicted. */
    bool uses_device = size_of(peek(row, "claims")) || size_of(peek(row, "resources"));
    bool matters = !is_operand || uses_device || is_stopped;
    if (matters && !true_at(row, "unbound"))
        workloads_add(key, row);
    else if (!matters && likeness.length)
        map_add(ignored, likeness.bytes);
}

void pods_update(void)
{
    struct map ignored = {0};
    each_change (it, table("pod"))
        read_pod(it->key, &ignored);
    map_clear(&ignored, NULL);
}

void pods_forget(void)
{
    map_clear(&pods, free);
}

const char *pod_candidate(const struct pod *pod)
{
    return pod->uid + strlen(pod->uid) + 1;
}

const char *pod_trouble(const struct pod *pod)
{
    return pod_candidate(pod) + strlen(pod_candidate(pod)) + 1;
}

static bool is_named_after_its_set(const struct pod *pod)
{
    scoped jv whole = jv_string_fmt("%s-", text_at(pod->set->facts, "key") + strlen("DaemonSet/"));
    scoped jv stem = jv_string_fmt("%.*s", (int)strcspn(pod->key, "/") + 1 + NAME_STEM, text_of(whole));
    return starts_with(pod->key, text_of(stem)) && strlen(pod->key) == strlen(text_of(stem)) + NAME_RANDOM;
}

/* Times of creation are whole seconds, so a tie tells nothing. */
static bool is_adopted(const struct pod *pod)
{
    double set_created = number_at(pod->set->facts, "created");
    return pod->created < set_created || (pod->created == set_created && !is_named_after_its_set(pod));
}

enum pod_version pod_version(const struct pod *pod)
{
    const struct daemonset *set = pod->set;
    if (set->will_change) /* A rollback makes the pods of an earlier revision current again. */
        return has_text(peek(set->facts, "restores"), daemonset_revision_name(set, pod->revision)) ? POD_CURRENT
                                                                                                   : POD_OUTDATED;
    if (!true_at(set->facts, "settled") || !set->revision)
        return POD_UNSURE;
    if (pod->revision == set->revision)
        return POD_CURRENT;
    if (!daemonset_caught_up(set))
        return POD_UNSURE;
    if (revision_is_current(set->revisions, daemonset_revision_name(set, pod->revision)))
        return POD_PLACED_OTHERWISE;
    /* A sibling's pod may be adopted before its revision is. */
    if (is_null(daemonset_template(set, pod->revision)) && !*text_at(set->facts, "candidateOf") &&
        candidate_label_names(pod_candidate(pod), text_at(set->live, "hash")))
        return POD_CURRENT;
    /* The controller numbers templates, and stamps each pod with the number. A pod of the present template is not
     * outdated, whatever a revision says that is ahead or behind. An adopted pod has the number of another. */
    double present = number_at(set->facts, "templateGeneration");
    return !is_adopted(pod) && present && pod->template_generation >= present ? POD_UNSURE : POD_OUTDATED;
}

bool pod_keeps_digest(const struct pod *pod, const char *digest)
{
    return pod->digest && pod->digest == name_hash(digest);
}
