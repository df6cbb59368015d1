#include "cli/plan/restored.h"

#include "cli/lib/saved-fleet.h"
#include "cli/plan/rules.h"
#include "cli/plan/world.h"
#include "common/format/manifest-files.h"
#include "common/format/placement.h"
#include "common/rules/rule.h"
#include "common/stage/object.h"

static jv as_file(jv manifests)
{
    scoped_buffer text = {0};
    each_item (manifest, manifests) {
        buffer_add_text(&text, "---\n");
        json_write(&text, manifest);
        buffer_add_text(&text, "\n");
    }
    return manifest_keep("the snapshot", (struct span){text.bytes, text.length});
}

/* The rule runs once for all nodes that differ only in their labels. */
static jv node_manifest(jv *models, const char *name, jv node)
{
    scoped jv row = jv_copy(node);
    drop(&row, "labels");
    scoped jv key = json_text(row);
    if (is_null(peek_field(*models, key))) {
        scoped jv input = object_of(
            "class", object_of("runtime", copy_at(row, "runtime"), "info", copy_at(row, "info")), "node", jv_copy(row));
        jv model = rule_call(WORLD_RULES, "recorded_node", input);
        if (failed(model))
            return model;
        put(models, model, text_of(key));
    }
    jv manifest = copy_at(*models, text_of(key), "node");
    put(&manifest, jv_string(name), "metadata", "name");
    put(&manifest, copy_at(node, "labels"), "metadata", "labels");
    return manifest;
}

static jv nodes_file(jv nodes)
{
    scoped jv models = jv_object();
    scoped jv manifests = jv_array();
    each_field (name, node, nodes) {
        jv manifest = node_manifest(&models, text_of(name), node);
        if (failed(manifest))
            return manifest;
        push(&manifests, manifest);
    }
    return as_file(manifests);
}

static jv objects_file(jv rows)
{
    scoped jv manifests = jv_array();
    each_field (key, row, rows) {
        scoped jv input = object_of("object", jv_copy(row));
        jv manifest = rule_call(WORLD_RULES, "recorded_object", input);
        if (failed(manifest))
            return manifest;
        push(&manifests, manifest);
    }
    return as_file(manifests);
}

/* The nodes of the world have the labels that were in use, as rigger would have left them. This file adds all others,
 * which the change may be the first to select on. */
static jv other_labels_file(const struct snapshot *seen, jv nodes)
{
    scoped jv manifests = jv_array();
    each_field (name, node, nodes) {
        scoped jv row = snapshot_get(seen, "node", text_of(name));
        scoped jv class = snapshot_get(seen, "class", text_at(row, "class"));
        jv labels = copy_at(node, "labels");
        each_field (key, value, peek(class, "labels"))
            drop(&labels, text_of(key));
        push(&manifests, object_of("apiVersion", jv_string("v1"), "kind", jv_string("Node"), "metadata",
                                   object_of("name", jv_copy(name), "labels", labels)));
    }
    return as_file(manifests);
}

/* Only a driver's pod has a digest among its variables. */
static void outdate_drivers(struct snapshot *seen, jv nodes)
{
    scoped jv keys = map_sorted_keys(snapshot_rows(seen, "pod"));
    each_item (key, keys) {
        scoped jv pod = snapshot_get(seen, "pod", text_of(key));
        scoped jv digests = sorted_keys(peek(pod, "env"));
        const char *how = text_at(nodes, text_at(pod, "node"), "outdated");
        if (!*how || size_of(digests) == 0)
            continue;
        put(&pod, jv_string("older"), "labels", REVISION_LABEL);
        each_item (name, same_text(how, "restart-only") ? jv_null() : digests)
            put(&pod, jv_string("older"), "env", text_of(name));
        snapshot_put(seen, "pod", text_of(key), pod);
    }
}

static void add_pods(struct snapshot *seen, jv snapshot)
{
    scoped jv pods = saved_fleet_pods(snapshot);
    each_field (key, pod, pods)
        snapshot_put(seen, "pod", text_of(key), pod);
}

jv restored_paths(struct source *before, jv snapshot, jv files)
{
    scoped jv nodes = saved_fleet_nodes(snapshot);
    scoped jv nodes_path = failed(nodes) ? jv_copy(nodes) : nodes_file(nodes);
    scoped jv objects_path = failed(nodes_path) ? jv_copy(nodes_path) : objects_file(peek(snapshot, "objects"));
    if (failed(objects_path))
        return value_error("the snapshot cannot be read", objects_path);
    each_field (kind, sentence, peek(snapshot, "unlisted"))
        put(&before->blind, jv_copy(sentence), text_of(kind));

    scoped jv paths = jv_array_concat(JV_ARRAY(jv_copy(nodes_path), value_take(&objects_path)), jv_copy(files));
    scoped jv world = world_paths(before, paths);
    scoped jv labels_path = failed(world) ? jv_copy(world) : other_labels_file(&before->seen, nodes);
    if (failed(labels_path))
        return value_take(&labels_path);
    outdate_drivers(&before->seen, nodes);
    add_pods(&before->seen, snapshot);
    if (same(world, paths))
        return value_take(&world); /* The files hold DaemonSets, so no world was made. */
    jv result = jv_array();
    each_item (path, world)
        push(&result, jv_copy(same(path, nodes_path) ? labels_path : path));
    return result;
}
