/* Moves nodes between the base of an operand that is no driver and its variants, so that none ever has two of its pods.
 *
 * It takes two writes of the node's label. The first gives it a value that no DaemonSet selects, so the old pod is
 * deleted. The second follows once the watcher shows that pod gone. A pod is taken away only for a variant that is in
 * the cluster. All progress is in the label. */
#pragma once
#include "renderer/variants/nodes.h"

/* Lends the id of the variant that the nodes have or are changing to, by that label, or "". */
const char *handover_destination(const struct nodes *nodes, const char *label);
/* Asks for the next step towards the variant with that id, or with "" towards the base. `base` is that DaemonSet's key.
 * `served` says that the nodes may have a pod of the operand. */
void handover_step(struct nodes *nodes, const char *base, const char *label, const char *id, bool served);
/* The same for nodes that are to stay as they are. It only completes a handover that has begun. */
void handover_finish(struct nodes *nodes, const char *base, const char *label);
