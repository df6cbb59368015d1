#include "renderer/variants/splits.h"

#include "common/base/fingerprint.h"
#include "common/format/variant.h"
#include "common/program/counters.h"
#include "common/stage/stage.h"
#include "renderer/overlay.h"
#include "renderer/variants/assign.h"
#include "renderer/variants/bases.h"
#include "renderer/variants/deployed.h"
#include "renderer/variants/tally.h"

#include <stdlib.h>
#include <string.h>

static struct resources resources;
static struct map labelled; /* This is the set of the classes that have a label for variants. */
static bool in_use;         /* There is an overlay for some nodes, a variant, or such a class. */
static bool amended;        /* The published placements may differ from the validator's. */
static jv families;         /* by name, what variants need of the family's row */
static bool all_due;        /* Something has changed that may concern any class. */

bool splits_follow(void)
{
    each_change (class, table("class")) {
        struct span row = table_text(table("class"), class->key);
        if (span_mentions(row, "\"" VARIANT_PREFIX))
            map_add(&labelled, class->key);
        else
            map_remove(&labelled, class->key);
    }
    all_due |= deployed_update() || table("family")->changes.count;
    bool was_in_use = in_use;
    in_use = overlays_name_nodes() || size_of(deployed_variants()) || labelled.count;
    all_due |= in_use != was_in_use;
    return in_use != was_in_use;
}

jv splits_existing(jv existing)
{
    jv result = jv_copy(existing);
    scoped jv among = jv_object();
    each_field (key, summary, existing) {
        if (is_object(deployed_variant_at(text_of(key))))
            put(&among, jv_true(), text_at(deployed_variant_at(text_of(key)), "id"));
    }
    scoped jv ids = sorted_keys(among);
    each_item (id, ids) {
        jv variant = peek_field(deployed_variants(), id), summary = peek(existing, text_at(variant, "key"));
        drop(&result, text_at(variant, "key"));
        if (is_object(summary) && is_object(peek(existing, text_at(variant, "base"))))
            put(&result, jv_copy(summary), text_at(variant, "base"), "variants", text_at(variant, "trait"));
    }
    return result;
}

static bool declares_variants(jv plan)
{
    each_item (part, peek(plan, "parts"))
        if (size_of(peek(part, "variants")))
            return true;
    return false;
}

static void forget(struct planned *resource)
{
    if (resource)
        jv_free(JV_ARRAY(resource->input, resource->plan, resource->by_part, resource->bases));
    free(resource);
}

static void find_bases(struct planned *resource, jv context, jv known)
{
    each_item (part, peek(resource->plan, "parts")) {
        scoped jv origin = JV_ARRAY(jv_copy(context), jv_copy(part), overlays_version());
        scoped jv hash = hash_text(fingerprint_value(origin));
        scoped jv bases = is_array(peek_field(known, hash)) ? jv_copy(peek_field(known, hash))
                                                            : bases_of(context, peek(resource->input, "family"), part);
        put(&resource->by_part, jv_copy(bases), text_of(hash));
        resource->bases = jv_array_concat(resource->bases, value_take(&bases));
    }
}

bool splits_take(const char *key, jv context, jv input, jv plan)
{
    struct planned *before = map_remove(&resources.all, key);
    map_remove(&resources.with_operands, key);
    bool takes = is_object(plan) && true_at(input, "verdict", "accepted") && (in_use || declares_variants(plan));
    if (takes) {
        struct planned *resource = map_add(&resources.all, key)->value = allocate(sizeof *resource);
        *resource = (struct planned){jv_copy(input), jv_copy(plan), jv_object(), jv_array(), 0};
        drop(&resource->input, "existing");
        find_bases(resource, context, before ? before->by_part : jv_null());
        each_item (base, resource->bases) {
            if (is_null(peek(base, "pool")))
                map_add(&resources.with_operands, key)->value = resource;
        }
    }
    all_due |= takes || before;
    forget(before);
    return takes;
}

