/* One resource's rollout: its policy, running totals over its nodes, and the lists that those nodes are in.
 *
 * All of it follows from the tables, so a planner that restarts comes to the same totals. Only a grant is remembered,
 * and budget.h explains why losing one is safe. */
#pragma once
#include "common/base/index.h"
#include "reconciler/nodes/fleet.h"
#include "reconciler/nodes/policy.h"

enum total {
    TOTAL_NODES,
    TOTAL_DONE,
    TOTAL_PENDING,
    TOTAL_UNDER_WAY,
    TOTAL_FAILED,
    TOTAL_SKIPPED,     /* The node is pending, and has the skip label. */
    TOTAL_SLOTS,       /* It counts against maxParallelUpgrades. */
    TOTAL_UNAVAILABLE, /* It counts against maxUnavailable. */
    TOTAL_YIELDING,    /* It does so only for a reservation by a family that gives way to this one. */
    TOTAL_BROKEN,      /* The new driver has failed on it. */
    TOTAL_PROVEN,      /* The new driver runs on it, and is validated. */
    TOTAL_WRITTEN_OFF, /* It has failed, and has the skip label. */
    TOTAL_DRIVERLESS,  /* It should have a driver, and has none. */
    TOTAL_REPAIRS,     /* A repair of it has a slot. */
    TOTALS,
};

/* A node that needs an upgrade, or is in one, is in exactly one of these lists. */
enum node_list {
    LIST_NONE,
    /* The queues are served in this order, each by the nodes' names. */
    QUEUE_CORDONED,    /* It needs no slot, as it was cordoned before it joined or will be cordoned only briefly. */
    QUEUE_UNAVAILABLE, /* It is unavailable already, so only maxParallelUpgrades limits it. */
    QUEUE_READY,
    QUEUE_NOT_READY,
    LIST_GRANTED,  /* It has been told to reserve a slot, which its row does not show yet. */
    LIST_RESERVED, /* Its row shows the reservation, and it is not cordoned yet. */
    LIST_WORKING,
    LIST_STRANDED, /* It became unready during its upgrade. */
    LIST_FAILED,
    /* The nodes from here on cannot start, whatever the budget. */
    LIST_SET_ASIDE,    /* It is skipped or paused, or its policy has a fault. */
    LIST_OTHER_HOLDER, /* Another family is working on it. */
    LIST_OBSTRUCTED,   /* Its next driver cannot come. */
    LIST_AWAITS_JOBS,  /* It keeps its driver until its jobs have ended by themselves. */
    LIST_UNKNOWN_STATE,
    /* A node under a MaintenancePolicy is listed here in place of its queue, as its campaign has an order of
     * its own. */
    LIST_BY_POLICY,
    LISTS,
};

struct rollout {
    const char *key;
    jv verdict; /* This has `family`, `uid` and `generation`. It is null while the resource has no policy. */
    struct policy policy;
    jv proven; /* While a campaign keeps a proven driver, this is its version. Otherwise it is null. */
    bool paused, accepted, touched;
    int totals[TOTALS], members;
    int grants[LIST_GRANTED]; /* So many of the granted nodes came from each queue. */
    int repair_grants;        /* So many repairs have been given a slot that their rows do not show yet. */
    struct index lists, unavailable, driverless, repairs;
    int last_answers; /* budget.c keeps here what reserved nodes were last told. */
};

extern struct map rollouts;

/* Finds the rollout, or adds it. */
struct rollout *rollout_of(const char *key);
/* Gives NULL if the resource has no policy, or its family upgrades no drivers. */
struct family *rollout_family(const struct rollout *rollout);
/* Follows the table `verdict`, and touches the nodes that a change bears on. */
void rollouts_update(void);
/* Whether any resource of the family has its upgrades turned on. */
bool rollouts_any_enabled(const struct family *family);
/* Replaces what the node adds to its rollout in that family. */
void rollout_count_node(struct node *node, const struct family *family, struct node_counts counts);
int rollout_list_size(const struct rollout *rollout, enum node_list list);
/* These give the nodes in the order of their names, and NULL past the last. */
const char *rollout_list_member(const struct rollout *rollout, enum node_list list, int position);
const char *rollout_unavailable_member(const struct rollout *rollout, int position);
const char *rollout_repaired_member(const struct rollout *rollout, int position);
const char *rollout_driverless_member(const struct rollout *rollout, int position);
/* Frees the rollout if it has neither a policy nor a node. */
void rollout_release(struct rollout *rollout);
void rollouts_forget(void);
