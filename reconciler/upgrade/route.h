/* Which of a staged rollout's DaemonSets is to serve a node, and by which labels the node gets there. candidate.h
 * describes the DaemonSets. On a node that has never been in a staged rollout, nothing here changes anything. */
#pragma once
#include "reconciler/upgrade/findings.h"

/* Sets the findings' `candidate`, if the node is to have one. `successor` is known. */
void route_find(const struct node_view *view, struct findings *found);
/* Whether the pod's DaemonSet no longer selects the node, because of a move that has been written. */
bool route_has_left(const struct node_view *view, const struct pod *pod);
/* Whether the pod is a sibling's orphan, which the driver's own DaemonSet is about to adopt. */
bool route_awaits_adoption(const struct node_view *view, const struct pod *pod);
/* As pod_version, but a pod is also outdated if the node is to have another DaemonSet's. */
enum pod_version route_version(const struct node_view *view, const struct pod *pod);
/* Whether the pod is of the rendered template. */
bool route_is_wanted(const struct node_view *view, const struct pod *pod);
/* Gives the labels that take the outdated pod away and bring the next, or null if it is enough to delete it. */
must_use jv route_move(const struct node_view *view, const struct pod *old);
/* Gives the labels that take no driver away: those of an adoption, and those that no pod needs any more. */
must_use jv route_tidy_labels(const struct node_view *view);
