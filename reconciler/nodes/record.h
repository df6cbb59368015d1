/* What a policy remembers of a staged rollout: which revision of the driver it is about, which is proven, which stages
 * have passed, and what has failed.
 *
 * A record is an item of the policy's `status.rollouts`. The planner proposes the next one, and acts only on what it
 * has read back from the cluster. So it can be killed at any moment without forgetting a failure or skipping a stage.
 *
 * A revision is a list of `templates`, each "PLACE-HASH": one for each DaemonSet, or whatever else the strategy has.
 * Places come and go with nodes, and that alone makes no new revision. */
#pragma once
#include "reconciler/policy/policies.h"

/* Annotating a policy with the time of a failure forgets that failure. */
#define RETRY_ANNOTATION "rigger/retry"

/* Lends the policy's stored record for a resource, or null. */
jv record_stored(const struct maintenance_policy *policy, const char *resource);
/* The record for what is `wanted` now, which is the strategy's `revision`. It has `revision`, `templates`, `version`,
 * `provenTemplates`, `provenVersion`, `proven`, `failure`, and the names of the stages that have `passed`. It is null
 * if nothing is known of a revision. */
must_use jv record_for(const struct maintenance_policy *policy, const char *resource, jv wanted);
