#include "reconciler/nodes/permit.h"

#include "reconciler/nodes/annotations.h"
#include "reconciler/nodes/member.h"
#include "reconciler/nodes/order.h"
#include "reconciler/nodes/pull.h"
#include "reconciler/nodes/standing.h"

/* A deletion that was sent just before a window closed shows in the watch within this time. */
enum { SETTLE_SECONDS = 5 };

/* Consumes `wait`, and says whether there was one. */
static bool waits_for_policy(struct step *step, jv wait)
{
    if (!is_null(wait))
        put(&wait, jv_copy(step->view->member->campaign->policy->key), "policy");
    return step_wait_for(step, wait);
}

bool waits_for_turn(struct step *step)
{
    return step->view->member && waits_for_policy(step, order_wait(step->view->member));
}

/* The applier may get to a step late, as when the API server is away. It must not act on it after the window. */
static void limit_to_window(struct step *step)
{
    const struct member *member = step->view->member;
    if (!member->urgent && !member->campaign->policy->opening.endless)
        put(&step->checks, jv_number(member->campaign->policy->opening.until), "before");
}

void permit_note_start(struct step *step)
{
    const struct member *member = step->view->member;
    if (!member)
        return;
    if (member->lacks && member->stage >= 0)
        member_join(step, member->stage);
    limit_to_window(step);
}

bool permit_confirms(struct step *step)
{
    const struct member *member = step->view->member;
    if (member && !order_confirms(member))
        return false;
    if (member)
        limit_to_window(step);
    return true;
}

/* A node whose driver does not work is out of service already, so it follows a new spec at once. */
static bool is_in_a_stage(struct step *step)
{
    const struct node_view *view = step->view;
    const struct campaign *campaign = view->member->campaign;
    if (!view->member->lacks || !campaign_is_staged(campaign))
        return true;
    if (campaign_has_failed(campaign) || *text_at(campaign->standing.failure, "time") ||
        size_of(campaign->standing.faults))
        return false;
    bool is_down =
        view->driver.broken || !view->driver.present || (view->state >= STATE_RESTART && !view->driver.known_good);
    if (!member_has_joined(step) && is_down && order_stage_for(view->member) >= 0)
        member_join(step, order_stage_for(view->member));
    return member_has_joined(step);
}

static enum permission end_permission(struct step *step)
{
    const struct node_view *view = step->view;
    if (view->state >= STATE_RESTART && !view->driver.known_good && view->driver.present)
        return PERMISSION_AWAITED;
    if (view->state == STATE_RESTART && !step_overdue(step, ANNOTATION_SETTLING, SETTLE_SECONDS))
        return PERMISSION_AWAITED;
    return PERMISSION_ENDED;
}

enum permission permit_to_go_on(struct step *step)
{
    const struct node_view *view = step->view;
    const struct member *member = view->member;
    if (!member || view->driver.old_is_ending)
        return PERMITTED;
    const struct maintenance_policy *policy = member->campaign->policy;
    /* Such a node has no working driver and no job to lose, so it is finished whatever the time. */
    bool is_past_the_point =
        !view->driver.known_good && (*step_annotation(step, ANNOTATION_CLEARED) || view->work.restart_only);
    bool needs_window = size_of(policy->spec.faults) || !(member->urgent || is_past_the_point);
    if (needs_window && waits_for_policy(step, window_wait(policy)))
        return view->driver.known_good ? end_permission(step) : PERMISSION_AWAITED;
    if (!is_in_a_stage(step)) {
        if (!waits_for_policy(step, order_wait(member)))
            step_wait(step, "stage", NULL, "its turn");
        return end_permission(step);
    }
    if (view->state == STATE_RESTART)
        step_annotate(step, ANNOTATION_SETTLING, NULL);
    if (!is_past_the_point && waits_for_images(step)) {
        scoped jv trouble = pull_trouble(view);
        return is_string(trouble) && view->driver.known_good ? PERMISSION_ENDED : PERMISSION_AWAITED;
    }
    if (needs_window)
        limit_to_window(step);
    return PERMITTED;
}

bool permit_yields(const struct step *step)
{
    return step->view->member && step->view->member->campaign->yielding == step->view->member;
}
