/* A small cluster for the planner's property test, and a watcher that shows each of its kinds with a lag of its own. */
#pragma once
#include "tests/unit/upgrade-harness.h"

enum { MOST_NODES = 7, MOST_PODS = 96, OWNERS = 2, MOST_VERSIONS = 64 };

enum quality { GOOD, NEVER_STARTS, CRASHES, FAILS_VALIDATION };
enum stream { NODES, PODS, DAEMONSETS, REVISIONS, VERDICTS, STREAMS };
enum sort { UNUSED, DRIVER, VALIDATOR, WORKLOAD };

struct fake_node {
    char name[4];
    jv labels, annotations;
    int owner, next_owner;
    bool gone, cordoned, dead, watched;
    double dead_since;
    /* What the checks remember. */
    bool administrators, claimed, excused, down_throughout;
};

struct fake_pod {
    enum sort sort;
    int id, node, owner, set, version, generation, restarts;
    double created;
    bool unbound, running, ready, deleting;
    bool gpu, job, bare, empty_dir, budgeted, spared;
};

struct fake_owner {
    jv policy;
    int set, generation, observed, version, revision, most_nodes;
    bool paused, off;
};

static struct world {
    int node_count, ids, versions;
    struct fake_node nodes[MOST_NODES];
    struct fake_pod pods[MOST_PODS];
    struct fake_owner owners[OWNERS];
    int digests[MOST_VERSIONS];
    enum quality qualities[MOST_VERSIONS];
    jv streams[STREAMS]; /* These have [table, key, row]. */
} world;

#define each_node(node)                                                                       \
    for (struct fake_node *node = world.nodes; node < world.nodes + world.node_count; node++) \
        if (!node->gone)
#define each_pod(pod, wanted)                                                    \
    for (struct fake_pod *pod = world.pods; pod < world.pods + MOST_PODS; pod++) \
        if (pod->sort == (wanted))

static int number_of_node(const struct fake_node *node)
{
    return (int)(node - world.nodes);
}

static const char *state_of(const struct fake_node *node)
{
    return text_at(node->labels, "state");
}

static const char *owner_key(int owner)
{
    return owner ? "Driver/b" : "Driver/a";
}

/* It consumes the key and the row. */
static void emit(enum stream stream, const char *name, jv key, jv row)
{
    push(&world.streams[stream], JV_ARRAY(jv_string(name), key, row));
}

static void emit_node(const struct fake_node *node)
{
    emit(NODES, "node", jv_string(node->name),
         node->gone ? jv_null()
                    : object_of("uid", jv_string(node->name), "class",
                                jv_string_fmt("%d%d", node->owner, node->next_owner), "labels", jv_copy(node->labels),
                                "annotations", jv_copy(node->annotations), "unschedulable", jv_bool(node->cordoned),
                                "notReady", jv_bool(node->dead), "notReadySince", jv_number(node->dead_since)));
}

static void describe_driver(jv *row, const struct fake_pod *pod)
{
    put(row, jv_string_fmt("v%d", pod->version), "labels", "controller-revision-hash");
    put(row, jv_string_fmt("%d", pod->generation), "labels", "pod-template-generation");
    put(row, jv_string_fmt("d%d", world.digests[pod->version]), "env", "DIGEST");
    put(row, jv_number(pod->restarts), "restarts");
    if (pod->set)
        put(row, object_of("kind", jv_string("DaemonSet"), "uid", jv_string_fmt("set%d", pod->set)), "owner");
}

static void describe_workload(jv *row, const struct fake_pod *pod)
{
    if (!pod->bare)
        put(row, jv_string("Job"), "owner", "kind");
    if (pod->gpu)
        put(row, JV_ARRAY(jv_string("vendor/gpu")), "resources");
    if (pod->spared)
        put(row, jv_string("true"), "labels", "spare");
    put(row, jv_bool(pod->empty_dir), "emptyDir");
}

