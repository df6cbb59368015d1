#include "reconciler/nodes/families.h"

#include <stdlib.h>
#include <string.h>

#include "common/program/log.h"
#include "common/stage/table.h"
#include "family/implied.h"
#include "reconciler/nodes/annotations.h"
#include "reconciler/nodes/strategy.h"
#include "reconciler/policy/policies.h"

/* The keys of `data.upgrade.states`. */
static const char *const STATE_KEYS[STATE_UNKNOWN] = {
    [STATE_NONE] = "",
    [STATE_DONE] = "done",
    [STATE_REQUIRED] = "required",
    [STATE_CORDON] = "cordon",
    [STATE_JOBS] = "jobs",
    [STATE_EVICTION] = "eviction",
    [STATE_DRAIN] = "drain",
    [STATE_RESTART] = "restart",
    [STATE_VALIDATION] = "validation",
    [STATE_UNCORDON] = "uncordon",
    [STATE_FAILED] = "failed",
};

struct family *families;

int families_count(void)
{
    int count = 0;
    each_family (family)
        count++;
    return count;
}

struct family *family_named(const char *name)
{
    each_family (family)
        if (same_text(family->name, name))
            return family;
    return NULL;
}

enum state family_state(const struct family *family, jv node_row)
{
    const char *label = text_at(node_row, "labels", family->keys.state);
    enum state state = STATE_NONE;
    while (state < STATE_UNKNOWN && !same_text(label, family->state_names[state]))
        state++;
    return state;
}

jv family_own_annotation(const struct family *family, const char *annotation)
{
    return jv_string_fmt("%s.%s", annotation, family->name);
}

jv family_annotation(const struct family *family, const char *annotation)
{
    return families && families->next ? family_own_annotation(family, annotation) : jv_string(annotation);
}

bool is_annotation_of_another(const struct family *family, const char *annotation)
{
    const char *dot = strchr(annotation, '.');
    const struct family *owner = dot ? family_named(dot + 1) : NULL;
    return owner && owner != family;
}

/* A recording may hold an option as the text that was typed. */
static double seconds_option(jv row, jv implied, const char *name)
{
    jv value = peek(row, "options", name);
    double fallback = number_at(implied, "options", name, "default");
    if (is_null(value) || is_number(value))
        return is_null(value) ? fallback : number_of(value);
    char *end = NULL;
    long seconds = strtol(text_of(value), &end, 10);
    if (end != text_of(value) && !*end && seconds >= 0)
        return (double)seconds;
    log_line("--set %s: \"%s\" is not a number of seconds; %.0f is used", name, text_of(value), fallback);
    return fallback;
}

/* A family need name only its state label. What the planner must store besides goes under a name of rigger's. */
static void read_keys(struct family *family)
{
    if (!*text_at(family->upgrade, "keys", "wasCordoned"))
        put(&family->upgrade, family_own_annotation(family, ANNOTATION_WAS_CORDONED), "keys", "wasCordoned");
    jv keys = peek(family->upgrade, "keys");
    family->keys.state = text_at(keys, "state");
    family->keys.skip = text_at(keys, "skip");
    family->keys.drain_skip = text_at(keys, "drainSkip");
    family->keys.requested = text_at(keys, "requested");
    family->keys.client = text_at(keys, "client");
    family->keys.was_cordoned = text_at(keys, "wasCordoned");
    family->keys.jobs_since = *text_at(keys, "jobsSince") ? text_at(keys, "jobsSince") : ANNOTATION_SINCE;
    family->keys.validation_since =
        *text_at(keys, "validationSince") ? text_at(keys, "validationSince") : ANNOTATION_SINCE;
    for (enum state state = STATE_NONE; state < STATE_UNKNOWN; state++)
        family->state_names[state] = text_at(family->upgrade, "states", STATE_KEYS[state]);
}

static void load(struct family *family, jv row, jv implied, const struct strategy *strategy)
{
    value_replace(&family->row, jv_copy(row));
    value_replace(&family->upgrade, copy_at(implied, "data", "upgrade"));
    family->name = text_at(row, "name");
    family->namespace_name = text_at(row, "namespace");
    family->ready_taint = text_at(row, "options", "gpu-ready-taint");
    family->driver_timeout = seconds_option(row, implied, "upgrade-driver-timeout");
    family->validation_timeout = seconds_option(row, implied, "upgrade-validation-timeout");
    family->offline = true_at(row, "offline");
    family->gone = false;
    family->purpose = "driver upgrade";
    family->strategy = strategy;
    read_keys(family);
    value_replace(&family->strategy_settings, strategy->read_settings(family));
}

static struct family *add_family(const char *name)
{
    struct family **place = &families, *family = allocate(sizeof *family);
    while (*place && strcmp((*place)->name, name) < 0)
        place = &(*place)->next;
    *family = (struct family){.next = *place,
                              .index = families_count(),
                              .row = jv_null(),
                              .upgrade = jv_null(),
                              .strategy_settings = jv_null()};
    return *place = family;
}

/* Gives true if the family upgrades drivers, or did. */
static bool read_family(const char *name, const struct strategy *const *strategies)
{
    scoped jv row = table_get(table("family"), name);
    struct family *family = family_named(name);
    if (!*text_at(row, "data", "upgrade", "keys", "state")) {
        if (family)
            family->gone = true;
        return family;
    }
    scoped jv declared = object_of("data", object_of("upgrade", copy_at(row, "data", "upgrade")));
    scoped jv implied = implied_added(declared);
    if (failed(implied)) {
        log_error(implied);
        return false;
    }
    const char *strategy = text_at(implied, "data", "upgrade", "strategy");
    while (*strategies && !same_text((*strategies)->name, strategy))
        strategies++;
    if (!*strategies) {
        log_line("family %s: data.upgrade.strategy: this rigger has no strategy \"%s\"", name, strategy);
        return false;
    }
    put(&row, jv_string(name), "name");
    load(family ? family : add_family(name), row, implied, *strategies);
    return true;
}

bool families_update(const struct strategy *const *strategies)
{
    bool changed = false;
    each_change (it, table("family"))
        changed |= read_family(it->key, strategies);
    each_family (family) {
        bool synced = !family->gone && true_at(family->row, "synced") && policies_known();
        changed |= synced != family->synced;
        family->synced = synced;
    }
    return changed;
}

void families_forget(void)
{
    while (families) {
        struct family *family = families;
        families = family->next;
        jv_free(family->row);
        jv_free(family->upgrade);
        jv_free(family->strategy_settings);
        free(family);
    }
}
