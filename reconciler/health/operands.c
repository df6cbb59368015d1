#include "reconciler/health/operands.h"

#include "common/base/index.h"
#include "common/format/placement.h"
#include "common/format/pod-state.h"
#include "common/stage/table.h"
#include "family/health-data.h"
#include "reconciler/health/vendors.h"

#include <stdlib.h>

/* In a large fleet, a few nodes may be broken at once for causes of their own. */
enum { READY_FOR_EACH_CRASH = 10 };

struct daemonset {
    double ready;
    bool crashes_are_rare;
    struct map crashing; /* the keys of its pods that crash */
    /* By revision and then by the node's setup, this has the first two nodes on which a pod has been ready. */
    jv witnesses;
};

static struct map daemonsets; /* by key */
static struct map reviewed;   /* the keys of the DaemonSets whose counts have changed in this commit */
/* This maps the key of each operand that is not ready to a jv: {family, driver, and if it crashes: set, revision,
 * since, cause}. */
static struct map unready;
static struct index by_node;

static struct daemonset *daemonset_of(const char *key)
{
    struct entry *entry = map_add(&daemonsets, key);
    if (!entry->value) {
        struct daemonset *set = entry->value = allocate(sizeof *set);
        set->witnesses = jv_object();
    }
    return entry->value;
}

static void free_daemonset(void *value)
{
    struct daemonset *set = value;
    map_clear(&set->crashing, NULL);
    jv_free(set->witnesses);
    free(set);
}

static void free_pod(void *pod)
{
    jv_free(*(jv *)pod);
    free(pod);
}

static void touch_crashing(const struct daemonset *set, void (*touch)(const char *node))
{
    each_entry (pod, &set->crashing)
        touch(index_group(&by_node, pod->key));
}

static void remove_pod(const char *key, void (*touch)(const char *node))
{
    jv *pod = map_remove(&unready, key);
    if (!pod)
        return;
    struct daemonset *set = map_get(&daemonsets, text_at(*pod, "set"));
    if (set) {
        map_remove(&set->crashing, key);
        map_add(&reviewed, text_at(*pod, "set"));
    }
    touch(index_group(&by_node, key));
    index_set(&by_node, key, NULL);
    free_pod(pod);
}

/* A node's setup is the values of the labels that decide what a pod does there. */
static jv setup_of(jv vendor, const char *node)
{
    scoped jv class = json_at(table_text(table("node"), node), "class");
    jv labels = vendors_class_labels(text_of(class));
    jv setup = jv_string("");
    each_item (key, peek(vendor, "podsDependOn"))
        setup = jv_string_append_str(jv_string_append_str(setup, text_at(labels, text_of(key))), " ");
    return setup;
}

static void note_ready(struct daemonset *set, jv vendor, jv labels, jv node, void (*touch)(const char *node))
{
    const char *revision = text_at(labels, REVISION_LABEL);
    scoped jv setup = setup_of(vendor, text_of(node));
    jv known = peek(set->witnesses, revision, text_of(setup));
    if (size_of(known) >= 2 || has_text(known, text_of(node)))
        return;
    jv nodes = jv_copy(known);
    push(&nodes, jv_copy(node));
    put(&set->witnesses, nodes, revision, text_of(setup));
    touch_crashing(set, touch);
}

static jv crash_of(jv row, jv set)
{
    double since = number_at(row, "crashingSince") ? number_at(row, "crashingSince") : number_at(row, "created");
    return object_of("set", jv_copy(set), "revision", copy_at(row, "labels", REVISION_LABEL), "since", jv_number(since),
                     "cause",
                     jv_string_fmt("pod %s keeps crashing here, and runs on other nodes", text_at(row, "name")));
}

static void add_unready(const char *key, jv vendor, jv set)
{
    scoped jv row = table_get(table("pod"), key);
    const char *state = pod_state(row);
    bool crashes = same_text(state, "crash") && number_at(row, "restarts") >= CRASH_LOOP_RESTARTS;
    jv *pod = map_add(&unready, key)->value = allocate(sizeof *pod);
    *pod = crashes ? crash_of(row, set) : jv_object();
    put(pod, copy_at(vendor, "name"), "family");
    if (health_data_selects(vendor, "driverPods", peek(row, "labels")))
        put(pod, jv_string(same_text(state, "crash") ? "crashes" : "starts"), "driver");
    index_set(&by_node, key, text_at(row, "node"));
    if (crashes) {
        map_add(&daemonset_of(text_of(set))->crashing, key);
        map_add(&reviewed, text_of(set));
    }
}

