#include "reconciler/nodes/progress.h"

#include "common/stage/object.h"
#include "common/stage/table.h"
#include "reconciler/nodes/budget.h"
#include "reconciler/nodes/order.h"
#include "reconciler/nodes/phrases.h"
#include "reconciler/nodes/policy-status.h"
#include "reconciler/nodes/strategy.h"
#include "reconciler/nodes/view.h"

enum { DRIVERLESS_SHOWN = 50, HOLDERS_SHOWN = 3, WAITING_SHOWN = 5, WAITING_IN_MESSAGE = 3 };

static jv driverless_causes; /* By node and rollout. A cause holds until its node is touched. */

static void add_members(jv *names, const struct rollout *rollout, enum node_list list, int most)
{
    for (int i = 0; i < rollout_list_size(rollout, list) && size_of(*names) < most; i++)
        push(names, jv_string(rollout_list_member(rollout, list, i)));
}

static jv blocked_by(const char *what, const char *format, jv names, int count, jv fix)
{
    scoped jv list = name_list(names, count);
    return object_of("for", jv_string(what), "cause", jv_string_fmt(format, text_of(list)), "fix", jv_copy(fix),
                     "nodes", jv_copy(names));
}

static jv blocked_by_failure(const struct rollout *rollout)
{
    scoped jv names = jv_array();
    add_members(&names, rollout, LIST_FAILED, HOLDERS_SHOWN);
    add_members(&names, rollout, LIST_STRANDED, HOLDERS_SHOWN);
    scoped jv fix = jv_string_fmt("fix the spec; or, if the fault is the node's, label it %s=true",
                                  rollout_family(rollout)->keys.skip);
    return blocked_by("halted", "a driver that works: this one runs nowhere yet and failed on %s", names,
                      rollout_list_size(rollout, LIST_FAILED) + rollout_list_size(rollout, LIST_STRANDED), fix);
}

static jv blocked_by_parallel(const struct rollout *rollout)
{
    static const enum node_list holders[] = {LIST_FAILED, LIST_WORKING, LIST_RESERVED, LIST_GRANTED, LIST_STRANDED};
    scoped jv names = jv_array();
    int count = rollout->totals[TOTAL_REPAIRS];
    for (int i = 0; i < count && i < HOLDERS_SHOWN; i++)
        push(&names, jv_string(rollout_repaired_member(rollout, i)));
    for (size_t i = 0; i < sizeof holders / sizeof *holders && (holders[i] != LIST_STRANDED || !count); i++) {
        add_members(&names, rollout, holders[i], HOLDERS_SHOWN);
        count += rollout_list_size(rollout, holders[i]);
    }
    scoped jv fix = jv_string_fmt("wait, or raise %s.maxParallelUpgrades", policy_field(&rollout->policy));
    return blocked_by("parallel", "a slot, held by %s", names, count, fix);
}

static jv blocked_by_unavailable(const struct rollout *rollout)
{
    scoped jv names = jv_array();
    for (int i = 0; i < rollout->totals[TOTAL_UNAVAILABLE] && i < HOLDERS_SHOWN; i++)
        push(&names, jv_string(rollout_unavailable_member(rollout, i)));
    add_members(&names, rollout, LIST_GRANTED, HOLDERS_SHOWN);
    scoped jv fix = jv_string_fmt("wait for unavailable nodes to come back, or raise %s.maxUnavailable",
                                  policy_field(&rollout->policy));
    int most = budget_max_unavailable(rollout);
    scoped jv format = most ? jv_string_fmt("a slot: maxUnavailable allows %d, used by %%s", most)
                            : jv_string("a slot: maxUnavailable is 0, so only a cordoned node starts");
    return blocked_by("unavailable", text_of(format), names,
                      rollout->totals[TOTAL_UNAVAILABLE] + rollout_list_size(rollout, LIST_GRANTED), fix);
}

