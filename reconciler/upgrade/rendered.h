/* The driver DaemonSets as they are rendered, which may be ahead of the cluster. The planner asks them whether a new
 * pod would fit a node, and tells the applier, in the table `retention`, what a DaemonSet must not lose yet. */
#pragma once
#include "common/base/value.h"

/* Follows the table `desired`. `changed` has the keys of the DaemonSets whose spec has changed in the cluster. */
void rendered_update(jv changed);
/* Lends the DaemonSets of a resource, or null while it has no `desired` row. Each has `key`, `spec` (its placement),
 * `repels` (selectors of pods that it cannot share a node with), `repelsItself`, `requests` (cpu and memory) and
 * `rolling` (Kubernetes is to replace its pods). */
jv rendered_of(const char *resource);
/* Puts the `retention` rows. */
void rendered_publish(void);
void rendered_forget(void);
