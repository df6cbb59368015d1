#include "reconciler/apply/objects.h"

#include "common/base/fingerprint.h"
#include "common/program/log.h"
#include "common/stage/object.h"
#include "common/stage/stage.h"
#include "reconciler/apply/decide.h"
#include "reconciler/apply/edit-conflicts.h"
#include "reconciler/apply/intake.h"
#include "reconciler/apply/outcome.h"
#include "reconciler/apply/writer.h"

#include <string.h>

enum { MOST_IN_FLIGHT = 16 };

static struct map without_lease;

/* A RoleBinding needs its Role, and a workload's pods need their ServiceAccount and ConfigMaps. */
static bool has_prerequisites(const char *key)
{
    size_t kind = strcspn(key, "/");
    return is_workload(key) || (kind > 7 && starts_with(key + kind - 7, "Binding"));
}

static void make_due(const char *key)
{
    if (map_find(&targets, key))
        map_add(&due_targets, key);
}

static void send_request(struct managed_object *target, const struct decision *decision, const char *family)
{
    if (decision->undoes && !target->failures) {
        bool is_whole = false;
        scoped jv live = writer_current(target, &is_whole);
        edit_conflict_send_event(family, live, edit_conflict_count(target->key));
    }
    writer_send(target, family, decision->request, has_prerequisites(target->key) ? NULL : decision->owner);
}

static enum sync_state act_on(struct managed_object *target, const struct decision *decision)
{
    struct owner *owner = decision->owner;
    const char *family = text_at(owner->plan, "family");
    if (owner->uid_is_synthetic) {
        if (is_null(target->error) && same_text(owner->targets.first->key, target->key))
            log_line("%s is only in a file, so nothing can belong to it; apply it with kubectl first", owner->key);
        value_replace(&target->error, jv_string("its resource is not in the cluster"));
        stage_refuse();
        return FAILED;
    }
    if (target->futile_request == fingerprint_value(decision->request))
        return is_null(target->error) ? SETTLED : FAILED;
    if (decision->undoes && edit_conflict_delays(target->key, make_due))
        return CONTESTED;
    if (!family_may_write(family))
        map_add(&without_lease, target->key);
    else if (!stage_on_bus() && !target->was_read) /* Input from a pipe may be old, so the object is read first. */
        writer_reread(target);
    else if (target->vanished && target->desired_by.count && !owner->deleting)
        writer_confirm_owner(target, owner);
    else
        send_request(target, decision, family);
    return is_null(target->error) ? PENDING : FAILED;
}

static void reconcile(struct managed_object *target)
{
    struct decision decision = decide(target);
    if (option_on("dry-run"))
        table_put(table("change"), target->key, decision.change);
    if (is_null(decision.request))
        writer_clear_failures(target);
    else
        decision.sync_state = option_on("dry-run") ? SETTLED : act_on(target, &decision);
    target_set_state(target, decision.sync_state);
    jv_free(decision.request);
    jv_free(decision.change);
    target_release(target);
}

/* Comparing a workload takes a while. So after each one this returns to the loop, which lets its request leave. */
static void reconcile_due(bool with_prerequisites)
{
    static struct timer next_turn;
    each_entry (due, &due_targets) {
        if (writer_in_flight() >= MOST_IN_FLIGHT)
            return;
        struct managed_object *target = map_get(&targets, due->key);
        const struct desired_object *desired = with_prerequisites ? target_desired(target) : NULL;
        if (has_prerequisites(due->key) != with_prerequisites || (desired && desired->owner->pending_prerequisites))
            continue;
        map_remove(&due_targets, due->key);
        size_t in_flight = writer_in_flight();
        if (!writer_is_busy(target))
            reconcile(target);
        else
            target_set_state(target, is_null(target->error) ? PENDING : FAILED);
        if (writer_in_flight() > in_flight && is_workload(target->key)) {
            timer_set(&next_turn, 0);
            return;
        }
    }
}

/* A resource that is being deleted may lose its finalizer once its objects are gone, so it is due whenever they
 * change. */
static void wake_finalizers(void)
{
    each_entry (due, &due_owners) {
        const struct owner *owner = map_get(&owners, due->key);
        if (owner && owner->deleting && owner->key && map_find(&targets, owner->key))
            map_add(&due_targets, owner->key);
    }
}

void objects_on_commit(void)
{
    intake_on_commit();
    wake_finalizers();
    if (table("lease")->changes.count + table("family")->changes.count > 0) {
        each_entry (waiting, &without_lease) {
            if (map_find(&targets, waiting->key))
                map_add(&due_targets, waiting->key);
        }
        map_clear(&without_lease, NULL);
    }
    each_entry (due, &due_targets)
        ((struct managed_object *)map_get(&targets, due->key))->was_read = false;
}

void objects_on_turn(void)
{
    reconcile_due(false);
    reconcile_due(true);
    each_entry (due, &due_owners) {
        struct owner *owner = map_get(&owners, due->key);
        if (owner && owner->key)
            outcome_publish(owner);
        else if (owner)
            owner_release(owner);
    }
    map_clear(&due_owners, NULL);
}

jv object_as_rendered(const char *key)
{
    const struct managed_object *target = map_get(&targets, key);
    if (!target || !target->desired_by.count)
        return jv_false();
    if (target->sync_state == FAILED)
        return jv_string_fmt("%s cannot be written: %s", key, text_of(target->error));
    if (target->sync_state == FOREIGN)
        return jv_string_fmt("%s belongs to someone else", key);
    return jv_bool(target->sync_state == SETTLED && !map_find(&due_targets, key) && !writer_is_busy(target) &&
                   (is_null(target->answer) || !stage_on_bus()) && table_has(table("live"), key));
}

bool objects_busy(void)
{
    each_entry (entry, &targets) {
        if (writer_is_busy(entry->value))
            return true;
    }
    return due_targets.count;
}
