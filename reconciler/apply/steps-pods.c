/* A pod is asked to go until the server agrees or the step stops naming it. How long is too long is the planner's to
 * say. */
#include "reconciler/apply/steps-pods.h"

#include <math.h>
#include <stdlib.h>

#include "common/api/api.h"
#include "common/log.h"
#include "common/loop.h"
#include "common/object.h"
#include "common/stage.h"

enum { HTTP_NOT_FOUND = 404, HTTP_CONFLICT = 409, HTTP_TOO_MANY = 429 };
static const double FIRST_PAUSE = 0.5, LONGEST_PAUSE = 5, LONGEST_RETRY_AFTER = 60;

struct removal {
    jv node, family, pod, refusal;
    bool evicts, wanted, sending, accepted;
    int failures;
    struct timer pause;
};

static struct map nodes; /* to a map from a pod's UID to its removal */
static int in_flight;

static void removal_free(struct removal *removal)
{
    timer_cancel(&removal->pause);
    jv_free(removal->node);
    jv_free(removal->family);
    jv_free(removal->pod);
    jv_free(removal->refusal);
    free(removal);
}

static bool still_allowed(void *data)
{
    const struct removal *removal = data;
    return removal->wanted && family_may_write(text_of(removal->family));
}

/* A disruption budget is named only in the details. */
static jv cause_of(const struct api_reply *reply)
{
    scoped jv status = json_value(reply->body);
    const char *detail = text_at(peek_item(peek(status, "details", "causes"), 0), "message");
    return jv_string_fmt("%.300s", *detail ? detail : reply->cause);
}

static void note_refusal(struct removal *removal, const struct api_reply *reply)
{
    scoped jv cause = cause_of(reply);
    scoped jv refusal =
        jv_string_fmt("%s/%s: %s", text_at(removal->pod, "namespace"), text_at(removal->pod, "name"), text_of(cause));
    if (reply->status != HTTP_TOO_MANY)
        stage_refuse();
    if (same(refusal, removal->refusal))
        return;
    value_replace(&removal->refusal, jv_copy(refusal));
    log_line("node %s: cannot %s pod %s (it is tried again)", text_of(removal->node),
             removal->evicts ? "evict" : "delete", text_of(refusal));
    if (removal->evicts) {
        steps_wake(text_of(removal->node));
        return;
    }
    scoped jv about =
        jv_object_merge(object_of("apiVersion", jv_string("v1"), "kind", jv_string("Pod")), jv_copy(removal->pod));
    scoped jv event = object_of("type", jv_string("Warning"), "message",
                                jv_string_fmt("Failed to restart driver pod %s", text_of(refusal)));
    steps_tell(text_of(removal->family), about, event, "");
}

static void answered(const struct api_reply *reply, void *data)
{
    struct removal *removal = data;
    removal->sending = false;
    in_flight--;
    if (!removal->wanted) {
        removal_free(removal);
    } else if (api_ok(reply) || reply->status == HTTP_NOT_FOUND) {
        removal->accepted = true;
    } else if (reply->status != API_NOT_SENT) {
        /* After a conflict the name is most likely another pod's, which the next step will show. */
        if (reply->status != HTTP_CONFLICT)
            note_refusal(removal, reply);
        timer_set(&removal->pause, fmax(fmin(reply->retry_after, LONGEST_RETRY_AFTER),
                                        backoff(++removal->failures, FIRST_PAUSE, LONGEST_PAUSE)));
    }
}

static jv body_of(const struct removal *removal)
{
    jv options = object_of("apiVersion", jv_string("v1"), "kind", jv_string("DeleteOptions"), "preconditions",
                           object_of("uid", copy_at(removal->pod, "uid")));
    if (!removal->evicts)
        return options;
    return object_of("apiVersion", jv_string("policy/v1"), "kind", jv_string("Eviction"), "deleteOptions", options,
                     "metadata",
                     object_of("name", copy_at(removal->pod, "name"), "namespace", copy_at(removal->pod, "namespace")));
}

static void send_removal(void *data)
{
    struct removal *removal = data;
    if (removal->sending || removal->accepted || removal->pause.armed || !still_allowed(removal))
        return;
    scoped jv kind = object_of("apiVersion", jv_string("v1"), "resource", jv_string("pods"), "namespaced", jv_true());
    scoped jv path = api_path(kind, text_at(removal->pod, "namespace"), text_at(removal->pod, "name"),
                              removal->evicts ? "eviction" : NULL);
    if (failed(path)) {
        log_error(path);
        return;
    }
    scoped jv body = body_of(removal);
    removal->sending = true;
    in_flight++;
    api_send(&(struct api_request){.method = removal->evicts ? "POST" : "DELETE",
                                   .path = text_of(path),
                                   .content_type = API_JSON,
                                   .body = body,
                                   .allowed = still_allowed,
                                   .on_done = answered,
                                   .data = removal});
}

static void want(struct map *removals, const char *node, jv step, const char *list)
{
    each_item (pod, peek(step, list)) {
        if (!*text_at(pod, "uid") || !*text_at(pod, "name") || !*text_at(pod, "namespace"))
            continue;
        struct entry *entry = map_add(removals, text_at(pod, "uid"));
        struct removal *removal = entry->value;
        if (!removal) {
            removal = entry->value = allocate(sizeof *removal);
            *removal = (struct removal){.node = jv_string(node),
                                        .family = copy_at(step, "family"),
                                        .pod = jv_copy(pod),
                                        .refusal = jv_null(),
                                        .evicts = same_text(list, "evict"),
                                        .pause = {.fire = send_removal, .data = removal}};
        }
        removal->wanted = true;
        send_removal(removal);
    }
}

void step_pods_follow(const char *node, jv step)
{
    struct entry *entry = map_add(&nodes, node);
    struct map *removals = entry->value = entry->value ? entry->value : allocate(sizeof *removals);
    each_entry (it, removals)
        ((struct removal *)it->value)->wanted = false;
    want(removals, node, step, "evict");
    want(removals, node, step, "delete");
    each_entry (it, removals) {
        struct removal *removal = it->value;
        if (removal->wanted)
            continue;
        map_remove(removals, it->key);
        if (!removal->sending) /* else its answer frees it */
            removal_free(removal);
    }
    if (!removals->count)
        free(map_remove(&nodes, node));
}

jv step_pods_refusal(const char *node, jv step)
{
    const struct map *removals = map_get(&nodes, node);
    each_item (pod, peek(step, "evict")) {
        const struct removal *removal = removals ? map_get(removals, text_at(pod, "uid")) : NULL;
        if (removal && !removal->accepted && is_string(removal->refusal))
            return jv_copy(removal->refusal);
    }
    return jv_null();
}

bool step_pods_busy(void)
{
    return in_flight > 0;
}
