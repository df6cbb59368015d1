#include "statusd/census.h"

#include "common/stage/table.h"
#include "statusd/gauges.h"

#include <stdlib.h>
#include <string.h>

struct class_count {
    const char *name;
    double nodes;
    jv gauges; /* This maps a placement's key to the names of the metrics that it counts towards. */
};

static struct map classes; /* This maps a class's key to its struct class_count. */
static struct map nodes;   /* This maps a node's name to the struct class_count of its class. */

static struct class_count *count_of(const char *name)
{
    struct entry *entry = map_add(&classes, name);
    if (!entry->value) {
        struct class_count *counted = allocate(sizeof *counted);
        *counted = (struct class_count){.name = entry->key, .gauges = jv_object()};
        entry->value = counted;
    }
    return entry->value;
}

static void forget_if_unused(struct class_count *counted)
{
    if (counted->nodes > 0 || size_of(counted->gauges) > 0)
        return;
    map_remove(&classes, counted->name);
    jv_free(counted->gauges);
    free(counted);
}

static void add_to_totals(jv *totals, const struct class_count *counted, double count)
{
    each_field (placement, names, counted->gauges) {
        each_item (name, names)
            put(totals, jv_number(number_at(*totals, text_of(name)) + count), text_of(name));
    }
}

static void update_placement(jv *totals, const char *key)
{
    scoped jv row = table_get(table("placement"), key);
    const char *slash = strchr(key, '/');
    struct class_count *counted = count_of(slash ? slash + 1 : key);
    add_to_totals(totals, counted, -counted->nodes);
    if (size_of(peek(row, "gauges")) > 0)
        put(&counted->gauges, copy_at(row, "gauges"), key);
    else
        drop(&counted->gauges, key);
    add_to_totals(totals, counted, counted->nodes);
    forget_if_unused(counted);
}

static void update_node(jv *totals, const char *name)
{
    struct class_count *old = map_remove(&nodes, name);
    if (old) {
        old->nodes--;
        add_to_totals(totals, old, -1);
        forget_if_unused(old);
    }
    if (!table_has(table("node"), name))
        return;
    scoped jv class = json_at(table_text(table("node"), name), "class");
    struct class_count *counted = count_of(text_of(class));
    map_add(&nodes, name)->value = counted;
    counted->nodes++;
    add_to_totals(totals, counted, 1);
}

const char *census_class_of(const char *node)
{
    const struct class_count *counted = map_get(&nodes, node);
    return counted ? counted->name : "";
}

void census_on_commit(void)
{
    static jv totals;
    if (table("placement")->changes.count + table("node")->changes.count == 0)
        return;
    if (!is_object(totals))
        totals = jv_object();
    each_change (placement, table("placement"))
        update_placement(&totals, placement->key);
    each_change (node, table("node"))
        update_node(&totals, node->key);
    gauges_set("nodes", totals);
}
