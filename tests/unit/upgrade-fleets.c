/* Drives the planner through random fleets, policies, failures, stale views and restarts, and checks every write. */
#include "tests/unit/upgrade-world.h"

#include <math.h>

#include "reconciler/nodes/annotations.h"

/* A sanitizer makes each fleet take seven times as long, and needs fewer of them to reach all the code. */
#ifdef __SANITIZE_ADDRESS__
enum { FLEETS = 300 };
#else
enum { FLEETS = 2000 };
#endif
enum { STORM_ROUNDS = 30, CALM_ROUNDS = 600, MOST_REQUESTS = 64 };

enum promise { BUDGET, PROTECTION, CORDON, VALIDATION, PAUSE, FRESH, END, PROMISES };

static const char *const promises[PROMISES] = {
    [BUDGET] = "no node is cordoned beyond maxParallelUpgrades or maxUnavailable",
    [PROTECTION] = "no protected pod is evicted, and no new driver goes in under a GPU pod",
    [CORDON] = "an administrator's cordon is never lifted",
    [VALIDATION] = "no node is handed back with a driver that does not work",
    [PAUSE] = "a paused rollout starts, evicts and replaces nothing",
    [FRESH] = "a restarted planner counts what the running one had counted",
    [END] = "once the failures stop every eligible node is upgraded, and nothing is left behind",
};

/* A write that has left, and that the server has yet to take. */
struct request {
    struct fake_node *node;
    jv patch, before; /* The second is the node's row that it was made from. */
    int pod;
    bool evicts, may_keep_workloads, forgotten;
    bool budgeted; /* Upgrades were on, as far as the planner was shown. */
};

static struct request requests[MOST_REQUESTS];
static int request_count;

static jv policy_of(const struct fake_node *node)
{
    return world.owners[node->next_owner].policy;
}

static bool is_past_claim(const char *state)
{
    return *state && !strstr("upgrade-done upgrade-required", state) && !same_text(state, "cordon-required");
}

/* The checks */

static void check_budget(const struct fake_node *starting)
{
    int busy = 0, down = 0;
    each_node (node) {
        if (node->next_owner != starting->next_owner || (node->excused && !node->down_throughout))
            continue;
        busy += node->claimed && !node->excused;
        down += node->claimed || node->down_throughout;
    }
    jv limit = peek(policy_of(starting), "maxUnavailable");
    double share = strtod(text_of(limit), NULL) / 100, parallel = number_at(policy_of(starting), "maxParallelUpgrades");
    double most = is_number(limit) ? number_of(limit) : ceil(share * world.owners[starting->next_owner].most_nodes);
    /* A node whose driver crashes is unavailable already. */
    const struct fake_pod *driver = bound_pod(starting, DRIVER);
    check(BUDGET, (down <= most || (driver && driver->restarts)) && (!parallel || busy <= parallel), starting->name);
}

static void check_driver_goes(const struct request *request)
{
    const struct fake_pod *driver = bound_pod(request->node, DRIVER);
    bool in_use = false;
    each_pod (pod, WORKLOAD)
        in_use |= pod->node == number_of_node(request->node) && pod->gpu;
    bool long_unready =
        true_at(request->before, "notReady") && run.now - number_at(request->before, "notReadySince") >= 300;
    if (driver && driver->ready && !driver->deleting && !long_unready)
        check(PROTECTION, !in_use || request->may_keep_workloads, request->node->name);
}

static bool section_allows(jv section, const struct fake_pod *pod)
{
    return (!pod->bare || true_at(section, "force")) && (!pod->empty_dir || true_at(section, "deleteEmptyDir"));
}

static void check_eviction(const struct fake_node *node, const struct fake_pod *pod, jv seen)
{
    jv policy = world.owners[text_at(seen, "class")[1] - '0'].policy, wait = peek(policy, "waitForCompletion");
    bool by_deletion = pod->gpu && section_allows(peek(policy, "podDeletion"), pod);
    bool by_drain = true_at(policy, "drain", "enable") && !pod->spared && section_allows(peek(policy, "drain"), pod);
    bool awaited = pod->job && *text_at(wait, "podSelector") && !number_at(wait, "timeoutSeconds") && !node->excused;
    check(PROTECTION, pod->sort == WORKLOAD && (by_deletion || by_drain) && !awaited, node->name);
}

/* This judges by the rows that the planner was shown, which may not yet have a deletion that it has asked for. */
static void check_validated(const struct fake_node *node)
{
    bool works = false;
    each_field (key, pod, peek(run.seen, "pod")) {
        const char *revision = text_at(pod, "labels", "controller-revision-hash");
        if (*revision && same_text(text_at(pod, "node"), node->name) && true_at(pod, "ready"))
            works = !true_at(pod, "deleting") && world.qualities[strtol(revision + 1, NULL, 10)] == GOOD;
    }
    check(VALIDATION, works, node->name);
}

