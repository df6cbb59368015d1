#include "reconciler/upgrade/forecast.h"

#include "common/format/placement.h"
#include "common/stage/object.h"
#include "common/stage/table.h"
#include "reconciler/nodes/annotations.h"
#include "reconciler/nodes/eviction-forecast.h"
#include "reconciler/nodes/holder.h"
#include "reconciler/nodes/maintenance.h"
#include "reconciler/nodes/obstacle.h"
#include "reconciler/nodes/policy-status.h"
#include "reconciler/nodes/schedule.h"
#include "reconciler/nodes/strategy.h"
#include "reconciler/nodes/waves.h"
#include "reconciler/nodes/workloads.h"
#include "reconciler/repair/queue.h"
#include "reconciler/repair/repairs.h"
#include "reconciler/upgrade/candidate.h"
#include "reconciler/upgrade/findings.h"
#include "reconciler/upgrade/planner.h"
#include "reconciler/upgrade/rendered.h"
#include "reconciler/upgrade/templates.h"

/* A dry run shows the template that a DaemonSet is headed for, also while it is to keep the proven one. */
static bool keeps_proven(const struct daemonset *set)
{
    const struct rollout *rollout = map_get(&rollouts, text_at(set->facts, "owner"));
    each_item (rendered, rollout ? rendered_of(rollout->key) : jv_null()) {
        scoped jv candidate = candidate_for(rollout, rendered);
        if (is_object(candidate) && same(peek(rendered, "key"), peek(set->facts, "key")))
            return true;
    }
    return false;
}

/* The DaemonSet's own digest is kept beside the new one, as a later commit may take the change back. */
static void lay_over_change(const char *key)
{
    struct daemonset *set = daemonset_by_key(key);
    if (!set)
        return;
    scoped jv change = table_get(table("change"), key), trial = table_get(table("trial"), key);
    set->will_be_deleted = same_text(text_at(change, "action"), "delete");
    set->will_change = !set->will_be_deleted && !keeps_proven(set) &&
                       true_at(is_null(peek(trial, "restarts")) ? change : trial, "restarts");
    put(&set->facts, copy_at(trial, "restores"), "restores");
    if (is_null(peek(set->facts, "present")))
        put(&set->facts, object_of("digest", copy_at(set->facts, "digest")), "present");
    jv digest = set->will_change && !TAILQ_EMPTY(&set->pods)
                    ? template_digest(TAILQ_FIRST(&set->pods)->family, peek(change, "after", "spec", "template"))
                    : copy_at(set->facts, "present", "digest");
    put(&set->facts, digest, "digest");
}

static void lay_over_changes(void)
{
    each_change (it, table("change"))
        lay_over_change(it->key);
    each_row (it, table("change"))
        lay_over_change(it->key);
}

/* Whether Kubernetes would remove the pod by itself, for a taint or a label that rigger does not hold back. */
static bool is_pushed_off(const struct node_view *view, const struct pod *pod)
{
    if (!pod->set || is_null(pod->set->live))
        return false;
    jv spec = peek(pod->set->live, "spec");
    jv now = view->node->class->labels, changes = peek(view->placement, "labels");
    scoped jv labels = is_object(changes) ? merge_patch(now, changes) : jv_copy(now);
    return !is_null(taint_against(peek(view->row, "taints"), spec, true)) ||
           !labels_hold(labels, peek(spec, "nodeSelector"));
}

/* Whether the pod goes with its DaemonSet, with no upgrade. */
static bool goes_with_daemonset(const struct pod *pod)
{
    if (!pod->set || !pod->set->will_be_deleted)
        return false;
    scoped jv change = table_get(table("change"), text_at(pod->set->facts, "key"));
    return !same_text(text_at(change, "propagation"), "Orphan");
}

static const char *reason_of(const struct node_view *view, const struct pod *pod)
{
    if (view->work.gated)
        return view->driver.expected ? "owner" : "removed";
    if (!pod->set || pod->set->will_be_deleted)
        return view->driver.expected ? "replaced" : "removed";
    if (view->work.returns)
        return "rollback";
    if (pod->set->will_change || (!is_null(findings_of(view)->move) && !view->work.same_driver))
        return "template";
    return view->work.forced || !findings_of(view)->old ? "requested" : "outdated";
}

static const char *flow_of(const struct node_view *view, const struct pod *pod)
{
    if (goes_with_daemonset(pod) || (view->work.gated && !view->work.at_stake))
        return "immediate";
    if (!view->work.managed && !view->work.brief)
        return "manual";
    if (!view->work.may_evict)
        return "when-empty";
    return view->work.restart_only ? "restart-only" : "full";
}

/* Adds the pods that an upgrade stops or waits for besides the driver's: a validator, which must run again for the new
 * driver, and the clients of a driver that is unloaded. */
static void add_companions(jv *row, const struct node_view *view, bool unloads)
{
    jv restarted = unloads ? workloads_where(view, workload_is_client) : jv_array();
    put(row, jv_array_concat(workloads_where(view, workload_is_user), jv_copy(restarted)), "users");
    put(row, jv_bool(unloads && !is_null(view->rollout->policy.job_selector)), "selectsJobs");
    each_operand (pod, view->node, view->family, POD_VALIDATOR)
        if (view->work.managed && view->driver.expected && !pod->deleting && !pod->unbound)
            push(&restarted, jv_string(pod->key));
    put(row, jv_array_concat(restarted, workloads_where(view, workload_is_operand)), "restartsWith");
}

