/* Sorts pods into drivers, validators and workloads, and links each to its node and its DaemonSet. */
#include "reconciler/upgrade/pods.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "common/object.h"
#include "common/selector.h"
#include "common/table.h"
#include "reconciler/upgrade/settings.h"

enum { CRASH_RESTARTS = 10 };
/* The API server names a DaemonSet's pod: so much of "DAEMONSET-", and so many random characters. */
enum { NAME_STEM = 58, NAME_RANDOM = 5 };

static struct map pods, sets_by_uid, sets_by_key;
static struct map harmless_claims; /* those known to hold no GPU */
static struct map claiming_pods;

static uint64_t hash_of(const char *text)
{
    return *text ? hash_bytes(text, strlen(text)) | 1U : 0;
}

static struct daemonset *daemonset_of(const char *uid)
{
    struct entry *entry = map_add(&sets_by_uid, uid);
    if (!entry->value) {
        struct daemonset *set = entry->value = allocate(sizeof *set);
        *set = (struct daemonset){.uid = entry->key, .facts = jv_null()};
        ring_start(&set->pods);
    }
    return entry->value;
}

static void daemonset_free(void *value)
{
    jv_free(((struct daemonset *)value)->facts);
    free(value);
}

static void daemonset_release(struct daemonset *set)
{
    if (is_null(set->facts) && !set->revision && ring_alone(&set->pods))
        daemonset_free(map_remove(&sets_by_uid, set->uid));
}

struct daemonset *daemonset_by_key(const char *key)
{
    return map_get(&sets_by_key, key);
}

void daemonset_touch(struct daemonset *set)
{
    for (struct ring *link = set->pods.next; link != &set->pods; link = link->next)
        fleet_touch(ring_member(link, struct pod, in_set)->node);
}

static double unix_time(const char *text)
{
    struct tm parts = {0};
    return strptime(text, "%Y-%m-%dT%H:%M:%SZ", &parts) ? (double)timegm(&parts) : 0;
}

static double integer_of(jv value)
{
    return is_number(value) ? number_of(value) : (double)strtol(text_of(value), NULL, 10);
}

static jv daemonset_facts(const char *key, jv row)
{
    jv owner = object_controller(row);
    bool settled =
        settings.offline || number_at(row, "status", "observedGeneration") >= number_at(row, "metadata", "generation");
    return object_of(
        "key", jv_string(key), "owner", jv_string_fmt("%s/%s", text_at(owner, "kind"), text_at(owner, "name")),
        "digest", copy_at(row, "summary", "digest"), "templateGeneration",
        jv_number(integer_of(peek(row, "summary", "templateGeneration"))), "created",
        jv_number(unix_time(text_at(row, "metadata", "creationTimestamp"))), "settled",
        jv_bool(settled && is_null(peek(row, "metadata", "deletionTimestamp"))), "paused", jv_bool(object_paused(row)));
}

static void set_facts(struct daemonset *set, jv facts)
{
    if (!same(facts, set->facts))
        daemonset_touch(set);
    value_replace(&set->facts, jv_copy(facts));
    daemonset_release(set);
}

static void read_daemonset(const char *key)
{
    scoped jv row = table_get(table("object"), key);
    struct daemonset *before = map_remove(&sets_by_key, key);
    struct daemonset *set = is_object(row) ? daemonset_of(text_at(row, "metadata", "uid")) : NULL;
    if (before && before != set && same_text(text_at(before->facts, "key"), key))
        set_facts(before, jv_null());
    if (set && *set->uid) {
        scoped jv facts = daemonset_facts(key, row);
        map_add(&sets_by_key, key)->value = set;
        set_facts(set, facts);
    }
}

static void read_revision(const char *uid)
{
    scoped jv row = table_get(table("revision"), uid);
    struct daemonset *set = daemonset_of(uid);
    set->revision = hash_of(text_at(row, "hash"));
    daemonset_touch(set);
    daemonset_release(set);
}

static void read_claim(const char *key)
{
    struct span gpu = json_field(json_field(table_text(table("object"), key), "summary"), "gpu");
    bool harmless = table_has(table("object"), key) && !span_is(gpu, "true");
    if (harmless == (map_find(&harmless_claims, key) != NULL))
        return;
    if (harmless)
        map_add(&harmless_claims, key);
    else
        map_remove(&harmless_claims, key);
    each_entry (it, &claiming_pods)
        fleet_touch(((struct pod *)it->value)->node);
}

bool claim_holds_gpu(const char *space, const char *name)
{
    scoped jv key = jv_string_fmt("ResourceClaim/%s/%s", space, name);
    return !map_find(&harmless_claims, text_of(key));
}

static void remove_pod(const char *key)
{
    struct pod *pod = map_remove(&pods, key);
    if (!pod)
        return;
    struct pod **place = &pod->node->pods;
    while (*place != pod)
        place = &(*place)->next;
    *place = pod->next;
    fleet_touch(pod->node);
    map_remove(&claiming_pods, key);
    if (pod->set) {
        ring_leave(&pod->in_set);
        daemonset_release(pod->set);
    }
    free(pod);
}