/* Gives what the first node that is queued under a MaintenancePolicy waits for, or null if that is a slot. */
static jv blocked_by_policy(const struct rollout *rollout)
{
    struct node *node = fleet_node(rollout_list_member(rollout, LIST_BY_POLICY, 0));
    const struct member *member = fleet_counts(node, rollout_family(rollout))->member;
    const struct group *group = member->campaign->group;
    jv wait = order_wait(member);
    if (is_object(wait) || budget_may_start(rollout, budget_usage(rollout), QUEUE_READY) != MAY_START)
        return wait;
    if (group && group != member->group)
        return object_of(
            "for", jv_string("group"), "cause",
            jv_string_fmt("the nodes with %s=%s to be done", member->campaign->policy->spec.group_by, group->name));
    return object_of("for", jv_string("view"), "cause", jv_string("the list of GPU pods, which decides the order"));
}

jv progress_blocked(const struct rollout *rollout)
{
    if (rollout->paused)
        return object_of("for", jv_string("pause"), "cause", jv_string_fmt("%s to be resumed", rollout->key), "fix",
                         jv_string("remove its annotation " PAUSE_ANNOTATION));
    if (size_of(rollout->policy.faults))
        return object_of("for", jv_string("policy"), "cause", jv_string("a valid policy"));
    int queued = 0;
    for (enum node_list queue = QUEUE_CORDONED; queue <= QUEUE_NOT_READY; queue++)
        queued += rollout_list_size(rollout, queue);
    bool by_policy = rollout_list_size(rollout, LIST_BY_POLICY);
    jv wait = by_policy && !queued ? blocked_by_policy(rollout) : jv_null();
    if (is_object(wait) || !(queued || by_policy))
        return wait;
    enum start_answer answer = budget_may_start(rollout, budget_usage(rollout), QUEUE_READY);
    if (answer == START_HALTED)
        return blocked_by_failure(rollout);
    return answer == START_TOO_MANY_UNAVAILABLE ? blocked_by_unavailable(rollout) : blocked_by_parallel(rollout);
}

jv progress_detail(const struct rollout *rollout, bool done, jv waits)
{
    if (done)
        return jv_string_fmt("; %d of %d nodes are done", rollout->totals[TOTAL_DONE] + 1,
                             rollout->totals[TOTAL_NODES]);
    scoped jv shown = same_text(text_at(waits, "for"), "slot") ? progress_blocked(rollout) : jv_copy(waits);
    if (is_null(shown) || same_text(text_at(shown, "for"), "view"))
        return jv_string("");
    return jv_string_fmt("; it waits for %s", text_at(shown, "cause"));
}

/* Lends the part of a node's step that speaks for the rollout, as another family may have the turn on that node. */
static jv part_of_step(jv step, const struct rollout *rollout)
{
    each_item (other, peek(step, "others"))
        if (same_text(text_at(other, "rollout"), rollout->key))
            return other;
    return same_text(text_at(step, "rollout"), rollout->key) ? step : jv_null();
}

static jv wait_of(const struct rollout *rollout, const char *node, jv blocked)
{
    scoped jv row = table_get(table("step"), node);
    jv step = part_of_step(row, rollout), waits = copy_at(step, "waits");
    if (is_null(waits))
        return waits;
    if (same_text(text_at(waits, "for"), "slot") && is_object(blocked)) {
        put(&waits, copy_at(blocked, "cause"), "cause");
        put(&waits, copy_at(blocked, "fix"), "fix");
    }
    put(&waits, jv_string(node), "node");
    put(&waits, copy_at(step, "state"), "state");
    return waits;
}

jv progress_wait_of(const struct rollout *rollout, const char *node)
{
    scoped jv blocked = progress_blocked(rollout);
    jv waits = wait_of(rollout, node, blocked);
    if (is_object(waits))
        put(&waits, jv_string_fmt("%s, on %s", text_at(waits, "cause"), node), "cause");
    return waits;
}

