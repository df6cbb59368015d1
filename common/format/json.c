/* The canonical form of json.h, its hashes, and parsing. The scanner is in json-scan.c. */
#include "common/format/json.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* If the next character must be escaped for JSON or YAML, returns its length in bytes and sets `code`. Otherwise
 * returns 0. */
static size_t unsafe_character(const unsigned char *at, size_t left, unsigned *code)
{
    if (at[0] < 0x20 || at[0] == 0x7f || at[0] == '"' || at[0] == '\\') {
        *code = at[0];
        return 1;
    }
    if (at[0] == 0xc2 && left > 1 && at[1] < 0xa0) {
        *code = at[1];
        return 2;
    }
    if ((at[0] == 0xe2 || at[0] == 0xef) && left > 2) {
        *code = (at[0] & 0xfU) << 12 | (at[1] & 0x3fU) << 6 | (at[2] & 0x3fU);
        return *code == 0x2028 || *code == 0x2029 || *code == 0xfeff || *code >= 0xfffe ? 3 : 0;
    }
    return 0;
}

void json_write_string(struct buffer *out, const char *text, size_t length)
{
    size_t written = 0;
    buffer_add(out, "\"", 1);
    for (size_t at = 0; at < length;) {
        unsigned code = 0;
        unsigned char first = (unsigned char)text[at];
        bool plain = first > '"' && first < 0x7f && first != '\\';
        size_t width = plain ? 0 : unsafe_character((const unsigned char *)text + at, length - at, &code);
        if (!width) {
            at++;
            continue;
        }
        buffer_add(out, text + written, at - written);
        if (code == '"' || code == '\\' || code == '\n')
            buffer_add(out, (char[]){'\\', (char)(code == '\n' ? 'n' : code)}, 2);
        else
            buffer_printf(out, "\\u%04x", code);
        written = at += width;
    }
    buffer_add(out, text + written, length - written);
    buffer_add(out, "\"", 1);
}

static void write_number(struct buffer *out, double number)
{
    char text[40] = "null";
    if (fabs(number) < 0x1p63 && number == floor(number)) {
        snprintf(text, sizeof text, "%lld", (long long)number);
    } else if (isfinite(number)) {
        for (int digits = 15; digits <= 17 && strtod(text, NULL) != number; digits++)
            snprintf(text, sizeof text, "%.*g", digits, number);
    }
    buffer_add_text(out, text);
}

struct field {
    const char *name;
    jv key, value;
};

static int by_name(const void *left, const void *right)
{
    return strcmp(((const struct field *)left)->name, ((const struct field *)right)->name);
}

static void write_object(struct buffer *out, jv object)
{
    struct field few[16];
    size_t count = 0, size = (size_t)size_of(object);
    struct field *fields = size <= sizeof few / sizeof *few ? few : allocate(size * sizeof *fields);
    bool sorted = true;
    each_field (key, value, object) {
        fields[count] = (struct field){jv_string_value(key), key, value};
        sorted = sorted && (count == 0 || by_name(&fields[count - 1], &fields[count]) < 0);
        count++;
    }
    if (!sorted)
        qsort(fields, count, sizeof *fields, by_name);
    buffer_add(out, "{", 1);
    for (size_t i = 0; i < count; i++) {
        buffer_add(out, ",", i > 0);
        json_write(out, fields[i].key);
        buffer_add(out, ":", 1);
        json_write(out, fields[i].value);
    }
    buffer_add(out, "}", 1);
    if (fields != few)
        free(fields);
}

static void write_array(struct buffer *out, jv array)
{
    buffer_add(out, "[", 1);
    for (int i = 0, size = size_of(array); i < size; i++) {
        buffer_add(out, ",", i > 0);
        json_write(out, peek_item(array, i));
    }
    buffer_add(out, "]", 1);
}

void json_write(struct buffer *out, jv value)
{
    jv_kind kind = jv_get_kind(value);
    if (kind == JV_KIND_STRING)
        json_write_string(out, jv_string_value(value), (size_t)size_of(value));
    else if (kind == JV_KIND_OBJECT)
        write_object(out, value);
    else if (kind == JV_KIND_ARRAY)
        write_array(out, value);
    else if (kind == JV_KIND_NUMBER)
        write_number(out, jv_number_value(value));
    else
        buffer_add_text(out, kind == JV_KIND_TRUE ? "true" : kind == JV_KIND_FALSE ? "false" : "null");
}

jv json_text(jv value)
{
    scoped_buffer text = {0};
    json_write(&text, value);
    return jv_string_sized(text.bytes, (int)text.length);
}

jv json_parse(const char *text, size_t length)
{
    const char *past = length && length <= INT_MAX ? json_skip(text, text + length) : NULL;
    /* libjq would accept a NUL after a number. */
    if (!past || memchr(text, 0, length) || json_has_stray_string((struct span){text, (size_t)(past - text)}))
        return fail("not JSON: malformed, cut short, or nested more than %d deep", JSON_MAX_DEPTH);
    for (const char *at = past; at < text + length; at++) {
        if (!strchr(" \t\r\n", *at))
            return fail("not JSON: more text follows the value");
    }
    /* Not jv_parse_sized, whose message repeats the text: that may be secret, and need not end in a NUL. */
    jv_parser *parser = jv_parser_new(0);
    jv_parser_set_buf(parser, text, (int)(past - text), 0);
    scoped jv value = jv_parser_next(parser);
    jv_parser_free(parser);
    return failed(value) ? value_error("not JSON", value) : value_take(&value);
}

jv json_value(struct span text)
{
    bool plain = text.length >= 2 && *text.at == '"' && !memchr(text.at, '\\', text.length) &&
                 memchr(text.at + 1, '"', text.length - 1) == text.at + text.length - 1;
    if (plain)
        return jv_string_sized(text.at + 1, (int)text.length - 2);
    scoped jv value = text.at ? json_parse(text.at, text.length) : jv_null();
    return failed(value) ? jv_null() : value_take(&value);
}

jv json_string(struct span text)
{
    scoped jv value = text.length && *text.at == '"' ? json_value(text) : jv_null();
    return is_string(value) ? value_take(&value) : jv_string("");
}

uint64_t hash_bytes(const void *bytes, size_t length)
{
    const unsigned char *at = bytes;
    uint64_t hash = 0xcbf29ce484222325U; /* FNV-1a; stored in annotations, so it must never change */
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ at[i]) * 0x100000001b3U;
    return hash;
}

uint64_t hash_value(jv value)
{
    scoped_buffer text = {0};
    json_write(&text, value);
    return hash_bytes(text.bytes, text.length);
}

jv hash_text(uint64_t hash)
{
    return jv_string_fmt("%016" PRIx64, hash);
}
