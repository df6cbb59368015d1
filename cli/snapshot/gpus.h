/* Keeps in a snapshot what `rigger fleet --from` needs to count GPUs, beyond the nodes and pods. */
#pragma once
#include "cli/lib/snapshot.h"

/* Returns the inventory's rows by table: how far each kind could be listed, and what DRA offers and has given out of
 * the families' GPUs. */
must_use jv gpus_kept_rows(const struct snapshot *inventory);
/* Returns what a pod requests of extended resources, or null if nothing. */
must_use jv gpus_requests_of(const struct snapshot *inventory, const char *pod);