static jv first_waiting(const struct rollout *rollout, jv blocked)
{
    static const enum node_list order[] = {LIST_FAILED,    LIST_UNKNOWN_STATE, LIST_OBSTRUCTED,  LIST_RESERVED,
                                           LIST_WORKING,   LIST_STRANDED,      LIST_AWAITS_JOBS, LIST_OTHER_HOLDER,
                                           QUEUE_CORDONED, QUEUE_UNAVAILABLE,  QUEUE_READY,      QUEUE_NOT_READY,
                                           LIST_BY_POLICY, LIST_SET_ASIDE};
    scoped jv names = jv_array(), waiting = jv_array();
    for (size_t i = 0; i < sizeof order / sizeof *order; i++)
        add_members(&names, rollout, order[i], WAITING_SHOWN);
    each_item (name, names) {
        jv waits = wait_of(rollout, text_of(name), blocked);
        if (is_object(waits))
            push(&waiting, waits);
    }
    return value_take(&waiting);
}

static jv message_of(const struct rollout *rollout, jv waiting)
{
    const int *totals = rollout->totals;
    scoped_buffer text = {0};
    if (totals[TOTAL_PENDING] || totals[TOTAL_UNDER_WAY])
        buffer_printf(&text, "; upgrade%s: %d of %d nodes done, %d in progress, %d failed, %d pending",
                      rollout->paused ? " paused" : "", totals[TOTAL_DONE], totals[TOTAL_NODES],
                      totals[TOTAL_UNDER_WAY] - totals[TOTAL_FAILED], totals[TOTAL_FAILED], totals[TOTAL_PENDING]);
    each_item (fault, rollout->policy.faults) {
        scoped jv line = fault_text(fault);
        buffer_printf(&text, "; no upgrade starts: %s", text_of(line));
    }
    for (int i = 0; i < size_of(waiting) && i < WAITING_IN_MESSAGE && !size_of(rollout->policy.faults); i++)
        buffer_printf(&text, "; %s waits for %s", text_at(peek_item(waiting, i), "node"),
                      text_at(peek_item(waiting, i), "cause"));
    return text.length ? jv_string(text.bytes + 2) : jv_null();
}

