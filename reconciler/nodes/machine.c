/* Each state has one function, which changes the step and may enter another state. That state's function then runs at
 * once, so whatever needs no waiting is a single write. The usual way is:
 *
 *     done -> required -> cordon -> jobs -> eviction [-> drain] -> restart -> validation -> done
 *
 * A state decides anew in each commit, from the node's view alone. The spec, the policy and the node's pods may all
 * have changed since the last one, so each state first checks that what brought the node there still holds. */
#include "reconciler/nodes/machine.h"

#include "reconciler/nodes/annotations.h"
#include "reconciler/nodes/attempt.h"
#include "reconciler/nodes/budget.h"
#include "reconciler/nodes/cordon.h"
#include "reconciler/nodes/counts.h"
#include "reconciler/nodes/eviction.h"
#include "reconciler/nodes/obstacle.h"
#include "reconciler/nodes/permit.h"
#include "reconciler/nodes/phrases.h"
#include "reconciler/nodes/pull.h"
#include "reconciler/nodes/strategy.h"
#include "reconciler/nodes/waits.h"
#include "reconciler/nodes/workloads.h"

static const struct strategy *strategy_of(const struct step *step)
{
    return step->view->family->strategy;
}

/* The moves that several states make. */

static void begin(struct step *step)
{
    if (!step->view->paused_by)
        cordon_take(step);
    step_annotate(step, ANNOTATION_EVICTS, NULL);
    if (step->view->work.due)
        strategy_of(step)->add_checks(step, true);
    step_enter(step, step->view->work.restart_only ? STATE_RESTART : STATE_JOBS);
}

/* Enters a state of rest, and removes all that the upgrade has left on the node. */
static void finish(struct step *step, enum state state)
{
    const struct family *family = step->view->family;
    strategy_of(step)->resume_clients(step);
    cordon_lift(step);
    step_enter(step, state);
    step_annotate(step, family->keys.was_cordoned, NULL);
    scoped jv annotations = jv_copy(step->annotations);
    each_field (key, value, annotations)
        if (starts_with(text_of(key), ANNOTATION_PREFIX) && !is_annotation_of_another(family, text_of(key)))
            step_annotate(step, text_of(key), NULL);
}

/* Puts a node that still has its old driver back in the queue, with its slot and its cordon given up. */
static void hand_back(struct step *step)
{
    strategy_of(step)->resume_clients(step);
    cordon_lift(step);
    step_annotate(step, ANNOTATION_EVICTS, NULL);
    step_annotate(step, ANNOTATION_PULLED, NULL);
    step_enter(step, STATE_REQUIRED);
    value_replace(&step->checks, jv_null());
}

/* attempt.h says what `final` means. */
static void give_up(struct step *step, jv cause, bool final)
{
    step_enter(step, STATE_FAILED);
    step_annotate(step, ANNOTATION_CAUSE, text_of(cause));
    attempt_record(step, final);
}

static void hand_back_and_wait(struct step *step)
{
    scoped jv waits = jv_copy(step->waits);
    hand_back(step);
    step->waits = value_take(&waits);
}

/* Whether the driver, which is yet to go, must stay because the node's policy says so, or because the next cannot come.
 * The node is then handed back, unless its driver is not known to be good. */
static bool is_obstructed(struct step *step)
{
    enum permission permission = permit_to_go_on(step);
    if (permission == PERMISSION_ENDED)
        hand_back_and_wait(step);
    if (permission != PERMITTED)
        return true;
    if (!waits_for_obstacle(step))
        return false;
    step_stop_timers(step);
    if (step->view->driver.known_good)
        hand_back_and_wait(step);
    return true;
}

/* At rest: the node has no state, is done, or waits in a queue. */

