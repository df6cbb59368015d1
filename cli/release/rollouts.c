#include "cli/release/rollouts.h"

#include "cli/release/daemonsets.h"
#include "cli/release/family.h"
#include "cli/release/report.h"
#include "cli/release/request.h"
#include "common/api/api.h"
#include "common/format/placement.h"
#include "common/program/options.h"
#include "common/stage/object.h"

/* Returns what a policy does for this rollout that no other operator would, or NULL. */
static const char *hold_on(jv rollout, jv policy)
{
    if (is_among(text_at(rollout, "phase"), "Halted RollingBack RolledBack"))
        return "has stopped a driver that failed";
    if (*text_at(rollout, "stage"))
        return "is still trying a new driver in stages";
    if (number_at(rollout, "pending") == 0)
        return NULL;
    if (same_text(text_at(rollout, "phase"), "Invalid"))
        return "holds a new driver back";
    return size_of(peek(policy, "spec", "windows")) ? "keeps a new driver to its windows" : NULL;
}

jv rollouts_held(const struct snapshot *tables)
{
    jv sentences = jv_array();
    scoped jv rows = snapshot_table(tables, "maintenance");
    each_field (key, row, rows) {
        scoped jv policy = snapshot_get(tables, "object", text_of(key));
        each_item (rollout, peek(row, "status", "rollouts")) {
            scoped jv verdict = snapshot_get(tables, "verdict", text_at(rollout, "resource"));
            const char *hold = hold_on(rollout, policy);
            if (hold && true_at(verdict, "upgrade", "enabled"))
                push(&sentences, jv_string_fmt("%s %s for %s", text_of(key), hold, text_at(rollout, "resource")));
        }
    }
    return sentences;
}

bool daemonset_is_candidate(jv daemonset)
{
    return is_string(peek(daemonset, "metadata", "annotations", CANDIDATE_OF_ANNOTATION));
}

static void hand_over(jv daemonset)
{
    scoped jv key = object_key(daemonset);
    scoped jv path = api_namespaced_path("apps/v1", "daemonsets", text_at(daemonset, "metadata", "namespace"),
                                         text_at(daemonset, "metadata", "name"));
    scoped jv options = object_of("propagationPolicy", jv_string("Orphan"));
    for (double deadline = wait_deadline(); !option_on("dry-run");) {
        scoped jv answer = request("DELETE", text_of(path), API_JSON, options);
        if (is_null(answer))
            break;
        wait_or_die(deadline, text_of(key),
                    "the garbage collector has not let go of its pods; see that kube-controller-manager runs, and run "
                    "this again before another operator starts (its pods keep running)");
    }
    report_step("hand over the pods of", "handed over the pods of", text_of(key));
}

static void end_task(jv pod, void *any)
{
    scoped jv families = family_names();
    jv metadata = peek(pod, "metadata");
    if (!has_text(families, text_at(metadata, "labels", "rigger/task-family")) ||
        !starts_with(text_at(metadata, "name"), "rigger-") || !is_null(object_controller(pod)) ||
        !is_null(peek(metadata, "deletionTimestamp")))
        return;
    scoped jv path = api_namespaced_path("v1", "pods", text_at(metadata, "namespace"), text_at(metadata, "name"));
    scoped jv key = jv_string_fmt("Pod/%s/%s", text_at(metadata, "namespace"), text_at(metadata, "name"));
    if (!option_on("dry-run"))
        jv_free(request("DELETE", text_of(path), NULL, jv_null()));
    report_step("delete", "deleted", text_of(key));
    *(bool *)any = true;
}

bool rollouts_end(const char *namespace_name)
{
    bool any = false;
    scoped jv daemonsets = daemonsets_list(namespace_name);
    each_field (uid, daemonset, daemonsets) {
        if (daemonset_is_candidate(daemonset)) {
            hand_over(daemonset);
            any = true;
        }
    }
    scoped jv pods = api_namespaced_path("v1", "pods", namespace_name, NULL);
    scoped jv tasks = jv_string_fmt("%s?labelSelector=rigger%%2Ftask", text_of(pods));
    request_each(text_of(tasks), end_task, &any);
    return any;
}
