#include "validator/update.h"

#include "common/rules/rule.h"
#include "common/stage/object.h"
#include "common/stage/table.h"
#include "validator/judge.h"
#include "validator/order.h"
#include "validator/place.h"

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
    if (failed(claim) && is_object(peek(family->claims, key)))
        return false; /* The previous claim stays, so that the resource's nodes keep their placement. */
    if (!is_null(resource) && !is_object(claim))
        value_replace(&claim, failed(claim) ? object_of("failed", jv_true()) : jv_object());
    return update(&family->claims, key, claim);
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
    if (!table("object")->changes.count)
        return;
    each_field (key, claim, family->claims) {
        jv needs = peek(claim, "needs");
        each_item (need, needs) {
            if (table_changed(table("object"), text_of(need)))
                map_add(&family->due, text_of(key));
        }
    }
}

static void update_facts(struct family_state *family)
{
    scoped jv input = object_of("claims", jv_copy(family->claims), "context", jv_copy(family->context), "served",
                                served_kinds(), "family", jv_copy(family->row));
    scoped jv facts = family_rule(family, "facts", input);
    if (!failed(facts) && !failed(family->facts) && same(facts, family->facts))
        return;
    value_replace(&family->facts, value_take(&facts));
    each_field (key, claim, family->claims)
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

static void update_placements(struct family_state *family, bool all, const struct map *moved)
{
    each_change (class, table("class"))
        place_class(family, class->key);
    if (all) {
        each_row (class, table("class"))
            place_class(family, class->key);
    }
    each_entry (class, moved) {
        jv placed = peek(family->placed, class->key);
        jv viewers = true_at(placed, "named") ? peek(placed, "for") : jv_null();
        each_item (key, viewers)
            map_add(&family->due, text_of(key));
    }
}

static void update_family(struct family_state *family, bool is_new, const struct map *moved)
{
    bool changed = is_new || kinds_changed();
    each_entry (object, is_new ? &table("object")->rows : &table("object")->changes)
        changed |= update_object(family, object->key);
    mark_due_by_needs(family);
    order_mark_due(family->claims, &family->due);
    if (true_at(family->row, "data", "onDemand") && size_of(family->claims) == 0) {
        unplace_all(family);
    } else {
        if (changed)
            update_facts(family);
        update_placements(family, changed, moved);
    }
    each_entry (resource, &family->due)
        judge_resource(family, resource->key);
    map_clear(&family->due, NULL);
}

static struct family_state *open_family(const char *name, jv row)
{
    struct entry *entry = map_add(&families, name);
    struct family_state *family = entry->value = allocate(sizeof *family);
    *family = (struct family_state){entry->key, jv_copy(row), jv_object(), jv_object(), jv_object(),
                                    jv_null(),  jv_object(),  jv_object(), jv_object(), {0}};
    return family;
}

static void close_family(struct family_state *family)
{
    unplace_all(family);
    each_field (key, claim, family->claims)
        table_put(table("verdict"), text_of(key), jv_null());
    jv values[] = {family->row,   family->claims, family->context, family->claim_errors,
                   family->facts, family->views,  family->placed,  family->judged};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        jv_free(values[i]);
    map_clear(&family->due, NULL);
    free(map_remove(&families, family->name));
}

/* Adds to `moved` the classes that gained or lost a node. */
static void update_node_classes(struct map *moved)
{
    each_change (node, table("node")) {
        scoped jv class = json_at(table_text(table("node"), node->key), "class");
        const char *from = index_group(&nodes_by_class, node->key), *to = is_string(class) ? text_of(class) : NULL;
        if (same_text(from, to))
            continue;
        map_add(moved, from ? from : "");
        map_add(moved, to ? to : "");
        index_set(&nodes_by_class, node->key, to);
    }
}

void families_update(void)
{
    struct map moved = {0};
    update_node_classes(&moved);
    each_entry (known, &families) {
        if (table_changed(table("family"), known->key))
            close_family(known->value);
        else
            update_family(known->value, false, &moved);
    }
    /* A family whose row has changed starts afresh, but only once it is synced. */
    each_change (change, table("family")) {
        scoped jv row = table_get(table("family"), change->key);
        if (true_at(row, "synced"))
            update_family(open_family(change->key, row), true, &moved);
    }
    map_clear(&moved, NULL);
}
