/* The usual way is:
 *
 *     reserved -> waiting-for-jobs -> evicting -> repairing -> proving -> quiet -> handed back
 *
 * If a rung does not help, the node is emptied again for the next, and after the last it is held. The notes say:
 *
 *   family, signal, requested  Whose devices it is about, which signal began it, and whether a person did.
 *   action                     The rung that is to come or under way.
 *   started, acted             This rung has begun, and some rung has.
 *   pods, validators           The UIDs of the pods that this rung restarts.
 *   hadPlugin                  The node had a device plugin.
 *   drained, tested            The node has been drained for a reboot, and its test has passed.
 *   relapses                   So often the node has seemed healthy and then was not.
 *   held, holds, final         Why it is held, how often it has been, and whether only a person can end that. */
#include "reconciler/repair/states.h"

#include <math.h>

#include "common/format/json.h"
#include "reconciler/nodes/annotations.h"
#include "reconciler/nodes/cordon.h"
#include "reconciler/nodes/machine.h"
#include "reconciler/nodes/task.h"
#include "reconciler/nodes/waits.h"
#include "reconciler/nodes/workloads.h"
#include "reconciler/repair/plugin-pods.h"
#include "reconciler/repair/queue.h"
#include "reconciler/repair/rungs.h"

/* A monitor gets at least so long to notice that a rung has helped. */
enum { LEAST_PATIENCE = 15 };
/* A node that seems healthy and then is not costs a few writes each time, so that may not go on for ever. */
enum { MOST_RELAPSES = 2 };

static enum rung rung_of(const struct repair *repair)
{
    enum rung rung = rung_named(text_at(repair->notes, "action"));
    return rung ? rung : RUNG_HOLD;
}

static void finish(struct repair *repair)
{
    static const char *const annotations[] = {ANNOTATION_CORDON_BY, ANNOTATION_EVICTS, REPAIR_WAS_CORDONED,
                                              REPAIR_REBOOT};
    cordon_lift(&repair->step);
    step_enter(&repair->step, STATE_NONE);
    for (size_t i = 0; i < sizeof annotations / sizeof *annotations; i++)
        step_annotate(&repair->step, annotations[i], NULL);
    value_replace(&repair->notes, jv_null());
}

static void hold(struct repair *repair, const char *why, jv cause, bool final)
{
    step_event(&repair->step, "Warning", "The node is held for a person: %s", text_of(cause));
    step_enter(&repair->step, STATE_FAILED);
    step_annotate(&repair->step, ANNOTATION_CAUSE, text_of(cause));
    history_add(&repair->step, rung_name(RUNG_HOLD), text_at(repair->notes, "signal"));
    put(&repair->notes, jv_string(rung_name(RUNG_HOLD)), "action");
    put(&repair->notes, jv_string(why), "held");
    put(&repair->notes, jv_number(number_at(repair->notes, "holds") + 1), "holds");
    put(&repair->notes, jv_bool(final || number_at(repair->notes, "holds") > MOST_RELAPSES), "final");
    put(&repair->notes, jv_true(), "acted");
}

/* Each rung begins with an empty node, as a reboot needs more pods gone than a restart. */
static void head_for(struct repair *repair, enum rung rung)
{
    static const char *const of_last_rung[] = {"started", "pods", "validators", "drained", "tested", "held", "final"};
    for (size_t i = 0; i < sizeof of_last_rung / sizeof *of_last_rung; i++)
        drop(&repair->notes, of_last_rung[i]);
    put(&repair->notes, jv_string(rung_name(rung)), "action");
    step_annotate(&repair->step, ANNOTATION_CLEARED, NULL);
    step_annotate(&repair->step, ANNOTATION_EVICTS, NULL);
    step_annotate(&repair->step, REPAIR_REBOOT, NULL);
    step_enter(&repair->step, STATE_JOBS);
}

