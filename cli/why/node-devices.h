/* Looks at the GPUs that DRA offers on the node that `why` is asked about. */
#pragma once
#include "cli/lib/source.h"

/* Returns the result of gpu_finding for that node, or an error, and notes in the source what could not be read. It
 * reads nothing from a cluster that has no DeviceClass. */
must_use jv node_devices_finding(struct source *source, const struct snapshot *tables, const char *name);
