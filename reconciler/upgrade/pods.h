/* The little that is kept of pods, DaemonSets and ResourceClaims, whose tables are only skimmed. */
#pragma once
#include "reconciler/upgrade/fleet.h"

struct daemonset {
    const char *uid;
    struct ring pods;
    jv facts;          /* key, owner, digest, templateGeneration, created, settled, paused; null while it has no row */
    uint64_t revision; /* a hash of its newest revision's name; 0 if none was seen */
    bool superseded, doomed; /* only in a forecast: its template would change, or it would be deleted */
};

enum role { POD_DRIVER, POD_VALIDATOR, POD_WORKLOAD };

struct pod {
    const char *key;
    struct pod *next;
    struct node *node;
    struct daemonset *set; /* of a driver pod that is no orphan */
    struct ring in_set;
    uint64_t revision, digest; /* hashes; 0 for none */
    uint32_t created, template_generation;
    uint8_t role;
    bool unbound, running, ready, deleting, crashing;
    char text[]; /* a workload's row; for the others the UID, and after it why the pod is not ready */
};

enum currency { POD_CURRENT, POD_OUTDATED, POD_UNSURE };

/* Follows the tables `pod`, `object` and `revision`, and touches the nodes that a change bears on. */
void pods_update(void);
void pods_forget(void);

static inline const char *pod_uid(const struct pod *pod)
{
    return pod->text;
}
const char *pod_trouble(const struct pod *pod);
bool pod_row_finished(jv row);
bool pod_row_of_daemonset(jv row);
/* {namespace, name, uid} */
must_use jv pod_reference(const char *key, const char *uid);
/* For a pod that has a DaemonSet. Unsure while the rows of the two and of the revision do not agree. */
enum currency pod_currency(const struct pod *pod);
/* Whether its DaemonSet's next pod would install the same driver in the same way. */
bool pod_keeps_digest(const struct pod *pod);
bool claim_holds_gpu(const char *space, const char *name);
struct daemonset *daemonset_by_key(const char *key); /* NULL if it has no row */
void daemonset_touch(struct daemonset *set);
