#include "reconciler/nodes/policy-status.h"

#include <math.h>

#include "common/stage/object.h"
#include "common/stage/table.h"
#include "reconciler/nodes/obstacle.h"
#include "reconciler/nodes/progress.h"
#include "reconciler/nodes/record.h"
#include "reconciler/nodes/standing.h"

/* A policy has the last of its campaigns' phases in this order. */
enum phase { IDLE, WAITING, PROGRESSING, ROLLED_BACK, ROLLING_BACK, HALTED, INVALID };

static const char *const PHASES[] = {"Idle",        "Waiting", "Progressing", "RolledBack",
                                     "RollingBack", "Halted",  "Invalid"};
static const char *const STAGE_STATES[] = {"Pending", "Upgrading", "Soaking", "AwaitingApproval", "Passed", "Failed"};
static const char *const COUNTS[] = {"nodes", "done", "pending", "inProgress", "failed"};

static bool is_in_stages(const struct campaign *campaign)
{
    const struct standing *standing = &campaign->standing;
    if (!campaign_is_staged(campaign) || standing->stage == campaign->policy->spec.stage_count)
        return false;
    return standing->lacks || standing->stage || standing->stages[0].members || campaign_has_failed(campaign);
}

/* With `autoUpgrade` off, nothing would ever prove the candidate. */
static bool awaits_upgrades(const struct campaign *campaign)
{
    const struct standing *standing = &campaign->standing;
    return (campaign_can_roll_back(campaign) || (is_in_stages(campaign) && standing->behind)) &&
           !campaign->rollout->policy.enabled && !standing->pending && !standing->under_way;
}

static jv wait_of_member(const struct campaign *campaign)
{
    const struct member *first = NULL;
    each_member (member, campaign) {
        if (!member_is_under_way(member) && !member->pending)
            continue;
        int difference = !first ? -1 : member_is_under_way(first) - member_is_under_way(member);
        if (difference < 0 || (!difference && strcmp(member->node->name, first->node->name) < 0))
            first = member;
    }
    return first ? progress_wait_of(campaign->rollout, first->node->name) : jv_null();
}

/* What the campaign as a whole waits for, or null. */
static jv campaign_wait(const struct campaign *campaign)
{
    const struct standing *standing = &campaign->standing;
    const char *what = text_at(standing->waits, "for");
    if (awaits_upgrades(campaign) && !is_among(what, "halted policy"))
        return obstacle("policy", jv_string_fmt("the upgrades of %s to be turned on", campaign->rollout->key),
                        jv_null());
    if (same_text(what, "window") && (!standing->pending || standing->under_way))
        return wait_of_member(campaign);
    return *what ? jv_copy(standing->waits) : wait_of_member(campaign);
}

bool campaign_waits_on_purpose(const struct campaign *campaign)
{
    const char *what = text_at(campaign->standing.waits, "for");
    return !campaign->standing.under_way &&
           (is_among(what, "soak approval") || (same_text(what, "window") && campaign->standing.pending));
}

static enum phase phase_of(const struct campaign *campaign)
{
    const struct standing *standing = &campaign->standing;
    if (size_of(campaign->policy->spec.faults) || size_of(standing->faults))
        return INVALID;
    /* Nodes of which nothing is known, as while the resource is refused, do not undo a finished rollback. */
    bool was_back =
        same_text(text_at(record_stored(campaign->policy, campaign->rollout->key), "phase"), PHASES[ROLLED_BACK]);
    if (campaign_rolls_back(campaign))
        return standing->returning || standing->under_way || (standing->unsure && !was_back) ? ROLLING_BACK
                                                                                             : ROLLED_BACK;
    if (is_object(standing->failure))
        return true_at(standing->failure, "rollback") && !campaign_has_failed(campaign) ? ROLLING_BACK : HALTED;
    if (campaign_waits_on_purpose(campaign) || awaits_upgrades(campaign))
        return WAITING;
    return standing->pending || standing->under_way || is_in_stages(campaign) ? PROGRESSING : IDLE;
}

/* Once the stages have passed or one has failed, their nodes no longer say which they were in. So the last account of
 * them is kept. */
