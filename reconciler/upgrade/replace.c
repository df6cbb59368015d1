#include "reconciler/upgrade/replace.h"

#include "common/format/json.h"
#include "common/format/placement.h"
#include "reconciler/nodes/annotations.h"
#include "reconciler/nodes/phrases.h"
#include "reconciler/nodes/step.h"
#include "reconciler/nodes/workloads.h"
#include "reconciler/upgrade/candidate.h"
#include "reconciler/upgrade/fit.h"
#include "reconciler/upgrade/route.h"
#include "reconciler/upgrade/settings.h"
#include "reconciler/upgrade/templates.h"

static jv target(const struct node_view *view)
{
    const struct findings *found = findings_of(view);
    const struct pod *pod = found->old ? found->old : found->target;
    jv asked_for = JV_ARRAY(hash_text(pod && pod->set ? pod->set->revision : 0), jv_copy(found->gated));
    if (!is_null(found->move))
        push(&asked_for, jv_copy(found->move));
    return asked_for;
}

/* A proven driver is on its way back to a node that has had its images. */
static jv images(const struct node_view *view)
{
    const struct findings *found = findings_of(view);
    if (found->is_kept && is_null(found->candidate))
        return jv_null();
    return copy_at(template_facts(text_at(found->successor, "key")), "images");
}

static void write_labels(struct step *step, jv labels)
{
    each_field (key, value, labels)
        if (!same(value, peek_field(step->view->node->class->labels, key)))
            put(&step->labels, jv_copy(value), text_of(key));
}

/* A node that leaves its pool must leave a sibling that still serves it too. */
static void write_gated_labels(struct step *step)
{
    each_field (key, value, findings_of(step->view)->gated)
        put(&step->labels, jv_copy(value), text_of(key));
    if (size_of(findings_of(step->view)->gated) && *text_at(step->view->node->class->labels, CANDIDATE_LABEL))
        put(&step->labels, jv_null(), CANDIDATE_LABEL);
}

/* A pod that differs from its template in placement alone is told that it is of the newest revision, so that Kubernetes
 * counts it as updated too. It gets the tolerations that it lacks, which is the one change that a pod allows. */
static void relabel_pods(struct step *step)
{
    each_operand (pod, step->view->node, step->view->family, POD_DRIVER) {
        if (pod->deleting || !pod->set || is_null(pod->set->live) || pod_version(pod) != POD_PLACED_OTHERWISE)
            continue;
        const struct daemonset *set = pod->set;
        jv added = tolerations_without(peek(daemonset_template(set, set->revision), "tolerations"),
                                       peek(daemonset_template(set, pod->revision), "tolerations"));
        jv change = object_of("daemonSet", copy_at(set->facts, "key"), "from",
                              jv_string(daemonset_revision_name(set, pod->revision)), "to",
                              copy_at(set->revisions, "hash"), "tolerations", added);
        push(&step->relabel, jv_object_merge(pod_reference(pod->key, pod->uid), change));
    }
}

/* Writes the labels that take no working driver away, and takes back an exclusion whose cause has gone. */
static void tidy(struct step *step)
{
    const struct node_view *view = step->view;
    const char *pool = text_at(view->family->upgrade, "keys", "pool");
    if (!view->work.due)
        write_gated_labels(step);
    if (view->driver.excluded && !is_null(findings_of(view)->successor) && !findings_successor_excludes(view, true))
        put(&step->labels, copy_at(view->placement, "assignment", pool), pool);
    scoped jv labels = route_tidy_labels(view);
    write_labels(step, labels);
    relabel_pods(step);
}

static void note_replacement(struct step *step, const struct pod *pod)
{
    scoped jv key = family_annotation(step->view->family, ANNOTATION_REPLACES);
    step_annotate(step, text_of(key), pod->uid);
}

static void take_request(struct step *step)
{
    const struct pod *old = findings_of(step->view)->old;
    if (!old)
        return;
    step_annotate(step, step->view->family->keys.requested, NULL);
    note_replacement(step, old);
}

static void add_checks(struct step *step, bool admission)
{
    const struct findings *found = findings_of(step->view);
    if (!step->view->driver.expected || is_null(found->successor))
        return;
    bool to_sibling = !is_null(found->candidate) && !step->view->work.same_driver;
    put(&step->checks, copy_at(to_sibling ? found->candidate : found->successor, "key"), "daemonSet");
    if (!admission)
        return;
    put(&step->checks, jv_true(), "admission");
    put(&step->checks, family_annotation(step->view->family, ANNOTATION_OBSTACLE), "annotation");
    if (found->old) {
        put(&step->checks, pod_reference(found->old->key, found->old->uid), "replaces");
        put(&step->checks, hash_text(found->old->revision), "replaces", "like");
    }
}

static bool client_label_is(const struct node_view *view, const char *value)
{
    return same_text(text_at(view->node->class->labels, view->family->keys.client), value);
}

/* DaemonSets that select on the client label have agreed to be stopped for an upgrade. The driver's own manager would
 * do that too, but only after the old driver has gone from under them. */
