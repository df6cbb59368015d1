#include "reconciler/upgrade/daemonsets.h"

#include <stdlib.h>
#include <string.h>

#include "common/format/placement.h"
#include "common/stage/object.h"
#include "common/stage/table.h"
#include "common/stage/template-hash.h"
#include "reconciler/upgrade/templates.h"

static struct map by_uid, by_key;

uint64_t name_hash(const char *text)
{
    return *text ? hash_bytes(text, strlen(text)) | 1U : 0;
}

double integer_of(jv value)
{
    return is_number(value) ? number_of(value) : (double)strtol(text_of(value), NULL, 10);
}

struct daemonset *daemonset_of(const char *uid)
{
    struct entry *entry = map_add(&by_uid, uid);
    if (!entry->value) {
        struct daemonset *set = entry->value = allocate(sizeof *set);
        *set = (struct daemonset){.uid = entry->key, .facts = jv_null(), .live = jv_null(), .revisions = jv_null()};
        TAILQ_INIT(&set->pods);
    }
    return entry->value;
}

static void daemonset_free(void *value)
{
    struct daemonset *set = value;
    jv_free(set->facts);
    jv_free(set->live);
    jv_free(set->revisions);
    free(set);
}

void daemonset_release(struct daemonset *set)
{
    if (is_null(set->facts) && !set->revision && TAILQ_EMPTY(&set->pods))
        daemonset_free(map_remove(&by_uid, set->uid));
}

struct daemonset *daemonset_by_key(const char *key)
{
    return map_get(&by_key, key);
}

const struct map *daemonsets_by_key(void)
{
    return &by_key;
}

void daemonset_touch(struct daemonset *set)
{
    const struct pod *pod = NULL;
    TAILQ_FOREACH (pod, &set->pods, in_set)
        fleet_touch(pod->node);
    /* A sibling's pods may be adopted once this DaemonSet has their template. */
    each_entry (it, &by_key) {
        struct daemonset *sibling = it->value;
        if (is_object(set->facts) && same(peek(sibling->facts, "candidateOf"), peek(set->facts, "key")))
            TAILQ_FOREACH (pod, &sibling->pods, in_set)
                fleet_touch(pod->node);
    }
}

/* Whether the cluster is made up from files, so that no controller has seen its objects. */
static bool is_offline(void)
{
    return families && families->offline;
}

static jv facts_of(const char *key, jv row)
{
    jv owner = object_controller(row);
    bool settled =
        is_offline() || number_at(row, "status", "observedGeneration") >= number_at(row, "metadata", "generation");
    const char *own = text_at(row, "metadata", "annotations", CANDIDATE_OF_ANNOTATION);
    return object_of(
        "candidateOf", *own ? jv_string_fmt("DaemonSet/%s/%s", text_at(row, "metadata", "namespace"), own) : jv_null(),
        "key", jv_string(key), "owner",
        is_null(owner) ? jv_null() : jv_string_fmt("%s/%s", text_at(owner, "kind"), text_at(owner, "name")), "digest",
        copy_at(row, "summary", "digest"), "templateGeneration",
        jv_number(integer_of(peek(row, "summary", "templateGeneration"))), "generation",
        copy_at(row, "metadata", "generation"), "created",
        jv_number(unix_time(text_at(row, "metadata", "creationTimestamp"))), "settled",
        jv_bool(settled && is_null(peek(row, "metadata", "deletionTimestamp"))), "paused", jv_bool(object_paused(row)));
}

static void set_facts(struct daemonset *set, jv facts)
{
    if (!same(facts, set->facts))
        daemonset_touch(set);
    value_replace(&set->facts, jv_copy(facts));
    daemonset_release(set);
}

static void read_object(const char *key)
{
    scoped jv row = table_get(table("object"), key);
    struct daemonset *before = map_remove(&by_key, key);
    struct daemonset *set = is_object(row) ? daemonset_of(text_at(row, "metadata", "uid")) : NULL;
    if (before && before != set && same_text(text_at(before->facts, "key"), key))
        set_facts(before, jv_null());
    if (set && *set->uid) {
        scoped jv facts = facts_of(key, row);
        map_add(&by_key, key)->value = set;
        set->all_updated =
            number_at(row, "status", "updatedNumberScheduled") >= number_at(row, "status", "currentNumberScheduled");
        set_facts(set, facts);
    }
}

static jv live_facts(struct span row)
{
    struct span spec = json_field(row, "spec");
    scoped jv template = json_at(spec, "template"), strategy = json_at(spec, "updateStrategy");
    scoped jv annotations = json_at(json_field(row, "metadata"), "annotations");
    jv own = placement_of(peek(template, "spec"));
    if (!is_offline()) /* In a cluster that is made up from files, all tolerations are as they were rendered. */
        put(&own, annotation_value(annotations, OWN_TOLERATIONS_ANNOTATION), "tolerations");
    return object_of("fingerprint", template_fingerprint(template), "hash", copy_at(annotations, TEMPLATE_ANNOTATION),
                     "version", template_version(template), "spec", placement_of(peek(template, "spec")), "own", own,
                     "onDelete", jv_bool(same_text(text_at(strategy, "type"), "OnDelete")), "nextSelector",
                     annotation_value(annotations, NEXT_SELECTOR_ANNOTATION));
}

static void read_live(const char *key, jv *changed)
{
    struct daemonset *set = daemonset_by_key(key);
    struct span row = table_text(table("live"), key);
    if (!set)
        return;
    scoped jv live = row.at ? live_facts(row) : jv_null();
    if (same(live, set->live))
        return;
    value_replace(&set->live, value_take(&live));
    daemonset_touch(set);
    push(changed, jv_string(key));
}

static void read_revision(const char *uid)
{
    struct daemonset *set = daemonset_of(uid);
    value_replace(&set->revisions, table_get(table("revision"), uid));
    set->revision = name_hash(text_at(set->revisions, "hash"));
    daemonset_touch(set);
    daemonset_release(set);
}

jv daemonsets_update(void)
{
    jv changed = jv_array();
    each_change (it, table("object"))
        if (starts_with(it->key, "DaemonSet/"))
            read_object(it->key);
    each_change (it, table("live"))
        if (starts_with(it->key, "DaemonSet/"))
            read_live(it->key, &changed);
    each_change (it, table("revision"))
        read_revision(it->key);
    return changed;
}

void daemonsets_forget(void)
{
    map_clear(&by_key, NULL);
    map_clear(&by_uid, daemonset_free);
}

const char *daemonset_revision_name(const struct daemonset *set, uint64_t revision)
{
    each_field (name, template, peek(set->revisions, "templates"))
        if (name_hash(text_of(name)) == revision)
            return text_of(name);
    return "";
}

jv daemonset_template(const struct daemonset *set, uint64_t revision)
{
    return peek(set->revisions, "templates", daemonset_revision_name(set, revision));
}

bool daemonset_caught_up(const struct daemonset *set)
{
    jv newest = peek(daemonset_template(set, set->revision), "fingerprint"), present = peek(set->live, "fingerprint");
    return true_at(set->facts, "settled") && set->revision &&
           (is_null(newest) || is_null(present) || same(newest, present));
}

bool daemonset_abandoned(const struct daemonset *set)
{
    return is_object(set->facts) && is_null(peek(set->facts, "owner"));
}
