/* Chooses which variant of a base a class of nodes should have.
 *
 * It is the one made of every overlay that selects the nodes, and of their family's variant for them. But a change of
 * variant replaces a pod, so the nodes keep what they have wherever a change would gain nothing or rest on a guess. */
#pragma once
#include "renderer/variants/nodes.h"

struct choice {
    jv variant;   /* This is as base_variant gives it. If it has a fault, the nodes stay as they are. */
    bool due;     /* Their family has a variant for them, which they get only once their pod does not work. */
    bool spared;  /* They have been found to have a pod that works, so `variant` is not their family's. */
    bool patient; /* No edit is known to have caused the change, so no pod may be evicted for it. */
};

/* `id` is that of the variant that the nodes have or are changing to, or "". `served` says that they may have a pod of
 * it or of the base, and `upgraded` that rigger replaces such a pod once it is outdated. */
struct choice choice_for(const struct nodes *nodes, jv base, const char *id, bool served, bool upgraded);
