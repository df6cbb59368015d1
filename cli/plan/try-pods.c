#include "cli/plan/try-pods.h"

#include "cli/lib/ask.h"
#include "cli/plan/dry-run.h"
#include "cli/plan/effects.h"
#include "common/api/api.h"
#include "common/stage/object.h"
#include "reconciler/apply/quota.h"
#include "reconciler/apply/requests.h"

#include <string.h>

#define QUESTION "whether the new pods would be admitted"

/* The DaemonSets that would make new pods. Each has a `node` for one, and the key of the `pod` that it replaces. */
static jv daemonsets_to_try(const struct source *source, jv forecast, jv writes)
{
    jv sets = jv_object();
    each_field (key, row, forecast)
        if (*text_at(row, "successor"))
            put(&sets, object_of("node", copy_at(row, "node"), "pod", copy_at(row, "pod")), text_at(row, "successor"));
    each_entry (pod, snapshot_rows(&source->seen, "pod")) {
        scoped jv row = snapshot_get(&source->seen, "pod", pod->key);
        scoped jv key = daemonset_of_pod(row);
        scoped jv restarts = json_at(snapshot_text(&source->judged, "change", text_of(key)), "restarts");
        if (is_true(restarts) && is_null(peek(sets, text_of(key))))
            put(&sets, object_of("node", copy_at(row, "node"), "pod", jv_string(pod->key)), text_of(key));
    }
    const struct entry *any_node = snapshot_rows(&source->seen, "node")->first;
    each_field (key, unused, writes) {
        bool created =
            starts_with(text_of(key), "DaemonSet/") && !snapshot_text(&source->seen, "object", text_of(key)).at;
        if (created && any_node && is_null(peek_field(sets, key)))
            put(&sets, object_of("node", jv_string(any_node->key)), text_of(key));
    }
    return sets;
}

/* The DaemonSet as well as it is known: from its dry run, from the write itself, or as it is now. */
static jv daemonset_after(const struct source *source, const char *key, jv writes)
{
    if (is_object(peek(writes, key, "stored")))
        return copy_at(writes, key, "stored");
    scoped jv write = json_at(snapshot_text(&source->judged, "change", key), "write");
    if (!is_object(write) || true_at(write, "merge"))
        return snapshot_get(&source->seen, "live", key);
    jv daemonset = copy_at(write, "body");
    if (is_null(peek(daemonset, "metadata", "uid")))
        put(&daemonset, jv_string("not-yet-created"), "metadata", "uid");
    return daemonset;
}

/* Whether the refusal is for want of something that the plan brings first, such as the pod's ServiceAccount or the
 * namespace's labels for Pod Security. */
static bool awaits_the_plan(const struct source *source, jv pod, const char *cause)
{
    scoped jv home = jv_string_fmt("Namespace/%s", text_at(pod, "metadata", "namespace"));
    if (strstr(cause, "violates PodSecurity")) {
        scoped jv change = snapshot_get(&source->judged, "change", text_of(home));
        scoped jv row = snapshot_get(&source->seen, "object", text_of(home));
        jv labels = peek(is_object(change) ? peek(change, "after") : row, "metadata", "labels");
        return same_text(text_at(labels, "pod-security.kubernetes.io/enforce"), "privileged");
    }
    each_entry (row, snapshot_rows(&source->judged, "change")) {
        scoped jv parts = key_parts(row->key);
        scoped jv words = jv_string_fmt("%s \"%s\" not found", text_at(parts, "kind"), text_at(parts, "name"));
        if (strcasestr(cause, text_of(words)))
            return true;
    }
    return false;
}

/* Whether the pod fits the quotas once the pod with that key has gone. If that cannot be read, it is taken to fit. */
static bool fits_in_place_of(struct source *source, jv pod, const char *old_key)
{
    const char *home = text_at(pod, "metadata", "namespace"), *slash = strchr(old_key, '/');
    scoped jv old_path = slash ? api_namespaced_path("v1", "pods", home, slash + 1) : jv_null();
    scoped jv quotas_path = api_namespaced_path("v1", "resourcequotas", home, NULL);
    if (!is_string(old_path))
        return false;
    scoped jv asks =
        JV_ARRAY(ask_for(old_path, QUESTION, "get pods"), ask_for(quotas_path, QUESTION, "list resourcequotas"));
    scoped jv answers = jv_object();
    ask_cluster(asks, &answers, &source->unchecked);
    jv old = peek_field(answers, old_path), quotas = peek_field(answers, quotas_path);
    return !is_object(old) || quotas_allow_replacing(peek(quotas, "items"), peek(old, "spec"), peek(pod, "spec"));
}

