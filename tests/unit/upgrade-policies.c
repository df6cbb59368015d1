/* Drives the planner through random MaintenancePolicies, clocks, bad drivers, faults, stale views and restarts, and
 * checks every write. */
#include "tests/unit/upgrade-site.h"

#include <math.h>

#include "reconciler/nodes/annotations.h"
#include "reconciler/upgrade/forecast.h"

#ifdef __SANITIZE_ADDRESS__
enum { FLEETS = 30 };
#else
enum { FLEETS = 100 };
#endif
enum { STORM_ROUNDS = 160, CALM_ROUNDS = 1500, DAY = 86400, FAULT_SECONDS = 60 };

enum promise { BUDGET, WINDOW, STAGES, PROVEN, JOBS, ROLLBACK, FORECAST, ALARM, REBOOTS, END, PROMISES };

static const char *const promises[PROMISES] = {
    [BUDGET] = "upgrades and repairs together keep to maxParallelUpgrades and maxUnavailable",
    [WINDOW] = "outside a window, nothing is cordoned, evicted or restarted for a driver on a working node",
    [STAGES] = "a working node gets a new driver only when the stages before its own have soaked and been approved",
    [PROVEN] = "the driver that a joining node gets has passed all stages",
    [JOBS] = "a driver goes, and a node reboots, only when the node is cordoned and empty",
    [ROLLBACK] = "after a candidate has failed, all nodes are in service with the proven driver",
    [FORECAST] = "nodes start in the order and the stages of the forecast, and the first one at its time",
    [ALARM] = "a false alarm on every node evicts nothing",
    [REBOOTS] = "no node is rebooted twice in a day",
    [END] = "once the failures stop all nodes have the wanted driver, and no cordon or note is left behind",
};

/* What the checks remember of one fleet. */
static struct memory {
    int opens, lasts; /* The daily window opens so many seconds after midnight. It lasts 0 if there is none. */
    int earlier_proven, most_nodes;
    unsigned approved[MOST_VERSIONS];
    bool is_alarm;
    jv forecast;
    double first_start, last_wave;
} memory;

static jv stages(void)
{
    return peek(site.policy, "spec", "rollout", "stages");
}

static bool is_repaired(const struct site_node *node)
{
    return *text_at(node->labels, REPAIR_LABEL);
}

static bool works(const struct site_node *node)
{
    const struct site_pod *driver = bound_pod(node, DRIVER), *validator = bound_pod(node, VALIDATOR);
    return driver && driver->ready && !driver->deleting && site.qualities[driver->version] == GOOD && validator &&
           validator->ready;
}

/* This judges by the rows that the planner was shown, as it cannot know of a driver that has just recovered. */
static bool is_seen_to_work(const struct site_node *node)
{
    int ready = 0;
    each_field (key, pod, peek(run.seen, "pod"))
        ready += same_text(text_at(pod, "node"), node->name) && true_at(pod, "ready");
    const char *failed_on =
        text_at(peek_item(peek(run.seen, "object", POLICY, "status", "rollouts"), 0), "failure", "node");
    return ready >= 2 && works(node) && !same_text(failed_on, node->name);
}

/* The checks */

static void check_window(const struct site_node *node)
{
    if (memory.lasts && !is_repaired(node) && is_seen_to_work(node))
        check(WINDOW, fmod(run.now - memory.opens, DAY) < memory.lasts, node->name);
}

static void check_budget(const struct site_node *starting)
{
    int busy = 0, out = 0;
    each_node (node) {
        out += node->cordoned;
        busy += node->cordoned && !node->dead && !same_text(text_at(node->labels, REPAIR_LABEL), REPAIR_HELD) &&
                !node->excused;
    }
    double parallel = number_at(site.upgrade_policy, "maxParallelUpgrades");
    bool was_in_service = is_repaired(starting) || (is_seen_to_work(starting) && !starting->faulty_since);
    check(BUDGET,
          (!parallel || busy <= parallel) &&
              (!was_in_service || out <= number_at(site.upgrade_policy, "maxUnavailable")),
          starting->name);
}

