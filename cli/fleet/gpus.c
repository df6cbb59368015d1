#include "cli/fleet/gpus.h"

#include "cli/fleet/counts.h"
#include "cli/fleet/drawing.h"
#include "cli/fleet/map.h"
#include "cli/lib/device-rules.h"
#include "cli/lib/gpu-findings.h"
#include "cli/lib/node-gpus.h"
#include "cli/lib/screen.h"
#include "common/format/selector.h"
#include "common/program/log.h"
#include "common/program/options.h"
#include "common/rules/rule.h"

void gpus_check_options(void)
{
    if (option_given("cells") && !is_among(option_text("cells"), "state driver"))
        die(EXIT_USAGE, "--cells takes state or driver, not %s", option_text("cells"));
    scoped jv selector = selector_parse(option_text("group-by"));
    if (option_given("group-by") && !same(peek(peek_item(selector, 0), "key"), option("group-by")))
        die(EXIT_USAGE, "--group-by takes the key of one label, such as topology.kubernetes.io/zone");
}

/* Returns the result of node_gpus for each node that has any, or an error. */
static jv gpus_by_node(struct inventory *inventory)
{
    if (failed(device_families()))
        return jv_copy(device_families());
    scoped jv by_node = jv_object();
    each_entry (node, &inventory->nodes) {
        scoped jv entries = node_gpus(inventory, node->value);
        if (failed(entries))
            return value_take(&entries);
        if (size_of(entries) > 0)
            put(&by_node, value_take(&entries), node->key);
    }
    return value_take(&by_node);
}

static jv add_map(jv *survey, const struct inventory *inventory, jv by_node)
{
    scoped jv views = rule_call(FLEET_RULES, "map_views", *survey);
    if (failed(views))
        return value_take(&views);
    const char *label = option_text("group-by");
    scoped jv map = map_of(inventory, by_node, views, label);
    jv groups = peek(map, "groups");
    if (*label && size_of(groups) == 1 && is_null(peek(peek_item(groups, 0), "value")))
        return fail("no node with a GPU has the label %s%s", label,
                    snapshot_rows(inventory->rows, "offer")->count ? "" : ", or the recording does not have it");
    if (!screen_wants_json())
        put(&map, drawing_of(map, same_text(option_text("cells"), "driver"), screen_width()), "lines");
    put(survey, value_take(&map), "map");
    return jv_null();
}

/* An operator that has no signals recorded only those nodes' devices that were short, which would add up wrongly. */
static bool is_countable(const struct snapshot *rows, const struct snapshot *tables)
{
    each_entry (family, snapshot_rows(tables, "family")) {
        if (json_field(json_field(snapshot_text(tables, "family", family->key), "data"), "health").at)
            return true;
    }
    return snapshot_text(rows, "inventory", "Node").at != NULL;
}

jv gpus_add(jv *survey, const struct snapshot *rows, const struct snapshot *tables)
{
    bool draws = option_on("map") || option_given("group-by") || option_given("cells");
    if (!is_countable(rows, tables))
        return draws ? fail("no map, as the recording does not have the nodes' GPUs") : jv_null();
    scoped_inventory inventory = {0};
    inventory_read(&inventory, rows, tables);
    scoped jv by_node = gpus_by_node(&inventory);
    if (failed(by_node))
        return value_take(&by_node);
    put(survey, counts_of(&inventory, by_node), "gpus");
    put(survey, gpu_finding(&inventory, by_node, true_at(*survey, "saved")), "gpuFinding");
    put(survey, jv_copy(inventory.unread), "gpus", "unread");
    if (size_of(peek(*survey, "gpus", "models")) > 0 || snapshot_rows(rows, "deviceClass")->count > 0)
        put(survey, jv_array_concat(copy_at(*survey, "unchecked"), jv_copy(inventory.denied)), "unchecked");
    return draws ? add_map(survey, &inventory, by_node) : jv_null();
}
