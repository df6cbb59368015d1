#include "reconciler/nodes/standing.h"

#include <math.h>
#include <string.h>

#include "common/stage/object.h"
#include "reconciler/nodes/obstacle.h"
#include "reconciler/nodes/record.h"

static bool is_by_selector(const struct stage_spec *stage)
{
    return !is_null(stage->selector);
}

bool stage_suits(const struct campaign *campaign, int stage, const struct member *member)
{
    return !member->absent &&
           (!is_by_selector(&campaign->policy->spec.stages[stage]) || member->selected & 1U << (unsigned)stage);
}

static bool is_graver(const struct member *member, const struct member *other)
{
    if (!other || member->trouble != other->trouble)
        return member->trouble > (other ? other->trouble : TROUBLE_NONE);
    return strcmp(member->node->name, other->node->name) < 0;
}

static void count_in_stages(struct campaign *campaign, const struct member *member)
{
    const struct policy_spec *spec = &campaign->policy->spec;
    struct stage_standing *stages = campaign->standing.stages;
    bool counted = member->stage >= 0;
    if (counted) {
        struct stage_standing *own = &stages[member->stage];
        own->members++;
        own->granted += member->granted;
        own->done += member->has && member->healthy && member->soak_since && !member->trouble;
        own->soak_ends = fmax(own->soak_ends, member->soak_since + spec->stages[member->stage].soak);
    }
    for (int i = 0; i < spec->stage_count; i++) {
        bool named = member->selected & 1U << (unsigned)i;
        stages[i].selected += named;
        /* A node that a selector names joins that stage even if it has the wanted driver already. */
        stages[i].left +=
            !counted && (member->lacks || member->behind || (named && member->has)) && stage_suits(campaign, i, member);
    }
}

static void count_members(struct campaign *campaign)
{
    struct standing *standing = &campaign->standing;
    each_member (member, campaign) {
        standing->done += member->done;
        standing->pending += member->pending;
        standing->under_way += member_is_under_way(member);
        standing->failed += member->list == LIST_FAILED;
        standing->lacks += member->lacks;
        standing->behind += member->behind;
        standing->outdated += member->outdated;
        standing->unsure += member->unsure;
        standing->healthy += member->has && member->healthy;
        standing->returning += member->returns;
        standing->awaiting_jobs += member->awaits_job && member->load;
        if (is_graver(member, standing->troubled))
            standing->troubled = member;
        count_in_stages(campaign, member);
    }
    /* A suspect node halts nothing once no outdated node is left to protect, unless it is itself in a stage. */
    if (standing->troubled && standing->troubled->trouble == TROUBLE_SUSPECT && !standing->outdated &&
        standing->troubled->stage < 0)
        standing->troubled = NULL;
}

static bool is_approved(const struct campaign *campaign, const struct stage_spec *stage)
{
    scoped jv key = jv_string_fmt(APPROVE_ANNOTATION "%s", stage->name);
    return same_text(policy_annotation(campaign->policy, text_of(key)), text_at(campaign->record, "revision"));
}

/* Whether a stage without a node has nothing to prove, because earlier stages have taken all that it could have. */
static bool is_used_up(const struct campaign *campaign, int index)
{
    const struct stage_spec *stage = &campaign->policy->spec.stages[index];
    int taken = 0;
    each_member (member, campaign) {
        bool named = !is_by_selector(stage) || member->selected & 1U << (unsigned)index;
        taken += named && member->stage >= 0;
    }
    return taken > 0;
}

