/* One class of nodes as one family sees it, while the renderer decides on its variants and amends its placement. */
#pragma once
#include "common/base/value.h"

struct nodes {
    jv family, class; /* These rows are lent. */
    jv placement;     /* It starts as the validator's row, or null. */
    jv labels;        /* These are the class's labels once the validator's have been written. */
};

struct nodes nodes_open(jv family, jv class, jv placement);
void nodes_close(struct nodes *nodes);

/* Lends the value that the nodes have for a label now, or "". */
const char *nodes_label(const struct nodes *nodes, const char *key);
/* Whether the watcher has given them the mark that is `start` followed by `name`. */
bool nodes_marked(const struct nodes *nodes, const char *start, const char *name);
/* Whether that label keeps an operand off them only for a while: it has the value of a pause, or is one that the family
 * awaits and they lack. */
bool nodes_paused_by(const struct nodes *nodes, jv key);

/* The family's `data.variants` has lists of shell patterns. */
bool any_pattern_matches(jv patterns, const char *text);

/* These ask in the placement for a label to have a value, at once or when the planner has emptied the node. An empty
 * value removes the label. A placement lists only what differs from the class. */
void nodes_set_label(struct nodes *nodes, const char *key, const char *value);
void nodes_gate_label(struct nodes *nodes, const char *key, const char *value);
