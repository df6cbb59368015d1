/* Finds out how each family's resources and nodes are, and what is wrong with them, for `why` and `fleet`.
 *
 * The rules are in cli/jq/survey.jq, and a family adds to their results with cli/jq/families/FAMILY.jq. Rules cannot
 * reach the cluster. One that needs more than the tables hold, such as the Events of a stuck pod, asks for it and is
 * run again with the answer. So nothing is read that no finding depends on. */
#pragma once
#include "cli/lib/snapshot.h"

#define SURVEY_STAGES "validate|render|upgrade"

struct survey {
    const struct snapshot *tables;
    const char *node; /* Only this node is looked at, or all if it is NULL. */
    bool live;        /* There is a cluster to ask. */
    jv *answers;      /* This object keeps what has been read, by its path. What it holds is not read again. */
    jv *unchecked;    /* This array gets a sentence for each thing that could not be read. */
};

/* Compiles the rules that every survey runs. A command calls this while its watcher lists the cluster. */
void survey_prepare(void);
/* Returns an error, or an object with these fields:
 *
 *   resources, groups  The views that cli/jq/survey.jq describes.
 *   operator           The findings on rigger itself.
 *   rollouts           With a MaintenancePolicy: a summary of each rollout that is under way.
 *   history            For one node: the `entries` of what has happened to it, and sentences on what is `unread`.
 *   podless            Whether the tables come from files that hold no pod. */
must_use jv survey_run(const struct survey *survey);