/* Gives true if the pod is admitted, the cause if it is refused, and null if that is not known. */
static jv judge(struct source *source, jv pod, const char *old_key, jv result)
{
    const char *cause = text_at(result, "refused");
    bool early = *cause && awaits_the_plan(source, pod, cause);
    if (early || is_string(peek(result, "untried"))) {
        note_unchecked(&source->unchecked, QUESTION,
                       early ? "they need what this plan has yet to bring" : text_at(result, "untried"));
        return jv_null();
    }
    if (!*cause || (refused_by_quota(cause) && fits_in_place_of(source, pod, old_key)))
        return jv_true();
    return jv_string(cause);
}

/* Gives what `judge` says, by the key of each DaemonSet. */
static jv ask(struct source *source, jv sets, jv writes)
{
    scoped jv keys = jv_array(), requests = jv_array();
    each_field (key, place, sets) {
        scoped jv daemonset = daemonset_after(source, text_of(key), writes);
        scoped jv path = api_namespaced_path("v1", "pods", text_at(daemonset, "metadata", "namespace"), NULL);
        if (!is_object(daemonset) || is_string(peek(writes, text_of(key), "refusal")))
            continue;
        push(&keys, jv_copy(key));
        push(&requests, object_of("method", jv_string("POST"), "path", value_take(&path), "type", jv_string(API_JSON),
                                  "body", trial_pod(daemonset, text_at(place, "node"))));
    }
    scoped jv results = dry_run_all(requests);
    jv answers = jv_object();
    for (int i = 0; i < size_of(keys); i++) {
        const char *key = text_of(peek_item(keys, i));
        put(&answers,
            judge(source, peek(peek_item(requests, i), "body"), text_at(sets, key, "pod"), peek_item(results, i)), key);
    }
    return answers;
}

/* The rows of the nodes as the applier would leave them. A refusal that a node has noted already no longer counts once
 * the pod is admitted, or is another pod. */
static jv nodes_with_refusals(const struct source *source, jv forecast, jv writes, jv answers)
{
    jv nodes = jv_object();
    each_field (key, row, forecast) {
        const char *set = text_at(row, "successor");
        jv answer = is_string(peek(writes, set, "refusal")) ? peek(writes, set, "refusal") : peek(answers, set);
        const char *name = text_at(row, "node");
        scoped jv node = is_null(peek(nodes, name)) ? snapshot_get(&source->seen, "node", name) : copy_at(nodes, name);
        scoped jv before = jv_copy(node);
        const char *annotation = text_at(row, "obstacleAnnotation");
        if (is_string(answer))
            put(&node, jv_copy(answer), "annotations", annotation);
        else if (is_true(answer) || same_text(text_at(row, "reason"), "template"))
            drop(&node, "annotations", annotation);
        if (!same(node, before))
            put(&nodes, value_take(&node), name);
    }
    return nodes;
}

jv try_pods(struct source *source, jv writes)
{
    scoped jv forecast = snapshot_table(&source->judged, "forecast");
    scoped jv sets = source->live ? daemonsets_to_try(source, forecast, writes) : jv_null();
    scoped jv answers = source->live ? ask(source, sets, writes) : jv_null();
    scoped jv refusals = jv_object();
    each_field (key, answer, answers)
        if (is_string(answer))
            put(&refusals, jv_copy(answer), text_of(key));
    each_field (key, row, forecast)
        if (!source->live && *text_at(row, "successor"))
            note_unchecked(&source->unchecked, QUESTION, NO_CLUSTER);
    scoped jv nodes = nodes_with_refusals(source, forecast, writes, answers);
    scoped jv error = effects_suppose(source, "node", nodes);
    return failed(error) ? value_take(&error) : value_take(&refusals);
}
