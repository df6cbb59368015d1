#include "reconciler/nodes/reboot.h"

#include <string.h>

#include "reconciler/nodes/task.h"

/* An order ends in this once its pod has been seen. */
#define SENT ",sent"

static const char SCRIPT[] = "[ \"$(cat /proc/sys/kernel/random/boot_id)\" = \"$BOOT_ID\" ] || exit 0\n"
                             "sync\n"
                             "exec nsenter -t 1 -m -- /bin/sh -c 'systemctl reboot || reboot'\n";

static jv pod_spec_of(jv pod, jv boot)
{
    jv spec = jv_copy(pod);
    jv container = object_of("name", jv_string("reboot"), "image", copy_at(pod, "image"), "command",
                             JV_ARRAY(jv_string("sh"), jv_string("-c"), jv_string(SCRIPT)), "env",
                             JV_ARRAY(object_of("name", jv_string("BOOT_ID"), "value", jv_copy(boot))),
                             "securityContext", object_of("privileged", jv_true(), "runAsUser", jv_number(0)));
    drop(&spec, "image");
    put(&spec, JV_ARRAY(container), "containers");
    put(&spec, jv_true(), "hostPID");
    return spec;
}

bool waits_for_reboot(struct step *step, const char *key, jv pod)
{
    const struct node_view *view = step->view;
    const char *present = text_at(view->row, "bootID");
    if (!*present) {
        step_wait(step, "reboot", NULL, "its kubelet to report a boot ID");
        return true;
    }
    if (!*step_annotation(step, key))
        step_annotate(step, key, present);
    const char *order = step_annotation(step, key);
    bool was_sent = strstr(order, SENT);
    scoped jv boot = jv_string_sized(order, (int)strcspn(order, ","));
    if (!same_text(text_of(boot), present)) {
        if (view->not_ready)
            step_wait(step, "reboot", NULL, "it to be ready after its reboot");
        return view->not_ready;
    }
    scoped jv spec = pod_spec_of(pod, boot);
    const struct task *task = task_run(step, "reboot", boot, spec);
    if (was_sent)
        value_replace(&step->start, jv_null());
    else if (task)
        put(&step->annotations, jv_string_fmt("%s" SENT, text_of(boot)), key);
    scoped jv trouble = task ? task_trouble(task) : jv_null();
    if (task || was_sent)
        step_wait(step, "reboot", task ? task->key : NULL, "a new boot ID%s%s", is_string(trouble) ? ", but " : "",
                  text_of(trouble));
    return true;
}
