#include "reconciler/upgrade/findings.h"

#include <stdlib.h>

#include "common/base/buffer.h"
#include "common/format/placement.h"
#include "common/stage/object.h"
#include "reconciler/nodes/annotations.h"
#include "reconciler/upgrade/rendered.h"
#include "reconciler/upgrade/route.h"
#include "reconciler/upgrade/settings.h"
#include "reconciler/upgrade/templates.h"

#define each_driver_pod(it, view) each_operand (it, (view)->node, (view)->family, POD_DRIVER)

jv findings_next_labels(const struct node_view *view)
{
    jv labels = is_object(view->node->class->labels) ? jv_copy(view->node->class->labels) : jv_object();
    jv changes[] = {peek(view->placement, "labels"), peek(view->placement, "gated", "labels"),
                    peek(view->placement, "assignment")};
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++)
        if (is_object(changes[i]))
            value_replace(&labels, merge_patch(labels, changes[i]));
    return labels;
}

/* The DaemonSet of a family that gives no assignment is found by the node's labels. */
static jv find_successor(const struct node_view *view)
{
    jv assignment = peek(view->placement, "assignment"), sets = rendered_of(view->rollout->key);
    scoped jv labels = is_null(assignment) ? findings_next_labels(view) : jv_null();
    each_item (set, sets) {
        jv selector = peek(set, "spec", "nodeSelector");
        if (is_null(assignment) ? labels_hold(labels, selector) : labels_hold(selector, assignment))
            return jv_copy(set);
    }
    return jv_null();
}

bool findings_successor_excludes(const struct node_view *view, bool by_selector)
{
    jv spec = peek(findings_of(view)->successor, "spec");
    if (!is_null(taint_against(peek(view->row, "taints"), spec, true)))
        return true;
    scoped jv labels = by_selector ? findings_next_labels(view) : jv_null();
    return by_selector && !labels_hold(labels, peek(spec, "nodeSelector"));
}

static bool is_of_successor(const struct node_view *view, const struct pod *pod)
{
    jv successor = findings_of(view)->successor;
    return pod->set && !is_null(successor) && !is_null(pod->set->live) &&
           same(peek(pod->set->facts, "key"), peek(successor, "key"));
}

/* Whether the pod runs only because its DaemonSet's old placement is retained after an edit. A class has the labels
 * that a new selector names only once the DaemonSet announces it. */
static bool is_retained(const struct node_view *view, const struct pod *pod)
{
    if (pod->unbound || pod->deleting || !is_of_successor(view, pod))
        return false;
    jv selector = peek(findings_of(view)->successor, "spec", "nodeSelector");
    return findings_successor_excludes(view, same(peek(pod->set->live, "nextSelector"), selector)) &&
           is_null(taint_against(peek(view->row, "taints"), peek(pod->set->live, "own"), true));
}

static void find_destination(struct node_view *view, struct findings *found)
{
    struct driver_facts *driver = &view->driver;
    jv assignment = peek(view->placement, "assignment");
    const char *pool = text_at(view->family->upgrade, "keys", "pool");
    found->gated = copy_at(view->placement, "gated", "labels");
    driver->expected = view->rollout && jv_get_kind(assignment) != JV_KIND_FALSE;
    found->successor = driver->expected ? find_successor(view) : jv_null();
    route_find(view, found);
    if (!is_null(found->gated) || !is_object(assignment) || !*pool)
        return;
    driver->excluded = same_text(text_at(view->node->class->labels, pool), EXCLUDED_POOL);
    each_driver_pod (pod, view)
        if (!driver->excluded && !found->is_kept && is_retained(view, pod))
            value_replace(&found->gated, object_of(pool, jv_string(EXCLUDED_POOL)));
    driver->expected &= !driver->excluded && is_null(found->gated);
}

static bool is_of_rollout(const struct node_view *view, const struct pod *pod)
{
    return pod->set && view->rollout && same_text(text_at(pod->set->facts, "owner"), view->rollout->key);
}

static bool is_foreign(const struct pod *pod)
{
    return pod->set && is_object(pod->set->facts) && is_null(pod->set->live) &&
           !map_get(&rollouts, text_at(pod->set->facts, "owner"));
}

static void find_pause(struct node_view *view, const struct daemonset *set)
{
    const struct rollout *owner = map_get(&rollouts, text_at(set->facts, "owner"));
    if (owner && owner->paused)
        view->paused_by = owner->key;
    else if (true_at(set->facts, "paused"))
        view->paused_by = text_at(set->facts, "key");
}

