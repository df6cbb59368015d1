#include "cli/lib/inventory.h"

#include "cli/lib/tally.h"

#include <stdlib.h>

bool inventory_has_table(const char *table)
{
    return is_among(table, "inventory offer request slice claim deviceClass");
}

bool inventory_is_listing(const struct snapshot *rows)
{
    each_entry (kind, snapshot_rows(rows, "inventory")) {
        if (span_is(json_field(snapshot_text(rows, "inventory", kind->key), "listed"), "false"))
            return true;
    }
    return false;
}

jv inventory_obstacle(const struct snapshot *rows, const char *kind)
{
    scoped jv row = snapshot_get(rows, "inventory", kind);
    if (true_at(row, "listed"))
        return jv_null();
    if (is_null(row))
        return jv_string("the recording lacks that; `rigger watch --once --inventory` records it");
    if (strcasestr(text_at(row, "error"), "forbidden"))
        return jv_string_fmt("no permission to list %s%s", text_at(row, "resource"),
                             is_among(kind, "Pod ResourceClaim") ? " in all namespaces" : "");
    return *text_at(row, "error") ? copy_at(row, "error") : jv_string("the list is not complete");
}

bool is_extended_resource(const char *name)
{
    return strchr(name, '/') && !strstr(name, "kubernetes.io/");
}

bool device_is_tainted(jv device)
{
    each_item (taint, peek(device, "taints")) {
        if (is_among(text_at(taint, "effect"), "NoSchedule NoExecute"))
            return true;
    }
    return false;
}

struct span gpu_node_labels(const struct gpu_node *node)
{
    return (struct span){node->labels, strlen(node->labels)};
}

jv gpu_node_label(const struct gpu_node *node, const char *key)
{
    return json_at(gpu_node_labels(node), key);
}

bool gpu_node_has_labels(const struct gpu_node *node, jv wanted)
{
    each_field (key, value, wanted) {
        scoped jv present = gpu_node_label(node, text_of(key));
        if (!same(present, value))
            return false;
    }
    return true;
}

jv gpu_node_fault(const struct gpu_node *node, bool of_all)
{
    each_item (signal, peek(node->health, "signals")) {
        if (!same_text(text_at(signal, "action"), "Note") &&
            !(of_all && is_among(text_at(signal, "kind"), "allocatable missing")))
            return signal;
    }
    return jv_null();
}

const char *gpu_node_maintainer(const struct inventory *inventory, const struct gpu_node *node)
{
    if (!true_at(node->facts, "unschedulable"))
        return NULL;
    scoped jv row = snapshot_get(inventory->tables, "node", node->name);
    if (!same_text(text_at(row, "cordonedBy"), "rigger"))
        return "other";
    const char *repair = text_at(node->health, "repair", "state");
    return *repair && !same_text(repair, "Pending") ? "repair" : "upgrade";
}

static struct gpu_node *add_node(struct inventory *inventory, const char *name, struct span labels)
{
    struct entry *entry = map_add(&inventory->nodes, name);
    struct gpu_node *node = entry->value = allocate(sizeof *node);
    *node = (struct gpu_node){.name = entry->key,
                              .facts = jv_object(),
                              .labels = labels.at ? copy_bytes(labels.at, labels.length) : copy_text("{}"),
                              .requested = jv_object(),
                              .holders = jv_object(),
                              .devices = jv_array(),
                              .health = snapshot_get(inventory->tables, "health", name)};
    return node;
}

static void add_offered_node(struct inventory *inventory, const char *name)
{
    struct span labels = {0};
    jv facts = jv_object();
    for (struct span rest = snapshot_text(inventory->rows, "offer", name), key, value;
         json_next(&rest, &key, &value) && key.at;) {
        if (span_is(key, "labels"))
            labels = value;
        else
            facts = jv_object_set(facts, jv_string_sized(key.at, (int)key.length), json_value(value));
    }
    value_replace(&add_node(inventory, name, labels)->facts, facts);
}

jv inventory_offer_of(jv node_row)
{
    jv offer = jv_object();
    static const char *const KEPT[] = {"labels", "taints", "unschedulable", "notReady", NULL};
    for (const char *const *field = KEPT; *field; field++)
        put(&offer, copy_at(node_row, *field), *field);
    each_field (resource, amounts, peek(node_row, "devices")) {
        put(&offer, copy_at(amounts, "capacity"), "capacity", text_of(resource));
        put(&offer, copy_at(amounts, "allocatable"), "allocatable", text_of(resource));
    }
    return offer;
}

static void add_recorded_node(struct inventory *inventory, const char *name)
{
    scoped jv row = snapshot_get(inventory->tables, "node", name);
    scoped jv labels = json_at(snapshot_text(inventory->tables, "class", text_at(row, "class")), "labels");
    each_field (key, value, peek(row, "labels"))
        put(&labels, jv_copy(value), text_of(key));
    scoped jv text = json_text(labels);
    struct gpu_node *node = add_node(inventory, name, span_of_string(text));
    value_replace(&node->facts, inventory_offer_of(row));
}

static void add_pod(struct inventory *inventory, const char *key)
{
    scoped jv pod = snapshot_get(inventory->rows, "request", key);
    if (is_among(text_at(pod, "phase"), "Succeeded Failed"))
        return;
    if (!*text_at(pod, "node") && !true_at(pod, "deleting"))
        put(&inventory->waiting, jv_copy(pod), key);
    struct gpu_node *node = map_get(&inventory->nodes, text_at(pod, "node"));
    if (!node)
        return;
    bool holds = false;
    add_to(&node->requested, "pods", 1);
    each_field (resource, amount, peek(pod, "requests")) {
        bool extended = is_extended_resource(text_of(resource));
        /* If the scheduler has met the request with a claim, that claim holds the devices. */
        if (extended && *text_at(pod, "extendedClaim") && number_at(node->facts, "capacity", text_of(resource)) == 0)
            continue;
        add_to(&node->requested, text_of(resource), number_of(amount));
        holds |= extended;
    }
    if (holds)
        put(&node->holders, copy_at(pod, "requests"), key);
}

