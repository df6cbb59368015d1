/* The block scanner against a plain loop over bytes, and packed rows against the text that they were made from. */
#include "common/format/json-blocks.h"
#include "common/stage/table.h"
#include "tests/unit/check.h"

#include <stdlib.h>

enum { TEXT_BYTES = 300, ROUNDS = 3000 };

static void mark_plainly(const char *text, size_t length, bool *is_bracket)
{
    bool in_string = false, escaped = false;
    for (size_t i = 0; i < length; i++) {
        in_string ^= text[i] == '"' && !escaped;
        is_bracket[i] = !in_string && strchr("{}[]", text[i]);
        escaped = text[i] == '\\' && !escaped;
    }
}

/* The text arrives in pieces of any length, as a list from the API server does. */
static void mark_by_blocks(const char *text, size_t length, bool *is_bracket, unsigned *seed)
{
    struct json_place place = {0};
    for (const char *at = text; at < text + length;) {
        const char *end = at + 1 + rand_r(seed) % (text + length - at), *bracket = NULL;
        struct json_block block = json_block_read(&place, at, end);
        each_marked_byte (bracket, at, block.brackets)
            is_bracket[bracket - text] = true;
        at += block.length;
    }
}

static void check_blocks(void)
{
    static const char bytes[] = "\"\"\\\\\\{}[]a;\x5c\xfb\xdb";
    unsigned seed = 1;
    bool agree = true;
    for (int round = 0; round < ROUNDS && agree; round++) {
        char text[TEXT_BYTES];
        bool expected[TEXT_BYTES] = {0}, found[TEXT_BYTES] = {0};
        for (size_t i = 0; i < sizeof text; i++)
            text[i] = bytes[rand_r(&seed) % (sizeof bytes - 1)];
        mark_plainly(text, sizeof text, expected);
        mark_by_blocks(text, sizeof text, found, &seed);
        agree = memcmp(expected, found, sizeof found) == 0;
    }
    check(agree, "blocks find the brackets that a plain loop finds, wherever the text is cut");
}

static struct span span_of(const char *text)
{
    return (struct span){text, strlen(text)};
}

static void check_packed(void)
{
    static const char *const own[] = {"name", "uid", NULL};
    static const char *const rows[][2] = {
        {"a", "{\"labels\":{\"name\":\"x\"},\"name\":\"a\",\"ready\":true,\"uid\":\"1\"}"},
        {"b", "{\"labels\":{\"name\":\"x\"},\"name\":\"b\\u0001\",\"ready\":true,\"uid\":[2,{}]}"},
        {"c", "{\"ready\":true}"},
        {"d", "{}"},
    };
    struct table *pods = table("pod");
    pods->own_fields = own;
    bool same_rows = true;
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        table_put_text(pods, rows[i][0], span_of(rows[i][1]));
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        same_rows &= span_is(table_text(pods, rows[i][0]), rows[i][1]);
    check(same_rows, "a packed row has the text that it was given");
    table_put(pods, "a", jv_null());
    check(span_is(table_text(pods, "b"), rows[1][1]), "a row outlasts another with its pattern");
}

int main(void)
{
    check_blocks();
    check(json_has_stray_string(span_of("[1 \"x\"]")), "a string after a number is stray");
    check(json_has_stray_string(span_of("[\\\"]")), "so is a backslash outside a string");
    check(!json_has_stray_string(span_of(" {\"a\" : [ \"\\\"b\", \"\"]}")), "no string of a good text is");
    check_packed();
    return checks_end();
}
