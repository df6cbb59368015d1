/* Decides which repairs may start.
 *
 * Repairs and upgrades share a driver's parallel slots, and repairs are served first. A repair also needs room in
 * maxUnavailable, but there it counts only the nodes that are out of service. So broken nodes do not block their own
 * repair, and a slow run of false alarms cannot cordon the fleet. A slot is reserved in two writes, as budget.h says.
 *
 * Each policy has a breaker. More unhealthy nodes at once than it allows have a common cause, and then none starts. */
#pragma once
#include "reconciler/repair/repair-view.h"

/* Replaces what the node adds to the counts. The view is NULL for a node that no repair is concerned with. */
void queue_count(struct node *node, const struct repair_view *view);
/* Sets each policy's `repairs`, and touches the nodes that wait for its breaker. */
void queue_set_breakers(void);
/* Does that, and gives out slots. The rollouts have been counted, and are yet to give out theirs. */
void queue_schedule(void);
void queue_forget(void);

/* Whether the node is to be repaired, now or once its signal is due. */
bool repair_is_wanted(const struct repair_view *view);
/* Why nothing may be done to the node now, whatever the budget, as {for, cause, fix}. Else it is null. */
must_use jv repair_standstill(const struct repair_view *view);
/* The same for the breaker, which lets a repair through that a person has asked for. */
must_use jv repair_breaker(const struct repair_view *view);
/* What a node waits for whose repair is wanted and has not begun. */
must_use jv repair_wait(const struct repair_view *view);
bool queue_has_granted(const struct node *node);
/* Whether a node whose row shows its reservation may use it. */
bool queue_confirms(const struct repair_view *view);
