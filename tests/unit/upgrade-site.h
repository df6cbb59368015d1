/* A small cluster under a MaintenancePolicy, for the property test of rollouts and repairs: its objects, the rows that
 * describe them, and the parts of Kubernetes that act on them. Each kind reaches the planner with a lag of its own. */
#pragma once
#include "common/format/placement.h"
#include "common/stage/template-hash.h"
#include "tests/unit/upgrade-harness.h"

#define POLICY "MaintenancePolicy/site"
#define OWN_SET "DaemonSet/ns/driver"

enum { MOST_NODES = 9, MOST_PODS = 128, MOST_SETS = 16, MOST_VERSIONS = 32 };
enum quality { GOOD, CRASHES, NEVER_STARTS, FAILS_VALIDATION, MISTYPED, QUALITIES };
enum stream { NODES, PODS, SETS, POLICIES, STREAMS };
enum sort { UNUSED, DRIVER, VALIDATOR, JOB, TASK };

struct site_node {
    char name[4];
    jv labels, annotations; /* The labels include those of its class. */
    int system, boot;
    bool gone, cordoned, dead, reboot_hangs;
    double faulty_since;
    int cure; /* This many rungs end its fault. */
    /* What the checks remember. */
    double last_reboot, has_since;
    int has;
    bool excused;  /* It has given its slot up while it stayed cordoned. */
    bool was_down; /* Its driver did not work when it got the candidate. */
};

struct site_pod {
    enum sort sort;
    int id, node, set, version, restarts;
    double created;
    bool unbound, running, ready, deleting, ended;
    char name[48], label[16]; /* The label is a driver's candidate label, or a task's purpose. */
    char family[8];
};

struct site_set {
    int id, version, generation, observed;
    unsigned versions; /* It has a bit for each revision. */
    char label[16];    /* It is empty in the driver's own DaemonSet, which is the first. */
};

static struct site {
    int node_count, ids, versions, wanted;
    struct site_node nodes[MOST_NODES];
    struct site_pod pods[MOST_PODS];
    struct site_set sets[MOST_SETS];
    int digests[MOST_VERSIONS];
    enum quality qualities[MOST_VERSIONS];
    jv policy, upgrade_policy;
    jv streams[STREAMS]; /* These have [table, key, row]. */
} site;

#define each_node(node)                                                                    \
    for (struct site_node *node = site.nodes; node < site.nodes + site.node_count; node++) \
        if (!node->gone)
#define each_pod(pod, wanted)                                                  \
    for (struct site_pod *pod = site.pods; pod < site.pods + MOST_PODS; pod++) \
        if (pod->sort == (wanted))

static int number_of_node(const struct site_node *node)
{
    return (int)(node - site.nodes);
}

/* It consumes the key and the row. */
static void emit(enum stream stream, const char *name, jv key, jv row)
{
    push(&site.streams[stream], JV_ARRAY(jv_string(name), key, row));
}

static void emit_node(const struct site_node *node)
{
    jv own = jv_copy(node->labels), shared = object_of("pool", copy_at(own, "pool"));
    if (*text_at(own, CANDIDATE_LABEL))
        put(&shared, copy_at(own, CANDIDATE_LABEL), CANDIDATE_LABEL);
    scoped jv class = jv_string_fmt("%s-%s-%d", text_at(own, "pool"), text_at(own, CANDIDATE_LABEL), node->system);
    drop(&own, "pool");
    drop(&own, CANDIDATE_LABEL);
    show("class", jv_copy(class), object_of("labels", shared, "info", jv_number(node->system)));
    show("placement", jv_string_fmt("f/%s", text_of(class)),
         parsed("{'upgrade':'Driver/a','assignment':{'pool':'p'}}"));
    scoped jv row =
        object_of("uid", jv_string(node->name), "class", jv_copy(class), "labels", own, "annotations",
                  jv_copy(node->annotations), "unschedulable", jv_bool(node->cordoned), "notReady", jv_bool(node->dead),
                  "notReadySince", jv_number(run.now), "bootID", jv_string_fmt("boot%d.", node->boot), "devices",
                  parsed("{'vendor/gpu':{'capacity':8,'allocatable':8}}"));
    if (node->faulty_since)
        put(&row, object_of("status", jv_string("True"), "since", jv_number(node->faulty_since)), "conditions",
            "Fault");
    emit(NODES, "node", jv_string(node->name), node->gone ? jv_null() : value_take(&row));
}