static enum stage_state state_of_open_stage(const struct campaign *campaign, double now)
{
    int index = campaign->standing.stage;
    const struct stage_spec *spec = &campaign->policy->spec.stages[index];
    const struct stage_standing *stage = &campaign->standing.stages[index];
    const struct standing *standing = &campaign->standing;
    bool is_full = stage->members >= stage->size && !standing->unsure && size_of(campaign->wanted) &&
                   !size_of(campaign->policy->spec.faults);
    bool awaits_approval = spec->approval && !is_approved(campaign, spec);
    if (!stage->members && (!is_full || !is_used_up(campaign, index) || standing->troubled))
        return STAGE_PENDING;
    if (!stage->members) /* Its approval still guards the nodes that are to follow. */
        return awaits_approval && (standing->lacks || standing->behind) ? STAGE_AWAITING_APPROVAL : STAGE_PASSED;
    if (!is_full || stage->done < stage->members)
        return STAGE_UPGRADING;
    if (now < stage->soak_ends || standing->troubled)
        return STAGE_SOAKING;
    return awaits_approval ? STAGE_AWAITING_APPROVAL : STAGE_PASSED;
}

static void judge_stages(struct campaign *campaign, double now)
{
    struct standing *standing = &campaign->standing;
    const struct policy_spec *spec = &campaign->policy->spec;
    int promised = 0, members = 0;
    while (standing->stage < spec->stage_count && campaign_has_passed(campaign, standing->stage))
        standing->stage++;
    for (int i = 0; i < spec->stage_count; i++) {
        struct stage_standing *stage = &standing->stages[i];
        bool passed = campaign_has_passed(campaign, i);
        int room =
            is_by_selector(&spec->stages[i])
                ? stage->left
                : (int)fmin(amount_of(spec->stages[i].nodes, campaign->size) - stage->members, stage->left - promised);
        room = passed ? 0 : (int)fmax(room, 0);
        promised += room;
        members += stage->members;
        stage->size = stage->members + room;
        stage->state = passed ? STAGE_PASSED : STAGE_PENDING;
    }
    if (standing->stage < spec->stage_count && !campaign_has_failed(campaign))
        standing->stages[standing->stage].state = state_of_open_stage(campaign, now);
    /* A revision that all nodes run already needs no stages. */
    standing->begun = members || standing->lacks || true_at(campaign->wanted, "replaces");
    bool runs_everywhere = !standing->begun && true_at(campaign->wanted, "settled") && !standing->unsure &&
                           !standing->behind && standing->healthy && !campaign_has_failed(campaign);
    bool all_passed = true;
    for (int i = 0; i < spec->stage_count; i++)
        all_passed &= standing->stages[i].state == STAGE_PASSED;
    standing->proven = runs_everywhere || all_passed;
}

/* A selector that has no node matters to a rollout that has yet to pass it. */
static void find_faults(struct campaign *campaign)
{
    struct standing *standing = &campaign->standing;
    const struct policy_spec *spec = &campaign->policy->spec;
    for (int i = standing->stage; i < spec->stage_count && standing->lacks; i++) {
        if (!is_by_selector(&spec->stages[i]) || standing->stages[i].selected || standing->stages[i].members)
            continue;
        push(&standing->faults, spec_empty_stage(i, campaign->rollout->key));
    }
}

static void find_failure(struct campaign *campaign, double now)
{
    struct standing *standing = &campaign->standing;
    const struct member *member = standing->troubled;
    const struct policy_spec *spec = &campaign->policy->spec;
    if (campaign_has_failed(campaign)) {
        standing->failure = copy_at(campaign->record, "failure");
    } else if (member) {
        bool rolls_back = member->trouble == TROUBLE_CONDEMNS && spec->rolls_back && campaign_can_roll_back(campaign);
        standing->failure = object_of("node", jv_string(member->node->name), "cause", jv_copy(member->cause),
                                      "rollback", jv_bool(rolls_back));
        if (member->stage >= 0)
            put(&standing->failure, jv_string(spec->stages[member->stage].name), "stage");
        if (member->trouble >= TROUBLE_FAILS)
            put(&standing->failure, timestamp_of(now), "time");
    }
    int stage = spec_stage_named(spec, text_at(standing->failure, "stage"));
    if (stage >= 0 && *text_at(standing->failure, "time"))
        standing->stages[stage].state = STAGE_FAILED;
}

