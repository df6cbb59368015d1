/* Plays a rollout through for the forecast, by the planner's own start gate, stages and order.
 *
 * A wave is as many nodes as may start together. Waves are counted as if each took WAVE_SECONDS, no node failed but
 * those that have a pod in their way, and each approval came at once. */
#pragma once
#include "reconciler/nodes/rollout.h"

enum { WAVE_SECONDS = 600 };

/* `rows` has the family's `forecast` rows by node. Each row of this rollout gets its `wave` or why it is `held`, and
 * under a policy also its `policy`, `stage` and `group`. This puts the rollout's `schedule` rows too. It leaves the
 * campaigns as they would be at the end, so all nodes must be counted again before they are used. */
void waves_count(jv *rows, struct rollout *rollout, double now);
