#include "reconciler/nodes/cordon.h"

#include "reconciler/nodes/annotations.h"

jv cordon_taint(const struct family *family)
{
    return peek(family->upgrade, "taint");
}

bool cordon_shows(const struct family *family, jv node_row)
{
    if (is_null(cordon_taint(family)))
        return true_at(node_row, "unschedulable");
    each_item (taint, peek(node_row, "taints"))
        if (same(peek(taint, "key"), peek(cordon_taint(family), "key")))
            return true;
    return false;
}

bool cordon_is_inherited(const struct node_view *view)
{
    return view->cordoned && is_object(cordon_taint(view->family)) && view->state == STATE_NONE && view->work.managed;
}

bool cordon_is_ours(const struct step *step)
{
    return same_text(step_annotation(step, ANNOTATION_CORDON), "true") &&
           !*step_annotation(step, step->view->family->keys.was_cordoned);
}

/* Whether the field manager that has set the cordon is rigger, or one whose upgrade rigger has taken over. */
static bool is_our_manager(const struct step *step, const char *manager)
{
    return !*manager || same_text(manager, "rigger") ||
           has_text(peek(step->view->family->row, "predecessors"), manager) ||
           same_text(manager, step_annotation(step, ANNOTATION_CORDON_BY));
}

void cordon_review(struct step *step)
{
    const char *manager = is_null(cordon_taint(step->view->family)) ? text_at(step->view->row, "cordonedBy") : "";
    if (cordon_is_inherited(step->view))
        step_enter(step, STATE_RESTART);
    /* A node that is under way without our annotation was started by a predecessor. */
    if (under_way(step->state) && !*step_annotation(step, ANNOTATION_CORDON)) {
        step_annotate(step, ANNOTATION_CORDON,
                      *step_annotation(step, step->view->family->keys.was_cordoned) ? "false" : "true");
        if (cordon_is_ours(step) && !is_our_manager(step, manager))
            step_annotate(step, ANNOTATION_CORDON_BY, manager);
    }
    /* Someone has lifted our cordon and set their own, while rigger was paused or before it saw the first. */
    if (step->cordoned && cordon_is_ours(step) && !is_our_manager(step, manager)) {
        step_annotate(step, ANNOTATION_CORDON, "false");
        step_annotate(step, step->view->family->keys.was_cordoned, "true");
        step_annotate(step, ANNOTATION_CLEARED, NULL);
    }
    if (step->cordoned)
        return;
    if (*step_annotation(step, ANNOTATION_CORDON))
        step_annotate(step, ANNOTATION_CORDON, "false");
    step_annotate(step, step->view->family->keys.was_cordoned, NULL);
    step_annotate(step, ANNOTATION_CORDON_BY, NULL);
    step_annotate(step, ANNOTATION_EVICTS, NULL);
    step_annotate(step, ANNOTATION_CLEARED, NULL);
}

void cordon_note_foreign(struct step *step)
{
    if (step->cordoned && !cordon_is_ours(step))
        step_annotate(step, step->view->family->keys.was_cordoned, "true");
}

void cordon_take(struct step *step)
{
    cordon_note_foreign(step);
    if (!step->cordoned)
        step_annotate(step, ANNOTATION_CORDON, "true");
    step->cordoned = true;
}

void cordon_lift(struct step *step)
{
    if (cordon_is_ours(step))
        step->cordoned = false;
    step_annotate(step, ANNOTATION_CORDON, NULL);
    step_annotate(step, ANNOTATION_CLEARED, NULL);
}