static jv pod_key(const struct site_pod *pod)
{
    return jv_string_fmt("ns/%s", pod->name);
}

static void describe_driver(jv *row, const struct site_pod *pod)
{
    put(row, jv_string_fmt("v%d", pod->version), "labels", REVISION_LABEL);
    put(row, jv_string_fmt("d%d", site.digests[pod->version]), "env", "DIGEST");
    if (*pod->label)
        put(row, jv_string(pod->label), "labels", CANDIDATE_LABEL);
    if (pod->restarts) {
        put(row, jv_number(pod->restarts), "restarts");
        put(row, jv_string("CrashLoopBackOff"), "trouble", "reason");
    }
    if (pod->set)
        put(row, object_of("kind", jv_string("DaemonSet"), "uid", jv_string_fmt("set%d", pod->set)), "owner");
}

static void describe_task(jv *row, const struct site_pod *pod)
{
    put(row, object_of("rigger/task", jv_string(pod->label), "rigger/task-family", jv_string(pod->family)), "labels");
    put(row, jv_string_fmt("driver:%d", pod->version), "image");
    put(row, jv_bool(pod->ended), "pulled");
    if (pod->ended)
        put(row, jv_string("Succeeded"), "phase");
    if (pod->restarts)
        put(row, jv_string("ImagePullBackOff"), "trouble", "reason");
}

static void emit_pod(const struct site_pod *pod)
{
    static const char *const apps[] = {[DRIVER] = "driver", [VALIDATOR] = "validator", [JOB] = "train", [TASK] = ""};
    jv row = object_of("namespace", jv_string("ns"), "name", jv_string(pod->name), "uid", jv_string_fmt("%d", pod->id),
                       "node", jv_string(site.nodes[pod->node].name), "phase",
                       jv_string(pod->running ? "Running" : "Pending"), "ready", jv_bool(pod->ready), "deleting",
                       jv_bool(pod->deleting), "unbound", jv_bool(pod->unbound), "created", jv_number(pod->created));
    put(&row, jv_string(apps[pod->sort]), "labels", "app");
    if (pod->sort == VALIDATOR || pod->sort == JOB)
        put(&row, jv_string(pod->sort == JOB ? "Job" : "DaemonSet"), "owner", "kind");
    if (pod->sort == JOB)
        put(&row, JV_ARRAY(jv_string("vendor/gpu")), "resources");
    if (pod->sort == DRIVER)
        describe_driver(&row, pod);
    if (pod->sort == TASK)
        describe_task(&row, pod);
    emit(PODS, "pod", pod_key(pod), row);
}

static struct site_pod *create_pod(struct site_pod pod)
{
    each_pod (place, UNUSED) {
        *place = pod;
        place->id = ++site.ids;
        place->created = site.ids;
        if (!*place->name)
            (void)snprintf(place->name, sizeof place->name, "%d", place->id);
        emit_pod(place);
        return place;
    }
    abort();
}

static void remove_pod(struct site_pod *pod)
{
    emit(PODS, "pod", pod_key(pod), jv_null());
    pod->sort = UNUSED;
}

static void terminate_pod(struct site_pod *pod)
{
    pod->deleting = true;
    if (pod->unbound)
        remove_pod(pod);
    else
        emit_pod(pod);
}

