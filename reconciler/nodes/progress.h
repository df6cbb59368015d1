/* Says how far a rollout is and what it waits for. The cost does not grow with the fleet, because the rows are made
 * from the running totals and the first few nodes of each list. */
#pragma once
#include "reconciler/nodes/rollout.h"

/* Puts the `rollout` rows of the rollouts that were touched. The `step` table must be up to date. */
void progress_publish(double now);
void progress_forget(void);
/* Why the rollout's queued nodes do not start, as {for, cause, fix?, nodes?}. It is null if none is queued. */
must_use jv progress_blocked(const struct rollout *rollout);
/* What that node waits for, with a `cause` that names it. It is null if it waits for nothing. */
must_use jv progress_wait_of(const struct rollout *rollout, const char *node);
/* The end of an Event's message about a node that is done, or that `waits`. */
must_use jv progress_detail(const struct rollout *rollout, bool done, jv waits);
