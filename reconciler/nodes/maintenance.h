/* The maintenance of all nodes, for all families: one commit's work, on only the nodes that the commit has touched.
 *
 * A node has one `step` row, whatever the number of families. Each family that may write to the node works out its own
 * step. The row is then the step of the node's holder, or else of the family that has the most to do. */
#pragma once
#include "reconciler/nodes/fleet.h"
#include "reconciler/nodes/strategy.h"

/* Follows the tables of policies, families, nodes, verdicts and ResourceClaims. `strategies` ends in NULL. The
 * strategies read their own tables after this, and then campaigns_update is due. */
void maintenance_read(const struct strategy *const *strategies, double now);
/* Brings the rollouts' totals up to date with the nodes that were touched. */
void maintenance_count(double now);
/* Gives a step that goes before the families' on that node, or null. It may set a time at which the node is due. */
typedef jv other_step(struct node *node, jv row, double now, double *due);
/* Gives out slots, and puts the `step`, `rollout` and `maintenance` rows. The nodes have been counted. */
void maintenance_publish(double now, other_step *repair);
void maintenance_forget(void);
