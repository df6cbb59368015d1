#include "validator/claims.h"

#include "common/stage/object.h"

static jv label_group(jv key, jv value)
{
    return jv_string_fmt("%s=%s", text_of(key), text_of(value));
}

/* Any label of the selector would do. The one with the fewest resources so far keeps the groups small, even if all
 * selectors share a label. A selector that asks for no label is in the group "". */
static jv group_for(const struct claims *claims, jv selector)
{
    jv best = jv_string("");
    each_field (key, value, selector) {
        scoped jv group = label_group(key, value);
        if (is_string(value) && (!size_of(best) || index_count(&claims->by_label, text_of(group)) <
                                                       index_count(&claims->by_label, text_of(best))))
            value_replace(&best, value_take(&group));
    }
    return best;
}

bool claims_set(struct claims *claims, const char *key, jv claim)
{
    if (same(peek(claims->by_key, key), claim))
        return false;
    jv needed = peek(claims->by_key, key, "needs"), needs = peek(claim, "needs"), selector = peek(claim, "selector");
    each_item (need, needed) {
        drop(&claims->by_need, text_of(need), key);
        if (size_of(peek(claims->by_need, text_of(need))) == 0)
            drop(&claims->by_need, text_of(need));
    }
    each_item (need, needs)
        put(&claims->by_need, jv_true(), text_of(need), key);
    scoped jv group = group_for(claims, selector);
    index_set(&claims->by_label, key, is_object(selector) ? text_of(group) : NULL);
    if (is_null(claim))
        drop(&claims->by_key, key);
    else
        put(&claims->by_key, jv_copy(claim), key);
    return true;
}

static void add_selecting(jv *found, const struct claims *claims, const char *group, jv labels)
{
    const char *key = NULL;
    for (size_t i = 0; (key = index_member(&claims->by_label, group, i)); i++) {
        if (labels_hold(labels, peek(claims->by_key, key, "selector")))
            put(found, jv_true(), key);
    }
}

jv claims_selecting(const struct claims *claims, jv labels)
{
    scoped jv found = jv_object();
    add_selecting(&found, claims, "", labels);
    each_field (key, value, labels) {
        scoped jv group = label_group(key, value);
        add_selecting(&found, claims, text_of(group), labels);
    }
    scoped jv keys = sorted_keys(found);
    jv selecting = jv_object();
    each_item (key, keys)
        put(&selecting, jv_copy(peek_field(claims->by_key, key)), text_of(key));
    return selecting;
}

void claims_free(struct claims *claims)
{
    jv_free(claims->by_key);
    jv_free(claims->by_need);
    index_clear(&claims->by_label);
}
