/* The questions that the applier puts to the API server before it disturbs a node, and how it reads the answers.
 * `rigger plan` asks the same ones, so that it foresees what the applier will find. This module makes no request. */
#pragma once
#include "common/base/value.h"

/* The pod as the DaemonSet controller would send it for that node. Its name is fixed, so that a refusal reads the same
 * each time. */
must_use jv trial_pod(jv daemonset, const char *node);
/* Whether a pod was refused only for a ResourceQuota. Quotas are the last step of admission, so it has passed all the
 * others, and quota.h says whether it fits once the old pod has gone. */
bool refused_by_quota(const char *cause);

/* The path of a namespace's PodDisruptionBudgets. */
must_use jv budgets_path(const char *namespace_name);
/* The path to which a pod's Eviction is posted. */
must_use jv eviction_path(const char *namespace_name, const char *name);
/* The Eviction of a pod that has `namespace`, `name` and `uid`. */
must_use jv eviction_of(jv pod);
/* Lends the {reason, message} with which a Status says why an eviction was refused, or gives null. */
jv eviction_cause(jv status);
