#include "family/shape.h"

#include "common/base/nearest.h"
#include "common/format/selector.h"
#include "common/program/options.h"

#include <string.h>

static jv check(jv shape, jv value, jv path);

jv shape_fault(jv path, jv cause)
{
    return object_of("path", path, "cause", cause);
}

static const char *type_of_value(jv value)
{
    switch (jv_get_kind(value)) {
    case JV_KIND_STRING:
        return "text";
    case JV_KIND_NUMBER:
        return "a number";
    case JV_KIND_TRUE:
    case JV_KIND_FALSE:
        return "true or false";
    case JV_KIND_ARRAY:
        return "a list";
    case JV_KIND_OBJECT:
        return is_string(peek(value, "$jq")) ? "a !jq expression" : "a mapping";
    default:
        return "empty";
    }
}

static const char *type_of_shape(jv shape)
{
    const char *word = text_of(shape);
    if (is_array(shape))
        return "a list";
    if (is_object(shape) && is_null(peek(shape, "$oneOf")))
        return "a mapping";
    if (same_text(word, "number"))
        return "a number";
    if (same_text(word, "boolean"))
        return "true or false";
    return same_text(word, "expression") ? "a !jq expression" : "text";
}

/* The shape without the marks of its required keys, and without "*". */
static jv named_keys(jv shape)
{
    jv named = jv_object();
    each_field (key, inner, shape) {
        scoped jv name = jv_string_sized(text_of(key), (int)strcspn(text_of(key), "!"));
        if (!same_text(text_of(name), "*"))
            put(&named, jv_copy(inner), text_of(name));
    }
    return named;
}

static jv check_field(jv named, jv others, jv key, jv value, jv parent)
{
    scoped jv path = jv_array_append(jv_copy(parent), jv_copy(key));
    jv shape = peek_field(named, key);
    if (is_null(shape)) {
        scoped jv names = sorted_keys(named);
        scoped jv advice = nearest_advice(text_of(key), names);
        if (is_null(others) || nearest_word(text_of(key), names))
            return shape_fault(value_take(&path), jv_string_fmt("unknown key; %s", text_of(advice)));
        shape = others;
    }
    return is_null(value) ? jv_null() : check(shape, value, path);
}

/* Unknown keys come first, since a required key that is missing has often been mistyped. */
static jv check_mapping(jv shape, jv mapping, jv path)
{
    scoped jv named = named_keys(shape);
    scoped jv keys = sorted_keys(mapping);
    each_item (key, keys) {
        jv fault = check_field(named, peek(shape, "*"), key, peek_field(mapping, key), path);
        if (!is_null(fault))
            return fault;
    }
    scoped jv names = sorted_keys(named);
    each_item (name, names) {
        jv value = peek_field(mapping, name);
        bool required = is_null(peek_field(shape, name));
        if (required && (is_null(value) || (is_array(value) && size_of(value) == 0)))
            return shape_fault(jv_array_append(jv_copy(path), jv_copy(name)), jv_string("is required"));
    }
    return jv_null();
}

static jv check_list(jv item_shape, jv list, jv parent)
{
    for (int i = 0; i < size_of(list); i++) {
        scoped jv path = jv_array_append(jv_copy(parent), jv_number(i));
        jv fault = check(item_shape, peek_item(list, i), path);
        if (!is_null(fault))
            return fault;
    }
    return jv_null();
}

static jv check_text(jv shape, const char *text, jv path)
{
    jv words = peek(shape, "$oneOf");
    if (!*text)
        return shape_fault(jv_copy(path), jv_string("may not be empty"));
    if (is_array(words) && !has_text(words, text)) {
        scoped jv advice = nearest_advice(text, words);
        return shape_fault(jv_copy(path), jv_string_fmt("\"%s\" is unknown; %s", text, text_of(advice)));
    }
    scoped jv parsed = same_text(text_of(shape), "selector") ? selector_parse(text) : jv_null();
    if (same_text(text_of(shape), "duration"))
        parsed = flag_value(FLAG_DURATION, text);
    return failed(parsed) ? shape_fault(jv_copy(path), value_message(parsed)) : jv_null();
}

static jv refuse_type(jv alternatives, jv value, jv path)
{
    scoped jv cause = jv_string("must be ");
    for (int i = 0; i < size_of(alternatives); i++) {
        cause = jv_string_append_str(cause, i ? " or " : "");
        cause = jv_string_append_str(cause, type_of_shape(peek_item(alternatives, i)));
    }
    bool scalar = !is_array(value) && !is_object(value) && !is_null(value);
    const char *hint = scalar && has_text(alternatives, "text") ? "; put it in quotes" : "";
    return shape_fault(jv_copy(path), jv_string_fmt("%s, but is %s%s", text_of(cause), type_of_value(value), hint));
}

static jv check(jv shape, jv value, jv path)
{
    if (same_text(text_of(shape), "anything"))
        return jv_null();
    scoped jv alternatives = is_array(peek(shape, "$either")) ? copy_at(shape, "$either") : JV_ARRAY(jv_copy(shape));
    each_item (candidate, alternatives) {
        if (!same_text(type_of_shape(candidate), type_of_value(value)))
            continue;
        if (is_string(value))
            return check_text(candidate, text_of(value), path);
        if (is_array(value))
            return check_list(peek_item(candidate, 0), value, path);
        return is_object(candidate) ? check_mapping(candidate, value, path) : jv_null();
    }
    return refuse_type(alternatives, value, path);
}

jv shape_check(jv shape, jv value)
{
    scoped jv path = jv_array();
    return check(shape, value, path);
}
