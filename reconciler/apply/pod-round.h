/* One round of giving pods the label of a DaemonSet's newest revision, so that Kubernetes counts them as updated.
 *
 * The applier keeps no pods, and this is rare. So a round lists the revisions and the pods, and then patches those that
 * need it. Whoever begins a round decides when it is repeated. */
#pragma once
#include "common/base/value.h"

struct pod_round {
    /* The caller fills in these. `daemonset` is a `live` row. `holder` is the same, or that of another DaemonSet with
     * the same pods, which are then handed over to the first. */
    jv family, daemonset, holder;
    void (*on_end)(void *data);
    void *data;

    int in_flight;         /* The round must not be freed or begun again until this is 0. */
    bool is_whole;         /* It has ended, and every pod that needed a patch has had it. */
    int current, outdated; /* These count the pods that now have the label, and those that may not get it. */

    /* The rest belongs to pod-round.c. */
    jv revisions, labels, pods;
    bool failed;
};

void pod_round_begin(struct pod_round *round);
void pod_round_free(struct pod_round *round);
