#include "reconciler/repair/repair-view.h"

#include <math.h>
#include <stdlib.h>

#include "common/base/buffer.h"
#include "common/format/placement.h"
#include "common/stage/object.h"
#include "reconciler/health/health.h"
#include "reconciler/health/vendors.h"
#include "reconciler/nodes/annotations.h"
#include "reconciler/nodes/holder.h"
#include "reconciler/repair/repairer.h"

/* The code that empties a node takes its rules from a rollout. So this has a stand-in, with only a key and a policy,
 * for each driver's resource, and one for each family's nodes that have no driver. */
static struct map rules;

static void rules_free(void *value)
{
    policy_free(&((struct rollout *)value)->policy);
    free(value);
}

void repair_rules_forget(void)
{
    map_clear(&rules, rules_free);
}

/* A repair goes by the driver's upgrade policy also while its upgrades are off. */
static struct rollout *rules_of(const struct rollout *driver, const char *vendor)
{
    scoped jv key = driver ? jv_string_fmt("repairs of %s", driver->key) : jv_string_fmt("repairs of %s", vendor);
    scoped jv source = driver && is_object(driver->policy.source) ? jv_copy(driver->policy.source) : jv_object();
    put(&source, jv_true(), "enabled");
    struct entry *entry = map_add(&rules, text_of(key));
    struct rollout *rollout = entry->value;
    if (rollout && same(rollout->policy.source, source))
        return rollout;
    if (rollout)
        policy_free(&rollout->policy);
    else
        rollout = entry->value = allocate(sizeof *rollout);
    rollout->key = entry->key;
    policy_read(&rollout->policy, source);
    return rollout;
}

static bool is_due(jv signal, double now)
{
    return now >= number_at(signal, "since") + number_at(signal, "for");
}

static bool is_fault(jv signal, jv history, double now)
{
    return rung_named(text_at(signal, "action")) && !history_dismisses(history, signal, now);
}

jv gravest_fault(jv signals, jv history, double now)
{
    jv found = jv_null();
    each_item (signal, signals)
        if (is_fault(signal, history, now) && (is_null(found) || (is_due(signal, now) && !is_due(found, now))))
            found = signal;
    return found;
}

/* A node whose repair has begun may offer no device for a while. */
static const char *vendor_of(const struct node *node, jv notes)
{
    const char *vendor = health_family(node->name);
    jv noted = peek(repairer_health(text_at(notes, "family")), "name");
    return is_string(noted) ? text_of(noted) : vendor;
}

static enum rung requested_in(jv row)
{
    const char *value = text_at(row, "annotations", REPAIR_REQUESTED);
    return same_text(value, "true") ? RUNG_RESTART : rung_named(value);
}

static void take_node(struct repair_view *view, struct node *node, jv row, double now)
{
    bool reboots = rung_named(text_at(view->notes, "action")) == RUNG_REBOOT ||
                   (!size_of(view->notes) && view->policy && repair_first_rung(view) == RUNG_REBOOT);
    const struct family *repairer = repairer_for(view->vendor, reboots);
    const char *holder = holder_of(row);
    scoped jv object = object_of("metadata", jv_copy(row));
    view->node = (struct node_view){
        .node = node,
        .family = repairer,
        .row = jv_copy(row),
        .placement = jv_null(),
        .rollout = rules_of(view->driver.rollout, view->vendor),
        .now = now,
        .state = family_state(repairer, row),
        .cordoned = true_at(row, "unschedulable"),
        .not_ready = true_at(row, "notReady"),
        .skipped = view->driver.skipped,
        .node_paused = object_paused(object),
        .paused_by = view->driver.paused_by,
        .other_holder = same_text(holder, REPAIR_HOLDER) ? NULL : holder,
        .driver = {.for_guests = view->driver.driver.for_guests},
        .work = {.due = true, .may_evict = true, .managed = true},
    };
}

bool repair_view_take(struct repair_view *view, struct node *node, jv row, double now)
{
    scoped jv notes = annotation_value(peek(row, "annotations"), REPAIR_NOTES);
    const char *vendor = node->class ? vendor_of(node, notes) : NULL;
    const struct family *family = vendor ? family_named(vendor) : NULL;
    const struct family *repairer = vendor ? repairer_for(vendor, false) : NULL;
    if (!repairer || !repairer->synced || (family && !family->synced) || !policies_known())
        return false;
    const struct maintenance_policy *policy = node->policy && node->policy->spec.repair.enabled ? node->policy : NULL;
    *view = (struct repair_view){
        .driver = {.row = jv_null(), .placement = jv_null()},
        .vendor = vendor,
        .policy = policy,
        .signals = health_signals(node->name, row, policy ? policy->spec.repair.signals : jv_null()),
        .history = history_of(row),
        .requested = requested_in(row),
        .notes = is_object(notes) && *text_at(row, "labels", REPAIR_LABEL) ? value_take(&notes) : jv_object(),
    };
    view->fault = gravest_fault(view->signals, view->history, now);
    view->is_due = is_object(view->fault) && is_due(view->fault, now);
    view->node.now = now;
    if (family)
        view_take(&view->driver, node, row, family, now);
    take_node(view, node, row, now);
    return true;
}

void repair_view_free(struct repair_view *view)
{
    view_free(&view->node);
    view_free(&view->driver);
    jv_free(JV_ARRAY(view->signals, view->history, view->notes));
}

/* A person who asks for a rung knows what was tried. */
enum rung repair_first_rung(const struct repair_view *view)
{
    if (view->requested)
        return rung_allowed(&view->policy->spec.repair, view->requested);
    enum rung named = rung_named(text_at(view->fault, "action")),
              next = history_next_rung(view->history, view->node.now);
    return rung_allowed(&view->policy->spec.repair, named > next ? named : next);
}

double repair_next_due(const struct repair_view *view)
{
    double earliest = INFINITY;
    each_item (signal, view->signals)
        if (is_fault(signal, view->history, view->node.now) && !is_due(signal, view->node.now))
            earliest = fmin(earliest, number_at(signal, "since") + number_at(signal, "for"));
    return isfinite(earliest) ? earliest : 0;
}
