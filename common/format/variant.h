/* The names by which the stages and commands know a variant, and the term that keeps its base off its nodes.
 *
 * A variant is a sibling of a DaemonSet, its base, with other settings for some nodes. A label of rigger's on each such
 * node holds the variant's id. The variant selects on that label, and the base requires that it is absent. The base
 * does so by node affinity, which the DaemonSet controller does not copy into its pods, so that term can come and go
 * without changing any pod. docs/dev/variants.md has the whole design. */
#pragma once
#include "common/base/value.h"

/* Every node label that has to do with variants starts so. */
#define VARIANT_PREFIX "rigger/variant"
/* On a variant and its pods, this label has the id. The variant's name is its base's, a hyphen and the id. */
#define VARIANT_LABEL "rigger/variant"
/* On a variant, this annotation has the name of its base. */
#define VARIANT_OF_ANNOTATION "rigger/variant-of"
/* On a variant, and on a base that keeps off its variants' nodes, this annotation has the key of the node label. */
#define VARIANT_KEY_ANNOTATION "rigger/variant-label"
/* On a variant, these have the overlays for some nodes that it is made of, with commas between them, and the value of
 * the trait that its family has made it for. */
#define VARIANT_OVERLAYS_ANNOTATION "rigger/variant-overlays"
#define VARIANT_TRAIT_ANNOTATION "rigger/variant-for"
/* A base has this annotation while it is OnDelete only so that its pods can be given its newest revision's label. It
 * holds, as JSON, the strategy that it is to get back. */
#define RELABELLING_ANNOTATION "rigger/relabelling"

/* While a node changes from one DaemonSet to another, none selects it. Its label then holds this, followed by the id of
 * the variant that it goes to, or by VARIANT_BASE. */
#define VARIANT_HANDOVER "to."
#define VARIANT_BASE "base"
/* A node has a label that starts so while it has the base, although its family has made a variant for it. */
#define VARIANT_DUE_PREFIX "rigger/variant-due."

/* A driver's variant selects on its family's pool label, whose value is this followed by the id. */
#define VARIANT_POOL "variant-"
/* Such a node has two more labels, whose keys are these followed by the family's name. They hold the variant's id and
 * the pool of its base. */
#define VARIANT_DRIVER_KEY "rigger/variant."
#define VARIANT_BASE_POOL_KEY "rigger/variant-base."

/* The watcher gives these marks to a node that is in a handover or due for one. All but the first are followed by the
 * name of a base, and stand for a pod of it or of one of its variants. */
#define MARK_SETTLING "settling"  /* The handover has only just begun. */
#define MARK_POD "pod/"           /* There is such a pod, even if it is being deleted. */
#define MARK_WORKS "works/"       /* Its first container is ready, and it has not replaced another meanwhile. */
#define MARK_OUTDATED "outdated/" /* Its DaemonSet has been given another image since. */

/* Lends the key of the label that a pod template requires to be absent for its variants' sake, or "". */
const char *template_excluded_label(jv template);
/* The template with that requirement for this key in place of any other. With "" it has none. */
must_use jv template_excluding(jv template, const char *key);
/* The merge patch of a pod's `affinity` that gives it the required node affinity of this template. It may be null. */
must_use jv affinity_patch(jv template);
