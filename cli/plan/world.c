#include "cli/plan/world.h"

#include "cli/plan/redacted.h"
#include "cli/plan/rules.h"
#include "common/format/manifest-files.h"
#include "common/rules/rule.h"

struct world {
    struct buffer text; /* It has YAML documents, each of which is a line of JSON. */
    jv models;          /* It has the {node, pods} of all like nodes, by their row without its UID, as text. */
    jv error;
};

static void world_free(struct world *world)
{
    buffer_free(&world->text);
    jv_free(world->models);
    jv_free(world->error);
}

static void add_manifest(struct world *world, jv manifest)
{
    buffer_add_text(&world->text, "---\n");
    json_write(&world->text, manifest);
    buffer_add_text(&world->text, "\n");
}

/* Gives the rule's results. If the rule fails, there are none, and the world keeps the error. */
static jv results_of(struct world *world, const char *rule, jv input)
{
    scoped jv results = rule_call_all(WORLD_RULES, rule, input);
    if (failed(results))
        value_replace(&world->error, value_take(&results));
    return value_take(&results);
}

static void add_manifests(struct world *world, const char *rule, jv input)
{
    scoped jv manifests = results_of(world, rule, input);
    each_item (manifest, manifests)
        add_manifest(world, manifest);
}

/* Lends the model of a node. The rule runs once for all like nodes, on `facts` with their `node` and `class`. */
static jv model_of(struct world *world, const struct snapshot *tables, jv node, const char *rule, jv facts)
{
    scoped jv common = jv_copy(node);
    drop(&common, "uid");
    scoped jv key = json_text(common);
    if (is_null(peek(world->models, text_of(key)))) {
        scoped jv input = jv_copy(facts);
        put(&input, snapshot_get(tables, "class", text_at(node, "class")), "class");
        put(&input, value_take(&common), "node");
        scoped jv results = results_of(world, rule, input);
        put(&world->models, jv_copy(peek_item(results, 0)), text_of(key));
    }
    return peek(world->models, text_of(key));
}

static void add_pod(struct snapshot *pods, jv model, const char *node)
{
    scoped jv pod = jv_copy(model);
    scoped jv name = jv_string_fmt("%s-%s", text_at(model, "owner", "name"), node);
    scoped jv key = jv_string_fmt("%s/%s", text_at(model, "namespace"), text_of(name));
    put(&pod, value_take(&name), "name");
    put(&pod, jv_copy(key), "uid");
    put(&pod, jv_string(node), "node");
    snapshot_put(pods, "pod", text_of(key), pod);
}

static void add_nodes(struct world *world, struct snapshot *seen, const char *rule, jv facts)
{
    each_entry (row, snapshot_rows(seen, "node")) {
        scoped jv node = snapshot_get(seen, "node", row->key);
        jv model = model_of(world, seen, node, rule, facts);
        scoped jv manifest = copy_at(model, "node");
        put(&manifest, jv_string(row->key), "metadata", "name");
        put(&manifest, copy_at(node, "uid"), "metadata", "uid");
        add_manifest(world, manifest);
        each_item (pod, peek(model, "pods"))
            add_pod(seen, pod, row->key);
    }
}

static void add_recorded(struct world *world, struct snapshot *seen)
{
    add_nodes(world, seen, "recorded_node", jv_null());
    each_entry (row, snapshot_rows(seen, "object")) {
        scoped jv object = snapshot_get(seen, "object", row->key);
        scoped jv rows = object_of("object", jv_copy(object), "live", snapshot_get(seen, "live", row->key), "revision",
                                   snapshot_get(seen, "revision", text_at(object, "metadata", "uid")));
        add_manifests(world, "recorded_object", rows);
    }
}

/* Adds the objects that rigger wants, and gives what decides the pods of the DaemonSets among them. */
static jv add_settled_objects(struct world *world, const struct snapshot *judged)
{
    scoped jv daemonsets = jv_array();
    each_entry (row, snapshot_rows(judged, "desired")) {
        scoped jv desired = snapshot_get(judged, "desired", row->key);
        each_item (part, peek(desired, "parts")) {
            each_item (object, peek(part, "objects")) {
                add_manifests(world, "settled_object", object);
                if (same_text(text_at(object, "kind"), "DaemonSet"))
                    push(&daemonsets, jv_copy(object));
            }
        }
    }
    scoped jv input = object_of("daemonSets", value_take(&daemonsets), "families", snapshot_table(judged, "family"));
    return results_of(world, "settled_workloads", input);
}

static void add_settled(struct world *world, struct source *before)
{
    scoped jv facts = object_of("workloads", add_settled_objects(world, &before->judged), "placement",
                                snapshot_table(&before->judged, "placement"), "families",
                                map_sorted_keys(snapshot_rows(&before->judged, "family")));
    add_nodes(world, &before->seen, "settled_node", facts);
}

static bool has_daemonsets(const struct snapshot *tables)
{
    each_entry (row, snapshot_rows(tables, "live")) {
        if (starts_with(row->key, "DaemonSet/"))
            return true;
    }
    return false;
}

jv world_paths(struct source *before, jv paths)
{
    source_open_saved(before, paths);
    scoped jv error = source_read(before);
    if (!failed(error))
        error = redacted_restate(before);
    if (!failed(error) && !before->recorded && has_daemonsets(&before->seen))
        return jv_copy(paths);
    if (!failed(error) && !before->recorded)
        error = source_judge(before, PLAN_STAGES);
    if (failed(error))
        return value_take(&error);

    __attribute__((cleanup(world_free))) struct world world = {.models = jv_null(), .error = jv_null()};
    if (before->recorded)
        add_recorded(&world, &before->seen);
    else
        add_settled(&world, before);
    struct span text = {world.text.bytes, world.text.length};
    scoped jv file = failed(world.error) ? value_take(&world.error) : manifest_keep("world", text);
    if (failed(file))
        return value_take(&file);
    return jv_array_concat(JV_ARRAY(value_take(&file)), before->recorded ? jv_array() : jv_copy(paths));
}

void world_add_pods(const struct source *before, struct snapshot *seen)
{
    each_entry (pod, snapshot_rows(&before->seen, "pod")) {
        if (!snapshot_text(seen, "pod", pod->key).at)
            snapshot_put_text(seen, "pod", pod->key, snapshot_text(&before->seen, "pod", pod->key));
    }
}
