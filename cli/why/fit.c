#include "cli/why/fit.h"

#include "cli/lib/device-rules.h"
#include "cli/lib/tally.h"
#include "cli/why/demands.h"
#include "cli/why/node-rules.h"
#include "common/base/nearest.h"

#include <math.h>
#include <stdlib.h>

struct trial {
    struct inventory *inventory;
    jv pod, asked;     /* Both are lent. `asked` is the result of demands_of. */
    struct map groups; /* It maps an obstacle and what it is about, as text, to a struct group. */
};

struct group {
    jv row, nodes, roomy, holders;
    double free, most_free;
    const struct gpu_node *best;
};

/* These are the positions of the first demand that a node is too small, too broken or too busy for, or -1. */
struct shortage {
    int small, broken, busy;
};

static bool offers_any_gpu(const struct gpu_node *node)
{
    each_field (resource, amount, peek(node->facts, "capacity")) {
        if (number_of(amount) > 0 && family_of_resource(text_of(resource)))
            return true;
    }
    return size_of(node->devices) > 0;
}

/* A node keeps a resource's name when its plugin is gone, but also when it has come to offer its GPUs in
 * another way. */
static bool has_lost(const struct gpu_node *node, jv demand)
{
    jv capacity = peek(node->facts, "capacity", text_at(demand, "name"));
    return is_number(capacity) && number_of(capacity) == 0 && !offers_any_gpu(node);
}

/* Returns false if the node has none of the devices that the pod asks for. */
static bool find_shortage(const struct gpu_node *node, jv demands, struct shortage *shortage)
{
    bool has_any = size_of(demands) == 0;
    *shortage = (struct shortage){-1, -1, -1};
    for (int i = size_of(demands); i-- > 0;) {
        struct supply supply = supply_of(node, peek_item(demands, i));
        bool lost = has_lost(node, peek_item(demands, i));
        has_any |= supply.capacity > 0 || lost;
        if (supply.capacity < supply.wanted && !lost)
            shortage->small = i;
        else if (supply.allocatable - supply.used >= supply.wanted)
            continue;
        else if (supply.allocatable < supply.wanted || supply.capacity - supply.used >= supply.wanted)
            shortage->broken = i;
        else
            shortage->busy = i;
    }
    return has_any;
}

/* Returns one of Kubernetes' own resources of which the node has too little beside what is `used`, or null. */
static jv lacking_resource(const struct gpu_node *node, jv requests, jv used)
{
    scoped jv wanted = jv_object_set(jv_copy(requests), jv_string("pods"), jv_number(1));
    scoped jv names = sorted_keys(wanted);
    each_item (name, names) {
        jv all = peek_field(peek(node->facts, "allocatable"), name);
        double left = number_of(all) - number_of(peek_field(used, name));
        if (!is_extended_resource(text_of(name)) && is_number(all) && left + 1e-6 < number_of(peek_field(wanted, name)))
            return jv_copy(name);
    }
    return jv_null();
}

/* Consumes `about`. */
static jv obstacle(const char *name, jv about)
{
    return object_of("obstacle", jv_string(name), "about", about);
}

static jv about_demand(const char *name, int demand)
{
    return obstacle(name, object_of("demand", jv_number(demand)));
}

/* What lasts comes before what passes, as waiting would not help there. */
static jv first_obstacle(const struct trial *trial, const struct gpu_node *node, struct shortage shortage)
{
    jv rule = node_rule_unmet(node, trial->pod, peek(trial->asked, "pinned"));
    if (!is_null(rule))
        return obstacle("unselected", rule);
    if (shortage.small >= 0)
        return about_demand("small", shortage.small);
    jv too_much = lacking_resource(node, peek(trial->pod, "requests"), jv_null());
    if (!is_null(too_much))
        return obstacle("outgrown", object_of("resource", too_much));
    jv taint = node_taint_against(node, trial->pod);
    bool passing = !is_null(taint) && taint_is_passing(trial->inventory, node, taint);
    jv tainted = is_null(taint) ? jv_null() : object_of("taint", taint, "passing", jv_bool(passing));
    if (!is_null(taint) && !passing)
        return obstacle("tainted", tainted);
    scoped jv passing_taint = tainted;
    if (node_is_down_for(node, trial->pod))
        return obstacle("not-ready", jv_null());
    if (node_is_cordoned_for(node, trial->pod)) {
        const char *maintainer = gpu_node_maintainer(trial->inventory, node);
        return obstacle("cordoned",
                        object_of("maintainer", jv_string(maintainer ? maintainer : "other"), "cordonedBy",
                                  json_at(snapshot_text(trial->inventory->tables, "node", node->name), "cordonedBy")));
    }
    if (passing)
        return obstacle("tainted", value_take(&passing_taint));
    if (shortage.broken >= 0 || shortage.busy >= 0)
        return shortage.broken >= 0 ? about_demand("broken", shortage.broken) : about_demand("busy", shortage.busy);
    jv resource = lacking_resource(node, peek(trial->pod, "requests"), node->requested);
    return is_null(resource) ? obstacle("none", jv_null()) : obstacle("lacking", object_of("resource", resource));
}

static jv demand_about(const struct trial *trial, jv row)
{
    return peek_item(peek(trial->asked, "demands"), (int)number_at(row, "about", "demand"));
}

