#include "reconciler/repair/repairs.h"

#include "common/stage/table.h"
#include "reconciler/health/health.h"
#include "reconciler/nodes/annotations.h"
#include "reconciler/nodes/eviction-forecast.h"
#include "reconciler/repair/plugin-pods.h"
#include "reconciler/repair/queue.h"
#include "reconciler/repair/repairer.h"
#include "reconciler/repair/states.h"

static struct map changed; /* These nodes' signals may have changed in this commit. */

static bool any_policy_repairs(void)
{
    each_policy (policy)
        if (policy->spec.repair.enabled)
            return true;
    return false;
}

static bool is_under_repair(const char *node)
{
    return json_field(json_field(table_text(table("node"), node), "labels"), REPAIR_LABEL).at;
}

static void touch_if_repaired(const char *name)
{
    struct node *node = map_get(&fleet_nodes, name);
    if (node && is_under_repair(name))
        fleet_touch(node);
}

static void note_change(const char *name)
{
    struct node *node = map_get(&fleet_nodes, name);
    map_add(&changed, name);
    if (node && node->policy)
        fleet_touch(node);
}

/* Most nodes have none, and this tells so for far less than a view costs. */
static bool has_signals(const char *name, const struct node *node)
{
    if (!health_may_have_signals(name))
        return false;
    scoped jv row = table_get(table("node"), name);
    scoped jv signals = health_signals(name, row, node && node->policy ? node->policy->spec.repair.signals : jv_null());
    return size_of(signals);
}

static void count_node(struct node *node, bool counts, double now)
{
    bool is_repaired = is_under_repair(node->name);
    bool needs_view = counts || is_repaired || (node->policy && has_signals(node->name, node));
    scoped jv row = needs_view ? table_get(table("node"), node->name) : jv_null();
    struct repair_view view;
    bool is_seen = is_object(row) && repair_view_take(&view, node, row, now);
    value_replace(&node->fault, is_seen && node->policy ? jv_copy(view.fault) : jv_null());
    queue_count(node, is_seen && (counts || is_repaired) ? &view : NULL);
    if (is_seen)
        repair_view_free(&view);
}

void repairs_read(double now)
{
    health_update(note_change);
    plugin_pods_update(touch_if_repaired);
    if (repairers_update() && policies)
        fleet_touch_all();
    bool counts = any_policy_repairs();
    each_entry (it, &fleet_touched)
        count_node(it->value, counts, now);
}

jv repairs_step(struct node *node, jv row, double now, double *due)
{
    struct repair_view view;
    bool is_concerned = is_object(node->fault) || !LIST_EMPTY(&node->tasks) || *text_at(row, "labels", REPAIR_LABEL) ||
                        queue_has_granted(node);
    if (!is_concerned || !repair_view_take(&view, node, row, now))
        return jv_null();
    jv step = repair_step_of(&view, due);
    repair_view_free(&view);
    return step;
}

static const char *shown_state(const struct repair_view *view, jv waits)
{
    static const char *const names[STATE_UNKNOWN + 1] = {
        [STATE_JOBS] = "Evicting",      [STATE_EVICTION] = "Evicting",     [STATE_DRAIN] = "Evicting",
        [STATE_RESTART] = "Restarting", [STATE_VALIDATION] = "Validating", [STATE_UNCORDON] = "Quiet",
        [STATE_FAILED] = "Held",
    };
    enum state state = view->node.state;
    if (state == STATE_RESTART && rung_named(text_at(view->notes, "action")) == RUNG_REBOOT)
        return "Rebooting";
    if (state == STATE_UNCORDON && is_among(text_at(waits, "for"), "test task"))
        return "Testing";
    return names[state] ? names[state] : "Pending";
}

static jv repair_of(const struct repair_view *view)
{
    jv repair = size_of(view->history) ? object_of("history", jv_copy(view->history)) : jv_null();
    bool has_begun = view->node.state > STATE_CORDON;
    if (view->policy && is_null(view->fault) && is_object(gravest_fault(view->signals, jv_null(), view->node.now)))
        put(&repair, jv_true(), "dismissed");
    if (!view->policy || !(view->node.state != STATE_NONE || repair_is_wanted(view)))
        return repair;
    scoped jv waits =
        has_begun ? json_at(table_text(table("step"), view->node.node->name), "waits") : repair_wait(view);
    if (is_null(waits) && has_begun)
        waits = repair_standstill(view);
    put(&repair, jv_string(view->policy->name), "policy");
    put(&repair, has_begun ? copy_at(view->notes, "action") : jv_string(rung_name(repair_first_rung(view))), "action");
    put(&repair, jv_string(shown_state(view, waits)), "state");
    if (is_object(waits))
        put(&repair, value_take(&waits), "waits");
    return repair;
}