static jv pod_key(const struct fake_pod *pod)
{
    return jv_string_fmt("ns/%d", pod->id);
}

static void emit_pod(const struct fake_pod *pod)
{
    static const char *const apps[] = {[DRIVER] = "driver", [VALIDATOR] = "validator", [WORKLOAD] = "web"};
    if (pod->sort == WORKLOAD && !world.nodes[pod->node].watched)
        return;
    jv row = object_of("namespace", jv_string("ns"), "uid", jv_string_fmt("%d", pod->id), "node",
                       jv_string(world.nodes[pod->node].name), "phase", jv_string(pod->running ? "Running" : "Pending"),
                       "ready", jv_bool(pod->ready), "deleting", jv_bool(pod->deleting), "unbound",
                       jv_bool(pod->unbound), "created", jv_number(pod->created));
    put(&row, jv_string(pod->job ? "train" : apps[pod->sort]), "labels", "app");
    if (pod->sort == DRIVER)
        describe_driver(&row, pod);
    if (pod->sort == VALIDATOR)
        put(&row, jv_string("DaemonSet"), "owner", "kind");
    if (pod->sort == WORKLOAD)
        describe_workload(&row, pod);
    emit(PODS, "pod", pod_key(pod), row);
}

static struct fake_pod *create_pod(struct fake_pod pod)
{
    each_pod (free_place, UNUSED) {
        *free_place = pod;
        free_place->id = ++world.ids;
        free_place->created = run.now++;
        emit_pod(free_place);
        return free_place;
    }
    abort();
}

static void remove_pod(struct fake_pod *pod)
{
    emit(PODS, "pod", pod_key(pod), jv_null());
    pod->sort = UNUSED;
}

static void terminate_pod(struct fake_pod *pod)
{
    pod->deleting = true;
    if (pod->unbound)
        remove_pod(pod);
    else
        emit_pod(pod);
}

static jv set_key(int set)
{
    return jv_string_fmt("DaemonSet/ns/set%d", set);
}

static void emit_set(int number)
{
    const struct fake_owner *owner = &world.owners[number];
    jv reference =
        object_of("kind", jv_string("Driver"), "name", jv_string(number ? "b" : "a"), "controller", jv_true());
    jv row = object_of("metadata", object_of("uid", jv_string_fmt("set%d", owner->set), "generation",
                                             jv_number(owner->generation), "ownerReferences", JV_ARRAY(reference)));
    put(&row, jv_number(owner->observed), "status", "observedGeneration");
    put(&row, jv_string_fmt("d%d", world.digests[owner->version]), "summary", "digest");
    put(&row, jv_string_fmt("%d", owner->generation), "summary", "templateGeneration");
    emit(DAEMONSETS, "object", set_key(owner->set), row);
}

static void emit_verdict(int number)
{
    const struct fake_owner *owner = &world.owners[number];
    jv row = object_of("family", jv_string("f"), "accepted", jv_true(), "paused", jv_bool(owner->paused), "upgrade",
                       jv_copy(owner->policy));
    put(&row, jv_bool(!owner->off), "upgrade", "enabled");
    emit(VERDICTS, "verdict", jv_string(owner_key(number)), row);
}

/* The watcher */

static void deliver(enum stream stream, int count);

static void follow_pods(struct fake_node *node, jv labels)
{
    const char *state = text_at(labels, "state");
    bool wanted = *state && strstr("wait-for-jobs-required pod-deletion-required drain-required pod-restart-required "
                                   "upgrade-failed",
                                   state);
    wanted |= same_text(text_at(labels, "rigger/awaits-jobs"), "true");
    if (wanted == node->watched)
        return;
    node->watched = wanted;
    if (!wanted)
        deliver(PODS, size_of(world.streams[PODS]));
    each_pod (pod, WORKLOAD) {
        if (pod->node == number_of_node(node) && wanted)
            emit_pod(pod);
        else if (pod->node == number_of_node(node))
            show("pod", pod_key(pod), jv_null());
    }
    jv scope = jv_string_fmt("Pod/node/%s", node->name);
    if (wanted)
        emit(PODS, "synced", scope, object_of("served", jv_true()));
    else
        show("synced", scope, jv_null());
}

