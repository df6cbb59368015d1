/* Makes a commit when a signal has lasted long enough to be acted on, as the planner has no clock of its own.
 *
 * The watcher does not know which rule will match. So it wakes after each of the few durations that some rule has. */
#pragma once
#include "common/base/value.h"

/* Counts the duration of a family's or a policy's rule: `step` is 1 for a new rule, and -1 for one that has gone. */
void signal_times_count(jv rule, int step);
/* Calls `due` with the key when the next duration since that Unix time is over. `due` must ask again. */
void signal_times_await(const char *key, double since, void (*due)(const char *key));
/* Does the same for the pod of that key in the `pod` table, for as long as its row has `crashingSince`. */
void signal_times_follow_pod(const char *key);
