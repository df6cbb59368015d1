#include "validator/place.h"

#include "common/base/fingerprint.h"
#include "common/format/variant.h"
#include "common/program/log.h"
#include "common/stage/object.h"
#include "common/stage/table.h"
#include "validator/views.h"

#include <string.h>

enum { ROUNDS = 3 };

static void add_named(jv *entries, const struct family_state *family, const char *name)
{
    jv entry = peek(family->facts_by_name, name);
    if (!is_null(entry))
        put(entries, jv_copy(entry), name);
}

/* The input of `place` once the class has these labels. Of the facts' `byName`, it has only the entries for the
 * resources that select the class or that one of its labels names, so that it does not grow with the others. */
static jv place_input(const struct family_state *family, jv class, jv labels)
{
    jv claims = claims_selecting(&family->claims, labels), facts = jv_copy(family->facts);
    if (is_object(family->facts_by_name)) {
        jv entries = jv_object(), stored = peek(class, "labels");
        each_field (key, value, stored)
            add_named(&entries, family, text_of(value));
        each_field (key, claim, claims)
            add_named(&entries, family, strrchr(text_of(key), '/') + 1);
        put(&facts, entries, "byName");
    }
    return object_of("class", jv_copy(class), "selectedBy", claims, "facts", facts);
}

static jv input_after(const struct family_state *family, jv class, jv wanted_labels)
{
    scoped jv labels = merge_patch(peek(class, "labels"), wanted_labels);
    return place_input(family, class, labels);
}

/* The labels that `place` wants may change which resources select the class. If so it runs again with those, up to
 * ROUNDS times. The labels that decided on each further round are added to `rounds`. */
static jv place_until_stable(const struct family_state *family, jv *input, jv *rounds)
{
    for (int round = 1;; round++) {
        scoped jv placement = family_rule(family, "place", *input);
        if (!is_object(peek(placement, "labels")) || round == ROUNDS)
            return value_take(&placement);
        push(rounds, copy_at(placement, "labels"));
        scoped jv next = input_after(family, peek(*input, "class"), peek(placement, "labels"));
        if (same(peek(next, "selectedBy"), peek(*input, "selectedBy")))
            return value_take(&placement);
        value_replace(input, value_take(&next));
    }
}

/* A fingerprint of what `place` would see in the first round, and after each of these. */
static jv inputs_fingerprint(const struct family_state *family, jv first, jv rounds)
{
    uint64_t fingerprint = fingerprint_value(first);
    each_item (labels, rounds) {
        scoped jv input = input_after(family, peek(first, "class"), labels);
        fingerprint = fingerprint_both(fingerprint, fingerprint_value(input));
    }
    return hash_text(fingerprint);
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

static void replace_views(struct family_state *family, const char *id, jv views, bool named)
{
    jv before = peek(family->placed, id, "for");
    each_item (key, before) {
        if (is_null(peek_field(views, key)))
            views_set(&family->views, text_of(key), id, jv_null(), false);
        map_add(&family->due, text_of(key));
    }
    each_field (key, view, views) {
        views_set(&family->views, text_of(key), id, view, named);
        map_add(&family->due, text_of(key));
    }
}

void unplace_class(struct family_state *family, const char *id)
{
    replace_views(family, id, jv_null(), false);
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
    scoped jv first = place_input(family, class, peek(class, "labels"));
    scoped jv fingerprint = inputs_fingerprint(family, first, peek(family->placed, id, "rounds"));
    if (same(fingerprint, peek(family->placed, id, "input")))
        return;
    scoped jv input = jv_copy(first);
    scoped jv rounds = jv_array();
    scoped jv placement = place_until_stable(family, &input, &rounds);
    scoped jv views = failed(placement) ? failure_views(family, id, input, placement) : copy_at(placement, "for");
    if (failed(placement))
        log_error(placement);
    replace_views(family, id, views, true_at(placement, "named"));
    put(&family->placed,
        object_of("input", inputs_fingerprint(family, first, rounds), "for", sorted_keys(views), "named",
                  copy_at(placement, "named"), "rounds", jv_copy(rounds)),
        id);
    publish(family, id, placement, class);
}

void place_move_node(struct family_state *family, const char *id, const char *node, bool joins)
{
    jv viewers = id && true_at(family->placed, id, "named") ? peek(family->placed, id, "for") : jv_null();
    each_item (key, viewers) {
        views_move_node(&family->views, text_of(key), id, node, joins);
        if (!true_at(family->nodeless, text_of(key)))
            map_add(&family->due, text_of(key));
    }
}
