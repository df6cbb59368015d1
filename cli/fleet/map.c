#include "cli/fleet/map.h"

#include <stdlib.h>

static int by_version(const void *left, const void *right)
{
    return strverscmp(*(const char *const *)left, *(const char *const *)right);
}

jv keys_in_natural_order(jv object)
{
    size_t count = 0;
    const char **keys = allocate(((size_t)size_of(object) + 1) * sizeof *keys);
    each_field (key, value, object)
        keys[count++] = text_of(key);
    qsort(keys, count, sizeof *keys, by_version);
    jv sorted = jv_array();
    for (size_t i = 0; i < count; i++)
        push(&sorted, jv_string(keys[i]));
    free(keys);
    return sorted;
}

static const char *use_of(const struct inventory *inventory, jv entries)
{
    double used = 0, spare = 0;
    bool offers = false, known = true;
    each_item (entry, entries) {
        if (true_at(entry, "unseen"))
            return "use-unknown";
        each_field (name, units, peek(entry, "offers")) {
            offers = true;
            known &= is_extended_resource(text_of(name)) ? inventory->knows_pods : inventory->knows_claims;
            each_field (unit, numbers, units) {
                used += number_at(numbers, "inUse");
                spare += number_at(numbers, "free");
            }
        }
    }
    if (!offers)
        return "offers-none";
    if (!known)
        return "use-unknown";
    if (used == 0)
        return "idle";
    return spare > 0 ? "partly-used" : "full";
}

static bool has_fault(const struct gpu_node *node, jv entries)
{
    each_item (entry, entries) {
        if (number_at(entry, "healthy") < number_at(entry, "gpus") && is_object(peek(entry, "offers")))
            return true;
    }
    return !is_null(gpu_node_fault(node, false));
}

/* rigger's own work comes first, since a node that it restarts looks broken meanwhile. */
static const char *state_of(const struct inventory *inventory, const struct gpu_node *node, jv entries, jv view)
{
    const char *maintainer = gpu_node_maintainer(inventory, node);
    if (same_text(maintainer, "repair"))
        return "repair";
    if (same_text(maintainer, "upgrade") && !true_at(view, "problem"))
        return "upgrade";
    if (true_at(node->facts, "notReady"))
        return "not-ready";
    if (has_fault(node, entries))
        return "fault";
    if (true_at(view, "problem"))
        return "problem";
    return maintainer ? "cordoned" : use_of(inventory, entries);
}

jv map_of(const struct inventory *inventory, jv by_node, jv views, const char *label)
{
    scoped jv view_by_node = jv_object();
    each_item (view, views) {
        each_item (name, peek(view, "names")) {
            if (true_at(view, "problem"))
                put(&view_by_node, jv_true(), text_of(name), "problem");
            if (*text_at(view, "driver"))
                put(&view_by_node, copy_at(view, "driver"), text_of(name), "driver");
        }
    }
    scoped jv members = jv_object(); /* A key is "=" and the label's value, or "~" for none, which sorts last. */
    scoped jv names = keys_in_natural_order(by_node);
    each_item (name, names) {
        const struct gpu_node *node = map_get(&inventory->nodes, text_of(name));
        jv entries = peek_field(by_node, name), view = peek_field(view_by_node, name);
        jv driver = *text_at(view, "driver") ? peek(view, "driver") : peek(peek_item(entries, 0), "driver");
        scoped jv value = gpu_node_label(node, label);
        scoped jv key = is_string(value) ? jv_string_fmt("=%s", text_of(value)) : jv_string("~");
        jv nodes = jv_copy(peek_field(members, key));
        drop(&members, text_of(key)); /* The array is taken out while it grows, so that it is not copied each time. */
        push(&nodes, object_of("name", jv_copy(name), "state", jv_string(state_of(inventory, node, entries, view)),
                               "driver", jv_copy(driver)));
        put(&members, nodes, text_of(key));
    }
    scoped jv keys = keys_in_natural_order(members);
    jv groups = jv_array();
    each_item (key, keys)
        push(&groups, object_of("value", *text_of(key) == '=' ? jv_string(text_of(key) + 1) : jv_null(), "nodes",
                                jv_copy(peek_field(members, key))));
    return object_of("groupBy", *label ? jv_string(label) : jv_null(), "groups", groups);
}
