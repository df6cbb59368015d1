#include "reconciler/nodes/pull.h"

#include <stdlib.h>

#include "common/format/json.h"
#include "reconciler/nodes/annotations.h"
#include "reconciler/nodes/campaign.h"
#include "reconciler/nodes/strategy.h"
#include "reconciler/nodes/task.h"

#define PURPOSE "pull"

/* Gives the part of a pod's spec that says what to pull, or null. A driver that does not work has no job to lose. */
static jv images_of(const struct node_view *view)
{
    const struct strategy *strategy = view->family->strategy;
    bool wanted = view->member && view->member->campaign->policy->spec.pre_pull && strategy->images && view->work.due &&
                  view->driver.expected && !view->work.restart_only && !view->work.same_driver &&
                  view->driver.present && !view->driver.broken && !view->driver.old_is_ending;
    return wanted ? strategy->images(view) : jv_null();
}

static bool has_pulled(const char *noted, jv images)
{
    scoped jv hash = hash_text(hash_value(images));
    return is_null(images) || same_text(noted, text_of(hash));
}

bool pull_is_due(const struct node_view *view)
{
    scoped jv images = images_of(view);
    return !has_pulled(view_annotation(view, ANNOTATION_PULLED), images);
}

/* Each image gets a container without any right, which ends at once. If the image has no `true`, the container cannot
 * start, and that proves the pull as well. */
static jv pod_spec_of(jv images)
{
    jv spec = jv_copy(images), containers = jv_array();
    each_item (container, peek(images, "containers")) {
        jv rights = object_of("allowPrivilegeEscalation", jv_false(), "readOnlyRootFilesystem", jv_true(),
                              "capabilities", object_of("drop", JV_ARRAY(jv_string("ALL"))));
        push(&containers, jv_object_merge(jv_copy(container), object_of("command", JV_ARRAY(jv_string("true")),
                                                                        "securityContext", rights)));
    }
    put(&spec, containers, "containers");
    put(&spec, jv_number(1), "terminationGracePeriodSeconds");
    put(&spec, object_of("runAsNonRoot", jv_true(), "runAsUser", jv_number(65534)), "securityContext");
    return spec;
}

/* A pull that neither ends nor fails has as long as a driver has to get ready. This is 0 if there is no limit. */
static double deadline_of(const struct node_view *view, const struct task *task)
{
    double created = task ? number_at(task->row, "created") : 0, limit = view->family->driver_timeout;
    return created && limit ? created + limit + 1 : 0;
}

void pull_note_start(struct step *step)
{
    if (step->view->family->driver_timeout && pull_is_due(step->view))
        put(&step->annotations, object_of("after", jv_number(step->view->family->driver_timeout)), ANNOTATION_WAKE);
}

/* An earlier time to wake is kept, which saves a write. */
static void wake_by(struct step *step, double deadline)
{
    double noted = (double)strtoll(step_annotation(step, ANNOTATION_WAKE), NULL, 10);
    if (deadline > step->now)
        step_wake_at(step, noted > step->now && noted < deadline ? noted : deadline);
}

jv pull_trouble(const struct node_view *view)
{
    if (!pull_is_due(view))
        return jv_null();
    if (*task_refusal(view))
        return jv_string_fmt("the API server refuses the pod that is to pull its images: %s", task_refusal(view));
    const struct task *task = task_for(view->node, view->family, PURPOSE);
    scoped jv images = images_of(view);
    bool is_current = task && same(peek(task->row, "image"), peek(peek_item(peek(images, "containers"), 0), "image"));
    if (!is_current || true_at(task->row, "pulled"))
        return jv_null();
    scoped jv trouble = task_trouble(task);
    each_item (container, is_string(trouble) ? peek(images, "containers") : jv_null())
        if (same(peek(container, "name"), peek(task->row, "trouble", "container")))
            return jv_string_fmt("%s, %.300s", text_of(trouble), text_at(container, "image"));
    if (is_null(trouble) && deadline_of(view, task) && view->now >= deadline_of(view, task))
        return jv_string_fmt("pod %s has not pulled %.300s in %.0f s", task->key, text_at(task->row, "image"),
                             view->family->driver_timeout);
    return value_take(&trouble);
}

bool waits_for_images(struct step *step)
{
    scoped jv images = images_of(step->view);
    if (has_pulled(step_annotation(step, ANNOTATION_PULLED), images))
        return false;
    scoped jv spec = pod_spec_of(images), hash = hash_text(hash_value(images)), trouble = pull_trouble(step->view);
    const struct task *task = task_run(step, PURPOSE, images, spec);
    if (task && true_at(task->row, "pulled")) {
        step_annotate(step, ANNOTATION_PULLED, text_of(hash));
        return false;
    }
    if (is_null(trouble))
        wake_by(step, deadline_of(step->view, task));
    step_wait(step, "pull", task ? task->key : NULL, "the images of its new driver%s%s", is_string(trouble) ? ": " : "",
              text_of(trouble));
    if (is_string(trouble))
        step_suggest(step, task ? "correct the driver's spec or its pull secret; the node keeps its driver and its jobs"
                                : "lift that refusal, or set spec.rollout.prePull of its MaintenancePolicy to false");
    return true;
}