static jv template_of(int version, const char *label)
{
    jv template = parsed("{'metadata':{'labels':{'app':'driver'}},'spec':{'affinity':{'podAntiAffinity':{"
                         "'requiredDuringSchedulingIgnoredDuringExecution':[{'topologyKey':'kubernetes.io/hostname',"
                         "'labelSelector':{'matchLabels':{'app':'driver'}}}]}}}}");
    jv digest = object_of("name", jv_string("DIGEST"), "value", jv_string_fmt("d%d", site.digests[version]));
    put(&template,
        JV_ARRAY(object_of("name", jv_string("driver"), "image", jv_string_fmt("driver:%d", version), "env",
                           JV_ARRAY(digest))),
        "spec", "containers");
    put(&template, jv_string(*label ? label : "p"), "spec", "nodeSelector", *label ? CANDIDATE_LABEL : "pool");
    return template;
}

static jv set_key(const struct site_set *set)
{
    return jv_string_fmt(OWN_SET "%s%s", *set->label ? "-" : "", set->label);
}

static jv daemonset_of_version(int version, const char *label)
{
    jv object = parsed("{'kind':'DaemonSet','metadata':{'name':'driver','namespace':'ns','annotations':{"
                       "'" PLACED_ANNOTATION "':'{}'}},'spec':{'updateStrategy':{'type':'OnDelete'}}}");
    put(&object, template_of(version, label), "spec", "template");
    return object;
}

static void emit_set(const struct site_set *set)
{
    scoped jv live = daemonset_of_version(set->version, set->label), templates = jv_object();
    put(&live, template_hash(peek(live, "spec", "template"), true, jv_null()), "metadata", "annotations",
        TEMPLATE_ANNOTATION);
    jv row =
        parsed("{'metadata':{'namespace':'ns','ownerReferences':[{'kind':'Driver','name':'a','controller':true}]}}");
    put(&row, jv_string_fmt("set%d", set->id), "metadata", "uid");
    put(&row, jv_number(set->generation), "metadata", "generation");
    put(&row, jv_number(set->observed), "status", "observedGeneration");
    put(&row, jv_string_fmt("d%d", site.digests[set->version]), "summary", "digest");
    if (*set->label)
        put(&row, jv_string("driver"), "metadata", "annotations", CANDIDATE_OF_ANNOTATION);
    emit(SETS, "object", set_key(set), row);
    emit(SETS, "live", set_key(set), value_take(&live));
    if (set->observed != set->generation)
        return;
    for (int version = 0; version <= site.versions; version++) {
        scoped jv template = set->versions & 1U << (unsigned)version ? template_of(version, "") : jv_null();
        scoped jv name = jv_string_fmt("v%d", version);
        if (is_object(template))
            put(&templates, template_fingerprint(template), text_of(name), "fingerprint");
    }
    emit(SETS, "revision", jv_string_fmt("set%d", set->id),
         object_of("hash", jv_string_fmt("v%d", set->version), "templates", value_take(&templates)));
}

/* The renderer's rows reach the planner and the applier in one commit. */
static void show_spec(void)
{
    jv part = object_of("objects", JV_ARRAY(daemonset_of_version(site.wanted, "")));
    show("desired", jv_string("Driver/a"), object_of("family", jv_string("f"), "parts", JV_ARRAY(part)));
}

static void emit_policy(void)
{
    put(&site.policy, jv_number(number_at(site.policy, "metadata", "resourceVersion") + 1), "metadata",
        "resourceVersion");
    emit(POLICIES, "object", jv_string(POLICY), jv_copy(site.policy));
}

/* The watcher. A DaemonSet's two rows come together. */

static bool deliver(enum stream stream, int count)
{
    int length = size_of(site.streams[stream]);
    if (!length)
        return false;
    count = count < length && stream != SETS ? count : length;
    scoped jv events = jv_array_slice(jv_copy(site.streams[stream]), 0, count);
    site.streams[stream] = jv_array_slice(site.streams[stream], count, length);
    each_item (event, events)
        show(text_of(peek_item(event, 0)), jv_copy(peek_item(event, 1)), jv_copy(peek_item(event, 2)));
    return true;
}

/* Kubernetes. Each is true if it changed something. */

