/* The state machine of a repair. docs/guides/repair.md describes its behaviour. */
#pragma once
#include "reconciler/repair/repair-view.h"

/* Gives the node's `step` row, or null. `due` is set to when the node must be looked at again, or 0. */
must_use jv repair_step_of(const struct repair_view *view, double *due);
