#include "cli/plan/pods.h"

#include "cli/plan/dry-run.h"
#include "cli/plan/effects.h"
#include "common/format/placement.h"
#include "common/format/variant.h"
#include "common/stage/object.h"

jv pods_complete(struct source *source)
{
    scoped jv forecast = snapshot_table(&source->judged, "forecast"), nodes = jv_array();
    each_field (key, row, forecast)
        if (true_at(row, "drains") || true_at(row, "selectsJobs"))
            push(&nodes, copy_at(row, "node"));
    if (size_of(nodes) == 0)
        return jv_null();
    const char *question = "which pods without a GPU would be drained or waited for";
    if (!source->live) {
        note_unchecked(&source->unchecked, question, NO_CLUSTER);
        return jv_null();
    }
    scoped jv arguments = jv_array_append(flag_for_each("--pods-of", nodes), jv_string("--once"));
    scoped_source more = {.live = true, .input = pipeline_of_watcher(arguments)};
    scoped jv error = source_read(&more), pods = jv_object();
    each_entry (pod, snapshot_rows(&more.seen, "pod"))
        if (!snapshot_text(&source->seen, "pod", pod->key).at)
            put(&pods, snapshot_get(&more.seen, "pod", pod->key), pod->key);
    each_item (node, nodes) {
        scoped jv key = jv_string_fmt("Pod/node/%s", text_of(node));
        scoped jv listed = json_at(snapshot_text(&more.seen, "synced", text_of(key)), "served");
        if (!is_true(listed))
            note_unchecked(&source->unchecked, question, "they could not be listed");
    }
    return failed(error) ? value_take(&error) : effects_suppose(source, "pod", pods);
}

struct outlook {
    const struct snapshot *tables;
    jv changes;        /* This is lent by the caller. */
    jv workloads;      /* It has what describe_workload says, by the key of each DaemonSet that has been asked for. */
    jv at_once, gated; /* These have the changes of labels by class: those made at once, and those that wait. */
    jv moves;          /* By class, it has the keys of the DaemonSets that lose its nodes to another variant. */
    jv held;           /* It has the names of the nodes that keep their driver, and so their gated labels. */
    jv upgraded;       /* It has the keys of the operands' pods that an upgrade restarts. */
    jv fates;          /* It has the fate of each pod by its key. */
};

static bool goes_ahead(jv row)
{
    return is_number(peek(row, "wave")) && size_of(peek(row, "blocks")) == 0;
}

static void take_forecast(struct outlook *outlook, jv forecast)
{
    each_field (key, row, forecast) {
        if (!goes_ahead(row)) {
            put(&outlook->held, jv_true(), text_at(row, "node"));
            continue;
        }
        if (*text_at(row, "pod"))
            put(&outlook->fates, jv_string(same_text(text_at(row, "reason"), "removed") ? "remove" : "restart"),
                text_at(row, "pod"));
        each_item (pod, peek(row, "evicts"))
            put(&outlook->fates, jv_string("evict"), text_of(pod));
        each_item (pod, peek(row, "restartsWith")) {
            put(&outlook->fates, jv_string("restart"), text_of(pod));
            put(&outlook->upgraded, jv_true(), text_of(pod));
        }
    }
}

static void take_placements(struct outlook *outlook)
{
    each_entry (row, snapshot_rows(outlook->tables, "placement")) {
        scoped jv placement = snapshot_get(outlook->tables, "placement", row->key);
        each_field (label, value, peek(placement, "labels"))
            put(&outlook->at_once, jv_copy(value), text_at(placement, "class"), text_of(label));
        each_field (from, to, peek(placement, "moves"))
            put(&outlook->moves, jv_true(), text_at(placement, "class"), text_of(from));
        each_field (label, value, peek(placement, "gated", "labels"))
            put(&outlook->gated, jv_copy(value), text_at(placement, "class"), text_of(label));
    }
}

/* What decides the fate of a DaemonSet's pods. It is false for a driver's, and for one that is not rigger's. */
static jv describe_workload(const struct outlook *outlook, const char *key)
{
    scoped jv live = snapshot_get(outlook->tables, "live", key);
    jv change = peek(outlook->changes, key);
    if (is_null(live) || daemonset_is_placed(live) || true_at(change, "placed"))
        return jv_false();
    bool written = is_object(peek(change, "after")) && is_null(peek(change, "refusal"));
    jv next = written ? peek(change, "after") : live;
    bool restarts = written && true_at(change, "restarts");
    return object_of(
        "key", jv_string(key), "variant",
        jv_bool(is_string(peek(live, "metadata", "annotations", VARIANT_OF_ANNOTATION))), "deleted",
        jv_bool(same_text(text_at(change, "action"), "delete") && !same_text(text_at(change, "propagation"), "Orphan")),
        "restarts", jv_bool(restarts), "restores", copy_at(change, "restores"), "rolls",
        jv_bool(!same_text(text_at(next, "spec", "updateStrategy", "type"), "OnDelete")), "now",
        placement_of(peek(live, "spec", "template", "spec")), "next",
        placement_of(peek(restarts ? next : live, "spec", "template", "spec")), "overlaid",
        jv_bool(!is_null(peek(next, "metadata", "annotations", "rigger/overlays"))), "revision",
        json_at(snapshot_text(outlook->tables, "revision", text_at(live, "metadata", "uid")), "hash"));
}

static bool has_field(jv object, jv key)
{
    return is_object(object) && jv_object_has(jv_copy(object), jv_copy(key));
}

