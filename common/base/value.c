#include "common/base/value.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { KEYS_KEPT = 509, KEPT_KEY_BYTES = 64 };

jv value_take(jv *variable)
{
    jv value = *variable;
    *variable = jv_null();
    return value;
}

void value_replace(jv *variable, jv next)
{
    jv_free(*variable);
    *variable = next;
}

jv fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    jv message = jv_string_vfmt(format, arguments);
    va_end(arguments);
    return jv_invalid_with_msg(message);
}

jv value_message(jv cause)
{
    jv message = failed(cause) ? jv_invalid_get_msg(jv_copy(cause)) : jv_copy(cause);
    return is_string(message) ? message : jv_dump_string(message, 0);
}

jv value_error(const char *context, jv cause)
{
    scoped jv message = value_message(cause);
    return fail("%s: %s", context, text_of(message));
}

/* Returns a key as a string. libjq finds a field only by one of its own strings, and making and hashing that costs more
 * than the search. Most keys are literals, so the string that was last made from each address is kept. */
static jv key_string(const char *key)
{
    static _Thread_local jv made[KEYS_KEPT];
    jv *kept = &made[(uintptr_t)key % KEYS_KEPT];
    if (is_string(*kept) && strcmp(jv_string_value(*kept), key) == 0)
        return jv_copy(*kept);
    if (strnlen(key, KEPT_KEY_BYTES) == KEPT_KEY_BYTES)
        return jv_string(key);
    value_replace(kept, jv_string(key));
    return jv_copy(*kept);
}

/* Gives up the reference to a value that its container still holds. */
static jv lent(jv owned)
{
    bool absent = failed(owned);
    jv_free(owned);
    return absent ? jv_null() : owned;
}

jv peek_keys(jv value, const char *const *keys)
{
    for (; *keys; keys++) {
        if (!is_object(value))
            return jv_null();
        value = lent(jv_object_get(jv_copy(value), key_string(*keys)));
    }
    return value;
}

jv peek_field(jv object, jv key)
{
    return is_object(object) && is_string(key) ? lent(jv_object_get(jv_copy(object), jv_copy(key))) : jv_null();
}

jv peek_item(jv array, int index)
{
    return is_array(array) ? lent(jv_array_get(jv_copy(array), index)) : jv_null();
}

const char *text_of(jv value)
{
    return is_string(value) ? jv_string_value(value) : "";
}

double number_of(jv value)
{
    return is_number(value) ? jv_number_value(value) : 0;
}

int size_of(jv value)
{
    jv_kind kind = jv_get_kind(value);
    if (kind == JV_KIND_ARRAY)
        return jv_array_length(jv_copy(value));
    if (kind == JV_KIND_OBJECT)
        return jv_object_length(jv_copy(value));
    return kind == JV_KIND_STRING ? jv_string_length_bytes(jv_copy(value)) : 0;
}

bool same(jv left, jv right)
{
    return jv_equal(jv_copy(left), jv_copy(right));
}

bool same_text(const char *left, const char *right)
{
    return left && right ? strcmp(left, right) == 0 : left == right;
}

bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool is_among(const char *word, const char *words)
{
    size_t length = strcspn(word, " ");
    for (const char *at = words; length && !word[length] && (at = strstr(at, word)); at++) {
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    }
    return false;
}

bool has_text(jv array, const char *text)
{
    each_item (item, array) {
        if (is_string(item) && same_text(text_of(item), text))
            return true;
    }
    return false;
}

bool nests_deeper(jv value, int levels)
{
    if (levels < 0)
        return true;
    if (is_string(value))
        return false;
    each_item (item, value) {
        if (nests_deeper(item, levels - 1))
            return true;
    }
    each_field (key, item, value) {
        if (nests_deeper(item, levels - 1))
            return true;
    }
    return false;
}

jv sorted_keys(jv object)
{
    return is_object(object) ? jv_keys(jv_copy(object)) : jv_array();
}

void put_keys(jv *object, jv item, const char *const *keys)
{
    if (!is_object(*object))
        value_replace(object, jv_object());
    if (keys[1]) {
        /* Taken out first, so that it has one owner and is not copied. */
        jv child = copy_at(*object, keys[0]);
        *object = jv_object_set(*object, key_string(keys[0]), jv_null());
        put_keys(&child, item, keys + 1);
        item = child;
    }
    *object = jv_object_set(*object, key_string(keys[0]), item);
}

void drop_keys(jv *object, const char *const *keys)
{
    if (!is_object(*object) || !keys[0])
        return;
    if (!keys[1]) {
        *object = jv_object_delete(*object, key_string(keys[0]));
    } else if (is_object(peek(*object, keys[0]))) {
        jv child = copy_at(*object, keys[0]);
        drop_keys(&child, keys + 1);
        put(object, child, keys[0]);
    }
}

void push(jv *array, jv item)
{
    if (!is_array(*array))
        value_replace(array, jv_array());
    *array = jv_array_append(*array, item);
}

void push_at(jv *object, const char *key, jv item)
{
    scoped jv name = key_string(key);
    jv array = jv_copy(peek_field(*object, name));
    put(object, jv_null(), key); /* With one owner, the array is not copied. */
    push(&array, item);
    *object = jv_object_set(*object, value_take(&name), array);
}

jv object_from(const char *first_key, ...)
{
    jv object = jv_object();
    va_list arguments;
    va_start(arguments, first_key);
    for (const char *key = first_key; key; key = va_arg(arguments, const char *))
        object = jv_object_set(object, key_string(key), va_arg(arguments, jv));
    va_end(arguments);
    return object;
}

bool value_next_item(jv array, jv *cursor, jv *item)
{
    if (!is_array(array))
        return false;
    int index = (int)jv_number_value(*cursor);
    if (index >= jv_array_length(jv_copy(array)))
        return false;
    *item = lent(jv_array_get(jv_copy(array), index));
    *cursor = jv_number(index + 1);
    return true;
}

bool value_next_field(jv object, jv *cursor, jv *key, jv *item)
{
    if (!is_object(object))
        return false;
    int at = is_null(*cursor) ? jv_object_iter(object) : jv_object_iter_next(object, (int)jv_number_value(*cursor));
    if (!jv_object_iter_valid(object, at))
        return false;
    *key = lent(jv_object_iter_key(object, at));
    *item = lent(jv_object_iter_value(object, at));
    *cursor = jv_number(at);
    return true;
}
