#include "reconciler/apply/relabel.h"

#include "common/api/api.h"
#include "common/base/loop.h"
#include "common/format/placement.h"
#include "common/format/variant.h"
#include "common/program/log.h"
#include "common/program/options.h"
#include "common/stage/object.h"
#include "common/stage/revisions.h"
#include "common/stage/stage.h"
#include "reconciler/apply/compare.h"
#include "reconciler/apply/inventory.h"
#include "reconciler/apply/requests.h"

#include <stdlib.h>

#define METADATA_ONLY "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json"

enum { PAGE_ITEMS = 500, MOST_IN_FLIGHT = 8, HTTP_NOT_FOUND = 404 };
static const double FIRST_PAUSE = 0.5, LONGEST_PAUSE = 60;

/* The work on one DaemonSet. A round lists its revisions and its pods, and patches the pods that need it. */
struct job {
    const char *key;
    jv family, daemonset; /* The latter is its `live` row when the round began. */
    jv revisions, labels; /* These are its ControllerRevisions, and what revision_labels makes of them. */
    jv pods;              /* These are the metadata of the pods that are still to be patched. */
    int current, outdated, in_flight, rounds;
    bool failed, relabelled, counted;
    struct timer pause;
};

static struct map jobs; /* by the DaemonSet's key */

static bool is_for(const struct job *job, jv live)
{
    return same(peek(job->daemonset, "metadata", "uid"), peek(live, "metadata", "uid")) &&
           same(peek(job->daemonset, "metadata", "generation"), peek(live, "metadata", "generation"));
}

static bool may_send(void *data)
{
    return family_may_write(text_of(((struct job *)data)->family));
}

static void advance(struct job *job);

static bool succeeded(struct job *job, const struct api_reply *reply)
{
    job->in_flight--;
    if (api_ok(reply) || reply->status == HTTP_NOT_FOUND)
        return api_ok(reply);
    if (!job->failed && reply->status != API_NOT_SENT)
        log_line("%s: cannot mark its pods as updated, so it stays OnDelete (it is tried again): %s", job->key,
                 reply->cause);
    job->failed = true;
    stage_refuse();
    return false;
}

/* Pods may come and go while the controller's count is awaited, so even a round that went well is repeated in time. */
static void end_round(struct job *job)
{
    job->relabelled = !job->failed && is_object(job->labels);
    if (stage_on_bus())
        timer_set(&job->pause, backoff(++job->rounds, job->relabelled ? 4 * FIRST_PAUSE : FIRST_PAUSE, LONGEST_PAUSE));
    advance(job);
}

static void patch_pods(struct job *job);

static void on_patched(const struct api_reply *reply, void *data)
{
    struct job *job = data;
    job->current += succeeded(job, reply);
    patch_pods(job);
}

static void patch_pods(struct job *job)
{
    while (size_of(job->pods) && job->in_flight < MOST_IN_FLIGHT && !job->failed) {
        scoped jv pod = jv_copy(peek_item(job->pods, 0));
        job->pods = jv_array_slice(job->pods, 1, size_of(job->pods));
        scoped jv path = core_path("pods", text_at(pod, "namespace"), text_at(pod, "name"), NULL);
        scoped jv url = jv_string_fmt("%s?fieldManager=rigger", text_of(path));
        scoped jv patch = object_of("metadata", object_of("uid", copy_at(pod, "uid"), "labels",
                                                          object_of(REVISION_LABEL, copy_at(job->labels, "newest"))));
        job->in_flight++;
        api_send(&(struct api_request){.method = "PATCH",
                                       .path = text_of(url),
                                       .content_type = API_MERGE_PATCH,
                                       .body = patch,
                                       .allowed = may_send,
                                       .on_done = on_patched,
                                       .data = job});
    }
    if (!job->in_flight)
        end_round(job);
}

/* Asks for one page of the revisions or pods that have the labels of the DaemonSet's selector. */
static void list(struct job *job, bool pods, const char *after, void (*on_done)(const struct api_reply *, void *))
{
    scoped jv kind = object_of("apiVersion", jv_string(pods ? "v1" : "apps/v1"), "resource",
                               jv_string(pods ? "pods" : "controllerrevisions"), "namespaced", jv_true());
    scoped jv path = api_path(kind, text_at(job->daemonset, "metadata", "namespace"), NULL, NULL);
    scoped_buffer selector = {0};
    buffer_add_text(&selector, REVISION_LABEL);
    each_field (key, value, peek(job->daemonset, "spec", "selector", "matchLabels"))
        buffer_printf(&selector, ",%s=%s", text_of(key), text_of(value));
    scoped jv labels = api_escape(selector.bytes), next = api_escape(after);
    scoped jv url = jv_string_fmt("%s?labelSelector=%s&limit=%d%s%s", text_of(path), text_of(labels), PAGE_ITEMS,
                                  *after ? "&continue=" : "", text_of(next));
    job->in_flight++;
    api_send(&(struct api_request){
        .method = "GET", .path = text_of(url), .accept = pods ? METADATA_ONLY : NULL, .on_done = on_done, .data = job});
}

static bool is_owned(const struct job *job, jv item)
{
    return same(peek(object_controller(item), "uid"), peek(job->daemonset, "metadata", "uid"));
}