static jv why_held(const struct node_view *view)
{
    if (view->skipped)
        return jv_string("its skip label");
    if (view->node_paused || view->paused_by)
        return jv_string("a pause");
    if (size_of(view->rollout->policy.faults))
        return jv_string("an invalid upgrade policy");
    if (view->other_holder)
        return holder_phrase(view->other_holder);
    scoped jv obstacle = obstacle_of(view);
    if (is_object(obstacle))
        return jv_string_fmt("the wait for %s", text_at(obstacle, "cause"));
    return jv_string(view->state == STATE_UNKNOWN ? "an unknown state label" : "a DaemonSet that is changing");
}

static void add_hold(jv *row, const struct node_view *view)
{
    put(row, why_held(view), "held");
    scoped jv obstacle = view_counts(view).list == LIST_OBSTRUCTED ? obstacle_of(view) : jv_null();
    if (is_string(peek(obstacle, "fix")))
        put(row, copy_at(obstacle, "fix"), "fix");
}

/* This is `foresee` of struct strategy for a driver that is a pod. */
static jv fate_of_pod(const struct node_view *view)
{
    const struct findings *found = findings_of(view);
    const struct pod *own = found->old ? found->old : found->target, *pod = own ? own : found->other;
    if (!pod || pod->unbound || pod->deleting)
        return jv_null();
    bool pushed_off = is_pushed_off(view, pod);
    if (!pushed_off && !(own && (found->old || view->work.due)))
        return jv_null();
    const char *flow = pushed_off ? "immediate" : flow_of(view, pod);
    const char *reason = pushed_off ? "removed" : reason_of(view, pod);
    jv row = object_of("pod", jv_string(pod->key), "daemonSet", pod->set ? copy_at(pod->set->facts, "key") : jv_null(),
                       "reason", jv_string(reason), "flow", jv_string(flow));
    if (view->driver.expected && !pushed_off) {
        put(&row, copy_at(found->successor, "key"), "successor");
        put(&row, family_annotation(view->family, ANNOTATION_OBSTACLE), "obstacleAnnotation");
    }
    return row;
}

/* Gives the node's row, without its wave unless that is known at once. It is null if the node keeps its driver. */
static jv forecast_of(const struct node_view *view)
{
    const struct strategy *strategy = view->family->strategy;
    jv row = strategy->foresee ? strategy->foresee(view) : fate_of_pod(view);
    if (is_null(row))
        return row;
    scoped jv flow_text = copy_at(row, "flow");
    const char *flow = text_of(flow_text);
    put(&row, jv_string(view->family->name), "family");
    put(&row, jv_string(view->node->name), "node");
    put(&row, copy_at(view->placement, "upgrade"), "rollout");
    put(&row, jv_bool(view->family->offline || fleet_sees_pods(view->node)), "podsKnown");
    if (same_text(flow, "full"))
        foresee_emptying(&row, view);
    if (same_text(flow, "when-empty"))
        put(&row, workloads_where(view, workload_is_user), "jobs");
    if (is_among(flow, "full when-empty restart-only"))
        add_companions(&row, view, !same_text(flow, "restart-only"));
    else
        put(&row, workloads_where(view, workload_holds_gpu), "users");
    enum node_list list = view_counts(view).list;
    if (same_text(flow, "immediate") || list == LIST_AWAITS_JOBS)
        put(&row, jv_number(1), "wave");
    else if (list >= LIST_SET_ASIDE)
        add_hold(&row, view);
    return row;
}

static void forecast_family(const struct family *family, double now)
{
    scoped jv rows = jv_object();
    each_entry (it, &fleet_nodes) {
        scoped jv node_row = table_get(table("node"), it->key);
        scoped_view view;
        view_take(&view, it->value, node_row, family, now);
        jv row = view.findings ? forecast_of(&view) : jv_null();
        if (!is_null(row))
            put(&rows, row, it->key);
    }
    each_entry (it, &rollouts)
        if (rollout_family(it->value) == family)
            waves_count(&rows, it->value, now);
    each_entry (it, &fleet_nodes) {
        bool taken = table_has(table("forecast"), it->key);
        scoped jv key = taken ? jv_string_fmt("%s/%s", it->key, family->name) : jv_string(it->key);
        table_put(table("forecast"), text_of(key), peek(rows, it->key));
    }
}

static void remove_rows(struct table *rows)
{
    each_row (it, rows) {
        scoped jv key = jv_string(it->key);
        table_put(rows, text_of(key), jv_null());
    }
}

void forecast_update(double now)
{
    planner_read(now);
    lay_over_changes();
    fleet_touch_all();
    repairs_read(now);
    maintenance_count(now);
    queue_set_breakers();
    campaigns_review(now);
    policy_status_publish();
    remove_rows(table("forecast"));
    remove_rows(table("schedule"));
    each_family (family)
        forecast_family(family, now);
    repairs_forecast(now);
    campaigns_settle();
    fleet_settle();
}
