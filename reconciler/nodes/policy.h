/* A resource's upgrade policy, checked and with its defaults.
 *
 * A value that is not understood is a fault, never a guess. While a policy has a fault, no node is started and no pod
 * is evicted under it. */
#pragma once
#include "common/base/value.h"

/* The rules by which pods are taken off a node. One set is for GPU pods, and one for all pods in a drain. */
struct eviction_rules {
    const char *section;
    jv source; /* This is that section, lent by the policy. */
    bool force, empty_dir;
    double timeout;
};

struct policy {
    jv source; /* This is the verdict's `upgrade`. */
    jv faults;
    jv job_selector; /* It is null if no job is waited for. */
    jv drain_selector;
    bool enabled, drains, in_percent;
    int parallel; /* 0 means no limit. */
    double unavailable, job_timeout;
    struct eviction_rules deletion, drain;
};

void policy_read(struct policy *policy, jv source);
void policy_free(struct policy *policy);
/* How many of so many nodes may be unavailable. */
int policy_unavailable(const struct policy *policy, int total);
/* Where the policy is in its resource, for messages. */
const char *policy_field(const struct policy *policy);
