/* Joins the rows of `rigger watch --inventory` into what each node offers and has given out, for `fleet` and `why`.
 *
 * It counts as the scheduler does. A pod holds its requests from when it has a node until it has succeeded or failed,
 * also while it starts or is being deleted. A claim holds its devices for as long as it is allocated.
 *
 * The operator's own recording has no such rows. Its nodes are then taken from the tables `node` and `class`, and
 * nothing is known of their use. */
#pragma once
#include "cli/lib/snapshot.h"

struct gpu_node {
    const char *name;
    jv facts;     /* This is its `offer` row, without the labels. */
    char *labels; /* They are a JSON object, which is too large to parse for each node. */
    jv requested; /* It has the sum of its pods' requests for each resource, and their number as `pods`. */
    jv holders;   /* It maps the key of each pod that holds an extended resource to its requests. */
    /* These are its DRA devices. Each is as in its `slice` row, with its `driver`, and the keys of the `claims` that
     * hold it. */
    jv devices;
    jv health; /* This is its row of the table `health`. */
};

struct inventory {
    const struct snapshot *rows;   /* It has the inventory's tables. */
    const struct snapshot *tables; /* It has those of the stages. */
    struct map nodes;              /* It maps a name to a struct gpu_node, in the order of the names. */
    jv waiting;                    /* It has the rows of the pods that have no node, by key. */
    jv unplaced;                   /* These are the DRA devices that belong to no one node. */
    bool knows_pods, knows_claims;
    bool misses_slices;    /* The cluster may use DRA, and its devices could not be read. */
    jv unread;             /* It has a sentence for each thing that is not known. */
    jv denied;             /* These are those of them that the cluster refused or failed to tell. */
    jv objects, described; /* device-rules.c keeps its work here. */
};

void inventory_read(struct inventory *inventory, const struct snapshot *rows, const struct snapshot *tables);
void inventory_free(struct inventory *inventory);
#define scoped_inventory __attribute__((cleanup(inventory_free))) struct inventory

/* Whether a table is one of the inventory's, which the stages have no use for. */
bool inventory_has_table(const char *table);
/* Whether the watcher has yet to finish its first lists for the inventory. */
bool inventory_is_listing(const struct snapshot *rows);
/* Whether the tables of the stages have a DeviceClass, without which DRA is not in use. */
bool inventory_knows_of_dra(const struct snapshot *tables);
/* Returns why a kind, as keyed in the table `inventory`, could not be listed. It is null if it was. */
must_use jv inventory_obstacle(const struct snapshot *rows, const char *kind);
/* Returns as much of an `offer` row as a row of the table `node` tells. */
must_use jv inventory_offer_of(jv node_row);

struct span gpu_node_labels(const struct gpu_node *node);
must_use jv gpu_node_label(const struct gpu_node *node, const char *key); /* null if it lacks the label */
bool gpu_node_has_labels(const struct gpu_node *node, jv wanted);
/* Lends the first of the node's signals that is more than a note, or null. With `of_all`, only one counts that puts all
 * of its GPUs in doubt, and not one that its numbers show. */
jv gpu_node_fault(const struct gpu_node *node, bool of_all);
/* Returns who has taken the node out of service: "repair", "upgrade", "other", or NULL if nobody has. */
const char *gpu_node_maintainer(const struct inventory *inventory, const struct gpu_node *node);

/* Whether a resource name is a device plugin's, and not one of Kubernetes' own. */
bool is_extended_resource(const char *name);
/* Whether a DRA device has a taint that keeps claims away. */
bool device_is_tainted(jv device);
