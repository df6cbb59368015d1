/* Every node reports its status all the time, so this is the watcher's busiest path. An event is only scanned, and
 * nothing is parsed unless the bytes that matter have changed. */
#include "watcher/nodes.h"
#include "common/base/fingerprint.h"
#include "common/format/boot.h"
#include "common/format/quantity.h"
#include "common/program/counters.h"
#include "common/stage/object.h"
#include "common/stage/table.h"
#include "watcher/clock.h"
#include "watcher/conditions.h"
#include "watcher/family.h"
#include "watcher/labels.h"
#include "watcher/shortfalls.h"
#include "watcher/signal-times.h"
#include "watcher/workloads.h"
#include <stdlib.h>
#include <string.h>

struct node {
    uint64_t fingerprint;
    uint64_t boot; /* This is a hash of its UID and its boot ID. */
    struct conditions *conditions;
    struct shortfalls *shortfalls;
    struct entry *class;
    char *facts; /* This is {row, class} as JSON, without what follows from labels, marks and time. */
    size_t label_count;
    uint32_t labels[];
};

/* These are the parts of a Node's spec and status that its row and class are made from. */
struct node_fields {
    struct span unschedulable, taints, info, allocatable, capacity, conditions;
    struct span cordoned_by, not_ready_since, deleted;
    bool not_ready;
};

static struct map nodes, to_review;
static struct map classes; /* This maps a class's key to its count of nodes, a size_t. */
static struct map marks;   /* This maps a node's name to a jv, which counts the objects that give it each mark. */

static struct {
    bool loaded;
    jv annotations, deadlines, own_annotations, own_deadlines, info;
} wanted; /* These are the annotations, and the fields of status.nodeInfo, that the families' kinds files name. */

static void load_names(void)
{
    wanted.loaded = true;
    wanted.annotations = families_gather("nodes.annotations");
    wanted.deadlines = families_gather("nodes.deadlines");
    wanted.own_annotations = families_gather("nodes.own.annotations");
    wanted.own_deadlines = families_gather("nodes.own.deadlines");
    wanted.info = families_gather("nodes.info");
}

static void find_readiness(struct node_fields *fields, struct span conditions)
{
    struct span key;
    struct span condition;
    while (conditions.at && json_next(&conditions, &key, &condition)) {
        struct span found[3];
        scan_fields(condition, NAMES("type", "status", "lastTransitionTime"), found);
        if (span_is(found[0], "\"Ready\"")) {
            fields->not_ready = !span_is(found[1], "\"True\"");
            fields->not_ready_since = fields->not_ready ? found[2] : (struct span){0};
            return;
        }
    }
}

/* Returns the field manager of spec.unschedulable. Whoever set it together with rigger's note of a cordon stands for
 * rigger, as a tool does that restores a Node. */
static struct span find_cordoner(const struct scanned *object)
{
    static const char rigger[] = "\"rigger\"";
    struct span key;
    struct span entry;
    for (struct span rest = json_field(object->metadata, "managedFields"); rest.at && json_next(&rest, &key, &entry);) {
        if (span_mentions(entry, "\"f:unschedulable\""))
            return span_mentions(entry, "\"f:rigger/upgrade-cordon\"") ? (struct span){rigger, sizeof rigger - 1}
                                                                       : json_field(entry, "manager");
    }
    return (struct span){0};
}

static struct node_fields find_fields(const struct scanned *object)
{
    struct span spec[2];
    struct span status[4];
    scan_fields(object->spec, NAMES("unschedulable", "taints"), spec);
    scan_fields(object->status, NAMES("conditions", "nodeInfo", "allocatable", "capacity"), status);
    struct node_fields fields = {.unschedulable = spec[0],
                                 .taints = spec[1],
                                 .info = status[1],
                                 .allocatable = status[2],
                                 .capacity = status[3]};
    fields.conditions = status[0];
    fields.deleted = object->deleted;
    find_readiness(&fields, status[0]);
    if (span_is(fields.unschedulable, "true"))
        fields.cordoned_by = find_cordoner(object);
    return fields;
}

static uint64_t fingerprint_of(const struct scanned *object, const struct node_fields *fields)
{
    const struct span spans[] = {object->uid,           object->labels,      object->annotations,
                                 fields->unschedulable, fields->taints,      fields->info,
                                 fields->allocatable,   fields->cordoned_by, fields->not_ready_since,
                                 fields->capacity,      fields->deleted};
    uint64_t fingerprint = conditions_fingerprint(fields->conditions);
    for (size_t i = 0; i < sizeof spans / sizeof *spans; i++)
        fingerprint = fingerprint_both(fingerprint, fingerprint_bytes(spans[i].at, spans[i].length));
    return fingerprint;
}

