#include "reconciler/repair/rungs.h"

#include "family/health-data.h"
#include "reconciler/health/health.h"
#include "reconciler/health/vendors.h"
#include "reconciler/nodes/annotations.h"
#include "reconciler/nodes/reboot.h"
#include "reconciler/nodes/strategy.h"
#include "reconciler/nodes/task.h"
#include "reconciler/repair/plugin-pods.h"
#include "reconciler/repair/repairer.h"

#define TEST "test"

/* Gives the node's pods of that list of the strategy's `restartable`. */
static jv pods_of_driver(const struct repair *repair, const char *list)
{
    const struct node_view *driver = &repair->view->driver;
    scoped jv pods = driver->findings && driver->family->strategy->restartable
                         ? driver->family->strategy->restartable(driver)
                         : jv_null();
    return is_array(peek(pods, list)) ? copy_at(pods, list) : jv_array();
}

static jv pods_of_plugin(const struct repair *repair)
{
    return plugin_pods_on(repair->view->node.node->name, repair->view->vendor);
}

/* The first call notes the pods under `note`. Those are deleted, and this is true until they have gone. */
static bool waits_for_deletion(struct repair *repair, jv pods, const char *note)
{
    if (is_null(peek(repair->notes, note))) {
        jv uids = jv_array();
        each_item (pod, pods)
            push(&uids, copy_at(pod, "uid"));
        put(&repair->notes, uids, note);
    }
    bool waits = false;
    each_item (pod, pods) {
        if (!has_text(peek(repair->notes, note), text_at(pod, "uid")))
            continue;
        scoped jv key = jv_string_fmt("%s/%s", text_at(pod, "namespace"), text_at(pod, "name"));
        if (!waits)
            step_wait(&repair->step, "driver", text_of(key), "pod %s to be restarted", text_of(key));
        if (!true_at(pod, "deleting"))
            push(&repair->step.delete, jv_copy(pod));
        /* A driver goes only if the API server would admit the next. */
        if (!true_at(pod, "deleting") && is_object(peek(pod, "checks")))
            value_replace(&repair->step.checks, copy_at(pod, "checks"));
        waits = true;
    }
    return waits;
}

static bool waits_for_driver(struct repair *repair)
{
    const struct driver_facts *driver = &repair->view->driver.driver;
    if (driver->expected && !driver->known_good)
        step_wait(&repair->step, "driver", NULL, "its driver and its validator to be ready");
    return driver->expected && !driver->known_good;
}

enum result rung_restart(struct repair *repair)
{
    scoped jv pods = jv_array_concat(pods_of_driver(repair, "drivers"), pods_of_plugin(repair));
    bool awaits_deletion = waits_for_deletion(repair, pods, "pods");
    if (!awaits_deletion && !waits_for_driver(repair))
        return RESULT_DONE;
    bool crashes = !awaits_deletion && repair->view->driver.driver.new_is_failing;
    return crashes || step_runs_out(&repair->step, ANNOTATION_SINCE, repair->view->node.family->driver_timeout)
               ? RESULT_FAILED
               : RESULT_AWAITED;
}

static jv with_pull_secrets(jv pod)
{
    jv secrets = jv_array();
    each_item (name, peek(repair_settings(), "options", "task-pull-secret"))
        push(&secrets, object_of("name", jv_copy(name)));
    put(&pod, secrets, "imagePullSecrets");
    return pod;
}

enum result rung_reboot(struct repair *repair)
{
    jv options = peek(repair_settings(), "options");
    scoped jv pod = with_pull_secrets(object_of("image", copy_at(options, "reboot-image")));
    if (!waits_for_reboot(&repair->step, REPAIR_REBOOT, pod))
        return RESULT_DONE;
    return step_runs_out(&repair->step, ANNOTATION_SINCE, number_at(options, "reboot-timeout")) ? RESULT_FAILED
                                                                                                : RESULT_AWAITED;
}

