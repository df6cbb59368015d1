/* Reading JSON from spans, finding a word in a list, and the fingerprints of values and of bytes. */
#include "common/base/fingerprint.h"
#include "common/base/map.h"
#include "tests/unit/check.h"

static struct span span_of(const char *text)
{
    return (struct span){text, strlen(text)};
}

static uint64_t fingerprint_of(const char *text)
{
    scoped jv value = json(text);
    return fingerprint_value(value);
}

static void check_spans(void)
{
    check_value(json_value(span_of("\"a b\"")), "'a b'", "a plain string");
    check_value(json_value(span_of("\"a\\u0041\\\\\"")), "'aA\\\\'", "a string with escapes");
    check_value(json_value(span_of("\"a\" \"b\"")), "null", "two strings are bad text");
    check_value(json_value(span_of("\"")), "null", "a lone quote is bad text");
    check_value(json_value((struct span){0}), "null", "no text");
    check_value(json_string(span_of("12")), "''", "a number is no string");
    check_value(json_at(span_of("{\"a\":1,\"b\":[2]}"), "b"), "[2]", "a field");
}

static void check_words(void)
{
    check(is_among("a", "a bc d") && is_among("bc", "a bc d") && is_among("d", "a bc d"), "each word is found");
    check(!is_among("b", "a bc") && !is_among("c", "a bc") && !is_among("", "a bc"), "a part of one is not");
    check(!is_among("a bc", "a bc"), "nor are two");
}

static void check_digests(void)
{
    static const char *const distinct[] = {"null",
                                           "false",
                                           "true",
                                           "0",
                                           "1",
                                           "'1'",
                                           "''",
                                           "[]",
                                           "{}",
                                           "[[]]",
                                           "[null]",
                                           "[1,2]",
                                           "[2,1]",
                                           "[[1],2]",
                                           "[1,[2]]",
                                           "['ab','']",
                                           "['a','b']",
                                           "{'a':'b'}",
                                           "{'b':'a'}",
                                           "{'a':1,'b':2}",
                                           "{'a':2,'b':1}",
                                           "{'a':null}",
                                           "'12345678'",
                                           "'12345678\\u0000'",
                                           "'123456789'"};
    struct map seen = {0};
    for (size_t i = 0; i < sizeof distinct / sizeof *distinct; i++) {
        scoped jv digest = hash_text(fingerprint_of(distinct[i]));
        map_add(&seen, text_of(digest));
    }
    check(seen.count == sizeof distinct / sizeof *distinct, "values that differ have digests that do");
    check(fingerprint_of("{'a':1,'b':[{'c':2,'d':3}]}") == fingerprint_of("{'b':[{'d':3,'c':2}],'a':1}"),
          "keys have no order");
    map_clear(&seen, NULL);

    unsigned char bytes[67] = {0};
    for (size_t bit = 0; bit < 8 * sizeof bytes; bit++) {
        bytes[bit / 8] ^= 1U << bit % 8;
        scoped jv digest = hash_text(fingerprint_bytes(bytes, sizeof bytes));
        map_add(&seen, text_of(digest));
        bytes[bit / 8] = 0;
    }
    check(seen.count == 8 * sizeof bytes, "every bit counts");
    map_clear(&seen, NULL);
}

int main(void)
{
    check_spans();
    check_words();
    check_digests();
    return checks_end();
}