/* Adds the annotations that a family names, and returns whether the Node has any at all. */
static bool add_annotations(jv *facts, struct span annotations)
{
    bool any = false;
    struct span key;
    struct span value;
    while (annotations.at && json_next(&annotations, &key, &value) && key.at) {
        any = true;
        bool own = patterns_match(wanted.own_annotations, key) || patterns_match(wanted.own_deadlines, key);
        if (own || patterns_match(wanted.annotations, key) || patterns_match(wanted.deadlines, key)) {
            scoped jv name = json_string((struct span){key.at - 1, key.length + 2});
            put(facts, json_string(value), own ? "row" : "class", "annotations", text_of(name));
        }
    }
    return any;
}

static void add_runtime(jv *facts, struct span version)
{
    static const char *const runtimes[] = {"containerd", "docker", "cri-o"};
    scoped jv text = json_string(version);
    for (size_t i = 0; i < sizeof runtimes / sizeof *runtimes; i++) {
        if (starts_with(text_of(text), runtimes[i]))
            put(facts, jv_string(runtimes[i]), "class", "runtime");
    }
}

static void add_info(jv *facts, struct span info)
{
    struct span found[2];
    scan_fields(info, NAMES("containerRuntimeVersion", "bootID"), found);
    add_runtime(facts, found[0]);
    scoped jv boot = json_string(found[1]);
    if (size_of(boot))
        put(facts, value_take(&boot), "row", "bootID");
    each_item (name, wanted.info) {
        scoped jv value = info.at ? json_string(json_field(info, text_of(name))) : jv_null();
        if (size_of(value))
            put(facts, value_take(&value), "info", text_of(name));
    }
}

/* A class has the keys of the taints that an administrator set to keep pods away. Kubernetes' own come and go with a
 * node's health, and a value may differ on each node, so either would split classes for nothing. */
static void add_taint_keys(jv *facts, jv taints)
{
    scoped jv keys = jv_object();
    scoped jv evicting = jv_object();
    each_item (taint, taints) {
        const char *key = text_at(taint, "key");
        if (starts_with(key, "node.kubernetes.io/") || same_text(text_at(taint, "effect"), "PreferNoSchedule"))
            continue;
        put(&keys, jv_true(), key);
        if (same_text(text_at(taint, "effect"), "NoExecute"))
            put(&evicting, jv_true(), key);
    }
    if (size_of(evicting))
        put(facts, sorted_keys(evicting), "class", "noExecute");
    if (size_of(keys))
        put(facts, sorted_keys(keys), "class", "taints");
}

static void add_outage(jv *facts, const struct node_fields *fields)
{
    scoped jv since = json_string(fields->not_ready_since);
    if (unix_time(text_of(since)) > 0)
        put(facts, jv_number(unix_time(text_of(since))), "row", "notReadySince");
    if (fields->cordoned_by.at)
        put(facts, json_string(fields->cordoned_by), "row", "cordonedBy");
}

static void add_allocatable(jv *facts, struct span allocatable)
{
    static const char *const names[] = {"cpu", "memory", NULL};
    struct span amounts[2];
    scan_fields(allocatable, names, amounts);
    for (size_t i = 0; names[i]; i++)
        if (amounts[i].at)
            put(facts, json_value(amounts[i]), "row", "allocatable", names[i]);
}

static void add_devices(jv *facts, const struct node_fields *fields)
{
    if (!fields->capacity.at || !memchr(fields->capacity.at, '/', fields->capacity.length))
        return;
    scoped jv capacity = json_value(fields->capacity);
    scoped jv allocatable = json_value(fields->allocatable);
    scoped jv devices = jv_object();
    each_field (name, amount, capacity) {
        if (!strchr(text_of(name), '/'))
            continue;
        double all = number_of(quantity_value(amount));
        double usable = number_of(quantity_value(peek_field(allocatable, name)));
        put(&devices, object_of("capacity", jv_number(all), "allocatable", jv_number(usable)), text_of(name));
    }
    if (size_of(devices))
        put(facts, value_take(&devices), "row", "devices");
}

