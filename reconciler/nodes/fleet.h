/* The nodes and their classes, and which nodes a commit has touched.
 *
 * The planner works only on touched nodes, so that its cost does not grow with the fleet. Whatever changes an answer
 * about a node must therefore touch it. A node's row stays text in its table, and is parsed when it is touched. */
#pragma once
#include <sys/queue.h>

#include "common/base/map.h"
#include "reconciler/nodes/families.h"

struct node_class {
    const char *key;
    TAILQ_HEAD(, node) nodes;
    jv labels;       /* These are the labels that its nodes have now. */
    uint64_t system; /* This is a hash of their operating system and kernel. */
    jv placements;   /* For each family, this has the `upgrade`, `assignment`, `gated` and `labels` of its placement. */
};

/* What one node adds to the totals of one rollout. rollout.h has the values. */
struct node_counts {
    struct rollout *rollout;
    struct member *member; /* It is NULL unless a MaintenancePolicy has the node. */
    uint16_t totals;       /* There is a bit for each `enum total`. */
    uint8_t list;          /* This is an `enum node_list`. */
    bool granted;          /* It has been given a slot, and `list` is the queue that it came from. */
};

struct node {
    const char *name;
    struct node_class *class; /* It is NULL while the node has pods but no row. */
    TAILQ_ENTRY(node) in_class;
    LIST_HEAD(, workload) workloads; /* These are users' pods, sorted by key. */
    LIST_HEAD(, pod) operands;       /* These are the pods that a strategy follows, sorted by key. */
    LIST_HEAD(, task) tasks;
    struct maintenance_policy *policy;
    jv fault; /* Under a policy, this is its gravest signal that calls for a repair, or null. */
    struct node_counts *counts;
    int counted_families;
    double due; /* A timeout of the node's runs out at this time. It is 0 if none runs. */
};

extern struct map fleet_nodes, fleet_touched;

/* Adds a pod to one of its node's sorted lists. The pod has a `key`, and its links are `on_node`. */
#define INSERT_BY_KEY(head, pod)                                                           \
    do {                                                                                   \
        __typeof__(pod) before = NULL, next = LIST_FIRST(head);                            \
        for (; next && strcmp(next->key, (pod)->key) < 0; next = LIST_NEXT(next, on_node)) \
            before = next;                                                                 \
        if (before)                                                                        \
            LIST_INSERT_AFTER(before, pod, on_node);                                       \
        else                                                                               \
            LIST_INSERT_HEAD(head, pod, on_node);                                          \
    } while (0)

/* Finds the node, or adds it. */
struct node *fleet_node(const char *name);
/* What the node adds to its rollout in that family. The pointer lasts until the next call for that node. */
struct node_counts *fleet_counts(struct node *node, const struct family *family);
/* Follows the tables `node`, `placement` and `synced`, and the time. */
void fleet_update(double now);
void fleet_touch(struct node *node);
void fleet_touch_all(void);
/* Touches the nodes that the resource governs, or is about to lose. */
void fleet_touch_rollout(const char *key);
void fleet_set_due(struct node *node, double due);
/* Whether all pods of the node are in the `pod` table. */
bool fleet_sees_pods(const struct node *node);
/* Forgets what was touched, and frees the nodes that have neither a row nor a pod. */
void fleet_settle(void);
void fleet_forget(void);
