#include "reconciler/nodes/step.h"

#include <stdarg.h>
#include <stdlib.h>

#include "reconciler/nodes/annotations.h"
#include "reconciler/nodes/cordon.h"

#define format_rest(text, format)                \
    va_list arguments;                           \
    va_start(arguments, format);                 \
    jv text = jv_string_vfmt(format, arguments); \
    va_end(arguments)

void step_start(struct step *step, const struct node_view *view, double now)
{
    *step = (struct step){
        .view = view,
        .now = now,
        .state = view->state,
        .cordoned = view->cordoned,
        .labels = jv_null(),
        .checks = jv_null(),
        .relabel = jv_null(),
        .awaits_jobs = (view->node_paused || !view->family->synced) && *text_at(view->row, "labels", AWAITS_LABEL),
        .annotations = copy_at(view->row, "annotations"),
        .waits = jv_null(),
        .events = jv_null(),
        .evict = jv_null(),
        .delete = jv_null(),
        .tasks = jv_null(),
        .start = jv_null(),
        .end = jv_null(),
    };
}

const char *step_annotation(const struct step *step, const char *key)
{
    return text_at(step->annotations, key);
}

void step_annotate(struct step *step, const char *key, const char *value)
{
    if (value)
        put(&step->annotations, jv_string(value), key);
    else if (!is_null(peek(step->annotations, key)))
        drop(&step->annotations, key);
}

void step_stop_timers(struct step *step)
{
    step_annotate(step, step->view->family->keys.jobs_since, NULL);
    step_annotate(step, step->view->family->keys.validation_since, NULL);
    step_annotate(step, ANNOTATION_SINCE, NULL);
    step_annotate(step, ANNOTATION_SETTLING, NULL);
    step_annotate(step, ANNOTATION_WAKE, NULL);
    step->due = 0;
}

void step_enter(struct step *step, enum state state)
{
    step->state = state;
    step_stop_timers(step);
    step_annotate(step, ANNOTATION_CAUSE, NULL);
    step_annotate(step, ANNOTATION_ATTEMPT, NULL);
    step_annotate(step, ANNOTATION_REFUSED, NULL);
    step_annotate(step, ANNOTATION_BUDGET, NULL);
    value_replace(&step->waits, jv_null());
}

bool step_overdue(struct step *step, const char *key, double limit)
{
    if (step->view->not_ready) { /* Nothing can happen there, so its time starts when it is back. */
        step_stop_timers(step);
        return false;
    }
    return step_runs_out(step, key, limit);
}

bool step_runs_out(struct step *step, const char *key, double limit)
{
    char *end = NULL;
    double since = (double)strtoll(step_annotation(step, key), &end, 10);
    if (!limit)
        step_annotate(step, ANNOTATION_WAKE, NULL);
    if (since <= 0 || *end) {
        /* The applier fills in the time, as this step may have to wait for the API server. */
        put(&step->annotations, object_of("after", jv_number(0)), key);
        if (limit)
            put(&step->annotations, object_of("after", jv_number(limit + 1)), ANNOTATION_WAKE);
        return false;
    }
    if (!limit || step->now >= since + limit + 1)
        return limit > 0;
    step_wake_at(step, since + limit + 1);
    return false;
}

void step_wake_at(struct step *step, double due)
{
    step->due = due;
    put(&step->annotations, jv_string_fmt("%.0f", due), ANNOTATION_WAKE);
}

void step_wait(struct step *step, const char *what, const char *pod, const char *format, ...)
{
    format_rest(cause, format);
    value_replace(&step->waits, object_of("for", jv_string(what), "cause", cause));
    if (pod)
        put(&step->waits, jv_string(pod), "pod");
}

bool step_wait_for(struct step *step, jv wait)
{
    if (is_null(wait))
        return false;
    if (is_null(peek(wait, "fix")))
        drop(&wait, "fix");
    value_replace(&step->waits, wait);
    return true;
}

void step_suggest(struct step *step, const char *format, ...)
{
    format_rest(fix, format);
    put(&step->waits, fix, "fix");
}

void step_event(struct step *step, const char *type, const char *format, ...)
{
    format_rest(message, format);
    push(&step->events, object_of("type", jv_string(type), "message", message));
}

static jv state_label(const struct step *step)
{
    const struct family *family = step->view->family;
    if (step->state == STATE_UNKNOWN)
        return copy_at(step->view->row, "labels", family->keys.state);
    return step->state == STATE_NONE ? jv_null() : jv_string(family->state_names[step->state]);
}

