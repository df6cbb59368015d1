#include "cli/snapshot/nodes.h"

#include "cli/lib/saved-fleet.h"
#include "cli/snapshot/gpus.h"
#include "common/api/api.h"
#include "common/format/placement.h"
#include "common/program/log.h"
#include "common/stage/object.h"

#include <string.h>

/* These fields of the rows change while the fleet stays the same, or have no bearing on a plan. */
#define PASSING_NODE_FIELDS "uid class lacks labels annotations bootID conditions shortfalls"
#define KEPT_POD_FIELDS \
    "node labels owner phase resources claims selects toleratesCordon emptyDir mirror runtimeClass deviceSign mounts"

enum { PAGE_ITEMS = 200 };

/* Returns the labels without those that only say when another program last ran. */
static jv lasting_labels(jv labels)
{
    jv lasting = jv_object();
    each_field (key, value, labels) {
        if (!same_text(strrchr(text_of(key), '.'), ".timestamp"))
            put(&lasting, jv_copy(value), text_of(key));
    }
    return lasting;
}

/* The bus has only the labels that are in use. Returns all of them by node, or an error. */
static jv read_labels(void)
{
    scoped jv labels = jv_object();
    scoped jv token = jv_string("");
    do {
        scoped jv path = jv_string_fmt("/api/v1/nodes?limit=%d&continue=%s", PAGE_ITEMS, text_of(token));
        scoped jv page = api_ask("GET", text_of(path), NULL, jv_null(), NULL);
        if (failed(page))
            return value_error("cannot list the nodes", page);
        each_item (node, peek(page, "items"))
            put(&labels, lasting_labels(peek(node, "metadata", "labels")), text_at(node, "metadata", "name"));
        value_replace(&token, api_escape(text_at(page, "metadata", "continue")));
    } while (size_of(token) > 0);
    return value_take(&labels);
}

static bool is_riggers(const struct snapshot *seen, jv pod)
{
    scoped jv key = jv_string_fmt("%s/%s/%s", text_at(pod, "owner", "kind"), text_at(pod, "namespace"),
                                  text_at(pod, "owner", "name"));
    return snapshot_text(seen, "live", text_of(key)).at != NULL;
}

/* Returns the set of the classes whose nodes belong in the snapshot. */
static jv chosen_classes(const struct source *source, jv pods)
{
    jv classes = jv_object();
    scoped jv placements = snapshot_table(&source->judged, "placement");
    each_field (key, placement, placements) {
        if (saved_fleet_has_device(placement))
            put(&classes, jv_true(), text_at(placement, "class"));
    }
    each_field (key, pod, pods) {
        scoped jv class = json_at(snapshot_text(&source->seen, "node", text_at(pod, "node")), "class");
        if (is_string(class) && is_riggers(&source->seen, pod))
            put(&classes, jv_true(), text_of(class));
    }
    return classes;
}

/* A plan makes no candidate's DaemonSet from a snapshot, so such a node goes back to the pool that it came from. */
static void leave_stage(jv *node)
{
    scoped jv pool = copy_at(*node, "annotations", "rigger/candidate-pool");
    if (is_string(pool))
        put(node, value_take(&pool), "labels", "rigger/driver-pool");
    drop(node, "annotations", "rigger/candidate-pool");
    drop(node, "labels", CANDIDATE_LABEL);
}

/* The progress of an upgrade is left out, but what a user has asked of the node stays. */
static jv node_entry(const struct source *source, const char *name, jv row, jv labels)
{
    scoped jv class = snapshot_get(&source->seen, "class", text_at(row, "class"));
    scoped jv forecast = snapshot_get(&source->judged, "forecast", name);
    scoped jv annotations = copy_at(class, "annotations");
    each_field (key, value, peek(row, "annotations"))
        put(&annotations, jv_copy(value), text_of(key));
    jv node = object_of("labels", jv_copy(labels));
    each_field (key, value, row) {
        if (!is_among(text_of(key), PASSING_NODE_FIELDS))
            put(&node, jv_copy(value), text_of(key));
    }
    each_field (key, value, annotations) {
        if (!starts_with(text_of(key), "rigger/upgrade-") && !starts_with(text_of(key), "rigger/stage") &&
            !same_text(text_of(key), "rigger/wake"))
            put(&node, jv_copy(value), "annotations", text_of(key));
    }
    leave_stage(&node);
    if (*text_at(class, "runtime"))
        put(&node, copy_at(class, "runtime"), "runtime");
    if (is_object(peek(class, "info")))
        put(&node, copy_at(class, "info"), "info");
    if (is_object(forecast) && !is_among(text_at(forecast, "reason"), "requested repair"))
        put(&node, jv_string(same_text(text_at(forecast, "flow"), "restart-only") ? "restart-only" : "driver"),
            "outdated");
    return node;
}