/* The writer */

static struct fake_pod *pod_by_id(int id)
{
    for (struct fake_pod *pod = world.pods; pod < world.pods + MOST_PODS; pod++)
        if (pod->sort != UNUSED && pod->id == id)
            return pod;
    return NULL;
}

static bool keys_unchanged(jv keys, jv expected, jv actual)
{
    each_field (key, value, keys)
        if (!same(peek(expected, text_of(key)), peek(actual, text_of(key))))
            return false;
    return true;
}

static bool patch_fits(const struct request *request)
{
    const struct fake_node *node = request->node;
    jv patch = request->patch, expected = peek(patch, "expect", "labels"), notes = peek(patch, "expect", "annotations");
    bool same_owner = text_at(request->before, "class")[0] - '0' == node->owner;
    return keys_unchanged(expected, expected, node->labels) &&
           true_at(patch, "expect", "unschedulable") == node->cordoned &&
           keys_unchanged(notes, notes, node->annotations) &&
           keys_unchanged(peek(patch, "annotations"), peek(request->before, "annotations"), node->annotations) &&
           (same_owner || is_null(peek(patch, "labels", "owner")));
}

/* With upgrades off, an empty node that changes its driver takes no slot. */
static void set_cordon(struct fake_node *node, bool cordoned, const char *from, bool budgeted)
{
    node->cordoned = cordoned;
    if (cordoned && budgeted && same_text(from, "cordon-required")) {
        node->claimed = true;
        check_budget(node);
    }
    if (!cordoned)
        check(CORDON, !node->administrators, node->name);
}

static void apply_patch(const struct request *request)
{
    struct fake_node *node = request->node;
    jv patch = request->patch;
    scoped jv from = jv_string(state_of(node));
    if (is_string(peek(patch, "labels", "owner"))) {
        check_driver_goes(request);
        node->owner = text_at(patch, "labels", "owner")[0] - '0';
    }
    patch_metadata(&node->labels, &node->annotations, patch);
    if (!is_past_claim(state_of(node)) && !same_text(state_of(node), "cordon-required")) {
        node->claimed = false;
        node->excused &= node->dead;
    }
    if (!is_null(peek(patch, "unschedulable")))
        set_cordon(node, true_at(patch, "unschedulable"), text_of(from), request->budgeted);
    emit_node(node);
}

static void serve(int position)
{
    struct request request = requests[position];
    requests[position] = requests[--request_count];
    struct fake_pod *pod = pod_by_id(request.pod);
    bool fits = !request.node->gone && (request.pod ? pod && !pod->deleting : patch_fits(&request));
    if (run.verbose) {
        scoped jv text = json_text(request.patch);
        printf("# %.0f %s %s pod %d %s\n", run.now, request.node->name, fits ? "takes" : "refuses", request.pod,
               text_of(text));
    }
    if (fits && !request.pod) {
        apply_patch(&request);
    } else if (fits && !(request.evicts && pod->budgeted)) {
        if (request.evicts)
            check_eviction(request.node, pod, request.before);
        else if (pod->sort == DRIVER && !pod->unbound)
            check_driver_goes(&request);
        terminate_pod(pod);
    }
    jv_free(request.patch);
    jv_free(request.before);
}

/* Whether the pod's DaemonSet installs the same driver as the pod, in the rows that the planner was shown. */
static bool may_keep_workloads(const struct fake_pod *pod)
{
    if (!pod || pod->sort != DRIVER)
        return false;
    scoped jv key = set_key(pod->set ? pod->set : pod->owner),
              digest = jv_string_fmt("d%d", world.digests[pod->version]);
    return same(peek(run.seen, "object", text_of(key), "summary", "digest"), digest);
}

static void send(struct fake_node *node, jv step, jv reference, bool evicts)
{
    int id = (int)strtol(text_at(reference, "uid"), NULL, 10);
    for (int i = 0; i < request_count; i++)
        if (requests[i].node == node && requests[i].pod == id && !requests[i].forgotten)
            return;
    if (true_at(run.seen, "verdict", text_at(step, "rollout"), "paused"))
        check(PAUSE, !id && !true_at(step, "patch", "unschedulable") && is_null(peek(step, "patch", "labels", "owner")),
              node->name);
    if (is_past_claim(text_at(step, "patch", "expect", "labels", "state")) &&
        same_text(text_at(step, "state"), "upgrade-done"))
        check_validated(node);
    if (request_count < MOST_REQUESTS)
        requests[request_count++] =
            (struct request){.node = node,
                             .patch = copy_at(step, "patch"),
                             .before = copy_at(run.seen, "node", node->name),
                             .pod = id,
                             .evicts = evicts,
                             .budgeted = true_at(run.seen, "verdict", text_at(step, "rollout"), "upgrade", "enabled"),
                             .may_keep_workloads = may_keep_workloads(pod_by_id(id))};
}

