/* Writes each step's patch, one at a time for a node and never again while its echo is awaited, and then its Events. */
#include "reconciler/apply/steps.h"

#include <stdlib.h>

#include "common/api/events.h"
#include "common/buffer.h"
#include "common/loop.h"
#include "common/object.h"
#include "common/stage.h"
#include "reconciler/apply/nodes.h"
#include "reconciler/apply/steps-pods.h"

#define NOTE_REFUSED "rigger/upgrade-refused"

/* Few enough that a patch does not grow stale in the client's queue, and that a pause bites at once. */
enum { MOST_IN_FLIGHT = 16 };

/* A patch that is on its way. */
struct attempt {
    jv node, step;
};

static struct map woken;   /* nodes to look at */
static struct map urgent;  /* with a patch to send */
static struct map routine; /* the same, but it only says that they wait or are done, so it comes second */
static int in_flight;

void steps_wake(const char *node)
{
    map_add(&woken, node);
}

void steps_tell(const char *family, jv about, jv event, const char *occasion)
{
    scoped jv row = table_get(table("family"), family);
    scoped jv whole = merge_patch(peek(row, "data", "upgrade", "event"), event);
    event_send(family, about, whole, occasion);
}

static void tell_of(const struct attempt *attempt)
{
    scoped jv about = object_of("apiVersion", jv_string("v1"), "kind", jv_string("Node"), "name",
                                jv_copy(attempt->node), "uid", copy_at(attempt->step, "uid"));
    scoped jv occasion = jv_string_fmt("%.6f", steady_now()); /* a patch goes through only once */
    each_item (event, peek(attempt->step, "events"))
        steps_tell(text_at(attempt->step, "family"), about, event, text_of(occasion));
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

/* The step, with the patch that notes a refused eviction if it has no other. */
static jv step_of(const char *node)
{
    scoped jv step = table_get(table("step"), node), refusal = step_pods_refusal(node, step);
    if (!is_string(refusal) || is_object(peek(step, "patch")))
        return value_take(&step);
    scoped jv row = table_get(table("node"), node);
    /* The planner takes the note away once its pod is no longer to be evicted; until then it names that pod. */
    const char *noted = text_at(row, "annotations", NOTE_REFUSED);
    if (*noted && (same_text(noted, text_of(refusal)) || !starts_with(text_of(refusal), text_at(step, "waits", "pod"))))
        return value_take(&step);
    put(&step, jv_copy(refusal), "patch", "annotations", NOTE_REFUSED);
    put(&step,
        JV_ARRAY(object_of("type", jv_string("Warning"), "message",
                           jv_string_fmt("The driver upgrade waits to evict pod %s", text_of(refusal)))),
        "events");
    return value_take(&step);
}

static bool may_send(const char *node, jv step)
{
    return is_object(peek(step, "patch")) && !node_busy(node) && table_has(table("node"), node) &&
           family_may_write(text_at(step, "family"));
}

static void send_patch(const char *node)
{
    scoped jv step = step_of(node);
    if (!may_send(node, step))
        return;
    struct attempt *attempt = allocate(sizeof *attempt);
    *attempt = (struct attempt){.node = jv_string(node), .step = jv_copy(step)};
    in_flight++;
    node_patch(text_at(step, "family"), node, peek(step, "patch"), answered, attempt);
}

static void look_at(const char *node)
{
    scoped jv step = step_of(node);
    step_pods_follow(node, step);
    map_remove(&urgent, node);
    map_remove(&routine, node);
    if (!may_send(node, step))
        return;
    bool only_says = same_text(text_at(step, "waits", "for"), "slot") ||
                     (same_text(text_at(step, "state"), "upgrade-done") && is_null(peek(step, "patch", "annotations")));
    map_add(only_says ? &routine : &urgent, node);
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
        if (json_field(step, "patch").at || json_field(step, "evict").at || json_field(step, "delete").at)
            steps_wake(it->key);
    }
}

void steps_on_turn(void)
{
    work_off(&woken, look_at, NULL);
    work_off(&urgent, send_patch, room_to_send);
    work_off(&routine, send_patch, room_to_send);
}

bool steps_busy(void)
{
    return in_flight || urgent.count || routine.count || step_pods_busy();
}
