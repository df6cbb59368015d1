/* Shows what Kubernetes' garbage collector would delete along with the resources that a change deletes. */
#pragma once
#include "cli/lib/source.h"

/* Must be called once `source` is judged. It adds a `change` row for each object that loses its last owner. */
void garbage_collect(struct source *source);
