#include "reconciler/nodes/eviction-forecast.h"

#include "common/stage/table.h"
#include "reconciler/nodes/eviction-list.h"
#include "reconciler/nodes/workloads.h"

/* Adds what evicting would come to, in place of what the row had. `ended` are pods that will have ended by then. */
static void add_evictions(jv *row, const struct node_view *view, bool drain, jv ended)
{
    scoped_eviction_list list = eviction_list_of(view, drain);
    scoped jv evicts = jv_array(), blocks = jv_array(), returning = jv_array();
    each_item (block, list.blocks)
        if (!has_text(ended, text_at(block, "pod")))
            push(&blocks, jv_copy(block));
    each_item (pod, list.evict) {
        scoped jv key = jv_string_fmt("%s/%s", text_at(pod, "namespace"), text_at(pod, "name"));
        scoped jv trial_key = jv_string_fmt("Pod/%s", text_of(key));
        scoped jv refusal = table_get(table("trial"), text_of(trial_key));
        if (has_text(ended, text_of(key)))
            continue;
        if (is_object(refusal))
            push(&blocks, jv_object_set(value_take(&refusal), jv_string("pod"), jv_copy(key)));
        if (true_at(pod, "mayReturn"))
            push(&returning, jv_copy(key));
        push(&evicts, jv_copy(key));
    }
    /* Either all of a node's pods are evicted or none is. */
    put(row, size_of(blocks) ? jv_array() : value_take(&evicts), "evicts");
    put(row, size_of(blocks) ? jv_array() : value_take(&returning), "mayReturn");
    put(row, value_take(&blocks), "blocks");
    put(row, jv_bool(drain), "drains");
}

void foresee_emptying(jv *row, const struct node_view *view)
{
    const struct policy *policy = &view->rollout->policy;
    scoped jv jobs = workloads_where(view, workload_is_job);
    /* Without a timeout, a job has ended before anything is evicted. */
    jv ended = policy->job_timeout ? jv_null() : jobs;
    add_evictions(row, view, false, ended);
    if (policy->drains && size_of(peek(*row, "blocks")))
        add_evictions(row, view, true, ended);
    put(row, value_take(&jobs), "jobs");
}
