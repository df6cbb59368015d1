/* The checks that go over nodes and pods are here. Those on resources and inputs are in cli/jq/unknown.jq. */
#include "cli/plan/unknown.h"

#include "cli/lib/saved-fleet.h"
#include "cli/lib/settings.h"
#include "cli/plan/gate.h"
#include "cli/plan/input.h"
#include "common/rules/rule.h"
#include "common/stage/object.h"
#include "family/kinds-file.h"

#define UNKNOWN_RULES "cli/jq/unknown", "reasons image_gaps"

/* Returns the rows of the resources and of the ConfigMaps that users wrote. */
static jv rows_of(const struct snapshot *seen, const struct snapshot *judged)
{
    jv rows = jv_object();
    each_entry (entry, snapshot_rows(seen, "object")) {
        bool wanted = snapshot_text(judged, "verdict", entry->key).at || starts_with(entry->key, "ConfigMap/") ||
                      json_field(snapshot_text(seen, "object", entry->key), "spec").at;
        if (wanted && !snapshot_text(seen, "live", entry->key).at)
            put(&rows, snapshot_get(seen, "object", entry->key), entry->key);
    }
    return rows;
}

/* Returns each resource's verdict, with the first `fault` of its parts and whether it has `daemonSets`. */
static jv verdicts_of(const struct snapshot *judged)
{
    jv verdicts = snapshot_table(judged, "verdict");
    each_entry (entry, snapshot_rows(judged, "desired")) {
        scoped jv desired = snapshot_get(judged, "desired", entry->key);
        each_item (part, peek(desired, "parts")) {
            if (!is_null(peek(part, "fault")))
                put(&verdicts, copy_at(part, "fault"), entry->key, "fault");
            each_item (object, peek(part, "objects")) {
                if (same_text(text_at(object, "kind"), "DaemonSet"))
                    put(&verdicts, jv_true(), entry->key, "daemonSets");
            }
        }
    }
    return verdicts;
}

/* Returns `running`, the set of the resources whose DaemonSets have pods, and `users`, whether any other pod uses a
 * device. */
static jv pod_facts(const struct snapshot *seen)
{
    scoped jv owners = jv_object();
    bool users = false;
    each_entry (entry, snapshot_rows(seen, "pod")) {
        struct span pod = snapshot_text(seen, "pod", entry->key);
        scoped jv name = json_at(json_field(pod, "owner"), "name");
        scoped jv namespace_name = json_at(pod, "namespace");
        scoped jv key = jv_string_fmt("DaemonSet/%s/%s", text_of(namespace_name), text_of(name));
        if (snapshot_text(seen, "live", text_of(key)).at)
            put(&owners, jv_true(), text_of(key));
        else
            users |= json_field(pod, "resources").at || json_field(pod, "claims").at;
    }
    jv running = jv_object();
    each_field (key, unused, owners) {
        scoped jv daemonset = snapshot_get(seen, "object", text_of(key));
        jv owner = object_controller(daemonset);
        scoped jv owner_key = jv_string_fmt("%s/%s", text_at(owner, "kind"), text_at(owner, "name"));
        scoped jv in_namespace = object_namespaced_owner(daemonset, owner);
        put(&running, jv_true(),
            text_of(snapshot_text(seen, "object", text_of(in_namespace)).at ? in_namespace : owner_key));
    }
    return object_of("running", running, "users", jv_bool(users));
}

static bool empties_a_node(const struct snapshot *judged)
{
    each_entry (node, snapshot_rows(judged, "forecast")) {
        if (span_is(json_field(snapshot_text(judged, "forecast", node->key), "flow"), "\"full\""))
            return true;
    }
    return false;
}

/* Returns the set of the families that have a node with their kind of device. */
static jv families_with_nodes(const struct snapshot *judged)
{
    jv families = jv_object();
    each_entry (entry, snapshot_rows(judged, "placement")) {
        scoped jv placement = snapshot_get(judged, "placement", entry->key);
        if (saved_fleet_has_device(placement))
            put(&families, jv_true(), text_at(placement, "family"));
    }
    return families;
}

