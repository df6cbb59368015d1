#include "reconciler/apply/outcome.h"

#include "common/stage/table.h"
#include "reconciler/apply/candidate.h"
#include "reconciler/apply/edit-conflicts.h"

bool is_workload(const char *key)
{
    return starts_with(key, "DaemonSet/") || starts_with(key, "Deployment/");
}

static jv workload_of(const struct managed_object *target, const struct desired_object *desired)
{
    scoped jv metadata = is_null(target->answer) ? json_at(table_text(table("object"), target->key), "metadata")
                                                 : copy_at(target->answer, "object", "metadata");
    jv workload = object_of("part", jv_string(desired->part));
    if (is_object(metadata)) {
        put(&workload, copy_at(metadata, "uid"), "uid");
        put(&workload, copy_at(metadata, "generation"), "generation");
    }
    return workload;
}

static jv edit_conflict_warning(const char *key)
{
    scoped jv live = table_get(table("live"), key);
    return object_of("cause", edit_conflict_message(live, true), "fix",
                     jv_string("stop that controller, or make its change in the resource or with an overlay"));
}

void outcome_publish(const struct owner *owner)
{
    static const char *const lists[] = {
        [PAUSED] = "paused", [FOREIGN] = "foreign", [REMOVING] = "removing", [CONTESTED] = NULL};
    int pending = 0;
    scoped jv row = object_of("uid", jv_string(owner->uid), "generation", copy_at(owner->plan, "generation"), "faults",
                              copy_at(owner->plan, "faults"), "workloads", jv_object());
    scoped jv warnings = copy_at(owner->plan, "warnings");
    scoped jv keys = map_sorted_keys(&owner->targets);
    each_item (key, keys) {
        const struct managed_object *target = map_get(&targets, text_of(key));
        const struct desired_object *desired = map_get(&target->desired_by, owner->uid);
        if (desired && is_workload(target->key) && !owner_keeps(owner, target->key))
            put(&row, workload_of(target, desired), "workloads", target->key);
        if (desired && is_workload(target->key) && keeps_proven(target->key))
            push_at(&row, "proven", jv_copy(key));
        if (target->sync_state == FAILED)
            push_at(&row, "errors",
                    object_of("object", jv_copy(key), "part", jv_string(desired ? desired->part : ""), "message",
                              jv_copy(target->error)));
        else if (target->sync_state == PENDING || map_find(&due_targets, target->key))
            pending++;
        else if (target->sync_state == CONTESTED)
            push(&warnings, edit_conflict_warning(target->key));
        else if (lists[target->sync_state])
            push_at(&row, lists[target->sync_state], jv_copy(key));
    }
    if (is_object(peek(owner->plan, "variants")))
        put(&row, copy_at(owner->plan, "variants"), "variants");
    put(&row, jv_number(pending), "pending");
    if (true_at(owner->plan, "paused"))
        put(&row, jv_true(), "paused");
    if (size_of(warnings))
        put(&row, value_take(&warnings), "warnings");
    table_put(table("outcome"), owner->key, row);
}