/* Returns the keys of the claims that hold each device, by DRIVER/POOL/NAME. */
static jv claims_by_device(const struct snapshot *rows)
{
    jv holders = jv_object();
    each_entry (claim, snapshot_rows(rows, "claim")) {
        scoped jv devices = json_at(snapshot_text(rows, "claim", claim->key), "devices");
        each_item (device, devices) {
            jv keys = jv_copy(peek_field(holders, device));
            push(&keys, jv_string(claim->key));
            put(&holders, keys, text_of(device));
        }
    }
    return holders;
}

/* While a driver replaces a pool's slices, only those of its newest generation count. */
static void add_devices(struct inventory *inventory)
{
    scoped jv slices = snapshot_table(inventory->rows, "slice");
    scoped jv holders = claims_by_device(inventory->rows);
    scoped jv newest = jv_object();
    each_field (name, slice, slices) {
        scoped jv pool = jv_string_fmt("%s/%s", text_at(slice, "driver"), text_at(slice, "pool"));
        if (number_at(slice, "generation") > number_of(peek_field(newest, pool)))
            put(&newest, copy_at(slice, "generation"), text_of(pool));
    }
    each_field (name, slice, slices) {
        scoped jv pool = jv_string_fmt("%s/%s", text_at(slice, "driver"), text_at(slice, "pool"));
        if (number_at(slice, "generation") < number_of(peek_field(newest, pool)))
            continue;
        each_item (written, peek(slice, "devices")) {
            scoped jv id = jv_string_fmt("%s/%s", text_of(pool), text_at(written, "name"));
            const char *place = *text_at(written, "node") ? text_at(written, "node") : text_at(slice, "node");
            struct gpu_node *node = map_get(&inventory->nodes, place);
            scoped jv device = jv_copy(written);
            put(&device, copy_at(slice, "driver"), "driver");
            put(&device, jv_copy(peek_field(holders, id)), "claims");
            if (node || !*place)
                push(node ? &node->devices : &inventory->unplaced, value_take(&device));
        }
    }
}

/* Returns whether the kind was listed. If not, and that `matters`, it notes what is unknown for lack of it. */
static bool knows(struct inventory *inventory, const char *kind, const char *what, bool matters)
{
    scoped jv obstacle = inventory_obstacle(inventory->rows, kind);
    if (is_null(obstacle) || !matters)
        return is_null(obstacle);
    scoped jv sentence = jv_string_fmt("%s: %s", what, text_of(obstacle));
    if (snapshot_text(inventory->rows, "inventory", kind).at)
        push(&inventory->denied, jv_copy(sentence));
    push(&inventory->unread, value_take(&sentence));
    return false;
}

bool inventory_knows_of_dra(const struct snapshot *tables)
{
    each_entry (object, snapshot_rows(tables, "object")) {
        if (starts_with(object->key, "DeviceClass/"))
            return true;
    }
    return false;
}

/* No pod can claim a device without a DeviceClass. */
static bool may_use_dra(const struct inventory *inventory)
{
    scoped jv obstacle = inventory_obstacle(inventory->rows, "DeviceClass");
    if (snapshot_text(inventory->rows, "inventory", "DeviceClass").at)
        return !is_null(obstacle) || snapshot_rows(inventory->rows, "deviceClass")->count > 0;
    return inventory_knows_of_dra(inventory->tables);
}

void inventory_read(struct inventory *inventory, const struct snapshot *rows, const struct snapshot *tables)
{
    *inventory = (struct inventory){.rows = rows,
                                    .tables = tables,
                                    .waiting = jv_object(),
                                    .unplaced = jv_array(),
                                    .unread = jv_array(),
                                    .denied = jv_array(),
                                    .objects = jv_object(),
                                    .described = jv_object()};
    scoped jv no_offers = inventory_obstacle(rows, "Node");
    scoped jv names =
        map_sorted_keys(is_null(no_offers) ? snapshot_rows(rows, "offer") : snapshot_rows(tables, "node"));
    each_item (name, names)
        (is_null(no_offers) ? add_offered_node : add_recorded_node)(inventory, text_of(name));
    each_entry (pod, snapshot_rows(rows, "request"))
        add_pod(inventory, pod->key);
    add_devices(inventory);
    inventory->knows_pods = knows(inventory, "Pod", "which GPUs are in use", true);
    bool uses_dra = may_use_dra(inventory);
    inventory->misses_slices = !knows(inventory, "ResourceSlice", "the GPUs that DRA offers", uses_dra) && uses_dra;
    inventory->knows_claims =
        knows(inventory, "ResourceClaim", "which of DRA's GPUs are in use", snapshot_rows(rows, "slice")->count > 0);
}

static void free_node(void *item)
{
    struct gpu_node *node = item;
    jv_free(JV_ARRAY(node->facts, node->requested, node->holders, node->devices, node->health));
    free(node->labels);
    free(node);
}

void inventory_free(struct inventory *inventory)
{
    map_clear(&inventory->nodes, free_node);
    if (inventory->rows)
        jv_free(JV_ARRAY(inventory->waiting, inventory->unplaced, inventory->unread, inventory->denied,
                         inventory->objects, inventory->described));
    *inventory = (struct inventory){0};
}
