#include "reconciler/nodes/order.h"

#include <string.h>

#include "reconciler/nodes/obstacle.h"
#include "reconciler/nodes/standing.h"

static bool has_open_stage(const struct campaign *campaign)
{
    return campaign_is_staged(campaign) && campaign->standing.stage < campaign->policy->spec.stage_count;
}

int order_stage_for(const struct member *member)
{
    return member->lacks && has_open_stage(member->campaign) ? member->campaign->standing.stage : -1;
}

/* Whether the member is one of those that get the new driver now, leaving aside groups and the room in a stage. */
static bool has_its_turn(const struct member *member)
{
    const struct campaign *campaign = member->campaign;
    if (!campaign_is_staged(campaign))
        return true;
    return has_open_stage(campaign) && stage_suits(campaign, campaign->standing.stage, member);
}

/* The faults may be the driver's, so unhealthy nodes still get a new one. */
static bool waits_for_breaker(const struct member *member)
{
    return member->lacks && !member->faulty && true_at(member->campaign->policy->repairs, "breakerOpen");
}

static bool is_let_through(const struct member *member)
{
    const struct campaign *campaign = member->campaign;
    if (member->lacks)
        return is_null(campaign->standing.waits) && has_its_turn(member) && !waits_for_breaker(member);
    return member->urgent ? !size_of(campaign->policy->spec.faults) : campaign->policy->opening.open;
}

jv order_wait(const struct member *member)
{
    const struct campaign *campaign = member->campaign;
    const struct policy_spec *spec = &campaign->policy->spec;
    if (!member->lacks && !is_let_through(member))
        return window_wait(campaign->policy);
    if (member->lacks && !is_null(campaign->standing.waits))
        return jv_copy(campaign->standing.waits);
    if (waits_for_breaker(member))
        return obstacle("breaker", jv_string("fewer nodes to be unhealthy"),
                        jv_string("find their common cause, or raise spec.repair.maxUnhealthy"));
    if (member->not_ready)
        return obstacle("ready", jv_string("the node to be ready"), jv_null());
    if (!member->lacks || !campaign_is_staged(campaign) || member->granted)
        return jv_null();
    int stage = has_open_stage(campaign) ? campaign->standing.stage : spec->stage_count - 1;
    if (has_its_turn(member) && !is_null(spec->stages[stage].selector))
        return jv_null();
    return obstacle("stage", jv_string_fmt("its turn, as stage %s goes first", spec->stages[stage].name), jv_null());
}

/* A group that is under way comes first, then the one that is furthest on, and then the least busy. */
static bool is_sooner_group(const struct group *group, const struct group *other)
{
    int differences[] = {
        !other->working - !group->working, !other->started - !group->started, group->done - other->done,
        !other->broken - !group->broken,   other->load - group->load,         strcmp(other->name, group->name),
    };
    size_t i = 0;
    while (i + 1 < sizeof differences / sizeof *differences && !differences[i])
        i++;
    return differences[i] > 0;
}

void order_choose_group(struct campaign *campaign)
{
    campaign->group = NULL;
    each_entry (it, &campaign->groups) {
        struct group *group = it->value;
        *group = (struct group){.name = group->name, .members = group->members};
    }
    each_member (member, campaign) {
        struct group *group = member->group;
        bool waits = member->lacks && member_is_queued(member) && !member->not_ready && has_its_turn(member) &&
                     !waits_for_breaker(member);
        bool works = member->list == LIST_WORKING && !member->returns && !(member->exempt && !member->has);
        group->working += works;
        group->started += works || (member->lacks && (member->granted || member->list == LIST_RESERVED));
        group->done += member->has;
        group->waiting += waits;
        group->broken += waits && member->broken;
        group->load += waits ? member->load : 0;
    }
    each_entry (it, &campaign->groups) {
        const struct group *group = it->value;
        if ((group->started || group->waiting) && (!campaign->group || is_sooner_group(group, campaign->group)))
            campaign->group = group;
    }
}

