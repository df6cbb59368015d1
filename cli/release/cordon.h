/* Tells a cordon that rigger has set for a driver upgrade from one that somebody else has set. */
#pragma once
#include "common/base/value.h"

/* rigger writes this annotation on a node for as long as it upgrades the node. It is "true" if rigger cordoned it. */
#define CORDON_ANNOTATION "rigger/upgrade-cordon"

/* The node must come with its managedFields. The answer agrees with the upgrade planner's. */
bool cordon_is_riggers(jv node);
/* Whether the node is cordoned for a repair that has not yet shown its devices to work. */
bool cordon_guards_a_fault(jv node);
