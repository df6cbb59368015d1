#include "common/format/selector.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n"
#define LOWER_OR_DIGIT "abcdefghijklmnopqrstuvwxyz0123456789"
#define LETTER_OR_DIGIT LOWER_OR_DIGIT "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum { NAME_MAX_BYTES = 63, PREFIX_MAX_BYTES = 253 };

/* Whether all bytes are among `inner`, and the first and the last also among `ends`. */
static bool made_of(const char *text, size_t length, const char *ends, const char *inner)
{
    return length && strspn(text, inner) >= length && strchr(ends, text[0]) && strchr(ends, text[length - 1]);
}

static bool is_name(const char *text)
{
    return strlen(text) <= NAME_MAX_BYTES && made_of(text, strlen(text), LETTER_OR_DIGIT, LETTER_OR_DIGIT "-_.");
}

static bool is_key(const char *text)
{
    const char *slash = strchr(text, '/');
    if (!slash)
        return is_name(text);
    for (const char *part = text; part <= slash; part += strcspn(part, "./") + 1)
        if (!made_of(part, strcspn(part, "./"), LOWER_OR_DIGIT, LOWER_OR_DIGIT "-"))
            return false;
    return slash - text <= PREFIX_MAX_BYTES && is_name(slash + 1);
}

static bool read_integer(const char *text, long long *number)
{
    char *end = NULL;
    errno = 0;
    *number = strtoll(text, &end, 10);
    return end != text && !*end && !errno;
}

static bool compares(const char *relation)
{
    return same_text(relation, "Gt") || same_text(relation, "Lt");
}

static jv requirement(const char *key, const char *relation, jv values)
{
    if (!is_key(key))
        return fail("\"%.80s\" is not a label key", key);
    each_item (value, values) {
        long long number = 0;
        if (size_of(value) && !is_name(text_of(value)))
            return fail("\"%.80s\" is not a label value", text_of(value));
        if (compares(relation) && !read_integer(text_of(value), &number))
            return fail("%s can only be compared with a whole number", key);
    }
    return object_of("key", jv_string(key), "operator", jv_string(relation), "values",
                     is_array(values) ? jv_copy(values) : jv_array());
}

/* Steps over spaces, and then over the symbol if it is next. */
static bool accept(const char **at, const char *symbol)
{
    *at += strspn(*at, SPACES);
    if (!starts_with(*at, symbol))
        return false;
    *at += strlen(symbol);
    return true;
}

static bool at_end(const char **at)
{
    return accept(at, "") && !**at;
}

static jv read_word(const char **at)
{
    *at += strspn(*at, SPACES);
    size_t length = strcspn(*at, SPACES "=!(),<>");
    *at += length;
    return jv_string_sized(*at - length, (int)length);
}

static jv expected(const char *what, const char **at)
{
    return at_end(at) ? fail("expected %s at the end", what) : fail("expected %s at \"%.20s\"", what, *at);
}

static jv read_set(const char **at, const char *key, const char *relation)
{
    scoped jv values = jv_array();
    if (!accept(at, "("))
        return expected("\"(\"", at);
    do
        push(&values, read_word(at));
    while (accept(at, ","));
    return accept(at, ")") ? requirement(key, relation, values) : expected("\",\" or \")\"", at);
}

static jv read_requirement(const char **at)
{
    static const char *const symbols[][2] = {{"==", "In"}, {"=", "In"}, {"!=", "NotIn"}, {">", "Gt"}, {"<", "Lt"}};
    bool negated = accept(at, "!");
    scoped jv key = read_word(at);
    if (!size_of(key))
        return expected("a label key", at);
    if (negated || at_end(at) || **at == ',')
        return requirement(text_of(key), negated ? "DoesNotExist" : "Exists", jv_null());
    for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++) {
        if (accept(at, symbols[i][0])) {
            scoped jv values = jv_array_append(jv_array(), read_word(at));
            return requirement(text_of(key), symbols[i][1], values);
        }
    }
    const char *before = *at;
    scoped jv word = read_word(at);
    if (same_text(text_of(word), "in"))
        return read_set(at, text_of(key), "In");
    if (same_text(text_of(word), "notin"))
        return read_set(at, text_of(key), "NotIn");
    return expected("=, !=, in or notin", &before);
}

jv selector_parse(const char *text)
{
    scoped jv selector = jv_array();
    if (strlen(text) > SELECTOR_MAX_BYTES)
        return fail("a selector may have %d bytes", SELECTOR_MAX_BYTES);
    if (at_end(&text))
        return value_take(&selector);
    do {
        jv next = read_requirement(&text);
        if (failed(next))
            return next;
        push(&selector, next);
    } while (accept(&text, ","));
    return at_end(&text) ? value_take(&selector) : expected("\",\"", &text);
}

static bool meets(jv wanted, jv labels)
{
    const char *relation = text_at(wanted, "operator");
    jv label = peek(labels, text_at(wanted, "key")), values = peek(wanted, "values");
    if (compares(relation)) {
        long long have = 0, bound = 0;
        return read_integer(text_of(label), &have) && read_integer(text_of(peek_item(values, 0)), &bound) &&
               (same_text(relation, "Gt") ? have > bound : have < bound);
    }
    bool found = is_string(label) && (!size_of(values) || has_text(values, text_of(label)));
    return found == (same_text(relation, "In") || same_text(relation, "Exists"));
}

bool selector_matches(jv selector, jv labels)
{
    each_item (wanted, selector)
        if (!meets(wanted, labels))
            return false;
    return is_array(selector);
}

jv selector_of(jv label_selector)
{
    if (!is_object(label_selector))
        return jv_null();
    jv selector = jv_array();
    each_field (key, value, peek(label_selector, "matchLabels")) {
        scoped jv values = JV_ARRAY(jv_copy(value));
        push(&selector, requirement(text_of(key), "In", values));
    }
    each_item (expression, peek(label_selector, "matchExpressions"))
        push(&selector, jv_copy(expression));
    return selector;
}

jv label_check(const char *key, const char *value)
{
    scoped jv values = JV_ARRAY(jv_string(value));
    scoped jv checked = requirement(key, "In", values);
    return failed(checked) ? value_take(&checked) : jv_null();
}
