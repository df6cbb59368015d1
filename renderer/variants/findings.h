/* Gathers, class by class, what the variants add to each resource's plan, and then adds it.
 *
 * A variant is kept for as long as a node has its label, even if nothing calls for it any more. A base keeps off the
 * variants' nodes for as long as any has that label or is to get it. */
#pragma once
#include "renderer/variants/choice.h"

/* One resource's findings start as null. */
void findings_add_choice(jv *findings, jv base, const struct choice *choice);
/* Notes that the base must keep off the nodes that have its label. */
void findings_add_split(jv *findings, jv base);
/* Notes one fact of a base or variant, for the status. With "expected", it should have a pod. With "awaited", nodes are
 * on their way to it. With "shared", it merely shares the nodes of its operand with others. */
void findings_add_fact(jv *findings, const char *daemonset, const char *fact);

/* What is known of all resources and classes together. */
struct census {
    jv occupied; /* the set of the ids of the variants whose label some node has */
    jv matched;  /* the set of the overlays that select a node of an operand, as NAMESPACE/NAME */
};

/* Gives the plan with the parts of its variants, and with what must be kept, removed and said for their sake. `bases`
 * are all of the resource's, and `uid` is its UID. */
must_use jv findings_applied(jv findings, const struct census *census, jv plan, jv bases, jv uid);
must_use jv overlay_identity(jv overlay); /* NAMESPACE/NAME */