static void deliver(enum stream stream, int count) // NOLINT(misc-no-recursion): nodes lead to pods, and no further
{
    int length = size_of(world.streams[stream]);
    if (!length)
        return;
    count = count < length ? count : length;
    scoped jv events = jv_array_slice(jv_copy(world.streams[stream]), 0, count);
    world.streams[stream] = jv_array_slice(world.streams[stream], count, length);
    each_item (event, events) {
        jv key = peek_item(event, 1), row = peek_item(event, 2);
        show(text_of(peek_item(event, 0)), jv_copy(key), jv_copy(row));
        if (stream == NODES)
            follow_pods(&world.nodes[text_of(key)[1] - '0'], peek(row, "labels"));
    }
}

/* Kubernetes. Each is true if it changed something. */

static bool observe_set(int number)
{
    struct fake_owner *owner = &world.owners[number];
    if (owner->observed == owner->generation)
        return false;
    owner->observed = owner->generation;
    owner->revision = owner->version;
    emit(REVISIONS, "revision", jv_string_fmt("set%d", owner->set),
         object_of("hash", jv_string_fmt("v%d", owner->version)));
    emit_set(number);
    return true;
}

static struct fake_pod *bound_pod(const struct fake_node *node, enum sort sort)
{
    each_pod (pod, sort)
        if (pod->node == number_of_node(node) && !pod->unbound)
            return pod;
    return NULL;
}

static bool run_daemonsets(const struct fake_node *node)
{
    const struct fake_owner *owner = &world.owners[node->owner];
    bool has_own = false;
    each_pod (pod, DRIVER) {
        if (pod->node != number_of_node(node) || !pod->set)
            continue;
        if (pod->set != owner->set && !pod->deleting) {
            terminate_pod(pod);
            return true;
        }
        has_own |= pod->set == owner->set;
    }
    if (!has_own && owner->observed == owner->generation)
        return create_pod((struct fake_pod){.sort = DRIVER,
                                            .node = number_of_node(node),
                                            .owner = node->owner,
                                            .set = owner->set,
                                            .version = owner->revision,
                                            .generation = owner->observed,
                                            .unbound = true});
    return !bound_pod(node, VALIDATOR) &&
           create_pod((struct fake_pod){.sort = VALIDATOR, .node = number_of_node(node)});
}

static bool advance_pod(struct fake_pod *pod)
{
    const struct fake_node *node = &world.nodes[pod->node];
    const struct fake_pod *driver = bound_pod(node, DRIVER);
    if (pod->sort == UNUSED || node->dead || (pod->unbound && driver) || (pod->running && !pod->deleting))
        return false;
    if (pod->deleting) {
        remove_pod(pod);
        return true;
    }
    if (pod->unbound) {
        pod->unbound = false;
    } else if (pod->sort == DRIVER && world.qualities[pod->version] != NEVER_STARTS) {
        pod->running = true;
        pod->ready = world.qualities[pod->version] != CRASHES;
        pod->restarts = pod->ready ? 0 : 11;
    } else if (pod->sort == VALIDATOR && driver && driver->ready && world.qualities[driver->version] == GOOD) {
        pod->running = pod->ready = true;
    } else {
        return false;
    }
    emit_pod(pod);
    return true;
}

static bool run_node(const struct fake_node *node)
{
    bool moved = run_daemonsets(node);
    for (struct fake_pod *pod = world.pods; pod < world.pods + MOST_PODS; pod++)
        moved |= pod->node == number_of_node(node) && advance_pod(pod);
    return moved;
}
