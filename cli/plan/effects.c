#include "cli/plan/effects.h"

#include "common/stage/object.h"

#include <math.h>

jv daemonset_of_pod(jv pod)
{
    if (!same_text(text_at(pod, "owner", "kind"), "DaemonSet"))
        return jv_null();
    return jv_string_fmt("DaemonSet/%s/%s", text_at(pod, "namespace"), text_at(pod, "owner", "name"));
}

jv effects_suppose(struct source *source, const char *table, jv rows)
{
    if (size_of(rows) == 0)
        return jv_null();
    scoped_buffer lines = {0};
    each_field (key, row, rows) {
        scoped jv text = json_text(row);
        write_row(&lines, table, text_of(key), span_of_string(text));
    }
    write_commit(&lines, source->judged.commits + 1, false, source->seen.time);
    return pipeline_exchange(source->stages, &lines, &source->judged);
}

jv effects_wanted(const struct snapshot *tables)
{
    jv objects = jv_object();
    each_entry (row, snapshot_rows(tables, "desired")) {
        scoped jv desired = snapshot_get(tables, "desired", row->key);
        each_item (part, peek(desired, "parts")) {
            each_item (object, peek(part, "objects")) {
                scoped jv key = object_key(object);
                put(&objects, jv_copy(object), text_of(key));
            }
        }
    }
    return objects;
}

static void add_object_changes(jv *changes, const struct source *source)
{
    each_entry (row, snapshot_rows(&source->judged, "change")) {
        scoped jv parts = key_parts(row->key);
        const char *kind = text_at(parts, "kind");
        if (!same_text(kind, "Node") && is_null(peek(source->blind, kind)))
            put(changes, snapshot_get(&source->judged, "change", row->key), row->key);
    }
}

/* The labels that wait for the upgrade, by class. */
static jv gated_labels(const struct snapshot *tables)
{
    jv gated = jv_object();
    each_entry (row, snapshot_rows(tables, "placement")) {
        scoped jv placement = snapshot_get(tables, "placement", row->key);
        each_field (label, value, peek(placement, "gated", "labels"))
            put(&gated, jv_copy(value), text_at(placement, "class"), text_of(label));
    }
    return gated;
}

/* Nodes of one class change alike, so they are told together. */
static jv node_changes(const struct snapshot *tables, jv gated)
{
    scoped jv groups = jv_object();
    scoped jv names = map_sorted_keys(snapshot_rows(tables, "node"));
    each_item (name, names) {
        scoped jv key = jv_string_fmt("Node/%s", text_of(name));
        scoped jv class = json_at(snapshot_text(tables, "node", text_of(name)), "class");
        if (!snapshot_text(tables, "change", text_of(key)).at && is_null(peek(gated, text_of(class))))
            continue;
        jv group = copy_at(groups, text_of(class));
        drop(&groups, text_of(class)); /* This lets its names grow in place. */
        if (is_null(group)) {
            scoped jv row = snapshot_get(tables, "class", text_of(class));
            group = object_of("change", snapshot_get(tables, "change", text_of(key)), "labels", copy_at(row, "labels"),
                              "gated", copy_at(gated, text_of(class)));
        }
        push_at(&group, "names", jv_copy(name));
        put(&groups, group, text_of(class));
    }
    return value_take(&groups);
}

static void add_later_restarts(jv *restarts, const struct source *source)
{
    scoped jv later = snapshot_table(&source->judged, "forecast");
    double waves = 0;
    each_field (node, row, *restarts)
        waves = fmax(waves, number_at(row, "wave"));
    each_field (key, found, later) {
        if (!is_null(peek_field(*restarts, key)))
            continue;
        jv row = jv_copy(found);
        if (is_number(peek(row, "wave")))
            put(&row, jv_number(waves + number_at(row, "wave")), "wave");
        put(restarts, row, text_of(key));
    }
}

