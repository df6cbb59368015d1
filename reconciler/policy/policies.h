/* The MaintenancePolicies of the cluster, with the oldest first. This folder knows nothing of nodes or rollouts. */
#pragma once
#include "reconciler/policy/spec.h"
#include "reconciler/policy/windows.h"

/* The family whose resource a policy is. */
#define POLICY_FAMILY "fleet"

struct maintenance_policy {
    struct maintenance_policy *next;
    jv key, row;
    const char *name; /* It is lent by `key`. */
    struct policy_spec spec;
    struct opening opening; /* It is never open if the spec has a fault. */
    jv repairs;             /* This is its `status.repair`, which reconciler/repair keeps up to date, or null. */
    double asked_at;        /* `opening` is for this time. */
    bool touched;           /* Something above has changed since its status was last worked out. */
};

extern struct maintenance_policy *policies;
#define each_policy(it) for (struct maintenance_policy *it = policies; it; it = it->next)

/* Follows the table `object`, and the time. If a policy comes, goes or gets another spec, this first calls `release`,
 * after which nothing may point to a policy. */
void policies_update(double now, void (*release)(void));
/* Whether all policies have been listed, or it is certain that there are none. Nothing may start before. */
bool policies_known(void);
/* Has the status of each worked out again. */
void policies_touch(void);
/* Sets `opening` for that time. */
void policy_set_time(struct maintenance_policy *policy, double now);
const char *policy_annotation(const struct maintenance_policy *policy, const char *key);
void policies_forget(void);
