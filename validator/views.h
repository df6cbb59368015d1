/* The views that `place` has given each resource of a family.
 *
 * Classes with the same view are merged as they come, and so are their nodes. Giving `judge` its views therefore costs
 * as much as there are distinct ones, however many classes and nodes are behind them. A family's views are a map, which
 * starts as {0}. */
#pragma once
#include "common/base/index.h"

extern struct index nodes_by_class;

/* Gives a resource a view of a class, or with null takes it back. With `named`, the view gets the class's nodes. */
void views_set(struct map *views, const char *resource, const char *class, jv view, bool named);
/* Says that a node has joined or left a class of which the resource has a named view. A node that moves must leave
 * first. */
void views_move_node(struct map *views, const char *resource, const char *class, const char *node, bool joins);
/* The resource's distinct views, sorted. It is an error if one of them has an `$error`. */
must_use jv views_of(const struct map *views, const char *resource);
