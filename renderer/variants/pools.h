/* Moves nodes between a driver's base and its variants, each of which is one more pool to the planner.
 *
 * The family's rule `place` knows only the pools of bases. So the placement that it has made is amended here: the pool
 * of a variant takes the place of its base's, and a change from one to the other is gated like any other that takes a
 * driver away (invariant 10). */
#pragma once
#include "renderer/variants/nodes.h"

/* Lends the id of the variant that the nodes have now, or "". */
const char *pools_present(const struct nodes *nodes);
/* Whether the placement gives the nodes another owner or pool than they have. */
bool pools_reassigned(const struct nodes *nodes);
/* Amends the placement so that the nodes get the variant with that id, or with "" the base that it assigns. With
 * `patient`, no pod is evicted for it. */
void pools_assign(struct nodes *nodes, const char *id, bool patient);
/* Amends it for nodes that are to stay as they are, or whose base is not known. */
void pools_hold(struct nodes *nodes);
