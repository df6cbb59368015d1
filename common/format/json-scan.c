/* The scanner of json.h: it finds where values end, and builds nothing. */
#include "common/format/json.h"

#include "common/format/json-blocks.h"

#include <string.h>

static bool is_space(char character)
{
    return character == ' ' || character == '\n' || character == '\t' || character == '\r';
}

static const char *skip_space(const char *at, const char *end)
{
    while (at < end && is_space(*at))
        at++;
    return at;
}

static const char *skip_string(const char *quote, const char *end)
{
    for (const char *at = quote + 1; at < end && (at = memchr(at, '"', (size_t)(end - at))); at++) {
        const char *before = at;
        while (before[-1] == '\\')
            before--;
        if ((at - before) % 2 == 0)
            return at + 1;
    }
    return NULL;
}

static const char *skip_word(const char *start, const char *end)
{
    const char *at = start;
    while (at < end && !is_space(*at) && !strchr(",:]}[{\"", *at))
        at++;
    return at > start ? at : NULL;
}

static const char *skip_container(const char *at, const char *end)
{
    struct json_place place = {0};
    for (int depth = 0; at < end;) {
        struct json_block block = json_block_read(&place, at, end);
        const char *bracket = NULL;
        each_marked_byte (bracket, at, block.brackets) {
            depth += *bracket == '{' || *bracket == '[' ? 1 : -1;
            if (depth == 0 || depth > JSON_MAX_DEPTH)
                return depth == 0 ? bracket + 1 : NULL;
        }
        at += block.length;
    }
    return NULL;
}

const char *json_skip(const char *at, const char *end)
{
    at = skip_space(at, end);
    if (at >= end)
        return NULL;
    if (*at == '{' || *at == '[')
        return skip_container(at, end);
    return *at == '"' ? skip_string(at, end) : skip_word(at, end);
}

static bool follows_separator(const char *start, const char *quote)
{
    while (quote > start && is_space(quote[-1]))
        quote--;
    return quote == start || quote[-1] == ':' || quote[-1] == ',' || quote[-1] == '{' || quote[-1] == '[';
}

bool json_has_stray_string(struct span text)
{
    struct json_place place = {0};
    for (const char *at = text.at, *end = at + text.length; at < end;) {
        struct json_block block = json_block_read(&place, at, end);
        const char *quote = NULL;
        each_marked_byte (quote, at, block.opening_quotes) {
            if (!follows_separator(text.at, quote))
                return true;
        }
        if (block.stray_backslashes)
            return true;
        at += block.length;
    }
    return false;
}

bool json_next(struct span *rest, struct span *key, struct span *value)
{
    if (!rest->at)
        return false;
    const char *end = rest->at + rest->length;
    const char *at = skip_space(rest->at, end);
    if (at == end || (*at != '{' && *at != '[' && *at != ','))
        return false;
    at = skip_space(at + 1, end);
    const char *past = json_skip(at, end);
    if (!past)
        return false;
    const char *colon = skip_space(past, end);
    *key = (struct span){0};
    if (*at == '"' && colon < end && *colon == ':') {
        *key = (struct span){at + 1, (size_t)(past - at) - 2};
        at = skip_space(colon + 1, end);
        past = json_skip(at, end);
        if (!past)
            return false;
    }
    *value = (struct span){at, (size_t)(past - at)};
    *rest = (struct span){past, (size_t)(end - past)};
    return true;
}

bool json_next_item(struct span *rest, struct span *item)
{
    struct span key;
    return json_next(rest, &key, item);
}

struct span json_field(struct span object, const char *key)
{
    for (struct span name, value; json_next(&object, &name, &value);) {
        if (span_is(name, key))
            return value;
    }
    return (struct span){0};
}

bool span_mentions(struct span span, const char *text)
{
    return span.at && memmem(span.at, span.length, text, strlen(text));
}
