/* Gives each node that has GPUs one word for its state, and sorts the nodes into groups by a label. */
#pragma once
#include "cli/lib/inventory.h"

/* Returns {groupBy, groups}. Each group has the label's `value`, which is null for the nodes that lack it, and `nodes`,
 * each with its `name`, `state` and `driver`. `by_node` has the result of node_gpus for each node that has GPUs, and
 * each of `views` has the `names` of some nodes, their `driver`, and whether the survey found a `problem` there. */
must_use jv map_of(const struct inventory *inventory, jv by_node, jv views, const char *label);
/* Returns an object's keys in the order in which rack-9 comes before rack-10. */
must_use jv keys_in_natural_order(jv object);
