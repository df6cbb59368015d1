/* Ends what MaintenancePolicies have under way, with no pod restarted.
 *
 * No other operator knows a policy. It would give a driver that a policy holds back to every node at once, and it would
 * not look after a candidate's DaemonSet or a task's pod. */
#pragma once
#include "cli/lib/snapshot.h"

/* Gives a sentence for each driver that a policy holds back and that `autoUpgrade` would then roll out. The tables are
 * those of the planner. */
must_use jv rollouts_held(const struct snapshot *tables);
bool daemonset_is_candidate(jv daemonset);
/* Deletes the candidates' DaemonSets but not their pods, which the proven DaemonSets then adopt. Those must select the
 * candidates' nodes by now. It also deletes the pods of tasks, and returns false if there was nothing to delete. */
bool rollouts_end(const char *namespace_name);
