/* Works out what the stages would do in the end, which can take more than the one pass that they show at a time.
 *
 * The stages keep running under the command, so it can ask them "what if": it sends them a few changed rows, and reads
 * their tables again. Every function here is for a source that source_judge has been called on. */
#pragma once
#include "cli/lib/source.h"

/* Shows the stages these rows of one table, by key, in place of what they had. It returns null or an error. */
must_use jv effects_suppose(struct source *source, const char *table, jv rows);
/* The objects that the resources want, by their keys. */
must_use jv effects_wanted(const struct snapshot *tables);
/* Gives an error, or these fields:
 *   changes    the `change` row of each object, by its key;
 *   restarts   the `forecast` rows, with those of the restarts that follow once nodes have moved;
 *   nodes      for each class whose labels change, the `names` of its nodes and their `change`, `labels`
 *              and `gated`. */
must_use jv effects_gather(struct source *source);
/* Says whether other drivers would restart, or with other templates, if the object with that key had this row. It
 * returns true, false or an error, and leaves the stages as they were. */
must_use jv effects_depend_on(struct source *source, const char *key, jv row);
/* Helm, Argo CD and Flux delete objects after they have applied the others, and rigger acts in between. If it would
 * then evict pods that the plan spares, this notes that the plan cannot know. It returns null or an error. */
must_use jv effects_before_deletions(struct source *source);

/* The key of the DaemonSet that controls the pod of this row, or null. */
must_use jv daemonset_of_pod(jv pod);
