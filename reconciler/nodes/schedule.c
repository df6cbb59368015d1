#include "reconciler/nodes/schedule.h"

#include "common/format/json.h"
#include "common/stage/table.h"
#include "reconciler/nodes/order.h"
#include "reconciler/nodes/standing.h"

static void review(struct campaign *campaign, double now)
{
    standing_update(campaign, now);
    order_choose_group(campaign);
}

static void set_granted(struct member *member, bool granted)
{
    member->stage = granted ? order_stage_for(member) : -1;
    budget_set_granted(member->campaign->rollout, member->node, granted);
}

/* Gives a hash of all that the steps of waiting members depend on. */
static uint64_t what_is_told(const struct campaign *campaign)
{
    const struct opening *opening = &campaign->policy->opening;
    scoped jv told = JV_ARRAY(jv_copy(campaign->standing.waits), jv_number(campaign->standing.stage),
                              jv_number(opening->endless ? 0 : opening->until), jv_bool(campaign->standing.lacks),
                              jv_bool(campaign->standing.begun), copy_at(campaign->record, "revision"),
                              copy_at(campaign->policy->repairs, "breakerOpen"));
    return hash_value(told);
}

static void tell_members(struct campaign *campaign, double now)
{
    if (what_is_told(campaign) == campaign->told)
        return;
    each_member (member, campaign) {
        if (member->granted)
            set_granted(member, false);
        if (member->list != LIST_NONE || (campaign_is_staged(campaign) && campaign->standing.begun))
            fleet_touch(member->node);
    }
    review(campaign, now);
    campaign->told = what_is_told(campaign);
}

/* A node that waits for a job may do so for weeks, and must not keep an idle node waiting. So it gives its slot up if
 * that would go to an idle node. */
static const struct member *find_yielding(struct campaign *campaign, double now)
{
    struct member *busiest = NULL;
    each_member (member, campaign) {
        if (member->granted || member->list == LIST_RESERVED)
            return NULL;
        if (member->awaits_job && member->load && (member->lacks || member->returns) && !member->broken &&
            member->list == LIST_WORKING && (!busiest || member->load > busiest->load))
            busiest = member;
    }
    if (!busiest)
        return NULL;
    struct usage_of_budget usage = budget_usage(campaign->rollout);
    usage.slots--;
    usage.unavailable--;
    int stage = busiest->stage;
    busiest->stage = -1;
    busiest->list = QUEUE_READY;
    review(campaign, now);
    const struct member *next = order_next(campaign, usage);
    busiest->stage = stage;
    busiest->list = LIST_WORKING;
    review(campaign, now);
    return next && next != busiest && (!next->load || next->urgent) ? busiest : NULL;
}

/* The order depends on the nodes' pods, which are listed once the policy's status says that nodes are pending. */
static bool knows_load(const struct campaign *campaign)
{
    return table_has(table("synced"), "Pod/workloads") || rollout_family(campaign->rollout)->offline;
}

static void give_slots(struct campaign *campaign, double now)
{
    struct member *next = NULL;
    while (campaign->standing.pending && (next = order_next(campaign, budget_usage(campaign->rollout))) &&
           (next->urgent || knows_load(campaign))) {
        set_granted(next, true);
        review(campaign, now);
    }
    const struct member *yielding = campaign->standing.awaiting_jobs ? find_yielding(campaign, now) : NULL;
    if (yielding != campaign->yielding) {
        if (yielding)
            fleet_touch(yielding->node);
        if (campaign->yielding)
            fleet_touch(campaign->yielding->node);
    }
    campaign->yielding = yielding;
    each_member (member, campaign) /* Another node's start may have taken its place in a stage or a group. */
        if (member->list == LIST_RESERVED && order_confirms(member) != member->confirmed) {
            member->confirmed = !member->confirmed;
            fleet_touch(member->node);
        }
}

/* An idle campaign is looked at only when one of its nodes, or its policy, changes. */
static bool is_due(const struct campaign *campaign)
{
    return campaign->touched || campaign->rollout->touched || campaign_is_at_work(campaign) ||
           what_is_told(campaign) != campaign->told;
}

void campaigns_review(double now)
{
    each_entry (it, &campaigns)
        if (rollout_family(((struct campaign *)it->value)->rollout))
            review(it->value, now);
}

void campaigns_schedule(double now)
{
    each_entry (it, &campaigns) {
        struct campaign *campaign = it->value;
        const struct family *family = rollout_family(campaign->rollout);
        if (!family || !family->synced || !is_due(campaign))
            continue;
        campaign->rollout->touched = true;
        budget_take_back(campaign->rollout);
        review(campaign, now);
        tell_members(campaign, now);
        give_slots(campaign, now);
    }
}
