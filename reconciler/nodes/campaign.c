#include "reconciler/nodes/campaign.h"

#include <stdlib.h>

#include "common/format/selector.h"
#include "common/stage/table.h"
#include "reconciler/nodes/record.h"
#include "reconciler/nodes/strategy.h"

struct map campaigns;
/* For each node that several policies select, this has their names, the oldest first. `overlaps` has the sums. */
static jv contested, overlaps;

bool campaign_is_staged(const struct campaign *campaign)
{
    return campaign->policy->spec.stage_count && !true_at(campaign->record, "proven");
}

bool campaign_is_at_work(const struct campaign *campaign)
{
    return campaign_is_staged(campaign) || campaign->standing.pending || campaign->standing.under_way;
}

bool campaign_keeps_proven(const struct campaign *campaign)
{
    const struct family *family = rollout_family(campaign->rollout);
    return campaign_is_staged(campaign) && size_of(peek(campaign->record, "provenTemplates")) &&
           !(family && family->strategy->cannot_roll_back);
}

bool campaign_can_roll_back(const struct campaign *campaign)
{
    return campaign_keeps_proven(campaign) && !true_at(campaign->wanted, "settled");
}

bool campaign_has_failed(const struct campaign *campaign)
{
    return is_object(peek(campaign->record, "failure"));
}

bool campaign_rolls_back(const struct campaign *campaign)
{
    return true_at(campaign->record, "failure", "rollback") && campaign_can_roll_back(campaign);
}

bool campaign_has_passed(const struct campaign *campaign, int stage)
{
    return !campaign_is_staged(campaign) ||
           has_text(peek(campaign->record, "passed"), campaign->policy->spec.stages[stage].name);
}

jv policy_overlaps(const struct maintenance_policy *policy)
{
    return peek(overlaps, policy->name);
}

static void count_overlaps(jv names, int sign)
{
    const char *oldest = text_of(peek_item(names, 0));
    for (int i = 1; i < size_of(names); i++) {
        const char *name = text_of(peek_item(names, i));
        put(&overlaps, jv_number(number_at(overlaps, name, oldest) + sign), name, oldest);
    }
}

static void choose_policy(struct node *node, jv labels)
{
    scoped jv names = jv_array();
    node->policy = NULL;
    each_policy (policy) {
        if (!node->class || !selector_matches(policy->spec.selector, labels))
            continue;
        node->policy = node->policy ? node->policy : policy;
        push(&names, jv_string(policy->name));
    }
    if (size_of(names) < 2)
        value_replace(&names, jv_null());
    if (same(names, peek(contested, node->name)))
        return;
    count_overlaps(peek(contested, node->name), -1);
    count_overlaps(names, 1);
    policies_touch();
    if (is_array(names))
        put(&contested, value_take(&names), node->name);
    else
        drop(&contested, node->name);
}

static struct campaign *campaign_of(struct maintenance_policy *policy, struct rollout *rollout)
{
    scoped jv key = jv_string_fmt("%s/%s", policy->name, rollout->key);
    struct entry *entry = map_add(&campaigns, text_of(key));
    if (!entry->value) {
        struct campaign *campaign = entry->value = allocate(sizeof *campaign);
        *campaign = (struct campaign){.key = entry->key,
                                      .policy = policy,
                                      .rollout = rollout,
                                      .wanted = jv_null(),
                                      .record = jv_null(),
                                      .standing = {.failure = jv_null(), .waits = jv_null(), .faults = jv_null()}};
        TAILQ_INIT(&campaign->members);
        rollout->members++;
    }
    return entry->value;
}

static void campaign_free(void *value)
{
    struct campaign *campaign = value;
    campaign->rollout->members--;
    campaign->rollout->touched = true;
    map_clear(&campaign->groups, free);
    jv_free(JV_ARRAY(campaign->wanted, campaign->record, campaign->standing.failure, campaign->standing.waits,
                     campaign->standing.faults));
    free(campaign);
}

static void set_group(struct member *member, const char *name)
{
    struct campaign *campaign = member->campaign;
    struct group *before = member->group;
    member->group = NULL;
    if (name) {
        struct entry *entry = map_add(&campaign->groups, name);
        member->group = entry->value = entry->value ? entry->value : allocate(sizeof(struct group));
        member->group->name = entry->key;
        member->group->members++;
    }
    if (!before || --before->members)
        return;
    if (campaign->group == before)
        campaign->group = NULL;
    free(map_remove(&campaign->groups, before->name));
}