static jv failure_wait(const struct campaign *campaign)
{
    jv failure = campaign->standing.failure;
    const char *node = text_at(failure, "node"), *version = text_at(campaign->record, "version");
    const char *skip = rollout_family(campaign->rollout)->keys.skip;
    if (*text_at(failure, "time"))
        return obstacle("halted",
                        jv_string_fmt("a new spec, as %s has failed on %s in stage %s: %s", version, node,
                                      text_at(failure, "stage"), text_at(failure, "cause")),
                        jv_string_fmt("correct %s, or put its last spec back; to try this one again: "
                                      "kubectl annotate --overwrite maintenancepolicy %s " RETRY_ANNOTATION "=%s",
                                      campaign->rollout->key, campaign->policy->name, text_at(failure, "time")));
    return obstacle(
        "halted", jv_string_fmt("the failure on %s to end: %s", node, text_at(failure, "cause")),
        *skip ? jv_string_fmt("mend that; or, to go on without the node: kubectl label node %s %s=true", node, skip)
              : jv_string("mend that"));
}

/* Consumes `wait`. */
static jv until(jv wait, double time)
{
    put(&wait, jv_number(time), "until");
    return wait;
}

static jv fault_wait(const struct maintenance_policy *policy, jv faults)
{
    scoped jv fault = fault_text(peek_item(faults, 0));
    return obstacle("policy", jv_string_fmt("a valid %s: %s", text_of(policy->key), text_of(fault)), jv_null());
}

jv window_wait(const struct maintenance_policy *policy)
{
    if (size_of(policy->spec.faults))
        return fault_wait(policy, policy->spec.faults);
    if (policy->opening.open)
        return jv_null();
    scoped jv time = timestamp_of(policy->opening.next);
    jv cause = jv_string_fmt("the window of %s that opens at %s", text_of(policy->key), text_of(time));
    return until(obstacle("window", cause, jv_null()), policy->opening.next);
}

static jv stage_wait(const struct campaign *campaign)
{
    const struct standing *standing = &campaign->standing;
    if (!campaign_is_staged(campaign) || standing->stage == campaign->policy->spec.stage_count)
        return jv_null();
    const struct stage_standing *stage = &standing->stages[standing->stage];
    const char *name = campaign->policy->spec.stages[standing->stage].name;
    scoped jv ends = timestamp_of(stage->soak_ends);
    if (stage->state == STAGE_SOAKING)
        return until(
            obstacle("soak", jv_string_fmt("the soak of stage %s to end at %s", name, text_of(ends)), jv_null()),
            stage->soak_ends);
    if (stage->state == STAGE_AWAITING_APPROVAL)
        return obstacle("approval",
                        jv_string_fmt("stage %s to be approved for %s", name, text_at(campaign->record, "version")),
                        jv_string_fmt("kubectl annotate --overwrite maintenancepolicy %s " APPROVE_ANNOTATION "%s=%s",
                                      campaign->policy->name, name, text_at(campaign->record, "revision")));
    if (stage->state == STAGE_PENDING && !stage->size && standing->lacks)
        return obstacle("stage", jv_string_fmt("a node of stage %s that is ready and not skipped", name), jv_null());
    return jv_null();
}

static jv wait_of(const struct campaign *campaign)
{
    const struct standing *standing = &campaign->standing;
    if (size_of(campaign->policy->spec.faults))
        return window_wait(campaign->policy);
    if (is_object(standing->failure))
        return failure_wait(campaign);
    if (size_of(standing->faults))
        return fault_wait(campaign->policy, standing->faults);
    jv wait = stage_wait(campaign);
    return is_null(wait) ? window_wait(campaign->policy) : wait;
}

void standing_update(struct campaign *campaign, double now)
{
    struct standing *standing = &campaign->standing;
    jv_free(JV_ARRAY(standing->failure, standing->waits, standing->faults));
    *standing = (struct standing){.failure = jv_null(), .waits = jv_null(), .faults = jv_array()};
    count_members(campaign);
    judge_stages(campaign, now);
    find_faults(campaign);
    find_failure(campaign, now);
    standing->waits = wait_of(campaign);
}
