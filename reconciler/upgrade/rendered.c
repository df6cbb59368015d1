#include "reconciler/upgrade/rendered.h"

#include "common/format/placement.h"
#include "common/format/quantity.h"
#include "common/format/selector.h"
#include "common/stage/object.h"
#include "common/stage/table.h"
#include "reconciler/nodes/rollout.h"
#include "reconciler/policy/policies.h"
#include "reconciler/upgrade/candidate.h"
#include "reconciler/upgrade/retention.h"
#include "reconciler/upgrade/settings.h"
#include "reconciler/upgrade/templates.h"

static jv by_resource;       /* For each resource's key, this has its `family` and its `daemonSets`. */
static struct index owners;  /* This groups the DaemonSets' keys by the key of their resource. */
static struct map unsettled; /* The retention of these DaemonSets must be worked out at each commit. */
static struct map siblings;  /* These have a row that lets them go. */

static jv repelled_pods(jv pod_spec)
{
    jv selectors = jv_array();
    each_item (term, peek(pod_spec, "affinity", "podAntiAffinity", "requiredDuringSchedulingIgnoredDuringExecution"))
        if (same_text(text_at(term, "topologyKey"), "kubernetes.io/hostname"))
            push(&selectors, selector_of(peek(term, "labelSelector")));
    return selectors;
}

/* Gives null unless the object is a driver's DaemonSet. It sets `has_changed` if that has a new template. */
static jv describe(const struct family *family, struct span text, bool *has_changed)
{
    if (!span_is(json_field(text, "kind"), "\"DaemonSet\""))
        return jv_null();
    scoped jv labels = json_at(json_field(json_field(json_field(text, "spec"), "template"), "metadata"), "labels");
    if (!settings_is_driver(family, labels))
        return jv_null();
    scoped jv set = json_value(text);
    jv pod = peek(set, "spec", "template", "spec");
    jv requests = object_of("cpu", jv_number(pod_amount(pod, "requests", "cpu")), "memory",
                            jv_number(pod_amount(pod, "requests", "memory")));
    bool rolling = daemonset_is_placed(set) && !same_text(text_at(set, "spec", "updateStrategy", "type"), "OnDelete");
    scoped jv key = object_key(set), repels = repelled_pods(pod);
    *has_changed |= templates_set(text_of(key), family, text);
    return object_of("key", jv_copy(key), "spec", placement_of(pod), "repels", jv_copy(repels), "repelsItself",
                     jv_bool(labels_match_any(repels, labels)), "requests", requests, "rolling", jv_bool(rolling));
}

static jv drivers_in(const struct family *family, struct span desired, bool *has_changed)
{
    jv sets = jv_array();
    struct span parts = json_field(desired, "parts"), none, part, text;
    while (json_next(&parts, &none, &part)) {
        for (struct span objects = json_field(part, "objects"); json_next(&objects, &none, &text);) {
            jv set = describe(family, text, has_changed);
            if (!is_null(set))
                push(&sets, set);
        }
    }
    return sets;
}

jv rendered_of(const char *resource)
{
    return peek(by_resource, resource, "daemonSets");
}

static void enter_sets(const char *resource, bool present)
{
    jv sets = rendered_of(resource);
    each_item (set, sets) {
        const char *key = text_at(set, "key");
        index_set(&owners, key, present ? resource : NULL);
        map_add(&unsettled, key);
        if (daemonset_by_key(key))
            daemonset_touch(daemonset_by_key(key));
    }
}

static void read_desired(const char *resource)
{
    struct span row = table_text(table("desired"), resource);
    scoped jv name = json_at(row, "family");
    const struct family *family = map_get(&rollouts, resource) ? family_named(text_of(name)) : NULL;
    bool has_new_template = false;
    scoped jv sets = family ? drivers_in(family, row, &has_new_template) : jv_null(),
              before = jv_copy(rendered_of(resource));
    /* Without a policy, nothing follows from a template until the DaemonSet has it. */
    if (has_new_template && policies)
        fleet_touch_rollout(resource);
    if (same(sets, before))
        return;
    enter_sets(resource, false);
    if (family)
        put(&by_resource, object_of("family", jv_copy(name), "daemonSets", value_take(&sets)), resource);
    else
        drop(&by_resource, resource);
    enter_sets(resource, true);
    each_item (set, before)
        if (!index_group(&owners, text_at(set, "key")))
            templates_set(text_at(set, "key"), NULL, (struct span){0});
    fleet_touch_rollout(resource);
}

