/* Finds the objects that a change deletes, and shows their deletion to the stages as the cluster would.
 *
 * An object goes if --delete names it, if --prune is given and the files lack it, or if it belongs to a rendered
 * release that now lacks it. A mark that tells Helm, Argo CD or Flux to keep it is honoured. Objects that rigger makes
 * are never among these, since what becomes of them is the stages' answer. */
#pragma once
#include "cli/plan/proposal.h"

/* Must be called once `source` is read, and before it is judged. It fills `source->deleted`, and returns null or an
 * error. */
must_use jv deletions_apply(const struct proposal *proposal, struct source *source, const struct source *before);

/* Returns the keys of those of the rows, by key, that the rendered releases among the inputs would delete. */
must_use jv deletions_by_releases(jv rows, jv inputs);
