#include "validator/place.h"

#include "common/base/fingerprint.h"
#include "common/format/variant.h"
#include "common/program/log.h"
#include "common/stage/object.h"
#include "common/stage/table.h"

#include <limits.h>

enum { NAMES_SHOWN = 3, ROUNDS = 3 };

static jv claims_selecting(const struct family_state *family, jv labels)
{
    jv claims = jv_object();
    each_field (key, claim, family->claims) {
        jv selector = peek(claim, "selector");
        if (is_object(selector) && labels_hold(labels, selector))
            put(&claims, jv_copy(claim), text_of(key));
    }
    return claims;
}

/* The labels that `place` wants may change which resources select the class. If so it runs again with those, up to
 * ROUNDS times. */
static jv place_until_stable(const struct family_state *family, jv *input)
{
    for (int round = 1;; round++) {
        scoped jv placement = family_rule(family, "place", *input);
        if (!is_object(peek(placement, "labels")) || round == ROUNDS)
            return value_take(&placement);
        scoped jv labels = merge_patch(peek(*input, "class", "labels"), peek(placement, "labels"));
        scoped jv claims = claims_selecting(family, labels);
        if (same(claims, peek(*input, "selectedBy")))
            return value_take(&placement);
        put(input, value_take(&claims), "selectedBy");
    }
}

static jv entries_that_differ(jv wanted, jv present)
{
    jv changes = jv_object();
    each_field (key, value, wanted) {
        jv now = peek(present, text_of(key));
        if (is_object(value) ? is_null(now) : !same(value, now))
            put(&changes, jv_copy(value), text_of(key));
    }
    return changes;
}

static void publish(const struct family_state *family, const char *id, jv placement, jv class)
{
    scoped jv key = jv_string_fmt("%s/%s", family->name, id);
    scoped jv row = is_object(placement) ? jv_copy(placement) : jv_null();
    if (is_object(row)) {
        scoped jv gated = entries_that_differ(peek(row, "gated", "labels"), peek(class, "labels"));
        put(&row, entries_that_differ(peek(row, "labels"), peek(class, "labels")), "labels");
        put(&row, entries_that_differ(peek(row, "annotations"), peek(class, "annotations")), "annotations");
        if (size_of(gated))
            put(&row, value_take(&gated), "gated", "labels");
        else
            drop(&row, "gated");
        put(&row, jv_string(family->name), "family");
        put(&row, jv_string(id), "class");
    }
    table_put(table("placement"), text_of(key), row);
}

static void forget_views(struct family_state *family, const char *id)
{
    jv viewers = peek(family->placed, id, "for");
    each_item (key, viewers) {
        drop(&family->views, text_of(key), id);
        if (size_of(peek(family->views, text_of(key))) == 0)
            drop(&family->views, text_of(key));
        map_add(&family->due, text_of(key));
    }
}

void unplace_class(struct family_state *family, const char *id)
{
    forget_views(family, id);
    drop(&family->placed, id);
    publish(family, id, jv_null(), jv_null());
}

/* If `place` fails, every resource that selects the class or had a view of it gets the error. Without a view, a
 * resource would seem to have lost a pool, and its DaemonSet would be deleted. */
static jv failure_views(const struct family_state *family, const char *id, jv input, jv error)
{
    jv views = jv_object(), before = peek(family->placed, id, "for"), claims = peek(input, "selectedBy");
    scoped jv view = object_of("$error", value_message(error));
    each_item (key, before)
        put(&views, jv_copy(view), text_of(key));
    each_field (key, claim, claims)
        put(&views, jv_copy(view), text_of(key));
    return views;
}

/* Variants are the renderer's business. So the rule sees the nodes of a driver's variant in the pool of its base. */
static jv class_without_variant(const struct family_state *family, const char *id)
{
    jv class = table_get(table("class"), id);
    const char *pool = text_at(family->row, "data", "upgrade", "keys", "pool");
    if (!starts_with(text_at(class, "labels", pool), VARIANT_POOL))
        return class;
    scoped jv key = jv_string_fmt(VARIANT_BASE_POOL_KEY "%s", family->name);
    if (is_string(peek(class, "labels", text_of(key))))
        put(&class, copy_at(class, "labels", text_of(key)), "labels", pool);
    return class;
}

void place_class(struct family_state *family, const char *id)
{
    scoped jv class = class_without_variant(family, id);
    if (is_null(class) || failed(family->facts)) {
        unplace_class(family, id);
        return;
    }
    scoped jv input = object_of("class", jv_copy(class), "selectedBy", claims_selecting(family, peek(class, "labels")),
                                "facts", jv_copy(family->facts));
    /* A later round sees the claims that select the class once it has its labels, so those count as input too. */
    scoped jv labelled = merge_patch(peek(class, "labels"), peek(family->placed, id, "labels"));
    scoped jv basis = JV_ARRAY(jv_copy(input), claims_selecting(family, labelled));
    scoped jv fingerprint = hash_text(fingerprint_value(basis));
    if (same(fingerprint, peek(family->placed, id, "input")))
        return;
    scoped jv placement = place_until_stable(family, &input);
    scoped jv views = failed(placement) ? failure_views(family, id, input, placement) : copy_at(placement, "for");
    if (failed(placement))
        log_error(placement);
    forget_views(family, id);
    each_field (key, view, views) {
        put(&family->views, jv_copy(view), text_of(key), id);
        map_add(&family->due, text_of(key));
    }
    put(&family->placed,
        object_of("input", value_take(&fingerprint), "for", sorted_keys(views), "named", copy_at(placement, "named"),
                  "labels", copy_at(placement, "labels")),
        id);
    publish(family, id, placement, class);
}

static void add_nodes(jv *view, const char *id)
{
    scoped jv names = jv_object();
    jv known = peek(*view, "nodes", "names");
    each_item (name, known)
        put(&names, jv_null(), text_of(name));
    size_t most = true_at(*view, "allNames") ? INT_MAX : NAMES_SHOWN;
    for (size_t i = 0; i < most && index_member(&nodes_by_class, id, i); i++)
        put(&names, jv_null(), index_member(&nodes_by_class, id, i));
    double count = number_at(*view, "nodes", "count") + (double)index_count(&nodes_by_class, id);
    put(view, object_of("count", jv_number(count), "names", jv_array_slice(sorted_keys(names), 0, (int)most)), "nodes");
}

jv views_for(const struct family_state *family, const char *key)
{
    scoped jv distinct = jv_object();
    jv by_class = peek(family->views, key);
    each_field (id, view, by_class) {
        if (is_string(peek(view, "$error")))
            return fail("%s", text_at(view, "$error"));
        scoped jv text = json_text(view);
        scoped jv merged = jv_copy(is_null(peek(distinct, text_of(text))) ? view : peek(distinct, text_of(text)));
        if (true_at(family->placed, text_of(id), "named"))
            add_nodes(&merged, text_of(id));
        put(&distinct, value_take(&merged), text_of(text));
    }
    jv views = jv_array();
    scoped jv order = sorted_keys(distinct);
    each_item (text, order)
        push(&views, copy_at(distinct, text_of(text)));
    return views;
}
