/* A task is a pod for one node that runs to its end: it pulls images, reboots the node or tests it.
 *
 * A step asks for the tasks that it needs, in each commit anew. The applier makes the pods that are missing, and
 * removes those that are no longer asked for. A pod is named after what it does, so a restart of rigger makes no second
 * one. */
#pragma once
#include "reconciler/nodes/step.h"

struct task {
    const char *key;
    LIST_ENTRY(task) on_node;
    struct node *node;
    jv row; /* This is its row of the table `pod`. */
};

/* Keeps the pod if it is a task's, and says so. Both this and tasks_remove touch its node. */
bool tasks_add(const char *key, jv row);
void tasks_remove(const char *key);
void tasks_forget(void);

/* Asks for a pod with this spec on the step's node. `purpose` is one word. Another `order`, which may be any value,
 * asks for another pod. This gives NULL until the pod exists, and then says in the step that it is awaited. */
const struct task *task_run(struct step *step, const char *purpose, jv order, jv spec);
/* The same for a pod whose name is given, and which has no owner and gets its ServiceAccount's token. */
const struct task *task_run_named(struct step *step, const char *purpose, const char *name, jv spec);
/* Why the API server refuses to make the pod that the node asks for, or "". */
const char *task_refusal(const struct node_view *view);
/* Lends the node's pod for that purpose, whatever its order, or gives NULL. */
const struct task *task_for(const struct node *node, const struct family *family, const char *purpose);
/* Why the pod does not get on, as a phrase, or null. */
must_use jv task_trouble(const struct task *task);
/* Has the family's other tasks on the node removed. Call it last. */
void tasks_end_others(struct step *step);
