#include "reconciler/nodes/waits.h"

#include "common/format/placement.h"
#include "common/stage/object.h"
#include "reconciler/nodes/annotations.h"
#include "reconciler/nodes/cordon.h"
#include "reconciler/nodes/counts.h"
#include "reconciler/nodes/obstacle.h"
#include "reconciler/nodes/phrases.h"
#include "reconciler/nodes/strategy.h"
#include "reconciler/nodes/workloads.h"

bool waits_for_pause_or_fault(struct step *step)
{
    const struct node_view *view = step->view;
    if (!view_is_stopped(view))
        return false;
    if (view->paused_by) {
        step_wait(step, "pause", NULL, "%s to be resumed", view->paused_by);
        step_suggest(step, "remove its annotation " PAUSE_ANNOTATION);
    } else {
        scoped jv fault = fault_text(peek_item(step_policy(step)->faults, 0));
        step_wait(step, "policy", NULL, "a valid policy: %s", text_of(fault));
    }
    step_stop_timers(step);
    return true;
}

bool waits_for_revision(struct step *step)
{
    if (step->view->work.unsure)
        step_wait(step, "view", NULL, "the DaemonSet controller to catch up with the driver's DaemonSet");
    return step->view->work.unsure;
}

/* Pods that were listed before the cordon say nothing of those that came since. */
static bool sees_pods(const struct node_view *view)
{
    return view->cordoned && view->state >= STATE_JOBS && fleet_sees_pods(view->node);
}

bool waits_for_pod_list(struct step *step)
{
    if (!sees_pods(step->view))
        step_wait(step, "view", NULL, "the list of its pods");
    return !sees_pods(step->view);
}

bool waits_for_obstacle(struct step *step)
{
    scoped jv obstacle = obstacle_of(step->view);
    if (same_text(text_at(obstacle, "for"), "admission")) {
        step->view->family->strategy->add_checks(step, true);
        put(&step->checks, jv_true(), "again");
    }
    return step_wait_for(step, value_take(&obstacle));
}

bool waits_for_users(struct step *step)
{
    const struct node_view *view = step->view;
    if (!counts_awaits_jobs(view))
        return false;
    scoped jv users = workloads_where(view, workload_is_user), pods = pod_list(users);
    if (!size_of(users)) {
        step_wait(step, "view", NULL, "the list of its pods");
        return true;
    }
    step_wait(step, "job", text_of(peek_item(users, 0)), "%s to finish before its driver goes", text_of(pods));
    jv taint = cordon_taint(view->family);
    scoped jv text = is_null(taint) ? jv_string("") : taint_text(taint);
    step_suggest(step, "rigger evicts nothing for this; to keep new jobs away: kubectl %s %s%s%s",
                 is_null(taint) ? "cordon" : "taint node", view->node->name, is_null(taint) ? "" : " ", text_of(text));
    return true;
}

bool waits_for_proof(struct step *step)
{
    const struct node_view *view = step->view;
    if (view->driver.new_is_up)
        return !view->family->strategy->prove(step) || view->not_ready;
    view->family->strategy->await_driver(step);
    return true;
}

bool waits_too_long_for_driver(struct step *step)
{
    double limit = step->view->family->driver_timeout;
    uint32_t started = step->view->driver.new_since;
    if (!step_overdue(step, ANNOTATION_SINCE, limit))
        return false;
    if (!started || step->now > started + limit)
        return true;
    /* This driver started later than the state began, and gets its full time. */
    put(&step->annotations, jv_string_fmt("%u", started), ANNOTATION_SINCE);
    return step_overdue(step, ANNOTATION_SINCE, limit);
}
