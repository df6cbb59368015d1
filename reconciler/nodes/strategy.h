/* What a family brings to a node's maintenance: how to tell that its driver needs work, how to do that work, and how to
 * prove that it has succeeded.
 *
 * Everything else is the same for every strategy, and is in this folder: the budget, the queues, the cordon, waiting
 * for jobs, eviction, timeouts and failure. A strategy never changes a node's state, and leaves its cordon alone while
 * the old driver is there. */
#pragma once
#include "common/base/value.h"

struct family;
struct node_view;
struct rollout;
struct step;

struct strategy {
    const char *name;      /* A family chooses it by this name, in `data.upgrade.strategy`. */
    bool cannot_roll_back; /* No node can get another driver than the one that the spec asks for. */
    /* Gives whatever the strategy wants to keep of the family's `upgrade`, as its `strategy_settings`. */
    jv (*read_settings)(const struct family *family);

    /* Fills in the view's `driver`, `work`, `paused_by` and `findings`. The last is freed by `free_findings`. */
    void (*inspect)(struct node_view *view, double now);
    void (*free_findings)(void *findings);
    /* Gives {for, cause, fix} if the next driver cannot come to the node, and else null. */
    jv (*obstacle)(const struct node_view *view);
    /* Says in a phrase why the node has no driver although it should. */
    jv (*why_missing)(const struct node_view *view);
    /* Gives an array that changes when another driver is asked for. A failed node is then tried again. */
    jv (*target)(const struct node_view *view);

    /* Says which driver the resource asks for, or gives null while that is not known. record.h explains `templates`.
     * `version` is for people. `settled` means that no other driver is kept or is yet to be written, and `replaces`
     * that another one is in the cluster. If that works, `provenTemplates` and `provenVersion` describe that. */
    jv (*revision)(const struct rollout *rollout);
    /* Gives the part of a pod's spec with which the next driver's images are pulled: `containers`, each with `name`,
     * `image` and maybe `imagePullPolicy`, and whatever gives access to them. It may be NULL, or give null. */
    jv (*images)(const struct node_view *view);
    /* Gives the `reason`, `flow` and whatever else it knows of the node's `forecast` row, or null if the driver stays.
     * It is NULL for a strategy whose drivers are pods, which the forecast follows itself. */
    jv (*foresee)(const struct node_view *view);

    /* Makes the changes that disturb nothing, and so need no slot. */
    void (*tidy)(struct step *step);
    /* Remembers, in its own terms, that the user has asked for this node to be upgraded. */
    void (*take_request)(struct step *step);
    /* Has the applier make sure, before it acts on the step, that the next driver is ready to come. With `admission`,
     * that includes asking the API server whether it would accept it. */
    void (*add_checks)(struct step *step, bool admission);
    /* Stops those users of the driver that are not evicted. It is true, and the step says why, until they have gone. */
    bool (*stop_clients)(struct step *step);
    void (*resume_clients)(struct step *step);
    /* Replaces the driver. It is called in each commit until the view shows no work that is due. */
    void (*act)(struct step *step);
    /* Says in the step what the new driver waits for. */
    void (*await_driver)(struct step *step);
    /* Whether the new driver, which is up, is proved to work. If it is not, the step says what is awaited. */
    bool (*prove)(struct step *step);

    /* Gives the pods that a repair may delete, so that the same driver starts anew and is validated again: `drivers`
     * and `validators`, each a reference with `deleting` and maybe the step's `checks`. It may be NULL. */
    jv (*restartable)(const struct node_view *view);
};
