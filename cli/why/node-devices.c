#include "cli/why/node-devices.h"

#include "cli/lib/gpu-findings.h"
#include "cli/lib/node-gpus.h"

jv node_devices_finding(struct source *source, const struct snapshot *tables, const char *name)
{
    if (source->live && !inventory_knows_of_dra(tables))
        return jv_null();
    source_list_node(source, name);
    const struct snapshot *rows = NULL;
    scoped jv error = source_inventory(source, &rows);
    if (failed(error))
        return value_take(&error);
    scoped jv obstacle = inventory_obstacle(rows, "ResourceSlice");
    if (source->live && is_string(obstacle))
        push(&source->unchecked, jv_string_fmt("the GPUs that DRA offers: %s", text_of(obstacle)));
    if (snapshot_rows(rows, "slice")->count == 0)
        return jv_null();
    scoped_inventory inventory = {0};
    inventory_read(&inventory, rows, tables);
    const struct gpu_node *node = map_get(&inventory.nodes, name);
    scoped jv entries = node ? node_gpus(&inventory, node) : jv_null();
    if (failed(entries))
        return value_take(&entries);
    scoped jv by_node = object_of(name, value_take(&entries));
    return gpu_finding(&inventory, by_node, false);
}