static char *facts_of(const struct scanned *object, const struct node_fields *fields, bool has_labels)
{
    scoped jv facts = object_of("row", object_of("uid", json_string(object->uid)));
    scoped jv lacks = has_labels ? jv_array() : JV_ARRAY(jv_string("labels"));
    scoped jv taints = json_value(fields->taints);
    if (!add_annotations(&facts, object->annotations))
        push(&lacks, jv_string("annotations"));
    if (size_of(lacks))
        put(&facts, value_take(&lacks), "row", "lacks");
    if (fields->not_ready)
        put(&facts, jv_true(), "row", "notReady");
    if (span_is(fields->unschedulable, "true"))
        put(&facts, jv_true(), "row", "unschedulable");
    if (fields->deleted.at)
        put(&facts, jv_true(), "row", "deleting");
    add_outage(&facts, fields);
    add_allocatable(&facts, fields->allocatable);
    add_devices(&facts, fields);
    add_taint_keys(&facts, taints);
    if (is_array(taints) && size_of(taints))
        put(&facts, value_take(&taints), "row", "taints");
    add_info(&facts, fields->info);
    scoped jv text = json_text(facts);
    return copy_text(text_of(text));
}

static uint64_t boot_of(const struct scanned *object, const struct node_fields *fields)
{
    struct span boot = json_field(fields->info, "bootID");
    return fingerprint_both(fingerprint_bytes(object->uid.at, object->uid.length),
                            fingerprint_bytes(boot.at, boot.length));
}

static void *read_node(const struct reflector *reflector, const char *name, const struct scanned *object)
{
    (void)reflector;
    struct node_fields fields = find_fields(object);
    uint64_t fingerprint = fingerprint_of(object, &fields);
    const struct node *known = map_get(&nodes, name);
    if (known && known->fingerprint == fingerprint) {
        counters_add("watch_nodes_unchanged_total", 1);
        return ITEM_UNCHANGED;
    }
    if (!wanted.loaded)
        load_names();
    scoped_buffer ids = {0};
    struct span key;
    struct span value;
    for (struct span rest = object->labels; rest.at && json_next(&rest, &key, &value) && key.at;) {
        uint32_t id = label_intern(key, value);
        buffer_add(&ids, &id, sizeof id);
    }
    struct node *node = allocate(sizeof *node + ids.length);
    node->fingerprint = fingerprint;
    node->boot = boot_of(object, &fields);
    node->conditions =
        conditions_read(fields.conditions, known && known->boot == node->boot ? known->conditions : NULL);
    node->label_count = ids.length / sizeof *node->labels;
    node->facts = facts_of(object, &fields, ids.length > 0);
    if (ids.length)
        memcpy(node->labels, ids.bytes, ids.length);
    return node;
}

static void discard(void *item)
{
    struct node *node = item;
    for (size_t i = 0; i < node->label_count; i++)
        label_release(node->labels[i]);
    conditions_free(node->conditions);
    free(node->facts);
    free(node);
}

static void add_member(struct buffer *object, const char *member)
{
    buffer_add_text(object, object->length ? "," : "{");
    buffer_add_text(object, member);
}

static void put_labels(jv *row, struct buffer *members)
{
    if (!members->length)
        return;
    buffer_add_text(members, "}");
    put(row, json_value((struct span){members->bytes, members->length}), "labels");
}

static void add_labels(const char *name, const struct node *node, jv *row, jv *class)
{
    scoped_buffer own = {0};
    scoped_buffer shared = {0};
    uint32_t prefixes = 0;
    bool workloads = false;
    for (size_t i = 0; i < node->label_count; i++) {
        const struct label *label = label_at(node->labels[i]);
        if (label->own || label->asked)
            add_member(&own, label->text);
        if (label->of_class || label->selectors)
            add_member(&shared, label->text);
        prefixes |= label->prefixes;
        workloads |= label->workloads;
    }
    put_labels(row, &own);
    put_labels(class, &shared);
    workloads_want(name, workloads);

    scoped jv all_marks = jv_object();
    const jv *counts = map_get(&marks, name);
    labels_add_marks(&all_marks, prefixes);
    each_field (mark, count, counts ? *counts : jv_null())
        put(&all_marks, jv_true(), text_of(mark));
    if (size_of(all_marks))
        put(class, sorted_keys(all_marks), "marks");
}

static void publish(const char *name);

/* A class sees only whether a deadline has passed, or each node would be a class of its own. */
static void follow_deadlines(const char *name, jv row, jv *class)
{
    clock_cancel(name);
    each_field (key, value, peek(row, "annotations")) {
        if (patterns_match(wanted.own_deadlines, span_of_string(key)))
            clock_await(name, text_of(value), publish);
    }
    scoped jv annotations = copy_at(*class, "annotations");
    each_field (key, value, annotations) {
        if (patterns_match(wanted.deadlines, span_of_string(key)))
            put(class, jv_string(clock_await(name, text_of(value), publish) ? "running" : "due"), "annotations",
                text_of(key));
    }
}

