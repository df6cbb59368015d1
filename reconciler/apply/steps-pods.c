/* A request is repeated until the server agrees or the step stops naming the pod. How long is too long is the planner's
 * to say. */
#include "reconciler/apply/steps-pods.h"

#include <math.h>
#include <stdlib.h>

#include "common/api/api.h"
#include "common/base/loop.h"
#include "common/format/placement.h"
#include "common/program/log.h"
#include "common/stage/object.h"
#include "common/stage/stage.h"
#include "reconciler/apply/due-nodes.h"
#include "reconciler/apply/requests.h"
#include "reconciler/apply/upgrade-events.h"

enum { HTTP_NOT_FOUND = 404, HTTP_CONFLICT = 409, HTTP_INVALID = 422 };
static const double FIRST_PAUSE = 0.5, LONGEST_PAUSE = 5, LONGEST_RETRY_AFTER = 60;

/* A task's pod that was made, and that the step still asks for after so long, has gone unseen. */
enum { UNSEEN_SECONDS = 60 };

enum deed { DELETE_POD, RELABEL_POD, START_TASK, END_TASK, DEEDS };

static const struct {
    const char *list, *verb, *method, *content_type;
} deeds[DEEDS] = {
    [DELETE_POD] = {"delete", "delete", "DELETE", API_JSON},
    [RELABEL_POD] = {"relabel", "relabel", "PATCH", API_JSON_PATCH},
    [START_TASK] = {"start", "create", "POST", API_JSON},
    [END_TASK] = {"end", "delete", "DELETE", API_JSON},
};

struct request {
    jv node, family, pod, refusal;
    enum deed deed;
    bool wanted, sending, accepted;
    int failures;
    struct timer pause;
};

static struct map nodes; /* to a map from a pod's UID or name, and the revision that it is to get, to its request */
static int in_flight;

static void request_free(struct request *request)
{
    timer_cancel(&request->pause);
    jv_free(request->node);
    jv_free(request->family);
    jv_free(request->pod);
    jv_free(request->refusal);
    free(request);
}

static bool still_allowed(void *data)
{
    const struct request *request = data;
    return request->wanted && family_may_write(text_of(request->family));
}

static void note_refusal(struct request *request, const struct api_reply *reply)
{
    jv pod = request->pod;
    scoped jv refusal = jv_string_fmt("%s/%s: %.300s", text_at(pod, "namespace"), text_at(pod, "name"), reply->cause);
    stage_refuse();
    if (same(refusal, request->refusal))
        return;
    value_replace(&request->refusal, jv_copy(refusal));
    log_line("node %s: cannot %s pod %s (it is tried again)", text_of(request->node), deeds[request->deed].verb,
             text_of(refusal));
    if (request->deed == START_TASK)
        steps_wake(text_of(request->node));
    if (request->deed != DELETE_POD)
        return;
    scoped jv about = object_of("apiVersion", jv_string("v1"), "kind", jv_string("Pod"), "namespace",
                                copy_at(pod, "namespace"), "name", copy_at(pod, "name"), "uid", copy_at(pod, "uid"));
    scoped jv event = object_of("type", jv_string("Warning"), "message",
                                jv_string_fmt("Failed to restart driver pod %s", text_of(refusal)));
    upgrade_event_send(text_of(request->family), about, event, "");
}

static void answered(const struct api_reply *reply, void *data)
{
    struct request *request = data;
    request->sending = false;
    in_flight--;
    if (!request->wanted) {
        request_free(request);
    } else if (request->deed == START_TASK && (api_ok(reply) || reply->status == HTTP_CONFLICT)) {
        value_replace(&request->refusal, jv_null());
        timer_set(&request->pause, UNSEEN_SECONDS);
    } else if (api_ok(reply) || (reply->status == HTTP_NOT_FOUND && request->deed != START_TASK)) {
        request->accepted = true;
    } else if (reply->status != API_NOT_SENT) {
        /* A conflict, or a first failed test, most likely comes of a change that the next step will show. */
        if (reply->status != HTTP_CONFLICT && (reply->status != HTTP_INVALID || request->failures))
            note_refusal(request, reply);
        double longest = request->deed == DELETE_POD ? LONGEST_PAUSE : LONGEST_RETRY_AFTER;
        timer_set(&request->pause, fmax(fmin(reply->retry_after, LONGEST_RETRY_AFTER),
                                        backoff(++request->failures, FIRST_PAUSE, longest)));
    }
}

/* Consumes `value`. */
static jv operation(const char *op, const char *path, jv value)
{
    return object_of("op", jv_string(op), "path", jv_string(path), "value", value);
}