static bool waits_for_plugin(struct repair *repair)
{
    scoped jv pods = pods_of_plugin(repair);
    each_item (pod, pods) {
        if (true_at(pod, "ready"))
            continue;
        step_wait(&repair->step, "devices", NULL, "its device plugin to be ready");
        return true;
    }
    bool is_missing = !size_of(pods) && true_at(repair->notes, "hadPlugin");
    if (is_missing)
        step_wait(&repair->step, "devices", NULL, "a pod of its device plugin");
    return is_missing;
}

bool repair_is_up(struct repair *repair)
{
    const struct repair_view *view = repair->view;
    scoped jv validators = pods_of_driver(repair, "validators");
    if (view->node.not_ready) {
        step_wait(&repair->step, "ready", NULL, "the node to be ready");
        return false;
    }
    if (true_at(repair->notes, "acted") && waits_for_deletion(repair, validators, "validators"))
        return false;
    if (waits_for_driver(repair) || waits_for_plugin(repair))
        return false;
    if (size_of(peek(repair->notes, "validators")) && !view->driver.driver.usable) {
        step_wait(&repair->step, "validator", NULL, "a new validator pod to be ready");
        return false;
    }
    return true;
}

bool repair_waits_for_monitor(struct repair *repair)
{
    each_item (signal, repair->view->signals) {
        if (true_at(repair->notes, "acted") && true_at(signal, "monitor") &&
            same(peek(signal, "name"), peek(repair->notes, "signal"))) {
            step_wait(&repair->step, "monitor", NULL, "its monitor to say that %s has cleared",
                      text_at(signal, "name"));
            return true;
        }
    }
    return false;
}

bool repair_is_proven(struct repair *repair)
{
    if (!repair_is_up(repair))
        return false;
    bool is_whole = health_devices_whole(repair->view->node.row);
    if (!is_whole)
        step_wait(&repair->step, "devices", NULL, "all its devices to be allocatable");
    return is_whole;
}

/* The pod asks for all devices of the node's family, unless the plugin would refuse that. */
static jv test_pod_of(const struct repair_view *view)
{
    jv test = view->policy->spec.repair.test, limits = jv_object();
    bool only_one = health_data_selects(repairer_health(view->vendor), "oneDevicePerPod",
                                        vendors_class_labels(text_at(view->node.row, "class")));
    each_field (resource, amounts, peek(view->node.row, "devices"))
        if (health_data_has_resource(repairer_health(view->vendor), text_of(resource)) &&
            number_at(amounts, "allocatable"))
            put(&limits, jv_string_fmt("%.0f", only_one ? 1 : number_at(amounts, "allocatable")), text_of(resource));
    jv container =
        object_of("name", jv_string(TEST), "image", copy_at(test, "image"), "resources", object_of("limits", limits));
    if (size_of(peek(test, "command")))
        put(&container, copy_at(test, "command"), "command");
    return with_pull_secrets(object_of("containers", JV_ARRAY(container)));
}

enum result repair_test(struct repair *repair)
{
    const struct repair_view *view = repair->view;
    scoped jv spec = test_pod_of(view);
    scoped jv order = JV_ARRAY(jv_copy(view->policy->spec.repair.test), copy_at(repair->notes, "relapses"),
                               jv_string(step_annotation(&repair->step, REPAIR_HISTORY)));
    const struct task *task = task_run(&repair->step, TEST, order, spec);
    const char *phase = task ? text_at(task->row, "phase") : "";
    if (same_text(phase, "Succeeded"))
        return RESULT_DONE;
    scoped jv trouble = task ? task_trouble(task) : jv_null();
    if (task)
        step_wait(&repair->step, TEST, task->key, "its test to succeed in pod %s%s%s", task->key,
                  is_string(trouble) ? ", but " : "", text_of(trouble));
    if (same_text(phase, "Failed") ||
        step_overdue(&repair->step, ANNOTATION_SINCE, view->policy->spec.repair.test_timeout))
        return RESULT_FAILED;
    return RESULT_AWAITED;
}

void repair_keep_test(struct repair *repair)
{
    const struct task *task = task_for(repair->view->node.node, repair->view->node.family, TEST);
    if (task && same_text(text_at(task->row, "phase"), "Failed"))
        push(&repair->step.tasks, jv_string(task->key));
}