static void wait_in_queue(struct step *step)
{
    const struct node_view *view = step->view;
    const char *skip = view->family->keys.skip;
    if (!view->work.managed) {
        step->state = STATE_NONE;
    } else if (step->state != STATE_REQUIRED) {
        cordon_note_foreign(step);
        step_enter(step, STATE_REQUIRED);
        /* An edit by someone else, which the applier is undoing, must queue no node. */
        if (!view->work.forced)
            strategy_of(step)->add_checks(step, false);
    }
    if (view->skipped) {
        cordon_lift(step);
        step_wait(step, "skip", NULL, "its label %s to be removed", skip);
        step_suggest(step, "kubectl label node %s %s-", view->node->name, skip);
    } else if (!waits_for_pause_or_fault(step) && !waits_for_revision(step) &&
               !(view->work.due && waits_for_obstacle(step)) && !waits_for_users(step) && !waits_for_turn(step)) {
        step_wait(step, "slot", NULL, "a slot");
    }
    /* A wait for the user's decision may last for good, and does not depend on the node's pods. */
    step->awaits_jobs = view->work.when_empty && !same_text(text_at(step->waits, "for"), "user");
}

/* A driver that crashes or cannot start is not called done. Once it has failed, it must get ready first. */
static enum state state_without_work(const struct node_view *view)
{
    if (view->driver.broken || (view->state == STATE_NONE && view->driver.new_has_restarted))
        return STATE_NONE;
    return view->driver.present || view->state == STATE_REQUIRED ? STATE_DONE : view->state;
}

static void reserve_slot(struct step *step)
{
    const struct node_view *view = step->view;
    if (!*step_annotation(step, ANNOTATION_CORDON))
        step_annotate(step, ANNOTATION_CORDON, "false");
    if (view->member)
        cordon_note_foreign(step);
    permit_note_start(step);
    if (view_counts(view).list == QUEUE_CORDONED && view->cordoned && !view->member) {
        begin(step);
    } else {
        strategy_of(step)->add_checks(step, view->work.due);
        step_enter(step, STATE_CORDON);
        pull_note_start(step);
    }
}

static void state_at_rest(struct step *step)
{
    const struct node_view *view = step->view;
    struct node_counts counts = view_counts(view);
    bool pending = counts.totals & 1U << TOTAL_PENDING;
    if (view->paused_by) {
        step->awaits_jobs = *text_at(view->row, "labels", AWAITS_LABEL);
        if (pending)
            waits_for_pause_or_fault(step);
        return;
    }
    if (view->requested)
        strategy_of(step)->take_request(step);
    if (pending)
        (counts.granted ? reserve_slot : wait_in_queue)(step);
    else if (!view->work.unsure)
        finish(step, state_without_work(view));
}

/* Cordon: the node has reserved a slot. budget.h explains why it waits for its row to show that. */

static void state_cordon(struct step *step)
{
    const struct node_view *view = step->view;
    if (view->state != STATE_CORDON)
        return;
    enum reservation reservation =
        view->work.brief ? RESERVATION_CONFIRMED : budget_confirm(view->rollout, counts_queue_by_health(view));
    if (view->member && *view_annotation(view, view->family->keys.was_cordoned) && view->cordoned)
        reservation = budget_confirm(view->rollout, QUEUE_CORDONED);
    bool in_vain = !view->work.due && !cordon_is_ours(step);
    scoped jv obstacle = view->work.due ? obstacle_of(view) : jv_null();
    if (reservation == RESERVATION_WITHDRAWN || in_vain || view->skipped || view_is_stopped(view) ||
        !is_null(obstacle) || !permit_confirms(step))
        step_enter(step, STATE_REQUIRED);
    else if (reservation == RESERVATION_UNDECIDED)
        step_wait(step, "view", NULL, "another family to give up or use its slot");
    else if (!waits_for_revision(step) && !waits_for_images(step))
        begin(step);
}

/* Jobs, eviction and drain: the node is emptied. */

static void emptied(struct step *step)
{
    step_annotate(step, ANNOTATION_CLEARED, "true");
    step_enter(step, STATE_RESTART);
}

/* A node whose pods may not be evicted was empty when it was cordoned, unless a job came at the last moment or
 * evictions were turned off on the way. It then goes back into service, as its jobs may run for weeks. */
static void confirm_empty(struct step *step)
{
    if (waits_for_pod_list(step))
        return;
    if (!counts_awaits_jobs(step->view)) {
        emptied(step);
        return;
    }
    hand_back(step);
    step->awaits_jobs = waits_for_users(step);
}

