/* A pod template's placement: its node selector and its tolerations, which say where the pod runs and not what it is.
 *
 * A driver's DaemonSet selects on labels that only rigger writes, so that rigger decides when a driver leaves a node.
 * A change to such a DaemonSet's placement alone restarts no pod. */
#pragma once
#include "common/base/value.h"

/* Marks a DaemonSet that rigger places. Its value is the node selector that upstream would use, as JSON. */
#define PLACED_ANNOTATION "rigger/upstream-selector"
/* While a DaemonSet's node selector is held back, this holds the one that it is to get, as JSON. */
#define NEXT_SELECTOR_ANNOTATION "rigger/next-selector"
/* The tolerations that a DaemonSet has because rigger rendered them, as JSON. Any other was added by someone else, so
 * its loss is no edit of the user's. */
#define OWN_TOLERATIONS_ANNOTATION "rigger/tolerations"
/* Marks the sibling that runs a candidate driver during a staged rollout. Its value is the name of the DaemonSet that
 * keeps the proven one. */
#define CANDIDATE_OF_ANNOTATION "rigger/candidate-of"
/* The label by which such a sibling selects its nodes and its pods. It is part of their placement. */
#define CANDIDATE_LABEL "rigger/driver-candidate"
/* The label in which the DaemonSet controller notes which template a pod was made from. */
#define REVISION_LABEL "controller-revision-hash"

bool daemonset_is_placed(jv daemonset);
/* The value of an annotation that holds JSON, or null. */
must_use jv annotation_value(jv annotations, const char *key);
/* The fields of a pod's spec that decide which nodes it may be on. */
must_use jv placement_of(jv pod_spec);
/* A toleration with tolerationSeconds stays, as it cannot be added to a running pod to the same effect. */
must_use jv template_without_placement(jv template);
/* A hash, as text, that two templates share if they differ only in placement. It takes a DaemonSet's `spec.template`
 * or a ControllerRevision's `data.spec.template`, as the API server gives them. */
must_use jv template_fingerprint(jv template);

bool toleration_matches(jv toleration, jv taint);
/* The tolerations of `all` that `others` lacks. */
must_use jv tolerations_without(jv all, jv others);
/* Lent: the first of a node's taints that keeps a DaemonSet's pod with this spec away, or null. With `running`, only a
 * taint counts that removes a pod which is there already. */
jv taint_against(jv taints, jv pod_spec, bool running);
/* "KEY=VALUE:EFFECT", as kubectl spells it. */
must_use jv taint_text(jv taint);
