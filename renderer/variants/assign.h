/* Gives one class of nodes its variants: it makes the choice for each base, amends the placement, and notes what
 * follows for the resources. */
#pragma once
#include "common/base/map.h"
#include "renderer/variants/findings.h"

/* A resource whose plan may need variants. */
struct planned {
    jv input, plan;     /* the input of the rule `plan`, and its result */
    jv by_part;         /* its bases, by a fingerprint of their part */
    jv bases;           /* the same in one array */
    uint64_t published; /* a fingerprint of the plan with its variants as it was last published, or 0 */
};

struct resources {
    struct map all;           /* This maps a resource's key to its struct planned. */
    struct map with_operands; /* the same for those with a base that is no driver, which any node may get */
};

/* Gives what the class yields: `occupied` and `matched` as in struct census, and `findings` by the resource's key. Only
 * the resources of the nodes' family are looked at. */
must_use jv assign_variants(struct nodes *nodes, const struct resources *resources);
