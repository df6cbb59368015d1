/* One node as one family sees it in the present commit. A view only reads, and decides nothing about what to write.
 *
 * It has what the node's row says, and what the family's strategy has found out about its driver. The rest of this
 * folder knows a driver only by these facts. */
#pragma once
#include "reconciler/nodes/rollout.h"

/* How the node's driver is now. "The new driver" is the one that the node should end up with. */
struct driver_facts {
    bool expected;      /* A driver belongs on the node, once the work is done. */
    bool excluded;      /* The node was emptied because its driver no longer tolerates or selects it. */
    bool present;       /* The node has a driver, whether or not that works. */
    bool broken;        /* It crashes or cannot start. */
    bool known_good;    /* It is ready, and nothing that validates it says otherwise. */
    bool usable;        /* The node's GPUs are proved to work, perhaps with a driver that is not rigger's. */
    bool for_guests;    /* It serves virtual machines. */
    bool old_is_ending; /* The driver for which the node was cordoned is still on its way out. */
    bool new_runs, new_has_restarted, new_crashes;
    bool new_is_up;      /* It is ready, and no other driver is beside it. */
    bool new_is_proven;  /* It is ready and validated. */
    bool new_is_failing; /* It has crashed several times, although it may yet recover. */
    bool proof_fails;    /* What validates it keeps crashing. */
    bool is_wanted; /* The new driver is what the spec asks for now. This is known only under a policy with stages. */
    uint32_t new_since; /* It was started at this Unix time, which is 0 until then. */
};

/* What is to be done about it, and how. */
struct work {
    bool due;          /* The driver is to be replaced, removed or let load. */
    bool unsure;       /* The tables do not tell yet whether it is. */
    bool forced;       /* It is due for another reason than a new spec, so no other controller can have caused it. */
    bool gated;        /* Labels that take the driver away are waiting to be written. */
    bool at_stake;     /* A working driver would be lost with those labels. */
    bool managed;      /* The node takes a slot, and proves its new driver before it is handed back. */
    bool brief;        /* It is cordoned only for the moment in which its driver goes, and so needs no slot. */
    bool may_evict;    /* Its GPU pods may be evicted. */
    bool restart_only; /* The next driver is the one that is loaded, so jobs can stay. */
    bool same_driver;  /* It starts the driver that the node has, as when a user has asked for a restart. */
    bool returns;      /* It takes a failed candidate away, for the proven driver. */
    bool when_empty;   /* The driver goes only once the node's jobs have ended by themselves. */
};

struct node_view {
    struct node *node;
    const struct family *family;
    jv row;
    jv placement;            /* This is lent by the node's class. */
    struct rollout *rollout; /* It is NULL if no driver that is upgraded belongs on the node. */
    struct member *member;   /* It is NULL unless a MaintenancePolicy governs that rollout on this node. */
    double now;
    enum state state;
    /* While `rollout->proven` is set, these two tell the strategy that the node is not to get the candidate. */
    bool rolls_back; /* It is to have the proven driver. */
    bool stays_put;  /* It is to finish with the driver that it has just been given, unless that is broken. */
    bool cordoned, not_ready, skipped, requested;
    bool node_paused;
    const char *paused_by;    /* This is the key of a resource or an object whose pause bears on the node. */
    const char *other_holder; /* Another family of this name is working on the node. */
    double lost_at; /* At this time the node will have been unready for too long to matter. It is 0 if it is ready. */
    struct driver_facts driver;
    struct work work;
    /* The strategy keeps its own findings here. It is NULL if the node has no row or the family is not synced. */
    void *findings;
};

/* `row` is the node's row, which the caller parses once for all families. */
void view_take(struct node_view *view, struct node *node, jv row, const struct family *family, double now);
void view_free(struct node_view *view);
#define scoped_view __attribute__((cleanup(view_free))) struct node_view

const char *view_annotation(const struct node_view *view, const char *key);
/* What the node adds to its rollout, as last counted. */
struct node_counts view_counts(const struct node_view *view);
/* Whether a pause, or a fault in the policy, forbids starting, evicting and replacing. The node has a rollout. */
bool view_is_stopped(const struct node_view *view);
/* Whether the node is unavailable for a reason other than this family's upgrade. */
bool view_is_unavailable(const struct node_view *view);