static jv example_of(const struct trial *trial, const struct gpu_node *node, jv row)
{
    struct supply supply = supply_of(node, demand_about(trial, row));
    const char *other = text_at(row, "about", "resource");
    scoped jv step = snapshot_get(trial->inventory->tables, "step", node->name);
    return object_of("name", jv_string(node->name), "capacity", jv_number(supply.capacity), "allocatable",
                     jv_number(supply.allocatable), "fault", copy_at(gpu_node_fault(node, false), "cause"), "waits",
                     copy_at(step, "waits", "cause"), "label", gpu_node_label(node, text_at(row, "about", "key")),
                     "all", copy_at(node->facts, "allocatable", other), "left",
                     jv_number(number_at(node->facts, "allocatable", other) - number_at(node->requested, other)));
}

static void add_node(struct trial *trial, const struct gpu_node *node)
{
    struct shortage shortage;
    if (!find_shortage(node, peek(trial->asked, "demands"), &shortage))
        return;
    scoped jv row = first_obstacle(trial, node, shortage);
    scoped jv key = json_text(row);
    struct entry *entry = map_add(&trial->groups, text_of(key));
    struct group *group = entry->value;
    if (!group) {
        group = entry->value = allocate(sizeof *group);
        *group = (struct group){.row = jv_copy(row), .nodes = jv_array(), .roomy = jv_array(), .holders = jv_object()};
    }
    bool roomy = shortage.small < 0 && shortage.broken < 0 && shortage.busy < 0;
    if (size_of(group->nodes) == 0 || (roomy && size_of(group->roomy) == 0))
        put(&group->row, example_of(trial, node, row), "example");
    push(&group->nodes, jv_string(node->name));
    if (roomy)
        push(&group->roomy, jv_string(node->name));
    struct supply supply = supply_of(node, demand_about(trial, row));
    bool is_small = same_text(text_at(row, "obstacle"), "small");
    double spare = is_small ? supply.capacity : fmax(0, supply.allocatable - supply.used);
    group->free += spare;
    if (!group->best || spare > group->most_free) {
        group->best = node;
        group->most_free = spare;
    }
    if (same_text(text_at(row, "obstacle"), "busy"))
        supply_add_holders(&group->holders, node, demand_about(trial, row));
}

static jv by_namespace(jv holders)
{
    jv sums = jv_object();
    each_field (key, count, holders) {
        scoped jv name = jv_string_sized(text_of(key), (int)strcspn(text_of(key), "/"));
        add_to(&sums, text_of(name), number_of(count));
    }
    return sums;
}

/* Frees the group. */
static jv take_group(const struct trial *trial, struct group *group)
{
    jv row = group->row, holders = jv_object();
    supply_add_holders(&holders, group->best, demand_about(trial, row));
    put(&row, object_of("name", jv_string(group->best->name), "count", jv_number(group->most_free), "holders", holders),
        "best");
    put(&row, group->nodes, "nodes");
    put(&row, group->roomy, "roomy");
    put(&row, jv_number(group->free), "free");
    put(&row, by_namespace(group->holders), "holders");
    jv_free(group->holders);
    free(group);
    return row;
}

/* Adds what nodes do offer. Of the demand's own family, `idle` are the nodes that have GPUs and offer none. */
static void add_alternatives(jv *demand, struct inventory *inventory)
{
    const char *family = family_of_resource(text_at(*demand, "name"));
    scoped jv offered = jv_object();
    jv idle = jv_array();
    each_entry (entry, &inventory->nodes) {
        const struct gpu_node *node = entry->value;
        each_field (resource, amount, peek(node->facts, "capacity")) {
            if (number_of(amount) > 0 && is_extended_resource(text_of(resource)))
                put(&offered, jv_true(), text_of(resource));
        }
        scoped jv described =
            family && !offers_any_gpu(node) ? device_rules_describe(inventory, node, family) : jv_null();
        if (is_object(described))
            push(&idle, jv_string(node->name));
    }
    jv names = sorted_keys(offered);
    const char *nearest = nearest_word(text_at(*demand, "name"), names);
    put(demand, nearest ? jv_string(nearest) : jv_null(), "nearest");
    put(demand, names, "offered");
    put(demand, idle, "idle");
}

static jv with_most(struct inventory *inventory, jv wanted)
{
    jv demand = jv_copy(wanted);
    double most = 0;
    each_entry (entry, &inventory->nodes)
        most = fmax(most, supply_of(entry->value, demand).capacity);
    put(&demand, jv_number(most), "most");
    if (most == 0 && !true_at(demand, "dra"))
        add_alternatives(&demand, inventory);
    return demand;
}

jv fit_of(struct inventory *inventory, const char *key, jv pod)
{
    if (failed(device_families()))
        return jv_copy(device_families());
    jv asked = demands_of(inventory, key, pod), demands = jv_array(), groups = jv_array();
    each_item (demand, peek(asked, "demands"))
        push(&demands, with_most(inventory, demand));
    put(&asked, demands, "demands");
    struct trial trial = {.inventory = inventory, .pod = pod, .asked = asked};
    if (size_of(peek(asked, "demands")) + size_of(peek(asked, "pinned")) > 0) {
        each_entry (node, &inventory->nodes)
            add_node(&trial, node->value);
    }
    each_entry (group, &trial.groups)
        push(&groups, take_group(&trial, group->value));
    map_clear(&trial.groups, NULL);
    put(&asked, groups, "groups");
    return asked;
}
