/* What the validator remembers of one family between commits, and how it calls that family's rules.
 *
 * A family has four rules, which docs/dev/families.md describes. `claim` sums up one resource, and `facts` sums up all
 * claims. `place` decides what one class of nodes gets, and gives each resource a view of that class. `judge` accepts
 * or refuses one resource, given its views. */
#pragma once
#include "validator/claims.h"

struct family_state {
    const char *name;
    jv row;
    struct claims claims;
    jv context;       /* by key, the objects that the kinds file marks as `context` */
    jv claim_errors;  /* by the resource's key, why `claim` has failed */
    jv facts;         /* the result of `facts` without its `byName`, or its error */
    jv facts_by_name; /* that `byName` */
    struct map views; /* for views.h */
    /* By class, what the last run of `place` gave: `for` lists the resources that got a view, `named` says whether
     * those views get the nodes' names, and `rounds` has the labels that each round wanted. `input` is a fingerprint of
     * what it saw. */
    jv placed;
    jv judged;      /* by the resource's key, a fingerprint of what `judge` last saw */
    jv nodeless;    /* the set of the resources whose verdict says `ignoresNodes` */
    struct map due; /* the resources that must be judged again */
};

/* Runs one of the rules `claim`, `facts`, `place` and `judge`. */
must_use jv family_rule(const struct family_state *family, const char *entry, jv input);
