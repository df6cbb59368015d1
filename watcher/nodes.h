/* Keeps the `node` and `class` tables.
 *
 * Nodes that agree on all that rules look at share a class, so a rule runs once for each class and not for each node.
 * A node's row has only what is its own. One node's event must cost the same however many nodes there are. */
#pragma once
#include "watcher/reflector.h"

extern const struct sink node_sink;

/* Counts an object that now gives the node a mark, with a `step` of 1, or no longer does, with -1. The node need not
 * exist. */
void node_count_mark(const char *name, const char *mark, int step);
/* Call this when a family that has `nodes.info` has come or gone. */
void nodes_publish_all(void);
/* Has the node's row made again before the next commit, because something that it depends on has changed. */
void node_review(const char *name);
/* Says that a pod on the node has come, changed or gone. The name may be NULL. */
void node_note_pod(const char *name);
/* Publishes again the nodes that are to be reviewed, and those that are concerned by a change in what resources select
 * or ask to see. */
void nodes_settle(void);
