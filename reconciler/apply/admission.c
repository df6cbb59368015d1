#include "reconciler/apply/admission.h"

#include <stdlib.h>

#include "common/api/api.h"
#include "common/base/loop.h"
#include "common/stage/object.h"
#include "common/stage/stage.h"
#include "reconciler/apply/due-nodes.h"
#include "reconciler/apply/quota.h"
#include "reconciler/apply/requests.h"

/* An admission is good for VALID_SECONDS. It takes TRIES failures in a row to make a refusal, as one may be an
 * accident. */
enum { VALID_SECONDS = 2, TRIES = 3, LONGEST_PAUSE = 30 };

struct dry_run {
    const char *key;
    jv family, pod, replaces;
    jv result, cause, old_pod;
    struct map waiting_nodes; /* those that have asked since they were last woken */
    int failures;
    struct timer timer;
};

static struct map dry_runs;
static int in_flight;

static void forget(struct dry_run *dry_run)
{
    jv values[] = {dry_run->family, dry_run->pod, dry_run->replaces, dry_run->result, dry_run->cause, dry_run->old_pod};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        jv_free(values[i]);
    map_clear(&dry_run->waiting_nodes, NULL);
    timer_cancel(&dry_run->timer);
    free(map_remove(&dry_runs, dry_run->key));
}

static void wake_waiting_nodes(struct dry_run *dry_run)
{
    each_entry (node, &dry_run->waiting_nodes)
        steps_wake(node->key);
    map_clear(&dry_run->waiting_nodes, NULL);
}

static void conclude(struct dry_run *dry_run, bool admitted)
{
    in_flight--;
    dry_run->failures = admitted ? 0 : dry_run->failures + 1;
    timer_set(&dry_run->timer, admitted ? VALID_SECONDS : backoff(dry_run->failures, 0.1, LONGEST_PAUSE));
    if (admitted || dry_run->failures >= TRIES) {
        value_replace(&dry_run->result, admitted ? jv_true() : jv_copy(dry_run->cause));
        wake_waiting_nodes(dry_run);
    }
}

static void read_in_namespace(struct dry_run *dry_run, const char *resource, const char *name,
                              void (*on_done)(const struct api_reply *, void *))
{
    scoped jv path = api_namespaced_path("v1", resource, text_at(dry_run->pod, "metadata", "namespace"), name);
    api_send(&(struct api_request){.method = "GET", .path = text_of(path), .on_done = on_done, .data = dry_run});
}

static void on_quotas(const struct api_reply *reply, void *data)
{
    struct dry_run *dry_run = data;
    scoped jv list = api_ok(reply) ? json_value(reply->body) : jv_null();
    conclude(dry_run, is_object(list) && quotas_allow_replacing(peek(list, "items"), peek(dry_run->old_pod, "spec"),
                                                                peek(dry_run->pod, "spec")));
}

static void on_old_pod(const struct api_reply *reply, void *data)
{
    struct dry_run *dry_run = data;
    value_replace(&dry_run->old_pod, api_ok(reply) ? json_value(reply->body) : jv_null());
    if (is_object(dry_run->old_pod))
        read_in_namespace(dry_run, "resourcequotas", NULL, on_quotas);
    else
        conclude(dry_run, false);
}

static void on_pod_tried(const struct api_reply *reply, void *data)
{
    struct dry_run *dry_run = data;
    if (!api_ok(reply))
        value_replace(&dry_run->cause, jv_string_fmt("%.600s", reply->cause));
    if (!api_ok(reply) && refused_by_quota(reply->cause) && is_object(dry_run->replaces))
        read_in_namespace(dry_run, "pods", text_at(dry_run->replaces, "name"), on_old_pod);
    else
        conclude(dry_run, api_ok(reply));
}

static void ask(struct dry_run *dry_run)
{
    scoped jv path = api_namespaced_path("v1", "pods", text_at(dry_run->pod, "metadata", "namespace"), NULL);
    scoped jv url = jv_string_fmt("%s?dryRun=All&fieldManager=rigger", text_of(path));
    in_flight++;
    api_send(&(struct api_request){.method = "POST",
                                   .path = text_of(url),
                                   .content_type = API_JSON,
                                   .body = dry_run->pod,
                                   .on_done = on_pod_tried,
                                   .data = dry_run});
}

static void on_timer(void *data)
{
    struct dry_run *dry_run = data;
    if (dry_run->failures && dry_run->waiting_nodes.count && family_may_write(text_of(dry_run->family))) {
        ask(dry_run);
        return;
    }
    wake_waiting_nodes(dry_run);
    forget(dry_run);
}

jv admission_result(const char *node, jv step)
{
    jv checks = peek(step, "checks");
    const char *daemonset_key = text_at(checks, "daemonSet");
    scoped jv metadata = json_at(table_text(table("object"), daemonset_key), "metadata");
    /* Nodes in one state share an answer. The answer that let a node be cordoned does not also let its driver go. */
    scoped jv key = jv_string_fmt("%s %.0f %s %s", text_at(metadata, "uid"), number_at(metadata, "generation"),
                                  text_at(checks, "replaces", "like"), text_at(step, "state"));
    struct entry *entry = map_add(&dry_runs, text_of(key));
    struct dry_run *dry_run = entry->value;
    if (!dry_run) {
        scoped jv daemonset = table_get(table("live"), daemonset_key);
        dry_run = entry->value = allocate(sizeof *dry_run);
        *dry_run = (struct dry_run){.key = entry->key,
                                    .family = jv_string(text_at(step, "family")),
                                    .pod = trial_pod(daemonset, node),
                                    .replaces = jv_null(),
                                    .result = jv_false(),
                                    .cause = jv_null(),
                                    .old_pod = jv_null(),
                                    .timer = {.fire = on_timer, .data = dry_run}};
        ask(dry_run);
    }
    value_replace(&dry_run->replaces, copy_at(checks, "replaces"));
    if (!is_true(dry_run->result))
        map_add(&dry_run->waiting_nodes, node);
    return jv_copy(dry_run->result);
}

/* On a pipe, the stage waits for the first answer, but not for a refusal to be lifted. */
bool admission_busy(void)
{
    each_entry (it, &dry_runs)
        if (jv_get_kind(((struct dry_run *)it->value)->result) == JV_KIND_FALSE)
            return true;
    return in_flight > 0;
}