static int size_of_stage(jv stage)
{
    int canaries = 0;
    each_node (node)
        canaries += *text_at(node->labels, "canary") != 0;
    if (is_object(peek(stage, "nodeSelector")))
        return canaries;
    return is_number(peek(stage, "nodes")) ? (int)number_at(stage, "nodes") : (memory.most_nodes + 3) / 4;
}

/* Whether each stage has had its soak and its approval that must be over before so many nodes have the version. */
static bool stages_allow(int version, int count, bool all)
{
    int before = 0;
    for (int i = 0; i < size_of(stages()); i++) {
        jv stage = peek_item(stages(), i);
        bool has_nodes = !i || count > before, has_soaked = false;
        before += size_of_stage(stage);
        if (!(all ? has_nodes : count > before))
            continue;
        for (const struct site_node *node = site.nodes; node < site.nodes + site.node_count; node++)
            has_soaked |= node->has == version && run.now >= node->has_since + strtod(text_at(stage, "soak"), NULL);
        if (!has_soaked || (true_at(stage, "approval") && !(memory.approved[version] & 1U << (unsigned)i)))
            return false;
    }
    return true;
}

static int nodes_in_stages(int version)
{
    int count = 0;
    for (const struct site_set *set = site.sets + 1; set < site.sets + MOST_SETS; set++)
        each_node (node)
            count += set->id && set->version == version &&
                     same_text(text_at(node->labels, CANDIDATE_LABEL), set->label) && !node->was_down;
    return count;
}

static void check_stage(const struct site_node *node)
{
    int count = nodes_in_stages(site.wanted);
    bool is_named = is_null(peek(peek_item(stages(), 0), "nodeSelector")) || *text_at(node->labels, "canary");
    int least = is_named ? 0 : size_of_stage(peek_item(stages(), 0)) + 1;
    check(STAGES, stages_allow(site.wanted, count > least ? count : least, false), node->name);
}

static void on_driver_taken(const struct site_node *node, const struct site_pod *pod)
{
    if (!pod->ready)
        return;
    const struct site_set *next = site.sets;
    for (const struct site_set *set = site.sets + 1; set < site.sets + MOST_SETS; set++)
        next = set->id && same_text(text_at(node->labels, CANDIDATE_LABEL), set->label) ? set : next;
    bool keeps_module = site.digests[pod->version] == site.digests[next->version];
    check(JOBS, node->cordoned && (keeps_module || !bound_pod(node, JOB)), node->name);
}

static void on_reboot(struct site_node *node)
{
    check(JOBS, node->cordoned && !bound_pod(node, JOB), node->name);
    check(REBOOTS, !node->last_reboot || run.now >= node->last_reboot + DAY / 2.0, node->name);
    node->last_reboot = run.now;
    node->dead = node->reboot_hangs;
    node->boot += !node->dead;
    node->faulty_since = node->cure <= 2 ? 0 : node->faulty_since;
    emit_node(node);
}

static void check_forecast(const struct site_node *node)
{
    jv row = peek(memory.forecast, node->name);
    const char *stage = strchr(text_at(node->annotations, ANNOTATION_STAGE ".f"), '/');
    check(FORECAST,
          number_at(row, "wave") >= fmax(memory.last_wave, 1) &&
              same_text(text_at(row, "stage"), stage ? stage + 1 : "") &&
              (memory.last_wave || run.now == memory.first_start),
          node->name);
    memory.last_wave = number_at(row, "wave");
}

/* The applier and the status writer */

static struct site_set *set_with_key(const char *key)
{
    for (struct site_set *set = site.sets; set < site.sets + MOST_SETS; set++) {
        scoped jv own = set_key(set);
        if (set->id && same_text(text_of(own), key))
            return set;
    }
    return NULL;
}

static void remove_set(struct site_set *set, bool orphans)
{
    each_pod (pod, DRIVER) {
        if (pod->set != set->id)
            continue;
        if (!orphans && !pod->unbound && !pod->deleting)
            on_driver_taken(&site.nodes[pod->node], pod);
        pod->set = orphans ? 0 : pod->set;
        if (orphans)
            emit_pod(pod);
        else
            terminate_pod(pod);
    }
    emit(SETS, "object", set_key(set), jv_null());
    emit(SETS, "live", set_key(set), jv_null());
    set->id = 0;
}

