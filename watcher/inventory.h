/* Publishes what the scheduler knows: what each node offers, what each pod requests, and the objects of Dynamic
 * Resource Allocation. `fleet` and `why` count GPUs from these tables, which docs/dev/bus.md describes.
 *
 * They cost a list of all pods, so nothing here runs without --inventory, and the operator never has these rows. */
#pragma once
#include <stdbool.h>

/* Opens the reflectors that have become possible, and says in the table `inventory` how far each is. */
void inventory_settle(void);
/* Whether some kind is neither listed, nor absent, nor known to be out of reach. */
bool inventory_pending(void);
