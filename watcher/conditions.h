/* Keeps the conditions of each node, and puts in its row those that a rule calls bad.
 *
 * All conditions are kept, so that a new policy sees the ones that it names at once, with no request. Most are the same
 * on every node and are stored once. A heartbeat changes nothing here. */
#pragma once
#include "common/format/json.h"

struct conditions;

/* A hash of a Node's status.conditions without their heartbeats. It parses nothing. */
uint64_t conditions_fingerprint(struct span list);
/* Reads status.conditions, and gives NULL for none. A condition that has the same status in `earlier`, which may be
 * NULL, keeps the time at which it began, since monitors move lastTransitionTime when only the message changes. */
struct conditions *conditions_read(struct span list, const struct conditions *earlier);
void conditions_free(struct conditions *conditions);
/* Adds `conditions` to a node's row, if any is wanted. */
void conditions_add(jv *row, const struct conditions *conditions);

/* Counts a rule of a policy: `step` is 1 for a new one, and -1 for one that has gone. */
void conditions_count_rule(jv rule, int step);
/* Whether such a rule has been counted since the last call, so that rows must be made again. */
bool conditions_rules_changed(void);
