#include "reconciler/apply/intake.h"

#include "common/base/fingerprint.h"
#include "common/stage/object.h"
#include "common/stage/table.h"
#include "reconciler/apply/candidate.h"
#include "reconciler/apply/inventory.h"
#include "reconciler/apply/writer.h"

#include <stdlib.h>
#include <string.h>

static struct map owners_by_key;

static void mark_all_due(struct owner *owner)
{
    map_add(&due_owners, owner->uid);
    each_entry (key, &owner->targets)
        target_mark_due(map_get(&targets, key->key));
}

static void unlink_if_unrelated(struct managed_object *target, struct owner *owner)
{
    if (!map_find(&target->desired_by, owner->uid) && !has_text(target->owners, owner->uid))
        map_remove(&owner->targets, target->key);
}

static struct desired_object *add_desired(struct owner *owner, const char *key, const char *part, struct span text)
{
    struct managed_object *target = target_of(key);
    struct entry *entry = map_add(&target->desired_by, owner->uid);
    struct desired_object *desired = entry->value;
    uint64_t fingerprint = fingerprint_bytes(text.at, text.length) ^ fingerprint_bytes(part, strlen(part));
    if (desired && !desired->stale)
        return desired; /* If two parts make the same object, the first one counts. */
    if (!desired || desired->fingerprint != fingerprint) {
        desired = entry->value = desired ? desired : allocate(sizeof *desired);
        free(desired->part);
        free(desired->text);
        *desired = (struct desired_object){.owner = owner,
                                           .part = copy_text(part),
                                           .text = text.at ? copy_bytes(text.at, text.length) : NULL,
                                           .fingerprint = fingerprint};
        map_add(&owner->targets, key);
        writer_clear_failures(target);
        target_mark_due(target);
    }
    desired->stale = false;
    return desired;
}

static void mark_desired_stale(struct owner *owner, bool only_derived)
{
    each_entry (key, &owner->targets) {
        struct desired_object *desired =
            map_get(&((struct managed_object *)map_get(&targets, key->key))->desired_by, owner->uid);
        if (desired && (desired->derived || !only_derived))
            desired->stale = true;
    }
}

static void drop_stale_desired(struct owner *owner)
{
    each_entry (key, &owner->targets) {
        struct managed_object *target = map_get(&targets, key->key);
        struct desired_object *desired = map_get(&target->desired_by, owner->uid);
        if (!desired || !desired->stale)
            continue;
        target_mark_due(target);
        map_add(&due_owners, owner->uid);
        free(desired->part);
        free(desired->text);
        free(map_remove(&target->desired_by, owner->uid));
        writer_clear_failures(target);
        unlink_if_unrelated(target, owner);
    }
}

/* Adds the siblings that the `retention` rows ask for beside the owner's DaemonSets. */
static void add_candidates(struct owner *owner)
{
    each_entry (row, &owner->targets) {
        const struct managed_object *target =
            table_has(table("retention"), row->key) ? map_get(&targets, row->key) : NULL;
        const struct desired_object *rendered = target ? map_get(&target->desired_by, owner->uid) : NULL;
        if (!rendered || rendered->stale)
            continue;
        scoped jv sibling = candidate_of(row->key, rendered->text);
        if (is_null(sibling))
            continue;
        scoped jv key = object_key(sibling), text = json_text(sibling);
        add_desired(owner, text_of(key), rendered->part, span_of_string(text))->derived = true;
    }
}

/* Only each object's kind and metadata are parsed, because a row can be large and most of it seldom changes. */
static void read_part(struct owner *owner, struct span part, jv *faults)
{
    scoped jv name = json_at(part, "name");
    scoped jv fault = json_at(part, "fault");
    struct span objects = json_field(part, "objects");
    if (is_object(fault)) {
        put(&fault, jv_copy(name), "part");
        push(faults, value_take(&fault));
    }
    for (struct span none, text; json_next(&objects, &none, &text);) {
        scoped jv head = object_of("kind", json_at(text, "kind"), "metadata", json_at(text, "metadata"));
        scoped jv key = object_key(head);
        add_desired(owner, text_of(key), text_of(name), text);
    }
}

static void read_resource(struct owner *owner)
{
    scoped jv metadata = json_at(table_text(table("object"), owner->key), "metadata");
    bool deleting = is_string(peek(metadata, "deletionTimestamp")), has_finalizers = true;
    jv finalizers = peek(owner->plan, "finalizers");
    each_field (name, wanted, finalizers)
        has_finalizers &= !is_true(wanted) || has_text(peek(metadata, "finalizers"), text_of(name));
    if (deleting != owner->deleting || has_finalizers != owner->has_finalizers)
        mark_all_due(owner);
    owner->deleting = deleting;
    owner->has_finalizers = has_finalizers;
    owner->uid_is_synthetic = true_at(metadata, "uidMadeUp");
}

