#include "reconciler/upgrade/waits.h"

#include "common/object.h"

bool waits_for_brake(struct draft *draft)
{
    const struct sight *sight = draft->sight;
    if (!sight_held(sight))
        return false;
    if (sight->paused) {
        draft_wait(draft, "pause", NULL, "%s to be resumed", sight->paused);
        draft_suggest(draft, "remove its annotation " PAUSE_ANNOTATION);
    } else if (size_of(draft_policy(draft)->faults)) {
        scoped jv fault = fault_text(peek_item(draft_policy(draft)->faults, 0));
        draft_wait(draft, "policy", NULL, "a valid policy: %s", text_of(fault));
    } else {
        draft_wait(draft, "policy", NULL, "the faults of %s to be fixed", sight->rollout->key);
    }
    draft_stop_timers(draft);
    return true;
}

bool waits_for_revision(struct draft *draft)
{
    if (draft->sight->unsure)
        draft_wait(draft, "view", NULL, "the DaemonSet controller to catch up with the driver's DaemonSet");
    return draft->sight->unsure;
}

/* Pods that were listed before the cordon say nothing of those that came since. */
static bool sees_pods(const struct sight *sight)
{
    return sight->cordoned && sight->state >= STATE_JOBS && fleet_sees_pods(sight->node);
}

bool waits_for_pod_list(struct draft *draft)
{
    if (!sees_pods(draft->sight))
        draft_wait(draft, "view", NULL, "the list of its pods");
    return !sees_pods(draft->sight);
}
