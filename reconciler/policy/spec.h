/* The spec of a MaintenancePolicy, checked and with its defaults. */
#pragma once
#include "reconciler/policy/fields.h"

enum { MOST_STAGES = 20 };

struct stage_spec {
    const char *name;
    jv selector; /* It is null in a stage that has `nodes`. */
    struct amount nodes;
    double soak;
    bool approval;
};

struct repair_spec {
    bool enabled, may_restart, may_reboot;
    struct amount max_unhealthy; /* Its number is 0 for the default. */
    double quiet_for, test_timeout;
    jv signals, test; /* These are as the user wrote them, or null. */
};

/* The texts, and the values in `repair`, are lent by `source`. */
struct policy_spec {
    jv source;
    jv faults;   /* While there is one, the policy starts nothing on its nodes. */
    jv selector; /* A selector that has a fault selects all nodes, as it may have been meant for any. */
    jv windows;
    const char *group_by;
    bool pre_pull, rolls_back;
    int stage_count;
    struct stage_spec stages[MOST_STAGES];
    struct repair_spec repair;
};

void spec_read(struct policy_spec *spec, jv source);
void spec_free(struct policy_spec *spec);
/* The fault of a stage whose selector matches no node of `whose`, which is a resource's key. */
must_use jv spec_empty_stage(int stage, const char *whose);
/* Gives -1 if no stage has that name. */
int spec_stage_named(const struct policy_spec *spec, const char *name);