static bool apply_objects(void)
{
    scoped jv row = table_get(table("retention"), OWN_SET);
    struct site_set *own = site.sets, *set = own + 1;
    if (!true_at(row, "proven") && own->version != site.wanted) {
        if (size_of(stages()) && site.wanted != memory.earlier_proven)
            check(PROVEN,
                  site.qualities[site.wanted] == GOOD && stages_allow(site.wanted, nodes_in_stages(site.wanted), true),
                  "the DaemonSet");
        memory.earlier_proven = own->version;
        own->version = site.wanted;
        own->generation++;
        emit_set(own);
        return true;
    }
    if (is_object(peek(row, "candidate")) && !set_with_key(text_at(row, "candidate", "key"))) {
        while (set->id)
            set++;
        *set = (struct site_set){.id = ++site.ids, .version = site.wanted, .generation = 1};
        (void)snprintf(set->label, sizeof set->label, "%s", text_at(row, "candidate", "label"));
        emit_set(set);
        return true;
    }
    each_row (it, table("retention")) {
        scoped jv removal = json_at(table_text(table("retention"), it->key), "remove");
        if (is_string(removal) && set_with_key(it->key)) {
            remove_set(set_with_key(it->key), same_text(text_of(removal), "Orphan"));
            return true;
        }
    }
    return false;
}

/* A write over a version that the planner has not seen is refused. */
static bool write_status(void)
{
    scoped jv status = json_at(table_text(table("maintenance"), POLICY), "status");
    if (is_null(status) || same(status, peek(site.policy, "status")) ||
        !same(site.policy, peek(run.seen, "object", POLICY)))
        return false;
    if (run.verbose) {
        scoped jv text = json_text(status);
        printf("# %.0f status %s\n", run.now, text_of(text));
    }
    put(&site.policy, value_take(&status), "status");
    emit_policy();
    return true;
}

static bool passes_checks(jv step)
{
    const struct site_set *set = set_with_key(text_at(step, "checks", "daemonSet"));
    bool is_kept = span_is(json_field(table_text(table("retention"), OWN_SET), "proven"), "true");
    if (is_number(peek(step, "checks", "before")) && run.now >= number_at(step, "checks", "before"))
        return false;
    return !*text_at(step, "checks", "daemonSet") ||
           (set && (set->version == site.wanted || (set == site.sets && is_kept)));
}

static void note_effects(struct site_node *node, jv patch, bool was_working)
{
    bool cordons = true_at(patch, "unschedulable"), moves = is_string(peek(patch, "labels", CANDIDATE_LABEL));
    if (cordons && !is_repaired(node) && is_object(memory.forecast))
        check_forecast(node);
    if (cordons)
        check_budget(node);
    if (cordons || moves)
        check_window(node);
    if (moves && was_working)
        check_stage(node);
}

static bool patch_node(struct site_node *node, jv patch)
{
    bool was_working = is_seen_to_work(node);
    patch_metadata(&node->labels, &node->annotations, patch);
    if (!is_null(peek(patch, "unschedulable")))
        node->cordoned = true_at(patch, "unschedulable");
    if (is_string(peek(patch, "labels", CANDIDATE_LABEL)))
        node->was_down = !was_working;
    node->excused = node->cordoned && (node->excused || same_text(text_at(node->labels, REPAIR_LABEL), REPAIR_HELD));
    note_effects(node, patch, was_working);
    emit_node(node);
    return true;
}

static struct site_pod *pod_named(jv reference)
{
    for (struct site_pod *pod = site.pods; pod < site.pods + MOST_PODS; pod++)
        if (pod->sort != UNUSED && same_text(pod->name, text_at(reference, "name")))
            return pod;
    return NULL;
}

