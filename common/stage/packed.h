/* Keeps JSON objects that are mostly alike in little memory, as the rows of a DaemonSet's pods are.
 *
 * An object's text is taken apart into the values of the fields that are its own, and a pattern with all the rest. The
 * objects that have the same pattern share it. */
#pragma once
#include "common/format/json.h"

struct packed;

/* `own_fields` ends with NULL. */
struct packed *packed_make(struct span object, const char *const *own_fields);
/* Adds the text that it was made from. */
void packed_write(struct buffer *out, const struct packed *packed);
void packed_free(struct packed *packed); /* NULL is ignored. */
