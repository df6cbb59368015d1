#include "watcher/shortfalls.h"

#include "common/base/fingerprint.h"
#include "common/stage/table.h"
#include "family/health-data.h"
#include "watcher/family.h"
#include "watcher/like-nodes.h"
#include "watcher/nodes.h"
#include "watcher/pods.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

/* A node has one of these for each family whose devices it has. */
struct shortfalls {
    struct shortfalls *next;
    const char *family;
    struct like_member like;
    uint64_t basis; /* This is a hash of what must stay the same for the time to go on counting. */
    double since;
    bool follows_pods;
};

/* One node, as one family sees it. All values are lent. */
struct subject {
    const char *name;
    jv health, row, labels;
};

/* The sums of the family's resources on the node. */
struct offer {
    double capacity, allocatable;
    const char *first;   /* This is the resource with the largest capacity, or NULL if the node has none at all. */
    const char *partial; /* Only a part of this one is allocatable. */
    const char *dead;    /* This one has a capacity, and nothing is allocatable. */
    bool comparable;     /* Each resource that has a capacity counts whole devices, or even shares of them. */
};

struct operands {
    bool has_plugin, waits;
    double plugin_since;
    uint64_t starts; /* It changes when the plugin or the driver has started again. */
};

static jv families_with_health(void)
{
    static jv parsed;
    if (is_object(parsed))
        return parsed;
    parsed = jv_object();
    for (struct family *family = all_families; family; family = family->next) {
        if (!is_null(peek(family->file, "data", "health", "devices")))
            put(&parsed, health_data_parsed(peek(family->file, "data", "health")), family->name);
    }
    return parsed;
}

static void keep_first(const char **kept, const char *name)
{
    if (!*kept || strcmp(name, *kept) < 0)
        *kept = name;
}

static struct offer offer_of(const struct subject *node)
{
    struct offer offer = {.comparable = !health_data_selects(node->health, "uncounted", node->labels)};
    jv counted = peek(node->health, "devices", "counted");
    double largest = -1;
    each_field (key, amounts, peek(node->row, "devices")) {
        const char *name = text_of(key);
        if (!health_data_has_resource(node->health, name))
            continue;
        double capacity = number_at(amounts, "capacity");
        double allocatable = number_at(amounts, "allocatable");
        offer.capacity += capacity;
        offer.allocatable += allocatable;
        offer.comparable &= capacity == 0 || is_null(counted) || has_text(counted, name);
        if (allocatable < capacity)
            keep_first(allocatable > 0 ? &offer.partial : &offer.dead, name);
        if (capacity > largest)
            offer.first = name;
        largest = fmax(largest, capacity);
    }
    return offer;
}

static double count_in(const char *text)
{
    char *end = NULL;
    long count = strtol(text, &end, 10);
    return *end || count < 0 ? 0 : (double)count;
}

static const char *label_for(const struct subject *node, const char *field)
{
    return text_at(node->labels, text_at(node->health, "devices", field));
}

static double discovered(const struct subject *node)
{
    return count_in(label_for(node, "count")) * fmax(count_in(label_for(node, "replicas")), 1);
}

static double annotated(const struct subject *node)
{
    return count_in(text_at(node->row, "annotations", EXPECTED_DEVICES_ANNOTATION));
}

static void join_like_nodes(struct shortfalls *memory, const struct subject *node, const struct offer *offer)
{
    scoped_buffer key = {0};
    const char *const parts[] = {memory->family, offer->first ? offer->first : "",
                                 text_at(node->row, "allocatable", "cpu"), label_for(node, "model"),
                                 label_for(node, "replicas")};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        buffer_printf(&key, "%s\n", parts[i]);
    each_item (label, peek(node->health, "devices", "like"))
        buffer_printf(&key, "%s\n", text_at(node->labels, text_of(label)));
    bool takes_part = offer->comparable && offer->capacity > 0 && annotated(node) == 0;
    like_nodes_set(&memory->like, takes_part ? key.bytes : NULL, offer->capacity, node_review);
}

static jv shortfall(const char *signal, const char *resource, double has, double expected)
{
    jv found = object_of("signal", jv_string(signal), "has", jv_number(has), "expected", jv_number(expected));
    if (resource)
        put(&found, jv_string(resource), "resource");
    return found;
}

static jv too_few(const struct subject *node, const struct offer *offer, double usual)
{
    double expected = offer->comparable ? discovered(node) : 0;
    if (annotated(node) > 0)
        expected = annotated(node);
    if (offer->capacity < expected) {
        jv found = shortfall(SIGNAL_MISSING, offer->first, offer->capacity, expected);
        put(&found, jv_string(annotated(node) > 0 ? "annotation" : "discovery"), "by");
        return found;
    }
    if (offer->first && offer->capacity == 0)
        return shortfall(SIGNAL_NONE_ALLOCATABLE, offer->first, 0, 0);
    if (offer->capacity >= usual)
        return jv_null();
    /* Machines are sold with half or a quarter of the devices too, and without a model they may not be alike at all. */
    jv found = shortfall(SIGNAL_FEWER, offer->first, offer->capacity, usual);
    if (2 * offer->capacity <= usual || !*label_for(node, "model"))
        put(&found, jv_true(), "doubtful");
    return found;
}