static void add_counts(jv *sums, const struct rollout *rollout)
{
    static const char *const names[] = {
        [TOTAL_NODES] = "total",          [TOTAL_DONE] = "done",     [TOTAL_PENDING] = "pending",
        [TOTAL_UNDER_WAY] = "inProgress", [TOTAL_FAILED] = "failed", [TOTAL_SKIPPED] = "skipped"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        put(sums, jv_number(number_at(*sums, names[i]) + rollout->totals[i]), names[i]);
    put(sums, jv_number(number_at(*sums, "available") + budget_available(rollout)), "available");
}

static jv family_totals(const struct family *family)
{
    scoped jv sums = object_of("enabled", jv_bool(rollouts_any_enabled(family)));
    each_entry (it, &rollouts)
        if (rollout_family(it->value) == family)
            add_counts(&sums, it->value);
    return value_take(&sums);
}

/* Tells why the node has no driver. While a fleet starts, each commit asks this of the same nodes. */
static const char *why_driverless(const struct rollout *rollout, const char *name, double now)
{
    if (is_null(peek(driverless_causes, name, rollout->key))) {
        scoped jv row = table_get(table("node"), name);
        scoped_view view;
        view_take(&view, fleet_node(name), row, rollout_family(rollout), now);
        put(&driverless_causes, view.family->strategy->why_missing(&view), name, rollout->key);
    }
    return text_at(driverless_causes, name, rollout->key);
}

/* Gives the first nodes that should have a driver and have none, as {cause, nodes} for each cause. */
static jv driverless_of(const struct rollout *rollout, double now)
{
    scoped jv by_cause = jv_object();
    const char *name = NULL;
    for (int i = 0; i < DRIVERLESS_SHOWN && (name = rollout_driverless_member(rollout, i)); i++)
        push_at(&by_cause, why_driverless(rollout, name, now), jv_string(name));
    jv groups = jv_array();
    scoped jv causes = sorted_keys(by_cause);
    each_item (cause, causes)
        push(&groups, object_of("cause", jv_copy(cause), "nodes", copy_at(by_cause, text_of(cause))));
    return object_of("count", jv_number(rollout->totals[TOTAL_DRIVERLESS]), "groups", groups);
}

static bool waits_on_purpose(const struct rollout *rollout)
{
    int waiting = 0;
    bool any = false;
    each_entry (it, &campaigns) {
        const struct campaign *campaign = it->value;
        if (campaign->rollout != rollout || !campaign_waits_on_purpose(campaign))
            continue;
        waiting += campaign->standing.pending;
        any = true;
    }
    return any && waiting == rollout->totals[TOTAL_PENDING] && !rollout->totals[TOTAL_UNDER_WAY];
}

/* A failure stands also while no node is pending, as after a rollback. */
static jv blocked_by_campaign(const struct rollout *rollout)
{
    each_entry (it, &campaigns) {
        const struct campaign *campaign = it->value;
        if (campaign->rollout == rollout && same_text(text_at(campaign->standing.waits, "for"), "halted"))
            return jv_copy(campaign->standing.waits);
    }
    return jv_null();
}

/* A first list that is merely under way is not worth a write of the status. */
static jv row_without_policies(const struct rollout *rollout)
{
    scoped jv waiting = json_at(table_text(table("family"), POLICY_FAMILY), "waiting");
    if (policies_known() || !is_string(waiting) || starts_with(text_of(waiting), "listing"))
        return jv_null();
    jv row = jv_copy(rollout->verdict);
    put(&row, jv_bool(rollout->policy.enabled), "enabled");
    put(&row, jv_string_fmt("no upgrade starts, as the MaintenancePolicies are not known: %s", text_of(waiting)),
        "message");
    return row;
}

static jv row_of(const struct rollout *rollout, double now)
{
    const struct family *family = rollout_family(rollout);
    if (!family || !family->synced)
        return family ? row_without_policies(rollout) : jv_null();
    scoped jv row = jv_copy(rollout->verdict);
    put(&row, jv_bool(rollout->policy.enabled), "enabled");
    put(&row, jv_bool(rollout->paused), "paused");
    if (true_at(rollout->policy.source, "totals"))
        put(&row, family_totals(family), "all");
    if (rollout->totals[TOTAL_DRIVERLESS])
        put(&row, driverless_of(rollout, now), "driverless");
    if (!rollout->policy.enabled && !rollout->totals[TOTAL_PENDING] && !rollout->totals[TOTAL_UNDER_WAY])
        return value_take(&row);
    scoped jv blocked = rollout->totals[TOTAL_PENDING] ? progress_blocked(rollout) : jv_null();
    if (is_null(blocked))
        blocked = blocked_by_campaign(rollout);
    scoped jv waiting = first_waiting(rollout, blocked), message = message_of(rollout, waiting);
    add_counts(&row, rollout);
    put(&row, jv_copy(rollout->policy.faults), "faults");
    put(&row, value_take(&waiting), "waiting");
    if (waits_on_purpose(rollout))
        put(&row, jv_true(), "onPurpose");
    if (!is_null(blocked))
        put(&row, value_take(&blocked), "blocked");
    if (!is_null(message))
        put(&row, value_take(&message), "message");
    return value_take(&row);
}

void progress_publish(double now)
{
    bool any_touched = false;
    each_entry (node, &fleet_touched)
        drop(&driverless_causes, node->key);
    each_entry (it, &rollouts)
        any_touched |= ((struct rollout *)it->value)->touched;
    each_entry (it, &rollouts) {
        struct rollout *rollout = it->value;
        rollout->touched |= table_changed(table("family"), POLICY_FAMILY);
        if (!rollout->touched && !(any_touched && true_at(rollout->policy.source, "totals")))
            continue;
        scoped jv row = row_of(rollout, now);
        table_put(table("rollout"), rollout->key, row);
        rollout->touched = false;
        rollout_release(rollout);
    }
}

void progress_forget(void)
{
    value_replace(&driverless_causes, jv_null());
}
