/* What the strategy `replace-pod` finds on a node: where its driver is to go, and what its driver pods call for.
 *
 * From these findings it fills in the facts by which reconciler/nodes knows a driver. Nothing here decides what to
 * write. */
#pragma once
#include "reconciler/nodes/view.h"
#include "reconciler/upgrade/pods.h"

struct findings {
    jv gated;       /* These labels wait until the node's driver may go. It is null if there are none. */
    jv successor;   /* This is the rendered DaemonSet that should serve the node, or null. */
    jv candidate;   /* This is its sibling, as candidate.h describes it, if the node is to have that. */
    jv move;        /* These labels replace the old pod with one of another DaemonSet, or it is null. */
    bool is_kept;   /* In the cluster, the successor has the proven template and not the rendered one. */
    bool safe_load; /* The driver pod has asked to be told when it may load its module. */
    bool has_pod, has_ready_pod;
    const struct pod *old;         /* It must be replaced. */
    const struct pod *at_stake;    /* It works, and would be lost with the gated labels. */
    const struct pod *unscheduled; /* It is outdated, and not on the node yet. */
    const struct pod *target;      /* It is the one that should run. */
    const struct pod *other;       /* It is on its way out, or another resource's. */
    const struct pod *foreign;     /* It has a driver's labels, and a DaemonSet that rigger has nothing to do with. */
};

void findings_inspect(struct node_view *view, double now);
void findings_free(void *findings);
static inline const struct findings *findings_of(const struct node_view *view)
{
    return view->findings;
}

/* Gives a validator pod that is not ready, or that was made before `since`. It is NULL if there is none. */
const struct pod *findings_unproven_validator(const struct node_view *view, uint32_t since);
/* Whether the node has a validator pod, and no unproven one. */
bool findings_validated(const struct node_view *view, uint32_t since);
/* Gives the labels that the node has once all that its placement asks for is written. */
must_use jv findings_next_labels(const struct node_view *view);
/* Whether Kubernetes would remove a pod of the successor from the node: for a taint, or with `by_selector` also for the
 * node's labels. */
bool findings_successor_excludes(const struct node_view *view, bool by_selector);
