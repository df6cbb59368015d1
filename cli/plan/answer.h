/* Turns the tables that the stages have made into the plan, as `-o json` prints it.
 *
 * On the way it puts to the API server, as dry runs, the questions that the stages cannot answer. What it could not
 * find out is in the answer too: under `unknown` if a gate must not pass without it, and otherwise
 * under `unchecked`. */
#pragma once
#include "cli/lib/source.h"

/* `source` must have been judged. `before` holds what --from names, and is empty without that flag. The result is the
 * answer or an error. */
must_use jv answer_from(struct source *source, const struct source *before);
