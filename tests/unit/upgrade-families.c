/* Drives the planner through random fleets whose nodes have the drivers of two families, with stale views, late writes
 * and restarts, and checks every write. */
#include "tests/unit/upgrade-harness.h"

enum { FLEETS = 40, NODES = 4, FAMILIES = 2, STORM_ROUNDS = 60, CALM_ROUNDS = 300 };
enum promise { ONE_HOLDER, CORDONED, JOBS, BUDGET, END, PROMISES };

static const char *const promises[PROMISES] = {
    [ONE_HOLDER] = "a node is never under way in two families",
    [CORDONED] = "a node is cordoned from when a driver goes until the next is ready",
    [JOBS] = "a driver never goes from under its family's job, and no other family's job is evicted for it",
    [BUDGET] = "each family upgrades one node at a time, and together they keep to maxUnavailable",
    [END] = "both families finish, the writes end, and nothing is left on a node",
};
static const char *const names[FAMILIES] = {"f", "g"}, *const node_names[NODES] = {"0", "1", "2", "3"};

struct driver {
    int uid, version, job; /* A job is its UID. 0 stands for no pod. */
    bool belongs, ready;
};

static struct fake_node {
    jv labels, annotations;
    bool cordoned;
    /* The applier sends nothing for a node until the row shows what has become of its last patch. */
    enum { FREE, PATCH_SENT, PATCH_ANSWERED } applier;
    struct driver drivers[FAMILIES];
} nodes[NODES];

static int versions[FAMILIES], most_unavailable, uids;
static jv writes; /* These steps are on their way to the server. */

#define each_node(n) for (int n = 0; n < NODES; n++)
#define each_name(f) for (int f = 0; f < FAMILIES; f++)

static bool is_under_way(int n, int f)
{
    const char *state = text_at(nodes[n].labels, names[f]);
    return *state && !is_among(state, "upgrade-done upgrade-required");
}

static void show_pods(void)
{
    scoped jv old = copy_at(run.seen, "pod");
    each_field (key, row, old)
        show("pod", jv_copy(key), jv_null());
    each_node (n)
        each_name (f) {
            const struct driver *driver = &nodes[n].drivers[f];
            scoped jv pod = object_of("namespace", jv_string("ns"), "node", jv_string(node_names[n]), "phase",
                                      jv_string("Running"), "ready", jv_bool(driver->ready));
            jv labels = object_of("app", jv_string(names[f]), "controller-revision-hash",
                                  jv_string_fmt("v%d", driver->version));
            scoped jv of_driver = object_of("uid", jv_string_fmt("%d", driver->uid), "labels", labels, "owner",
                                            object_of("kind", jv_string("DaemonSet"), "uid", jv_string(names[f])));
            scoped jv of_job = object_of("uid", jv_string_fmt("%d", driver->job), "resources",
                                         JV_ARRAY(jv_string(names[f])), "owner", object_of("kind", jv_string("Job")));
            if (driver->uid)
                show("pod", jv_string_fmt("ns/%d", driver->uid), merge_patch(pod, of_driver));
            if (driver->job)
                show("pod", jv_string_fmt("ns/%d", driver->job), merge_patch(pod, of_job));
        }
}

static void show_nodes(void)
{
    each_node (n) {
        jv class = jv_string_fmt("%d%d", nodes[n].drivers[0].belongs, nodes[n].drivers[1].belongs);
        show("node", jv_string(node_names[n]),
             object_of("class", class, "labels", jv_copy(nodes[n].labels), "annotations", jv_copy(nodes[n].annotations),
                       "unschedulable", jv_bool(nodes[n].cordoned)));
        if (nodes[n].applier == PATCH_ANSWERED)
            nodes[n].applier = FREE;
        show("synced", jv_string_fmt("Pod/node/%d", n), object_of("served", jv_true()));
    }
}

