#include "reconciler/nodes/budget.h"

#include <math.h>

#include "reconciler/nodes/campaign.h"

/* A percentage is rounded up so that one node can always start. Nodes that the user has written off must not undo that,
 * or the skip label would help no small pool. */
int budget_max_unavailable(const struct rollout *rollout)
{
    int most = policy_unavailable(&rollout->policy, rollout->totals[TOTAL_NODES]);
    int written_off = rollout->totals[TOTAL_WRITTEN_OFF];
    return rollout->policy.in_percent && most > 0 && most <= written_off ? written_off + 1 : most;
}

/* A driver that has failed on a node, and runs on none, is not tried on another. */
static bool is_halted(const struct rollout *rollout)
{
    return rollout->totals[TOTAL_BROKEN] && !rollout->totals[TOTAL_PROVEN];
}

enum start_answer budget_may_start(const struct rollout *rollout, struct usage_of_budget usage, enum node_list queue)
{
    if (is_halted(rollout))
        return START_HALTED;
    if (queue == QUEUE_CORDONED)
        return MAY_START;
    /* No more unready nodes start than may run side by side when they come back. */
    int slots = usage.slots + (queue == QUEUE_NOT_READY ? usage.without_slot : 0);
    if (rollout->policy.parallel && slots >= rollout->policy.parallel)
        return START_NO_SLOT;
    bool has_room = queue == QUEUE_UNAVAILABLE || usage.unavailable < budget_max_unavailable(rollout);
    return has_room ? MAY_START : START_TOO_MANY_UNAVAILABLE;
}

static struct usage_of_budget usage_by_rows(const struct rollout *rollout)
{
    const int *totals = rollout->totals;
    return (struct usage_of_budget){.slots = totals[TOTAL_SLOTS] + totals[TOTAL_REPAIRS],
                                    .unavailable = totals[TOTAL_UNAVAILABLE],
                                    .without_slot = totals[TOTAL_UNDER_WAY] - totals[TOTAL_SLOTS]};
}

struct usage_of_budget budget_usage(const struct rollout *rollout)
{
    struct usage_of_budget usage = usage_by_rows(rollout);
    usage.slots += rollout_list_size(rollout, LIST_GRANTED) + rollout->repair_grants;
    usage.unavailable += rollout->grants[QUEUE_READY] + rollout->repair_grants;
    return usage;
}

struct usage_of_budget budget_usage_with(struct usage_of_budget usage, enum node_list queue)
{
    usage.slots++;
    usage.unavailable += queue == QUEUE_READY;
    return usage;
}

/* Whether the last node of that queue which `usage` counts was right to start. */
static bool was_right(const struct rollout *rollout, struct usage_of_budget usage, enum node_list queue)
{
    usage.slots--;
    usage.unavailable--;
    return budget_may_start(rollout, usage, queue) == MAY_START;
}

enum reservation budget_confirm(const struct rollout *rollout, enum node_list queue)
{
    struct usage_of_budget usage = usage_by_rows(rollout);
    /* An unready node holds no slot and is unavailable already, so its cordon takes nothing from the budget. */
    if (queue == QUEUE_NOT_READY)
        queue = QUEUE_CORDONED;
    if (was_right(rollout, usage, queue))
        return RESERVATION_CONFIRMED;
    usage.unavailable -= rollout->totals[TOTAL_YIELDING];
    return was_right(rollout, usage, queue) ? RESERVATION_UNDECIDED : RESERVATION_WITHDRAWN;
}

int budget_available(const struct rollout *rollout)
{
    const struct policy *policy = &rollout->policy;
    if (!policy->enabled || is_halted(rollout) || rollout->paused || size_of(policy->faults))
        return 0;
    struct usage_of_budget usage = usage_by_rows(rollout);
    int slots = policy->parallel ? policy->parallel - usage.slots : rollout->totals[TOTAL_PENDING];
    return (int)fmax(0, fmin(slots, budget_max_unavailable(rollout) - usage.unavailable));
}

void budget_set_granted(struct rollout *rollout, struct node *node, bool granted)
{
    const struct family *family = rollout_family(rollout);
    struct node_counts counts = *fleet_counts(node, family);
    counts.granted = granted;
    rollout_count_node(node, family, counts);
    fleet_touch(node);
    if (counts.member) {
        counts.member->granted = granted;
        counts.member->stage = granted ? counts.member->stage : -1;
    }
}

static void set_first_granted(struct rollout *rollout, enum node_list list, bool granted)
{
    budget_set_granted(rollout, fleet_node(rollout_list_member(rollout, list, 0)), granted);
}

static bool grants_still_fit(const struct rollout *rollout)
{
    bool need_slots = rollout_list_size(rollout, LIST_GRANTED) > rollout->grants[QUEUE_CORDONED];
    enum node_list strictest = need_slots ? QUEUE_UNAVAILABLE : QUEUE_CORDONED;
    return was_right(rollout, budget_usage(rollout), rollout->grants[QUEUE_READY] ? QUEUE_READY : strictest);
}

/* A reserved node must be looked at again when budget_confirm changes its answer. */
static void touch_reserved(struct rollout *rollout)
{
    int answers = 0;
    for (enum node_list queue = QUEUE_CORDONED; queue <= QUEUE_READY; queue++)
        answers = 3 * answers + (int)budget_confirm(rollout, queue);
    for (int i = 0; answers != rollout->last_answers && i < rollout_list_size(rollout, LIST_RESERVED); i++)
        fleet_touch(fleet_node(rollout_list_member(rollout, LIST_RESERVED, i)));
    rollout->last_answers = answers;
}

void budget_take_back(struct rollout *rollout)
{
    if (!grants_still_fit(rollout))
        while (rollout_list_size(rollout, LIST_GRANTED))
            set_first_granted(rollout, LIST_GRANTED, false);
}

void budget_schedule(struct rollout *rollout)
{
    touch_reserved(rollout);
    budget_take_back(rollout);
    for (enum node_list queue = QUEUE_CORDONED; queue <= QUEUE_NOT_READY; queue++)
        while (rollout_list_size(rollout, queue) &&
               budget_may_start(rollout, budget_usage(rollout), queue) == MAY_START)
            set_first_granted(rollout, queue, true);
}