static void on_pods(const struct api_reply *reply, void *data)
{
    struct job *job = data;
    scoped jv page = succeeded(job, reply) ? json_value(reply->body) : jv_null();
    job->failed |= !is_object(page);
    each_item (pod, peek(page, "items")) {
        jv metadata = peek(pod, "metadata");
        const char *revision = text_at(metadata, "labels", REVISION_LABEL);
        if (!is_owned(job, pod))
            continue;
        if (!has_text(peek(job->labels, "alike"), revision) || is_string(peek(metadata, "deletionTimestamp")))
            job->outdated++;
        else if (same_text(revision, text_at(job->labels, "newest")))
            job->current++;
        else
            push(&job->pods, object_of("namespace", copy_at(metadata, "namespace"), "name", copy_at(metadata, "name"),
                                       "uid", copy_at(metadata, "uid")));
    }
    if (*text_at(page, "metadata", "continue"))
        list(job, true, text_at(page, "metadata", "continue"), on_pods);
    else
        patch_pods(job);
}

static void on_revisions(const struct api_reply *reply, void *data)
{
    struct job *job = data;
    scoped jv page = succeeded(job, reply) ? json_value(reply->body) : jv_null();
    each_item (revision, peek(page, "items"))
        if (is_owned(job, revision))
            push(&job->revisions, jv_copy(revision));
    if (*text_at(page, "metadata", "continue")) {
        list(job, false, text_at(page, "metadata", "continue"), on_revisions);
        return;
    }
    scoped jv revisions = value_take(&job->revisions);
    job->labels = is_object(page) ? revision_labels(job->daemonset, revisions, false) : jv_null();
    if (is_object(job->labels))
        list(job, true, "", on_pods);
    else
        end_round(job);
}

static void begin_round(struct job *job)
{
    value_replace(&job->labels, jv_null());
    value_replace(&job->pods, jv_null());
    job->current = job->outdated = 0;
    job->failed = job->relabelled = false;
    list(job, false, "", on_revisions);
}

static void end_job(struct job *job)
{
    timer_cancel(&job->pause);
    jv_free(JV_ARRAY(job->family, job->daemonset, job->revisions, job->labels, job->pods));
    free(map_remove(&jobs, job->key));
}

/* Takes the next step, if nothing is awaited. */
static void advance(struct job *job)
{
    if (job->in_flight)
        return;
    scoped jv live = table_get(table("live"), job->key), row = table_get(table("object"), job->key);
    struct managed_object *target = map_get(&targets, job->key);
    if (!is_for(job, live) || !target) {
        end_job(job);
        if (target)
            target_mark_due(target);
    } else if (job->counted ||
               number_at(row, "status", "observedGeneration") < number_at(live, "metadata", "generation")) {
        return;
    } else if (job->relabelled && pods_are_counted(row, job->current, job->outdated)) {
        job->counted = true;
        timer_cancel(&job->pause);
        target_mark_due(target);
    } else if (!job->pause.armed && may_send(job) && (stage_on_bus() || !job->rounds++)) {
        begin_round(job);
    }
}

static void end_pause(void *job)
{
    advance(job);
}

/* Whether Kubernetes counts the pods of this DaemonSet as updated. If not, this sees to it that it will. */
static bool pods_are_updated(const char *key, jv live, jv family)
{
    struct entry *entry = map_add(&jobs, key);
    struct job *job = entry->value;
    if (!job) {
        job = entry->value = allocate(sizeof *job);
        *job = (struct job){.key = entry->key,
                            .family = copy_at(family, "name"),
                            .daemonset = jv_copy(live),
                            .revisions = jv_null(),
                            .labels = jv_null(),
                            .pods = jv_null(),
                            .pause = {.fire = end_pause, .data = job}};
        /* The server's answer to a write may be ahead of the row. The commit that brings the row then starts the job.
         */
        scoped jv seen = table_get(table("live"), key);
        if (is_for(job, seen))
            advance(job);
        return false;
    }
    return job->counted && is_for(job, live);
}

jv compare_relabelling(const char *key, jv wanted, jv live, jv family)
{
    bool is_under_way = is_string(peek(live, "metadata", "annotations", RELABELLING_ANNOTATION));
    bool moves = !is_null(live) && !same_text(template_excluded_label(peek(wanted, "spec", "template")),
                                              template_excluded_label(peek(live, "spec", "template")));
    if (option_on("dry-run") || !(moves || (is_under_way && !pods_are_updated(key, live, family))))
        return compare(wanted, live, family);
    scoped jv next = jv_copy(wanted);
    put(&next, object_of("type", jv_string("OnDelete")), "spec", "updateStrategy");
    scoped jv strategy = copy_at(wanted, "spec", "updateStrategy");
    if (is_null(peek(strategy, "type")))
        put(&strategy, jv_string("RollingUpdate"), "type");
    put(&next, json_text(strategy), "metadata", "annotations", RELABELLING_ANNOTATION);
    return compare(next, live, family);
}

void relabel_on_commit(void)
{
    bool all = table("lease")->changes.count + table("family")->changes.count > 0;
    each_entry (job, &jobs)
        if (all || table_changed(table("object"), job->key))
            advance(job->value);
}

bool relabel_busy(void)
{
    each_entry (job, &jobs)
        if (((struct job *)job->value)->in_flight)
            return true;
    return false;
}
