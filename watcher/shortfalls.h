/* Notes in a node's row that it offers fewer devices than it should, and since when.
 *
 * The API has no time for that, so it counts from when this process saw it. It starts again whenever something happens
 * that also makes devices vanish for a while: a reboot, a pause, or a restart of the device plugin or the driver. While
 * such a thing lasts, the shortfall has an `excuse` in place of a time. docs/dev/bus.md lists the fields. */
#pragma once
#include "common/base/value.h"

/* This is what is remembered of one node. It starts as NULL. */
struct shortfalls;

/* Adds `shortfalls` to the row, if the node has any. `name` must last as long as the memory does. */
void shortfalls_add(struct shortfalls **memory, const char *name, jv *row, jv class_labels);
void shortfalls_forget(struct shortfalls **memory);
/* Whether the node's row can change with its pods. */
bool shortfalls_follow_pods(const struct shortfalls *memory);