static void publish(int f)
{
    jv owner = object_of("kind", jv_string("Driver"), "name", jv_string(names[f]), "controller", jv_true());
    show("object", jv_string_fmt("DaemonSet/ns/%s", names[f]),
         object_of("metadata", object_of("uid", jv_string(names[f]), "ownerReferences", JV_ARRAY(owner))));
    show("revision", jv_string(names[f]), object_of("hash", jv_string_fmt("v%d", ++versions[f])));
}

static void show_family(int f)
{
    jv keys = object_of("state", jv_string(names[f]), "requested", jv_string_fmt("%s-requested", names[f]));
    jv upgrade = object_of("keys", keys, "driverPods", JV_ARRAY(jv_string_fmt("app=%s", names[f])), "resources",
                           JV_ARRAY(jv_string(names[f])));
    show("family", jv_string(names[f]),
         object_of("namespace", jv_string("ns"), "synced", jv_true(), "data", object_of("upgrade", upgrade)));
    show("verdict", jv_string_fmt("Driver/%s", names[f]),
         object_of("family", jv_string(names[f]), "accepted", jv_true(), "upgrade",
                   object_of("enabled", jv_true(), "maxUnavailable", jv_number(most_unavailable))));
    const char *const classes[] = {"11", f ? "01" : "10"};
    for (int i = 0; i < 2; i++)
        show("placement", jv_string_fmt("%s/%s", names[f], classes[i]),
             object_of("upgrade", jv_string_fmt("Driver/%s", names[f])));
    publish(f);
}

static bool keys_are(jv keys, jv expected, jv actual)
{
    each_field (key, value, keys)
        if (!same(peek_field(expected, key), peek_field(actual, key)))
            return false;
    return true;
}

static void write_patch(int n, jv patch, jv seen)
{
    struct fake_node *node = &nodes[n];
    jv expect = peek(patch, "expect");
    node->applier = PATCH_ANSWERED;
    if (!keys_are(peek(expect, "labels"), peek(expect, "labels"), node->labels) ||
        !keys_are(peek(expect, "annotations"), peek(expect, "annotations"), node->annotations) ||
        !keys_are(peek(patch, "annotations"), peek(seen, "annotations"), node->annotations) ||
        true_at(expect, "unschedulable") != node->cordoned)
        return;
    patch_metadata(&node->labels, &node->annotations, patch);
    if (!is_null(peek(patch, "unschedulable")))
        node->cordoned = true_at(patch, "unschedulable");
    each_name (f) {
        int unavailable = 0;
        each_node (other)
            unavailable += nodes[other].drivers[f].belongs && nodes[other].cordoned;
        /* A family keeps to its own limit. It does not know that of the other. */
        bool pools_agree = true;
        each_node (other)
            pools_agree &= nodes[other].drivers[0].belongs == nodes[other].drivers[1].belongs;
        if (pools_agree && true_at(patch, "unschedulable") && is_under_way(n, f))
            check(BUDGET, unavailable <= most_unavailable, node_names[n]);
    }
    check(ONE_HOLDER, !is_under_way(n, 0) || !is_under_way(n, 1), node_names[n]);
}

static bool names_pod(jv pods, int uid)
{
    return uid && strtol(text_at(peek_item(pods, 0), "uid"), NULL, 10) == uid;
}

static void write_step(jv write)
{
    int n = (int)number_at(write, "node");
    jv step = peek(write, "step");
    if (run.verbose) {
        scoped jv text = json_text(step);
        printf("# node %d: %s\n", n, text_of(text));
    }
    if (is_object(peek(step, "patch")))
        write_patch(n, peek(step, "patch"), peek(write, "seen"));
    each_name (f) {
        struct driver *driver = &nodes[n].drivers[f];
        if (names_pod(peek(step, "evict"), driver->job)) {
            check(JOBS, is_under_way(n, f), node_names[n]);
            driver->job = 0;
        }
        if (names_pod(peek(step, "delete"), driver->uid)) {
            check(JOBS, !driver->job, node_names[n]);
            driver->uid = 0;
            driver->ready = false;
        }
        int started = 0;
        each_node (other)
            started += is_under_way(other, f) && nodes[other].cordoned;
        check(BUDGET, started <= 1, node_names[n]);
        check(CORDONED, nodes[n].cordoned || !driver->belongs || driver->ready, node_names[n]);
    }
}

