/* Writes each step's patch, one at a time for a node and never again while its echo is awaited, and then its Events. */
#include "reconciler/apply/steps.h"

#include <stdlib.h>

#include "common/base/buffer.h"
#include "common/base/loop.h"
#include "common/stage/object.h"
#include "common/stage/stage.h"
#include "reconciler/apply/admission.h"
#include "reconciler/apply/checks.h"
#include "reconciler/apply/due-nodes.h"
#include "reconciler/apply/evictions.h"
#include "reconciler/apply/nodes.h"
#include "reconciler/apply/steps-pods.h"
#include "reconciler/apply/upgrade-events.h"
#include "reconciler/nodes/annotations.h"

/* Few enough that a patch does not grow stale in the client's queue, and that a pause bites at once. */
enum { MOST_IN_FLIGHT = 16 };

/* A patch that is on its way. */
struct attempt {
    jv node, step;
};

static struct map urgent;  /* with a patch to send */
static struct map routine; /* the same, but it only says that they wait or are done, so it comes second */
static int in_flight;

static void tell_of(const struct attempt *attempt)
{
    scoped jv about = object_of("apiVersion", jv_string("v1"), "kind", jv_string("Node"), "name",
                                jv_copy(attempt->node), "uid", copy_at(attempt->step, "uid"));
    scoped jv occasion = jv_string_fmt("%.6f", steady_now()); /* a patch goes through only once */
    each_item (event, peek(attempt->step, "events"))
        upgrade_event_send(text_at(attempt->step, "family"), about, event, text_of(occasion));
}

/* After a failure too, the node stays busy until it is time to look at it again. */
static void answered(int status, void *data)
{
    struct attempt *attempt = data;
    in_flight--;
    if (status >= 200 && status < 300)
        tell_of(attempt);
    jv_free(attempt->node);
    jv_free(attempt->step);
    free(attempt);
}

/* Makes the step's only patch one that sets a note of the applier's, or removes it. Consumes `event`. */
static void write_note(jv *step, const char *key, jv value, jv event)
{
    put(step, object_of("annotations", object_of(key, jv_copy(value))), "patch");
    put(step, is_string(event) ? JV_ARRAY(object_of("type", jv_string("Warning"), "message", event)) : jv_null(),
        "events");
}

static bool is_about(const char *refusal, jv pod)
{
    scoped jv start = jv_string_fmt("%s/%s:", text_at(pod, "namespace"), text_at(pod, "name"));
    return starts_with(refusal, text_of(start));
}

static void note_refusal(const char *node, jv *step)
{
    scoped jv refusal = evictions_refusal(node);
    const char *text = text_at(refusal, "text");
    jv pods = is_array(peek(*step, "checks", "evictions")) ? peek(*step, "checks", "evictions") : peek(*step, "evict");
    bool current = false;
    each_item (pod, pods)
        current |= is_about(text, pod);
    if (!current)
        return;
    scoped jv notes = json_at(table_text(table("node"), node), "annotations");
    scoped jv budget = is_object(peek(refusal, "budget")) ? json_text(peek(refusal, "budget")) : jv_null();
    if (same_text(text, text_at(notes, ANNOTATION_REFUSED)) && same(budget, peek(notes, ANNOTATION_BUDGET)))
        return;
    bool is_repair = is_string(peek(notes, REPAIR_NOTES));
    write_note(step, ANNOTATION_REFUSED, peek(refusal, "text"),
               jv_string_fmt("The %s waits to evict pod %s", is_repair ? "repair" : "driver upgrade", text));
    put(step, value_take(&budget), "patch", "annotations", ANNOTATION_BUDGET);
}

static void note_task_refusal(const char *node, jv *step)
{
    jv refusal = step_pods_task_refusal(node);
    scoped jv notes = is_string(refusal) ? json_at(table_text(table("node"), node), "annotations") : jv_null();
    if (is_string(refusal) && !same(refusal, peek(notes, ANNOTATION_TASK_REFUSED)))
        write_note(step, ANNOTATION_TASK_REFUSED, refusal, jv_string_fmt("Cannot create pod %s", text_of(refusal)));
}