static void send_step(struct fake_node *node)
{
    struct span text = table_text(table("step"), node->name);
    if (!json_field(text, "patch").at && !json_field(text, "evict").at && !json_field(text, "delete").at)
        return;
    scoped jv step = table_get(table("step"), node->name);
    if (is_object(peek(step, "patch")))
        send(node, step, jv_null(), false);
    each_item (pod, peek(step, "evict"))
        send(node, step, pod, true);
    each_item (pod, peek(step, "delete"))
        send(node, step, pod, false);
}

/* What users and fate do */

static void add_workload(struct fake_node *node)
{
    const struct fake_pod *driver = bound_pod(node, DRIVER);
    if (node->cordoned || node->dead || !driver || !driver->ready || driver->deleting || world.ids > 200)
        return;
    create_pod((struct fake_pod){.sort = WORKLOAD,
                                 .node = number_of_node(node),
                                 .running = true,
                                 .gpu = !one_in(3),
                                 .job = one_in(4),
                                 .bare = one_in(5),
                                 .empty_dir = one_in(6),
                                 .budgeted = one_in(6),
                                 .spared = one_in(8)});
    /* No planner can act on a pod of which its open watch has not yet told. */
    deliver(PODS, size_of(world.streams[PODS]));
}

static void publish(int number, int version)
{
    world.owners[number].version = version;
    world.owners[number].generation++;
    emit_set(number);
}

static void publish_new(int number, enum quality quality)
{
    int version = ++world.versions;
    world.digests[version] = one_in(3) ? world.digests[world.owners[number].version] : version;
    world.qualities[version] = quality;
    publish(number, version);
}

static void rename_set(int number)
{
    struct fake_owner *owner = &world.owners[number];
    each_pod (pod, DRIVER) {
        if (pod->set == owner->set && pod->unbound) {
            remove_pod(pod);
        } else if (pod->set == owner->set) {
            pod->owner = pod->set;
            pod->set = 0;
            emit_pod(pod);
        }
    }
    emit(DAEMONSETS, "object", set_key(owner->set), jv_null());
    owner->set = ++world.ids;
    owner->generation = owner->observed = 0;
    publish_new(number, GOOD);
}

static void count_members(void)
{
    for (int number = 0; number < OWNERS; number++)
        world.owners[number].most_nodes = 0;
    each_node (node)
        world.owners[node->next_owner].most_nodes++;
}

static void delete_node(struct fake_node *node)
{
    node->gone = true;
    for (struct fake_pod *pod = world.pods; pod < world.pods + MOST_PODS; pod++)
        if (pod->sort != UNUSED && pod->node == number_of_node(node))
            remove_pod(pod);
}

static void move_node(struct fake_node *node)
{
    node->next_owner = !node->next_owner;
    node->excused = true; /* It brings its slot along. */
    node->down_throughout = false;
    world.owners[node->next_owner].most_nodes++;
}

static void disturb_node(struct fake_node *node)
{
    int event = below(14);
    if (event < 3) {
        node->dead = !node->dead;
        node->dead_since = run.now;
        node->excused = true;
        node->down_throughout = false;
    } else if (event < 6 && (node->cordoned || !same_text(text_at(node->annotations, ANNOTATION_CORDON), "true"))) {
        /* To lift rigger's cordon and set one's own, both before it has noticed, leaves no trace on the node. */
        node->cordoned = node->administrators = !node->cordoned;
        node->down_throughout = false;
    } else if (event < 8) {
        move_node(node);
    } else if (event < 10) {
        put(&node->annotations, jv_string("true"), event == 8 ? "requested" : "safe-load");
    } else if (event < 13 && same_text(state_of(node), "upgrade-failed")) {
        put(&node->labels, jv_string("upgrade-required"), "state");
        node->claimed = false;
    } else if (event == 13) {
        delete_node(node);
    }
    emit_node(node);
}

