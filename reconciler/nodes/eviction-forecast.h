/* Says, for the forecast, what it would take to empty a node. */
#pragma once
#include "reconciler/nodes/view.h"

/* Adds `jobs`, `evicts`, `mayReturn`, `blocks` and `drains` to the node's `forecast` row. */
void foresee_emptying(jv *row, const struct node_view *view);