static bool run_daemonsets(int lag)
{
    bool moved = false;
    each_node (n)
        each_name (f) {
            struct driver *driver = &nodes[n].drivers[f];
            if (!driver->belongs || driver->ready || !one_in(lag))
                continue;
            driver->ready = driver->uid;
            if (!driver->uid)
                *driver = (struct driver){.uid = ++uids, .version = versions[f], .belongs = true};
            moved = true;
        }
    return moved;
}

/* Each part moves once in `lag` rounds, by chance. Gives true if anything has happened. */
static bool play_round(int lag)
{
    bool moved = run_daemonsets(lag);
    if (one_in(lag))
        show_nodes();
    if (one_in(lag))
        show_pods();
    commit();
    each_row (it, table("step")) {
        scoped jv step = table_get(table("step"), it->key);
        bool acts = size_of(peek(step, "patch")) || size_of(peek(step, "evict")) || size_of(peek(step, "delete"));
        struct fake_node *node = &nodes[it->key[0] - '0'];
        if (!acts || node->applier != FREE)
            continue;
        node->applier = size_of(peek(step, "patch")) ? PATCH_SENT : FREE;
        push(&writes, object_of("node", jv_number(it->key[0] - '0'), "step", value_take(&step), "seen",
                                copy_at(run.seen, "node", it->key)));
    }
    moved |= size_of(writes) > 0;
    scoped jv sent = value_take(&writes);
    each_item (write, sent) {
        if (one_in(lag))
            write_step(write);
        else
            push(&writes, jv_copy(write));
    }
    return moved;
}

static void disturb(void)
{
    each_name (f) {
        if (one_in(25))
            publish(f);
        each_node (n) {
            struct driver *driver = &nodes[n].drivers[f];
            scoped jv request = jv_string_fmt("%s-requested", names[f]);
            if (driver->belongs && one_in(100))
                put(&nodes[n].annotations, jv_string("true"), text_of(request));
            if (driver->ready && !driver->job && !nodes[n].cordoned && one_in(8)) {
                driver->job = ++uids;
                show_pods(); /* No planner can act on a pod of which its open watch has not told yet. */
            }
        }
    }
    if (one_in(12))
        refill_tables();
}

static void run_fleet(void)
{
    run.now = 1;
    writes = jv_null();
    most_unavailable = 1 + one_in(2);
    each_name (f)
        show_family(f);
    each_node (n) {
        nodes[n] = (struct fake_node){.labels = jv_object(), .annotations = jv_object()};
        each_name (f)
            if (!one_in(4))
                nodes[n].drivers[f] =
                    (struct driver){.uid = ++uids, .version = versions[f], .belongs = true, .ready = true};
    }
    each_name (f)
        publish(f);
    int lag = 1 + one_in(2) + one_in(2);
    for (int round = 0; round < STORM_ROUNDS; round++) {
        disturb();
        play_round(lag);
    }
    int rounds = 0;
    while (rounds < CALM_ROUNDS && play_round(1))
        rounds++;
    each_node (n) {
        check(END, rounds < CALM_ROUNDS && !nodes[n].cordoned && !size_of(nodes[n].annotations), node_names[n]);
        each_name (f)
            if (nodes[n].drivers[f].belongs)
                check(END,
                      nodes[n].drivers[f].version == versions[f] &&
                          same_text(text_at(nodes[n].labels, names[f]), "upgrade-done"),
                      node_names[n]);
        jv_free(nodes[n].labels);
        jv_free(nodes[n].annotations);
    }
    jv_free(writes);
}

int main(int argc, char **argv)
{
    return property_test_main(&(struct property_test){promises, PROMISES, FLEETS, run_fleet}, argc, argv);
}
