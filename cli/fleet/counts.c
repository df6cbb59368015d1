#include "cli/fleet/counts.h"

#include "cli/lib/device-rules.h"
#include "cli/lib/node-gpus.h"
#include "cli/lib/tally.h"

#include <stdlib.h>

/* Each sum is an object in a map, so that adding to one copies nothing. */
static jv *sum_for(struct map *sums, const char *key)
{
    struct entry *entry = map_add(sums, key);
    if (!entry->value) {
        entry->value = allocate(sizeof(jv));
        *(jv *)entry->value = jv_object();
    }
    return entry->value;
}

static void free_sum(void *sum)
{
    jv_free(*(jv *)sum);
    free(sum);
}

/* Returns the sums in the order of their keys, and empties the map. */
static jv take_sums(struct map *sums)
{
    scoped jv keys = map_sorted_keys(sums);
    jv list = jv_array();
    each_item (key, keys)
        push(&list, jv_copy(*sum_for(sums, text_of(key))));
    map_clear(sums, free_sum);
    return list;
}

static void add_offers(jv *model, jv offers, const struct inventory *inventory)
{
    each_field (name, units, offers) {
        bool by_dra = !is_extended_resource(text_of(name));
        bool knows_use = by_dra ? inventory->knows_claims : inventory->knows_pods;
        each_field (unit, numbers, units) {
            scoped jv key = jv_string_fmt("%s %s %s", text_of(name), text_of(unit), text_at(numbers, "sharing"));
            jv sum = copy_at(*model, "resources", text_of(key));
            if (is_null(sum))
                sum = object_of("name", jv_copy(name), "unit", jv_copy(unit), "dra", jv_bool(by_dra), "sharing",
                                copy_at(numbers, "sharing"), "inUse", jv_null(), "free", jv_null());
            add_to(&sum, "offered", number_at(numbers, "offered"));
            if (knows_use) {
                add_to(&sum, "inUse", number_at(numbers, "inUse"));
                add_to(&sum, "free", number_at(numbers, "free"));
            }
            put(model, sum, "resources", text_of(key));
        }
    }
}

static void add_gpus(jv *sum, const char *field, jv entry)
{
    add_to(sum, field, number_at(entry, "gpus"));
    add_to(sum, "healthy", number_at(entry, "healthy"));
    put(sum, jv_bool(true_at(*sum, "atLeast") || true_at(entry, "atLeast")), "atLeast");
}

static jv with_resource_list(jv model)
{
    scoped jv keys = sorted_keys(peek(model, "resources"));
    jv list = jv_array();
    each_item (key, keys)
        push(&list, copy_at(model, "resources", text_of(key)));
    return jv_object_set(jv_copy(model), jv_string("resources"), list);
}

static void add_models(jv *result, const struct inventory *inventory, jv by_node)
{
    struct map sums = {0};
    scoped jv uncounted = jv_array();
    each_entry (node, &inventory->nodes) {
        each_item (entry, peek(by_node, node->key)) {
            if (true_at(entry, "unseen")) {
                put(result, jv_true(), "atLeast");
                continue;
            }
            if (number_at(entry, "gpus") == 0 && is_null(peek(entry, "offers"))) {
                push(&uncounted, jv_string(node->key));
                continue;
            }
            scoped jv key = jv_string_fmt("%s %s", text_at(entry, "family"), text_at(entry, "model"));
            jv *model = sum_for(&sums, text_of(key));
            put(model, copy_at(entry, "family"), "family");
            put(model, *text_at(entry, "model") ? copy_at(entry, "model") : jv_null(), "model");
            add_to(model, "nodes", 1);
            add_gpus(model, "gpus", entry);
            add_offers(model, peek(entry, "offers"), inventory);
            add_gpus(result, "total", entry);
        }
    }
    scoped jv models = take_sums(&sums);
    jv list = jv_array();
    each_item (model, models)
        push(&list, with_resource_list(model));
    put(result, list, "models");
    if (size_of(uncounted) > 0)
        put(result, jv_true(), "atLeast");
    put(result, value_take(&uncounted), "uncountedNodes");
}