static void add_health(const char *name, struct node *node, jv *row, jv class)
{
    conditions_add(row, node->conditions);
    shortfalls_add(&node->shortfalls, name, row, peek(class, "labels"));
    each_field (type, condition, peek(*row, "conditions"))
        signal_times_await(name, number_at(condition, "since"), publish);
    each_field (family, shortfall, peek(*row, "shortfalls"))
        signal_times_await(name, number_at(shortfall, "since"), publish);
}

/* A family that is not active must not split classes. */
static void add_wanted_info(jv info, jv *class)
{
    for (const struct family *family = all_families; family; family = family->next) {
        jv names = family->active ? peek(family->file, "nodes", "info") : jv_null();
        each_item (name, names)
            if (is_string(peek_field(info, name)))
                put(class, jv_copy(peek_field(info, name)), "info", text_of(name));
    }
}

static struct entry *join_class(jv class)
{
    scoped jv key = hash_text(hash_value(class));
    struct entry *entry = map_add(&classes, text_of(key));
    if (!entry->value) {
        entry->value = allocate(sizeof(size_t));
        table_put(table("class"), entry->key, class);
    }
    ++*(size_t *)entry->value;
    return entry;
}

static void leave_class(struct entry *class)
{
    if (!class || --*(size_t *)class->value)
        return;
    table_put(table("class"), class->key, jv_null());
    free(map_remove(&classes, class->key));
}

static void publish(const char *name)
{
    const struct entry *entry = map_find(&nodes, name);
    if (!entry)
        return;
    struct node *node = entry->value;
    scoped jv facts = json_value((struct span){node->facts, strlen(node->facts)});
    scoped jv row = copy_at(facts, "row");
    scoped jv class = is_object(peek(facts, "class")) ? copy_at(facts, "class") : jv_object();
    add_labels(name, node, &row, &class);
    add_wanted_info(peek(facts, "info"), &class);
    follow_deadlines(name, row, &class);
    add_health(entry->key, node, &row, class);
    boot_generalise(&class, text_at(row, "bootID"));
    struct entry *before = node->class;
    node->class = join_class(class);
    leave_class(before);
    put(&row, jv_string(node->class->key), "class");
    table_put(table("node"), name, row);
}

static void store(const struct reflector *reflector, const char *name, void *item)
{
    (void)reflector;
    struct entry *entry = map_add(&nodes, name);
    struct node *before = entry->value;
    struct node *node = entry->value = item;
    if (before) {
        node->class = before->class;
        node->shortfalls = before->shortfalls;
        discard(before);
    }
    publish(name);
}

static void forget(const struct reflector *reflector, const char *name)
{
    (void)reflector;
    struct node *node = map_get(&nodes, name);
    if (!node)
        return;
    shortfalls_forget(&node->shortfalls);
    map_remove(&nodes, name);
    leave_class(node->class);
    discard(node);
    clock_cancel(name);
    workloads_want(name, false);
    table_put(table("node"), name, jv_null());
}

const struct sink node_sink = {.read = read_node, .store = store, .forget = forget, .discard = discard};

void node_count_mark(const char *name, const char *mark, int step)
{
    struct entry *entry = map_add(&marks, name);
    jv *counts = entry->value;
    if (!counts) {
        counts = entry->value = allocate(sizeof *counts);
        *counts = jv_object();
    }
    double count = number_at(*counts, mark) + step;
    if (count > 0)
        put(counts, jv_number(count), mark);
    else
        drop(counts, mark);
    if (!size_of(*counts)) {
        jv_free(*counts);
        free(map_remove(&marks, name));
    }
    publish(name);
}

static bool has_flipped_label(const struct node *node)
{
    for (size_t i = 0; i < node->label_count; i++) {
        if (label_at(node->labels[i])->flipped)
            return true;
    }
    return false;
}

void node_review(const char *name)
{
    map_add(&to_review, name);
}

void node_note_pod(const char *name)
{
    const struct node *node = name ? map_get(&nodes, name) : NULL;
    if (node && shortfalls_follow_pods(node->shortfalls))
        node_review(name);
}

void nodes_publish_all(void)
{
    each_entry (it, &nodes)
        publish(it->key);
}

void nodes_settle(void)
{
    bool all = conditions_rules_changed();
    if (all || labels_flipped()) {
        each_entry (it, &nodes) {
            if (all || has_flipped_label(it->value))
                publish(it->key);
        }
        labels_forget_flips();
    }
    while (to_review.first) {
        scoped jv name = jv_string(to_review.first->key);
        map_remove(&to_review, text_of(name));
        publish(text_of(name));
    }
}
