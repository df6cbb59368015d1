#include "reconciler/repair/queue.h"

#include <math.h>
#include <stdlib.h>

#include "common/base/buffer.h"
#include "common/stage/object.h"
#include "reconciler/nodes/annotations.h"
#include "reconciler/nodes/attempt.h"
#include "reconciler/nodes/budget.h"
#include "reconciler/nodes/obstacle.h"
#include "reconciler/nodes/standing.h"
#include "reconciler/repair/repairer.h"

enum { DEFAULT_UNHEALTHY = 2, DEFAULT_UNHEALTHY_PERCENT = 2 };

/* What a node can count as. */
enum count {
    COUNT_NODES,
    COUNT_OUT, /* It is out of service, or has reserved a slot. */
    COUNT_SLOTS,
    COUNT_UNHEALTHY,
    COUNT_REPAIRING,
    COUNT_HELD,
    COUNTS,
};

/* These are the sums for one budget or one policy. */
struct sums {
    int of[COUNTS];
    int granted, granted_in_service;
};

struct counted {
    struct node *node;
    struct sums *of_budget, *of_policy;
    const struct rollout *rules;
    jv resource; /* This is the key of the node's driver, or null. */
    unsigned counts;
    bool queued, requested, granted, reserved;
    double since;
};

static struct map counted_nodes;
static struct map waiting;            /* These nodes are to be repaired or are being repaired. They are few. */
static struct map budgets, by_policy; /* These have sums, by the key of the rules and by a policy's name. */

static struct sums *sums_in(struct map *map, const char *key)
{
    struct entry *entry = map_add(map, key);
    return entry->value = entry->value ? entry->value : allocate(sizeof(struct sums));
}

static void add_counts(const struct counted *counted, int sign)
{
    struct sums *both[] = {counted->of_budget, counted->of_policy};
    for (size_t i = 0; i < 2; i++)
        for (unsigned count = 0; both[i] && count < COUNTS; count++)
            both[i]->of[count] += counted->counts & 1U << count ? sign : 0;
}

static bool is_held(const struct repair_view *view)
{
    return view->node.state == STATE_FAILED;
}

bool repair_is_wanted(const struct repair_view *view)
{
    if (!view->policy)
        return false;
    if (!is_held(view))
        return view->node.state == STATE_NONE && (view->requested || is_object(view->fault));
    /* A node whose pods could not be evicted goes on when they change. */
    struct step step = {.view = &view->node, .annotations = peek(view->node.row, "annotations")};
    bool still_needs = is_object(view->fault) || true_at(view->notes, "requested");
    return view->requested ||
           (same_text(text_at(view->notes, "held"), "eviction") && still_needs && attempt_is_worth_repeating(&step));
}

jv repair_standstill(const struct repair_view *view)
{
    const struct node_view *node = &view->node;
    scoped jv other = other_repairer(node->row);
    if (node->node_paused)
        return obstacle("pause", jv_string("the node to be resumed"),
                        jv_string_fmt("kubectl annotate node %s " PAUSE_ANNOTATION "-", node->node->name));
    if (node->paused_by)
        return obstacle("pause", jv_string_fmt("%s to be resumed", node->paused_by),
                        jv_string("remove its annotation " PAUSE_ANNOTATION));
    if (size_of(view->policy->spec.faults))
        return window_wait(view->policy);
    if (size_of(node->rollout->policy.faults)) {
        scoped jv fault = fault_text(peek_item(node->rollout->policy.faults, 0));
        return obstacle("policy", jv_string_fmt("a valid upgrade policy: %s", text_of(fault)), jv_null());
    }
    jv of_cordon = peek(view->driver.placement, "assignment", "cordonObstacle");
    if (is_object(of_cordon))
        return obstacle("policy", copy_at(of_cordon, "cause"), copy_at(of_cordon, "fix"));
    return is_null(other) ? jv_null() : obstacle("other", value_take(&other), jv_null());
}

static jv request_command(const struct repair_view *view)
{
    return jv_string_fmt("kubectl annotate --overwrite node %s " REPAIR_REQUESTED "=%s", view->node.node->name,
                         rung_name(repair_first_rung(view)));
}

jv repair_breaker(const struct repair_view *view)
{
    if (!true_at(view->policy->repairs, "breakerOpen") || view->requested || true_at(view->notes, "requested"))
        return jv_null();
    jv wait =
        obstacle("breaker",
                 jv_string_fmt("no more than %.0f of its nodes to be unhealthy, as more at once have a common cause",
                               number_at(view->policy->repairs, "maxUnhealthy")),
                 jv_string("find that cause, or raise spec.repair.maxUnhealthy, or let this one node through"));
    put(&wait, request_command(view), "command");
    return wait;
}

