/* Tells the events that change nothing but an object's status.
 *
 * A DaemonSet's status changes with each of its pods. Such an event is not worth parsing the pod template for, nor
 * evaluating the expressions that read it. */
#pragma once
#include "watcher/reflector.h"

/* Returns a fingerprint of all that the object's rows are made from, except its status and resourceVersion. It is 0 if
 * the status cannot be taken apart from the rest, because a filter, or an expression other than `statusSummary`, may
 * read it. */
uint64_t status_only_fingerprint(const struct reflector *reflector, const struct scanned *object);
