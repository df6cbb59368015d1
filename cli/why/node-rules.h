/* Applies the scheduler's rules on where a pod may go, apart from resources. `pod` is a row of the table `request`. */
#pragma once
#include "cli/lib/inventory.h"

/* Returns the first rule that keeps the pod off the node, or null. It is the {key, value} of its node selector,
 * {affinity: true}, or the {claim} of `pinned` that is allocated elsewhere. */
must_use jv node_rule_unmet(const struct gpu_node *node, jv pod, jv pinned);

bool node_is_down_for(const struct gpu_node *node, jv pod);
bool node_is_cordoned_for(const struct gpu_node *node, jv pod);
/* Returns a taint that the pod does not tolerate, or null. Those for the two states above do not count. */
must_use jv node_taint_against(const struct gpu_node *node, jv pod);
/* Whether the taint says that the node is unfit for now, and not that it is set aside for some pods. */
bool taint_is_passing(const struct inventory *inventory, const struct gpu_node *node, jv taint);
