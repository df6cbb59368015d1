/* Which member of a campaign starts next. The planner and the forecast both ask here.
 *
 * Nodes that go back to the proven driver come first. Then the stage and the group say who may start at all. Among
 * those, a stage of so many nodes first takes one of each system and kernel. After that broken nodes go first, then
 * those with the fewest GPU pods, and then the names decide. */
#pragma once
#include "reconciler/nodes/budget.h"
#include "reconciler/nodes/campaign.h"

/* Sets `campaign->group`. The standing is up to date. */
void order_choose_group(struct campaign *campaign);
/* Why the policy does not let the member start, as {for, cause, fix, until}. It is null if only the budget, its group
 * or other members stand before it. */
must_use jv order_wait(const struct member *member);
/* Whether a member that has reserved a slot may still use it. */
bool order_confirms(const struct member *member);
/* The member that may start while so much of the budget is in use, or NULL. */
struct member *order_next(struct campaign *campaign, struct usage_of_budget usage);
/* The stage that the member joins if it starts now, or -1. */
int order_stage_for(const struct member *member);