void rendered_update(jv changed)
{
    each_change (it, table("desired"))
        read_desired(it->key);
    each_change (it, table("object"))
        if (index_group(&owners, it->key))
            map_add(&unsettled, it->key);
    each_item (key, changed) {
        const char *resource = index_group(&owners, text_of(key));
        if (!resource)
            continue;
        map_add(&unsettled, text_of(key));
        fleet_touch_rollout(resource); /* A node may wait for this DaemonSet without having a pod of it. */
    }
}

static jv rendered_by_key(const char *resource, const char *key)
{
    jv sets = resource ? rendered_of(resource) : jv_null();
    each_item (set, sets)
        if (same_text(text_at(set, "key"), key))
            return set;
    return jv_null();
}

/* Gives the row of a DaemonSet that keeps the proven driver, and null for any other. Until the planner has seen
 * everything, it cannot tell that no policy asks for that. */
static jv staged_row(const struct family *family, const char *resource, jv rendered)
{
    if (!family->synced) {
        bool may_be_staged = (policies || !policies_known()) && candidate_is_possible(family, rendered);
        return may_be_staged ? object_of("proven", jv_true()) : jv_null();
    }
    const struct rollout *rollout = map_get(&rollouts, resource);
    jv candidate = rollout ? candidate_for(rollout, rendered) : jv_null();
    return is_null(candidate) ? jv_null() : object_of("proven", jv_true(), "candidate", candidate);
}

/* Gives true once only a change to the DaemonSet or to the policies can change its row. */
static bool publish_retention(const char *key)
{
    const char *resource = index_group(&owners, key);
    const struct family *family = resource ? family_named(text_at(by_resource, resource, "family")) : NULL;
    jv rendered = rendered_by_key(resource, key);
    const struct daemonset *set = daemonset_by_key(key);
    scoped jv row = family ? staged_row(family, resource, rendered) : jv_null();
    bool is_open = is_object(row) || (family && !family->synced);
    if (!is_open && !is_null(rendered))
        row = retention_of(set, rendered);
    table_put(table("retention"), key, row);
    return !is_open && (is_null(rendered) || !retention_may_change(set, rendered));
}

static const char *removal_of(const char *key)
{
    const struct daemonset *set = daemonset_by_key(key);
    const struct rollout *rollout = set ? map_get(&rollouts, text_at(set->facts, "owner")) : NULL;
    const struct family *family = rollout ? rollout_family(rollout) : NULL;
    if (!family || !family->synced)
        return NULL;
    scoped jv wanted = json_at(table_text(table("retention"), text_at(set->facts, "candidateOf")), "candidate");
    return same_text(text_at(wanted, "key"), key) ? NULL : candidate_removal(set);
}

static void publish_removals(void)
{
    each_entry (it, daemonsets_by_key())
        if (*text_at(((struct daemonset *)it->value)->facts, "candidateOf"))
            map_add(&siblings, it->key);
    each_entry (it, &siblings) {
        const char *removal = removal_of(it->key);
        scoped jv row = removal ? object_of("remove", jv_string(removal)) : jv_null();
        table_put(table("retention"), it->key, row);
        if (!removal)
            map_remove(&siblings, it->key);
    }
}

void rendered_publish(void)
{
    if (policies || !policies_known())
        each_entry (it, &owners.members)
            map_add(&unsettled, it->key);
    each_entry (it, &unsettled)
        if (publish_retention(it->key))
            map_remove(&unsettled, it->key);
    publish_removals();
}

void rendered_forget(void)
{
    value_replace(&by_resource, jv_null());
    index_clear(&owners);
    map_clear(&unsettled, NULL);
    map_clear(&siblings, NULL);
    templates_forget();
}
