#include "validator/update.h"

#include "common/rules/rule.h"
#include "common/stage/object.h"
#include "common/stage/table.h"
#include "validator/judge.h"
#include "validator/order.h"
#include "validator/place.h"
#include "validator/views.h"

#include <stdlib.h>
#include <string.h>

static struct map families;

static bool is_of_kinds(const char *key, jv kinds)
{
    each_item (kind, kinds) {
        if (starts_with(key, text_of(kind)) && key[size_of(kind)] == '/')
            return true;
    }
    return false;
}

/* Sets a key, or with null removes it. Returns true if that changed the map. */
static bool update(jv *map, const char *key, jv value)
{
    if (same(peek(*map, key), value))
        return false;
    if (is_null(value))
        drop(map, key);
    else
        put(map, jv_copy(value), key);
    return true;
}

static bool update_claim(struct family_state *family, const char *key)
{
    scoped jv resource = table_get(table("object"), key);
    scoped jv input = object_of("resource", jv_copy(resource), "family", jv_copy(family->row));
    scoped jv claim = is_null(resource) ? jv_null() : family_rule(family, "claim", input);
    scoped jv error = failed(claim) ? value_message(claim) : jv_null();
    update(&family->claim_errors, key, error);
    map_add(&family->due, key);
    if (failed(claim) && is_object(peek(family->claims.by_key, key)))
        return false; /* The previous claim stays, so that the resource's nodes keep their placement. */
    if (!is_null(resource) && !is_object(claim))
        value_replace(&claim, failed(claim) ? object_of("failed", jv_true()) : jv_object());
    return claims_set(&family->claims, key, claim);
}

static bool update_context(struct family_state *family, const char *key)
{
    scoped jv row = table_get(table("object"), key);
    drop(&row, "metadata", "resourceVersion");
    return update(&family->context, key, row);
}

/* Returns true if the input of `facts` has changed. */
static bool update_object(struct family_state *family, const char *key)
{
    bool changed = false;
    if (is_of_kinds(key, peek(family->row, "resources")))
        changed |= update_claim(family, key);
    if (is_of_kinds(key, peek(family->row, "context")))
        changed |= update_context(family, key);
    return changed;
}

/* A claim lists under `needs` the objects that its verdict depends on, such as Secrets. */
static void mark_due_by_needs(struct family_state *family)
{
    each_change (object, table("object")) {
        jv needing = peek(family->claims.by_need, object->key);
        each_field (key, unused, needing)
            map_add(&family->due, text_of(key));
    }
}

static void update_facts(struct family_state *family)
{
    scoped jv input = object_of("claims", jv_copy(family->claims.by_key), "context", jv_copy(family->context), "served",
                                served_kinds(), "family", jv_copy(family->row));
    scoped jv facts = family_rule(family, "facts", input);
    value_replace(&family->facts_by_name, copy_at(facts, "byName"));
    if (is_object(facts))
        drop(&facts, "byName");
    if (!failed(facts) && !failed(family->facts) && same(facts, family->facts))
        return;
    value_replace(&family->facts, value_take(&facts));
    each_field (key, claim, family->claims.by_key)
        map_add(&family->due, text_of(key));
}

static bool kinds_changed(void)
{
    each_change (scope, table("synced")) {
        if (!strchr(scope->key, '/'))
            return true;
    }
    return false;
}

static void unplace_all(struct family_state *family)
{
    scoped jv classes = sorted_keys(family->placed);
    each_item (id, classes)
        unplace_class(family, text_of(id));
}

static void update_placements(struct family_state *family, bool all)
{
    each_change (class, table("class"))
        place_class(family, class->key);
    if (all) {
        each_row (class, table("class"))
            place_class(family, class->key);
    }
}

static void update_family(struct family_state *family, bool is_new)
{
    bool changed = is_new || kinds_changed();
    each_entry (object, is_new ? &table("object")->rows : &table("object")->changes)
        changed |= update_object(family, object->key);
    mark_due_by_needs(family);
    order_mark_due(family->claims.by_key, &family->due);
    if (true_at(family->row, "data", "onDemand") && size_of(family->claims.by_key) == 0) {
        unplace_all(family);
    } else {
        if (changed)
            update_facts(family);
        update_placements(family, changed);
    }
    each_entry (resource, &family->due)
        judge_resource(family, resource->key);
    map_clear(&family->due, NULL);
}

static struct family_state *open_family(const char *name, jv row)
{
    struct entry *entry = map_add(&families, name);
    struct family_state *family = entry->value = allocate(sizeof *family);
    *family = (struct family_state){.name = entry->key,
                                    .row = jv_copy(row),
                                    .claims = {.by_key = jv_object(), .by_need = jv_object()},
                                    .context = jv_object(),
                                    .claim_errors = jv_object(),
                                    .facts = jv_null(),
                                    .facts_by_name = jv_null(),
                                    .placed = jv_object(),
                                    .judged = jv_object(),
                                    .nodeless = jv_object()};
    return family;
}

static void close_family(struct family_state *family)
{
    unplace_all(family);
    each_field (key, claim, family->claims.by_key)
        table_put(table("verdict"), text_of(key), jv_null());
    claims_free(&family->claims);
    jv values[] = {family->row,           family->context, family->claim_errors, family->facts,
                   family->facts_by_name, family->placed,  family->judged,       family->nodeless};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        jv_free(values[i]);
    map_clear(&family->due, NULL);
    free(map_remove(&families, family->name));
}

static void update_node_classes(void)
{
    each_change (node, table("node")) {
        scoped jv class = json_at(table_text(table("node"), node->key), "class");
        const char *from = index_group(&nodes_by_class, node->key), *to = is_string(class) ? text_of(class) : NULL;
        if (same_text(from, to))
            continue;
        each_entry (family, &families) {
            place_move_node(family->value, from, node->key, false);
            place_move_node(family->value, to, node->key, true);
        }
        index_set(&nodes_by_class, node->key, to);
    }
}

void families_update(void)
{
    update_node_classes();
    each_entry (known, &families) {
        if (table_changed(table("family"), known->key))
            close_family(known->value);
        else
            update_family(known->value, false);
    }
    /* A family whose row has changed starts afresh, but only once it is synced. */
    each_change (change, table("family")) {
        scoped jv row = table_get(table("family"), change->key);
        if (true_at(row, "synced"))
            update_family(open_family(change->key, row), true);
    }
}
