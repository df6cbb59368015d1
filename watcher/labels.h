/* Stores each KEY=VALUE pair among the nodes' labels once, together with what the kinds files say of it.
 *
 * A node keeps a four-byte id for each of its labels. So when a new node selector names a label that no class has cared
 * about, the nodes can be regrouped with no request to the API server. */
#pragma once
#include "common/format/json.h"

struct label {
    const char *text;  /* "KEY":"VALUE", as in JSON */
    bool of_class;     /* Its key is under `nodes.labels`, so it decides a node's class. */
    bool own;          /* Its key is under `nodes.own.labels`, so it is in the node's own row. */
    bool asked;        /* A resource's `nodeLabels` gives its key, so it is in the node's own row too. */
    bool workloads;    /* All pods are watched on a node that has it. */
    bool flipped;      /* It has entered or left classes or rows since labels_forget_flips. */
    int selectors;     /* the number of node selectors that name it */
    uint32_t prefixes; /* a bit for each `anyLabel` mark whose prefix it has */
    uint32_t uses;
};

/* Returns the pair's id. `key` lacks its quotes and `value` has them, as json_next gives them. Each call needs a
 * label_release. */
uint32_t label_intern(struct span key, struct span value);
void label_release(uint32_t id);
const struct label *label_at(uint32_t id); /* The pointer is valid until the next label_intern. */
/* Adds true under the name of each mark whose bit is set. */
void labels_add_marks(jv *marks, uint32_t prefixes);

/* Counts a node selector that names the pair: `step` is 1 for a new one, and -1 for one that has gone. */
void label_count_selector(jv key, jv value, int step);
/* The same for a resource that asks to see a label, whatever its value, in the nodes' rows. */
void label_count_key(const char *key, int step);
bool labels_flipped(void); /* whether any label is `flipped` */
void labels_forget_flips(void);
