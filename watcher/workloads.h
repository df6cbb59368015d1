/* All pods of the nodes that `workloadsOf` selects, and their `synced` rows. */
#pragma once
#include <stdbool.h>

void workloads_want(const char *node, bool wanted);
void workloads_settle(void);
/* Whether the pods of some selected node are neither listed nor known to be out of reach. */
bool workloads_pending(void);
