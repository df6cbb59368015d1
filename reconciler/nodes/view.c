#include "reconciler/nodes/view.h"

#include "common/stage/object.h"
#include "reconciler/nodes/cordon.h"
#include "reconciler/nodes/holder.h"
#include "reconciler/nodes/member.h"
#include "reconciler/nodes/strategy.h"

/* By default, Kubernetes itself gives up on the pods of a node that has been unready for so long. */
enum { LONG_UNREADY_SECONDS = 300 };

const char *view_annotation(const struct node_view *view, const char *key)
{
    return text_at(view->row, "annotations", key);
}

static void follow_campaign(struct node_view *view)
{
    const struct campaign *campaign = view->member->campaign;
    bool has_new_driver = view->state >= STATE_RESTART && view->state <= STATE_UNCORDON;
    view->rolls_back = campaign_rolls_back(campaign);
    view->stays_put = has_new_driver && !view->rolls_back && (member_stage(view) < 0 || campaign_has_failed(campaign));
}

void view_take(struct node_view *view, struct node *node, jv row, const struct family *family, double now)
{
    *view = (struct node_view){.node = node, .family = family, .row = jv_copy(row), .placement = jv_null(), .now = now};
    if (!node->class || !family->synced)
        return;
    view->placement = peek(node->class->placements, family->name);
    jv rollout = peek(view->placement, "upgrade");
    view->rollout = is_string(rollout) ? rollout_of(text_of(rollout)) : NULL;
    view->state = family_state(family, row);
    view->cordoned = cordon_shows(family, row);
    view->not_ready = true_at(row, "notReady");
    view->lost_at = view->not_ready ? number_at(row, "notReadySince") + LONG_UNREADY_SECONDS : 0;
    view->skipped = same_text(text_at(row, "labels", family->keys.skip), "true");
    view->requested = !under_way(view->state) && same_text(view_annotation(view, family->keys.requested), "true");
    scoped jv object = object_of("metadata", jv_copy(row));
    view->node_paused = object_paused(object);
    const char *holder = holder_of(row);
    view->other_holder = same_text(holder, family->name) ? NULL : holder;
    view->member = fleet_counts(node, family)->member;
    if (view->member && campaign_is_staged(view->member->campaign))
        follow_campaign(view);
    family->strategy->inspect(view, now);
    if (view->rollout && view->rollout->paused)
        view->paused_by = view->rollout->key;
}

void view_free(struct node_view *view)
{
    if (view->findings)
        view->family->strategy->free_findings(view->findings);
    jv_free(view->row);
}

struct node_counts view_counts(const struct node_view *view)
{
    return *fleet_counts(view->node, view->family);
}

bool view_is_stopped(const struct node_view *view)
{
    return view->node_paused || view->paused_by || size_of(view->rollout->policy.faults);
}

bool view_is_unavailable(const struct node_view *view)
{
    if (view->rollout && true_at(view->rollout->policy.source, "countsOnlyUpgrades"))
        return view->cordoned || view->other_holder;
    bool is_unhealthy = is_object(view->node->fault) && view->node->policy->spec.repair.enabled;
    return view->cordoned || view->not_ready || view->other_holder || view->driver.broken || is_unhealthy ||
           (view->driver.expected && !view->driver.present);
}