static jv stages_of(const struct campaign *campaign, jv stored)
{
    const struct policy_spec *spec = &campaign->policy->spec;
    if (!campaign_is_staged(campaign) || campaign_has_failed(campaign))
        return same(peek(stored, "revision"), peek(campaign->record, "revision")) ? copy_at(stored, "stages")
                                                                                  : jv_null();
    jv stages = is_in_stages(campaign) || campaign->standing.stage ? jv_array() : jv_null();
    for (int i = 0; is_array(stages) && i < spec->stage_count; i++) {
        const struct stage_standing *stage = &campaign->standing.stages[i];
        jv item = object_of("name", jv_string(spec->stages[i].name), "nodes", jv_number(stage->size), "done",
                            jv_number(stage->done), "state", jv_string(STAGE_STATES[stage->state]));
        if (stage->state == STAGE_SOAKING)
            put(&item, timestamp_of(stage->soak_ends), "soakEnds");
        push(&stages, item);
    }
    return stages;
}

/* Consumes the value. */
static void put_unless_null(jv *object, jv value, const char *key)
{
    if (!is_null(value))
        put(object, value, key);
}

static void add_record(jv *item, const struct campaign *campaign)
{
    const struct standing *standing = &campaign->standing;
    each_field (key, value, campaign->record)
        if (!is_among(text_of(key), "passed failure"))
            put_unless_null(item, jv_copy(value), text_of(key));
    if (standing->proven && !*text_at(standing->failure, "time"))
        put(item, jv_true(), "proven");
    /* Until the last node has the new driver, a spec that returns to the one before needs no stages. */
    if (!campaign_is_staged(campaign) && !standing->lacks && !standing->unsure && !standing->under_way &&
        true_at(campaign->wanted, "settled")) {
        drop(item, "provenTemplates");
        drop(item, "provenVersion");
    }
    put_unless_null(item, stages_of(campaign, record_stored(campaign->policy, campaign->rollout->key)), "stages");
}

static jv item_of(const struct campaign *campaign)
{
    const struct standing *standing = &campaign->standing;
    jv item = object_of("resource", jv_string(campaign->rollout->key), "phase", jv_string(PHASES[phase_of(campaign)]),
                        "nodes", jv_number(campaign->size), "done", jv_number(standing->done), "pending",
                        jv_number(standing->pending), "inProgress", jv_number(standing->under_way - standing->failed),
                        "failed", jv_number(standing->failed));
    if (is_object(campaign->record))
        add_record(&item, campaign);
    if (is_in_stages(campaign))
        put(&item, jv_string(campaign->policy->spec.stages[standing->stage].name), "stage");
    if (campaign->group && *campaign->group->name)
        put(&item, jv_string(campaign->group->name), "group");
    put_unless_null(&item, jv_copy(standing->failure), "failure");
    scoped jv wait = campaign_wait(campaign);
    static const char *const fields[] = {"for", "cause", "fix"};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        if (is_string(peek(wait, fields[i])))
            put(&item, copy_at(wait, fields[i]), "waits", fields[i]);
    if (is_number(peek(wait, "until")))
        put(&item, timestamp_of(number_at(wait, "until")), "waits", "until");
    return item;
}

/* A failure must outlast a time in which the resource has no node, as a pool may be scaled to nothing. */
static void keep_unfinished(jv *items, const struct maintenance_policy *policy)
{
    each_item (stored, peek(policy->row, "status", "rollouts")) {
        const char *resource = text_at(stored, "resource");
        const struct rollout *rollout = map_get(&rollouts, resource);
        if (!is_null(peek(*items, resource)) || !rollout || is_null(rollout->verdict) ||
            !*text_at(stored, "failure", "time"))
            continue;
        jv item = jv_copy(stored);
        for (size_t i = 0; i < sizeof COUNTS / sizeof *COUNTS; i++)
            put(&item, jv_number(0), COUNTS[i]);
        put(items, item, resource);
    }
}

static void add_times(jv *status, const struct maintenance_policy *policy, double soak_ends)
{
    const struct opening *opening = &policy->opening;
    bool has_windows = !opening->endless && !size_of(policy->spec.faults);
    double wake = fmin(has_windows ? opening->until : INFINITY, soak_ends);
    if (has_windows && opening->next)
        put(status, timestamp_of(opening->next), "nextWindow");
    if (has_windows && opening->open)
        put(status, timestamp_of(opening->until), "windowCloses");
    if (isfinite(wake))
        put(status, timestamp_of(wake), "wakeAt");
}

static void add_sums(jv *status, jv items)
{
    scoped jv resources = sorted_keys(items);
    jv list = jv_array();
    each_item (resource, resources)
        push(&list, copy_at(items, text_of(resource)));
    for (size_t i = 0; i < sizeof COUNTS / sizeof *COUNTS; i++) {
        double sum = 0;
        each_item (item, list)
            sum += number_at(item, COUNTS[i]);
        put(status, jv_number(sum), COUNTS[i]);
    }
    put(status, list, "rollouts");
}