/* What the step waits for has not come, so the next rung is due. */
static void escalate(struct repair *repair, bool final)
{
    const struct repair_view *view = repair->view;
    enum rung last = rung_of(repair), named = rung_named(text_at(view->fault, "action"));
    bool has_acted = true_at(repair->notes, "acted");
    enum rung least = has_acted && last < RUNG_HOLD ? last + 1 : last;
    enum rung next = rung_allowed(&view->policy->spec.repair, named > least ? named : least);
    scoped jv cause = jv_string_fmt("it has waited in vain for %s", text_at(repair->step.waits, "cause"));
    if (has_acted && next == RUNG_HOLD) {
        hold(repair, "fault", cause, final);
    } else if (!step_wait_for(&repair->step, repair_breaker(view))) {
        step_event(&repair->step, "Warning", "The repair goes on to %s, as %s", rung_name(next), text_of(cause));
        head_for(repair, next);
    }
}

static void state_at_rest(struct repair *repair)
{
    const struct repair_view *view = repair->view;
    if (!queue_has_granted(view->node.node))
        return;
    if (!*step_annotation(&repair->step, ANNOTATION_CORDON))
        step_annotate(&repair->step, ANNOTATION_CORDON, "false");
    put(&repair->notes, jv_string(view->vendor), "family");
    repair->step.state = STATE_CORDON;
}

static void begin(struct repair *repair)
{
    const struct repair_view *view = repair->view;
    bool resumes = is_string(peek(repair->notes, "held")) && !view->requested;
    enum rung rung = resumes ? rung_of(repair) : repair_first_rung(view);
    if (!resumes) {
        scoped jv plugins = plugin_pods_on(view->node.node->name, view->vendor);
        const char *signal = is_object(view->fault) ? text_at(view->fault, "name") : "a request";
        value_replace(&repair->notes,
                      object_of("family", jv_string(view->vendor), "signal", jv_string(signal), "requested",
                                jv_bool(view->requested), "hadPlugin", jv_bool(size_of(plugins))));
        step_event(&repair->step, "Warning", "A repair begins with %s, for %s%s%s", rung_name(rung), signal,
                   is_object(view->fault) ? ": " : "", text_at(view->fault, "cause"));
    }
    step_annotate(&repair->step, REPAIR_REQUESTED, NULL);
    cordon_take(&repair->step);
    head_for(repair, rung);
}

static void state_reserved(struct repair *repair)
{
    const struct repair_view *view = repair->view;
    bool was_held = is_string(peek(repair->notes, "held"));
    if (view->node.state != STATE_CORDON)
        return;
    if (queue_confirms(view) && (was_held || view->requested || view->is_due))
        begin(repair);
    else if (was_held)
        repair->step.state = STATE_FAILED;
    else
        finish(repair);
}

/* Whether the node has become healthy by itself, for the first time in a day. */
static bool has_recovered(const struct repair *repair)
{
    const struct repair_view *view = repair->view;
    return is_null(view->fault) && !true_at(repair->notes, "requested") && !true_at(repair->notes, "acted") &&
           !number_at(repair->notes, "relapses") && is_null(history_recent(view->history, repair->step.now));
}

static void state_emptying(struct repair *repair)
{
    struct step *step = &repair->step;
    const struct node_view *node = step->view;
    bool has_evicted = *step_annotation(step, ANNOTATION_EVICTS) || true_at(repair->notes, "acted");
    scoped jv breaker = repair_breaker(repair->view);
    if (!has_evicted && is_object(breaker)) {
        step_event(step, "Normal", "The repair is called off, as too many nodes are unhealthy at once");
        finish(repair);
    } else if (!has_evicted && is_null(repair->view->fault) && !true_at(repair->notes, "requested") &&
               !number_at(repair->notes, "relapses")) {
        step_enter(step, STATE_VALIDATION);
    } else if (!same(peek(repair->notes, "action"), peek(repair->view->notes, "action"))) {
        step_wait(step, "view", NULL, "the list of its pods"); /* The view has the GPU pods of another rung. */
    } else {
        machine_empty(step);
        if (step->state == STATE_FAILED)
            put(&repair->notes, jv_string("eviction"), "held");
        /* A reboot ends all pods. If the user allows a drain, their disruption budgets get their say. */
        if (step->state == STATE_RESTART && rung_of(repair) == RUNG_REBOOT && node->rollout->policy.drains &&
            !true_at(repair->notes, "drained")) {
            put(&repair->notes, jv_true(), "drained");
            step_annotate(step, ANNOTATION_EVICTS, NULL);
            step_enter(step, STATE_DRAIN);
        }
    }
}

