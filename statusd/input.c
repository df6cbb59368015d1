/* Two maps remember which resource has read which subject, so that a changed row runs only the reports that it bears
 * on. A subject is an object's key or a DaemonSet's UID. */
#include "statusd/input.h"

#include "common/stage/table.h"
#include "statusd/events.h"
#include "statusd/members.h"
#include "statusd/pods.h"

#include <stdlib.h>

/* The subject of the resources that sum up their family's drivers. No key or UID is like it. */
#define DRIVERLESS_SUBJECT "driverless nodes"
/* The subject of the resources that are in a staged rollout. */
#define POLICIES_SUBJECT "all policies"

static struct map readers;          /* This maps a subject to the set of resources that have read it. */
static struct map subjects;         /* This maps a resource to the set of subjects that it has read. */
static struct map changed_subjects; /* This is used only during input_changes. */
static jv driverless;               /* This maps a resource's key to its rollout's `family` and `driverless`, if any. */

static void link_add(struct map *links, const char *from, const char *to)
{
    struct entry *entry = map_add(links, from);
    if (!entry->value)
        entry->value = allocate(sizeof(struct map));
    map_add(entry->value, to);
}

static void links_drop(struct map *links, const char *from)
{
    struct map *set = map_remove(links, from);
    map_clear(set, NULL);
    free(set);
}

static void link_subject(const char *resource, const char *subject)
{
    link_add(&readers, subject, resource);
    link_add(&subjects, resource, subject);
}

static jv read_subject(const char *resource, const char *table_name, const char *subject)
{
    link_subject(resource, subject);
    return table_get(table(table_name), subject);
}

void input_forget(const char *key)
{
    struct map *read = map_get(&subjects, key);
    if (!read)
        return;
    each_entry (subject, read) {
        struct map *resources = map_get(&readers, subject->key);
        map_remove(resources, key);
        if (resources->count == 0)
            links_drop(&readers, subject->key);
    }
    links_drop(&subjects, key);
}

static jv workload(const char *resource, const char *key, jv written, bool with_nodes)
{
    const char *uid = text_at(written, "uid");
    scoped jv object = read_subject(resource, "object", key);
    scoped jv revision = read_subject(resource, "revision", uid);
    bool seen = same_text(text_at(object, "metadata", "uid"), uid) &&
                number_at(object, "metadata", "generation") >= number_at(written, "generation");
    return object_of("key", jv_string(key), "part", copy_at(written, "part"), "exists", jv_bool(*uid), "object",
                     seen ? value_take(&object) : jv_null(), "pods", pods_summary(uid, revision, with_nodes));
}

static jv workloads(const char *resource, jv outcome, jv family)
{
    scoped jv keys = sorted_keys(peek(outcome, "workloads"));
    jv all = jv_array();
    each_item (key, keys) {
        jv written = peek(outcome, "workloads", text_of(key));
        push(&all, workload(resource, text_of(key), written, true_at(family, "data", "podNodes")));
    }
    return all;
}

static jv needed_objects(const char *resource, jv verdict)
{
    jv objects = jv_object();
    each_item (key, peek(verdict, "needs"))
        put(&objects, read_subject(resource, "object", text_of(key)), text_of(key));
    return objects;
}

/* A resource whose rollout has the family's totals also answers for the nodes that other resources leave driverless. */
static jv driverless_elsewhere(const char *resource, jv rollout)
{
    jv others = jv_object();
    if (is_null(peek(rollout, "all")))
        return others;
    link_subject(resource, DRIVERLESS_SUBJECT);
    each_field (key, row, driverless) {
        if (!same_text(text_of(key), resource) && same(peek(row, "family"), peek(rollout, "family")))
            put(&others, copy_at(row, "driverless"), text_of(key));
    }
    return others;
}

/* Returns the item of a policy's `status.rollouts` that says why this resource's candidate has failed, or null. */
static jv failed_candidate(const char *resource, jv outcome)
{
    if (size_of(peek(outcome, "proven")) == 0)
        return jv_null();
    link_subject(resource, POLICIES_SUBJECT);
    scoped jv policies = map_sorted_keys(&table("maintenance")->rows);
    each_item (key, policies) {
        scoped jv row = table_get(table("maintenance"), text_of(key));
        each_item (rollout, peek(row, "status", "rollouts")) {
            if (same_text(text_at(rollout, "resource"), resource) && is_object(peek(rollout, "failure")))
                return jv_copy(rollout);
        }
    }
    return jv_null();
}

