#include "common/stage/packed.h"

#include "common/base/map.h"

#include <stdlib.h>

/* JSON text has no control character of this kind. In a pattern it stands for a value, and it ends each value. */
#define GAP "\1"

struct packed {
    struct entry *pattern;
    char values[];
};

static struct map patterns; /* This maps a pattern to a size_t that counts its objects. */

static bool is_own(struct span field, const char *const *own_fields)
{
    while (*own_fields && !span_is(field, *own_fields))
        own_fields++;
    return *own_fields;
}

struct packed *packed_make(struct span object, const char *const *own_fields)
{
    scoped_buffer pattern = {0};
    scoped_buffer values = {0};
    const char *from = object.at;
    for (struct span rest = object, field, value; json_next(&rest, &field, &value);) {
        if (!is_own(field, own_fields))
            continue;
        buffer_add(&pattern, from, (size_t)(value.at - from));
        buffer_add_text(&pattern, GAP);
        buffer_add(&values, value.at, value.length);
        buffer_add_text(&values, GAP);
        from = value.at + value.length;
    }
    buffer_add(&pattern, from, (size_t)(object.at + object.length - from));
    struct packed *packed = allocate(sizeof *packed + values.length + 1);
    if (values.length)
        memcpy(packed->values, values.bytes, values.length);
    packed->pattern = map_add(&patterns, pattern.bytes);
    if (!packed->pattern->value)
        packed->pattern->value = allocate(sizeof(size_t));
    ++*(size_t *)packed->pattern->value;
    return packed;
}

/* Adds the text up to the next gap, and returns what follows that, or NULL if there is no gap. */
static const char *write_to_gap(struct buffer *out, const char *text)
{
    const char *gap = strchrnul(text, *GAP);
    buffer_add(out, text, (size_t)(gap - text));
    return *gap ? gap + 1 : NULL;
}

void packed_write(struct buffer *out, const struct packed *packed)
{
    const char *pattern = packed->pattern->key, *values = packed->values;
    while ((pattern = write_to_gap(out, pattern)) && values)
        values = write_to_gap(out, values);
}

void packed_free(struct packed *packed)
{
    if (packed && --*(size_t *)packed->pattern->value == 0)
        free(map_remove(&patterns, packed->pattern->key));
    free(packed);
}