/* Adds the stages that select none of the policy's nodes, although it has some. */
static void add_empty_stages(jv *faults, const struct maintenance_policy *policy)
{
    for (int i = 0; i < policy->spec.stage_count; i++) {
        bool has_nodes = false, is_wanted = !is_null(policy->spec.stages[i].selector);
        each_entry (it, &campaigns) {
            const struct campaign *campaign = it->value;
            const struct standing *standing = &campaign->standing;
            if (campaign->policy != policy || !campaign->size)
                continue;
            has_nodes = true;
            /* A campaign that has nodes to upgrade has either passed the stage, or reports it itself. */
            is_wanted &= !standing->stages[i].selected && !standing->stages[i].members && !standing->lacks;
        }
        if (has_nodes && is_wanted)
            push(faults, spec_empty_stage(i, text_of(policy->key)));
    }
}

static bool is_graver(const struct campaign *campaign, const struct campaign *other)
{
    if (!other || phase_of(campaign) != phase_of(other))
        return !other || phase_of(campaign) > phase_of(other);
    return strcmp(campaign->key, other->key) < 0;
}

static jv overlaps_of(const struct maintenance_policy *policy)
{
    jv counts = policy_overlaps(policy), list = jv_array();
    scoped jv names = sorted_keys(counts);
    each_item (name, names)
        if (number_at(counts, text_of(name)))
            push(&list, object_of("policy", jv_copy(name), "nodes", copy_at(counts, text_of(name))));
    return list;
}

static jv row_of(const struct maintenance_policy *policy)
{
    scoped jv items = jv_object();
    jv faults = jv_copy(policy->spec.faults), status = jv_object();
    const struct campaign *gravest = NULL;
    double soak_ends = INFINITY;
    each_entry (it, &campaigns) {
        const struct campaign *campaign = it->value;
        if (campaign->policy != policy || !campaign->size)
            continue;
        put(&items, item_of(campaign), campaign->rollout->key);
        faults = jv_array_concat(faults, jv_copy(campaign->standing.faults));
        gravest = is_graver(campaign, gravest) ? campaign : gravest;
        if (same_text(text_at(campaign->standing.waits, "for"), "soak"))
            soak_ends = fmin(soak_ends, number_at(campaign->standing.waits, "until"));
    }
    add_empty_stages(&faults, policy);
    jv foremost = gravest ? peek(items, gravest->rollout->key) : jv_null();
    put(&status, jv_string(PHASES[size_of(faults) ? INVALID : gravest ? phase_of(gravest) : IDLE]), "phase");
    put_unless_null(&status, copy_at(foremost, "stage"), "stage");
    put_unless_null(&status, copy_at(foremost, "waits", "cause"), "waitingFor");
    keep_unfinished(&items, policy);
    add_sums(&status, items);
    put_unless_null(&status, jv_copy(policy->repairs), "repair");
    add_times(&status, policy, soak_ends);
    return object_of("uid", copy_at(policy->row, "metadata", "uid"), "generation",
                     copy_at(policy->row, "metadata", "generation"), "faults", faults, "overlaps", overlaps_of(policy),
                     "status", status);
}

/* A row from a partial view would drop the records of the resources that have not been listed. */
static bool sees_all(void)
{
    each_family (family)
        if (!family->synced && !family->gone)
            return false;
    return policies_known();
}

/* The row of a campaign that is at work quotes the steps of its nodes, and the budget that it shares with others. */
static bool may_have_changed(const struct maintenance_policy *policy)
{
    if (policy->touched || table("verdict")->changes.count || !table_has(table("maintenance"), text_of(policy->key)))
        return true;
    each_entry (it, &campaigns) {
        const struct campaign *campaign = it->value;
        if (campaign->policy == policy && (campaign->touched || campaign_is_at_work(campaign)))
            return true;
    }
    return false;
}

void policy_status_publish(void)
{
    bool is_whole = policies && sees_all();
    each_row (it, table("maintenance")) {
        scoped jv key = jv_string(it->key);
        if (!is_whole || !table_has(table("object"), it->key))
            table_put(table("maintenance"), text_of(key), jv_null());
    }
    each_policy (policy) {
        if (!is_whole || !may_have_changed(policy))
            continue;
        scoped jv row = row_of(policy);
        table_put(table("maintenance"), text_of(policy->key), row);
        policy->touched = false;
    }
}