static void note_obstacle(const char *node, jv *step, jv cause)
{
    scoped jv annotations = json_at(table_text(table("node"), node), "annotations");
    scoped jv key = copy_at(*step, "checks", "annotation");
    drop(step, "patch");
    if (same(cause, peek_field(annotations, key)))
        return;
    write_note(step, text_of(key), cause,
               is_null(cause)
                   ? jv_null()
                   : jv_string_fmt("The node keeps its driver, as the new one cannot come: %s", text_of(cause)));
}

/* The node's step, with the patch that may be sent now, if any. `passed` says whether its pods may be acted on. The
 * checks cost requests, so they are made only when there is something to do. */
static jv checked_step(const char *node, bool *passed)
{
    jv step = table_get(table("step"), node);
    bool again = true_at(step, "checks", "again"), has_patch = is_object(peek(step, "patch"));
    step_pods_follow(node, step);
    evictions_follow(node, step);
    *passed = false;
    /* Until the node's last patch shows in its row, the step is about a node that may have been handed back since. */
    if (node_busy(node) || (has_patch && again))
        return step;
    if (again || has_patch || evictions_due(node, step) || step_pods_deletion_due(node)) {
        scoped jv verdict = checks_verdict(node, step);
        *passed = is_true(verdict) && !again;
        if (is_string(verdict) || (again && is_true(verdict)))
            note_obstacle(node, &step, is_string(verdict) ? verdict : jv_null());
        else if (!*passed)
            drop(&step, "patch");
    }
    if (!has_patch && is_null(peek(step, "patch")))
        note_refusal(node, &step);
    if (!has_patch && is_null(peek(step, "patch")))
        note_task_refusal(node, &step);
    return step;
}

static bool may_send(const char *node, jv step)
{
    return is_object(peek(step, "patch")) && !node_busy(node) && table_has(table("node"), node) &&
           family_may_write(text_at(step, "family"));
}

static void send_patch(const char *node)
{
    bool passed = false;
    scoped jv step = checked_step(node, &passed);
    if (!may_send(node, step))
        return;
    struct attempt *attempt = allocate(sizeof *attempt);
    *attempt = (struct attempt){.node = jv_string(node), .step = jv_copy(step)};
    in_flight++;
    node_patch(text_at(step, "family"), node, peek(step, "patch"), answered, attempt);
}

static void look_at(const char *node)
{
    bool passed = false;
    scoped jv step = checked_step(node, &passed);
    step_pods_relabel(node, checks_daemonset);
    if (!node_busy(node))
        step_pods_run_tasks(node);
    if (passed)
        step_pods_delete(node);
    if (passed && evictions_due(node, step))
        evictions_request(node);
    map_remove(&urgent, node);
    map_remove(&routine, node);
    if (!may_send(node, step))
        return;
    map_add(true_at(step, "routine") ? &routine : &urgent, node);
}

/* Empties the set, as far as `room` lets it. The function may add to the set. */
static void work_off(struct map *set, void (*handle)(const char *node), bool (*room)(void))
{
    while (set->first && (!room || room())) {
        scoped jv node = jv_string(set->first->key);
        map_remove(set, text_of(node));
        handle(text_of(node));
    }
}

static bool room_to_send(void)
{
    return in_flight < MOST_IN_FLIGHT;
}

void steps_on_commit(void)
{
    static bool listens;
    if (option_on("dry-run"))
        return;
    if (!listens)
        nodes_on_free(steps_wake);
    listens = true;
    each_change (it, table("step"))
        steps_wake(it->key);
    each_change (it, table("node"))
        if (table_has(table("step"), it->key))
            steps_wake(it->key);
    if (!table("lease")->changes.count && !table("family")->changes.count)
        return;
    each_row (it, table("step")) {
        struct span step = table_text(table("step"), it->key);
        static const char *const actions[] = {"patch", "checks", "evict", "delete", "relabel", "start", "end"};
        for (size_t i = 0; i < sizeof actions / sizeof *actions; i++)
            if (json_field(step, actions[i]).at)
                steps_wake(it->key);
    }
}

void steps_on_turn(void)
{
    checks_on_turn();
    do {
        work_off(&due_nodes, look_at, NULL);
        evictions_on_turn();
    } while (due_nodes.count);
    work_off(&urgent, send_patch, room_to_send);
    work_off(&routine, send_patch, room_to_send);
}

bool steps_busy(void)
{
    return in_flight || urgent.count || routine.count || step_pods_busy() || evictions_busy() || admission_busy();
}