static bool stop_clients(struct step *step)
{
    const struct family *family = step->view->family;
    scoped jv clients = workloads_where(step->view, workload_is_client), pods = pod_list(clients);
    if (!size_of(clients))
        return false;
    if (client_label_is(step->view, "true")) {
        add_checks(step, true);
        put(&step->labels, jv_string(text_at(family->upgrade, "clientPause")), family->keys.client);
        step_annotate(step, ANNOTATION_CLIENTS, "true");
    }
    step_wait(step, "eviction", text_of(peek_item(clients, 0)), "%s to be stopped", text_of(pods));
    return true;
}

static void resume_clients(struct step *step)
{
    const struct family *family = step->view->family;
    if (*step_annotation(step, ANNOTATION_CLIENTS) && *family->keys.client &&
        client_label_is(step->view, text_at(family->upgrade, "clientPause")))
        put(&step->labels, jv_string("true"), family->keys.client);
    step_annotate(step, ANNOTATION_CLIENTS, NULL);
}

static void delete_pod(struct step *step, const struct pod *pod)
{
    push(&step->delete, pod_reference(pod->key, pod->uid));
}

static void act(struct step *step)
{
    const struct findings *found = findings_of(step->view);
    const struct pod *old = found->old;
    step_wait(step, "driver", old ? old->key : NULL, "its driver pod to be replaced");
    add_checks(step, true);
    if (!is_null(found->gated) && !(old && !old->set)) { /* An orphan goes first, as no label takes it away. */
        write_gated_labels(step);
        if (old)
            note_replacement(step, old);
    } else if (!is_null(found->move)) {
        write_labels(step, found->move);
    } else if (old) {
        if (found->unscheduled && found->unscheduled != old)
            delete_pod(step, found->unscheduled);
        delete_pod(step, old);
    } else {
        step_annotate(step, text_at(step->view->family->upgrade, "keys", "safeLoad"), NULL);
    }
}

static void wait_for_pod(struct step *step, const char *role, const struct pod *pod)
{
    const char *trouble = pod_trouble(pod);
    if (pod->deleting)
        step_wait(step, role, pod->key, "the old %s pod %s to go", role, pod->key);
    else if (*trouble)
        step_wait(step, role, pod->key, "%s pod %s to be ready (%s)", role, pod->key, trouble);
    else
        step_wait(step, role, pod->key, "%s pod %s to be ready", role, pod->key);
}

static void await_driver(struct step *step)
{
    const struct findings *found = findings_of(step->view);
    if (found->other && !found->other->deleting)
        step_wait(step, "driver", found->other->key, "pod %s of another driver to go", found->other->key);
    else if (found->other || found->target)
        wait_for_pod(step, "driver", found->other ? found->other : found->target);
    else
        step_wait(step, "driver", NULL, "a driver pod of %s", step->view->rollout->key);
}

/* A validator that is older than the driver's pod has checked another driver, so it is made to run again. */
static bool prove(struct step *step)
{
    const struct node_view *view = step->view;
    uint32_t since = view->driver.new_since;
    const struct pod *validator = findings_unproven_validator(view, since);
    if (validator)
        wait_for_pod(step, "validator", validator);
    else
        step_wait(step, "validator", NULL, "a validator pod");
    if (validator && !validator->deleting && validator->created < since && !view->paused_by)
        delete_pod(step, validator);
    return findings_validated(view, since);
}

/* An outdated pod stays, as its successor would be a driver that the rollout has not let through yet. */
static jv restartable(const struct node_view *view)
{
    const struct findings *found = findings_of(view);
    scoped jv obstacle = view->rollout ? fit_obstacle(view) : jv_null();
    bool comes_back = view->driver.expected && !view->work.gated && is_null(obstacle);
    jv drivers = jv_array(), validators = jv_array();
    each_operand (pod, view->node, view->family, POD_DRIVER) {
        if (pod->unbound || !pod->set || pod == found->foreign || !comes_back || is_null(pod->set->live) ||
            pod_version(pod) > POD_PLACED_OTHERWISE)
            continue;
        jv replaces = jv_object_merge(pod_reference(pod->key, pod->uid), object_of("like", hash_text(pod->revision)));
        jv checks = object_of("daemonSet", copy_at(pod->set->facts, "key"), "admission", jv_true(), "annotation",
                              jv_string(ANNOTATION_REFUSED), "replaces", replaces);
        push(&drivers, jv_object_merge(pod_reference(pod->key, pod->uid),
                                       object_of("deleting", jv_bool(pod->deleting), "checks", checks)));
    }
    each_operand (pod, view->node, view->family, POD_VALIDATOR)
        push(&validators,
             jv_object_merge(pod_reference(pod->key, pod->uid), object_of("deleting", jv_bool(pod->deleting))));
    return object_of("drivers", drivers, "validators", validators);
}

const struct strategy replace_pod = {
    .name = "replace-pod",
    .read_settings = settings_read,
    .inspect = findings_inspect,
    .free_findings = findings_free,
    .obstacle = fit_obstacle,
    .why_missing = fit_why_missing,
    .target = target,
    .revision = candidate_revision,
    .images = images,
    .tidy = tidy,
    .take_request = take_request,
    .add_checks = add_checks,
    .stop_clients = stop_clients,
    .resume_clients = resume_clients,
    .act = act,
    .await_driver = await_driver,
    .prove = prove,
    .restartable = restartable,
};