static void leave(struct member *member)
{
    struct campaign *campaign = member->campaign;
    set_group(member, NULL);
    TAILQ_REMOVE(&campaign->members, member, in_campaign);
    campaign->size--;
    campaign->touched = true;
    campaign->yielding = campaign->yielding == member ? NULL : campaign->yielding;
    jv_free(member->cause);
    free(member);
}

/* A grant was given under other rules, so it ends with a change of campaign. */
static struct member *move(struct node *node, const struct family *family, struct campaign *campaign)
{
    struct node_counts counts = *fleet_counts(node, family);
    if (counts.member)
        leave(counts.member);
    counts.granted = false;
    counts.member = campaign ? allocate(sizeof *counts.member) : NULL;
    if (campaign) {
        *counts.member = (struct member){.campaign = campaign, .node = node, .stage = -1, .cause = jv_null()};
        TAILQ_INSERT_TAIL(&campaign->members, counts.member, in_campaign);
        campaign->size++;
    }
    rollout_count_node(node, family, counts);
    return counts.member;
}

static void enrol(struct node *node, const struct family *family, jv labels)
{
    const char *resource = node->policy ? text_at(node->class->placements, family->name, "upgrade") : "";
    struct rollout *rollout = map_get(&rollouts, resource);
    struct campaign *campaign =
        node->policy && rollout && rollout_family(rollout) == family ? campaign_of(node->policy, rollout) : NULL;
    struct member *member = fleet_counts(node, family)->member;
    if ((member ? member->campaign : NULL) != campaign)
        member = move(node, family, campaign);
    if (!campaign || !member)
        return;
    const struct policy_spec *spec = &campaign->policy->spec;
    set_group(member, text_at(labels, spec->group_by));
    member->selected = 0;
    for (int i = 0; i < spec->stage_count; i++)
        member->selected |= (uint32_t)selector_matches(spec->stages[i].selector, labels) << (unsigned)i;
}

static void follow_node(struct node *node)
{
    scoped jv labels = json_at(table_text(table("node"), node->name), "labels");
    choose_policy(node, labels);
    each_family (family)
        enrol(node, family, labels);
}

static void follow_record(struct campaign *campaign)
{
    const struct family *family = rollout_family(campaign->rollout);
    if (!campaign->policy->spec.stage_count || !family)
        return;
    scoped jv wanted = family->strategy->revision(campaign->rollout);
    scoped jv record = record_for(campaign->policy, campaign->rollout->key, wanted);
    campaign->touched |= !same(wanted, campaign->wanted);
    value_replace(&campaign->wanted, value_take(&wanted));
    if (same(record, campaign->record))
        return;
    value_replace(&campaign->record, value_take(&record));
    each_member (member, campaign)
        fleet_touch(member->node);
}

static void follow_proven(struct rollout *rollout)
{
    scoped jv proven = jv_null();
    each_entry (it, &campaigns) {
        const struct campaign *campaign = it->value;
        if (campaign->rollout == rollout && campaign->size && campaign_keeps_proven(campaign))
            value_replace(&proven, jv_string(text_at(campaign->record, "provenVersion")));
    }
    if (same(proven, rollout->proven))
        return;
    value_replace(&rollout->proven, value_take(&proven));
    fleet_touch_rollout(rollout->key);
}

void campaigns_update(void)
{
    if (policies)
        each_entry (it, &fleet_touched)
            follow_node(it->value);
    each_entry (it, &campaigns)
        follow_record(it->value);
    each_entry (it, &rollouts)
        follow_proven(it->value);
}

void campaigns_settle(void)
{
    each_entry (it, &campaigns) {
        struct campaign *campaign = it->value;
        campaign->touched = false;
        if (!campaign->size)
            campaign_free(map_remove(&campaigns, it->key));
    }
}

void campaigns_release(void)
{
    each_entry (it, &fleet_nodes) {
        struct node *node = it->value;
        node->policy = NULL;
        each_family (family)
            if (fleet_counts(node, family)->member)
                move(node, family, NULL);
    }
    map_clear(&campaigns, campaign_free);
    value_replace(&contested, jv_null());
    value_replace(&overlaps, jv_null());
    policies_touch();
    fleet_touch_all();
}
