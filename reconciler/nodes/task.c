#include "reconciler/nodes/task.h"

#include <stdlib.h>

#include "common/format/json.h"
#include "common/format/pod-state.h"
#include "common/stage/table.h"
#include "reconciler/nodes/annotations.h"
#include "reconciler/nodes/workloads.h"

#define NAME_START "rigger-"
#define PURPOSE_LABEL "rigger/task"
#define FAMILY_LABEL "rigger/task-family"

static struct map tasks;

bool tasks_add(const char *key, jv row)
{
    if (!*text_at(row, "labels", PURPOSE_LABEL) || !is_null(peek(row, "owner")))
        return false;
    scoped jv home = json_at(table_text(table("family"), text_at(row, "labels", FAMILY_LABEL)), "namespace");
    if (!same(home, peek(row, "namespace")))
        return false;
    struct entry *entry = map_add(&tasks, key);
    struct task *task = entry->value = allocate(sizeof *task);
    struct node *node = fleet_node(text_at(row, "node"));
    *task = (struct task){.key = entry->key, .node = node, .row = jv_copy(row)};
    LIST_INSERT_HEAD(&node->tasks, task, on_node);
    fleet_touch(node);
    return true;
}

static void task_free(void *value)
{
    jv_free(((struct task *)value)->row);
    free(value);
}

void tasks_remove(const char *key)
{
    struct task *task = map_remove(&tasks, key);
    if (!task)
        return;
    LIST_REMOVE(task, on_node);
    fleet_touch(task->node);
    task_free(task);
}

void tasks_forget(void)
{
    map_clear(&tasks, task_free);
}

/* The pod names its node and tolerates everything, so it needs no scheduler and minds no cordon. It goes with
 * the Node. */
static jv pod_of(const struct node_view *view, const char *name, const char *purpose, jv spec)
{
    jv owner = object_of("apiVersion", jv_string("v1"), "kind", jv_string("Node"), "name", jv_string(view->node->name),
                         "uid", copy_at(view->row, "uid"));
    jv labels = object_of(PURPOSE_LABEL, jv_string(purpose), FAMILY_LABEL, jv_string(view->family->name));
    jv metadata = object_of("name", jv_string(name), "namespace", jv_string(view->family->namespace_name), "labels",
                            labels, "ownerReferences", JV_ARRAY(owner));
    jv placed = object_of("nodeName", jv_string(view->node->name), "restartPolicy", jv_string("Never"),
                          "automountServiceAccountToken", jv_false(), "enableServiceLinks", jv_false(), "tolerations",
                          JV_ARRAY(object_of("operator", jv_string("Exists"))));
    return object_of("apiVersion", jv_string("v1"), "kind", jv_string("Pod"), "metadata", metadata, "spec",
                     jv_object_merge(placed, jv_copy(spec)));
}

const char *task_refusal(const struct node_view *view)
{
    return view_annotation(view, ANNOTATION_TASK_REFUSED);
}

static const struct task *run_pod(struct step *step, jv pod)
{
    const struct node_view *view = step->view;
    const char *name = text_at(pod, "metadata", "name");
    scoped jv key = jv_string_fmt("%s/%s", view->family->namespace_name, name);
    const struct task *task = map_get(&tasks, text_of(key));
    push(&step->tasks, jv_copy(key));
    if (task && !true_at(task->row, "deleting")) {
        step_annotate(step, ANNOTATION_TASK_REFUSED, NULL);
        return task;
    }
    if (!task)
        push(&step->start, object_of("namespace", jv_string(view->family->namespace_name), "name", jv_string(name),
                                     "pod", jv_copy(pod)));
    if (*task_refusal(view))
        step_wait(step, "task", NULL, "the API server to accept pod %s", task_refusal(view));
    else
        step_wait(step, "task", NULL, "pod %s to be created", text_of(key));
    return NULL;
}

const struct task *task_run(struct step *step, const char *purpose, jv order, jv spec)
{
    const struct node_view *view = step->view;
    scoped jv identity = JV_ARRAY(copy_at(view->row, "uid"), jv_string(view->family->name), jv_copy(order));
    scoped jv hash = hash_text(hash_value(identity)), name = jv_string_fmt(NAME_START "%s-%s", purpose, text_of(hash));
    scoped jv pod = pod_of(view, text_of(name), purpose, spec);
    return run_pod(step, pod);
}

const struct task *task_run_named(struct step *step, const char *purpose, const char *name, jv spec)
{
    scoped jv pod = pod_of(step->view, name, purpose, spec);
    drop(&pod, "metadata", "ownerReferences");
    drop(&pod, "spec", "automountServiceAccountToken");
    drop(&pod, "spec", "enableServiceLinks");
    return run_pod(step, pod);
}

static bool is_of_family(const struct task *task, const struct family *family)
{
    return same_text(text_at(task->row, "labels", FAMILY_LABEL), family->name) && !true_at(task->row, "deleting");
}

const struct task *task_for(const struct node *node, const struct family *family, const char *purpose)
{
    for (const struct task *task = LIST_FIRST(&node->tasks); task; task = LIST_NEXT(task, on_node))
        if (is_of_family(task, family) && same_text(text_at(task->row, "labels", PURPOSE_LABEL), purpose))
            return task;
    return NULL;
}

jv task_trouble(const struct task *task)
{
    jv trouble = peek(task->row, "trouble");
    if (!is_among(pod_state(task->row), "image config") && !same_text(text_at(task->row, "phase"), "Failed"))
        return jv_null();
    /* The kubelet flips between two reasons for an image, with two messages. The cause must not flip with them. */
    if (same_text(pod_state(task->row), "image"))
        return jv_string_fmt("pod %s cannot pull the image of its container %s", task->key,
                             text_at(trouble, "container"));
    return jv_string_fmt("pod %s has failed%s%s", task->key, is_object(trouble) ? ": " : "",
                         text_at(trouble, "reason"));
}

void tasks_end_others(struct step *step)
{
    if (is_null(step->tasks) && (under_way(step->view->state) || under_way(step->state)))
        step_annotate(step, ANNOTATION_TASK_REFUSED, NULL);
    for (const struct task *task = LIST_FIRST(&step->view->node->tasks); task; task = LIST_NEXT(task, on_node))
        if (is_of_family(task, step->view->family) && !has_text(step->tasks, task->key))
            push(&step->end, pod_reference(task->key, text_at(task->row, "uid")));
}
