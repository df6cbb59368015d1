#include "reconciler/repair/repairer.h"

#include <stdlib.h>

#include "common/stage/table.h"
#include "reconciler/health/vendors.h"
#include "reconciler/nodes/annotations.h"
#include "reconciler/nodes/strategy.h"
#include "reconciler/policy/policies.h"

/* A family with this index has no claim that is known to be harmless. */
enum { NO_INDEX = 64 };
enum { DRIVER_TIMEOUT = 1800, VALIDATION_TIMEOUT = 600 };

static const char *const STATE_NAMES[STATE_UNKNOWN] = {
    [STATE_NONE] = "",
    [STATE_DONE] = "",
    [STATE_REQUIRED] = "",
    [STATE_CORDON] = REPAIR_RESERVED,
    [STATE_JOBS] = "waiting-for-jobs",
    [STATE_EVICTION] = "evicting",
    [STATE_DRAIN] = "draining",
    [STATE_RESTART] = REPAIR_ACTING,
    [STATE_VALIDATION] = "proving",
    [STATE_UNCORDON] = "quiet",
    [STATE_FAILED] = REPAIR_HELD,
};

static struct map repairers; /* Each value is an array of two, of which the second counts all families' pods. */
static jv settings, vendors;

static jv no_obstacle(const struct node_view *view)
{
    (void)view;
    return jv_null();
}

static jv no_target(const struct node_view *view)
{
    (void)view;
    return jv_array();
}

static void no_checks(struct step *step, bool admission)
{
    (void)step, (void)admission;
}

/* Emptying a node asks its strategy about the next driver, and a repair brings none. */
static const struct strategy NO_NEXT_DRIVER = {.obstacle = no_obstacle, .target = no_target, .add_checks = no_checks};

static void add_gpu_pods(jv *upgrade, jv vendor)
{
    const struct family *family = family_named(text_at(vendor, "name"));
    static const char *const lists[] = {"resources", "hostResources", "mounts"};
    for (size_t i = 0; family && i < sizeof lists / sizeof *lists; i++) {
        jv all = copy_at(*upgrade, lists[i]);
        each_item (item, peek(family->upgrade, lists[i]))
            push(&all, jv_copy(item));
        put(upgrade, all, lists[i]);
    }
    jv patterns = copy_at(*upgrade, "resourcePatterns");
    each_item (pattern, peek(vendor, "devices", "resources"))
        push(&patterns, jv_copy(pattern));
    put(upgrade, patterns, "resourcePatterns");
}

static struct family repairer_of(jv vendor, bool of_all)
{
    const struct family *family = family_named(text_at(vendor, "name"));
    struct span row = table_text(table("family"), text_at(vendor, "name"));
    scoped jv namespace_name = json_at(row, "namespace");
    struct family repairer = {
        .index = family && !of_all ? family->index : NO_INDEX,
        .row = is_object(settings) ? jv_copy(settings)
                                   : object_of("name", copy_at(vendor, "name"), "namespace", jv_copy(namespace_name)),
        .upgrade = jv_object(),
        .strategy = &NO_NEXT_DRIVER,
        .strategy_settings = jv_null(),
        .purpose = "repair",
        .ready_taint = "",
        .keys = {.state = REPAIR_LABEL,
                 .skip = "",
                 .drain_skip = "",
                 .requested = "",
                 .client = "",
                 .was_cordoned = REPAIR_WAS_CORDONED,
                 .jobs_since = ANNOTATION_SINCE,
                 .validation_since = ANNOTATION_SINCE},
        .driver_timeout = family ? family->driver_timeout : DRIVER_TIMEOUT,
        .validation_timeout = family ? family->validation_timeout : VALIDATION_TIMEOUT,
        .synced = span_is(json_field(row, "synced"), "true"),
    };
    repairer.name = is_object(settings) ? POLICY_FAMILY : text_at(repairer.row, "name");
    repairer.namespace_name = text_at(repairer.row, "namespace");
    repairer.offline = true_at(settings, "offline");
    memcpy(repairer.state_names, STATE_NAMES, sizeof STATE_NAMES);
    if (family) {
        repairer.keys.skip = family->keys.skip;
        repairer.keys.drain_skip = family->keys.drain_skip;
        repairer.keys.client = family->keys.client;
    }
    each_item (other, vendors)
        if (of_all || same(peek(other, "name"), peek(vendor, "name")))
            add_gpu_pods(&repairer.upgrade, other);
    return repairer;
}

static void pair_free(void *value)
{
    struct family *pair = value;
    jv_free(JV_ARRAY(pair[0].row, pair[0].upgrade, pair[1].row, pair[1].upgrade));
    free(pair);
}

bool repairers_update(void)
{
    if (!table("family")->changes.count && is_array(vendors))
        return false;
    repairers_forget();
    settings = table_get(table("family"), POLICY_FAMILY);
    vendors = jv_copy(vendors_all());
    each_item (vendor, vendors) {
        struct family *pair = map_add(&repairers, text_at(vendor, "name"))->value = allocate(2 * sizeof *pair);
        pair[0] = repairer_of(vendor, false);
        pair[1] = repairer_of(vendor, true);
    }
    return true;
}

void repairers_forget(void)
{
    map_clear(&repairers, pair_free);
    value_replace(&settings, jv_null());
    value_replace(&vendors, jv_null());
}

const struct family *repairer_for(const char *vendor, bool of_all)
{
    const struct family *pair = map_get(&repairers, vendor);
    return pair ? pair + of_all : NULL;
}

jv repairer_health(const char *vendor)
{
    each_item (item, vendors)
        if (same_text(text_at(item, "name"), vendor))
            return item;
    return jv_null();
}

jv repair_settings(void)
{
    return settings;
}

static bool has_sign(jv node_row, jv sign)
{
    each_item (taint, peek(node_row, "taints"))
        if (same(peek(taint, "key"), peek(sign, "taint")))
            return true;
    jv value = peek(node_row, *text_at(sign, "label") ? "labels" : "annotations",
                    *text_at(sign, "label") ? text_at(sign, "label") : text_at(sign, "annotation"));
    return is_string(value) && (is_null(peek(sign, "value")) || same(value, peek(sign, "value")));
}

jv other_repairer(jv node_row)
{
    if (true_at(node_row, "deleting"))
        return jv_string("whoever is deleting the node");
    each_item (sign, peek(settings, "data", "standAside")) {
        if (!has_sign(node_row, sign))
            continue;
        const char *kind = *text_at(sign, "taint") ? "taint" : *text_at(sign, "label") ? "label" : "annotation";
        return jv_string_fmt("%s, whose %s %s is on the node", text_at(sign, "for"), kind, text_at(sign, kind));
    }
    return jv_null();
}