/* Gives false, and moves the node on, if the rung is not to begin after all. */
static bool start_rung(struct repair *repair)
{
    const struct repair_view *view = repair->view;
    enum rung rung = rung_of(repair), named = rung_named(text_at(view->fault, "action"));
    enum rung graver = rung_allowed(&view->policy->spec.repair, named);
    const char *signal = text_at(repair->notes, "signal");
    if (has_recovered(repair)) {
        history_add(&repair->step, RECOVERED, signal);
        step_enter(&repair->step, STATE_VALIDATION);
    } else if (view->is_due && graver > rung && !true_at(repair->notes, "requested")) {
        head_for(repair, graver);
    } else if (rung == RUNG_HOLD) {
        scoped jv cause = is_object(view->fault)
                              ? jv_string_fmt("no repair that is allowed and untried helps against %s", signal)
                              : jv_string_fmt("it was taken out of service for %s", signal);
        hold(repair, "fault", cause, true_at(repair->notes, "requested"));
    } else if (!step_wait_for(&repair->step, true_at(repair->notes, "acted") ? repair_breaker(view) : jv_null())) {
        step_event(&repair->step, "Normal",
                   rung == RUNG_REBOOT ? "The repair reboots the node" : "The repair restarts the driver");
        history_add(&repair->step, rung_name(rung), signal);
        put(&repair->notes, jv_true(), "started");
        put(&repair->notes, jv_true(), "acted");
        return true;
    }
    return false;
}

static void state_repairing(struct repair *repair)
{
    struct step *step = &repair->step;
    bool is_started = true_at(repair->notes, "started");
    bool is_ordered = strchr(step_annotation(step, REPAIR_REBOOT), ',');
    if (!is_ordered && waits_for_pod_list(step))
        return;
    scoped jv users = is_ordered ? jv_null() : workloads_where(step->view, workload_holds_gpu);
    if (size_of(users) && !is_started) {
        head_for(repair, rung_of(repair));
        return;
    }
    if (!is_started && !start_rung(repair))
        return;
    enum result result = rung_of(repair) == RUNG_REBOOT ? rung_reboot(repair) : rung_restart(repair);
    if (size_of(users) && result == RESULT_AWAITED) { /* It tolerates the cordon, and has come at the last moment. */
        value_replace(&step->delete, jv_null());
        value_replace(&step->start, jv_null());
        step_wait(step, "job", text_of(peek_item(users, 0)), "pod %s to go", text_of(peek_item(users, 0)));
    }
    if (result == RESULT_DONE) {
        step_enter(step, STATE_VALIDATION);
    } else if (result == RESULT_FAILED && rung_of(repair) == RUNG_REBOOT) {
        scoped jv cause =
            jv_string_fmt("its reboot has not ended: it has waited in vain for %s", text_at(step->waits, "cause"));
        hold(repair, "reboot", cause, false);
        value_replace(&step->tasks, jv_null());
    } else if (result == RESULT_FAILED) {
        escalate(repair, false);
    }
}

static void wait_for_signal(struct repair *repair)
{
    step_wait(&repair->step, "signal", NULL, "%s to clear", text_at(repair->view->fault, "name"));
}

/* Counts a relapse, and is true if the node has had too many. The step says what it waits for. */
static bool relapses_too_often(struct repair *repair)
{
    if (number_at(repair->notes, "relapses") >= MOST_RELAPSES) {
        step_wait(&repair->step, "signal", NULL, "the node to stay healthy");
        escalate(repair, true);
        return true;
    }
    put(&repair->notes, jv_number(number_at(repair->notes, "relapses") + 1), "relapses");
    drop(&repair->notes, "tested");
    step_enter(&repair->step, STATE_VALIDATION);
    return false;
}

