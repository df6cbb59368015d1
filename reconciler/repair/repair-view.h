/* One node as a repair sees it in the present commit. Like a family's view, it only reads. */
#pragma once
#include "reconciler/nodes/view.h"
#include "reconciler/policy/policies.h"
#include "reconciler/repair/ladder.h"

struct repair_view {
    struct node_view node;   /* This is the repairer's view. Its `rollout` has the rules for emptying the node. */
    struct node_view driver; /* This is the view of the family whose devices it has. It may have no `family`. */
    const char *vendor;      /* This is that family's name. */
    const struct maintenance_policy *policy; /* It is NULL unless the node's policy has `repair`. */
    jv signals, history;
    jv fault;            /* This is the gravest signal that calls for a repair, or null. Of equals, a due one wins. */
    bool is_due;         /* It has lasted long enough. */
    enum rung requested; /* A person has asked for this. */
    /* The repair under way has these notes: `action`, `signal`, `requested`, `started`, `acted`, `pods`, `validators`,
     * `tested`, `relapses`, `held` and `final`. states.c says what they mean. */
    jv notes;
};

/* Gives false, and takes nothing, if no family has devices on the node or is not yet listed. */
bool repair_view_take(struct repair_view *view, struct node *node, jv row, double now);
void repair_view_free(struct repair_view *view);
/* The rung with which a repair would begin now. The node has a policy. */
enum rung repair_first_rung(const struct repair_view *view);
/* The next time at which a signal falls due, or 0. */
double repair_next_due(const struct repair_view *view);
/* Lends the node's gravest signal that is a fault, or gives null. */
jv gravest_fault(jv signals, jv history, double now);
void repair_rules_forget(void);