static bool start_task(const struct site_node *node, jv request)
{
    if (pod_named(request))
        return false;
    jv pod = peek(request, "pod"), labels = peek(pod, "metadata", "labels");
    const char *tag = strchr(text_at(peek_item(peek(pod, "spec", "containers"), 0), "image"), ':');
    struct site_pod task = {
        .sort = TASK, .node = number_of_node(node), .version = tag ? (int)strtol(tag + 1, NULL, 10) : 0};
    (void)snprintf(task.name, sizeof task.name, "%s", text_at(request, "name"));
    (void)snprintf(task.label, sizeof task.label, "%s", text_at(labels, "rigger/task"));
    (void)snprintf(task.family, sizeof task.family, "%s", text_at(labels, "rigger/task-family"));
    return create_pod(task);
}

static bool end_pods(struct site_node *node, jv references)
{
    bool any = false;
    each_item (reference, references) {
        struct site_pod *pod = pod_named(reference);
        if (!pod || pod->deleting)
            continue;
        if (pod->sort == JOB || (pod->sort == DRIVER && !pod->unbound))
            check_window(node);
        if (pod->sort == JOB && memory.is_alarm)
            check(ALARM, false, node->name);
        if (pod->sort == DRIVER && !pod->unbound)
            on_driver_taken(node, pod);
        if (pod->sort == DRIVER && is_repaired(node) && node->cure <= 1) {
            node->faulty_since = 0;
            emit_node(node);
        }
        terminate_pod(pod);
        any = true;
    }
    return any;
}

/* The applier acts on a node only once its last write shows, and a patch lands only on the node that it was made for.
 */
static bool apply_step(struct site_node *node)
{
    each_item (event, site.streams[NODES])
        if (same_text(text_of(peek_item(event, 1)), node->name))
            return false;
    scoped jv step = table_get(table("step"), node->name);
    bool any = end_pods(node, peek(step, "end"));
    each_item (request, peek(step, "start"))
        any |= start_task(node, request);
    if (passes_checks(step) && is_object(peek(step, "patch")))
        any |= patch_node(node, peek(step, "patch"));
    if (passes_checks(step)) {
        any |= end_pods(node, peek(step, "evict"));
        any |= end_pods(node, peek(step, "delete"));
    }
    if (run.verbose && any) {
        scoped jv text = json_text(step);
        printf("# %.0f %s %s\n", run.now, node->name, text_of(text));
    }
    return any;
}

/* What users and fate do */

static void add_job(struct site_node *node)
{
    if (node->cordoned || node->dead || !works(node) || site.ids > 400)
        return;
    int jobs = 0;
    each_pod (pod, JOB)
        jobs += pod->node == number_of_node(node);
    if (jobs < 3)
        create_pod((struct site_pod){.sort = JOB, .node = number_of_node(node), .running = true});
    deliver(PODS, INT32_MAX); /* No planner can act on a pod of which its open watch has not yet told. */
}

static void publish(int version)
{
    site.wanted = version;
    show_spec();
    if (run.verbose)
        printf("# %.0f the spec is version %d, of quality %d and digest %d\n", run.now, version,
               site.qualities[version], site.digests[version]);
}

static void publish_new(enum quality quality)
{
    int version = ++site.versions;
    site.digests[version] = one_in(4) && quality != MISTYPED ? site.digests[site.sets[0].version] : version;
    site.qualities[version] = quality;
    publish(version);
}

static bool approve(void)
{
    jv rollout = peek_item(peek(site.policy, "status", "rollouts"), 0);
    scoped jv key = jv_string_fmt("rigger/approve-%s", text_at(rollout, "stage"));
    if (!same_text(text_at(rollout, "waits", "for"), "approval") ||
        same(peek(site.policy, "metadata", "annotations", text_of(key)), peek(rollout, "revision")))
        return false;
    memory.approved[strtol(text_at(rollout, "version"), NULL, 10)] |= 1U
                                                                      << (unsigned)(text_at(rollout, "stage")[1] - '0');
    put(&site.policy, copy_at(rollout, "revision"), "metadata", "annotations", text_of(key));
    emit_policy();
    return true;
}