static jv body_of(const struct request *request)
{
    jv pod = request->pod;
    if (request->deed == START_TASK)
        return copy_at(pod, "pod");
    if (request->deed != RELABEL_POD)
        return object_of("apiVersion", jv_string("v1"), "kind", jv_string("DeleteOptions"), "preconditions",
                         object_of("uid", copy_at(pod, "uid")));
    jv patch = JV_ARRAY(operation("test", "/metadata/uid", copy_at(pod, "uid")),
                        operation("test", "/metadata/labels/" REVISION_LABEL, copy_at(pod, "from")),
                        operation("replace", "/metadata/labels/" REVISION_LABEL, copy_at(pod, "to")));
    each_item (toleration, peek(pod, "tolerations")) /* A DaemonSet's pod always has some already. */
        push(&patch, operation("add", "/spec/tolerations/-", jv_copy(toleration)));
    return patch;
}

static bool is_due(struct request *request)
{
    return !request->sending && !request->accepted && !request->pause.armed && still_allowed(request);
}

static void send_request(struct request *request)
{
    const char *name = request->deed == START_TASK ? NULL : text_at(request->pod, "name");
    const char *method = deeds[request->deed].method;
    scoped jv path = api_namespaced_path("v1", "pods", text_at(request->pod, "namespace"), name);
    scoped jv url = jv_string_fmt("%s%s", text_of(path), same_text(method, "DELETE") ? "" : "?fieldManager=rigger");
    scoped jv body = body_of(request);
    request->sending = true;
    in_flight++;
    api_send(&(struct api_request){.method = method,
                                   .path = text_of(url),
                                   .content_type = deeds[request->deed].content_type,
                                   .body = body,
                                   .allowed = still_allowed,
                                   .on_done = answered,
                                   .data = request});
}

static void end_pause(void *data)
{
    steps_wake(text_of(((struct request *)data)->node));
}

static void want(struct map *requests, const char *node, jv step, enum deed deed)
{
    each_item (pod, peek(step, deeds[deed].list)) {
        const char *identity = text_at(pod, deed == START_TASK ? "name" : "uid");
        if (!*identity || !*text_at(pod, "name") || !*text_at(pod, "namespace"))
            continue;
        scoped jv key = jv_string_fmt("%s %s %s", identity, text_at(pod, "from"), text_at(pod, "to"));
        struct entry *entry = map_add(requests, text_of(key));
        struct request *request = entry->value;
        if (!request) {
            request = entry->value = allocate(sizeof *request);
            *request = (struct request){.node = jv_string(node),
                                        .family = copy_at(step, "family"),
                                        .pod = jv_copy(pod),
                                        .refusal = jv_null(),
                                        .deed = deed,
                                        .pause = {.fire = end_pause, .data = request}};
        }
        request->wanted = true;
    }
}

void step_pods_follow(const char *node, jv step)
{
    struct entry *entry = map_add(&nodes, node);
    struct map *requests = entry->value = entry->value ? entry->value : allocate(sizeof *requests);
    each_entry (it, requests)
        ((struct request *)it->value)->wanted = false;
    for (enum deed deed = DELETE_POD; deed < DEEDS; deed++)
        want(requests, node, step, deed);
    each_entry (it, requests) {
        struct request *request = it->value;
        if (request->wanted)
            continue;
        map_remove(requests, it->key);
        if (!request->sending) /* else its answer frees it */
            request_free(request);
    }
    if (!requests->count)
        free(map_remove(&nodes, node));
}

static const struct map *requests_of(const char *node)
{
    static const struct map none;
    return map_get(&nodes, node) ? map_get(&nodes, node) : &none;
}

bool step_pods_deletion_due(const char *node)
{
    each_entry (it, requests_of(node))
        if (((struct request *)it->value)->deed == DELETE_POD && is_due(it->value))
            return true;
    return false;
}

void step_pods_delete(const char *node)
{
    each_entry (it, requests_of(node))
        if (((struct request *)it->value)->deed == DELETE_POD && is_due(it->value))
            send_request(it->value);
}

void step_pods_relabel(const char *node, bool (*may)(const char *node, const char *daemonset))
{
    each_entry (it, requests_of(node)) {
        struct request *request = it->value;
        if (request->deed == RELABEL_POD && is_due(request) && may(node, text_at(request->pod, "daemonSet")))
            send_request(request);
    }
}

void step_pods_run_tasks(const char *node)
{
    each_entry (it, requests_of(node))
        if (((struct request *)it->value)->deed >= START_TASK && is_due(it->value))
            send_request(it->value);
}

jv step_pods_task_refusal(const char *node)
{
    each_entry (it, requests_of(node))
        if (((struct request *)it->value)->deed == START_TASK)
            return ((struct request *)it->value)->refusal;
    return jv_null();
}

bool step_pods_busy(void)
{
    return in_flight > 0;
}