static struct pod *add_pod(const char *key, jv row, enum role role, struct span text)
{
    struct entry *entry = map_add(&pods, key);
    struct pod *pod = entry->value = allocate(sizeof *pod + text.length + 1);
    pod->key = entry->key;
    pod->node = fleet_node(text_at(row, "node"));
    pod->role = role;
    memcpy(pod->text, text.at, text.length);
    struct pod **place = &pod->node->pods;
    while (*place && strcmp((*place)->key, key) < 0)
        place = &(*place)->next;
    pod->next = *place;
    *place = pod;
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

static void add_operand(const char *key, jv row, enum role role)
{
    scoped_buffer text = {0};
    buffer_add(&text, text_at(row, "uid"), strlen(text_at(row, "uid")) + 1);
    add_trouble(&text, peek(row, "trouble"));
    struct pod *pod = add_pod(key, row, role, (struct span){text.bytes, text.length});
    pod->created = narrowed(number_at(row, "created"));
    pod->unbound = true_at(row, "unbound");
    pod->running = same_text(text_at(row, "phase"), "Running");
    pod->ready = true_at(row, "ready");
    pod->deleting = true_at(row, "deleting");
    pod->crashing = number_at(row, "restarts") > CRASH_RESTARTS;
    pod->revision = hash_of(text_at(row, "labels", "controller-revision-hash"));
    pod->template_generation = narrowed(integer_of(peek(row, "labels", "pod-template-generation")));
    pod->digest = hash_of(text_at(row, "env", settings.digest));
    if (role == POD_DRIVER && is_object(peek(row, "owner"))) {
        pod->set = daemonset_of(text_at(row, "owner", "uid"));
        ring_join(&pod->set->pods, &pod->in_set);
    }
}

bool pod_row_finished(jv row)
{
    return same_text(text_at(row, "phase"), "Succeeded") || same_text(text_at(row, "phase"), "Failed");
}

bool pod_row_of_daemonset(jv row)
{
    return same_text(text_at(row, "owner", "kind"), "DaemonSet");
}

static bool matches_any(jv selectors, jv row)
{
    each_item (selector, selectors)
        if (selector_matches(selector, peek(row, "labels")))
            return true;
    return false;
}

static void read_pod(const char *key)
{
    scoped jv row = table_get(table("pod"), key);
    remove_pod(key);
    if (!*text_at(row, "node"))
        return;
    bool at_home = same_text(text_at(row, "namespace"), settings.space);
    bool daemon = pod_row_of_daemonset(row);
    bool operand = at_home && (daemon || is_null(peek(row, "owner")));
    bool claims = size_of(peek(row, "claims"));
    bool driver = operand && matches_any(settings.driver_pods, row);
    if (driver || (operand && matches_any(settings.validator_pods, row))) {
        if (!pod_row_finished(row))
            add_operand(key, row, driver ? POD_DRIVER : POD_VALIDATOR);
    } else if (!true_at(row, "unbound") && !(at_home && daemon && !claims && !size_of(peek(row, "resources")))) {
        /* The other operands are on every node, and are neither waited for nor evicted. */
        struct pod *pod = add_pod(key, row, POD_WORKLOAD, table_text(table("pod"), key));
        if (claims)
            map_add(&claiming_pods, key)->value = pod;
    }
}

void pods_update(void)
{
    each_change (it, table("object")) {
        if (starts_with(it->key, "DaemonSet/"))
            read_daemonset(it->key);
        else if (starts_with(it->key, "ResourceClaim/"))
            read_claim(it->key);
    }
    each_change (it, table("revision"))
        read_revision(it->key);
    if (settings.loaded)
        each_change (it, table("pod"))
            read_pod(it->key);
}

void pods_forget(void)
{
    map_clear(&pods, free);
    map_clear(&claiming_pods, NULL);
    map_clear(&harmless_claims, NULL);
    map_clear(&sets_by_key, NULL);
    map_clear(&sets_by_uid, daemonset_free);
}

const char *pod_trouble(const struct pod *pod)
{
    return pod->text + strlen(pod->text) + 1;
}

jv pod_reference(const char *key, const char *uid)
{
    size_t space = strcspn(key, "/");
    return object_of("namespace", jv_string_sized(key, (int)space), "name", jv_string(key + space + !!key[space]),
                     "uid", jv_string(uid));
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

enum currency pod_currency(const struct pod *pod)
{
    const struct daemonset *set = pod->set;
    if (set->superseded)
        return POD_OUTDATED;
    if (!true_at(set->facts, "settled") || !set->revision)
        return POD_UNSURE;
    /* The controller numbers templates, and stamps each pod with the number. A pod of the present template is not
     * outdated, whatever a revision says that is ahead or behind. An adopted pod has the number of another. */
    double present = number_at(set->facts, "templateGeneration");
    if (pod->revision == set->revision)
        return POD_CURRENT;
    return !is_adopted(pod) && present && pod->template_generation >= present ? POD_UNSURE : POD_OUTDATED;
}

bool pod_keeps_digest(const struct pod *pod)
{
    return pod->set && pod->digest && pod->digest == hash_of(text_at(pod->set->facts, "digest"));
}