static void add_node(bool has_pods)
{
    struct site_node *node = &site.nodes[site.node_count];
    int number = site.node_count++;
    *node = (struct site_node){.name = {'n', (char)('0' + number)}, .system = below(2), .annotations = jv_object()};
    node->labels = object_of("pool", jv_string("p"), "rack", jv_string_fmt("%d", below(3)));
    if (has_pods && (!number || one_in(4)))
        put(&node->labels, jv_string("yes"), "canary");
    memory.most_nodes++;
    show("synced", jv_string_fmt("Pod/node/%s", node->name), jv_object());
    emit_node(node);
    while (has_pods && run_node(node))
        continue;
    for (int jobs = below(3); has_pods && jobs; jobs--)
        add_job(node);
}

static void disturb_node(struct site_node *node)
{
    struct site_pod *driver = bound_pod(node, DRIVER);
    int event = below(12);
    if (run.verbose)
        printf("# %.0f %s has event %d\n", run.now, node->name, event);
    if (event < 2) {
        node->dead = !node->dead;
        node->excused = node->cordoned;
    } else if (event < 4 && driver && !node->cordoned && !bound_pod(node, JOB)) {
        terminate_pod(driver);
        deliver(PODS, INT32_MAX);
    } else if (event == 4 && driver && driver->ready && *driver->label) {
        driver->ready = false;
        driver->restarts = 11;
        emit_pod(driver);
    } else if (event >= 5 && event < 9 && is_object(peek(site.policy, "spec", "repair"))) {
        node->faulty_since = node->faulty_since ? 0 : run.now;
        node->cure = 1 + below(3);
        node->reboot_hangs = one_in(3);
    } else if (event == 9 && site.node_count < MOST_NODES) {
        add_node(false);
    }
    emit_node(node);
}

/* One fleet */

static jv random_stage(int index)
{
    jv stage = object_of("name", jv_string_fmt("s%d", index), "soak", jv_string_fmt("%ds", below(3) * 1000), "approval",
                         jv_bool(one_in(3)));
    if (!index && one_in(3))
        put(&stage, jv_string("yes"), "nodeSelector", "matchLabels", "canary");
    else
        put(&stage, one_in(3) ? jv_string("25%") : jv_number(1 + below(2)), "nodes");
    return stage;
}

static jv random_spec(void)
{
    jv spec = jv_object(), list = jv_array();
    for (int count = below(4); size_of(list) < count;)
        push(&list, random_stage(size_of(list)));
    put(&spec,
        object_of("stages", list, "prePull", jv_bool(!one_in(4)), "onFailure",
                  jv_string(one_in(4) ? "Halt" : "Rollback")),
        "rollout");
    if (one_in(2)) {
        memory.opens = below(24) * 3600;
        memory.lasts = (1 + below(20)) * 3600;
        put(&spec,
            JV_ARRAY(object_of("start", jv_string_fmt("%02d:00", memory.opens / 3600), "duration",
                               jv_string_fmt("%ds", memory.lasts))),
            "windows");
    }
    if (one_in(3))
        put(&spec, jv_string("rack"), "groupBy");
    if (one_in(2))
        put(&spec,
            parsed(one_in(2) ? "{'actions':['Restart','Reboot'],'quietFor':'100s'}"
                             : "{'actions':['Restart','Reboot'],'quietFor':'100s','test':{'image':'test'}}"),
            "repair");
    return spec;
}

static void show_families(void)
{
    show("family", jv_string("f"),
         parsed("{'name':'f','namespace':'ns','synced':true,'data':{'upgrade':{'keys':{'state':'state','pool':'pool'},"
                "'driverPods':['app=driver'],'digest':'DIGEST','validatorPods':['app=validator'],'resources':['vendor/"
                "gpu']},"
                "'health':{'devices':{'resources':['vendor/gpu']},"
                "'signals':[{'condition':['Fault'],'action':'Restart','for':'60s'}]}}}"));
    show("family", jv_string("fleet"),
         parsed("{'name':'fleet','namespace':'ns','synced':true,'options':{'reboot-image':'shell','reboot-timeout':"
                "1800}}"));
    show("synced", jv_string("Pod/workloads"), jv_object());
    show("verdict", jv_string("Driver/a"),
         object_of("family", jv_string("f"), "accepted", jv_true(), "upgrade", jv_copy(site.upgrade_policy)));
}