/* A class has only the labels that some rule or resource selects on. The lack of a label therefore counts only if the
 * plan removes it, or if a resource newly asks for it. */
static bool selects_node(const struct outlook *outlook, jv workload, const char *name, jv node)
{
    const char *class = text_at(node, "class");
    scoped jv labels = json_at(snapshot_text(outlook->tables, "class", class), "labels");
    jv layers[] = {true_at(outlook->held, name) ? jv_null() : peek(outlook->gated, class),
                   peek(outlook->at_once, class), labels};
    each_field (key, wanted, peek(workload, "next", "nodeSelector")) {
        size_t top = 0, count = sizeof layers / sizeof *layers;
        while (top < count && !has_field(layers[top], key))
            top++;
        bool is_new = !true_at(workload, "overlaid") && !has_field(peek(workload, "now", "nodeSelector"), key);
        if (top < count ? !same(peek_field(layers[top], key), wanted) : is_new)
            return false;
    }
    return true;
}

/* NULL if nothing happens to the pod. */
static const char *fate_of(const struct outlook *outlook, jv workload, const char *key, jv pod)
{
    scoped jv node = snapshot_get(outlook->tables, "node", text_at(pod, "node"));
    jv revision = peek(pod, "labels", REVISION_LABEL), newest = peek(workload, "revision");
    bool outdated = true_at(workload, "restarts") ? !has_text(peek(workload, "restores"), text_of(revision))
                                                  : is_string(newest) && !same(newest, revision);
    bool replaced = true_at(outlook->upgraded, key) || (outdated && true_at(workload, "rolls"));
    if (true_at(outlook->moves, text_at(node, "class"), text_at(workload, "key")) && !true_at(workload, "deleted"))
        return "restart";
    /* A NoSchedule taint leaves a running pod alone, but keeps its successor away. */
    if (true_at(workload, "deleted") || !selects_node(outlook, workload, text_at(pod, "node"), node) ||
        !is_null(taint_against(peek(node, "taints"), peek(workload, "next"), !replaced)))
        return "remove";
    if (replaced)
        return "restart";
    return outdated && true_at(workload, "restarts") ? "outdate" : NULL;
}

static void count(jv *operands, const char *key, const char *fate, double more)
{
    if (more > 0)
        put(operands, jv_number(number_at(*operands, key, fate) + more), key, fate);
}

/* Where a change concerns only some of an operand's nodes, the plan names them. */
static void name_node(const struct outlook *outlook, jv *operands, jv workload, const char *name)
{
    scoped jv class = json_at(snapshot_text(outlook->tables, "node", name), "class");
    const char *key = text_at(workload, "key");
    if (!true_at(workload, "variant") && !true_at(outlook->moves, text_of(class), key))
        return;
    jv operand = copy_at(*operands, key);
    drop(operands, key);
    push_at(&operand, "nodes", jv_string(name));
    put(operands, operand, key);
}

static void add_daemonsets(struct outlook *outlook, jv *operands)
{
    each_entry (row, snapshot_rows(outlook->tables, "pod")) {
        scoped jv pod = snapshot_get(outlook->tables, "pod", row->key), set = daemonset_of_pod(pod);
        if (is_null(set) || true_at(pod, "deleting") || true_at(pod, "unbound"))
            continue;
        if (is_null(peek_field(outlook->workloads, set)))
            put(&outlook->workloads, describe_workload(outlook, text_of(set)), text_of(set));
        jv workload = peek_field(outlook->workloads, set);
        const char *fate = is_object(workload) ? fate_of(outlook, workload, row->key, pod) : NULL;
        if (fate) {
            put(&outlook->fates, jv_string(fate), row->key);
            count(operands, text_of(set), fate, 1);
            name_node(outlook, operands, workload, text_at(pod, "node"));
        }
    }
}

/* The pods of a Deployment have no rows, so they are only counted. */
static void add_deployments(const struct outlook *outlook, jv *operands)
{
    each_field (key, change, outlook->changes) {
        bool deleted = same_text(text_at(change, "action"), "delete");
        if (!starts_with(text_of(key), "Deployment/") || !(deleted || true_at(change, "restarts")))
            continue;
        scoped jv row = snapshot_get(outlook->tables, "object", text_of(key));
        count(operands, text_of(key), deleted ? "remove" : "restart", number_at(row, "spec", "replicas"));
    }
}

void pods_foresee(const struct source *source, jv *effects)
{
    scoped jv changes = copy_at(*effects, "changes"), operands = jv_object();
    struct outlook outlook = {&source->judged, changes,     jv_object(), jv_object(), jv_object(),
                              jv_object(),     jv_object(), jv_object(), jv_object()};
    take_forecast(&outlook, peek(*effects, "restarts"));
    take_placements(&outlook);
    add_daemonsets(&outlook, &operands);
    add_deployments(&outlook, &operands);
    jv pods = object_of("restart", jv_array(), "remove", jv_array(), "outdate", jv_array(), "evict", jv_array());
    scoped jv keys = sorted_keys(outlook.fates);
    each_item (key, keys)
        push_at(&pods, text_of(peek_field(outlook.fates, key)), jv_copy(key));
    put(effects, pods, "pods");
    put(effects, value_take(&operands), "operands");
    jv_free(JV_ARRAY(outlook.workloads, outlook.at_once, outlook.gated, outlook.moves, outlook.held, outlook.upgraded,
                     outlook.fates));
}
