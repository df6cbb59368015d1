#include "statusd/gpu-series.h"

#include "common/stage/object.h"
#include "common/stage/table.h"
#include "family/health-data.h"
#include "statusd/series.h"

#include <math.h>
#include <stdlib.h>

/* A `node` row is kept only during its commit, and its signals may change later. So this keeps each node's stock, which
 * is what the row says of its GPUs. Most nodes have the same stock. `stocks` therefore has the JSON of each once, with
 * an int that counts its nodes, and `nodes` maps a node's name to its entry there. */
static struct map stocks, nodes;
static jv families; /* This maps a family's name to its `data.health`, if that has `devices`. */

static double label_number(jv health, jv labels, const char *field)
{
    return (double)strtol(text_at(labels, text_at(health, "devices", field)), NULL, 10);
}

/* How many GPUs account for `gap` missing devices, if each GPU is offered as so many shares. Some plugins mark all
 * shares of a broken GPU as unhealthy, and others only one. */
static double gpus_behind(double gap, double shares)
{
    return floor(gap / shares) + fmod(gap, shares);
}

/* Gives {model, gpus, lacking, down} for one family's GPUs on the node, or null if it has none. */
static jv stock_of(const char *family, jv health, jv row, jv labels)
{
    jv counted = peek(health, "devices", "counted");
    double whole = 0, partitions = 0;
    each_field (name, amounts, peek(row, "devices")) {
        double capacity = health_data_has_resource(health, text_of(name)) ? number_at(amounts, "capacity") : 0;
        if (is_null(counted) || has_text(counted, text_of(name)))
            whole += capacity;
        else
            partitions += capacity;
    }
    double shares = fmax(label_number(health, labels, "replicas"), 1);
    double labelled = fmax(label_number(health, labels, "count"), label_number(health, labels, "installed"));
    if (is_null(peek(health, "devices", "replicas")) && labelled > 0)
        shares = fmax(ceil(whole / labelled), 1);
    jv shortfall = peek(row, "shortfalls", family);
    bool is_missing = is_among(text_at(shortfall, "signal"), SIGNAL_MISSING " " SIGNAL_FEWER);
    if (is_missing && !true_at(shortfall, "doubtful"))
        whole = number_at(shortfall, "expected");
    double gpus = fmax(labelled, ceil(whole / shares) + (partitions > 0));
    if (gpus <= 0)
        return jv_null();
    double gap = number_at(shortfall, "expected") - number_at(shortfall, "has");
    bool offers_none = whole + partitions == 0 ||
                       (number_at(shortfall, "has") == 0 && !is_null(shortfall) && !true_at(shortfall, "besideOthers"));
    double lacking = offers_none ? gpus : fmin(gpus, gpus_behind(gap, shares));
    return object_of("model", copy_at(labels, text_at(health, "devices", "model")), "gpus", jv_number(gpus), "lacking",
                     jv_number(true_at(shortfall, "doubtful") ? 0 : lacking), "down", copy_at(row, "notReady"));
}

static void keep_stock(const char *name)
{
    struct span text = table_text(table("node"), name);
    scoped jv row = object_of("devices", json_at(text, "devices"), "shortfalls", json_at(text, "shortfalls"),
                              "notReady", json_at(text, "notReady"));
    scoped jv class = json_at(text, "class");
    scoped jv class_row = table_get(table("class"), text_of(class));
    scoped jv stock = jv_object();
    each_field (family, health, families) {
        jv found = stock_of(text_of(family), health, row, peek(class_row, "labels"));
        if (!is_null(found))
            put(&stock, found, text_of(family));
    }
    struct entry *before = map_remove(&nodes, name);
    if (size_of(stock)) {
        scoped jv key = json_text(stock);
        struct entry *entry = map_add(&nodes, name)->value = map_add(&stocks, text_of(key));
        if (!entry->value)
            entry->value = allocate(sizeof(int));
        ++*(int *)entry->value;
    }
    if (before && --*(int *)before->value == 0)
        free(map_remove(&stocks, before->key));
}

