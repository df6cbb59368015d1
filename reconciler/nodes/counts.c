#include "reconciler/nodes/counts.h"

#include <string.h>

#include "reconciler/nodes/annotations.h"
#include "reconciler/nodes/member.h"
#include "reconciler/nodes/obstacle.h"
#include "reconciler/nodes/workloads.h"

bool counts_awaits_jobs(const struct node_view *view)
{
    if (!view->work.when_empty)
        return false;
    scoped jv users = workloads_where(view, workload_is_user);
    return size_of(users) || !fleet_sees_pods(view->node);
}

static bool has_our_cordon(const struct node_view *view)
{
    return view->cordoned && same_text(view_annotation(view, ANNOTATION_CORDON), "true");
}

enum node_list counts_queue_by_health(const struct node_view *view)
{
    if (view->not_ready)
        return QUEUE_NOT_READY;
    return view_is_unavailable(view) ? QUEUE_UNAVAILABLE : QUEUE_READY;
}

static enum node_list list_when_pending(const struct node_view *view)
{
    if (view->skipped || view->work.unsure || view_is_stopped(view))
        return LIST_SET_ASIDE;
    if (view->other_holder)
        return LIST_OTHER_HOLDER;
    scoped jv obstacle = view->work.due ? obstacle_of(view) : jv_null();
    if (!is_null(obstacle))
        return LIST_OBSTRUCTED;
    if (counts_awaits_jobs(view))
        return LIST_AWAITS_JOBS;
    /* A cordon that is set while the node waits in a queue does not let it pass the others. */
    bool cordoned_before = view->state != STATE_REQUIRED || *view_annotation(view, view->family->keys.was_cordoned);
    if (view->work.brief || (view->cordoned && !has_our_cordon(view) && cordoned_before))
        return QUEUE_CORDONED;
    return counts_queue_by_health(view);
}

static enum node_list list_under_way(const struct node_view *view)
{
    if (view->state == STATE_FAILED)
        return LIST_FAILED;
    if (view->state == STATE_CORDON)
        return LIST_RESERVED;
    return view->not_ready ? LIST_STRANDED : LIST_WORKING;
}

/* A node that becomes unready with the new driver running may have died of it. */
static bool is_broken(const struct node_view *view)
{
    if (view->skipped || view->work.due)
        return false;
    if (view->not_ready)
        return view->state >= STATE_RESTART && view->driver.new_runs;
    return view->state == STATE_FAILED;
}

static bool is_pending(const struct node_view *view)
{
    /* A failed node that was put back in the queue is still cordoned, and has yet to pass validation. */
    bool retried = has_our_cordon(view) && !view->other_holder;
    return view->work.due || (view->state == STATE_REQUIRED && (view->work.unsure || retried));
}

static unsigned bit(enum total total, bool counts)
{
    return counts ? 1U << total : 0;
}

static unsigned totals_under_way(const struct node_view *view)
{
    bool failed = view->state == STATE_FAILED, written_off = failed && view->skipped;
    return bit(TOTAL_NODES, true) | bit(TOTAL_UNDER_WAY, true) | bit(TOTAL_UNAVAILABLE, true) |
           bit(TOTAL_SLOTS, !view->not_ready && !written_off && !view->work.brief) | bit(TOTAL_FAILED, failed) |
           bit(TOTAL_BROKEN, is_broken(view)) | bit(TOTAL_WRITTEN_OFF, written_off);
}

static bool holder_yields(const struct node_view *view)
{
    const struct family *holder = view->other_holder ? family_named(view->other_holder) : NULL;
    return holder && strcmp(holder->name, view->family->name) > 0 && !view->cordoned &&
           family_state(holder, view->row) == STATE_CORDON;
}

/* A node that is held, or that has died other than in its reboot, gives its slot up. */
static bool repair_has_slot(const struct node_view *view)
{
    const char *state = text_at(view->row, "labels", REPAIR_LABEL);
    return *state && !same_text(state, REPAIR_HELD) && (!view->not_ready || same_text(state, REPAIR_ACTING));
}

static unsigned totals_at_rest(const struct node_view *view, bool pending)
{
    bool done = !pending && view->state == STATE_DONE && view->driver.present;
    return bit(TOTAL_NODES, true) | bit(TOTAL_PENDING, pending) | bit(TOTAL_DONE, done) |
           bit(TOTAL_SKIPPED, pending && view->skipped) | bit(TOTAL_UNAVAILABLE, view_is_unavailable(view)) |
           bit(TOTAL_YIELDING, holder_yields(view)) | bit(TOTAL_REPAIRS, repair_has_slot(view)) |
           bit(TOTAL_PROVEN, done && view->driver.new_is_proven && !view->not_ready);
}

static struct node_counts counts_of(const struct node_view *view)
{
    struct node_counts counts = {.rollout = view->rollout};
    if (!view->rollout || rollout_family(view->rollout) != view->family)
        return counts;
    bool lacks_driver = (view->driver.expected || view->driver.excluded) && !view->driver.present;
    counts.totals = bit(TOTAL_DRIVERLESS, lacks_driver && !under_way(view->state));
    if (!view->work.managed && !view->work.brief)
        return counts;
    if (view->state == STATE_UNKNOWN) {
        counts.list = LIST_UNKNOWN_STATE;
        counts.totals |= bit(TOTAL_UNAVAILABLE, view_is_unavailable(view));
    } else if (under_way(view->state)) {
        counts.list = list_under_way(view);
        counts.totals |= totals_under_way(view);
    } else {
        bool pending = is_pending(view);
        counts.list = pending ? list_when_pending(view) : LIST_NONE;
        counts.totals |= totals_at_rest(view, pending);
    }
    return counts;
}

void counts_update(const struct node_view *view)
{
    struct node_counts before = view_counts(view), now = counts_of(view);
    now.member = before.member;
    now.granted = before.granted && before.rollout == now.rollout && before.list == now.list;
    rollout_count_node(view->node, view->family, now);
    if (view->member)
        member_describe(view);
}
