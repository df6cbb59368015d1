/* One commit's work on the nodes' health: it finds their signals, repairs those that a policy says to, and puts the
 * table `health`. With no MaintenancePolicy it only reports, and touches no node. */
#pragma once
#include "reconciler/nodes/fleet.h"

/* Follows the tables, and notes the fault of each touched node that has a policy. The nodes have their policies, and
 * are yet to be counted for their rollouts. */
void repairs_read(double now);
/* This is the `other_step` of maintenance_publish. */
must_use jv repairs_step(struct node *node, jv row, double now, double *due);
/* Puts the `health` rows. The `step` table is up to date. */
void repairs_publish(double now);
/* Adds a `forecast` row for each node that would be repaired if its signals last. */
void repairs_forecast(double now);
void repairs_forget(void);
