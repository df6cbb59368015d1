/* Users' pods, by node, and what each of them is to a family's driver.
 *
 * A pod's row is kept as text, and parsed only while its node is being upgraded. */
#pragma once
#include "reconciler/nodes/view.h"

struct workload {
    const char *key;
    LIST_ENTRY(workload) on_node;
    struct node *node;
    char row[];
};

#define each_workload(it, node) \
    for (const struct workload *it = LIST_FIRST(&(node)->workloads); it; it = LIST_NEXT(it, on_node))

/* Keeps a pod that the present commit has brought. Both this and workloads_remove touch its node. */
void workloads_add(const char *key, jv row);
void workloads_remove(const char *key);
/* Follows the ResourceClaims in the table `object`. A claim that has no row counts as holding a GPU. */
void workloads_update_claims(void);
void workloads_forget(void);
must_use jv workload_row(const struct workload *pod);

/* Gives the keys of the node's pods that pass one of the tests below. */
must_use jv workloads_where(const struct node_view *view, bool (*test)(const struct node_view *view, jv row));
/* It has a device of the family's, and must be gone before the driver goes. */
bool workload_holds_gpu(const struct node_view *view, jv row);
/* The policy's `waitForCompletion` selects it. */
bool workload_is_job(const struct node_view *view, jv row);
/* It is one or the other of those. */
bool workload_is_user(const struct node_view *view, jv row);
/* It is a pod of one of the family's own DaemonSets, and has the label `keys.operand`. */
bool workload_is_operand(const struct node_view *view, jv row);
/* It is a DaemonSet's GPU pod that selects on the family's client label, so that pausing that label stops it. */
bool workload_is_client(const struct node_view *view, jv row);
/* It runs, and so may have opened a GPU without asking for one. */
bool workload_may_use_gpu(const struct node_view *view, jv row);

bool pod_row_finished(jv row);
bool pod_row_of_daemonset(jv row);
/* Gives {namespace, name, uid}. */
must_use jv pod_reference(const char *key, const char *uid);
