/* Finds the nodes that a release would cost their driver pod.
 *
 * rigger keeps a driver on a node until its GPU pods are gone, also when the driver no longer belongs there. Upstream's
 * selectors and operator do not, so on such a node the release would end the wait at once. */
#pragma once
#include "common/base/value.h"

/* Gives an array of {node, cause, fix, pods}, where `pods` names the node's GPU pods and may be empty. It only reads.
 * `namespace_name` is the namespace of the drivers' DaemonSets, or NULL for all. With `successor`, another operator may
 * follow, so a driver that it would take away counts too, and `held` gets the sentences of rollouts_held. */
must_use jv losses_find(const char *namespace_name, bool successor, jv *held);