bool order_confirms(const struct member *member)
{
    const struct campaign *campaign = member->campaign;
    const struct standing *standing = &campaign->standing;
    if (!member->lacks)
        return is_let_through(member) && !member->not_ready;
    /* A node whose images do not come is what halts the others. It stays, so that the kubelet goes on trying. */
    bool halts_itself = member->trouble && !campaign_has_failed(campaign) && campaign->policy->opening.open;
    if ((!is_null(standing->waits) && !halts_itself) || member->not_ready)
        return false;
    if (member->down) /* It may have started out of its turn, as order_next explains. */
        return member->stage == order_stage_for(member);
    if (member->group != campaign->group)
        return false;
    if (!campaign_is_staged(campaign))
        return true;
    if (member->stage != standing->stage || !has_its_turn(member))
        return false;
    const struct stage_spec *spec = &campaign->policy->spec.stages[member->stage];
    const struct stage_standing *stage = &standing->stages[member->stage];
    return !is_null(spec->selector) || stage->members - stage->granted <= amount_of(spec->nodes, campaign->size);
}

/* The systems that the stages have so far. A fleet with more is spread over the first so many. */
struct systems {
    uint64_t hashes[64];
    size_t count;
};

static bool has_system(const struct systems *systems, uint64_t system)
{
    for (size_t i = 0; i < systems->count; i++)
        if (systems->hashes[i] == system)
            return true;
    return systems->count == sizeof systems->hashes / sizeof *systems->hashes;
}

enum { RANKS = 6 };

/* Lower numbers go first. A stage avoids nodes that a later one names, and those whose fault would say nothing of the
 * driver. */
static void rank(int ranks[RANKS], const struct member *member, const struct systems *tried)
{
    int stage = order_stage_for(member);
    ranks[0] = member->urgent ? 0 : member->returns ? 1 : 2;
    ranks[1] = member->lacks;
    ranks[2] = stage >= 0 && (member->faulty || member->selected >> (unsigned)(stage + 1));
    ranks[3] = stage >= 0 && has_system(tried, member->system);
    ranks[4] = !member->broken;
    ranks[5] = member->load;
}

static bool is_sooner(const int ranks[RANKS], const struct member *member, const int others[RANKS],
                      const struct member *other)
{
    for (int i = 0; i < RANKS; i++)
        if (ranks[i] != others[i])
            return ranks[i] < others[i];
    return strcmp(member->node->name, other->node->name) < 0;
}

static struct member *first_that_is_down(const struct campaign *campaign, const bool may_start[LISTS])
{
    struct member *first = NULL;
    each_member (member, campaign)
        if (member->down && member->lacks && member->list == QUEUE_UNAVAILABLE && may_start[member->list] &&
            !member->absent && (!first || strcmp(member->node->name, first->node->name) < 0))
            first = member;
    return first;
}

struct member *order_next(struct campaign *campaign, struct usage_of_budget usage)
{
    bool may_start[LISTS] = {0}, has_room = true;
    for (enum node_list queue = QUEUE_CORDONED; queue < QUEUE_NOT_READY; queue++)
        may_start[queue] = budget_may_start(campaign->rollout, usage, queue) == MAY_START;
    struct systems tried = {0};
    if (has_open_stage(campaign)) {
        const struct stage_standing *stage = &campaign->standing.stages[campaign->standing.stage];
        has_room = stage->members < stage->size;
        each_member (member, campaign)
            if (member->stage >= 0 && !has_system(&tried, member->system))
                tried.hashes[tried.count++] = member->system;
    }
    struct member *best = NULL;
    int best_ranks[RANKS] = {0}, ranks[RANKS];
    bool lacks_budget = false;
    each_member (member, campaign) {
        if (!member_is_queued(member) || (member->lacks && (!has_room || member->group != campaign->group)) ||
            !is_let_through(member))
            continue;
        lacks_budget |= member->lacks && member->list == QUEUE_READY;
        if (!may_start[member->list])
            continue;
        rank(ranks, member, &tried);
        if (!best || is_sooner(ranks, member, best_ranks, best)) {
            best = member;
            memcpy(best_ranks, ranks, sizeof ranks);
        }
    }
    /* Nodes whose driver is down may use up maxUnavailable. If they waited for a later stage or group, it would be for
     * ever. */
    return !best && lacks_budget && !usage.slots ? first_that_is_down(campaign, may_start) : best;
}
