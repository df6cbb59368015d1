/* Sorts the cluster's pods into drivers, validators and users' workloads, and says whether a driver pod is current. */
#pragma once
#include "reconciler/upgrade/daemonsets.h"

enum pod_version {
    POD_CURRENT,
    POD_PLACED_OTHERWISE, /* It differs from its DaemonSet's template in placement alone, so it needs no restart. */
    POD_OUTDATED,
    POD_UNSURE, /* The rows of the pod, its DaemonSet and that one's revision do not agree yet. */
};

/* Follows the table `pod`, and touches the nodes that a change bears on. */
void pods_update(void);
void pods_forget(void);

/* Says why the pod is not ready, or gives "". */
const char *pod_trouble(const struct pod *pod);
/* The value of its label rigger/driver-candidate, or "". */
const char *pod_candidate(const struct pod *pod);
/* The pod must have a DaemonSet. */
enum pod_version pod_version(const struct pod *pod);
/* Whether a pod with that digest would install the same driver in the same way. */
bool pod_keeps_digest(const struct pod *pod, const char *digest);
