#include "reconciler/apply/inventory.h"

#include "common/stage/object.h"
#include "common/stage/table.h"

#include <stdlib.h>
#include <string.h>

struct map owners, targets;
struct map due_targets, due_owners;

struct owner *owner_of(const char *uid)
{
    struct entry *entry = map_add(&owners, uid);
    if (!entry->value)
        *(struct owner *)(entry->value = allocate(sizeof(struct owner))) =
            (struct owner){.uid = entry->key, .plan = jv_null()};
    return entry->value;
}

struct managed_object *target_of(const char *key)
{
    struct entry *entry = map_add(&targets, key);
    if (!entry->value) {
        struct managed_object *target = entry->value = allocate(sizeof *target);
        *target =
            (struct managed_object){.key = entry->key, .owners = jv_null(), .error = jv_null(), .answer = jv_null()};
    }
    return entry->value;
}

void target_mark_owners_due(const struct managed_object *target)
{
    each_entry (desired, &target->desired_by)
        map_add(&due_owners, desired->key);
    each_item (uid, target->owners)
        map_add(&due_owners, text_of(uid));
}

void target_set_state(struct managed_object *target, enum sync_state state)
{
    target->sync_state = state;
    target_mark_owners_due(target);
}

/* An object that all resources share is made due by each of them, and must not visit all the others each time. */
void target_mark_due(struct managed_object *target)
{
    if (map_find(&due_targets, target->key))
        return;
    map_add(&due_targets, target->key);
    target_mark_owners_due(target);
}

const struct desired_object *target_desired(const struct managed_object *target)
{
    const struct desired_object *first = NULL;
    each_entry (entry, &target->desired_by) {
        const struct desired_object *desired = entry->value;
        if (!first || strcmp(desired->owner->key, first->owner->key) < 0)
            first = desired;
    }
    return first;
}

bool owner_keeps(const struct owner *owner, const char *key)
{
    scoped jv parts = key_parts(key);
    return has_text(peek(owner->plan, "keep"), key) || has_text(peek(owner->plan, "keep"), text_at(parts, "kind"));
}

void target_release(struct managed_object *target)
{
    if (target->desired_by.count || size_of(target->owners) || target->pending || table_has(table("live"), target->key))
        return;
    /* An object that was just written stays until the watcher shows it, so that it is not written twice. */
    if (is_object(peek(target->answer, "object")))
        return;
    timer_cancel(&target->timer);
    jv_free(target->owners);
    jv_free(target->error);
    jv_free(target->answer);
    map_remove(&due_targets, target->key);
    free(map_remove(&targets, target->key));
}

void owner_release(struct owner *owner)
{
    if (!owner->key && !owner->targets.count && !owner->pending_prerequisites)
        free(map_remove(&owners, owner->uid));
}