static bool is_healthy(struct repair *repair)
{
    if (!repair_is_proven(repair))
        return false;
    if (is_object(repair->view->fault))
        wait_for_signal(repair);
    return is_null(repair->view->fault) && !repair_waits_for_monitor(repair);
}

static void state_proving(struct repair *repair)
{
    const struct repair_view *view = repair->view;
    struct step *step = &repair->step;
    if (is_object(view->fault) && repair_is_up(repair)) {
        wait_for_signal(repair);
        if (step_overdue(step, ANNOTATION_SETTLING, fmax(number_at(view->fault, "for"), LEAST_PATIENCE)))
            escalate(repair, false);
    } else if (is_object(view->fault) || !repair_is_proven(repair)) {
        if (step_overdue(step, ANNOTATION_SINCE, view->node.family->validation_timeout))
            escalate(repair, false);
    } else if (repair_waits_for_monitor(repair)) {
        /* No rung mends a monitor, and the node must not keep its slot for it. */
        if (step_overdue(step, ANNOTATION_SINCE, view->node.family->validation_timeout)) {
            scoped jv cause = jv_string_fmt("it has waited in vain for %s", text_at(step->waits, "cause"));
            hold(repair, "monitor", cause, false);
        }
    } else {
        step_enter(step, STATE_UNCORDON);
    }
}

/* The test runs first. A node that still has its jobs has had no repair, and has no devices to spare for one. */
static void state_quiet(struct repair *repair)
{
    const struct repair_spec *spec = &repair->view->policy->spec.repair;
    struct step *step = &repair->step;
    if (!is_healthy(repair)) {
        relapses_too_often(repair);
        return;
    }
    if (is_object(spec->test) && !true_at(repair->notes, "tested") && *step_annotation(step, ANNOTATION_CLEARED)) {
        enum result result = repair_test(repair);
        if (result == RESULT_FAILED)
            escalate(repair, true);
        if (result != RESULT_DONE)
            return;
        put(&repair->notes, jv_true(), "tested");
        step_stop_timers(step);
    }
    step_wait(step, "quiet", NULL, "the node to stay healthy for %.0f s", spec->quiet_for);
    if (spec->quiet_for && !step_overdue(step, ANNOTATION_SINCE, spec->quiet_for))
        return;
    step_event(step, "Normal", "The node is healthy again, and its repair is over");
    finish(repair);
}

static bool may_leave_hold(struct repair *repair)
{
    const struct repair_view *view = repair->view;
    const char *order = step_annotation(&repair->step, REPAIR_REBOOT), *boot = text_at(view->node.row, "bootID");
    bool awaits_boot = same_text(text_at(repair->notes, "held"), "reboot") && starts_with(order, boot);
    if (true_at(repair->notes, "final") || is_object(view->fault) || awaits_boot || view->node.not_ready)
        return false;
    if (same_text(text_at(repair->notes, "held"), "eviction") && true_at(repair->notes, "requested"))
        return false;
    /* This only looks. What proving would delete and note is left to that state. */
    struct repair trial = {.view = view, .notes = jv_object()};
    step_start(&trial.step, &view->node, repair->step.now);
    bool is_proven = repair_is_proven(&trial);
    value_replace(&trial.notes, jv_copy(repair->notes));
    is_proven = is_proven && !repair_waits_for_monitor(&trial);
    jv_free(JV_ARRAY(trial.notes, step_finish(&trial.step)));
    return is_proven;
}

static void state_held(struct repair *repair)
{
    const struct repair_view *view = repair->view;
    struct step *step = &repair->step;
    const char *node = view->node.node->name;
    repair_keep_test(repair);
    if (view->node.state == STATE_FAILED && queue_has_granted(view->node.node)) {
        step->state = STATE_CORDON;
        return;
    }
    if (view->node.state == STATE_FAILED && may_leave_hold(repair)) {
        drop(&repair->notes, "held");
        drop(&repair->notes, "validators");
        drop(&repair->notes, "tested");
        step_enter(step, STATE_VALIDATION);
        return;
    }
    if (view->node.state == STATE_FAILED && repair_is_wanted(view) && step_wait_for(&repair->step, repair_wait(view)))
        return;
    step_wait(step, "person", NULL, "a person: %s", step_annotation(step, ANNOTATION_CAUSE));
    step_suggest(step,
                 "mend or replace the node%s; then have it proved and handed back with the command below, or take it "
                 "back as it is: kubectl uncordon %s",
                 true_at(repair->notes, "final") ? "" : ", which goes on by itself once it is healthy", node);
    put(&step->waits, jv_string_fmt("kubectl annotate --overwrite node %s " REPAIR_REQUESTED "=true", node), "command");
}