/* `key` is that of a pod or claim. */
static jv *namespace_of(struct map *sums, const char *key)
{
    scoped jv name = jv_string_sized(key, (int)strcspn(key, "/"));
    jv *sum = sum_for(sums, text_of(name));
    if (size_of(*sum) == 0)
        value_replace(sum, object_of("name", jv_copy(name), "gpus", jv_number(0), "shares", jv_number(0), "partitions",
                                     jv_number(0), "devices", jv_number(0), "waitingPods", jv_number(0)));
    return sum;
}

static void add_use(struct map *sums, const char *key, const char *unit, double amount)
{
    scoped jv field = jv_string_fmt("%ss", unit);
    add_to(namespace_of(sums, key), text_of(field), amount);
}

static void add_requests(struct map *sums, const struct gpu_node *node, jv entry)
{
    each_field (name, units, peek(entry, "offers")) {
        each_field (unit, numbers, units) {
            each_field (pod, requests, node->holders) {
                if (is_number(peek_field(requests, name)))
                    add_use(sums, text_of(pod), text_of(unit), number_of(peek_field(requests, name)));
            }
        }
    }
}

static void add_claims(struct map *sums, const struct gpu_node *node)
{
    each_item (device, node->devices) {
        const char *family = family_of_driver(text_at(device, "driver"));
        each_item (claim, family ? peek(device, "claims") : jv_null())
            add_use(sums, text_of(claim), true_at(device, "shared") ? "share" : device_unit(device, family), 1);
    }
}

static bool class_has_gpus(const struct snapshot *rows, const char *name)
{
    struct span class = snapshot_text(rows, "deviceClass", name);
    each_field (family, declared, device_families()) {
        const char *driver = text_at(declared, "dra", "driver");
        if (class.at && *driver && strstr(class.at, driver))
            return true;
    }
    return false;
}

static bool asks_for_gpus(const struct snapshot *rows, const char *key, jv pod)
{
    each_field (resource, amount, peek(pod, "requests")) {
        if (family_of_resource(text_of(resource)))
            return true;
    }
    each_item (entry, peek(pod, "claims")) {
        scoped jv name = jv_string_fmt("%.*s/%s", (int)strcspn(key, "/"), key, text_at(entry, "claim"));
        scoped jv claim = snapshot_get(rows, "claim", text_of(name));
        each_item (request, peek(claim, "requests")) {
            if (class_has_gpus(rows, text_at(request, "class")) ||
                class_has_gpus(rows, text_of(peek_item(peek(request, "choices"), 0))))
                return true;
        }
    }
    return false;
}

static jv namespaces_of(const struct inventory *inventory, jv by_node)
{
    struct map sums = {0};
    each_field (name, entries, by_node) {
        const struct gpu_node *node = map_get(&inventory->nodes, text_of(name));
        each_item (entry, entries)
            add_requests(&sums, node, entry);
        add_claims(&sums, node);
    }
    each_field (key, pod, inventory->waiting) {
        if (!asks_for_gpus(inventory->rows, text_of(key), pod))
            continue;
        jv *sum = namespace_of(&sums, text_of(key));
        add_to(sum, "waitingPods", 1);
        if (!*text_at(*sum, "example") || strcmp(text_of(key), text_at(*sum, "example")) < 0)
            put(sum, jv_copy(key), "example");
    }
    return take_sums(&sums);
}

jv counts_of(const struct inventory *inventory, jv by_node)
{
    jv result = object_of("total", jv_number(0), "healthy", jv_number(0), "atLeast", jv_false());
    add_models(&result, inventory, by_node);
    put(&result, inventory->knows_pods ? namespaces_of(inventory, by_node) : jv_null(), "namespaces");
    return result;
}
