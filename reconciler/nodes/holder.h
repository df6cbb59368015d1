/* Which family holds a node. A node has one holder at a time, and only the holder may write to it.
 *
 * A family holds a node from when it reserves a slot until it has lifted its cordon. This is read from the node alone,
 * so it survives a restart. Two families cannot both take a node, because a node has one step at a time, and each patch
 * is conditional on the state labels of all families. */
#pragma once
#include "reconciler/nodes/families.h"

/* This is the holder of a node that is being repaired. */
#define REPAIR_HOLDER "repair"

/* The holder's name, or NULL if the node is free. It may name a family that is no longer served. */
const char *holder_of(jv node_row);
/* Gives "its repair" or "its FAMILY upgrade". */
must_use jv holder_phrase(const char *holder);
/* A family other than this one that has cordoned the node and is not done, or NULL. That happens when rigger takes over
 * from two operators, and the families then finish one after the other. */
const struct family *holder_next(const struct family *family, jv node_row);
