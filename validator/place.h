/* Runs the rule `place` for a class of nodes, and publishes the result as a `placement` row.
 *
 * The row lists only the labels and annotations that differ from what the class has. The rule also gives each resource
 * a view of the class, such as the pool that it belongs to, and these are kept for `judge`. */
#pragma once
#include "validator/family.h"

/* Publishes the class's placement, or takes it back if the class is gone. */
void place_class(struct family_state *family, const char *id);
void unplace_class(struct family_state *family, const char *id);
/* Tells the resources with a named view of the class that a node has joined or left it. */
void place_move_node(struct family_state *family, const char *id, const char *node, bool joins);