/* Makes the checks that these three states share, and says whether the state may go on. */
static bool may_empty(struct step *step)
{
    const struct node_view *view = step->view;
    if (waits_for_revision(step))
        return false;
    if (!view->work.due) { /* The change was undone, or someone else has replaced the driver. */
        step_enter(step, STATE_RESTART);
        return false;
    }
    if (waits_for_pause_or_fault(step) || is_obstructed(step))
        return false;
    bool past_jobs = view->state > STATE_JOBS && step->state > STATE_JOBS;
    if (!view->cordoned && past_jobs && !is_null(step_policy(step)->job_selector)) {
        step_enter(step, STATE_JOBS); /* Someone has lifted the cordon, so a new job may have come. */
        return false;
    }
    cordon_take(step);
    if (!view->work.may_evict)
        confirm_empty(step);
    return view->work.may_evict;
}

static void state_jobs(struct step *step)
{
    const struct policy *policy = step_policy(step);
    if (!may_empty(step) || (!is_null(policy->job_selector) && waits_for_pod_list(step)))
        return;
    scoped jv jobs = workloads_where(step->view, workload_is_job), pods = pod_list(jobs);
    const char *first = text_of(peek_item(jobs, 0));
    if (!policy->job_timeout)
        step_stop_timers(step);
    if (!*first) {
        step_enter(step, STATE_EVICTION);
    } else if (policy->job_timeout && step_overdue(step, step->view->family->keys.jobs_since, policy->job_timeout)) {
        step_event(step, "Warning", "Stopped waiting for %s after %.0f s", text_of(pods), policy->job_timeout);
        step_enter(step, STATE_EVICTION);
    } else if (permit_yields(step)) {
        step_event(step, "Normal", "Gave its slot to an idle node, as it still runs %s", text_of(pods));
        hand_back(step);
    } else {
        step_wait(step, "job", first, "%s to finish", text_of(pods));
        if (!same_text(step_annotation(step, ANNOTATION_CAUSE), first))
            step_event(step, "Normal", "The %s waits for %s to finish", step->view->family->purpose, text_of(pods));
        step_annotate(step, ANNOTATION_CAUSE, first);
    }
}

/* Says why the evictions have failed. It gives null while they go well, and if it has failed the node itself. */
static jv evict(struct step *step, const struct eviction_list *list, const struct eviction_rules *rules)
{
    jv block = peek_item(list->blocks, 0);
    scoped jv returned = eviction_returned(step, list);
    if (is_string(returned)) {
        step_event(step, "Warning", "Stopped evicting for the %s: %s", step->view->family->purpose, text_of(returned));
        give_up(step, returned, true);
        return jv_null();
    }
    if (!is_null(block))
        return jv_string_fmt("pod %s %s; %s", text_at(block, "pod"), text_at(block, "cause"), text_at(block, "fix"));
    eviction_say_waits(step, list);
    if (step_overdue(step, ANNOTATION_SINCE, rules->timeout))
        return jv_string_fmt("%s.timeoutSeconds (%.0f) ran out while waiting for %s", rules->section, rules->timeout,
                             text_at(step->waits, "cause"));
    eviction_ask(step, list);
    return jv_null();
}

static void state_eviction(struct step *step)
{
    if (!may_empty(step) || waits_for_pod_list(step))
        return;
    scoped_eviction_list list = eviction_list_of(step->view, false);
    if (eviction_settles(step, &list))
        return;
    if (!size_of(list.left)) {
        if (*step_annotation(step, ANNOTATION_SINCE))
            step_event(step, "Normal", "Deleted workload pods on the node for the %s", step->view->family->purpose);
        emptied(step);
        return;
    }
    scoped jv cause = evict(step, &list, &step_policy(step)->deletion);
    if (is_null(cause))
        return;
    step_event(step, "Warning", "Failed to delete workload pods on the node for the %s, %s",
               step->view->family->purpose, text_of(cause));
    if (step_policy(step)->drains) {
        step_event(step, "Warning", "Pod deletion failed but drain is enabled in spec. Will attempt a node drain");
        step_annotate(step, ANNOTATION_EVICTS, NULL);
        step_enter(step, STATE_DRAIN);
    } else {
        give_up(step, cause, false);
    }
}

