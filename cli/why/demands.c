#include "cli/why/demands.h"

#include "cli/lib/device-rules.h"
#include "cli/lib/node-gpus.h"
#include "cli/lib/tally.h"
#include "cli/why/device-selector.h"
#include "common/base/nearest.h"
#include "common/format/placement.h"

#include <math.h>

struct asked {
    const struct inventory *inventory;
    jv by_dra; /* It has the demands of DRA. Requests that select the same devices are one. */
    jv faults, doubts, pinned;
};

static bool selects_unplaced(const struct inventory *inventory, jv selector)
{
    each_item (device, inventory->unplaced) {
        if (device_selector_matches(selector, device))
            return true;
    }
    return false;
}

static void add_missing_class(struct asked *asked, const char *name)
{
    scoped jv known = map_sorted_keys(snapshot_rows(asked->inventory->rows, "deviceClass"));
    const char *nearest = nearest_word(name, known);
    push(&asked->faults, object_of("code", jv_string("no-class"), "name", jv_string(name), "nearest",
                                   nearest ? jv_string(nearest) : jv_null()));
}

static void add_request(struct asked *asked, jv request)
{
    const char *name = text_at(request, "class");
    scoped jv class = snapshot_get(asked->inventory->rows, "deviceClass", name);
    if (size_of(peek(request, "choices")) > 0) {
        push(&asked->doubts, jv_string("a request that has alternatives (firstAvailable)"));
        return;
    }
    if (is_null(class)) {
        add_missing_class(asked, name);
        return;
    }
    scoped jv expressions = copy_at(class, "selectors");
    each_item (expression, peek(request, "selectors"))
        push(&expressions, jv_copy(expression));
    scoped jv selector = device_selector_parse(expressions);
    each_item (expression, peek(selector, "unread"))
        push(&asked->doubts, jv_string_fmt("the selector %s", text_of(expression)));
    if (selects_unplaced(asked->inventory, selector)) {
        push(&asked->doubts, jv_string_fmt("the devices of %s, which belong to no one node", name));
        return;
    }
    jv demand = object_of("name", jv_string(name), "dra", jv_true(), "selector", value_take(&selector), "all",
                          copy_at(request, "all"), "adminAccess", copy_at(request, "adminAccess"), "tolerations",
                          copy_at(request, "tolerations"), "selectors", copy_at(request, "selectors"));
    scoped jv key = json_text(demand);
    put(&demand, jv_number(number_at(asked->by_dra, text_of(key), "count") + number_at(request, "count")), "count");
    put(&asked->by_dra, demand, text_of(key));
}

static void add_claim(struct asked *asked, const char *pod_key, jv entry)
{
    const char *name = text_at(entry, "claim");
    scoped jv key = jv_string_fmt("%.*s/%s", (int)strcspn(pod_key, "/"), pod_key, name);
    scoped jv claim = snapshot_get(asked->inventory->rows, "claim", text_of(key));
    if (!*name)
        push(&asked->faults, object_of("code", jv_string("unmade"), "name", copy_at(entry, "template")));
    else if (is_null(claim))
        push(&asked->faults, object_of("code", jv_string("no-claim"), "name", jv_string(name)));
    if (size_of(peek(claim, "nodeAffinity")) > 0)
        push(&asked->pinned, object_of("claim", jv_string(name), "terms", copy_at(claim, "nodeAffinity")));
    if (true_at(claim, "allocated"))
        return;
    if (true_at(claim, "constrained"))
        push(&asked->doubts, jv_string_fmt("the constraints of the ResourceClaim %s", name));
    each_item (request, peek(claim, "requests"))
        add_request(asked, request);
}

/* Returns why the objects of DRA cannot all be read, or null. */
static jv dra_obstacle(const struct snapshot *rows)
{
    static const char *const KINDS[] = {"ResourceClaim", "DeviceClass", "ResourceSlice", NULL};
    jv obstacle = jv_null();
    for (const char *const *kind = KINDS; *kind && is_null(obstacle); kind++)
        obstacle = inventory_obstacle(rows, *kind);
    return obstacle;
}

/* Returns the DeviceClass from which the scheduler meets a request for a resource that no plugin offers, or null. */
static jv class_serving(const struct inventory *inventory, const char *resource)
{
    each_entry (entry, &inventory->nodes) {
        if (number_at(((const struct gpu_node *)entry->value)->facts, "capacity", resource) > 0)
            return jv_null();
    }
    each_entry (class, snapshot_rows(inventory->rows, "deviceClass")) {
        scoped jv served = json_at(snapshot_text(inventory->rows, "deviceClass", class->key), "resource");
        if (same_text(text_of(served), resource))
            return jv_string(class->key);
    }
    return jv_null();
}

