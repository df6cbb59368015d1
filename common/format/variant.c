#include "common/format/variant.h"

#define REQUIRED "spec", "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution"

static bool is_exclusion(jv expression)
{
    return starts_with(text_at(expression, "key"), VARIANT_PREFIX) &&
           same_text(text_at(expression, "operator"), "DoesNotExist");
}

const char *template_excluded_label(jv template)
{
    jv expressions = peek(peek_item(peek(template, REQUIRED, "nodeSelectorTerms"), 0), "matchExpressions");
    each_item (expression, expressions)
        if (is_exclusion(expression))
            return text_at(expression, "key");
    return "";
}

static jv term_excluding(jv term, const char *key)
{
    jv result = jv_copy(term), expressions = jv_array();
    each_item (expression, peek(term, "matchExpressions"))
        if (!is_exclusion(expression))
            push(&expressions, jv_copy(expression));
    if (*key)
        push(&expressions, object_of("key", jv_string(key), "operator", jv_string("DoesNotExist")));
    put(&result, expressions, "matchExpressions");
    if (!size_of(peek(result, "matchExpressions")))
        drop(&result, "matchExpressions");
    return result;
}

/* A node must meet all expressions of any one term, so each term gets the requirement. */
jv template_excluding(jv template, const char *key)
{
    if (same_text(template_excluded_label(template), key))
        return jv_copy(template);
    jv present = peek(template, REQUIRED, "nodeSelectorTerms"), result = jv_copy(template);
    scoped jv before = size_of(present) ? jv_copy(present) : JV_ARRAY(jv_object());
    scoped jv terms = jv_array();
    each_item (term, before) {
        scoped jv next = term_excluding(term, key);
        if (size_of(next))
            push(&terms, value_take(&next));
    }
    if (size_of(terms))
        put(&result, value_take(&terms), REQUIRED, "nodeSelectorTerms");
    else
        drop(&result, REQUIRED);
    if (!size_of(peek(result, "spec", "affinity", "nodeAffinity")))
        drop(&result, "spec", "affinity", "nodeAffinity");
    if (!size_of(peek(result, "spec", "affinity")))
        drop(&result, "spec", "affinity");
    return result;
}

jv affinity_patch(jv template)
{
    jv affinity = peek(template, "spec", "affinity");
    if (is_null(peek(affinity, "nodeAffinity")))
        return is_null(affinity) ? jv_null() : object_of("nodeAffinity", jv_null());
    return object_of("nodeAffinity",
                     object_of("requiredDuringSchedulingIgnoredDuringExecution", copy_at(template, REQUIRED)));
}