/* The UID of a pod that must go although its template is current. It is read under both its names, because a second
 * family may have come or gone since it was written. */
static const char *noted_replacement(const struct node_view *view)
{
    if (!size_of(peek(view->row, "annotations")))
        return "";
    scoped jv key = family_own_annotation(view->family, ANNOTATION_REPLACES);
    const char *own = view_annotation(view, text_of(key));
    return *own ? own : view_annotation(view, ANNOTATION_REPLACES);
}

static void sort_own_pod(struct node_view *view, struct findings *found, const struct pod *pod)
{
    enum pod_version version = route_version(view, pod);
    if (version == POD_UNSURE)
        view->work.unsure = true;
    else if (version == POD_OUTDATED)
        *(pod->unbound ? &found->unscheduled : &found->old) = pod;
    else if (!found->target || found->target->unbound)
        found->target = pod;
}

/* Whether the pod already is the one that the gated labels ask for, as it can be on a node that upstream labelled. */
static bool outlasts_labels(const struct node_view *view, const struct pod *pod)
{
    if (!view->driver.expected || !is_of_successor(view, pod))
        return false;
    scoped jv labels = findings_next_labels(view);
    return labels_hold(labels, peek(pod->set->live, "spec", "nodeSelector"));
}

static void sort_bound_pod(struct node_view *view, struct findings *found, const struct pod *pod, bool node_is_lost)
{
    view->driver.present = true;
    if (pod->deleting || route_has_left(view, pod)) {
        found->other = pod;
        return;
    }
    found->has_ready_pod |= pod->ready;
    view->driver.broken |= pod->broken;
    bool leaves = !is_null(found->gated) && !outlasts_labels(view, pod);
    if (leaves && pod->works && !node_is_lost)
        found->at_stake = pod;
    if (leaves || view->requested || (pod->set && pod->set->will_be_deleted) ||
        same_text(noted_replacement(view), pod->uid)) {
        found->old = pod;
        view->work.forced = true;
        view->work.same_driver = !leaves && is_of_rollout(view, pod) && pod_version(pod) <= POD_PLACED_OTHERWISE;
    } else if ((pod->set && is_null(pod->set->facts)) || route_awaits_adoption(view, pod)) {
        view->work.unsure = true;
    } else if (is_of_rollout(view, pod)) {
        sort_own_pod(view, found, pod);
    } else {
        found->other = pod;
    }
}

static void sort_pods(struct node_view *view, struct findings *found, bool node_is_lost)
{
    const struct pod *orphan = NULL;
    bool has_successor = false;
    each_driver_pod (pod, view) {
        view->driver.for_guests |= pod->host;
        if (is_foreign(pod)) {
            found->foreign = pod;
            continue;
        }
        bool own = is_of_rollout(view, pod) && !pod->deleting;
        found->has_pod = true;
        has_successor |= own;
        if (pod->set)
            find_pause(view, pod->set);
        else if (!pod->deleting && !route_awaits_adoption(view, pod))
            orphan = pod;
        if (!pod->unbound)
            sort_bound_pod(view, found, pod, node_is_lost);
        else if (own && !route_has_left(view, pod))
            sort_own_pod(view, found, pod);
    }
    if (orphan && has_successor) {
        found->old = orphan;
        view->work.forced = true;
    }
    if (!view->driver.present)
        found->old = found->unscheduled;
}

const struct pod *findings_unproven_validator(const struct node_view *view, uint32_t since)
{
    each_operand (pod, view->node, view->family, POD_VALIDATOR)
        if (!pod->ready || pod->deleting || pod->created < since)
            return pod;
    return NULL;
}

bool findings_validated(const struct node_view *view, uint32_t since)
{
    each_operand (pod, view->node, view->family, POD_VALIDATOR)
        return !findings_unproven_validator(view, since);
    /* A family that names no validator has only its driver pod's readiness to go by. */
    return !size_of(peek(view->family->upgrade, "validatorPods")) && findings_of(view)->has_ready_pod;
}

static bool old_pod_is_ending(const struct node_view *view)
{
    const char *uid = noted_replacement(view);
    each_driver_pod (pod, view) {
        if (same_text(uid, pod->uid))
            return pod->deleting ||
                   (pod->set && !labels_hold(view->node->class->labels, peek(pod->set->live, "spec", "nodeSelector")));
        if (!pod->unbound && route_has_left(view, pod))
            return true;
    }
    return false;
}

