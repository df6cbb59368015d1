#include "renderer/variants/pools.h"

#include "common/format/placement.h"
#include "common/format/variant.h"

#include <string.h>

typedef void label_setter(struct nodes *nodes, const char *key, const char *value);

static const char *upgrade_key(const struct nodes *nodes, const char *role)
{
    return text_at(nodes->family, "data", "upgrade", "keys", role);
}

static jv own_key(const struct nodes *nodes, const char *start)
{
    return jv_string_fmt("%s%s", start, text_at(nodes->family, "name"));
}

static bool has_key(jv object, const char *key)
{
    return is_object(object) && jv_object_has(jv_copy(object), jv_string(key));
}

/* While the planner has given the pool label a value of its own, only the other label says which variant it was. */
const char *pools_present(const struct nodes *nodes)
{
    const char *key = upgrade_key(nodes, "pool"), *pool = nodes_label(nodes, key);
    scoped jv label = own_key(nodes, VARIANT_DRIVER_KEY);
    if (starts_with(pool, VARIANT_POOL))
        return pool + strlen(VARIANT_POOL);
    return same_text(pool, text_at(nodes->placement, "assignment", key)) ? "" : nodes_label(nodes, text_of(label));
}

static bool changes_assignment(const struct nodes *nodes, jv changes)
{
    each_field (key, value, peek(nodes->placement, "assignment"))
        if (has_key(changes, text_of(key)))
            return true;
    return has_key(changes, upgrade_key(nodes, "pool"));
}

bool pools_reassigned(const struct nodes *nodes)
{
    return changes_assignment(nodes, peek(nodes->placement, "gated", "labels")) ||
           changes_assignment(nodes, peek(nodes->placement, "labels"));
}

static void note_variant(struct nodes *nodes, label_setter *set, const char *id, const char *base_pool)
{
    scoped jv label = own_key(nodes, VARIANT_DRIVER_KEY), base_label = own_key(nodes, VARIANT_BASE_POOL_KEY);
    set(nodes, text_of(label), id);
    set(nodes, text_of(base_label), *id ? base_pool : "");
}

static void gate(struct nodes *nodes, bool patient)
{
    if (is_object(peek(nodes->placement, "gated")))
        return;
    put(&nodes->placement,
        object_of("clearedBy", jv_string(patient ? "waiting" : "upgrade"), "from",
                  copy_at(nodes->placement, "upgrade")),
        "gated");
    nodes_gate_label(nodes, CANDIDATE_LABEL, "");
}

/* Gives the way in which the pool label is to be written, or NULL if it stays. A node that the planner has excluded
 * runs no driver, and gets the pool of its assignment from the planner. */
static label_setter *way_of_writing(struct nodes *nodes, const char *id, bool patient)
{
    if (changes_assignment(nodes, peek(nodes->placement, "gated", "labels")))
        return nodes_gate_label;
    if (changes_assignment(nodes, peek(nodes->placement, "labels")))
        return nodes_set_label;
    if (same_text(id, pools_present(nodes)) || same_text(nodes_label(nodes, upgrade_key(nodes, "pool")), "excluded"))
        return NULL;
    gate(nodes, patient);
    return nodes_gate_label;
}

void pools_assign(struct nodes *nodes, const char *id, bool patient)
{
    const char *key = upgrade_key(nodes, "pool");
    scoped jv base_pool = copy_at(nodes->placement, "assignment", key);
    scoped jv pool = *id ? jv_string_fmt(VARIANT_POOL "%s", id) : jv_copy(base_pool);
    label_setter *set = way_of_writing(nodes, id, patient);
    if (set)
        set(nodes, key, text_of(pool));
    /* If the pool has turned out to be right, only the label that names its base was missing. */
    if (set == nodes_gate_label && !size_of(peek(nodes->placement, "gated", "labels"))) {
        drop(&nodes->placement, "gated");
        set = NULL;
    }
    note_variant(nodes, set ? set : nodes_set_label, id, text_of(base_pool));
    put(&nodes->placement, value_take(&pool), "assignment", key);
}

/* Nodes that are to have no driver give up their variant with it. */
static void leave_variant(struct nodes *nodes)
{
    const char *key = upgrade_key(nodes, "pool");
    jv gated = peek(nodes->placement, "gated"), changes = peek(is_object(gated) ? gated : nodes->placement, "labels");
    label_setter *set = is_object(gated) ? nodes_gate_label : nodes_set_label;
    scoped jv base_label = own_key(nodes, VARIANT_BASE_POOL_KEY);
    if (!has_key(changes, key) && starts_with(nodes_label(nodes, key), VARIANT_POOL))
        set(nodes, key, nodes_label(nodes, text_of(base_label)));
    note_variant(nodes, set, "", "");
}

void pools_hold(struct nodes *nodes)
{
    jv assignment = peek(nodes->placement, "assignment");
    if (!*upgrade_key(nodes, "pool"))
        return;
    if (is_object(assignment))
        pools_assign(nodes, pools_reassigned(nodes) ? "" : pools_present(nodes), false);
    else if (jv_get_kind(assignment) == JV_KIND_FALSE)
        leave_variant(nodes);
}
