/* The strategy `replace-pod`, for a driver that is the pod of an OnDelete DaemonSet.
 *
 * A driver needs work when its pod is outdated, or when labels are waiting that would take the pod away. The work is to
 * delete the pod or to write those labels. The proof is a ready pod, and a validator pod that is newer and
 * ready too. */
#pragma once
#include "reconciler/nodes/strategy.h"

extern const struct strategy replace_pod;
