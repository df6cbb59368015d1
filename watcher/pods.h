/* Keeps the `pod` table, which has a small row for each watched Pod. A Pod's text is never kept, as a cluster has
 * several for each node. */
#pragma once
#include "common/base/index.h"
#include "watcher/reflector.h"

/* Call this before the table gets its first row. */
void pods_start(void);

extern const struct sink pod_sink;
/* The index has the keys of the table's pods, by the name of their node. */
const struct index *pods_by_node(void);

/* These two are filters for reflectors, and parse nothing. A pod may be an operand if a DaemonSet controls it or
 * nothing does. It uses devices if it asks for an extended resource, has a ResourceClaim or may use one unasked. */
bool pod_is_operand(const struct scanned *pod);
bool pod_uses_devices(const struct scanned *pod);
