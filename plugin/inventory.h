/* The node's cards over time: those of the last scan, and those that have vanished since the process started.
 *
 * A card that vanishes stays in the inventory, so that it is reported as unhealthy and the node's capacity does not
 * shrink unnoticed. It is forgotten only if its absence is explained: it is back under another name, it was given to
 * another driver such as vfio-pci, or it is a virtual function and the number of those was changed. */
#pragma once
#include "plugin/card.h"

/* Scans, and logs what is new. It returns false if the scan could not look. `on_new_paths`, unless it is NULL, is
 * called for each card that has appeared, or whose nodes or mounts have changed. */
bool inventory_update(void (*on_new_paths)(const struct card *card));
/* The cards are sorted, and last until the next update. */
const struct cards *inventory(void);
void inventory_forget(void);
