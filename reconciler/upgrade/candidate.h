/* The two DaemonSets of a staged rollout.
 *
 * The driver's own DaemonSet keeps the proven template, so a node that joins or loses its pod gets that. A sibling has
 * the rendered one, and selects only the nodes that the planner has moved to it. When the stages have passed, the own
 * DaemonSet gets the rendered template and adopts the sibling's pods, in three steps that restart none of them:
 *
 *   1. Each node gets its pool back. The DaemonSet makes a second pod for it, which anti-affinity keeps off the node.
 *   2. Those pods show that the controller has seen the labels. The sibling is then deleted with Orphan.
 *   3. The controller adopts the first pods, and deletes the second ones. */
#pragma once
#include "reconciler/nodes/rollout.h"
#include "reconciler/upgrade/daemonsets.h"

/* This is the value of the pool label on a node that only a sibling serves. */
#define CANDIDATE_POOL "candidate"

/* In these two, `rendered` is a DaemonSet as rendered.h describes it. The first says whether the one in the cluster has
 * another template, and could have a sibling. */
bool candidate_is_possible(const struct family *family, jv rendered);
/* Gives the `name`, `key`, `label` and `nodeSelector` of the sibling, or null if the rollout needs none for it. */
must_use jv candidate_for(const struct rollout *rollout, jv rendered);
/* Whether a pod with this value of the candidate label was made from the template with that hash. */
bool candidate_label_names(const char *label, const char *hash);
/* Gives the DaemonSet that is to adopt the sibling's pods now, or NULL. */
const struct daemonset *candidate_heir(const struct daemonset *sibling);
/* The propagation policy with which the sibling may be deleted now, or NULL. Nobody has asked for it to exist. */
const char *candidate_removal(const struct daemonset *sibling);
/* This is the strategy's `revision`. */
must_use jv candidate_revision(const struct rollout *rollout);
