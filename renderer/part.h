/* One part of a resource: its templates, the family's `finish`, the engine's tidying, and the overlays. */
#pragma once
#include "common/value.h"

/* `context` is {family, namespace, served, owner}, and `wanted` one of the plan's parts.
 * Gives {name, objects, overlays?} or {name, fault}. */
must_use jv part_render(jv context, jv wanted);
