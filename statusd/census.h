/* Counts nodes for the metrics that placements name in `gauges`. A change adjusts the totals, and never has all nodes
 * counted anew. */
#pragma once

void census_on_commit(void);
/* The key of the node's class at the last census_on_commit, or "". */
const char *census_class_of(const char *node);
