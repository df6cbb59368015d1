#include "reconciler/switch/loader.h"

#include "common/format/placement.h"
#include "reconciler/nodes/obstacle.h"
#include "reconciler/switch/owed-reboot.h"

#define CORDON_TAINT "node.kubernetes.io/unschedulable"

jv loader_assignment(const struct node_view *view)
{
    return peek(view->placement, "assignment");
}

jv loader_driver(const struct node_view *view)
{
    return view->rollout ? peek(view->rollout->policy.source, "driver") : jv_null();
}

static void describe_driver(struct node_view *view, bool at_wanted)
{
    struct driver_facts *driver = &view->driver;
    jv assignment = loader_assignment(view);
    driver->expected = view->rollout && *text_at(assignment, "version");
    driver->present = true_at(assignment, "loaded");
    driver->known_good = driver->present && !true_at(assignment, "stale");
    driver->usable = driver->known_good;
    driver->is_wanted = at_wanted;
    driver->new_runs = at_wanted && true_at(assignment, "current");
    driver->new_is_up = driver->new_runs && driver->known_good && !reboot_is_pending(view);
    driver->new_is_proven = driver->new_is_up;
}

void loader_inspect(struct node_view *view, double now)
{
    static char no_findings;
    struct work *work = &view->work;
    jv assignment = loader_assignment(view);
    const char *labelled = text_at(view->node->class->labels, text_at(assignment, "label"));
    bool at_wanted = *labelled && same_text(labelled, text_at(assignment, "version"));
    view->findings = &no_findings;
    /* A node that is down for its reboot keeps its slot, and its time runs. */
    view->not_ready &= !reboot_has_begun(view);

    work->gated = view->rollout && size_of(peek(view->placement, "gated", "labels"));
    work->at_stake = work->gated && !(view->not_ready && now >= view->lost_at);
    work->brief = work->when_empty = work->forced = work->at_stake;
    work->managed = !work->gated && view->rollout && *text_at(assignment, "version") && view->rollout->policy.enabled;
    work->may_evict = work->managed;
    work->due = work->gated ? work->at_stake : *labelled && !at_wanted && true_at(assignment, "chosen");
    describe_driver(view, at_wanted);
}

/* Lends the first of the node's taints under which the loader does nothing, or null. */
static jv taint_in_the_way(const struct node_view *view, jv taints)
{
    each_item (taint, taints) {
        bool tolerated = same_text(text_at(taint, "effect"), "PreferNoSchedule");
        each_item (toleration, peek(loader_driver(view), "tolerations"))
            tolerated |= toleration_matches(toleration, taint);
        if (!tolerated)
            return taint;
    }
    return jv_null();
}

static jv node_obstacle(const struct node_view *view)
{
    const char *loader = text_at(view->family->upgrade, "loader"), *name = view->node->name;
    scoped jv cordon = JV_ARRAY(object_of("key", jv_string(CORDON_TAINT), "effect", jv_string("NoSchedule")));
    if (view->not_ready)
        return obstacle("node", jv_string("the node to be ready"), jv_null());
    if (true_at(view->row, "unschedulable") && !is_null(taint_in_the_way(view, cordon)))
        return obstacle("user", jv_string_fmt("its cordon to be lifted, as %s loads no driver under one", loader),
                        jv_string_fmt("kubectl uncordon %s", name));
    jv taint = taint_in_the_way(view, peek(view->row, "taints"));
    if (is_null(taint))
        return jv_null();
    scoped jv text = taint_text(taint);
    return obstacle("fit", jv_string_fmt("its taint %s to go, as %s loads no driver under it", text_of(text), loader),
                    jv_string_fmt("give %s's driver a toleration, or remove the taint", view->rollout->key));
}

jv loader_obstacle(const struct node_view *view)
{
    jv assignment = loader_assignment(view);
    if (view->work.gated)
        return jv_null();
    if (true_at(loader_driver(view), "held"))
        return obstacle("policy", jv_string_fmt("the faults of %s to be fixed", view->rollout->key), jv_null());
    if (true_at(assignment, "unbuilt"))
        return obstacle("pull",
                        jv_string_fmt("%s to build or find version %s for its kernel",
                                      text_at(view->family->upgrade, "loader"), text_at(assignment, "version")),
                        jv_string_fmt("if that takes long, read the logs of its build pods in namespace %s",
                                      view->family->namespace_name));
    return node_obstacle(view);
}

jv loader_why_missing(const struct node_view *view)
{
    scoped jv found = loader_obstacle(view);
    if (is_object(found))
        return jv_string_fmt("it waits for %s", text_at(found, "cause"));
    return jv_string_fmt("%s has not loaded it", text_at(view->family->upgrade, "loader"));
}
