#include "renderer/variants/splits.h"

#include "common/base/fingerprint.h"
#include "common/format/variant.h"
#include "common/stage/stage.h"
#include "renderer/overlay.h"
#include "renderer/variants/assign.h"
#include "renderer/variants/bases.h"
#include "renderer/variants/deployed.h"

#include <stdlib.h>
#include <string.h>

static struct map resources; /* This maps a resource's key to its struct planned. */
static struct map labelled;  /* This is the set of the classes that have a label for variants. */
static bool in_use;          /* There is an overlay for some nodes, a variant, or such a class. */
static bool amended;         /* The published placements may differ from the validator's. */
static bool due;

bool splits_follow(void)
{
    each_change (class, table("class")) {
        struct span row = table_text(table("class"), class->key);
        if (row.at && strstr(row.at, "\"" VARIANT_PREFIX))
            map_add(&labelled, class->key);
        else
            map_remove(&labelled, class->key);
    }
    due |= deployed_update();
    due |= table("class")->changes.count + table(AMENDED)->changes.count + table("family")->changes.count > 0;
    bool was_in_use = in_use;
    in_use = overlays_name_nodes() || size_of(deployed_variants()) || labelled.count;
    return in_use != was_in_use;
}

jv splits_existing(jv existing)
{
    jv result = jv_copy(existing);
    scoped jv ids = sorted_keys(deployed_variants());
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
        jv_free(JV_ARRAY(resource->input, resource->plan, resource->by_part, resource->bases, resource->findings));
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
    struct planned *before = map_remove(&resources, key);
    bool takes = is_object(plan) && true_at(input, "verdict", "accepted") && (in_use || declares_variants(plan));
    if (takes) {
        struct planned *resource = map_add(&resources, key)->value = allocate(sizeof *resource);
        *resource = (struct planned){jv_copy(input), jv_copy(plan), jv_object(), jv_array(), jv_null(), 0};
        drop(&resource->input, "existing");
        find_bases(resource, context, before ? before->by_part : jv_null());
    }
    due |= takes || before;
    forget(before);
    return takes;
}

static void place_class(jv family, const char *id, jv class, struct census *census)
{
    scoped jv key = jv_string_fmt("%s/%s", text_at(family, "name"), id);
    scoped jv placement = table_get(table(AMENDED), text_of(key));
    struct nodes nodes = nodes_open(family, class, placement);
    if (true_at(family, "synced") && is_object(class))
        assign_variants(&nodes, &resources, census);
    if (is_object(nodes.placement)) {
        put(&nodes.placement, copy_at(family, "name"), "family");
        put(&nodes.placement, jv_string(id), "class");
    }
    table_put(table("placement"), text_of(key), nodes.placement);
    nodes_close(&nodes);
}

static void place_all(struct census *census)
{
    scoped jv families = jv_array();
    each_row (family, table("family"))
        push(&families, table_get(table("family"), family->key));
    each_row (row, table("placement")) {
        scoped jv class = json_at(table_text(table("placement"), row->key), "class");
        scoped jv family = json_at(table_text(table("placement"), row->key), "family");
        if (!table_has(table("class"), text_of(class)) || !table_has(table("family"), text_of(family)))
            table_put_text(table("placement"), row->key, table_text(table(AMENDED), row->key));
    }
    each_row (row, table("class")) {
        scoped jv class = table_get(table("class"), row->key);
        each_item (family, families)
            place_class(family, row->key, class, census);
    }
}

void splits_update(void (*publish)(const char *key, jv input, jv plan))
{
    each_change (row, table(AMENDED))
        table_put_text(table("placement"), row->key, table_text(table(AMENDED), row->key));
    bool is_needed = in_use || resources.count;
    if (due && (is_needed || amended)) {
        struct census census = {jv_object(), jv_object()};
        place_all(&census);
        each_entry (entry, &resources) {
            struct planned *resource = entry->value;
            scoped jv findings = value_take(&resource->findings);
            scoped jv plan = findings_applied(findings, &census, resource->plan, resource->bases,
                                              peek(resource->input, "verdict", "uid"));
            uint64_t fingerprint = fingerprint_value(plan);
            if (fingerprint != resource->published)
                publish(entry->key, resource->input, plan);
            resource->published = fingerprint;
        }
        jv_free(JV_ARRAY(census.occupied, census.matched));
        bases_sweep();
        amended = is_needed;
    }
    due = false;
}
