/* Makes a repair look like one more family to reconciler/nodes, so that it cordons, waits for jobs and evicts by the
 * same code as an upgrade. It has a state label of its own, and counts the GPU pods of the node's own family. */
#pragma once
#include "reconciler/nodes/families.h"

/* Follows the table `family`, and says whether anything that a repair goes by has changed. */
bool repairers_update(void);
void repairers_forget(void);
/* The repairer for a node with that family's devices. A reboot ends every family's jobs, so with `of_all` it counts the
 * GPU pods of all. It gives NULL if there is no such family. */
const struct family *repairer_for(const char *vendor, bool of_all);
/* Lends that family's parsed `data.health`. */
jv repairer_health(const char *vendor);
/* Lends the row of the family that has the policies, or gives null. */
jv repair_settings(void);
/* Who else is seeing to the node, as a phrase, or null. */
must_use jv other_repairer(jv node_row);
