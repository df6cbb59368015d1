#include "cli/lib/node-gpus.h"

#include "cli/lib/device-rules.h"
#include "cli/lib/tally.h"
#include "common/stage/object.h"

#include <math.h>

static void add_offer(jv *entry, const char *name, const char *unit, const char *field, double amount)
{
    put(entry, jv_number(number_at(*entry, "offers", name, unit, field) + amount), "offers", name, unit, field);
}

/* Some plugins mark all of a broken GPU's devices, and others only one. Either gives the right number here. */
static double gpus_behind_gap(double gap, double per_gpu)
{
    return per_gpu > 0 ? floor(gap / per_gpu) + fmod(gap, per_gpu) : gap;
}

/* Returns what the node should have for each device that it has. It is more than 1 if a signal says that some are
 * missing, as when like nodes have more. */
static double expected_ratio(const struct inventory *inventory, const struct gpu_node *node, const char *family)
{
    each_item (signal, peek(node->health, "signals")) {
        if (!same_text(text_at(signal, "kind"), "missing") || same_text(text_at(signal, "action"), "Note"))
            continue;
        scoped jv shortfall =
            json_at(json_field(snapshot_text(inventory->tables, "node", node->name), "shortfalls"), family);
        if (number_at(shortfall, "has") > 0)
            return number_at(shortfall, "expected") / number_at(shortfall, "has");
    }
    return 1;
}

/* `described` is the result of the family's rule `node`. */
static jv from_plugin(const struct gpu_node *node, jv described, double ratio)
{
    jv entry = object_of("model", copy_at(described, "model"), "driver", copy_at(described, "driver"));
    double counted = 0, lost = 0, usable = 0;
    bool uncounted = false, loose = false;
    each_field (resource, meaning, peek(described, "resources")) {
        const char *name = text_of(resource), *unit = text_at(meaning, "unit");
        double capacity = number_at(node->facts, "capacity", name), used = number_at(node->requested, name);
        double allocatable = fmin(capacity, number_at(node->facts, "allocatable", name));
        double per_gpu = number_at(meaning, "perGpu");
        if (capacity == 0 && used == 0)
            continue; /* A node keeps the name of a resource that it no longer offers. */
        add_offer(&entry, name, unit, "offered", capacity);
        add_offer(&entry, name, unit, "inUse", used);
        add_offer(&entry, name, unit, "free", fmax(0, allocatable - used));
        if (*text_at(meaning, "sharing"))
            put(&entry, copy_at(meaning, "sharing"), "offers", name, unit, "sharing");
        counted += per_gpu > 0 ? ceil(capacity / per_gpu) : 0;
        uncounted |= capacity > 0 && per_gpu == 0;
        loose |= true_at(meaning, "atLeast");
        lost += gpus_behind_gap(capacity - allocatable, per_gpu);
        usable += allocatable;
    }
    double discovered = number_at(described, "discovered"),
           gpus = fmax(discovered, uncounted ? counted + 1 : round(counted * ratio));
    double working = uncounted ? gpus : counted;
    put(&entry, jv_number(gpus), "gpus");
    put(&entry, jv_number(usable > 0 ? fmax(0, working - lost) : 0), "healthy");
    put(&entry, jv_bool(discovered == 0 && (uncounted || loose || gpus == 0)), "atLeast");
    return entry;
}

static jv attribute(jv device, const char *family, const char *role)
{
    return peek(device, "attributes", text_at(device_families(), family, "dra", role));
}

static bool is_partition(jv device, const char *family)
{
    jv sign = peek(device_families(), family, "dra", "partition");
    return *text_of(attribute(device, family, "parent")) ||
           (size_of(sign) > 0 && labels_hold(peek(device, "attributes"), sign));
}

const char *device_unit(jv device, const char *family)
{
    return is_partition(device, family) ? "partition" : "gpu";
}

const char *device_gpu(jv device, const char *family)
{
    if (is_partition(device, family))
        return text_of(attribute(device, family, "parent"));
    const char *id = text_of(attribute(device, family, "id"));
    return *id ? id : text_at(device, "name");
}

/* Labels cannot hold spaces, so a model is spelt with hyphens wherever it comes from. */
static jv model_of(jv device, const char *family)
{
    scoped_buffer name = {0};
    buffer_add_text(&name, text_of(attribute(device, family, "model")));
    for (char *space = name.bytes; (space = strchr(space, ' '));)
        *space = '-';
    return jv_string(name.bytes);
}

/* Returns what is known of each physical GPU: its `model`, and whether it is `tainted`, is offered `whole`, is `held`
 * whole, or is `touched` by any claim. */
