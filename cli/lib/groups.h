/* Sorts nodes into groups that are in the same state, so that the rules of `why` and `fleet` need to look at only one
 * node of each, however large the cluster is. */
#pragma once
#include "cli/lib/snapshot.h"

/* Returns an array of {names, name, node, pods, step, health}: the sorted names of a group's nodes, and the rows of the
 * first. With `only`, there is one group with just that node. */
must_use jv groups_of(const struct snapshot *tables, const char *only);
/* Counts pods, so that nodes can be compared. The result maps an owner's UID, then an image, and then a class of nodes
 * to the numbers of pods that are `ready` and `unready`. */
must_use jv pod_census(const struct snapshot *tables);
