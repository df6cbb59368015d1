/* The DaemonSets that are in the cluster, each with its revisions and its driver pods.
 *
 * The three come from different watches, in any order. A DaemonSet is therefore kept by its UID as long as any of them
 * names it, and daemonset_caught_up says whether they agree. */
#pragma once
#include "reconciler/upgrade/pod.h"

struct daemonset {
    const char *uid;
    TAILQ_HEAD(, pod) pods;
    /* This has key, owner, digest, templateGeneration, generation, created, settled and paused, and in a sibling
     * candidateOf, which is a key. It is null while the DaemonSet has no row. */
    jv facts;
    /* This has fingerprint, hash (of what it was rendered from), version, onDelete, nextSelector, `spec` (its
     * placement) and `own` (the same without tolerations that someone else has added). It is null unless the DaemonSet
     * is rigger's. */
    jv live;
    jv revisions;                      /* This is its `revision` row. */
    uint64_t revision;                 /* This is a hash of its newest revision's name, or 0 if none has been seen. */
    bool all_updated;                  /* Its controller counts all its pods as made from the present template. */
    bool will_change, will_be_deleted; /* These are set only in a forecast. */
};

/* Follows the DaemonSets in the tables `object`, `live` and `revision`, and touches the nodes of their pods. Gives the
 * keys of those whose `live` has changed. */
must_use jv daemonsets_update(void);
void daemonsets_forget(void);

/* Finds the DaemonSet, or adds it. */
struct daemonset *daemonset_of(const char *uid);
/* Gives NULL if it has no row. */
struct daemonset *daemonset_by_key(const char *key);
/* The DaemonSets that have a row, by their keys. */
const struct map *daemonsets_by_key(void);
/* Touches the nodes of its pods. */
void daemonset_touch(struct daemonset *set);
/* Frees it if it has neither a row, nor a revision, nor a pod. */
void daemonset_release(struct daemonset *set);

/* Whether the controller has seen its template, and made a revision of it. */
bool daemonset_caught_up(const struct daemonset *set);
/* Whether it has a row that names no controller, as after its resource was deleted with --cascade=orphan. */
bool daemonset_abandoned(const struct daemonset *set);
/* Lends {fingerprint, tolerations} of the revision whose name has that hash, or null if it is not known. */
jv daemonset_template(const struct daemonset *set, uint64_t revision);
/* Lends the name of that revision, or "". */
const char *daemonset_revision_name(const struct daemonset *set, uint64_t revision);

/* Hashes a name or a digest, so that a pod need not keep the text. The hash is 0 only for "". */
uint64_t name_hash(const char *text);
/* Reads a number that Kubernetes keeps as text in a label or an annotation. */
double integer_of(jv value);
