#include "reconciler/switch/owed-reboot.h"

#include <string.h>

#include "reconciler/nodes/annotations.h"
#include "reconciler/nodes/cordon.h"
#include "reconciler/nodes/phrases.h"
#include "reconciler/nodes/task.h"
#include "reconciler/nodes/waits.h"
#include "reconciler/nodes/workloads.h"
#include "reconciler/switch/loader.h"

void reboot_owe(struct step *step)
{
    step_annotate(step, ANNOTATION_OWES_REBOOT, is_object(peek(loader_driver(step->view), "reboot")) ? "true" : NULL);
    step_annotate(step, ANNOTATION_ENDS_BOOT, NULL);
}

bool reboot_is_pending(const struct node_view *view)
{
    const char *ended = view_annotation(view, ANNOTATION_ENDS_BOOT);
    if (*ended)
        return same_text(ended, text_at(view->row, "bootID")) || true_at(view->row, "notReady");
    bool is_owed = *view_annotation(view, ANNOTATION_OWES_REBOOT) || cordon_is_inherited(view);
    return is_owed && is_object(peek(loader_driver(view), "reboot"));
}

bool reboot_has_begun(const struct node_view *view)
{
    return view->state == STATE_RESTART && *view_annotation(view, ANNOTATION_ENDS_BOOT);
}

/* The text with each `word` replaced. */
static jv filled_in(jv text, const char *word, const char *value)
{
    scoped jv pieces = jv_string_split(jv_copy(text), jv_string(word));
    jv result = jv_string("");
    for (int i = 0; i < size_of(pieces); i++)
        result = jv_string_append_str(jv_string_append_str(result, i ? value : ""), text_of(peek_item(pieces, i)));
    return result;
}

/* The last word of the pod's command is a script, which reboots only the boot that it is meant for. */
static jv pod_spec(const struct node_view *view)
{
    jv spec = copy_at(loader_driver(view), "reboot", "spec"),
       container = jv_copy(peek_item(peek(spec, "containers"), 0));
    jv command = copy_at(container, "command"), tolerations = copy_at(spec, "tolerations");
    const char *boot = text_at(view->row, "bootID");
    bool is_plain = !boot[strspn(boot, "0123456789abcdefghijklmnopqrstuvwxyz-")];
    int last = size_of(command) - 1;
    if (last >= 0 && is_string(peek_item(command, last))) {
        jv script = filled_in(peek_item(command, last), "@BOOT@", is_plain ? boot : "");
        command = jv_array_set(command, last, script);
    }
    put(&container, command, "command");
    put(&spec, JV_ARRAY(container), "containers");
    each_item (taint, peek(view->row, "taints"))
        if (same_text(text_at(taint, "effect"), "NoExecute"))
            push(&tolerations, object_of("key", copy_at(taint, "key"), "operator", jv_string("Exists")));
    put(&spec, tolerations, "tolerations");
    return spec;
}

/* The node was emptied for the switch, but someone may have put it back to work since. */
static bool waits_until_empty(struct step *step)
{
    cordon_take(step);
    if (waits_for_pod_list(step))
        return true;
    scoped jv users = workloads_where(step->view, workload_holds_gpu), pods = pod_list(users);
    if (size_of(users))
        step_wait(step, "job", text_of(peek_item(users, 0)), "%s to finish before it reboots", text_of(pods));
    return size_of(users);
}

/* An operator that was stopped in the middle of a reboot leaves its own pod behind, under the name that ours needs. */
static bool waits_for_name(struct step *step, const char *name)
{
    scoped jv key = jv_string_fmt("%s/%s", step->view->family->namespace_name, name);
    each_workload (pod, step->view->node) {
        if (!same_text(pod->key, text_of(key)))
            continue;
        scoped jv row = workload_row(pod);
        if (!true_at(row, "deleting"))
            push(&step->end, pod_reference(pod->key, text_at(row, "uid")));
        step_wait(step, "reboot", pod->key, "pod %s, which another operator has left, to be deleted", pod->key);
        return true;
    }
    return false;
}

/* A failed node that is tried again gets a new pod. The old one is noted, and deleted as no step runs it any more. */
static bool discards_pod(struct step *step)
{
    const struct node_view *view = step->view;
    const struct task *task = task_for(view->node, view->family, "reboot");
    if (!task)
        return false;
    if (view->state == STATE_FAILED && step->state == STATE_RESTART)
        step_annotate(step, ANNOTATION_SPENT_POD, text_at(task->row, "uid"));
    const char *spent = step_annotation(step, ANNOTATION_SPENT_POD);
    return *spent && same_text(spent, text_at(task->row, "uid"));
}

void reboot_advance(struct step *step)
{
    const struct node_view *view = step->view;
    if (true_at(view->row, "notReady")) {
        step_wait(step, "reboot", NULL, "the node to be ready");
        return;
    }
    if (waits_for_pause_or_fault(step) || waits_until_empty(step))
        return;
    step_wait(step, "reboot", NULL, "the node to reboot");
    if (!*view_annotation(view, ANNOTATION_ENDS_BOOT)) {
        step_annotate(step, ANNOTATION_ENDS_BOOT, text_at(view->row, "bootID"));
        step_stop_timers(step);
        step_event(step, "Normal", "Rebooting the node for the driver upgrade");
        return;
    }
    scoped jv name = filled_in(peek(loader_driver(view), "reboot", "name"), "@NODE@", view->node->name);
    if (discards_pod(step) || waits_for_name(step, text_of(name)))
        return;
    scoped jv spec = pod_spec(view);
    const struct task *task = task_run_named(step, "reboot", text_of(name), spec);
    scoped jv trouble = task ? task_trouble(task) : jv_null();
    if (task && is_string(trouble))
        step_wait(step, "reboot", task->key, "the node to reboot (%s)", text_of(trouble));
}
