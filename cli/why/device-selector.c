#include "cli/why/device-selector.h"

#include "common/format/json.h"

#include <ctype.h>

#define SPACES " \t\r\n"

/* Steps over spaces, and then over the word if it is next. */
static bool accept(const char **at, const char *word)
{
    *at += strspn(*at, SPACES);
    if (!starts_with(*at, word))
        return false;
    *at += strlen(word);
    return true;
}

static jv read_word(const char **at)
{
    const char *start = *at += strspn(*at, SPACES);
    while (isalnum((unsigned char)**at) || **at == '_')
        ++*at;
    return jv_string_sized(start, (int)(*at - start));
}

/* Returns a string without escapes, a whole number or a boolean, or else null. */
static jv read_constant(const char **at)
{
    *at += strspn(*at, SPACES);
    if (**at != '\'' && **at != '"') {
        scoped jv word = read_word(at);
        bool is_number = size_of(word) > 0 && strspn(text_of(word), "0123456789") == (size_t)size_of(word);
        return is_number || is_among(text_of(word), "true false") ? json_value(span_of_string(word)) : jv_null();
    }
    const char *start = *at + 1, *end = strchr(start, **at);
    if (!end || memchr(start, '\\', (size_t)(end - start)))
        return jv_null();
    *at = end + 1;
    return jv_string_sized(start, (int)(end - start));
}

/* Returns {value} for the driver, {domain, name, value} for an attribute, or null for any other term. */
static jv read_term(const char *at)
{
    scoped jv term = jv_object();
    if (accept(&at, "device.attributes[")) {
        put(&term, read_constant(&at), "domain");
        if (!is_string(peek(term, "domain")) || !accept(&at, "]") || !accept(&at, "."))
            return jv_null();
        put(&term, read_word(&at), "name");
    } else if (!accept(&at, "device.driver")) {
        return jv_null();
    }
    if (!accept(&at, "=="))
        return jv_null();
    put(&term, read_constant(&at), "value");
    return is_null(peek(term, "value")) || at[strspn(at, SPACES)] ? jv_null() : value_take(&term);
}

/* Returns the operands of the outermost `&&`. It is one, the whole, if anything binds more loosely. */
static jv split_terms(const char *expression)
{
    scoped jv terms = jv_array();
    const char *start = expression;
    int depth = 0;
    char quote = '\0';
    for (const char *at = expression; *at; at++) {
        if (*at == '\\' || (!quote && (starts_with(at, "//") || (depth == 0 && strchr("|?", *at)))))
            return JV_ARRAY(jv_string(expression));
        if (quote || *at == '\'' || *at == '"') {
            quote = (char)(!quote ? *at : *at == quote ? '\0' : quote);
            continue;
        }
        depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
        if (depth == 0 && starts_with(at, "&&")) {
            push(&terms, jv_string_sized(start, (int)(at - start)));
            start = ++at + 1;
        }
    }
    return jv_array_append(value_take(&terms), jv_string(start));
}

jv device_selector_parse(jv expressions)
{
    jv terms = jv_array(), unread = jv_array();
    each_item (expression, expressions) {
        scoped jv texts = split_terms(text_of(expression));
        int before = size_of(terms);
        each_item (text, texts) {
            jv term = read_term(text_of(text));
            if (!is_null(term))
                push(&terms, term);
        }
        if (size_of(terms) - before < size_of(texts))
            push(&unread, jv_copy(expression));
    }
    return object_of("terms", terms, "unread", unread);
}

bool device_selector_matches(jv selector, jv device)
{
    each_item (term, peek(selector, "terms")) {
        jv domain = peek(term, "domain"), driver = peek(device, "driver");
        scoped jv key = same(domain, driver) ? copy_at(term, "name")
                                             : jv_string_fmt("%s/%s", text_of(domain), text_at(term, "name"));
        if (!same(is_null(domain) ? driver : peek_field(peek(device, "attributes"), key), peek(term, "value")))
            return false;
    }
    return true;
}
