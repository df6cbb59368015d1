#include "reconciler/switch/switch.h"

#include <string.h>

#include "common/base/buffer.h"
#include "common/format/json.h"
#include "reconciler/nodes/annotations.h"
#include "reconciler/nodes/cordon.h"
#include "reconciler/nodes/phrases.h"
#include "reconciler/nodes/workloads.h"
#include "reconciler/switch/loader.h"
#include "reconciler/switch/owed-reboot.h"

static jv read_settings(const struct family *family)
{
    (void)family;
    return jv_null();
}

static void free_findings(void *findings)
{
    (void)findings;
}

static jv target(const struct node_view *view)
{
    return JV_ARRAY(copy_at(loader_assignment(view), "version"), copy_at(view->placement, "gated", "labels"));
}

static jv revision(const struct rollout *rollout)
{
    jv driver = peek(rollout->policy.source, "driver"), version = peek(driver, "version");
    if (!is_string(version) || !rollout->accepted || true_at(driver, "held"))
        return jv_null();
    scoped jv hash = hash_text(hash_value(version));
    return object_of("templates", JV_ARRAY(jv_string_fmt("label-%s", text_of(hash))), "version", jv_copy(version),
                     "settled", jv_true());
}

static void write_gated_labels(struct step *step)
{
    each_field (key, value, peek(step->view->placement, "gated", "labels"))
        put(&step->labels, jv_copy(value), text_of(key));
}

static void tidy(struct step *step)
{
    const struct node_view *view = step->view;
    if (view->work.gated && !view->work.due)
        write_gated_labels(step);
    /* Nothing says whether the operator that began this upgrade has rebooted the node, and it is empty anyway. */
    if (cordon_is_inherited(view) && !view->work.due)
        reboot_owe(step);
}

static void do_nothing(struct step *step)
{
    (void)step;
}

static void add_checks(struct step *step, bool admission)
{
    const struct node_view *view = step->view;
    if (view->work.gated)
        return;
    put(&step->checks, copy_at(loader_driver(view), "object"), "daemonSet");
    if (!admission)
        return;
    put(&step->checks, jv_true(), "admission");
    put(&step->checks, family_annotation(view->family, ANNOTATION_OBSTACLE), "annotation");
}

/* The family's own pods keep the driver open. The taint keeps their successors away, unless those tolerate it. So the
 * pods that are there at first are noted, and no others are deleted. */
static bool stop_clients(struct step *step)
{
    scoped_buffer all = {0};
    scoped jv left = jv_array();
    const char *noted = view_annotation(step->view, ANNOTATION_CLIENTS);
    each_workload (pod, step->view->node) {
        scoped jv row = workload_row(pod);
        const char *uid = text_at(row, "uid");
        if (!workload_is_operand(step->view, row) || (*noted && !strstr(noted, uid)))
            continue;
        buffer_printf(&all, "%s,", uid);
        push(&left, jv_string(pod->key));
        if (!true_at(row, "deleting"))
            push(&step->delete, pod_reference(pod->key, uid));
    }
    if (!size_of(left))
        return false;
    if (!*noted)
        step_annotate(step, ANNOTATION_CLIENTS, all.bytes);
    scoped jv pods = pod_list(left);
    add_checks(step, true);
    step_wait(step, "eviction", text_of(peek_item(left, 0)), "%s to be stopped", text_of(pods));
    return true;
}

static void resume_clients(struct step *step)
{
    step_annotate(step, ANNOTATION_CLIENTS, NULL);
}

static void act(struct step *step)
{
    jv assignment = loader_assignment(step->view);
    add_checks(step, true);
    resume_clients(step);
    step_wait(step, "driver", NULL, "its labels to be switched");
    if (step->view->work.gated) {
        write_gated_labels(step);
        /* The user may have set the taint, as advised, to empty the node. It has served its purpose now. */
        step_annotate(step, ANNOTATION_CORDON, "true");
        step_annotate(step, step->view->family->keys.was_cordoned, NULL);
    } else {
        put(&step->labels, copy_at(assignment, "version"), text_at(assignment, "label"));
        reboot_owe(step);
    }
}

static void await_driver(struct step *step)
{
    const struct node_view *view = step->view;
    bool reboots = reboot_is_pending(view);
    if (reboots && (view->driver.new_runs || reboot_has_begun(view))) {
        reboot_advance(step);
        return;
    }
    step_wait(step, "driver", NULL, "%s to load version %s", text_at(view->family->upgrade, "loader"),
              text_at(loader_assignment(view), "version"));
    /* With no driver the node offers no GPU, and the loader's own pods may have nowhere else to run. */
    if (!view->driver.present && !reboots && view->state == STATE_RESTART)
        cordon_lift(step);
}

/* The loader's report, from the node's present boot, is the proof. */
static bool prove(struct step *step)
{
    return step->view->driver.new_is_proven;
}

static const char *flow_of(const struct node_view *view)
{
    if (view->work.gated)
        return view->work.at_stake && !true_at(loader_assignment(view), "dropped") ? "when-empty" : "immediate";
    if (!view->work.due)
        return "immediate";
    return view->work.managed ? "full" : "manual";
}

static jv foresee(const struct node_view *view)
{
    jv driver = loader_driver(view);
    bool unloads = true_at(driver, "leavesCordoned") && true_at(view->row, "unschedulable");
    bool reloads = (true_at(driver, "reloads") || unloads) && view->driver.present;
    if (!view->rollout || !(view->work.due || view->work.gated || reloads))
        return jv_null();
    const char *flow = flow_of(view), *gated_reason = view->driver.expected ? "owner" : "removed";
    jv row = object_of("reason", jv_string(view->work.gated ? gated_reason : "version"), "flow", jv_string(flow),
                       "daemonSet", copy_at(driver, "object"));
    if (same_text(flow, "full") && is_object(peek(driver, "reboot")))
        put(&row, jv_true(), "reboots");
    if (same_text(flow, "full") && true_at(view->rollout->policy.deletion.source, "deletes"))
        put(&row, jv_true(), "deletes");
    return row;
}

const struct strategy switch_label = {
    .name = "switch-label",
    .cannot_roll_back = true,
    .read_settings = read_settings,
    .inspect = loader_inspect,
    .free_findings = free_findings,
    .obstacle = loader_obstacle,
    .why_missing = loader_why_missing,
    .target = target,
    .revision = revision,
    .foresee = foresee,
    .tidy = tidy,
    .take_request = do_nothing,
    .add_checks = add_checks,
    .stop_clients = stop_clients,
    .resume_clients = resume_clients,
    .act = act,
    .await_driver = await_driver,
    .prove = prove,
};