/* Once the upgrade has moved the nodes, their old DaemonSets may narrow or go. */
static jv add_effects_of_moving(struct source *source, jv gated, jv *changes, jv *restarts)
{
    scoped jv present = jv_object();
    scoped jv moved = jv_object();
    each_field (class, labels, gated) {
        scoped jv row = snapshot_get(&source->seen, "class", text_of(class));
        scoped jv patch = object_of("labels", jv_copy(labels));
        put(&moved, merge_patch(row, patch), text_of(class));
        put(&present, value_take(&row), text_of(class));
    }
    scoped jv error = effects_suppose(source, "class", moved);
    if (failed(error))
        return value_take(&error);
    add_object_changes(changes, source);
    add_later_restarts(restarts, source);
    return effects_suppose(source, "class", present);
}

jv effects_gather(struct source *source)
{
    scoped jv gated = gated_labels(&source->judged);
    scoped jv nodes = node_changes(&source->judged, gated);
    scoped jv restarts = snapshot_table(&source->judged, "forecast");
    scoped jv changes = jv_object();
    add_object_changes(&changes, source);
    scoped jv error = size_of(gated) > 0 ? add_effects_of_moving(source, gated, &changes, &restarts) : jv_null();
    if (failed(error))
        return value_take(&error);
    return object_of("changes", value_take(&changes), "restarts", value_take(&restarts), "nodes", value_take(&nodes));
}

static uint64_t restarts_hash(const struct snapshot *tables)
{
    scoped jv sets = jv_object();
    uint64_t hash = 0;
    each_entry (node, snapshot_rows(tables, "forecast")) {
        scoped jv set = json_at(snapshot_text(tables, "forecast", node->key), "daemonSet");
        scoped jv name = jv_string(node->key);
        put(&sets, jv_true(), text_of(set));
        hash += hash_value(name);
    }
    each_field (key, unused, sets) {
        scoped jv change = snapshot_get(tables, "change", text_of(key));
        hash += true_at(change, "restarts") ? hash_value(peek(change, "after", "spec", "template")) : 0;
    }
    return hash;
}

jv effects_depend_on(struct source *source, const char *key, jv row)
{
    uint64_t planned = restarts_hash(&source->judged);
    scoped jv other = object_of(key, jv_copy(row));
    scoped jv error = effects_suppose(source, "object", other);
    if (failed(error))
        return value_take(&error);
    bool differs = restarts_hash(&source->judged) != planned;
    scoped jv present = object_of(key, snapshot_get(&source->seen, "object", key));
    error = effects_suppose(source, "object", present);
    return failed(error) ? value_take(&error) : jv_bool(differs);
}

/* The keys of the pods that the forecast evicts, as a set. */
static jv evicted_pods(const struct snapshot *tables)
{
    jv pods = jv_object();
    each_entry (row, snapshot_rows(tables, "forecast")) {
        scoped jv evicts = json_at(snapshot_text(tables, "forecast", row->key), "evicts");
        each_item (pod, evicts)
            put(&pods, jv_true(), text_of(pod));
    }
    return pods;
}

jv effects_before_deletions(struct source *source)
{
    scoped jv planned = evicted_pods(&source->judged), present = jv_object();
    scoped jv error = effects_suppose(source, "object", source->deleted);
    if (failed(error))
        return value_take(&error);
    scoped jv meanwhile = evicted_pods(&source->judged);
    each_field (pod, unused, planned)
        drop(&meanwhile, text_of(pod));
    scoped jv pods = sorted_keys(meanwhile);
    if (size_of(pods) > 0)
        source_cannot_know(source, "eviction",
                           jv_string_fmt("whether pods such as %s are evicted: tools delete last, and until then the "
                                         "other edits call for that",
                                         text_of(peek_item(pods, 0))));
    each_field (key, row, source->deleted)
        put(&present, snapshot_get(&source->seen, "object", text_of(key)), text_of(key));
    return effects_suppose(source, "object", present);
}
