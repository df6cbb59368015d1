/* Decides whether upgrades apply to one node, and runs its states until one must wait. */
#pragma once
#include "reconciler/upgrade/sight.h"

/* The node's `step` row, or null. Its rollout has been scheduled. Sets when the node is due to be looked at again. */
must_use jv machine_step(const struct sight *sight, double now);
