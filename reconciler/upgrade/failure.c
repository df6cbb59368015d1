/* Giving up on a node, and what it takes to try again. */
#include "common/json.h"
#include "reconciler/upgrade/settings.h"
#include "reconciler/upgrade/states.h"

/* A failure is noted with a hash of what was asked for and one of the pods in the way. Another try needs a change. */
static jv hash_of_request(const struct sight *sight)
{
    const struct pod *pod = sight->old ? sight->old : sight->target;
    scoped jv request =
        JV_ARRAY(jv_copy(sight->rollout->policy.source), hash_text(pod && pod->set ? pod->set->revision : 0),
                 jv_copy(sight->node->class->gated), jv_bool(sight_has_work(sight)));
    return hash_text(hash_value(request));
}

static jv attempt_of(const struct draft *draft)
{
    scoped_clearing clearing = draft_clearing(draft, draft_policy(draft)->drains);
    scoped jv pods = JV_ARRAY(jv_copy(clearing.left), jv_copy(clearing.blocks));
    scoped jv request = hash_of_request(draft->sight), in_the_way = hash_text(hash_value(pods));
    return jv_string_fmt("%s-%s", text_of(request), text_of(in_the_way));
}

void upgrade_fail(struct draft *draft, jv cause)
{
    scoped jv attempt = attempt_of(draft);
    draft_enter(draft, STATE_FAILED);
    draft_set(draft, NOTE_CAUSE, text_of(cause));
    draft_set(draft, NOTE_ATTEMPT, text_of(attempt));
}

static bool worth_another_try(const struct draft *draft)
{
    const struct sight *sight = draft->sight;
    scoped jv request = hash_of_request(sight), attempt = attempt_of(draft);
    if (!starts_with(draft_note(draft, NOTE_ATTEMPT), text_of(request)))
        return true;
    if (!fleet_sees_pods(sight->node))
        return false;
    scoped_clearing clearing = draft_clearing(draft, false);
    /* A node that someone has put back to work is not cordoned again only to fail again. */
    bool may_try = sight->cordoned || !size_of(clearing.blocks);
    return !size_of(clearing.left) || (may_try && !same_text(draft_note(draft, NOTE_ATTEMPT), text_of(attempt)));
}

void state_failed(struct draft *draft)
{
    const struct sight *sight = draft->sight;
    bool has_work = sight_has_work(sight);
    if (sight->state == STATE_FAILED && !sight->unsure) {
        if (has_work && !sight->skipped && !sight_held(sight) && worth_another_try(draft)) {
            upgrade_begin(draft);
            return;
        }
        if (!has_work && upgrade_passes_validation(draft)) {
            upgrade_finish(draft, STATE_DONE);
            return;
        }
    }
    scoped jv now = copy_at(draft->waits, "cause"), pod = copy_at(draft->waits, "pod");
    const char *cause = *draft_note(draft, NOTE_CAUSE) ? draft_note(draft, NOTE_CAUSE) : text_of(now);
    draft_wait(draft, "failure", is_string(pod) ? text_of(pod) : NULL, "a fix: %s",
               *cause ? cause : "the upgrade failed");
    if (has_work)
        draft_suggest(draft,
                      "it goes on once the pods in its way or the policy change; to try again now: "
                      "kubectl label --overwrite node %s %s=%s",
                      sight->node->name, settings.state, state_names[STATE_REQUIRED]);
    else
        draft_suggest(draft, "publish a spec for %s that works, or go back to the last one", sight->rollout->key);
}