static void run_states(struct repair *repair)
{
    static void (*const states[STATE_UNKNOWN])(struct repair *) = {
        [STATE_NONE] = state_at_rest,       [STATE_CORDON] = state_reserved, [STATE_JOBS] = state_emptying,
        [STATE_EVICTION] = state_emptying,  [STATE_DRAIN] = state_emptying,  [STATE_RESTART] = state_repairing,
        [STATE_VALIDATION] = state_proving, [STATE_UNCORDON] = state_quiet,  [STATE_FAILED] = state_held,
    };
    enum state last = STATE_UNKNOWN;
    for (int moves = 0; moves < STATE_UNKNOWN && repair->step.state != last; moves++) {
        last = repair->step.state;
        if (states[last] && (last != STATE_NONE || !moves))
            states[last](repair);
    }
}

static bool is_rebooting(const struct repair *repair)
{
    return repair->step.state == STATE_RESTART && strchr(step_annotation(&repair->step, REPAIR_REBOOT), ',');
}

static void decide(struct repair *repair)
{
    const struct repair_view *view = repair->view;
    struct step *step = &repair->step;
    if (under_way(step->state))
        cordon_review(step);
    if (is_rebooting(repair)) /* No job may land on a node that is about to go down. */
        cordon_take(step);
    scoped jv standstill = view->policy ? repair_standstill(view) : jv_null();
    if (step->state == STATE_UNKNOWN || (!view->policy && under_way(step->state))) {
        if (!is_rebooting(repair) || rung_reboot(repair) != RESULT_AWAITED)
            finish(repair);
    } else if (step->state > STATE_CORDON && !step->cordoned) {
        step_event(step, "Normal", "The repair is called off, as someone has uncordoned the node");
        history_add(step, DISMISSED, text_at(repair->notes, "signal"));
        finish(repair);
    } else if (step->state > STATE_CORDON && !is_rebooting(repair) &&
               step_wait_for(&repair->step, value_take(&standstill))) {
        step_stop_timers(step);
        repair_keep_test(repair);
    } else if (view->policy) {
        run_states(repair);
    }
}

jv repair_step_of(const struct repair_view *view, double *due)
{
    const struct node_view *node = &view->node;
    *due = repair_next_due(view);
    bool has_tasks = !LIST_EMPTY(&node->node->tasks);
    bool has_business = node->state != STATE_NONE || has_tasks || queue_has_granted(node->node);
    if (!has_business || node->node_paused || (node->other_holder && !has_tasks))
        return jv_null();
    struct repair repair = {.view = view, .notes = jv_copy(view->notes)};
    step_start(&repair.step, node, node->now);
    repair.step.awaits_jobs = *text_at(node->row, "labels", AWAITS_LABEL);
    decide(&repair);
    if (node->state != STATE_NONE || repair.step.state != STATE_NONE) {
        scoped jv notes = json_text(repair.notes);
        step_annotate(&repair.step, REPAIR_NOTES, size_of(repair.notes) ? text_of(notes) : NULL);
    }
    tasks_end_others(&repair.step);
    if (repair.step.due)
        *due = *due ? fmin(*due, repair.step.due) : repair.step.due;
    jv_free(repair.notes);
    scoped jv events = jv_array();
    each_item (event, repair.step.events)
        push(&events, jv_object_merge(jv_copy(event), object_of("reason", jv_string("NodeRepair"))));
    value_replace(&repair.step.events, value_take(&events));
    return step_finish(&repair.step);
}
