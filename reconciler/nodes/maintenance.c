#include "reconciler/nodes/maintenance.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/stage/table.h"
#include "reconciler/nodes/annotations.h"
#include "reconciler/nodes/budget.h"
#include "reconciler/nodes/counts.h"
#include "reconciler/nodes/decide.h"
#include "reconciler/nodes/holder.h"
#include "reconciler/nodes/policy-status.h"
#include "reconciler/nodes/progress.h"
#include "reconciler/nodes/schedule.h"
#include "reconciler/nodes/task.h"
#include "reconciler/nodes/workloads.h"

/* One family's view of a node, and the step that it would take there. */
struct family_step {
    struct node_view view;
    struct step step;
};

#define each_family_step(it, candidates, count) \
    for (struct family_step *it = (candidates); it < (candidates) + (count); it++)

void maintenance_read(const struct strategy *const *strategies, double now)
{
    policies_update(now, campaigns_release);
    if (families_update(strategies)) {
        fleet_touch_all();
        each_entry (it, &rollouts)
            ((struct rollout *)it->value)->touched = true;
    }
    fleet_update(now);
    rollouts_update();
    workloads_update_claims();
}

void maintenance_count(double now)
{
    each_entry (it, &fleet_touched) {
        scoped jv row = table_get(table("node"), it->key);
        each_family (family) {
            scoped_view view;
            view_take(&view, it->value, row, family, now);
            counts_update(&view);
        }
    }
}

static bool may_write(const struct node_view *view)
{
    return view->findings && !view->node_paused && !view->other_holder;
}

/* The taint of --gpu-ready-taint goes once the GPUs of every family that has a driver on the node work. */
static void lift_ready_taint(struct family_step *candidates, int count, struct step *step)
{
    const char *option = step->view->family->ready_taint;
    if (!*option || !step->view->driver.usable)
        return;
    each_family_step (other, candidates, count)
        if (!other->view.findings || (other->view.driver.expected && !other->view.driver.usable))
            return;
    struct span key = {option, strcspn(option, "=:")};
    each_item (taint, peek(step->view->row, "taints"))
        if (span_is(key, text_at(taint, "key")))
            step->remove_taint = text_at(taint, "key");
    if (step->remove_taint)
        step_event(step, "Normal", "Removed the taint %s, as the GPU is ready", step->remove_taint);
}

/* A node has one label that asks for its pods and one time to wake, so the families that may write must agree on them.
 * Otherwise each would undo what the other has written. */
static void agree_on_shared_keys(struct family_step *candidates, int count)
{
    bool awaits_jobs = false;
    double due = INFINITY;
    each_family_step (it, candidates, count) {
        awaits_jobs |= it->step.awaits_jobs;
        due = it->step.due ? fmin(due, it->step.due) : due;
    }
    each_family_step (it, candidates, count) {
        it->step.awaits_jobs = may_write(&it->view) ? awaits_jobs : *text_at(it->view.row, "labels", AWAITS_LABEL);
        if (may_write(&it->view) && isfinite(due))
            put(&it->step.annotations, jv_string_fmt("%.0f", due), ANNOTATION_WAKE);
    }
}

static double earliest_due(struct family_step *candidates, int count, double other)
{
    double earliest = other ? other : INFINITY;
    each_family_step (it, candidates, count) {
        double due = it->view.work.at_stake && it->view.not_ready ? it->view.lost_at : it->step.due;
        earliest = due ? fmin(earliest, due) : earliest;
    }
    return isfinite(earliest) ? earliest : 0;
}

/* A step that writes goes before one that only asks the API server a question, and that before one that only waits. */
static int urgency_of(jv step, const char *holder)
{
    static const char *const fields[] = {"waits", "checks", "end", "start", "relabel", "patch"};
    int urgency = 0, count = sizeof fields / sizeof *fields;
    for (int i = 0; i < count; i++)
        urgency = is_null(peek(step, fields[i])) ? urgency : i;
    return same_text(text_at(step, "family"), holder) ? count : urgency;
}

/* Gives the most urgent step, with what the other families wait for as its `others`. Of equals, the first wins. */
static jv one_row(jv steps, const char *holder)
{
    jv chosen = peek_item(steps, 0);
    each_item (step, steps)
        chosen = urgency_of(step, holder) > urgency_of(chosen, holder) ? step : chosen;
    jv row = jv_copy(chosen);
    scoped jv others = jv_array();
    each_item (step, steps)
        if (!same(peek(step, "family"), peek(chosen, "family")) && is_object(peek(step, "waits")))
            push(&others, object_of("family", copy_at(step, "family"), "rollout", copy_at(step, "rollout"), "state",
                                    copy_at(step, "state"), "waits", copy_at(step, "waits")));
    if (size_of(others))
        put(&row, value_take(&others), "others");
    return row;
}

static jv step_of(struct node *node, struct family_step *candidates, double now, other_step *repair)
{
    scoped jv row = table_get(table("node"), node->name), steps = jv_array();
    int count = 0;
    each_family (family) {
        if (family->gone)
            continue;
        view_take(&candidates[count].view, node, row, family, now);
        step_start(&candidates[count].step, &candidates[count].view, now);
        count++;
    }
    each_family_step (it, candidates, count) {
        if (may_write(&it->view))
            lift_ready_taint(candidates, count, &it->step);
        if (it->view.findings)
            decide_step(&it->step);
    }
    agree_on_shared_keys(candidates, count);
    double due = 0;
    scoped jv first = repair(node, row, now, &due);
    fleet_set_due(node, earliest_due(candidates, count, due));
    if (is_object(first))
        push(&steps, jv_copy(first));
    each_family_step (it, candidates, count) {
        jv step = step_finish(&it->step);
        if (!is_null(step))
            push(&steps, step);
        view_free(&it->view);
    }
    /* A pod that a finished repair has left must not wait for a whole upgrade. */
    return one_row(steps, is_object(first) ? text_at(first, "family") : holder_of(row));
}

void maintenance_publish(double now, other_step *repair)
{
    campaigns_schedule(now);
    each_entry (it, &rollouts)
        if (((struct rollout *)it->value)->touched)
            budget_schedule(it->value);
    struct family_step *candidates = allocate((size_t)(families_count() + 1) * sizeof *candidates);
    each_entry (it, &fleet_touched) {
        scoped jv step = step_of(it->value, candidates, now, repair);
        table_put(table("step"), it->key, step);
    }
    free(candidates);
    policy_status_publish();
    campaigns_settle();
    progress_publish(now);
}

void maintenance_forget(void)
{
    progress_forget();
    campaigns_release();
    policies_forget();
    tasks_forget();
    workloads_forget();
    fleet_forget();
    rollouts_forget();
    families_forget();
}
