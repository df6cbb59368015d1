/* The strategy `switch-label`, for a driver that has no pod. Another operator, the loader, loads the version that a
 * node's label names, and reports what it has loaded. Moving the label is thus what takes the old driver away.
 *
 * The family's rules read the loader's reports, and this folder knows only what they say: a placement's `assignment`,
 * and the `driver` in a verdict's `upgrade`. docs/dev/planner.md describes both. */
#pragma once
#include "reconciler/nodes/strategy.h"

extern const struct strategy switch_label;