static void add_resources(struct asked *asked, jv *demands, jv requests, bool of_families)
{
    scoped jv names = sorted_keys(requests);
    each_item (name, names) {
        if (!is_extended_resource(text_of(name)) || (family_of_resource(text_of(name)) != NULL) != of_families)
            continue;
        scoped jv class = class_serving(asked->inventory, text_of(name));
        scoped jv request = object_of("class", jv_copy(class), "count", jv_copy(peek_field(requests, name)));
        if (is_string(class))
            add_request(asked, request);
        else
            push(demands, object_of("name", jv_copy(name), "count", copy_at(request, "count")));
    }
}

jv demands_of(const struct inventory *inventory, const char *key, jv pod)
{
    struct asked asked = {inventory, jv_object(), jv_array(), jv_array(), jv_array()};
    jv demands = jv_array();
    add_resources(&asked, &demands, peek(pod, "requests"), true);
    add_resources(&asked, &demands, peek(pod, "requests"), false);
    scoped jv obstacle = size_of(peek(pod, "claims")) > 0 ? dra_obstacle(inventory->rows) : jv_null();
    if (is_string(obstacle))
        push(&asked.doubts, jv_string_fmt("its claims: %s", text_of(obstacle)));
    each_item (entry, is_null(obstacle) ? peek(pod, "claims") : jv_null())
        add_claim(&asked, key, entry);
    if (size_of(asked.by_dra) > 1)
        push(&asked.doubts, jv_string("whether its requests compete for the same devices"));
    each_field (identity, demand, asked.by_dra)
        push(&demands, jv_copy(demand));
    jv_free(asked.by_dra);
    return object_of("demands", demands, "faults", asked.faults, "doubts", asked.doubts, "pinned", asked.pinned);
}

static bool repels(jv device, jv tolerations)
{
    each_item (taint, peek(device, "taints")) {
        bool tolerated = !is_among(text_at(taint, "effect"), "NoSchedule NoExecute");
        each_item (toleration, tolerations)
            tolerated |= toleration_matches(toleration, taint);
        if (!tolerated)
            return true;
    }
    return false;
}

static bool is_held(jv device)
{
    return size_of(peek(device, "claims")) > 0 && !true_at(device, "shared");
}

/* A GPU cannot be had whole while any part of it is held, nor a part of it while it is held whole. */
static bool is_taken(const struct gpu_node *node, jv device)
{
    const char *family = family_of_driver(text_at(device, "driver"));
    if (is_held(device) || !family || !true_at(device, "overlaps"))
        return is_held(device);
    each_item (other, node->devices) {
        if (is_held(other) && same(peek(other, "driver"), peek(device, "driver")) &&
            same_text(device_gpu(other, family), device_gpu(device, family)) &&
            (same_text(device_unit(device, family), "gpu") || same_text(device_unit(other, family), "gpu")))
            return true;
    }
    return false;
}

struct supply supply_of(const struct gpu_node *node, jv demand)
{
    const char *name = text_at(demand, "name");
    struct supply supply = {.wanted = number_at(demand, "count")};
    if (!true_at(demand, "dra"))
        return (struct supply){number_at(node->facts, "capacity", name), number_at(node->facts, "allocatable", name),
                               number_at(node->requested, name), supply.wanted};
    each_item (device, node->devices) {
        if (!device_selector_matches(peek(demand, "selector"), device))
            continue;
        bool usable = !repels(device, peek(demand, "tolerations"));
        double times = true_at(device, "shared") ? supply.wanted : 1; /* It may meet several requests. */
        supply.capacity += times;
        supply.allocatable += usable ? times : 0;
        supply.used += usable && !true_at(demand, "adminAccess") && is_taken(node, device);
    }
    if (true_at(demand, "all") && size_of(peek(demand, "selector", "unread")) == 0)
        supply.wanted = fmax(1, supply.capacity);
    return supply;
}

void supply_add_holders(jv *holders, const struct gpu_node *node, jv demand)
{
    each_field (pod, requests, true_at(demand, "dra") ? jv_null() : node->holders) {
        if (is_number(peek(requests, text_at(demand, "name"))))
            add_to(holders, text_of(pod), number_at(requests, text_at(demand, "name")));
    }
    each_item (device, true_at(demand, "dra") ? node->devices : jv_null()) {
        bool matches = device_selector_matches(peek(demand, "selector"), device);
        each_item (claim, matches ? peek(device, "claims") : jv_null())
            add_to(holders, text_of(claim), 1);
    }
}