/* A fault that does not say how many GPUs it is about counts against all of them. */
static void add_stock(jv *samples, const char *family, jv stock, jv signals)
{
    double gpus = number_at(stock, "gpus"), lacking = number_at(stock, "lacking"), unhealthy = 0;
    bool in_doubt = true_at(stock, "down");
    each_item (signal, signals) {
        if (!same_text(text_at(signal, "family"), family))
            continue;
        bool has_numbers = is_among(text_at(signal, "kind"), "allocatable missing");
        if (!same_text(text_at(signal, "action"), "Note"))
            unhealthy = fmax(unhealthy, has_numbers ? lacking : gpus);
        in_doubt |= true_at(signal, "expected") && !has_numbers;
    }
    double unknown = fmax((in_doubt ? gpus : lacking) - unhealthy, 0);
    const struct {
        const char *health;
        double gpus;
        bool is_worst; /* The node counts under the health of its worst GPU. */
    } parts[] = {{"healthy", gpus - unhealthy - unknown, unhealthy + unknown == 0},
                 {"unhealthy", unhealthy, unhealthy > 0},
                 {"unknown", unknown, unhealthy == 0 && unknown > 0}};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        scoped jv labels = object_of("family", jv_string(family), "model",
                                     jv_string(*text_at(stock, "model") ? text_at(stock, "model") : "unknown"),
                                     "health", jv_string(parts[i].health));
        series_push(samples, "rigger_gpus", jv_copy(labels), parts[i].gpus);
        series_push(samples, "rigger_gpu_nodes", jv_copy(labels), parts[i].is_worst);
    }
}

static void count_node(const char *name)
{
    const struct entry *entry = map_get(&nodes, name);
    scoped jv stock = entry ? json_parse(entry->key, strlen(entry->key)) : jv_null();
    scoped jv signals = json_at(table_text(table("health"), name), "signals");
    scoped jv samples = jv_array();
    each_field (family, own, stock)
        add_stock(&samples, text_of(family), own, signals);
    scoped jv source = jv_string_fmt("gpus %s", name);
    series_set(text_of(source), samples);
}

static void count_pool(const char *key)
{
    static const char *const states[][2] = {
        {"desired", "desiredNumberScheduled"}, {"ready", "numberReady"}, {"updated", "updatedNumberScheduled"}};
    struct span text = table_text(table("object"), key);
    scoped jv row = object_of("metadata", json_at(text, "metadata"), "status", json_at(text, "status"));
    jv owner = object_controller(row);
    scoped jv resource = jv_string_fmt("%s/%s", text_at(owner, "kind"), text_at(owner, "name"));
    if (!table_has(table("object"), text_of(resource)))
        value_replace(&resource, object_namespaced_owner(row, owner));
    scoped jv samples = jv_array();
    for (size_t i = 0; table_has(table("object"), text_of(resource)) && i < sizeof states / sizeof *states; i++) {
        series_push(&samples, "rigger_pool_nodes",
                    object_of("resource", jv_copy(resource), "pool", copy_at(row, "metadata", "name"), "state",
                              jv_string(states[i][0])),
                    number_at(row, "status", states[i][1]));
    }
    series_set(key, samples);
}

static void count_pools(const struct map *keys)
{
    each_entry (it, keys) {
        if (starts_with(it->key, "DaemonSet/"))
            count_pool(it->key);
    }
}

static void read_families(void)
{
    series_describe("rigger_gpus", "GPUs by model and health.");
    series_describe("rigger_gpu_nodes", "Nodes with GPUs, by their model and the health of their worst GPU.");
    series_describe("rigger_pool_nodes", "The nodes of each DaemonSet that a resource owns.");
    value_replace(&families, jv_object());
    each_row (it, table("family")) {
        scoped jv health = json_at(json_field(table_text(table("family"), it->key), "data"), "health");
        if (is_object(peek(health, "devices")))
            put(&families, value_take(&health), it->key);
    }
}

void gpu_series_on_commit(void)
{
    if (table("family")->changes.count)
        read_families();
    each_change (it, table("node")) {
        const struct entry *before = map_get(&nodes, it->key);
        keep_stock(it->key);
        if (before || map_find(&nodes, it->key))
            count_node(it->key);
    }
    each_change (it, table("health"))
        count_node(it->key);
    /* A DaemonSet may be listed before its owner is. A verdict comes once both are. */
    if (table("verdict")->changes.count)
        count_pools(&table("object")->rows);
    count_pools(&table("object")->changes);
}
