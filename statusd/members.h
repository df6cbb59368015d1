/* Lists a resource's nodes, for a family whose status has an entry for each.
 *
 * A class is a resource's if its placement has `member: {of: KEY, ...}`. The family's `data.members` names the labels
 * and annotations of a node's own that its rule reads, and a `kind` whose objects are named after nodes. Nothing is
 * kept for other families' nodes. */
#pragma once
#include "common/base/map.h"

/* Follows the tables. It must run before census_on_commit, as it asks which class a node was in. */
void members_on_commit(void);
/* Returns the keys of the resources whose nodes have changed in this commit. The caller clears the map. */
struct map members_take_changed(void);
/* By the name of each of the resource's nodes: the placement's `member`, with `object`. A node that has any
 * of the `labels` and `annotations` also has those, `notReady` and `bootID`. It is null without `data.members`. */
must_use jv members_of(const char *key, jv family);
