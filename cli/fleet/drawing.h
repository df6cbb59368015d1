/* Draws a map of the fleet, with one character for each node.
 *
 * The characters alone tell all states apart, so the map can be read in a log, or by someone who cannot tell red from
 * green. Colour only repeats them. Small groups stand side by side, so that thousands of nodes fit on a screen. */
#pragma once
#include "common/base/value.h"

/* Returns the lines of cli/lib/screen.h for a result of map_of, with its legend. A cell shows the node's state, or with
 * `drivers` its driver's version. */
must_use jv drawing_of(jv map, bool drivers, int width);