static void disturb_owner(int number)
{
    struct fake_owner *owner = &world.owners[number];
    int event = below(10);
    if (event < 4)
        publish_new(number, one_in(2) ? GOOD : (enum quality)below(4));
    else if (event < 6)
        publish(number, below(world.versions + 1));
    else if (event == 6)
        rename_set(number);
    else if (event < 9)
        owner->paused = !owner->paused;
    else
        owner->off = !owner->off;
    emit_verdict(number);
}

static jv counts_now(void)
{
    static const char *const names[] = {"total", "done", "pending", "inProgress", "failed", "available"};
    jv counts = jv_array();
    for (int number = 0; number < OWNERS; number++) {
        scoped jv row = table_get(table("rollout"), owner_key(number));
        for (size_t i = 0; i < sizeof names / sizeof *names; i++)
            push(&counts, copy_at(row, names[i]));
    }
    return counts;
}

static void crash(void)
{
    commit();
    scoped jv before = counts_now();
    refill_tables();
    commit();
    scoped jv after = counts_now();
    check(FRESH, same(before, after), "the rollouts");
    for (int i = 0; i < request_count; i++)
        requests[i].forgotten = true;
}

/* One fleet */

static jv random_policy(void)
{
    static const char *const limits[] = {"1", "2", "3", "\"25%\"", "\"50%\"", "\"100%\""};
    jv policy = object_of("maxParallelUpgrades", jv_number(below(4)), "maxUnavailable", parsed(limits[below(6)]));
    put(&policy, jv_string(one_in(2) ? "app=train" : ""), "waitForCompletion", "podSelector");
    put(&policy, jv_number(below(2) * 100), "waitForCompletion", "timeoutSeconds");
    for (int i = 0; i < 2; i++)
        put(&policy,
            object_of("enable", jv_bool(one_in(2)), "force", jv_bool(one_in(2)), "deleteEmptyDir", jv_bool(one_in(2)),
                      "timeoutSeconds", jv_number(below(3) * 100)),
            i ? "drain" : "podDeletion");
    return policy;
}

static void show_family(void)
{
    show("family", jv_string("f"),
         parsed("{\"name\":\"f\",\"namespace\":\"ns\",\"synced\":true,\"data\":{\"upgrade\":{\"keys\":{"
                "\"state\":\"state\",\"skip\":\"skip\",\"drainSkip\":\"spare\",\"requested\":\"requested\","
                "\"safeLoad\":\"safe-load\",\"wasCordoned\":\"was-cordoned\",\"jobsSince\":\"jobs\","
                "\"validationSince\":\"validation\"},\"driverPods\":[\"app=driver\"],\"digest\":\"DIGEST\","
                "\"validatorPods\":[\"app=validator\"],\"resources\":[\"vendor/gpu\"]}}}"));
    for (int owner = 0; owner < OWNERS; owner++) {
        for (int next = 0; next < OWNERS; next++) {
            jv row = object_of("upgrade", jv_string(owner_key(next)));
            if (next != owner)
                put(&row, jv_string_fmt("%d", next), "gated", "labels", "owner");
            show("placement", jv_string_fmt("f/%d%d", owner, next), row);
        }
    }
}

static void create_node(struct fake_node *node)
{
    int number = number_of_node(node), owner = one_in(5);
    *node = (struct fake_node){
        .name = {'n', (char)('0' + number)}, .owner = owner, .next_owner = owner, .dead_since = run.now};
    node->labels = object_of("state", jv_string("upgrade-done"));
    node->annotations = jv_object();
    create_pod((struct fake_pod){.sort = DRIVER,
                                 .node = number,
                                 .set = world.owners[owner].set,
                                 .generation = 1,
                                 .running = true,
                                 .ready = true});
    create_pod((struct fake_pod){.sort = VALIDATOR, .node = number, .running = true, .ready = true});
    for (int i = below(3); i > 0; i--)
        add_workload(node);
    if (one_in(12))
        put(&node->labels, jv_string("true"), "skip");
    node->cordoned = node->administrators = one_in(10);
    node->dead = node->excused = one_in(12);
    node->down_throughout = node->cordoned || node->dead;
    emit_node(node);
}

static bool deliver_all(void)
{
    bool any = false;
    for (int stream = 0; stream < STREAMS; stream++) {
        any |= size_of(world.streams[stream]) > 0;
        deliver(stream, size_of(world.streams[stream]));
    }
    return any;
}

static void create_world(void)
{
    world = (struct world){0};
    run.now = 1000;
    for (int stream = 0; stream < STREAMS; stream++)
        world.streams[stream] = jv_array();
    show_family();
    for (int number = 0; number < OWNERS; number++) {
        world.owners[number] = (struct fake_owner){.policy = random_policy(), .set = ++world.ids, .generation = 1};
        observe_set(number);
        emit_verdict(number);
    }
    world.node_count = 2 + below(MOST_NODES - 1);
    each_node (node)
        create_node(node);
    count_members();
    deliver_all();
    commit();
}