static void state_drain(struct step *step)
{
    if (!step_policy(step)->drains) {
        step_enter(step, STATE_EVICTION);
        return;
    }
    if (!may_empty(step) || waits_for_pod_list(step))
        return;
    scoped_eviction_list list = eviction_list_of(step->view, true);
    eviction_spare_newcomers(step, &list);
    if (eviction_settles(step, &list))
        return;
    if (!size_of(list.left)) {
        step_event(step, "Normal", "Successfully drained the node");
        emptied(step);
        return;
    }
    scoped jv cause = evict(step, &list, &step_policy(step)->drain);
    if (!is_null(cause)) {
        step_event(step, "Warning", "Failed to drain the node, %s", text_of(cause));
        give_up(step, cause, false);
    }
}

void machine_empty(struct step *step)
{
    enum state last = STATE_NONE;
    for (int moves = 0;
         moves < STATE_UNKNOWN && step->state >= STATE_JOBS && step->state <= STATE_DRAIN && step->state != last;
         moves++) {
        last = step->state;
        (last == STATE_JOBS ? state_jobs : last == STATE_EVICTION ? state_eviction : state_drain)(step);
    }
}

/* Restart and validation: the strategy replaces the driver, and proves the new one. */

static bool is_in_use(const struct node_view *view)
{
    if (!view->work.may_evict)
        return counts_awaits_jobs(view);
    scoped jv pods = workloads_where(view, workload_holds_gpu);
    return size_of(pods);
}

static void replace_if_safe(struct step *step)
{
    if (waits_for_pause_or_fault(step) || is_obstructed(step))
        return;
    bool must_be_empty = !step->view->work.restart_only;
    if (must_be_empty && !*step_annotation(step, ANNOTATION_CLEARED)) {
        step_enter(step, STATE_JOBS);
        return;
    }
    cordon_take(step);
    if (must_be_empty && waits_for_pod_list(step))
        return;
    if (must_be_empty && is_in_use(step->view)) {
        step_annotate(step, ANNOTATION_CLEARED, NULL);
        step_enter(step, STATE_JOBS);
        return;
    }
    if (must_be_empty && strategy_of(step)->stop_clients(step))
        return;
    /* The new driver's time starts in the write that enters this state, which saves a write. */
    if (!*step_annotation(step, ANNOTATION_SINCE))
        step_overdue(step, ANNOTATION_SINCE, step->view->family->driver_timeout);
    strategy_of(step)->act(step);
}

static void give_up_waiting(struct step *step, const char *how)
{
    scoped jv suspects = workloads_where(step->view, workload_may_use_gpu), pods = pod_list(suspects);
    scoped jv cause = jv_string_fmt("%s while waiting for %s", how, text_at(step->waits, "cause"));
    if (size_of(suspects) && step->state == STATE_RESTART)
        value_replace(&cause,
                      jv_string_fmt("%s; %s may hold the GPU without asking for it", text_of(cause), text_of(pods)));
    step_event(step, "Warning", "The driver upgrade failed: %s", text_of(cause));
    give_up(step, cause, false);
}

static void state_restart(struct step *step)
{
    const struct node_view *view = step->view;
    if (waits_for_revision(step))
        return;
    if (view->work.due) {
        replace_if_safe(step);
    } else if (view->driver.new_is_up) {
        step_enter(step, STATE_VALIDATION);
    } else {
        strategy_of(step)->await_driver(step);
        if (view->driver.new_crashes)
            give_up_waiting(step, "a container kept crashing");
        else if (waits_too_long_for_driver(step))
            give_up_waiting(step, "time ran out");
    }
}

static void state_validation(struct step *step)
{
    const struct family *family = step->view->family;
    if (waits_for_revision(step))
        return;
    if (step->view->work.due)
        step_enter(step, STATE_RESTART);
    else if (!waits_for_proof(step))
        finish(step, STATE_DONE);
    else if (step->view->paused_by)
        waits_for_pause_or_fault(step);
    else if (step_overdue(step, family->keys.validation_since, family->validation_timeout))
        give_up_waiting(step, "validation timed out");
}

