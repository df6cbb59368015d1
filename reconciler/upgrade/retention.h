/* What a driver's DaemonSet must keep for now, although it is rendered without it.
 *
 * Kubernetes removes a pod as soon as its DaemonSet stops selecting its node, or stops tolerating a NoExecute taint
 * there. So the old selector and the old tolerations stay until no such node has a pod any more. */
#pragma once
#include "reconciler/upgrade/daemonsets.h"

/* Gives the `retention` row. `rendered` is as rendered.h describes it, and `set` is NULL if it is not in
 * the cluster. */
must_use jv retention_of(const struct daemonset *set, jv rendered);
/* This is false while only a change to the DaemonSet itself can change that row. */
bool retention_may_change(const struct daemonset *set, jv rendered);