static bool run_kubernetes(void)
{
    bool moved = observe_sets();
    each_node (node)
        moved |= run_node(node);
    for (int stream = 0; stream < STREAMS; stream++)
        moved |= deliver(stream, INT32_MAX);
    commit();
    return moved;
}

/* The time at which the watcher would next make a commit by itself. Once all is done, windows do not count. */
static double next_wake(void)
{
    jv status = peek(site.policy, "status");
    bool is_waiting = is_among(text_at(status, "phase"), "Waiting RollingBack Progressing");
    double wakes[2 * MOST_NODES + 1] = {is_waiting ? unix_time(text_at(status, "wakeAt")) : 0}, earliest = INFINITY;
    each_node (node) {
        wakes[1 + number_of_node(node)] = strtod(text_at(node->annotations, ANNOTATION_WAKE), NULL);
        wakes[1 + MOST_NODES + number_of_node(node)] = node->faulty_since ? node->faulty_since + FAULT_SECONDS : 0;
    }
    for (size_t i = 0; i < sizeof wakes / sizeof *wakes; i++)
        earliest = wakes[i] > run.now ? fmin(earliest, wakes[i]) : earliest;
    return earliest;
}

/* Nothing lags, and the clock moves only when nothing else does. This is false if that never ends. */
static bool run_calmly(void)
{
    for (int round = 0; round < CALM_ROUNDS; round++) {
        bool moved = run_kubernetes();
        moved |= apply_objects();
        moved |= write_status();
        each_node (node)
            moved |= apply_step(node);
        if (moved || approve())
            continue;
        if (!isfinite(next_wake()))
            return true;
        run.now = next_wake();
    }
    return false;
}

static void create_site(void)
{
    site = (struct site){.ids = 1};
    memory = (struct memory){.forecast = jv_null(), .earlier_proven = -1};
    run.now = 10 * DAY + below(DAY);
    for (int stream = 0; stream < STREAMS; stream++)
        site.streams[stream] = jv_array();
    site.upgrade_policy = object_of("enabled", jv_true(), "maxParallelUpgrades", jv_number(below(4)), "maxUnavailable",
                                    jv_number(1 + below(4)));
    site.policy = object_of("metadata", object_of("uid", jv_string("policy")), "spec", random_spec());
    site.sets[0] = (struct site_set){.id = 1, .generation = 1};
    show_families();
    show_spec();
    observe_sets();
    emit_policy();
    for (int count = 3 + below(5); count; count--)
        add_node(true);
    check(END, run_calmly(), "the start");
}

static void destroy_site(void)
{
    for (int i = 0; i < site.node_count; i++)
        jv_free(JV_ARRAY(site.nodes[i].labels, site.nodes[i].annotations));
    for (int stream = 0; stream < STREAMS; stream++)
        jv_free(site.streams[stream]);
    jv_free(JV_ARRAY(site.policy, site.upgrade_policy, memory.forecast));
}

/* Each part moves or not by chance, and the higher `lag` is, the less often. */
static void storm_round(int lag)
{
    struct site_node *chosen = &site.nodes[below(site.node_count)];
    run.now += one_in(25) ? 20000 : one_in(8) ? 700 : 1;
    if (one_in(6))
        (one_in(2) ? add_job : disturb_node)(chosen);
    if (one_in(50) && site.versions < MOST_VERSIONS - 4)
        one_in(3) ? publish(site.sets[0].version) : publish_new(one_in(2) ? GOOD : (enum quality)below(QUALITIES));
    if (one_in(6))
        approve();
    if (one_in(lag))
        observe_sets();
    each_node (node)
        if (one_in(lag))
            run_node(node);
    for (int stream = 0; stream < STREAMS; stream++)
        if (one_in(lag))
            deliver(stream, 1 + below(12));
    if (one_in(20))
        refill_tables();
    commit();
    if (one_in(lag))
        apply_objects();
    if (one_in(lag))
        write_status();
    each_node (node)
        if (one_in(lag))
            apply_step(node);
}