/* Consumes the member. The group is taken out while it grows, so that it is not copied each time. */
static void add_member(jv *groups, const char *group, const char *key, jv member)
{
    jv members = copy_at(*groups, group);
    drop(groups, group);
    put(&members, member, key);
    put(groups, members, group);
}

static bool may_hold_up_an_upgrade(const struct snapshot *seen, jv pod)
{
    bool has_device = size_of(peek(pod, "resources")) + size_of(peek(pod, "claims")) > 0;
    return !is_among(text_at(pod, "phase"), "Succeeded Failed") && !true_at(pod, "deleting") &&
           !is_riggers(seen, pod) && (has_device || !same_text(text_at(pod, "owner", "kind"), "DaemonSet"));
}

static jv pod_groups(const struct snapshot *seen, const struct snapshot *inventory, jv pods, jv nodes)
{
    jv groups = jv_object();
    each_field (key, pod, pods) {
        if (is_null(peek(nodes, text_at(pod, "node"))) || !may_hold_up_an_upgrade(seen, pod))
            continue;
        jv member = jv_object();
        each_field (field, value, pod) {
            if (is_among(text_of(field), KEPT_POD_FIELDS))
                put(&member, jv_copy(value), text_of(field));
        }
        drop(&member, "owner", "uid");
        scoped jv requests = gpus_requests_of(inventory, text_of(key));
        if (!is_null(requests))
            put(&member, value_take(&requests), "requests");
        scoped jv group = jv_string_fmt("%s/%s", text_at(pod, "namespace"), text_at(pod, "owner", "name"));
        add_member(&groups, text_of(group), text_of(key), member);
    }
    return groups;
}

jv nodes_add_with_pods(jv *document, const struct source *source)
{
    scoped jv labels = read_labels();
    if (failed(labels))
        return value_take(&labels);
    scoped jv pods = snapshot_table(&source->seen, "pod");
    scoped jv classes = chosen_classes(source, pods);
    scoped jv groups = jv_object();
    scoped jv names = jv_object();
    int outdated = 0;
    each_field (name, own_labels, labels) {
        scoped jv row = snapshot_get(&source->seen, "node", text_of(name));
        if (is_null(peek(classes, text_at(row, "class"))))
            continue;
        jv node = node_entry(source, text_of(name), row, own_labels);
        outdated += *text_at(node, "outdated") != '\0';
        add_member(&groups, text_at(row, "class"), text_of(name), node);
        put(&names, jv_true(), text_of(name));
    }
    if (size_of(names) == 0)
        return fail("no snapshot, as no node of %s has an accelerator that rigger looks after", api_server());
    if (outdated > 0)
        log_line("the driver is due for a restart on %d of the nodes; plans will say so until the next snapshot",
                 outdated);
    scoped jv workloads = pod_groups(&source->seen, &source->inventory, pods, names);
    put(document, gpus_kept_rows(&source->inventory), "inventory");
    saved_fleet_put_nodes(document, groups);
    saved_fleet_put_pods(document, workloads);
    return jv_null();
}

jv nodes_claims_of_pods(jv document)
{
    scoped jv pods = saved_fleet_pods(document);
    jv keys = jv_object();
    each_field (name, pod, pods) {
        each_item (claim, peek(pod, "claims")) {
            scoped jv key = jv_string_fmt("ResourceClaim/%s/%s", text_at(pod, "namespace"), text_of(claim));
            put(&keys, jv_true(), text_of(key));
        }
    }
    return keys;
}