static void read_pod(const char *key, void (*touch)(const char *node))
{
    remove_pod(key, touch);
    struct span text = table_text(table("pod"), key);
    struct span owner = json_field(text, "owner");
    if (!span_is(json_field(owner, "kind"), "\"DaemonSet\""))
        return;
    jv sorted = vendors_of_pod(json_field(text, "labels"));
    jv labels = peek(sorted, "labels"), vendor = peek(sorted, "operandOf");
    scoped jv node = is_null(vendor) ? jv_null() : json_at(text, "node");
    if (!is_string(node))
        return;
    scoped jv name = json_at(owner, "name");
    scoped jv set = jv_string_fmt("DaemonSet/%.*s/%s", (int)strcspn(key, "/"), key, text_of(name));
    if (span_is(json_field(text, "ready"), "true")) {
        note_ready(daemonset_of(text_of(set)), vendor, labels, node, touch);
    } else {
        add_unready(key, vendor, set);
        touch(text_of(node));
    }
}

static void read_daemonset(const char *key)
{
    struct span row = table_text(table("object"), key);
    scoped jv ready = json_at(json_field(row, "status"), "numberReady");
    struct daemonset *set = daemonset_of(key);
    set->ready = number_of(ready);
    map_add(&reviewed, key);
}

static void review(const char *key, void (*touch)(const char *node))
{
    struct daemonset *set = daemonset_of(key);
    double crashing = (double)set->crashing.count;
    bool rare = crashing == 1 ? set->ready >= 1 : set->ready >= crashing * READY_FOR_EACH_CRASH;
    if (rare != set->crashes_are_rare)
        touch_crashing(set, touch);
    set->crashes_are_rare = rare;
    if (!set->crashing.count && !table_has(table("object"), key))
        free_daemonset(map_remove(&daemonsets, key));
}

void operands_update(void (*touch)(const char *node))
{
    each_change (it, table("object")) {
        if (starts_with(it->key, "DaemonSet/"))
            read_daemonset(it->key);
    }
    each_change (it, table("pod"))
        read_pod(it->key, touch);
    each_entry (it, &reviewed)
        review(it->key, touch);
    map_clear(&reviewed, NULL);
}

void operands_forget(void)
{
    map_clear(&daemonsets, free_daemonset);
    map_clear(&unready, free_pod);
    index_clear(&by_node);
}

/* Lends what is kept of the node's pod at that position, or null if it is another family's. */
static jv pod_at(const char *node, size_t position, const char *family)
{
    const jv *pod = map_get(&unready, index_member(&by_node, node, position));
    return same_text(text_at(*pod, "family"), family) ? *pod : jv_null();
}

/* A witness's labels may have come after its pod was ready, so they are looked at again. */
static bool crashes_alone(jv pod, const char *node, jv vendor)
{
    const struct daemonset *set = map_get(&daemonsets, text_at(pod, "set"));
    if (!set || !set->crashes_are_rare)
        return false;
    scoped jv setup = setup_of(vendor, node);
    each_field (earlier, nodes, peek(set->witnesses, text_at(pod, "revision"))) {
        each_item (witness, nodes) {
            scoped jv present =
                index_count(&by_node, text_of(witness)) ? jv_null() : setup_of(vendor, text_of(witness));
            if (!same_text(text_of(witness), node) && (same(earlier, setup) || same(present, setup)))
                return true;
        }
    }
    return false;
}

/* The other operands need the driver. While it is down, their crashes only repeat its trouble. */
jv operands_lone_crash(const char *node, jv vendor)
{
    scoped jv found = jv_null();
    for (size_t i = 0; i < index_count(&by_node, node); i++) {
        jv pod = pod_at(node, i, text_at(vendor, "name"));
        bool is_driver = !is_null(peek(pod, "driver"));
        if (is_driver)
            value_replace(&found, jv_null());
        if (crashes_alone(pod, node, vendor) && (is_null(found) || number_at(pod, "since") < number_at(found, "since")))
            value_replace(&found, object_of("pod", jv_string(index_member(&by_node, node, i)), "since",
                                            copy_at(pod, "since"), "cause", copy_at(pod, "cause")));
        if (is_driver)
            break;
    }
    return value_take(&found);
}

bool operands_driver_starts(const char *node, const char *family)
{
    for (size_t i = 0; i < index_count(&by_node, node); i++) {
        if (same_text(text_at(pod_at(node, i, family), "driver"), "starts"))
            return true;
    }
    return false;
}

bool operands_any_crash(const char *node)
{
    for (size_t i = 0; i < index_count(&by_node, node); i++) {
        const jv *pod = map_get(&unready, index_member(&by_node, node, i));
        if (is_string(peek(*pod, "set")))
            return true;
    }
    return false;
}
