/* Reports the unhealthy GPUs that only the inventory shows, so that `why` and `fleet` give no all-clear beside them.
 *
 * The operator's signals come from nodes and operands. They do not see the devices of DRA, and a snapshot has none. */
#pragma once
#include "cli/lib/inventory.h"

/* Returns a finding for the nodes whose DRA devices are tainted or missing, or null. With `any`, it is for all nodes
 * that offer GPUs and have an unhealthy one. `by_node` has results of node_gpus. The finding's command is still an
 * array of words. */
must_use jv gpu_finding(const struct inventory *inventory, jv by_node, bool any);