static bool observe_sets(void)
{
    bool any = false;
    for (struct site_set *set = site.sets; set < site.sets + MOST_SETS; set++) {
        if (!set->id || set->observed == set->generation)
            continue;
        set->observed = set->generation;
        set->versions |= 1U << (unsigned)set->version;
        emit_set(set);
        any = true;
    }
    return any;
}

static struct site_pod *bound_pod(const struct site_node *node, enum sort sort)
{
    each_pod (pod, sort)
        if (pod->node == number_of_node(node) && !pod->unbound)
            return pod;
    return NULL;
}

static void on_driver_taken(const struct site_node *node, const struct site_pod *pod);
static void on_reboot(struct site_node *node);

static bool run_daemonset(const struct site_set *set, const struct site_node *node)
{
    bool selects =
        same_text(text_at(node->labels, *set->label ? CANDIDATE_LABEL : "pool"), *set->label ? set->label : "p");
    struct site_pod *bound = NULL, *unbound = NULL;
    each_pod (pod, DRIVER) {
        if (pod->node != number_of_node(node))
            continue;
        if (!pod->set && !*set->label && !pod->deleting) {
            pod->set = set->id;
            emit_pod(pod);
            return true;
        }
        if (pod->set == set->id)
            *(pod->unbound && !(unbound && !bound) ? &unbound : &bound) = pod;
    }
    struct site_pod *surplus = !selects || (bound && unbound) ? (unbound ? unbound : bound) : NULL;
    if (surplus && !surplus->deleting) {
        if (!surplus->unbound)
            on_driver_taken(node, surplus);
        terminate_pod(surplus);
        return true;
    }
    if (!selects || bound || unbound)
        return false;
    struct site_pod pod = {
        .sort = DRIVER, .node = number_of_node(node), .set = set->id, .version = set->version, .unbound = true};
    memcpy(pod.label, set->label, sizeof pod.label);
    return create_pod(pod);
}

static bool advance_task(struct site_pod *pod)
{
    if (pod->ended || pod->restarts)
        return false;
    if (same_text(pod->label, "pull") && site.qualities[pod->version] == MISTYPED)
        pod->restarts = 1;
    else
        pod->ended = true;
    emit_pod(pod);
    if (same_text(pod->label, "reboot"))
        on_reboot(&site.nodes[pod->node]);
    return true;
}

static bool advance_pod(struct site_pod *pod)
{
    const struct site_node *node = &site.nodes[pod->node];
    const struct site_pod *driver = bound_pod(node, DRIVER);
    if (pod->sort == UNUSED || node->dead || (pod->unbound && driver) || (pod->running && !pod->deleting))
        return false;
    if (pod->deleting) {
        remove_pod(pod);
        return true;
    }
    enum quality quality = site.qualities[pod->version];
    if (pod->sort == TASK)
        return advance_task(pod);
    if (pod->unbound) {
        pod->unbound = false;
    } else if (pod->sort == DRIVER && quality != NEVER_STARTS && quality != MISTYPED) {
        pod->running = true;
        pod->ready = quality != CRASHES;
        pod->restarts = pod->ready ? 0 : 11;
    } else if (pod->sort == VALIDATOR && driver && driver->ready && site.qualities[driver->version] == GOOD) {
        pod->running = pod->ready = true;
    } else {
        return false;
    }
    emit_pod(pod);
    return true;
}

static bool run_node(struct site_node *node)
{
    bool moved = false;
    for (const struct site_set *set = site.sets; set < site.sets + MOST_SETS; set++)
        moved |= set->id && set->observed == set->generation && run_daemonset(set, node);
    if (!bound_pod(node, VALIDATOR))
        moved |= create_pod((struct site_pod){.sort = VALIDATOR, .node = number_of_node(node)}) != NULL;
    for (struct site_pod *pod = site.pods; pod < site.pods + MOST_PODS; pod++)
        moved |= pod->node == number_of_node(node) && advance_pod(pod);
    const struct site_pod *driver = bound_pod(node, DRIVER);
    if (driver && driver->ready && driver->version != node->has) {
        node->has = driver->version;
        node->has_since = run.now;
    }
    return moved;
}
