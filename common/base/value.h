/* Makes libjq's JSON values, of the type jv, safe to own, to read and to report errors with.
 *
 * libjq's own functions consume nearly every value that they are given. Ours borrow their arguments and return a value
 * that the caller owns, unless they say that they consume or lend. An error is an invalid jv with a message. The
 * accessors here take a value of any kind and never abort. Reference counts are not atomic, so a value must stay on one
 * thread. */
#pragma once
#include <jv.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define must_use __attribute__((warn_unused_result))
#define printf_like(at) __attribute__((format(printf, at, (at) + 1)))

static inline void value_drop(jv *variable)
{
    jv_free(*variable);
}
/* A `scoped` variable is freed when it goes out of scope. Initialise it where it is declared. */
#define scoped __attribute__((cleanup(value_drop)))

/* Moves the value out and leaves null behind. */
jv value_take(jv *variable);
/* Frees what the variable holds and stores `next`, which is consumed. */
void value_replace(jv *variable, jv next);

/* A new error with this message. */
must_use jv fail(const char *format, ...) printf_like(1);
/* A new error that reads "CONTEXT: CAUSE". The cause is an error or any other value. */
must_use jv value_error(const char *context, jv cause);
/* The text of an error, or of any other value, as a string. */
must_use jv value_message(jv cause);
static inline bool failed(jv value)
{
    return !jv_is_valid(value);
}

static inline bool is_null(jv value)
{
    return jv_get_kind(value) == JV_KIND_NULL;
}
static inline bool is_string(jv value)
{
    return jv_get_kind(value) == JV_KIND_STRING;
}
static inline bool is_number(jv value)
{
    return jv_get_kind(value) == JV_KIND_NUMBER;
}
static inline bool is_array(jv value)
{
    return jv_get_kind(value) == JV_KIND_ARRAY;
}
static inline bool is_object(jv value)
{
    return jv_get_kind(value) == JV_KIND_OBJECT;
}
static inline bool is_true(jv value)
{
    return jv_get_kind(value) == JV_KIND_TRUE;
}

/* peek(value, "a", "b") is value.a.b, or null if that is absent. The peek functions lend: the result is valid while the
 * container is alive and unchanged, and must not be freed. copy_at gives an owned value. */
jv peek_keys(jv value, const char *const *keys);
#define peek(value, ...) peek_keys(value, (const char *const[]){__VA_ARGS__, NULL})
jv peek_field(jv object, jv key);
jv peek_item(jv array, int index);
const char *text_of(jv value); /* "" unless a string */
double number_of(jv value);    /* 0 unless a number */
#define text_at(value, ...) text_of(peek(value, __VA_ARGS__))
#define number_at(value, ...) number_of(peek(value, __VA_ARGS__))
#define true_at(value, ...) is_true(peek(value, __VA_ARGS__))
#define copy_at(value, ...) jv_copy(peek(value, __VA_ARGS__))

int size_of(jv value); /* the number of items, fields or bytes; 0 for other kinds */
bool same(jv left, jv right);
bool same_text(const char *left, const char *right); /* NULL equals only NULL */
bool starts_with(const char *text, const char *prefix);
bool is_among(const char *word, const char *words); /* `words` has a space between each two. */
bool has_text(jv array, const char *text);
bool nests_deeper(jv value, int levels);
must_use jv sorted_keys(jv object); /* [] unless an object */

/* These change a variable in place, and consume `item`. If the variable, or anything on the path, is not a container of
 * the right kind, `put` and `push` replace it with an empty one. */
void put_keys(jv *object, jv item, const char *const *keys);
#define put(object, item, ...) put_keys(object, item, (const char *const[]){__VA_ARGS__, NULL})
void drop_keys(jv *object, const char *const *keys);
#define drop(object, ...) drop_keys(object, (const char *const[]){__VA_ARGS__, NULL})
void push(jv *array, jv item);
void push_at(jv *object, const char *key, jv item); /* onto the array under that key */

/* object_of("a", jv_true(), "b", jv_string("x")): consumes the values. */
must_use jv object_from(const char *first_key, ...);
#define object_of(...) object_from(__VA_ARGS__, (const char *)NULL)

/* These loops lend each key and item. They run zero times over a value of another kind. The container is evaluated more
 * than once, and must not change meanwhile. */
#define each_item(item, array) \
    for (jv item = jv_number(0), item##_at = item; value_next_item(array, &item##_at, &item);)
#define each_field(key, item, object) \
    for (jv key = jv_null(), item = key, key##_at = key; value_next_field(object, &key##_at, &key, &item);)
bool value_next_item(jv array, jv *cursor, jv *item);
bool value_next_field(jv object, jv *cursor, jv *key, jv *item);