static jv physical_gpus(const struct gpu_node *node, const char *family)
{
    jv gpus = jv_object();
    each_item (device, node->devices) {
        if (!same_text(family_of_driver(text_at(device, "driver")), family))
            continue;
        const char *id = device_gpu(device, family);
        bool whole = !is_partition(device, family), claimed = size_of(peek(device, "claims")) > 0;
        const struct {
            const char *name;
            bool holds;
        } facts[] = {
            {"tainted", device_is_tainted(device)}, {"whole", whole}, {"held", whole && claimed}, {"touched", claimed}};
        put(&gpus, model_of(device, family), id, "model");
        for (size_t i = 0; i < sizeof facts / sizeof *facts; i++) {
            if (facts[i].holds)
                put(&gpus, jv_true(), id, facts[i].name);
        }
    }
    return gpus;
}

/* Partitions that are made on demand overlap one another, so only those that are claimed exist. */
static void add_partitions(jv *entry, const struct gpu_node *node, const char *family)
{
    each_item (device, node->devices) {
        const char *driver = text_at(device, "driver");
        if (!same_text(family_of_driver(driver), family) || !is_partition(device, family))
            continue;
        scoped jv model = model_of(device, family);
        bool claimed = size_of(peek(device, "claims")) > 0;
        if (!same(model, peek(*entry, "model")) || (true_at(device, "overlaps") && !claimed))
            continue;
        add_offer(entry, driver, "partition", "offered", 1);
        add_offer(entry, driver, "partition", "inUse", claimed);
        add_offer(entry, driver, "partition", "free", !claimed && !device_is_tainted(device));
    }
}

/* Returns the entries of the GPUs that the family's DRA driver offers. */
static jv from_dra(const struct gpu_node *node, const char *family)
{
    const char *driver = text_at(device_families(), family, "dra", "driver");
    scoped jv gpus = physical_gpus(node, family);
    scoped jv by_model = jv_object();
    each_field (id, gpu, gpus) {
        jv entry = copy_at(by_model, text_at(gpu, "model"));
        bool counts = size_of(id) > 0 || size_of(gpus) == 1;
        put(&entry, copy_at(gpu, "model"), "model");
        put(&entry, jv_bool(true_at(entry, "atLeast") || (counts && size_of(id) == 0)), "atLeast");
        add_to(&entry, "gpus", counts);
        add_to(&entry, "healthy", counts && !true_at(gpu, "tainted"));
        if (true_at(gpu, "whole")) {
            add_offer(&entry, driver, "gpu", "offered", 1);
            add_offer(&entry, driver, "gpu", "inUse", true_at(gpu, "held"));
            add_offer(&entry, driver, "gpu", "free", !true_at(gpu, "touched") && !true_at(gpu, "tainted"));
        }
        put(&by_model, entry, text_at(gpu, "model"));
    }
    jv entries = jv_array();
    each_field (model, found, by_model) {
        jv entry = jv_copy(found);
        add_partitions(&entry, node, family);
        push(&entries, entry);
    }
    return entries;
}

/* A plugin, its labels and a DRA driver all tell of the same GPUs, which must be counted once. */
static jv merged(jv plugin, jv dra)
{
    if (is_null(plugin) || size_of(dra) == 0)
        return is_null(plugin) ? jv_copy(dra) : JV_ARRAY(jv_copy(plugin));
    double published = 0;
    each_item (entry, dra)
        published += number_at(entry, "gpus");
    jv first = jv_copy(peek_item(dra, 0));
    add_to(&first, "gpus", fmax(0, number_at(plugin, "gpus") - published));
    add_to(&first, "healthy", fmax(0, number_at(plugin, "healthy") - published));
    put(&first, copy_at(plugin, "driver"), "driver");
    each_field (name, units, peek(plugin, "offers"))
        put(&first, jv_copy(units), "offers", text_of(name));
    return jv_array_set(jv_copy(dra), 0, first);
}

static void withhold_all(jv *entry)
{
    scoped jv offers = copy_at(*entry, "offers");
    each_field (name, units, offers) {
        each_field (unit, numbers, units)
            put(entry, jv_number(0), "offers", text_of(name), text_of(unit), "free");
    }
}

jv node_gpus(struct inventory *inventory, const struct gpu_node *node)
{
    scoped jv all = jv_array();
    bool in_doubt = true_at(node->facts, "notReady") || !is_null(gpu_node_fault(node, true));
    each_field (family, declared, device_families()) {
        scoped jv described = device_rules_describe(inventory, node, text_of(family));
        if (failed(described))
            return value_take(&described);
        scoped jv plugin = is_null(described)
                               ? jv_null()
                               : from_plugin(node, described, expected_ratio(inventory, node, text_of(family)));
        if (inventory->misses_slices && is_object(plugin) && is_null(peek(plugin, "offers")))
            value_replace(&plugin, object_of("unseen", jv_true()));
        scoped jv dra = from_dra(node, text_of(family));
        scoped jv entries = merged(plugin, dra);
        each_item (found, entries) {
            jv entry = jv_copy(found);
            put(&entry, jv_copy(family), "family");
            if (in_doubt)
                put(&entry, jv_number(0), "healthy");
            if (in_doubt || true_at(node->facts, "unschedulable"))
                withhold_all(&entry);
            push(&all, entry);
        }
    }
    return value_take(&all);
}
