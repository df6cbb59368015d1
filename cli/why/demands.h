/* Works out which devices a pod asks for, and how many of them a node has.
 *
 * A demand is for an extended resource, or for the devices of a DeviceClass that a claim requests. Both have a `name`
 * and a `count`, so that the rest of `why` treats them alike. One of DRA also has `dra` and its `selector`. */
#pragma once
#include "cli/lib/inventory.h"

/* Returns an object with these arrays:
 *
 *   demands  Those for the families' GPUs come first.
 *   faults   What is wrong with its claims. Each has a `code` and a `name`: `unmade` for a template that no claim was
 *            made from, `no-claim`, and `no-class`, which may have the `nearest`.
 *   doubts   A phrase for each thing that the scheduler goes by, and that is not taken into account here.
 *   pinned   The node selector terms of each claim that is allocated already. */
must_use jv demands_of(const struct inventory *inventory, const char *key, jv pod);

struct supply {
    double capacity, allocatable, used;
    double wanted; /* This is the demand's count, unless it is for all devices of the node. */
};

struct supply supply_of(const struct gpu_node *node, jv demand);
/* Adds how many of the demand's devices on the node each pod or claim holds, by its key. */
void supply_add_holders(jv *holders, const struct gpu_node *node, jv demand);