/* All that keeps a wanted repair out of the queue, but for the breaker. */
static jv hindrance_of(const struct repair_view *view)
{
    const struct node_view *node = &view->node;
    jv standstill = repair_standstill(view);
    if (is_object(standstill))
        return standstill;
    if (node->other_holder)
        return obstacle("holder", jv_string_fmt("its %s upgrade to end", node->other_holder), jv_null());
    if (node->skipped)
        return obstacle("skip", jv_string_fmt("its label %s to be removed", node->family->keys.skip),
                        jv_string_fmt("kubectl label node %s %s-", node->node->name, node->family->keys.skip));
    if (node->not_ready)
        return obstacle("ready", jv_string("the node to be ready, as nothing can be done on it until then"), jv_null());
    if (view->requested || view->is_due || true_at(view->notes, "requested") || is_held(view))
        return jv_null();
    scoped jv due = timestamp_of(number_at(view->fault, "since") + number_at(view->fault, "for"));
    return obstacle("duration", jv_string_fmt("%s to last until %s", text_at(view->fault, "name"), text_of(due)),
                    jv_null());
}

static unsigned counts_of(const struct repair_view *view)
{
    const struct node_view *node = &view->node;
    bool is_active = under_way(node->state) && !is_held(view);
    bool flags[COUNTS] = {
        [COUNT_NODES] = true,
        [COUNT_OUT] = node->cordoned || node->not_ready || node->other_holder || under_way(node->state),
        [COUNT_SLOTS] = is_active && (!node->not_ready || node->state == STATE_RESTART),
        [COUNT_UNHEALTHY] = is_object(view->fault) && !is_held(view),
        [COUNT_REPAIRING] = is_active,
        [COUNT_HELD] = is_held(view),
    };
    unsigned counts = 0;
    for (unsigned count = 0; count < COUNTS; count++)
        counts |= (unsigned)flags[count] << count;
    return counts;
}

static void counted_free(void *value)
{
    if (value)
        jv_free(((struct counted *)value)->resource);
    free(value);
}

void queue_count(struct node *node, const struct repair_view *view)
{
    struct counted *before = map_remove(&counted_nodes, node->name);
    bool was_granted = before && before->granted;
    if (before)
        add_counts(before, -1);
    counted_free(before);
    map_remove(&waiting, node->name);
    if (!view)
        return;
    bool is_wanted = repair_is_wanted(view);
    scoped jv hindrance = is_wanted ? hindrance_of(view) : jv_null();
    struct counted *counted = map_add(&counted_nodes, node->name)->value = allocate(sizeof *counted);
    *counted = (struct counted){
        .node = node,
        .of_budget = sums_in(&budgets, view->node.rollout->key),
        .of_policy = view->policy ? sums_in(&by_policy, view->policy->name) : NULL,
        .rules = view->node.rollout,
        .resource = copy_at(view->driver.placement, "upgrade"),
        .counts = counts_of(view),
        .queued = is_wanted && is_null(hindrance),
        .requested = view->requested || true_at(view->notes, "requested"),
        .reserved = view->node.state == STATE_CORDON,
        .since = number_at(view->fault, "since"),
    };
    counted->granted = was_granted && counted->queued;
    add_counts(counted, 1);
    if (is_wanted || under_way(view->node.state))
        map_add(&waiting, node->name)->value = counted;
}

/* A share is rounded down, as 2.2 nodes allow two. */
static int most_unhealthy(const struct repair_spec *spec, int nodes)
{
    if (!spec->max_unhealthy.number)
        return (int)fmax(DEFAULT_UNHEALTHY, floor(nodes * DEFAULT_UNHEALTHY_PERCENT / 100.0));
    return (int)(spec->max_unhealthy.in_percent ? fmax(1, floor(nodes * spec->max_unhealthy.number / 100))
                                                : spec->max_unhealthy.number);
}

static void set_breaker(struct maintenance_policy *policy)
{
    const int *sums = sums_in(&by_policy, policy->name)->of;
    int most = most_unhealthy(&policy->spec.repair, sums[COUNT_NODES]);
    bool is_open = sums[COUNT_UNHEALTHY] > most;
    if (is_open != true_at(policy->repairs, "breakerOpen") || most != (int)number_at(policy->repairs, "maxUnhealthy"))
        each_entry (it, &waiting)
            fleet_touch(((struct counted *)it->value)->node);
    jv repairs = object_of("nodes", jv_number(sums[COUNT_NODES]), "unhealthy", jv_number(sums[COUNT_UNHEALTHY]),
                           "maxUnhealthy", jv_number(most), "repairing", jv_number(sums[COUNT_REPAIRING]), "held",
                           jv_number(sums[COUNT_HELD]), "breakerOpen", jv_bool(is_open));
    policy->touched |= !same(repairs, policy->repairs);
    value_replace(&policy->repairs, repairs);
}

static struct rollout *rollout_of_driver(const struct counted *counted)
{
    return map_get(&rollouts, text_of(counted->resource));
}

