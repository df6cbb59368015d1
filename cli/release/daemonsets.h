/* Gives the drivers' DaemonSets back the node selectors that upstream's operator uses, without restarting a pod.
 *
 * The base of a variant loses the term that kept it off the variant's nodes in the same way.
 *
 * A new selector is a new pod template, which makes every pod look outdated. So it takes three steps:
 * 1. One write restores the selector, sets the strategy to OnDelete, and swaps rigger's marker for an annotation that
 *    holds the old strategy. That annotation is how a later run finds the DaemonSet, if this one is killed.
 * 2. Once the DaemonSet controller has made the new revision, each pod that differs from it only in placement gets
 *    that revision's label. A pod that was outdated before stays outdated.
 * 3. Once the controller counts those pods as updated, the strategy goes back and the annotation is removed. */
#pragma once
#include "common/base/value.h"

/* Gives the DaemonSets of the namespace, or of all namespaces for NULL, as an object by UID. */
must_use jv daemonsets_list(const char *namespace_name);
/* Gives the selector that upstream would use for a DaemonSet that rigger places. The program ends if the marker holds
 * none. */
must_use jv daemonset_upstream_selector(jv daemonset);
/* Takes each DaemonSet through the steps that it still needs. It returns false if none needed any. */
bool daemonsets_restore(const char *namespace_name);