static void read_row(struct owner *owner, struct span row)
{
    scoped jv plan = jv_object();
    scoped jv faults = jv_array();
    struct span rest = row, parts = json_field(row, "parts");
    for (struct span field, text; json_next(&rest, &field, &text);) {
        if (!span_is(field, "parts"))
            plan = jv_object_set(plan, jv_string_sized(field.at, (int)field.length), json_parse(text.at, text.length));
    }
    mark_desired_stale(owner, false);
    for (struct span none, part; json_next(&parts, &none, &part);)
        read_part(owner, part, &faults);
    scoped jv family = table_get(table("family"), text_at(plan, "family"));
    scoped jv namespace_name = jv_string_fmt("Namespace/%s", text_at(family, "namespace"));
    if (size_of(peek(plan, "namespaceLabels")))
        add_desired(owner, text_of(namespace_name), "", (struct span){0});
    if (size_of(peek(plan, "finalizers")) + size_of(peek(plan, "annotations")))
        add_desired(owner, owner->key, "", (struct span){0});
    add_candidates(owner);
    drop_stale_desired(owner);
    put(&plan, value_take(&faults), "faults");
    /* A new generation alone is no reason to compare the objects again, so it must not count as a difference. */
    put(&owner->plan, copy_at(plan, "generation"), "generation");
    if (!same(plan, owner->plan))
        mark_all_due(owner);
    value_replace(&owner->plan, value_take(&plan));
    map_add(&due_owners, owner->uid);
    read_resource(owner);
}

static void on_desired_row(const char *key)
{
    struct span row = table_text(table("desired"), key);
    scoped jv uid = json_at(row, "uid");
    struct owner *owner = map_get(&owners_by_key, key);
    if (owner && !same_text(owner->uid, text_of(uid))) {
        mark_all_due(owner);
        mark_desired_stale(owner, false);
        drop_stale_desired(owner);
        value_replace(&owner->plan, jv_null());
        free(owner->key);
        owner->key = NULL;
        map_remove(&owners_by_key, key);
        table_put(table("outcome"), key, jv_null());
    }
    if (!is_string(uid))
        return;
    owner = map_add(&owners_by_key, key)->value = owner_of(text_of(uid));
    free(owner->key);
    owner->key = copy_text(key);
    read_row(owner, row);
}

static void on_live_row(const char *key)
{
    bool exists = table_has(table("live"), key);
    if (!exists && !map_find(&targets, key))
        return;
    struct managed_object *target = target_of(key);
    scoped jv references = json_at(json_field(table_text(table("live"), key), "metadata"), "ownerReferences");
    target_mark_owners_due(target);
    scoped jv before = value_take(&target->owners);
    each_item (reference, references) {
        push(&target->owners, jv_string(text_at(reference, "uid")));
        map_add(&owner_of(text_at(reference, "uid"))->targets, key);
    }
    each_item (uid, before)
        unlink_if_unrelated(target, owner_of(text_of(uid)));
    target->vanished = !exists && target->desired_by.count;
    map_add(&due_targets, key);
    target_mark_owners_due(target);
}

static void on_object_row(const char *key)
{
    struct owner *owner = map_get(&owners_by_key, key);
    struct managed_object *target = map_get(&targets, key);
    if (owner)
        read_resource(owner);
    /* Most changes are to a workload's status, which is not in its `live` row and decides nothing. */
    if (target && (writer_on_object_row(target) || !table_has(table("live"), key)))
        target_mark_due(target);
}

static void on_retention_row(const char *key)
{
    struct managed_object *target = map_get(&targets, key);
    const struct desired_object *desired = target ? target_desired(target) : NULL;
    if (target)
        target_mark_due(target);
    if (!desired || desired->derived)
        return;
    struct owner *owner = desired->owner;
    mark_desired_stale(owner, true);
    add_candidates(owner);
    drop_stale_desired(owner);
    each_entry (it, &owner->targets) { /* What only the proven driver needed may go once that has gone. */
        struct managed_object *other = map_get(&targets, it->key);
        if (!other->desired_by.count)
            target_mark_due(other);
    }
}

void intake_on_commit(void)
{
    each_change (row, table("desired"))
        on_desired_row(row->key);
    each_change (row, table("live"))
        on_live_row(row->key);
    each_change (row, table("object"))
        on_object_row(row->key);
    each_change (row, table("retention"))
        on_retention_row(row->key);
}