/* `own` is 1 if the rows count the node's own reservation already. */
static enum start_answer may_start(const struct counted *counted, int own)
{
    const struct rollout *rollout = rollout_of_driver(counted);
    const struct policy *policy = &counted->rules->policy;
    const struct sums *sums = counted->of_budget;
    int slots = sums->of[COUNT_SLOTS] + (rollout ? rollout->totals[TOTAL_SLOTS] : 0) + (own ? -1 : sums->granted);
    int out = sums->of[COUNT_OUT] + (own ? -1 : sums->granted_in_service);
    if (policy->parallel && slots >= policy->parallel)
        return START_NO_SLOT;
    bool takes_no_room = !own && counted->counts & 1U << COUNT_OUT;
    return takes_no_room || out < policy_unavailable(policy, sums->of[COUNT_NODES]) ? MAY_START
                                                                                    : START_TOO_MANY_UNAVAILABLE;
}

static bool goes_before(const struct counted *one, const struct counted *other)
{
    if (one->requested != other->requested)
        return one->requested;
    return one->since != other->since ? one->since < other->since : strcmp(one->node->name, other->node->name) < 0;
}

static bool passes_breaker(const struct counted *counted)
{
    return counted->requested || !true_at(counted->node->policy->repairs, "breakerOpen");
}

/* The slot counts in the driver's rollout too, which then takes back an upgrade's grant that no longer fits. */
static void take_slot(struct counted *counted)
{
    bool in_service = !(counted->counts & 1U << COUNT_OUT);
    struct rollout *rollout = rollout_of_driver(counted);
    counted->granted = true;
    counted->of_budget->granted++;
    counted->of_budget->granted_in_service += in_service;
    if (rollout)
        rollout->repair_grants++;
}

static struct counted *next_to_start(void)
{
    struct counted *next = NULL;
    each_entry (it, &waiting) {
        struct counted *counted = it->value;
        if (counted->queued && !counted->granted && passes_breaker(counted) && may_start(counted, 0) == MAY_START &&
            (!next || goes_before(counted, next)))
            next = counted;
    }
    return next;
}

/* Grants that still fit are kept, as their first write may be on its way. */
static void renew_grants(void)
{
    each_entry (it, &budgets)
        ((struct sums *)it->value)->granted = ((struct sums *)it->value)->granted_in_service = 0;
    each_entry (it, &rollouts) {
        struct rollout *rollout = it->value;
        rollout->touched |= rollout->repair_grants > 0;
        rollout->repair_grants = 0;
    }
    each_entry (it, &waiting) {
        struct counted *counted = it->value;
        if (!counted->granted)
            continue;
        counted->granted = false;
        if (passes_breaker(counted) && may_start(counted, 0) == MAY_START)
            take_slot(counted);
        else
            fleet_touch(counted->node);
    }
}

void queue_set_breakers(void)
{
    each_policy (policy)
        if (policy->spec.repair.enabled)
            set_breaker(policy);
}

void queue_schedule(void)
{
    queue_set_breakers();
    renew_grants();
    for (struct counted *next = NULL; (next = next_to_start());) {
        take_slot(next);
        fleet_touch(next->node);
        if (rollout_of_driver(next))
            rollout_of_driver(next)->touched = true;
    }
    each_entry (it, &waiting) { /* A reservation, and the reason for a wait, depend on the other nodes. */
        const struct counted *counted = it->value;
        if ((counted->queued && passes_breaker(counted)) || counted->reserved)
            fleet_touch(counted->node);
    }
}

void queue_forget(void)
{
    map_clear(&waiting, NULL);
    map_clear(&counted_nodes, counted_free);
    map_clear(&budgets, free);
    map_clear(&by_policy, free);
}

jv repair_wait(const struct repair_view *view)
{
    const struct counted *counted = map_get(&counted_nodes, view->node.node->name);
    scoped jv breaker = repair_breaker(view), hindrance = hindrance_of(view);
    if (is_object(hindrance) && (is_null(breaker) || !same_text(text_at(hindrance, "for"), "duration")))
        return value_take(&hindrance);
    if (is_object(breaker) || !counted || counted->granted)
        return value_take(&breaker);
    bool lacks_room = may_start(counted, 0) == START_TOO_MANY_UNAVAILABLE;
    const char *limit = lacks_room ? "maxUnavailable" : "maxParallelUpgrades";
    jv cause = jv_string(lacks_room ? "a slot, as too many nodes are out of service"
                                    : "a slot, which an upgrade or another repair holds");
    if (!is_string(counted->resource))
        return obstacle("slot", cause, jv_null());
    return obstacle("slot", cause,
                    jv_string_fmt("wait, or raise %s in the upgrade policy of %s", limit, text_of(counted->resource)));
}

bool queue_has_granted(const struct node *node)
{
    const struct counted *counted = map_get(&counted_nodes, node->name);
    return counted && counted->granted;
}

bool queue_confirms(const struct repair_view *view)
{
    const struct counted *counted = map_get(&counted_nodes, view->node.node->name);
    scoped jv hindrance = hindrance_of(view), breaker = repair_breaker(view);
    enum start_answer answer = counted ? may_start(counted, 1) : START_NO_SLOT;
    bool fits = answer == MAY_START || (answer == START_TOO_MANY_UNAVAILABLE && view->node.cordoned);
    return fits && is_null(breaker) && (is_null(hindrance) || is_string(peek(view->notes, "held")));
}
