/* Before and after an upgrade: a node rests, queues, claims a slot and begins, and in the end is given back. */
#include "reconciler/upgrade/cordon.h"
#include "reconciler/upgrade/settings.h"
#include "reconciler/upgrade/states.h"
#include "reconciler/upgrade/waits.h"

void upgrade_begin(struct draft *draft)
{
    if (!draft->sight->paused)
        cordon_take(draft);
    draft_set(draft, NOTE_DAEMONS, NULL);
    draft_enter(draft, sight_restart_only(draft->sight) ? STATE_RESTART : STATE_JOBS);
}

void upgrade_finish(struct draft *draft, enum state state)
{
    cordon_lift(draft);
    draft_enter(draft, state);
    draft_set(draft, settings.was_cordoned, NULL);
    draft_set(draft, NOTE_REPLACES, NULL);
    draft_set(draft, NOTE_DAEMONS, NULL);
}

static void take_request(struct draft *draft)
{
    if (!draft->sight->requested || !draft->sight->old)
        return;
    draft_set(draft, settings.requested, NULL);
    draft_set(draft, NOTE_REPLACES, pod_uid(draft->sight->old));
}

static void queue(struct draft *draft)
{
    const struct sight *sight = draft->sight;
    if (draft->state != STATE_REQUIRED) {
        cordon_note_foreign(draft);
        draft_enter(draft, STATE_REQUIRED);
    }
    if (sight->skipped) {
        cordon_lift(draft);
        draft_wait(draft, "skip", NULL, "its label %s to be removed", settings.skip);
        draft_suggest(draft, "kubectl label node %s %s-", sight->node->name, settings.skip);
    } else if (!waits_for_brake(draft) && !waits_for_revision(draft)) {
        draft_wait(draft, "slot", NULL, "a slot");
    }
}

void state_at_rest(struct draft *draft)
{
    const struct sight *sight = draft->sight;
    struct share share = sight->node->share;
    bool pending = share.tallies & 1U << TALLY_PENDING;
    if (sight->paused) {
        if (pending)
            waits_for_brake(draft);
        return;
    }
    draft->releases = sight->gated && !sight->has_running_pod;
    take_request(draft);
    if (!pending) {
        if (!sight->unsure && (sight->has_bound_pod || sight->state == STATE_REQUIRED))
            upgrade_finish(draft, STATE_DONE);
        else if (!sight->unsure && sight->state != STATE_NONE)
            upgrade_finish(draft, sight->state);
    } else if (!share.granted) {
        queue(draft);
    } else {
        if (!*draft_note(draft, NOTE_CORDON))
            draft_set(draft, NOTE_CORDON, "false");
        if (share.roster == QUEUE_CORDONED)
            upgrade_begin(draft);
        else
            draft_enter(draft, STATE_CORDON);
    }
}

void state_cordon(struct draft *draft)
{
    const struct sight *sight = draft->sight;
    const struct rollout *rollout = sight->rollout;
    if (sight->state != STATE_CORDON) /* the claim must be seen first */
        return;
    bool overdrawn = (rollout->over_parallel && !sight->dead) || (rollout->over_unavailable && !sight_down(sight));
    bool in_vain = !sight_has_work(sight) && !cordon_is_ours(draft);
    if (overdrawn || in_vain || rollout->halted || sight->skipped || sight_held(sight))
        draft_enter(draft, STATE_REQUIRED);
    else if (!waits_for_revision(draft))
        upgrade_begin(draft);
}

void state_uncordon(struct draft *draft)
{
    upgrade_finish(draft, STATE_DONE);
}
