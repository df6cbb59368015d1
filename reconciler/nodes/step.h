/* Builds a `step` row: what to do next to one node for one family, or what the node waits for.
 *
 * A step starts as a copy of the node, and the state machine changes it into the node as it should be next. The patch
 * is the difference. It is conditional on the states and the cordon that the step started from, so a step that was made
 * from a stale row changes nothing. Pods are touched only by a step that has no patch, which means that everything the
 * planner has decided is already stored on the node. */
#pragma once
#include "reconciler/nodes/view.h"

struct step {
    const struct node_view *view;
    double now;
    double due; /* The node is to be looked at again at this time. It is 0 if no timeout runs. */
    enum state state;
    bool cordoned;
    bool awaits_jobs;         /* The node is to have the label that makes the watcher list its pods. */
    const char *remove_taint; /* This is a taint's key. */
    jv labels;                /* These are changes to the labels of its class. */
    jv annotations, waits, events, checks, evict, delete, relabel;
    jv tasks, start, end; /* task.c keeps here the tasks that are asked for, and those to start and to end. */
};

void step_start(struct step *step, const struct node_view *view, double now);
/* Gives the `step` row, or null if there is nothing to do or to say, and frees the step. */
must_use jv step_finish(struct step *step);

/* The node must have a rollout. */
static inline const struct policy *step_policy(const struct step *step)
{
    return &step->view->rollout->policy;
}

const char *step_annotation(const struct step *step, const char *key);
/* A NULL value removes the annotation. */
void step_annotate(struct step *step, const char *key, const char *value);
/* Enters another state, and forgets the timeout and the cause of the last. */
void step_enter(struct step *step, enum state state);
void step_stop_timers(struct step *step);
/* Whether more than `limit` seconds have passed since the time in the annotation `key`, which is set if it is absent. A
 * limit of 0 never runs out. */
bool step_overdue(struct step *step, const char *key, double limit);
/* The same, but the time also runs while the node is not ready. */
bool step_runs_out(struct step *step, const char *key, double limit);
/* Has the node looked at again at that Unix time. */
void step_wake_at(struct step *step, double due);
/* Says what the node waits for. `pod` may be NULL. */
void step_wait(struct step *step, const char *what, const char *pod, const char *format, ...) printf_like(4);
/* The same from a value such as obstacle.h makes, which it consumes. It does nothing for null, and is false then. */
bool step_wait_for(struct step *step, jv wait);
/* Adds to that what the user can do about it. */
void step_suggest(struct step *step, const char *format, ...) printf_like(2);
void step_event(struct step *step, const char *type, const char *format, ...) printf_like(3);
