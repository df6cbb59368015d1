#include "reconciler/nodes/decide.h"

#include "common/stage/object.h"
#include "reconciler/nodes/annotations.h"
#include "reconciler/nodes/cordon.h"
#include "reconciler/nodes/holder.h"
#include "reconciler/nodes/machine.h"
#include "reconciler/nodes/member.h"
#include "reconciler/nodes/progress.h"
#include "reconciler/nodes/strategy.h"
#include "reconciler/nodes/task.h"
#include "reconciler/nodes/waits.h"

static void announce(struct step *step)
{
    const struct node_view *view = step->view;
    bool only_labelled = view->state == STATE_NONE && step->state == STATE_DONE;
    if (step->state == view->state || step->state == STATE_NONE || only_labelled)
        return;
    scoped jv detail = progress_detail(view->rollout, step->state == STATE_DONE, step->waits);
    step_event(step, "Normal", "Successfully updated node state label to %s%s", view->family->state_names[step->state],
               text_of(detail));
}

static void run_if_it_applies(struct step *step)
{
    const struct node_view *view = step->view;
    const char *state_label = view->family->keys.state;
    /* Until a resource has a verdict, nothing is known of its policy, so its nodes are left as they are. */
    bool unjudged = view->rollout && is_null(view->rollout->verdict);
    bool applies = !unjudged && (view->work.managed || view->work.brief);
    bool may_tidy = !view->paused_by && !(unjudged && !view->work.gated);
    if (may_tidy)
        view->family->strategy->tidy(step);
    if (applies && view->state == STATE_UNKNOWN) {
        step_wait(step, "unknown-state", NULL, "a known value of its label %s, in place of \"%s\"", state_label,
                  text_at(view->row, "labels", state_label));
        step_suggest(step, "kubectl label node %s %s-", view->node->name, state_label);
    } else if (applies) {
        if (!view->paused_by || under_way(view->state))
            cordon_review(step);
        machine_run(step);
        announce(step);
    } else if (may_tidy && view->state != STATE_UNKNOWN) {
        cordon_review(step);
        machine_stand_down(step);
        if (view->work.at_stake && view->rollout)
            waits_for_obstacle(step);
    }
}

static void wait_for_holder(struct step *step)
{
    const struct node_view *view = step->view;
    const struct family *holder = family_named(view->other_holder);
    scoped jv phrase = holder_phrase(view->other_holder);
    step_wait(step, "holder", NULL, "%s to end", text_of(phrase));
    if (holder ? holder->gone : !same_text(view->other_holder, REPAIR_HOLDER))
        step_suggest(step, "rigger does not serve the family %s now; serve it again, or end its upgrade by hand",
                     view->other_holder);
}

/* With several families, the node says whose its annotations are. The cordon stays for a family that is also
 * under way. */
static void record_holder(struct step *step)
{
    const struct node_view *view = step->view;
    const struct family *next = under_way(step->state) ? NULL : holder_next(view->family, view->row);
    if (next) {
        step->cordoned = view->cordoned;
        if (*view_annotation(view, ANNOTATION_CORDON))
            step_annotate(step, ANNOTATION_CORDON, view_annotation(view, ANNOTATION_CORDON));
    }
    bool holds = under_way(step->state) || (under_way(view->state) && cordon_is_ours(step));
    if (next || (holds && families_count() > 1))
        step_annotate(step, ANNOTATION_HOLDER, next ? next->name : view->family->name);
    else if (!holds && !cordon_is_ours(step))
        step_annotate(step, ANNOTATION_HOLDER, NULL);
}

void decide_step(struct step *step)
{
    const struct node_view *view = step->view;
    bool has_business = view_counts(view).list != LIST_NONE;
    if (view->node_paused && has_business) {
        step_wait(step, "pause", NULL, "the node to be resumed");
        step_suggest(step, "kubectl annotate node %s " PAUSE_ANNOTATION "-", view->node->name);
    } else if (view->other_holder && has_business) {
        wait_for_holder(step);
    } else if (!view->node_paused && !view->other_holder) {
        run_if_it_applies(step);
        record_holder(step);
        if (!view->paused_by && !(view->rollout && is_null(view->rollout->verdict)))
            member_keep_notes(step);
        tasks_end_others(step);
        /* The driver of a node that stays unready holds nothing up from then on. */
        if (view->work.at_stake && view->not_ready && !view->paused_by)
            step_wake_at(step, view->lost_at);
    }
}
