/* Finds the signals that a node's devices are broken, for every family with `data.health`.
 *
 * This folder only judges. It knows nothing of repairs, and writes no row. A signal is an object:
 *
 *   name      It is short, and safe as a label's value. For a node's condition it is the type.
 *   family    The family whose devices it is about.
 *   kind      condition, allocatable, missing or operand.
 *   action    The mildest repair that can help: Restart, Reboot or Hold. A Note is no fault.
 *   since     The Unix time at which it began. A new message or heartbeat does not move it.
 *   for       It must last so many seconds before it is acted on. The watcher makes a commit when they are over.
 *   cause     A phrase of bounded length, without control characters. It may quote someone else's text.
 *   expected  It is true on a Note that would be a fault, but for a driver that is being upgraded or is starting.
 *   monitor   It is true on a Note that says that a monitor cannot tell.
 *   pod       For the kind `operand`, the pod's key.
 *
 * One node's event costs the same however many nodes there are. */
#pragma once
#include "common/base/value.h"

/* Follows the commit, and names each node whose signals may have changed, maybe more than once. A signal does not
 * change when `since + for` passes. It reads the tables family, class, node, object and pod. */
void health_update(void (*touch)(const char *node));
/* The node's signals as an array, with the gravest action first. `overrides` is a policy's repair.signals, or null. */
must_use jv health_signals(const char *node, jv node_row, jv overrides);
/* If this is false, the node has none. It parses nothing. */
bool health_may_have_signals(const char *node);
/* The family whose devices the node has, or NULL. Of several, one that upgrades drivers comes first. */
const char *health_family(const char *node);
/* Whether the devices are offered, all of them are allocatable, and none is missing. A node on which no device plugin
 * is meant to offer any has nothing to lack. */
bool health_devices_whole(jv node_row);
void health_forget(void);