/* A request that nobody will act on must not pass in silence. */
static void note_idle_request(jv *signals, const struct repair_view *view)
{
    const char *value = text_at(view->node.row, "annotations", REPAIR_REQUESTED);
    if (!*value || (view->policy && view->requested))
        return;
    push(signals,
         object_of("name", jv_string("RepairRequested"), "family", jv_string(view->vendor), "kind",
                   jv_string("request"), "action", jv_string("Note"), "for", jv_number(0), "cause",
                   jv_string(view->policy ? "its annotation " REPAIR_REQUESTED " is not true, Restart, Reboot or Hold"
                                          : "it has the annotation " REPAIR_REQUESTED
                                            ", but no MaintenancePolicy with spec.repair has the node")));
}

static void publish_node(const char *name, double now)
{
    struct node *node = map_get(&fleet_nodes, name);
    struct span text = table_text(table("node"), name);
    bool has_notes = span_mentions(text, "\"rigger/repair");
    if (!has_notes && !has_signals(name, node)) {
        table_put(table("health"), name, jv_null());
        return;
    }
    scoped jv row = json_value(text), signals = jv_null(), repair = jv_null();
    struct repair_view view;
    if (node && (node->policy || has_notes) && is_object(row) && repair_view_take(&view, node, row, now)) {
        signals = jv_copy(view.signals);
        note_idle_request(&signals, &view);
        repair = repair_of(&view);
        repair_view_free(&view);
    } else {
        signals = health_signals(name, row, jv_null());
    }
    scoped jv health = size_of(signals) || is_object(repair) ? object_of("signals", value_take(&signals)) : jv_null();
    if (is_object(repair))
        put(&health, value_take(&repair), "repair");
    table_put(table("health"), name, health);
}

void repairs_publish(double now)
{
    each_entry (it, &fleet_touched) {
        const struct node *node = it->value;
        if (is_object(node->fault) || table_has(table("health"), it->key) || node->policy)
            map_add(&changed, it->key);
    }
    each_entry (it, &changed)
        publish_node(it->key, now);
    map_clear(&changed, NULL);
}

static jv forecast_of(const struct repair_view *view)
{
    const struct node_view *node = &view->node;
    bool has_begun = node->state > STATE_CORDON && node->state <= STATE_RESTART && !true_at(view->notes, "started");
    if (!view->policy || !(has_begun || node->state == STATE_CORDON || repair_is_wanted(view)))
        return jv_null();
    jv row = object_of("family", jv_string(view->vendor), "node", jv_string(node->node->name), "rollout",
                       copy_at(view->driver.placement, "upgrade"), "reason", jv_string("repair"), "flow",
                       jv_string("full"), "policy", jv_copy(view->policy->key), "action",
                       has_begun ? copy_at(view->notes, "action") : jv_string(rung_name(repair_first_rung(view))),
                       "signal", is_object(view->fault) ? copy_at(view->fault, "name") : jv_string("a request"),
                       "podsKnown", jv_bool(node->family->offline || fleet_sees_pods(node->node)));
    foresee_emptying(&row, node);
    scoped jv wait = node->state == STATE_NONE ? repair_wait(view) : jv_null();
    if (is_null(wait) || is_among(text_at(wait, "for"), "duration slot holder")) {
        put(&row, jv_number(1), "wave");
    } else {
        put(&row, jv_string_fmt("the wait for %s", text_at(wait, "cause")), "held");
        put(&row, copy_at(wait, "fix"), "fix");
    }
    return row;
}

void repairs_forecast(double now)
{
    map_clear(&changed, NULL);
    each_entry (it, &fleet_nodes) {
        struct node *node = it->value;
        scoped jv row =
            node->policy && node->policy->spec.repair.enabled ? table_get(table("node"), it->key) : jv_null();
        struct repair_view view;
        if (is_null(row) || !repair_view_take(&view, node, row, now))
            continue;
        scoped jv forecast = forecast_of(&view);
        scoped jv key =
            table_has(table("forecast"), it->key) ? jv_string_fmt("%s/repair", it->key) : jv_string(it->key);
        table_put(table("forecast"), text_of(key), forecast);
        repair_view_free(&view);
    }
}

void repairs_forget(void)
{
    map_clear(&changed, NULL);
    queue_forget();
    repair_rules_forget();
    repairers_forget();
    plugin_pods_forget();
    health_forget();
}
