/* The applier's record of which resources want which objects, and of how far each object is from what is wanted.
 *
 * intake.c fills it from the rows, objects.c works through what is due, and outcome.c reports on it. All of it is
 * rebuilt from the rows after a restart. */
#pragma once
#include "common/base/loop.h"
#include "common/base/map.h"

/* A resource that has a `desired` row, or that a live object names in its ownerReferences. */
struct owner {
    const char *uid;
    char *key; /* NULL if it has no `desired` row */
    /* Its `desired` row, or null. In place of `parts` this has `faults`, one for each part that failed to render. */
    jv plan;
    struct map targets;    /* the keys of all objects that it wants, owns or patches */
    bool deleting;         /* The resource is being deleted. */
    bool uid_is_synthetic; /* The resource is only in a file, so no object can name it as its owner. */
    bool has_finalizers;   /* The resource has every finalizer that its row asks for. No object is written before. */
    /* The number of writes in flight, such as of a ServiceAccount, that its bindings and workloads must wait for. */
    int pending_prerequisites;
};

/* One resource's version of an object. Several resources may want the same object. */
struct desired_object {
    struct owner *owner;
    char *part;
    char *text; /* the object as JSON; NULL if only its metadata is patched, as for a Namespace */
    uint64_t fingerprint;
    bool derived; /* It is a candidate that the planner has asked for, and is not in the owner's row. */
    bool stale;   /* It was in the owner's previous row, and has not been found in the new one yet. */
};

enum sync_state {
    SETTLED,   /* It needs no request. */
    PENDING,   /* It needs a request, which is in flight or waits its turn. */
    FAILED,    /* It could not be written, and `error` says why. */
    PAUSED,    /* It or its resource has the annotation rigger/paused. */
    FOREIGN,   /* It belongs to someone else, and is left alone. */
    REMOVING,  /* It is being deleted. */
    CONTESTED, /* Another controller keeps editing it, so the next write is delayed. */
};

/* An object that some resource wants or owns. The code calls it a target. */
struct managed_object {
    const char *key;
    struct map desired_by; /* from an owner's UID to its struct desired_object */
    jv owners;             /* the UIDs in the live object's ownerReferences */
    enum sync_state sync_state;
    jv error;
    /* It has disappeared while it was wanted. The garbage collector may have taken it, so it is not made again until
     * its owner is known to exist. */
    bool vanished;

    /* The rest belongs to writer.c. */
    struct pending_request *pending;
    /* The server's last reply, as {object} or {gone: UID}. It is null once the watcher shows the same or newer. */
    jv answer;
    uint64_t futile_request; /* the fingerprint of a request that it would be of no use to send again, or 0 */
    int failures;
    bool was_read; /* The object has been read from the server since the commit that made it due. */
    struct timer timer;
};

extern struct map owners, targets;         /* by UID and by key */
extern struct map due_targets, due_owners; /* those that must be looked at again */

/* These two add an entry if there is none. */
struct owner *owner_of(const char *uid);
struct managed_object *target_of(const char *key);
/* Makes the target's owners due, so that their outcome is published again. The next two do that as well. */
void target_mark_owners_due(const struct managed_object *target);
void target_mark_due(struct managed_object *target); /* It does nothing if the target is due already. */
void target_set_state(struct managed_object *target, enum sync_state state);
/* The version that is written, which is that of the resource whose key sorts first. It is NULL if none wants it. */
const struct desired_object *target_desired(const struct managed_object *target);
/* Whether the resource's row lists the object, or its kind, under `keep`. Such an object is not written. */
bool owner_keeps(const struct owner *owner, const char *key);
/* These two free the entry if nothing refers to it any more. */
void target_release(struct managed_object *target);
void owner_release(struct owner *owner);
