#include "reconciler/nodes/eviction-list.h"

#include "common/format/selector.h"
#include "reconciler/nodes/workloads.h"

static bool drain_spares(const struct node_view *view, jv row)
{
    return same_text(text_at(row, "labels", view->family->keys.drain_skip), "true") ||
           !selector_matches(view->rollout->policy.drain_selector, peek(row, "labels"));
}

/* Gives {cause, fix} if the pod may not be evicted, and else null. */
static jv protection_of(const struct node_view *view, jv row, bool drain)
{
    const struct policy *policy = &view->rollout->policy;
    const struct eviction_rules *rules = drain ? &policy->drain : &policy->deletion;
    const char *cause = NULL, *field = NULL;
    if (true_at(row, "mirror")) {
        cause = "is a static pod";
    } else if (pod_row_of_daemonset(row) && !pod_row_finished(row)) {
        return object_of("cause", jv_string("belongs to a DaemonSet, which would put it back at once"), "fix",
                         *view->family->keys.client
                             ? jv_string_fmt("give that DaemonSet the node selector %s=true, so that it is "
                                             "stopped for the upgrade, or take it off the node",
                                             view->family->keys.client)
                             : jv_string("take that DaemonSet off the node"));
    } else if (!pod_row_finished(row) && has_text(peek(rules->source, "ignoreNamespaces"), text_at(row, "namespace"))) {
        cause = "holds a GPU and is in one of ignoreNamespaces";
    } else if (drain && drain_spares(view, row)) {
        cause = "holds a GPU and is spared by the drain";
    } else if (!pod_row_finished(row) && true_at(row, "emptyDir") && !rules->empty_dir) {
        cause = "has an emptyDir volume";
        field = "deleteEmptyDir";
    } else if (!pod_row_finished(row) && is_null(peek(row, "owner")) && !rules->force) {
        cause = "has no controller";
        field = "force";
    } else {
        return jv_null();
    }
    return object_of("cause", jv_string(cause), "fix",
                     field ? jv_string_fmt("let it finish, delete it, or set %s.%s.%s to true", policy_field(policy),
                                           rules->section, field)
                           : jv_string("let it finish or take it off the node"));
}

static void must_go(struct eviction_list *list, const struct workload *pod, jv row, jv block, bool gpu, jv rules)
{
    bool may_return = gpu && true_at(row, "toleratesCordon") && is_object(peek(row, "owner"));
    push(&list->left, jv_string(pod->key));
    if (true_at(row, "deleting")) {
        list->ending_may_return |= may_return;
    } else if (is_null(block)) {
        jv more = object_of("labels", copy_at(row, "labels"), "ready", jv_bool(true_at(row, "ready")), "gpu",
                            jv_bool(gpu), "mayReturn", jv_bool(may_return));
        if (is_number(peek(rules, "gracePeriodSeconds")) && number_at(rules, "gracePeriodSeconds") >= 0)
            put(&more, copy_at(rules, "gracePeriodSeconds"), "gracePeriodSeconds");
        if (true_at(rules, "deletes"))
            put(&more, jv_true(), "deletes");
        push(&list->evict, jv_object_merge(pod_reference(pod->key, text_at(row, "uid")), more));
    } else {
        push(&list->blocks, jv_object_set(jv_copy(block), jv_string("pod"), jv_string(pod->key)));
    }
}

struct eviction_list eviction_list_of(const struct node_view *view, bool drain)
{
    struct eviction_list list = {jv_array(), jv_array(), jv_array(), false};
    each_workload (pod, view->node) {
        scoped jv row = workload_row(pod);
        bool gpu = workload_holds_gpu(view, row);
        bool stays = true_at(row, "mirror") || (pod_row_of_daemonset(row) && !pod_row_finished(row));
        if (gpu || (drain && !stays && !drain_spares(view, row))) {
            scoped jv block = protection_of(view, row, drain);
            must_go(&list, pod, row, block, gpu, drain ? jv_null() : view->rollout->policy.deletion.source);
        }
    }
    return list;
}

void eviction_list_free(struct eviction_list *list)
{
    jv_free(list->evict);
    jv_free(list->left);
    jv_free(list->blocks);
}
