#include "reconciler/upgrade/route.h"

#include "common/format/placement.h"
#include "common/stage/object.h"
#include "reconciler/upgrade/candidate.h"
#include "reconciler/upgrade/templates.h"

static const char *pool_label(const struct node_view *view)
{
    return text_at(view->family->upgrade, "keys", "pool");
}

static const char *label_of(const struct node_view *view, const char *key)
{
    return text_at(view->node->class->labels, key);
}

static bool is_in_candidate_pool(const struct node_view *view)
{
    return same_text(label_of(view, pool_label(view)), CANDIDATE_POOL);
}

static bool is_sibling(const struct daemonset *set)
{
    return set && *text_at(set->facts, "candidateOf");
}

static const struct daemonset *own_daemonset(const struct node_view *view)
{
    return daemonset_by_key(text_at(findings_of(view)->successor, "key"));
}

static const char *rendered_hash(const struct node_view *view)
{
    return text_at(template_facts(text_at(findings_of(view)->successor, "key")), "hash");
}

void route_find(const struct node_view *view, struct findings *found)
{
    if (is_null(found->successor) || is_null(view->rollout->proven))
        return;
    scoped jv candidate = candidate_for(view->rollout, found->successor);
    found->is_kept = is_object(candidate);
    if (!found->is_kept)
        return;
    bool upgrades_on = view->rollout->policy.enabled || true_at(found->successor, "rolling");
    if (upgrades_on && !view->rolls_back && is_null(found->gated))
        found->candidate = value_take(&candidate);
    else /* The next pod is one of the proven template, with the placement that this has. */
        put(&found->successor, copy_at(own_daemonset(view)->live, "spec"), "spec");
}

bool route_has_left(const struct node_view *view, const struct pod *pod)
{
    if (!pod->set || is_null(pod->set->live) || !(is_sibling(pod->set) || is_in_candidate_pool(view)))
        return false;
    return !labels_hold(view->node->class->labels, peek(pod->set->live, "spec", "nodeSelector"));
}

bool route_awaits_adoption(const struct node_view *view, const struct pod *pod)
{
    return !pod->set && *pod_candidate(pod) && !is_null(findings_of(view)->successor) &&
           labels_hold(view->node->class->labels, peek(findings_of(view)->successor, "spec", "nodeSelector"));
}

/* A pod from before the proven driver may be of the candidate's template, if the spec has gone back to that. */
static bool is_like_candidate(const struct node_view *view, const struct pod *pod)
{
    const struct daemonset *sibling = daemonset_by_key(text_at(findings_of(view)->candidate, "key"));
    jv fingerprint = peek(daemonset_template(pod->set, pod->revision), "fingerprint");
    return sibling && is_string(fingerprint) && same(fingerprint, peek(sibling->live, "fingerprint"));
}

bool route_is_wanted(const struct node_view *view, const struct pod *pod)
{
    return pod->set && *rendered_hash(view) &&
           (same_text(text_at(pod->set->live, "hash"), rendered_hash(view)) || is_like_candidate(view, pod));
}

/* When the last stage has passed, a queued node's pod looks current until its DaemonSet has been written. */
static bool awaits_new_template(const struct node_view *view, const struct pod *pod)
{
    return view->member && view->state == STATE_REQUIRED && !findings_of(view)->is_kept &&
           pod->set == own_daemonset(view) && !pod->set->will_change && pod_version(pod) == POD_CURRENT &&
           candidate_is_possible(view->family, findings_of(view)->successor);
}

enum pod_version route_version(const struct node_view *view, const struct pod *pod)
{
    const struct findings *found = findings_of(view);
    const struct daemonset *own = own_daemonset(view);
    if ((is_sibling(pod->set) && is_null(pod->set->live)) || awaits_new_template(view, pod))
        return POD_UNSURE;
    /* Nothing says what the node is to have, as while the resource is refused. */
    if (is_null(found->successor) && view->driver.expected && (is_sibling(pod->set) || !is_null(view->rollout->proven)))
        return POD_UNSURE;
    bool stays = (view->stays_put && !pod->broken) || found->safe_load;
    if (stays || is_null(found->successor) || (is_null(found->candidate) && !is_sibling(pod->set)))
        return pod_version(pod);
    if (!is_null(found->candidate) && !is_sibling(pod->set))
        return is_like_candidate(view, pod) ? POD_CURRENT : POD_OUTDATED;
    const char *hash = text_at(pod->set->live, "hash");
    bool is_proven = own && same_text(hash, text_at(own->live, "hash"));
    bool fits = view->rolls_back && found->is_kept ? is_proven : same_text(hash, rendered_hash(view));
    return fits ? pod_version(pod) : POD_OUTDATED;
}

static jv labels_of_own_daemonset(const struct node_view *view)
{
    return object_of(pool_label(view), copy_at(view->placement, "assignment", pool_label(view)), CANDIDATE_LABEL,
                     jv_null());
}

jv route_move(const struct node_view *view, const struct pod *old)
{
    const struct findings *found = findings_of(view);
    if (!old->set || view->work.same_driver || !view->driver.expected || (view->stays_put && !old->broken))
        return jv_null();
    if (is_null(found->candidate))
        return is_sibling(old->set) ? labels_of_own_daemonset(view) : jv_null();
    if (same(peek(old->set->facts, "key"), peek(found->candidate, "key")))
        return jv_null();
    return object_of(pool_label(view), jv_string(CANDIDATE_POOL), CANDIDATE_LABEL, copy_at(found->candidate, "label"));
}

jv route_tidy_labels(const struct node_view *view)
{
    const struct findings *found = findings_of(view);
    const char *label = label_of(view, CANDIDATE_LABEL);
    if (!*label && !is_in_candidate_pool(view))
        return jv_null();
    const struct pod *candidate = NULL;
    each_operand (pod, view->node, view->family, POD_DRIVER)
        if (same_text(pod_candidate(pod), label) && !pod->deleting)
            candidate = pod;
    /* A restarting kubelet would reject a pod whose node selector no longer holds, so the label stays with the pod. */
    if (!is_in_candidate_pool(view))
        return candidate ? jv_null() : object_of(CANDIDATE_LABEL, jv_null());
    if (!view->driver.expected || is_null(found->successor) || !is_null(found->gated))
        return jv_null();
    if (!candidate) {
        bool is_coming = found->is_kept && !view->rolls_back && candidate_label_names(label, rendered_hash(view));
        return is_coming ? jv_null() : labels_of_own_daemonset(view);
    }
    if (!is_sibling(candidate->set) || !candidate_heir(candidate->set) || view->work.due)
        return jv_null();
    return object_of(pool_label(view), copy_at(view->placement, "assignment", pool_label(view)));
}
