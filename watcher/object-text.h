/* Finds the parts of an object in its JSON text. That is much faster than parsing it, and most events need no more. */
#pragma once
#include "common/format/json.h"

/* Each is a span of the object's text, with `at` NULL for a part that the object lacks. */
struct scanned {
    struct span whole, metadata, spec, status;
    struct span name, namespace_name, uid, version, labels, annotations, owners, created, deleted;
};

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Fills `values` with the fields of those names, in one pass. `names` ends with NULL, as NAMES does. */
void scan_fields(struct span object, const char *const *names, struct span *values);
struct scanned scan_object(struct span text);
/* The owner reference of the object's controller, or none. */
struct span scan_controller(const struct scanned *object);
/* A JSON string without its quotes. Escapes are not decoded. For any other value, `at` is NULL. */
struct span scan_unquote(struct span value);
