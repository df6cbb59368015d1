/* What the loader has done on one node, and whether it could load the next driver there. */
#pragma once
#include "reconciler/nodes/view.h"

/* These lend the placement's `assignment`, and the `driver` of the node's rollout. Either may be null. */
jv loader_assignment(const struct node_view *view);
jv loader_driver(const struct node_view *view);

/* These are functions of struct strategy. */
void loader_inspect(struct node_view *view, double now);
must_use jv loader_obstacle(const struct node_view *view);
must_use jv loader_why_missing(const struct node_view *view);
