/* The little that is kept of a driver's or a validator's pod. A fleet has thousands of them, so a pod's row is dropped
 * after the commit that brings it. */
#pragma once
#include <sys/queue.h>

#include "reconciler/nodes/fleet.h"

enum role { POD_DRIVER, POD_VALIDATOR };

struct pod {
    const char *key;
    LIST_ENTRY(pod) on_node;
    struct node *node;
    const struct family *family;
    struct daemonset *set; /* It is NULL for a validator, and for a driver pod that has no owner. */
    TAILQ_ENTRY(pod) in_set;
    uint64_t revision, digest; /* These are hashes, and 0 stands for none. */
    uint32_t created, template_generation;
    uint8_t role;
    bool unbound, running, ready, deleting;
    bool restarted; /* A container that is not ready has been restarted. */
    bool failing;   /* That has happened several times. */
    bool crashing;  /* That has happened too often for it to recover. */
    bool broken;    /* It crashes, or cannot start. */
    bool works;     /* It may be serving jobs, as it runs and its main container is not broken. */
    bool host;      /* It is a driver for virtual machines. */
    char uid[];     /* After the UID's end come its candidate label, and the reason why it is not ready. */
};

/* Goes through the pods of one family, in one role, on a node. */
#define each_operand(it, of_node, of_family, in_role)                                              \
    for (const struct pod *it = LIST_FIRST(&(of_node)->operands); it; it = LIST_NEXT(it, on_node)) \
        if (it->family == (of_family) && it->role == (in_role))
