#include "cli/release/moves.h"

#include "cli/lib/source.h"
#include "cli/release/family.h"
#include "cli/release/rollouts.h"
#include "common/program/options.h"
#include "common/stage/object.h"

static void forget_pauses(struct snapshot *seen)
{
    scoped jv objects = snapshot_table(seen, "object");
    each_field (key, row, objects) {
        if (!object_paused(row) || !family_has_kind(row))
            continue;
        scoped jv resumed = jv_copy(row);
        drop(&resumed, "metadata", "annotations", PAUSE_ANNOTATION);
        snapshot_put(seen, "object", text_of(key), resumed);
    }
}

/* A placement is `gated` if its nodes have a change of labels before them that takes their driver away. */
static jv gated_nodes(const struct source *source)
{
    scoped jv placements = snapshot_table(&source->judged, "placement");
    scoped jv classes = jv_object();
    each_field (key, placement, placements)
        if (size_of(peek(placement, "gated", "labels")))
            put(&classes, jv_true(), text_at(placement, "class"));
    scoped jv nodes = snapshot_table(&source->seen, "node");
    jv names = jv_object();
    each_field (name, node, nodes)
        if (true_at(classes, text_at(node, "class")))
            put(&names, jv_true(), text_of(name));
    return names;
}

static jv rendered_specs(const struct source *source)
{
    jv specs = jv_object();
    each_entry (it, snapshot_rows(&source->judged, "desired")) {
        scoped jv desired = snapshot_get(&source->judged, "desired", it->key);
        each_item (part, peek(desired, "parts"))
            each_item (object, peek(part, "objects")) {
                scoped jv key = object_key(object);
                if (same_text(text_at(object, "kind"), "DaemonSet"))
                    put(&specs, copy_at(object, "spec", "template", "spec"), text_of(key));
            }
    }
    return specs;
}

static bool has_policy(const struct snapshot *seen)
{
    each_entry (row, snapshot_rows(seen, "object"))
        if (starts_with(row->key, "MaintenancePolicy/"))
            return true;
    return false;
}

jv moves_pending(const char *namespace_name)
{
    option_set("namespace", jv_string(namespace_name));
    option_set("families", family_names());
    scoped_source source = {0};
    scoped jv arguments = JV_ARRAY(jv_string("--once"));
    scoped jv error = source_open_cluster(&source, arguments);
    if (!failed(error))
        error = source_read(&source);
    if (failed(error))
        return value_take(&error);
    forget_pauses(&source.seen);
    error = source_judge(&source, has_policy(&source.seen) ? "validate|render|upgrade" : "validate|render");
    if (failed(error))
        return value_take(&error);
    return object_of("nodes", gated_nodes(&source), "specs", rendered_specs(&source), "held",
                     rollouts_held(&source.judged));
}