/* rigger never enters this state, but may find a node in it when it takes over from another operator. */
static void state_uncordon(struct step *step)
{
    finish(step, STATE_DONE);
}

/* Failed: the node keeps its cordon and its slot until something changes. */

/* For a node whose driver is still to be replaced. It is true if the node has left the state, or has an obstacle. */
static bool tries_again(struct step *step)
{
    const struct node_view *view = step->view;
    if (is_obstructed(step))
        return true;
    if (!view->work.may_evict) {
        begin(step);
        return true;
    }
    if (view->skipped) {
        /* The skip label protects the node's jobs. With none left, a driver that failed may still be replaced. */
        scoped jv users = workloads_where(view, workload_is_user);
        if (!fleet_sees_pods(view->node))
            return false;
        if (size_of(users) && view->driver.known_good)
            hand_back(step);
        if (size_of(users))
            return step->state != STATE_FAILED;
    }
    if (attempt_is_worth_repeating(step))
        begin(step);
    return step->state != STATE_FAILED;
}

static bool is_asked_to_retry(const struct node_view *view)
{
    const char *label = text_at(view->family->upgrade, "keys", "retry");
    return same_text(text_at(view->node->class->labels, label), view->family->state_names[STATE_REQUIRED]);
}

static void state_failed(struct step *step)
{
    const struct node_view *view = step->view;
    if (view->state == STATE_FAILED && is_asked_to_retry(view)) {
        step_enter(step, STATE_RESTART);
        return;
    }
    if (view->state == STATE_FAILED && !view->work.unsure) {
        if (view->work.due && !view_is_stopped(view) && tries_again(step))
            return;
        if (!view->work.due && !waits_for_proof(step)) {
            finish(step, STATE_DONE);
            return;
        }
    }
    scoped jv awaited = copy_at(step->waits, "cause"), pod = copy_at(step->waits, "pod");
    const char *noted = step_annotation(step, ANNOTATION_CAUSE), *cause = *noted ? noted : text_of(awaited);
    step_wait(step, "failure", is_string(pod) ? text_of(pod) : NULL, "a fix: %s",
              *cause ? cause : "the upgrade failed");
    if (view->work.due)
        step_suggest(step,
                     "it goes on once the pods in its way or the policy change; to try again now: "
                     "kubectl label --overwrite node %s %s=%s",
                     view->node->name, view->family->keys.state, view->family->state_names[STATE_REQUIRED]);
    else
        step_suggest(step, "publish a spec for %s that works, or go back to the last one", view->rollout->key);
}

void machine_run(struct step *step)
{
    static void (*const states[STATE_UNKNOWN])(struct step *) = {
        [STATE_CORDON] = state_cordon,     [STATE_JOBS] = state_jobs,       [STATE_EVICTION] = state_eviction,
        [STATE_DRAIN] = state_drain,       [STATE_RESTART] = state_restart, [STATE_VALIDATION] = state_validation,
        [STATE_UNCORDON] = state_uncordon, [STATE_FAILED] = state_failed,
    };
    if (is_asked_to_retry(step->view))
        put(&step->labels, jv_null(), text_at(step->view->family->upgrade, "keys", "retry"));
    if (!under_way(step->state))
        state_at_rest(step);
    enum state last = STATE_NONE;
    /* States lead back as well as on. The limit is above any way through them, and keeps one node from hanging all. */
    for (int moves = 0; moves < 2 * STATE_UNKNOWN && under_way(step->state) && step->state != last; moves++) {
        last = step->state;
        states[last](step);
    }
}

void machine_stand_down(struct step *step)
{
    const struct node_view *view = step->view;
    /* No job may land on a driver that is about to end. */
    if (view->state == STATE_RESTART && !view->not_ready && view->driver.old_is_ending &&
        !step_overdue(step, ANNOTATION_SINCE, view->family->driver_timeout)) {
        step_wait(step, "driver", NULL, "its old driver pod to go");
        return;
    }
    bool keeps_label =
        view->driver.excluded ? view->rollout->policy.enabled : !view->rollout && rollouts_any_enabled(view->family);
    finish(step, keeps_label && view->state != STATE_NONE ? STATE_DONE : STATE_NONE);
}
