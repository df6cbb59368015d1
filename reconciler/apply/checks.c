#include "reconciler/apply/checks.h"

#include <stdlib.h>
#include <time.h>

#include "common/base/buffer.h"
#include "common/base/map.h"
#include "common/stage/object.h"
#include "reconciler/apply/admission.h"
#include "reconciler/apply/due-nodes.h"
#include "reconciler/apply/objects.h"

/* The nodes that wait for one DaemonSet, and what object_as_rendered said of it when they began to wait. */
struct waiters {
    jv as_rendered;
    struct map nodes;
};

static struct map by_daemonset;

static void wake_all(const char *key)
{
    struct waiters *waiters = map_remove(&by_daemonset, key);
    each_entry (node, &waiters->nodes)
        steps_wake(node->key);
    map_clear(&waiters->nodes, NULL);
    jv_free(waiters->as_rendered);
    free(waiters);
}

static jv check_or_await(const char *node, const char *key)
{
    jv as_rendered = object_as_rendered(key);
    if (is_true(as_rendered))
        return as_rendered;
    struct entry *entry = map_add(&by_daemonset, key);
    if (!entry->value)
        ((struct waiters *)(entry->value = allocate(sizeof(struct waiters))))->as_rendered = jv_copy(as_rendered);
    map_add(&((struct waiters *)entry->value)->nodes, node);
    return as_rendered;
}

bool checks_daemonset(const char *node, const char *key)
{
    scoped jv as_rendered = check_or_await(node, key);
    return is_true(as_rendered);
}

jv checks_verdict(const char *node, jv step)
{
    jv checks = peek(step, "checks");
    if (!family_may_write(text_at(step, "family")))
        return jv_false();
    if (is_number(peek(checks, "before")) && (double)time(NULL) >= number_at(checks, "before"))
        return jv_false();
    if (!*text_at(checks, "daemonSet"))
        return jv_true();
    scoped jv as_rendered = check_or_await(node, text_at(checks, "daemonSet"));
    if (!true_at(checks, "admission")) /* A node may join the queue for a DaemonSet that cannot be written. */
        return jv_bool(is_true(as_rendered) || is_string(as_rendered));
    bool makes_pods = starts_with(text_at(checks, "daemonSet"), "DaemonSet/");
    return is_true(as_rendered) && makes_pods ? admission_result(node, step) : value_take(&as_rendered);
}

void checks_on_turn(void)
{
    each_entry (it, &by_daemonset) {
        scoped jv as_rendered = object_as_rendered(it->key);
        if (!same(as_rendered, ((struct waiters *)it->value)->as_rendered))
            wake_all(it->key);
    }
}