static void check_all_have(enum promise promise, int version)
{
    each_node (node) {
        const struct site_pod *driver = bound_pod(node, DRIVER);
        bool is_clean = !bound_pod(node, TASK) && !is_repaired(node) && driver && driver->set == site.sets[0].id;
        each_field (key, value, node->annotations)
            is_clean &= same_text(text_of(key), REPAIR_HISTORY);
        check(promise, !node->cordoned && is_clean && works(node) && driver->version == version, node->name);
        if (run.verbose) {
            scoped jv step = table_get(table("step"), node->name);
            scoped jv all = JV_ARRAY(jv_copy(node->labels), jv_copy(node->annotations), value_take(&step)),
                      text = json_text(all);
            printf("# %s ends with version %d of %d: %s\n", node->name, driver ? driver->version : -1, version,
                   text_of(text));
        }
    }
}

/* A person mends the nodes, and takes back those that only a person can. */
static void heal(void)
{
    each_node (node) {
        node->boot += node->dead;
        node->dead = node->reboot_hangs = false;
        node->faulty_since = 0;
        emit_node(node);
    }
    for (int tries = 0; tries < 2; tries++) {
        check(END, run_calmly(), "the writes");
        each_node (node) {
            scoped jv notes = annotation_value(node->annotations, REPAIR_NOTES);
            node->cordoned &= !true_at(notes, "final") && !same_text(text_at(notes, "held"), "reboot") &&
                              !(is_repaired(node) && !works(node));
            emit_node(node);
        }
    }
    publish_new(GOOD);
    check(END, run_calmly(), "the writes");
    check_all_have(END, site.wanted);
    for (const struct site_set *set = site.sets + 1; set < site.sets + MOST_SETS; set++)
        check(END, !set->id, "a sibling");
}

static void try_forecast(void)
{
    publish_new(GOOD);
    while (run_kubernetes() || apply_objects())
        continue;
    refill_tables();
    forecast_update(run.now);
    memory.forecast = jv_object();
    each_row (it, table("forecast"))
        put(&memory.forecast, table_get(table("forecast"), it->key), it->key);
    scoped jv schedule = table_get(table("schedule"), "site/Driver/a");
    memory.first_start = number_at(peek_item(peek(schedule, "stages"), 0), "starts");
    refill_tables();
    check(END, run_calmly(), "the writes");
    check_all_have(END, site.wanted);
    value_replace(&memory.forecast, jv_null());
}

static void try_rollback(void)
{
    int proven = site.wanted;
    publish_new((enum quality)(1 + below(FAILS_VALIDATION)));
    check(END, run_calmly(), "the writes");
    check_all_have(ROLLBACK, proven);
}

/* The monitors do not all speak in the same second. */
static void try_false_alarm(void)
{
    memory.is_alarm = true;
    each_node (node) {
        add_job(node);
        run.now += below(FAULT_SECONDS / 3);
        node->faulty_since = run.now;
        node->cure = 3;
        emit_node(node);
        run_kubernetes();
    }
    check(ALARM, run_calmly(), "the writes");
    each_node (node) {
        check(ALARM, !node->cordoned, node->name);
        node->faulty_since = 0;
        emit_node(node);
    }
    memory.is_alarm = false;
}

static void run_fleet(void)
{
    create_site();
    if (one_in(3))
        try_forecast();
    if (is_object(peek(site.policy, "spec", "repair")) && one_in(3))
        try_false_alarm();
    if (size_of(stages()) && same_text(text_at(site.policy, "spec", "rollout", "onFailure"), "Rollback") && one_in(3))
        try_rollback();
    publish_new(one_in(3) ? (enum quality)below(QUALITIES) : GOOD);
    int lag = 1 + below(3);
    for (int round = below(STORM_ROUNDS); round > 0; round--)
        storm_round(lag);
    heal();
    destroy_site();
}

int main(int argc, char **argv)
{
    static const char *const transient[] = {"object", "live", "pod", "revision", "verdict", "desired"};
    for (size_t i = 0; i < sizeof transient / sizeof *transient; i++)
        table(transient[i])->transient = true;
    return property_test_main(&(struct property_test){promises, PROMISES, FLEETS, run_fleet}, argc, argv);
}
