/* Limits how many nodes of a rollout are out of service at once, and decides which node may start.
 *
 * The count must survive a crash, so it is kept in the nodes' state labels. Starting a node takes two writes. The first
 * reserves a slot with the state label. When the watch shows that label, every earlier reservation has arrived too, so
 * the count is exact. Only then, and only if the count is within the limits, is the node cordoned.
 *
 * A grant is the planner's memory that it has asked for the first write. A restart loses it, which can only lead to a
 * reservation too many, and that is withdrawn before the second write.
 *
 * A node that another family has reserved counts as unavailable too. If two families reserve different nodes at the
 * same moment, and there is room for only one, the family whose name comes later withdraws, and the other waits for
 * that. */
#pragma once
#include "reconciler/nodes/rollout.h"

/* How much of a rollout's budget is in use. */
struct usage_of_budget {
    int slots, unavailable;
    int without_slot; /* So many nodes are under way and hold no slot, mostly because they are not ready. */
};

enum start_answer { MAY_START, START_HALTED, START_NO_SLOT, START_TOO_MANY_UNAVAILABLE };

enum reservation { RESERVATION_CONFIRMED, RESERVATION_UNDECIDED, RESERVATION_WITHDRAWN };

/* The one start gate: whether a node of that queue may start while so much is in use. The planner asks it to give out
 * slots and to confirm them, and the forecast asks it to fill its waves. */
enum start_answer budget_may_start(const struct rollout *rollout, struct usage_of_budget usage, enum node_list queue);
/* What the nodes' rows and the grants use now. */
struct usage_of_budget budget_usage(const struct rollout *rollout);
/* What is in use once one more node of that queue has started. */
struct usage_of_budget budget_usage_with(struct usage_of_budget usage, enum node_list queue);
/* What becomes of the reservation of a node that would otherwise belong in that queue. */
enum reservation budget_confirm(const struct rollout *rollout, enum node_list queue);
/* Gives the node a slot or takes it back, and touches it. */
void budget_set_granted(struct rollout *rollout, struct node *node, bool granted);
/* Takes back all grants if the budget no longer has room for them. */
void budget_take_back(struct rollout *rollout);
/* Does that, and gives what room there is to the nodes that have no MaintenancePolicy. */
void budget_schedule(struct rollout *rollout);

int budget_max_unavailable(const struct rollout *rollout);
/* How many more ready nodes could start, by the nodes' rows. */
int budget_available(const struct rollout *rollout);
