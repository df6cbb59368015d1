#include "watcher/splitter.h"
#include <string.h>

static bool keep_bytes(struct splitter *splitter, struct buffer *into, const char *from, const char *to)
{
    if (into->length + (size_t)(to - from) > OBJECT_MAX_BYTES) {
        splitter->fault = "an object is larger than 16 MiB";
        return false;
    }
    buffer_add(into, from, (size_t)(to - from));
    return true;
}

/* Hands over the piece that consists of the kept bytes and these. */
static bool hand_over(struct splitter *splitter, const char *from, const char *to)
{
    if (!splitter->piece.length)
        return from == to || splitter->take((struct span){from, (size_t)(to - from)}, splitter->data);
    if (!keep_bytes(splitter, &splitter->piece, from, to))
        return false;
    bool go_on = splitter->take((struct span){splitter->piece.bytes, splitter->piece.length}, splitter->data);
    buffer_free(&splitter->piece);
    return go_on;
}

bool split_lines(struct splitter *splitter, const char *bytes, size_t length)
{
    const char *end = bytes + length;
    for (const char *newline; (newline = memchr(bytes, '\n', (size_t)(end - bytes))); bytes = newline + 1) {
        if (!hand_over(splitter, bytes, newline))
            return false;
    }
    return bytes == end || keep_bytes(splitter, &splitter->piece, bytes, end);
}

static bool opens_items(const struct buffer *envelope)
{
    static const char key[] = "\"items\"";
    size_t length = envelope->length;
    while (length && strchr("[: \t\r\n", envelope->bytes[length - 1]))
        length--;
    return length >= strlen(key) && memcmp(envelope->bytes + length - strlen(key), key, strlen(key)) == 0;
}

/* Depth 1 is the list's own fields, 2 is between its items, and more is inside an item. `*from` is the first byte that
 * has been neither kept nor handed over. */
static bool take_bracket(struct splitter *splitter, const char *bracket, const char **from)
{
    bool opens = *bracket == '{' || *bracket == '[';
    int outside = opens ? splitter->depth++ : --splitter->depth;
    if (outside > 2)
        return true;
    if (outside < 0) {
        splitter->fault = "the answer is not JSON";
        return false;
    }
    if (splitter->in_items && outside == 2 && !opens)
        return hand_over(splitter, *from, bracket + 1);
    if (splitter->in_items && outside > 0) {
        splitter->in_items = outside == 2;
        *from = bracket;
    } else if (outside == 1 && *bracket == '[') {
        if (!keep_bytes(splitter, &splitter->envelope, *from, bracket + 1))
            return false;
        *from = bracket + 1;
        splitter->in_items = opens_items(&splitter->envelope);
    }
    return true;
}

bool split_list(struct splitter *splitter, const char *bytes, size_t length)
{
    const char *end = bytes + length;
    const char *from = bytes;
    for (const char *at = bytes; at < end;) {
        struct json_block block = json_block_read(&splitter->place, at, end);
        const char *bracket = NULL;
        each_marked_byte (bracket, at, block.brackets) {
            if (!take_bracket(splitter, bracket, &from))
                return false;
        }
        at += block.length;
    }
    if (!splitter->in_items)
        return keep_bytes(splitter, &splitter->envelope, from, end);
    return splitter->depth == 2 || keep_bytes(splitter, &splitter->piece, from, end);
}

jv split_list_end(const struct splitter *splitter)
{
    struct span text = {splitter->envelope.bytes, splitter->envelope.length};
    scoped jv list = json_value(text);
    if (splitter->depth || !*text_at(list, "metadata", "resourceVersion") || !json_field(text, "items").at)
        return fail("the answer is not a whole list");
    return copy_at(list, "metadata");
}

void splitter_reset(struct splitter *splitter)
{
    buffer_free(&splitter->piece);
    buffer_free(&splitter->envelope);
    *splitter = (struct splitter){.take = splitter->take, .data = splitter->data};
}
