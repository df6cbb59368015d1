#include "reconciler/upgrade/machine.h"

#include <string.h>

#include "common/json.h"
#include "common/object.h"
#include "reconciler/upgrade/cordon.h"
#include "reconciler/upgrade/progress.h"
#include "reconciler/upgrade/settings.h"
#include "reconciler/upgrade/states.h"

static void run_states(struct draft *draft)
{
    static void (*const handlers[STATE_UNKNOWN])(struct draft *) = {
        [STATE_CORDON] = state_cordon,     [STATE_JOBS] = state_jobs,       [STATE_EVICTION] = state_eviction,
        [STATE_DRAIN] = state_drain,       [STATE_RESTART] = state_restart, [STATE_VALIDATION] = state_validation,
        [STATE_UNCORDON] = state_uncordon, [STATE_FAILED] = state_failed,
    };
    if (!under_way(draft->state))
        state_at_rest(draft);
    enum state last = STATE_NONE;
    /* States lead back as well as on. The limit is above any way through them, and keeps one node from hanging all. */
    for (int moves = 0; moves < 2 * STATE_UNKNOWN && under_way(draft->state) && draft->state != last; moves++) {
        last = draft->state;
        handlers[last](draft);
    }
}

static void announce(struct draft *draft)
{
    const struct sight *sight = draft->sight;
    bool only_labelled = sight->state == STATE_NONE && draft->state == STATE_DONE;
    if (draft->state == sight->state || draft->state == STATE_NONE || only_labelled)
        return;
    scoped jv detail = progress_detail(sight->rollout, draft->state == STATE_DONE, draft->waits);
    draft_event(draft, "Normal", "Successfully updated node state label to %s%s", state_names[draft->state],
                text_of(detail));
}

/* With no driver to upgrade, all that an upgrade left goes. */
static void stand_down(struct draft *draft)
{
    const struct sight *sight = draft->sight;
    bool keeps_label = !sight->rollout && sight->state != STATE_NONE && rollouts_any_enabled();
    draft->releases = sight->gated;
    if (sight->state != STATE_UNKNOWN)
        upgrade_finish(draft, keeps_label ? STATE_DONE : STATE_NONE);
}

static void lift_taint(struct draft *draft)
{
    const struct sight *sight = draft->sight;
    bool driver_ready = sight->has_ready_pod || (!sight->rollout && !sight->has_pod);
    if (!*settings.taint || sight->paused || !driver_ready || !sight_validated(sight, 0))
        return;
    struct span wanted = {settings.taint, strcspn(settings.taint, "=:")};
    each_item (taint, peek(sight->row, "taints"))
        if (span_is(wanted, text_at(taint, "key")))
            draft->lifts = text_at(taint, "key");
    if (draft->lifts)
        draft_event(draft, "Normal", "Removed the taint %s, as the GPU is ready", draft->lifts);
}

static void decide(struct draft *draft)
{
    const struct sight *sight = draft->sight;
    if (sight->frozen) {
        if (sight->node->share.roster) {
            draft_wait(draft, "pause", NULL, "the node to be resumed");
            draft_suggest(draft, "kubectl annotate node %s " PAUSE_ANNOTATION "-", sight->node->name);
        }
        return;
    }
    lift_taint(draft);
    if (sight_managed(sight) && sight->state == STATE_UNKNOWN) {
        draft_wait(draft, "unknown-state", NULL, "a known value of its label %s, in place of \"%s\"", settings.state,
                   text_at(sight->row, "labels", settings.state));
        draft_suggest(draft, "kubectl label node %s %s-", sight->node->name, settings.state);
    } else if (sight_managed(sight)) {
        if (!sight->paused || under_way(sight->state))
            cordon_review(draft);
        run_states(draft);
        announce(draft);
    } else if (!sight->paused && !(sight->rollout && is_null(sight->rollout->verdict))) {
        if (sight->state != STATE_UNKNOWN)
            cordon_review(draft);
        stand_down(draft);
    }
}

jv machine_step(const struct sight *sight, double now)
{
    struct draft draft;
    draft_start(&draft, sight, now);
    if (sight->node->class && settings.synced)
        decide(&draft);
    fleet_set_due(sight->node, draft.due);
    return draft_finish(&draft);
}
