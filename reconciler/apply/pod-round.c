#include "reconciler/apply/pod-round.h"

#include "common/api/api.h"
#include "common/format/placement.h"
#include "common/program/log.h"
#include "common/stage/object.h"
#include "common/stage/revisions.h"
#include "common/stage/stage.h"
#include "reconciler/apply/requests.h"

#define METADATA_ONLY "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json"

enum { PAGE_ITEMS = 500, MOST_IN_FLIGHT = 8, HTTP_NOT_FOUND = 404 };

static bool hands_over(const struct pod_round *round)
{
    return !same(peek(round->daemonset, "metadata", "uid"), peek(round->holder, "metadata", "uid"));
}

static bool may_send(void *data)
{
    return family_may_write(text_of(((struct pod_round *)data)->family));
}

static bool succeeded(struct pod_round *round, const struct api_reply *reply)
{
    round->in_flight--;
    if (api_ok(reply) || reply->status == HTTP_NOT_FOUND)
        return api_ok(reply);
    scoped jv key = object_key(round->holder);
    if (!round->failed && reply->status != API_NOT_SENT)
        log_line("%s: cannot mark its pods as updated (they keep running, and it is tried again): %s", text_of(key),
                 reply->cause);
    round->failed = true;
    stage_refuse();
    return false;
}

static void end(struct pod_round *round)
{
    round->is_whole = !round->failed && is_object(round->labels);
    round->on_end(round->data);
}

static jv patch_for(const struct pod_round *round, jv pod)
{
    jv heir = peek(round->daemonset, "metadata");
    jv metadata =
        object_of("uid", copy_at(pod, "uid"), "labels", object_of(REVISION_LABEL, copy_at(round->labels, "newest")));
    if (hands_over(round))
        put(&metadata,
            JV_ARRAY(object_of("apiVersion", jv_string("apps/v1"), "kind", jv_string("DaemonSet"), "name",
                               copy_at(heir, "name"), "uid", copy_at(heir, "uid"), "controller", jv_true())),
            "ownerReferences");
    return object_of("metadata", metadata);
}

static void patch_pods(struct pod_round *round);

static void on_patched(const struct api_reply *reply, void *data)
{
    struct pod_round *round = data;
    round->current += succeeded(round, reply);
    patch_pods(round);
}

static void patch_pods(struct pod_round *round)
{
    while (size_of(round->pods) && round->in_flight < MOST_IN_FLIGHT && !round->failed) {
        scoped jv pod = jv_copy(peek_item(round->pods, 0));
        round->pods = jv_array_slice(round->pods, 1, size_of(round->pods));
        scoped jv path = api_namespaced_path("v1", "pods", text_at(pod, "namespace"), text_at(pod, "name"));
        scoped jv url = jv_string_fmt("%s?fieldManager=rigger", text_of(path));
        scoped jv patch = patch_for(round, pod);
        round->in_flight++;
        api_send(&(struct api_request){.method = "PATCH",
                                       .path = text_of(url),
                                       .content_type = API_MERGE_PATCH,
                                       .body = patch,
                                       .allowed = may_send,
                                       .on_done = on_patched,
                                       .data = round});
    }
    if (!round->in_flight)
        end(round);
}

/* Asks for one page of the holder's pods, or of the DaemonSet's revisions. Others with the same labels come too. */
static void list(struct pod_round *round, bool pods, const char *after,
                 void (*on_done)(const struct api_reply *, void *))
{
    jv owner = pods ? round->holder : round->daemonset;
    scoped jv path = api_namespaced_path(pods ? "v1" : "apps/v1", pods ? "pods" : "controllerrevisions",
                                         text_at(owner, "metadata", "namespace"), NULL);
    scoped_buffer selector = {0};
    buffer_add_text(&selector, REVISION_LABEL);
    each_field (key, value, peek(owner, "spec", "selector", "matchLabels"))
        buffer_printf(&selector, ",%s=%s", text_of(key), text_of(value));
    scoped jv labels = api_escape(selector.bytes), next = api_escape(after);
    scoped jv url = jv_string_fmt("%s?labelSelector=%s&limit=%d%s%s", text_of(path), text_of(labels), PAGE_ITEMS,
                                  *after ? "&continue=" : "", text_of(next));
    round->in_flight++;
    api_send(&(struct api_request){.method = "GET",
                                   .path = text_of(url),
                                   .accept = pods ? METADATA_ONLY : NULL,
                                   .on_done = on_done,
                                   .data = round});
}

static bool controls(jv daemonset, jv item)
{
    return same(peek(object_controller(item), "uid"), peek(daemonset, "metadata", "uid"));
}

static void sort_pod(struct pod_round *round, jv metadata)
{
    const char *revision = text_at(metadata, "labels", REVISION_LABEL);
    bool is_alike = hands_over(round) || has_text(peek(round->labels, "alike"), revision);
    if (!is_alike || is_string(peek(metadata, "deletionTimestamp")))
        round->outdated++;
    else if (!hands_over(round) && same_text(revision, text_at(round->labels, "newest")))
        round->current++;
    else
        push(&round->pods, object_of("namespace", copy_at(metadata, "namespace"), "name", copy_at(metadata, "name"),
                                     "uid", copy_at(metadata, "uid")));
}

static void on_pods(const struct api_reply *reply, void *data)
{
    struct pod_round *round = data;
    scoped jv page = succeeded(round, reply) ? json_value(reply->body) : jv_null();
    round->failed |= !is_object(page);
    each_item (pod, peek(page, "items"))
        if (controls(round->holder, pod))
            sort_pod(round, peek(pod, "metadata"));
    if (*text_at(page, "metadata", "continue"))
        list(round, true, text_at(page, "metadata", "continue"), on_pods);
    else
        patch_pods(round);
}

static void on_revisions(const struct api_reply *reply, void *data)
{
    struct pod_round *round = data;
    scoped jv page = succeeded(round, reply) ? json_value(reply->body) : jv_null();
    each_item (revision, peek(page, "items"))
        if (controls(round->daemonset, revision))
            push(&round->revisions, jv_copy(revision));
    if (*text_at(page, "metadata", "continue")) {
        list(round, false, text_at(page, "metadata", "continue"), on_revisions);
        return;
    }
    scoped jv revisions = value_take(&round->revisions);
    round->labels = is_object(page) ? revision_labels(round->daemonset, revisions, false) : jv_null();
    if (is_object(round->labels))
        list(round, true, "", on_pods);
    else
        end(round);
}

void pod_round_begin(struct pod_round *round)
{
    value_replace(&round->revisions, jv_null());
    value_replace(&round->labels, jv_null());
    value_replace(&round->pods, jv_null());
    round->current = round->outdated = 0;
    round->failed = round->is_whole = false;
    list(round, false, "", on_revisions);
}

void pod_round_free(struct pod_round *round)
{
    jv values[] = {round->family, round->daemonset, round->holder, round->revisions, round->labels, round->pods};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        jv_free(values[i]);
}