static void destroy_world(void)
{
    for (int i = 0; i < world.node_count; i++) {
        jv_free(world.nodes[i].labels);
        jv_free(world.nodes[i].annotations);
    }
    for (int number = 0; number < OWNERS; number++)
        jv_free(world.owners[number].policy);
    for (int stream = 0; stream < STREAMS; stream++)
        jv_free(world.streams[stream]);
}

/* Each part moves or not by chance, and the higher `lag` is, the less often. */
static void storm_round(int lag)
{
    struct fake_node *chosen = &world.nodes[below(world.node_count)];
    run.now += one_in(10) ? 700 : 1;
    if (!chosen->gone && one_in(4))
        (one_in(3) ? add_workload : disturb_node)(chosen);
    if (one_in(10))
        disturb_owner(one_in(4));
    each_pod (pod, WORKLOAD)
        if (one_in(25))
            terminate_pod(pod);
    for (int number = 0; number < OWNERS; number++)
        if (one_in(lag))
            observe_set(number);
    each_node (node)
        if (one_in(lag))
            run_node(node);
    for (int stream = 0; stream < STREAMS; stream++)
        if (one_in(lag))
            deliver(stream, 1 + below(12));
    (one_in(15) ? crash : commit)();
    each_node (node)
        send_step(node);
    for (int i = request_count - 1; i >= 0; i--)
        if (one_in(lag))
            serve(i);
}

static void heal(void)
{
    while (request_count)
        serve(0);
    for (int number = 0; number < OWNERS; number++) {
        struct fake_owner *owner = &world.owners[number];
        owner->paused = owner->off = false;
        if (world.qualities[owner->version] != GOOD)
            publish_new(number, GOOD);
        emit_verdict(number);
    }
    each_node (node) {
        node->dead = node->down_throughout = false;
        node->cordoned &= !node->administrators;
        node->administrators = false;
        emit_node(node);
    }
    each_pod (pod, WORKLOAD)
        if (pod->job || pod->bare || pod->empty_dir || pod->budgeted || pod->spared)
            terminate_pod(pod);
}

/* Where evictions took longer than the policy allows, the pods are left to end by themselves. */
static bool end_outlasting_pods(void)
{
    bool any = false;
    each_pod (pod, WORKLOAD) {
        if (!pod->deleting && strstr(text_at(world.nodes[pod->node].annotations, ANNOTATION_CAUSE), "timeoutSeconds")) {
            terminate_pod(pod);
            any = true;
        }
    }
    return any;
}

/* The clock stands still, so nothing may depend on a timeout. */
static bool calm_round(void)
{
    bool moved = observe_set(0);
    moved |= observe_set(1);
    each_node (node)
        moved |= run_node(node);
    moved |= deliver_all();
    commit();
    each_node (node)
        send_step(node);
    moved |= request_count > 0;
    while (request_count)
        serve(0);
    return moved;
}

static void check_end(const struct fake_node *node)
{
    const struct fake_pod *driver = bound_pod(node, DRIVER);
    const struct fake_owner *owner = &world.owners[node->next_owner];
    bool upgraded = driver && driver->ready && driver->set == owner->set && driver->version == owner->version &&
                    same_text(state_of(node), "upgrade-done") && !size_of(node->annotations);
    check(END, !node->cordoned && (upgraded || *text_at(node->labels, "skip")), node->name);
    if (run.verbose) {
        scoped jv step = table_get(table("step"), node->name), text = json_text(step);
        printf("# %s ends as %s with version %d of %d: %s\n", node->name, state_of(node), driver ? driver->version : -1,
               owner->version, text_of(text));
    }
}

static void run_fleet(void)
{
    create_world();
    publish_new(0, one_in(4) ? (enum quality)below(4) : GOOD);
    int lag = 1 + below(3), rounds = 0;
    for (int round = below(2 * STORM_ROUNDS); round > 0; round--)
        storm_round(lag);
    heal();
    while (rounds < CALM_ROUNDS && (calm_round() || end_outlasting_pods()))
        rounds++;
    check(END, rounds < CALM_ROUNDS, "the writes");
    each_node (node)
        check_end(node);
    destroy_world();
}

int main(int argc, char **argv)
{
    table("object")->transient = table("pod")->transient = table("revision")->transient = table("verdict")->transient =
        true;
    return property_test_main(&(struct property_test){promises, PROMISES, FLEETS, run_fleet}, argc, argv);
}
