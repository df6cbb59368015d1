/* Sums up the fleet's GPUs by model and by namespace. docs/reference/gpus.md describes the result, which is `gpus`. */
#pragma once
#include "cli/lib/inventory.h"

/* `by_node` has the result of node_gpus for each node that has GPUs. */
must_use jv counts_of(const struct inventory *inventory, jv by_node);