static void describe_driver(struct node_view *view, const struct findings *found)
{
    struct driver_facts *driver = &view->driver;
    bool validated = findings_validated(view, 0);
    bool is_not_ours = !driver->expected && !driver->excluded && !found->has_pod;
    driver->known_good = found->has_ready_pod && !findings_unproven_validator(view, 0);
    driver->usable = (found->has_ready_pod || is_not_ours) && validated;
    driver->old_is_ending = old_pod_is_ending(view);
    if (!found->target)
        return;
    driver->new_runs = found->target->running;
    driver->new_has_restarted = found->target->restarted;
    driver->new_crashes = found->target->crashing;
    driver->new_is_up = found->target->ready && !found->other;
    driver->new_is_proven = found->target->ready && validated;
    driver->new_is_failing = found->target->failing && found->target->broken;
    driver->is_wanted = view->member && route_is_wanted(view, found->target);
    each_operand (pod, view->node, view->family, POD_VALIDATOR)
        driver->proof_fails |= pod->failing && pod->broken && pod->created >= found->target->created;
    driver->new_since = found->target->created;
}

/* Between the two pods of a restart-only change no driver pod works, but the module is loaded and jobs go on. */
static bool restarts_under_jobs(const struct node_view *view)
{
    return view->state >= STATE_JOBS && view->state <= STATE_RESTART && !*view_annotation(view, ANNOTATION_CLEARED) &&
           !*noted_replacement(view) && !view->driver.broken && !view->not_ready && view->work.managed;
}

/* The digest of the pod that is to follow the old one. */
static const char *next_digest(const struct findings *found)
{
    const struct daemonset *set =
        is_null(found->move) ? found->old->set : daemonset_by_key(text_at(found->successor, "key"));
    if (!is_null(found->move) && !is_null(found->candidate))
        return text_at(template_facts(text_at(found->successor, "key")), "digest");
    return set ? text_at(set->facts, "digest") : "";
}

static void describe_work(struct node_view *view, const struct findings *found)
{
    struct work *work = &view->work;
    const char *cleared_by = text_at(view->placement, "gated", "clearedBy");
    bool upgrades_on = view->rollout && view->rollout->policy.enabled;
    /* Where Kubernetes would roll a DaemonSet over running jobs, rigger does it, on nodes that are empty. */
    bool rolls =
        view->driver.expected && true_at(found->successor, "rolling") && (found->old || under_way(view->state));
    work->gated = !is_null(found->gated);
    work->at_stake = found->at_stake;
    work->managed = !view->driver.excluded && (upgrades_on || rolls);
    work->may_evict =
        upgrades_on && !(found->old && found->old->host) && (!*cleared_by || same_text(cleared_by, "upgrade"));
    work->brief = work->at_stake && view->rollout && (!work->managed || (!view->driver.expected && !work->may_evict));
    work->restart_only =
        found->old && !work->forced && !found->safe_load && pod_keeps_digest(found->old, next_digest(found));
    work->same_driver |= !found->old && !work->gated;
    /* A broken candidate also counts as going back when the user, and not rigger, has ended its rollout. */
    work->returns =
        !is_null(found->move) && (view->rolls_back || (view->driver.broken && is_null(view->rollout->proven)));
    /* Gated labels that take no working driver away are no work, and are written at once. */
    work->due = work->gated ? work->at_stake || restarts_under_jobs(view)
                            : found->old || (found->safe_load && found->target && !found->target->unbound);
    work->when_empty =
        work->due && !work->may_evict && !work->restart_only && (work->gated || (found->old && found->old->works));
}

void findings_inspect(struct node_view *view, double now)
{
    struct findings *found = view->findings = allocate(sizeof *found);
    *found = (struct findings){.gated = jv_null(), .successor = jv_null(), .candidate = jv_null(), .move = jv_null()};
    found->safe_load = *view_annotation(view, text_at(view->family->upgrade, "keys", "safeLoad"));
    find_destination(view, found);
    sort_pods(view, found, view->not_ready && now >= view->lost_at);
    if (found->old && is_null(found->gated))
        found->move = route_move(view, found->old);
    describe_driver(view, found);
    describe_work(view, found);
}

void findings_free(void *findings)
{
    struct findings *found = findings;
    jv_free(JV_ARRAY(found->gated, found->successor, found->candidate, found->move));
    free(findings);
}