/* Gives what the class yields for the family, or null. */
static jv place_for_family(jv family, const char *id, jv class)
{
    scoped jv key = jv_string_fmt("%s/%s", text_at(family, "name"), id);
    if (is_null(class)) {
        table_put_text(table("placement"), text_of(key), table_text(table(AMENDED), text_of(key)));
        return jv_null();
    }
    scoped jv placement = table_get(table(AMENDED), text_of(key));
    struct nodes nodes = nodes_open(family, class, placement);
    jv yield = true_at(family, "synced") ? assign_variants(&nodes, &resources) : jv_null();
    if (is_object(nodes.placement)) {
        put(&nodes.placement, copy_at(family, "name"), "family");
        put(&nodes.placement, jv_string(id), "class");
    }
    table_put(table("placement"), text_of(key), nodes.placement);
    nodes_close(&nodes);
    return yield;
}

/* Returns true if the tally has changed. */
static bool place_class(const char *id)
{
    scoped jv class = table_get(table("class"), id);
    scoped jv yields = is_null(class) ? jv_null() : jv_array();
    each_field (name, family, families) {
        jv yield = place_for_family(family, id, class);
        if (!is_null(yield))
            push(&yields, yield);
    }
    counters_add("variant_classes_total", 1);
    return tally_set(id, yields);
}

static void read_families(void)
{
    value_replace(&families, jv_object());
    each_row (row, table("family")) {
        struct span text = table_text(table("family"), row->key), data = json_field(text, "data");
        jv used = object_of("variants", json_at(data, "variants"), "upgrade", json_at(data, "upgrade"));
        put(&families,
            object_of("name", json_at(text, "name"), "synced", json_at(text, "synced"), "offline",
                      json_at(text, "offline"), "data", used),
            row->key);
    }
}

/* A placement of a family that is gone is no longer amended. */
static void restore_strays(void)
{
    each_row (row, table("placement")) {
        scoped jv family = json_at(table_text(table("placement"), row->key), "family");
        if (!table_has(table("family"), text_of(family)))
            table_put_text(table("placement"), row->key, table_text(table(AMENDED), row->key));
    }
}

/* Places the classes that this commit may concern. Returns true if the tally has changed. */
static bool place_classes(void)
{
    struct map due = {0};
    each_change (class, table("class"))
        map_add(&due, class->key);
    each_change (row, table(AMENDED))
        map_add(&due, strchr(row->key, '/') ? strchr(row->key, '/') + 1 : "");
    if (all_due) {
        read_families();
        restore_strays();
        each_row (class, table("class"))
            map_add(&due, class->key);
    }
    bool changed = false;
    each_entry (class, &due)
        changed |= place_class(class->key);
    map_clear(&due, NULL);
    return changed;
}

static void publish_plans(void (*publish)(const char *key, jv input, jv plan))
{
    scoped jv all = tally_sum();
    struct census census = {peek(all, "occupied"), peek(all, "matched")};
    each_entry (entry, &resources.all) {
        struct planned *resource = entry->value;
        scoped jv plan = findings_applied(peek(all, "findings", entry->key), &census, resource->plan, resource->bases,
                                          peek(resource->input, "verdict", "uid"));
        uint64_t fingerprint = fingerprint_value(plan);
        if (fingerprint != resource->published)
            publish(entry->key, resource->input, plan);
        resource->published = fingerprint;
    }
}

void splits_update(void (*publish)(const char *key, jv input, jv plan))
{
    each_change (row, table(AMENDED))
        table_put_text(table("placement"), row->key, table_text(table(AMENDED), row->key));
    bool is_needed = in_use || resources.all.count;
    if ((is_needed || amended) && (place_classes() || all_due))
        publish_plans(publish);
    if (all_due)
        bases_sweep();
    if (amended && !is_needed)
        tally_clear();
    amended = is_needed;
    all_due = false;
}
