/* Gives one class of nodes its variants: it makes the choice for each base, amends the placement, and notes what
 * follows for the resources. */
#pragma once
#include "common/base/map.h"
#include "renderer/variants/findings.h"

/* A resource whose plan may need variants. */
struct planned {
    jv input, plan; /* the input of the rule `plan`, and its result */
    jv by_part;     /* its bases, by a fingerprint of their part */
    jv bases;       /* the same in one array */
    jv findings;
    uint64_t published; /* a fingerprint of the plan with its variants as it was last published, or 0 */
};

/* `resources` maps a resource's key to its struct planned. Only those of the nodes' family are looked at. */
void assign_variants(struct nodes *nodes, const struct map *resources, struct census *census);