/* A saved cluster has thousands of nodes and pods. The rules need only the namespaces of the pods. */
static jv in_short(jv inputs)
{
    jv short_inputs = jv_array();
    each_item (input, inputs) {
        jv objects = jv_array(), pod_namespaces = jv_object(), one = jv_copy(input);
        each_item (object, peek(input, "objects")) {
            if (same_text(text_at(object, "kind"), "Pod"))
                put(&pod_namespaces, jv_true(), text_at(object, "metadata", "namespace"));
            else if (!same_text(text_at(object, "kind"), "Node"))
                push(&objects, jv_copy(object));
        }
        put(&one, jv_number(size_of(peek(input, "objects"))), "count");
        put(&one, objects, "objects");
        put(&one, pod_namespaces, "podNamespaces");
        if (is_object(peek(input, "snapshot")))
            put(&one, object_of("objects", copy_at(input, "snapshot", "objects")), "snapshot");
        push(&short_inputs, one);
    }
    return short_inputs;
}

static jv or_empty(jv array)
{
    return is_array(array) ? jv_copy(array) : jv_array();
}

static const char *origin_of(const struct proposal *proposal, const struct source *source, const struct source *before)
{
    if (source->live)
        return "cluster";
    if (source->recorded || before->recorded)
        return "recording";
    return is_null(inputs_last(proposal->base, "snapshot")) ? "manifests" : "snapshot";
}

static jv facts_of(const struct proposal *proposal, const struct source *source)
{
    return object_of("change", in_short(proposal->change), "base", in_short(proposal->base), "files",
                     kinds_file_read_all(), "families", snapshot_table(&source->seen, "family"), "rows",
                     rows_of(&source->seen, &source->judged), "verdicts", verdicts_of(&source->judged), "nodes",
                     jv_number((double)snapshot_rows(&source->seen, "node")->count), "withNodes",
                     families_with_nodes(&source->judged));
}

jv unknown_find(const struct proposal *proposal, struct source *source, const struct source *before)
{
    scoped jv facts = facts_of(proposal, source);
    put(&facts, jv_string(origin_of(proposal, source, before)), "origin");
    put(&facts, snapshot_table(before->recorded ? &before->seen : &source->seen, "family"), "listed");
    put(&facts, rows_of(&before->seen, &before->judged), "before", "rows");
    put(&facts, verdicts_of(&before->judged), "before", "verdicts");
    put(&facts, pod_facts(&source->seen), "pods");
    put(&facts, jv_bool(empties_a_node(&source->judged)), "empties");
    put(&facts, jv_copy(settings_current()), "settings");
    put(&facts, is_object(source->blind) ? jv_copy(source->blind) : jv_object(), "blind");
    put(&facts, or_empty(source->assumed), "assumed");
    put(&facts, or_empty(proposal->dropped), "dropped");
    put(&facts, sorted_keys(source->deleted), "deleted");
    put(&facts, object_of("prune", jv_bool(option_given("prune")), "familyDir", jv_bool(option_given("family-dir"))),
        "given");
    put(&facts, jv_bool(has_text(option("fail-on"), "repair")), "given", "repairGate");
    put(&facts, jv_bool(option_on("offline") && size_of(proposal->base) == 0 && !gate_is_asked()), "given",
        "emptyCluster");
    scoped jv reasons = or_empty(before->unknown);
    scoped jv found = rule_call_all(UNKNOWN_RULES, "reasons", facts);
    if (failed(found))
        return value_take(&found);
    reasons = jv_array_concat(reasons, value_take(&found));
    each_item (reason, reasons)
        source_cannot_know(source, text_at(reason, "about"), copy_at(reason, "cause"));
    return jv_null();
}

jv unknown_images(const struct proposal *proposal, const struct source *source)
{
    scoped jv facts = facts_of(proposal, source);
    put(&facts, is_object(source->blind) ? jv_copy(source->blind) : jv_object(), "blind");
    put(&facts, jv_copy(settings_current()), "settings");
    put(&facts, object_of("familyDir", jv_bool(option_given("family-dir"))), "given");
    put(&facts, or_empty(source->unknown), "unknown");
    return rule_call_all(UNKNOWN_RULES, "image_gaps", facts);
}
