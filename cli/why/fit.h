/* Tries a pod that has no node against each node that offers the devices it asks for.
 *
 * It goes by the scheduler's filters for resources, node selectors, node affinity, taints and cordons. It knows nothing
 * of volumes, ports, other pods' affinity or a batch scheduler's queues. So a node that "fits" may still be refused,
 * but a node that does not fit here does not fit there either. */
#pragma once
#include "cli/lib/inventory.h"

/* Returns the result of demands_of, with more in it.
 *
 * Each demand gains `most`, the largest number that one node has. If that is 0 it gains the names that are `offered`,
 * and maybe the `nearest` of them.
 *
 * `groups` sorts the nodes by the first thing that keeps the pod off them. A group has the `obstacle`, its `nodes`,
 * those of them that are `roomy` enough for the pod's devices, and an `example` with what else is known of the first.
 *
 *   obstacle    what the group is `about`
 *   unselected  The rule that the nodes fail: {key, value} of the node selector, {affinity} or {claim}.
 *   small       The `demand`, by its position.
 *   outgrown    Another `resource`, such as cpu, of which even an empty node has too little.
 *   tainted     The `taint`, and whether it is `passing`, so that no pod should tolerate it.
 *   not-ready   Nothing.
 *   cordoned    The `maintainer`, and who it was `cordonedBy`.
 *   broken      The `demand`, which would fit if all devices were allocatable.
 *   busy        The `demand`. The group adds how many are `free`, the `holders` by namespace, and the `best` node.
 *   lacking     Such a `resource`, of which too little is left.
 *   none        Nothing. The pod fits. */
must_use jv fit_of(struct inventory *inventory, const char *key, jv pod);
