/* Tells an operand that crashes because of its node from one that would crash anywhere.
 *
 * The node is to blame only if a pod of the same template has been ready on another node that is set up alike, and if
 * nearly all pods of the DaemonSet are ready. Nothing is kept for a pod that is ready. */
#pragma once
#include "common/base/value.h"

/* Follows the `pod` table and the DaemonSets in the `object` table, and names the nodes that are concerned. */
void operands_update(void (*touch)(const char *node));
void operands_forget(void);
/* Gives {pod, since, cause} for a pod of the family that crashes on this node alone, or null. `vendor` is one of
 * vendors_all. */
must_use jv operands_lone_crash(const char *node, jv vendor);
/* Whether the family's driver on the node is not ready, and has not crashed either. */
bool operands_driver_starts(const char *node, const char *family);
/* Whether any operand on the node keeps crashing, for whatever cause. */
bool operands_any_crash(const char *node);
