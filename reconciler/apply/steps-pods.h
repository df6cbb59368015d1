/* Deletes and relabels the operands' pods that a step names, each by its UID and once. It also makes and removes the
 * pods of the step's tasks. */
#pragma once
#include "common/base/value.h"

/* Makes the node's requests those of its step, and sends none. A null step ends them all. */
void step_pods_follow(const char *node, jv step);
/* Whether a pod is yet to be deleted, and it is time to ask. */
bool step_pods_deletion_due(const char *node);
void step_pods_delete(const char *node);
/* Relabels each pod whose DaemonSet `may` says yes to. */
void step_pods_relabel(const char *node, bool (*may)(const char *node, const char *daemonset));
/* Makes and removes the pods of tasks, which need no checks. */
void step_pods_run_tasks(const char *node);
/* Lends why the API server refuses to make the pod of a task, or gives null. */
jv step_pods_task_refusal(const char *node);
bool step_pods_busy(void);