static bool comes_from(jv row, jv resource)
{
    return same(peek(row, "uid"), peek(resource, "metadata", "uid")) &&
           number_at(row, "generation") == number_at(resource, "metadata", "generation");
}

static bool is_settled(jv outcome, jv resource)
{
    bool pending = true_at(outcome, "pending") || number_at(outcome, "pending") > 0;
    return comes_from(outcome, resource) && (!pending || size_of(peek(outcome, "errors")) > 0);
}

jv input_gather(const char *key)
{
    scoped jv resource = table_get(table("object"), key);
    scoped jv verdict = table_get(table("verdict"), key);
    scoped jv outcome = table_get(table("outcome"), key);
    scoped jv family = table_get(table("family"), text_at(verdict, "family"));
    input_forget(key);
    if (!is_object(resource) || !is_object(family) || !comes_from(verdict, resource))
        return jv_null();
    if (!is_null(outcome) && !is_settled(outcome, resource))
        return jv_null();
    scoped jv rollout = table_get(table("rollout"), key);
    return object_of("resource", jv_copy(resource), "verdict", jv_copy(verdict), "outcome", jv_copy(outcome), "rollout",
                     jv_copy(rollout), "family", jv_copy(family), "objects", needed_objects(key, verdict), "workloads",
                     workloads(key, outcome, family), "events", events_known(key), "driverless",
                     driverless_elsewhere(key, rollout), "maintenance", table_get(table("maintenance"), key), "members",
                     members_of(key, family), "failedCandidate", failed_candidate(key, outcome));
}

static void mark_changed(const char *subject)
{
    if (map_find(&readers, subject))
        map_add(&changed_subjects, subject);
}

static void update_driverless(const char *key)
{
    struct span row = table_text(table("rollout"), key);
    scoped jv nodes = json_at(row, "driverless");
    if (same(nodes, peek(driverless, key, "driverless")))
        return;
    if (is_null(nodes))
        drop(&driverless, key);
    else
        put(&driverless, object_of("family", json_at(row, "family"), "driverless", value_take(&nodes)), key);
    mark_changed(DRIVERLESS_SUBJECT);
}

void input_changes(void (*touched)(const char *key, enum change change))
{
    each_change (pod, table("pod"))
        pods_update(pod->key, table_text(table("pod"), pod->key), mark_changed);
    each_change (rollout, table("rollout"))
        update_driverless(rollout->key);
    if (table("maintenance")->changes.count > 0)
        mark_changed(POLICIES_SUBJECT);
    each_change (revision, table("revision"))
        mark_changed(revision->key);
    each_change (object, table("object")) {
        mark_changed(object->key);
        if (table_has(table("verdict"), object->key))
            touched(object->key, CHANGE_OF_RESOURCE);
    }
    each_entry (subject, &changed_subjects) {
        each_entry (resource, (struct map *)map_get(&readers, subject->key))
            touched(resource->key, CHANGE_IN_BURST);
    }
    map_clear(&changed_subjects, NULL);

    each_change (verdict, table("verdict"))
        touched(verdict->key, CHANGE_URGENT);
    each_change (outcome, table("outcome"))
        touched(outcome->key, CHANGE_URGENT);
    /* The planner reads a policy's status back as its memory, so it is written at once. */
    each_change (policy, table("maintenance"))
        touched(policy->key, CHANGE_URGENT);
    each_change (rollout, table("rollout"))
        touched(rollout->key, CHANGE_IN_BURST);
    struct map changed_members = members_take_changed();
    each_entry (resource, &changed_members)
        touched(resource->key, CHANGE_IN_BURST);
    map_clear(&changed_members, NULL);
    if (table("family")->changes.count > 0) {
        each_row (verdict, table("verdict"))
            touched(verdict->key, CHANGE_URGENT);
    }
}
