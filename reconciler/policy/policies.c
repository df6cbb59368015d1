#include "reconciler/policy/policies.h"

#include <math.h>
#include <stdlib.h>

#include "common/stage/object.h"
#include "common/stage/table.h"

#define KEY_START "MaintenancePolicy/"

struct maintenance_policy *policies;

/* A policy that is only in a file is yet to be created. */
static double created(const struct maintenance_policy *policy)
{
    double seconds = unix_time(text_at(policy->row, "metadata", "creationTimestamp"));
    return seconds ? seconds : INFINITY;
}

static bool is_older(const struct maintenance_policy *one, const struct maintenance_policy *other)
{
    return created(one) != created(other) ? created(one) < created(other) : strcmp(one->name, other->name) < 0;
}

static struct maintenance_policy **place_of(const char *key)
{
    struct maintenance_policy **place = &policies;
    while (*place && !same_text(text_of((*place)->key), key))
        place = &(*place)->next;
    return place;
}

static void remove_at(struct maintenance_policy **place)
{
    struct maintenance_policy *policy = *place;
    *place = policy->next;
    spec_free(&policy->spec);
    jv_free(policy->key);
    jv_free(policy->row);
    jv_free(policy->repairs);
    free(policy);
}

static void add(const char *key, jv row)
{
    struct maintenance_policy **place = &policies, *policy = allocate(sizeof *policy);
    *policy =
        (struct maintenance_policy){.key = jv_string(key), .row = jv_copy(row), .repairs = jv_null(), .touched = true};
    policy->name = text_of(policy->key) + strlen(KEY_START);
    spec_read(&policy->spec, peek(row, "spec"));
    while (*place && is_older(*place, policy))
        place = &(*place)->next;
    policy->next = *place;
    *place = policy;
}

static bool is_same_policy(const struct maintenance_policy *policy, jv row)
{
    return policy && is_object(row) && same(policy->spec.source, peek(row, "spec")) &&
           same(peek(policy->row, "metadata", "uid"), peek(row, "metadata", "uid"));
}

void policy_set_time(struct maintenance_policy *policy, double now)
{
    if (size_of(policy->spec.faults)) {
        policy->opening = (struct opening){.until = INFINITY, .zone = "UTC"};
    } else if (now >= policy->opening.until || now < policy->asked_at) {
        policy->opening = windows_at(policy->spec.windows, now);
        policy->touched = true;
    }
    policy->asked_at = now;
}

void policies_update(double now, void (*release)(void))
{
    bool changed = false;
    each_change (it, table("object")) {
        if (!starts_with(it->key, KEY_START))
            continue;
        scoped jv row = table_get(table("object"), it->key);
        struct maintenance_policy **place = place_of(it->key);
        if (is_same_policy(*place, row)) {
            value_replace(&(*place)->row, value_take(&row));
            (*place)->touched = true;
            continue;
        }
        if (!changed)
            release();
        changed = true;
        if (*place)
            remove_at(place);
        if (is_object(row))
            add(it->key, row);
    }
    each_policy (policy)
        policy_set_time(policy, now);
}

void policies_touch(void)
{
    each_policy (policy)
        policy->touched = true;
}

bool policies_known(void)
{
    struct span row = table_text(table("family"), POLICY_FAMILY);
    return !row.at || span_is(json_field(row, "synced"), "true");
}

const char *policy_annotation(const struct maintenance_policy *policy, const char *key)
{
    return text_at(policy->row, "metadata", "annotations", key);
}

void policies_forget(void)
{
    while (policies)
        remove_at(&policies);
}