static jv shortfall_of(const struct subject *node, const struct offer *offer, double usual)
{
    const char *resource = offer->partial ? offer->partial : offer->dead;
    if (!resource)
        return too_few(node, offer, usual);
    jv amounts = peek(node->row, "devices", resource);
    return shortfall(offer->partial ? SIGNAL_UNHEALTHY : SIGNAL_NONE_ALLOCATABLE, resource,
                     number_at(amounts, "allocatable"), number_at(amounts, "capacity"));
}

static struct operands operands_of(const struct subject *node)
{
    struct operands found = {0};
    for (size_t i = 0; i < index_count(pods_by_node(), node->name); i++) {
        scoped jv pod = table_get(table("pod"), index_member(pods_by_node(), node->name, i));
        bool is_plugin = health_data_selects(node->health, "pluginPods", peek(pod, "labels"));
        if (!same_text(text_at(pod, "owner", "kind"), "DaemonSet") ||
            (!is_plugin && !health_data_selects(node->health, "driverPods", peek(pod, "labels"))))
            continue;
        found.waits |= !true_at(pod, "ready") || true_at(pod, "deleting");
        found.starts += fingerprint_both(fingerprint_value(peek(pod, "uid")), (uint64_t)number_at(pod, "readySince"));
        found.has_plugin |= is_plugin;
        if (is_plugin)
            found.plugin_since = fmax(found.plugin_since, number_at(pod, "readySince"));
    }
    return found;
}

/* Only a plugin that runs can mark some devices and not others. So that counts on a node that has opted out as well,
 * whose plugin is someone else's. */
static const char *excuse_of(const struct subject *node, const struct offer *offer, const struct operands *operands)
{
    if (true_at(node->row, "notReady"))
        return "notReady";
    if (health_data_selects(node->health, "paused", node->labels))
        return "paused";
    if (!offer->partial && health_data_selects(node->health, "optedOut", node->labels))
        return "optedOut";
    return operands->waits ? "operands" : NULL;
}

static jv judge(struct shortfalls *memory, const struct subject *node, const struct offer *offer)
{
    scoped jv found = shortfall_of(node, offer, like_nodes_usual(&memory->like));
    memory->follows_pods = !is_null(found);
    if (is_null(found))
        return jv_null();
    struct operands operands = operands_of(node);
    const char *excuse = excuse_of(node, offer, &operands);
    /* With no plugin, nothing is meant to offer the devices in this way. The kubelet keeps a resource's name. */
    if (offer->capacity == 0 && !operands.has_plugin && (!excuse || same_text(excuse, "optedOut")))
        return jv_null();
    if (excuse) {
        put(&found, jv_string(excuse), "excuse");
        return value_take(&found);
    }
    if (operands.has_plugin)
        put(&found, jv_number(operands.plugin_since), "pluginSince");
    if (!offer->partial && offer->dead && offer->allocatable > 0)
        put(&found, jv_true(), "besideOthers");
    scoped jv lasting = JV_ARRAY(copy_at(found, "signal"), copy_at(found, "doubtful"), copy_at(node->row, "uid"),
                                 copy_at(node->row, "bootID"));
    uint64_t basis = fingerprint_both(fingerprint_value(lasting), operands.starts);
    if (memory->since == 0 || basis != memory->basis)
        memory->since = (double)time(NULL);
    memory->basis = basis;
    put(&found, jv_number(memory->since), "since");
    return value_take(&found);
}

static void remove_memory(struct shortfalls **place)
{
    struct shortfalls *memory = *place;
    like_nodes_set(&memory->like, NULL, 0, node_review);
    *place = memory->next;
    free(memory);
}

static jv follow_family(struct shortfalls **place, const char *family, const struct subject *node)
{
    while (*place && !same_text((*place)->family, family))
        place = &(*place)->next;
    struct offer offer = offer_of(node);
    if (!offer.first && discovered(node) == 0) {
        if (*place)
            remove_memory(place);
        return jv_null();
    }
    if (!*place) {
        *place = allocate(sizeof **place);
        **place = (struct shortfalls){.family = family, .like.node = node->name};
    }
    join_like_nodes(*place, node, &offer);
    jv found = judge(*place, node, &offer);
    if (is_null(peek(found, "since")))
        (*place)->since = 0;
    return found;
}

void shortfalls_add(struct shortfalls **memory, const char *name, jv *row, jv class_labels)
{
    each_field (family, health, families_with_health()) {
        jv found = follow_family(memory, text_of(family), &(struct subject){name, health, *row, class_labels});
        if (!is_null(found))
            put(row, found, "shortfalls", text_of(family));
    }
}

void shortfalls_forget(struct shortfalls **memory)
{
    while (*memory)
        remove_memory(memory);
}

bool shortfalls_follow_pods(const struct shortfalls *memory)
{
    while (memory && !memory->follows_pods)
        memory = memory->next;
    return memory != NULL;
}
