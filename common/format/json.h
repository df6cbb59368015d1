/* Writes, hashes and reads JSON text.
 *
 * rigger writes its own canonical form, because versions of libjq print numbers differently and hashes of this text are
 * stored in the cluster. Neither the form nor the hash may ever change. The scanner finds a field in a text without
 * parsing the rest, which is far quicker for a large row. */
#pragma once
#include "common/base/buffer.h"
#include "common/base/value.h"

#include <string.h>

enum { JSON_MAX_DEPTH = 100 };

/* Writes the canonical form: sorted keys, no spaces, and whole numbers without a point. A YAML parser reads it
 * correctly too. */
void json_write(struct buffer *out, jv value);
void json_write_string(struct buffer *out, const char *text, size_t length);
must_use jv json_text(jv value); /* the same, as a string */
/* Returns the value, or an error. A value that nests deeper than JSON_MAX_DEPTH is an error too. */
must_use jv json_parse(const char *text, size_t length);

uint64_t hash_bytes(const void *bytes, size_t length);
uint64_t hash_value(jv value);        /* of the canonical form */
must_use jv hash_text(uint64_t hash); /* 16 hex digits */

/* A piece of a text that something else owns. A span whose `at` is NULL stands for no value, and is called none. */
struct span {
    const char *at;
    size_t length;
};

/* The bytes of a string, which are lent. For any other value it is none. */
static inline struct span span_of_string(jv value)
{
    return is_string(value) ? (struct span){text_of(value), (size_t)size_of(value)} : (struct span){0};
}

/* Returns the end of the value that starts at `at`, after any white space. It is NULL if the value is cut short or too
 * deep. Nothing else is checked. */
const char *json_skip(const char *at, const char *end);
/* Whether a string starts where none may. libjq 1.6 refuses such a text, but leaks the string. */
bool json_has_stray_string(struct span text);
/* Steps through an object or an array. At the start, `*rest` is all of its text. `key` lacks its quotes and keeps its
 * escapes, and is none for an array. Returns false at the end and on bad text. */
bool json_next(struct span *rest, struct span *key, struct span *value);
bool json_next_item(struct span *rest, struct span *item); /* the same for an array */
struct span json_field(struct span object, const char *key);
bool span_mentions(struct span span, const char *text);
must_use jv json_value(struct span text);  /* parses it; null for none and for bad text */
must_use jv json_string(struct span text); /* the same, but "" unless it is a string */
/* As json_value, and far quicker for a text that has come lately. Only the thread that runs the loop may call it. */
must_use jv json_value_recent(struct span text);
#define json_at(object, key) json_value(json_field(object, key))

/* This is inline so that the compiler knows the length of a literal text. */
static inline bool span_is(struct span span, const char *text)
{
    return span.at && span.length == strlen(text) && memcmp(span.at, text, span.length) == 0;
}