/* What must still be so for the patch to land. */
static jv conditions(const struct node_view *view)
{
    const struct family *own = view->family;
    jv expect = object_of("unschedulable", jv_bool(true_at(view->row, "unschedulable")));
    each_family (family)
        put(&expect, copy_at(view->row, "labels", family->keys.state), "labels", family->keys.state);
    if (view->node->policy || same_text(own->keys.state, REPAIR_LABEL))
        put(&expect, copy_at(view->row, "labels", REPAIR_LABEL), "labels", REPAIR_LABEL);
    if (*own->keys.skip)
        put(&expect, copy_at(view->row, "labels", own->keys.skip), "labels", own->keys.skip);
    const char *const of_cordon[] = {ANNOTATION_CORDON, ANNOTATION_CLEARED, own->keys.was_cordoned};
    for (size_t i = 0; i < sizeof of_cordon / sizeof *of_cordon; i++)
        put(&expect, copy_at(view->row, "annotations", of_cordon[i]), "annotations", of_cordon[i]);
    return expect;
}

static void add_cordon(jv *patch, jv taint, bool cordoned)
{
    if (is_null(taint))
        put(patch, jv_bool(cordoned), "unschedulable");
    else if (cordoned)
        put(patch, jv_copy(taint), "addTaint");
    else
        put(patch, copy_at(taint, "key"), "removeTaint");
}

static jv make_patch(const struct step *step)
{
    const struct node_view *view = step->view;
    jv seen = peek(view->row, "annotations");
    scoped jv patch = jv_null();
    if (size_of(step->labels))
        put(&patch, jv_copy(step->labels), "labels");
    if (step->awaits_jobs != (bool)*text_at(view->row, "labels", AWAITS_LABEL))
        put(&patch, step->awaits_jobs ? jv_string("true") : jv_null(), "labels", AWAITS_LABEL);
    if (step->state != view->state)
        put(&patch, state_label(step), "labels", view->family->keys.state);
    each_field (key, value, step->annotations)
        if (!same(value, peek(seen, text_of(key))))
            put(&patch, jv_copy(value), "annotations", text_of(key));
    each_field (key, value, seen)
        if (is_null(peek(step->annotations, text_of(key))))
            put(&patch, jv_null(), "annotations", text_of(key));
    if (step->remove_taint)
        put(&patch, jv_string(step->remove_taint), "removeTaint");
    if (step->cordoned != view->cordoned)
        add_cordon(&patch, cordon_taint(view->family), step->cordoned);
    if (!is_null(patch))
        put(&patch, conditions(view), "expect");
    return value_take(&patch);
}

static void put_if_any(jv *row, jv value, const char *key)
{
    if (size_of(value))
        put(row, jv_copy(value), key);
}

/* A patch that only says that the node waits for a slot, or is done, may be sent after those that move a node on. */
static bool is_routine(const struct step *step, jv patch)
{
    bool is_queued = same_text(text_at(step->waits, "for"), "slot") ||
                     (step->view->state == STATE_DONE && is_string(peek(step->waits, "policy")));
    return size_of(patch) && (is_queued || (step->state == STATE_DONE && is_null(peek(patch, "annotations"))));
}

jv step_finish(struct step *step)
{
    const struct node_view *view = step->view;
    scoped jv patch = make_patch(step), row = jv_null();
    if (step->due && size_of(step->waits))
        put(&step->waits, jv_number(step->due), "until");
    put_if_any(&row, step->waits, "waits");
    put_if_any(&row, step->checks, "checks");
    put_if_any(&row, step->relabel, "relabel");
    if (size_of(patch)) {
        put_if_any(&row, patch, "patch");
        put_if_any(&row, step->events, "events");
    } else {
        put_if_any(&row, step->evict, "evict");
        put_if_any(&row, step->delete, "delete");
        put_if_any(&row, step->start, "start");
        put_if_any(&row, step->end, "end");
    }
    if (size_of(row)) {
        put(&row, jv_string(view->family->name), "family");
        put(&row, copy_at(view->row, "uid"), "uid");
        put_if_any(&row, peek(view->placement, "upgrade"), "rollout");
        put(&row, state_label(step), "state");
        if (is_routine(step, patch))
            put(&row, jv_true(), "routine");
    }
    jv_free(step->annotations);
    jv_free(step->labels);
    jv_free(step->checks);
    jv_free(step->relabel);
    jv_free(step->waits);
    jv_free(step->events);
    jv_free(step->evict);
    jv_free(step->delete);
    jv_free(step->tasks);
    jv_free(step->start);
    jv_free(step->end);
    return value_take(&row);
}
