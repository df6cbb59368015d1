#include "cli/release/losses.h"

#include "cli/release/daemonsets.h"
#include "cli/release/moves.h"
#include "cli/release/pods.h"
#include "cli/release/request.h"
#include "cli/release/resources.h"
#include "cli/release/variants.h"
#include "common/format/placement.h"
#include "common/format/variant.h"
#include "common/program/options.h"
#include "common/stage/object.h"

/* rigger puts this label on a node whose driver is to go once its GPU pods have ended. */
#define AWAITS_JOBS_LABEL "rigger/awaits-jobs"

struct cluster {
    jv resources, daemonsets, pods;
    jv nodes; /* For each name it holds {labels, taints}. */
    jv moves;
};

static void cluster_free(struct cluster *cluster)
{
    jv_free(cluster->resources);
    jv_free(cluster->daemonsets);
    jv_free(cluster->pods);
    jv_free(cluster->nodes);
    jv_free(cluster->moves);
}

static void keep_node(jv node, void *by_name)
{
    put(by_name, object_of("labels", copy_at(node, "metadata", "labels"), "taints", copy_at(node, "spec", "taints")),
        text_at(node, "metadata", "name"));
}

/* All DaemonSets that rigger places are in its own namespace, so the first one shows which that is. */
static jv find_moves(const struct cluster *cluster)
{
    each_field (uid, daemonset, cluster->daemonsets) {
        if (!daemonset_is_placed(daemonset))
            continue;
        scoped jv moves = moves_pending(text_at(daemonset, "metadata", "namespace"));
        if (failed(moves) && option_on("force"))
            break;
        return or_die("cannot tell which nodes wait to change their driver", value_take(&moves));
    }
    return jv_null();
}

/* Consumes both. */
static jv loss(jv cause, jv fix)
{
    return object_of("cause", cause, "fix", fix);
}

/* Without its finalizer a deleted resource goes, and its DaemonSets with it, unless it is leaving them as orphans. */
static jv by_deletion(jv owner)
{
    jv finalizers = peek(owner, "metadata", "finalizers");
    if (is_null(peek(owner, "metadata", "deletionTimestamp")) || !has_text(finalizers, DRIVERS_FINALIZER) ||
        has_text(finalizers, "orphan"))
        return jv_null();
    scoped jv key = object_key(owner);
    return loss(jv_string_fmt("%s is being deleted", text_of(key)),
                jv_string_fmt("keep its pods with `kubectl delete %s --cascade=orphan --wait=false`", text_of(key)));
}

static jv by_selector(jv selector, jv labels)
{
    scoped jv names = sorted_keys(selector);
    each_item (name, names)
        if (!same(peek_field(labels, name), peek_field(selector, name)))
            return loss(jv_string_fmt("upstream's selector needs the label %s=%s", text_of(name),
                                      text_of(peek_field(selector, name))),
                        jv_string("put that label back"));
    return jv_null();
}

static jv by_variant(jv daemonset)
{
    jv overlays = peek(daemonset, "metadata", "annotations", VARIANT_OVERLAYS_ANNOTATION);
    return loss(
        jv_string_fmt("it runs the variant %s, and upstream has no variants", text_at(daemonset, "metadata", "name")),
        is_string(overlays) ? jv_string_fmt("delete the overlay %s and wait for the upgrade", text_of(overlays))
                            : jv_string("first move the nodes to a driver resource that serves each system"));
}

/* rigger keeps a toleration that its user has removed for as long as a pod needs it. */
static jv by_taint(const struct cluster *cluster, jv daemonset, jv taints)
{
    scoped jv key = object_key(daemonset);
    jv rendered = peek(cluster->moves, "specs", text_of(key));
    jv taint = is_null(rendered) ? jv_null() : taint_against(taints, rendered, true);
    if (is_null(taint))
        return jv_null();
    scoped jv text = taint_text(taint);
    return loss(jv_string_fmt("its driver no longer tolerates the taint %s", text_of(text)),
                jv_string("put that toleration back"));
}

/* `selector` is null for a DaemonSet that has upstream's already. */
static jv loss_on(const struct cluster *cluster, jv daemonset, jv selector, const char *node)
{
    jv owner = peek(cluster->resources, text_at(object_controller(daemonset), "uid"));
    jv labels = peek(cluster->nodes, node, "labels");
    jv found = by_deletion(owner);
    if (!is_null(found) || is_null(selector))
        return found;
    found = is_variant(daemonset) ? by_variant(daemonset) : by_selector(selector, labels);
    if (is_null(found))
        found = by_taint(cluster, daemonset, peek(cluster->nodes, node, "taints"));
    /* The user has asked to keep the pods of an orphan, and no edit is left to take back. */
    bool owned = !is_null(owner) && is_null(peek(owner, "metadata", "deletionTimestamp"));
    if (is_null(found) && owned &&
        (true_at(cluster->moves, "nodes", node) || !is_null(peek(labels, AWAITS_JOBS_LABEL))))
        found = loss(jv_string("rigger holds back a change of its driver until the node is empty"),
                     jv_string_fmt("take back that change, which `rigger why node/%s` names", node));
    return found;
}

jv losses_find(const char *namespace_name, bool successor, jv *held)
{
    __attribute__((cleanup(cluster_free))) struct cluster cluster = {resources_list(), daemonsets_list(namespace_name),
                                                                     jv_null(), jv_object(), jv_null()};
    if (successor)
        cluster.moves = find_moves(&cluster);
    value_replace(held, copy_at(cluster.moves, "held"));
    request_each("/api/v1/nodes", keep_node, &cluster.nodes);
    cluster.pods = pods_survey(cluster.daemonsets);
    jv losses = jv_array();
    each_field (uid, daemonset, cluster.daemonsets) {
        scoped jv selector = daemonset_is_placed(daemonset) ? daemonset_upstream_selector(daemonset) : jv_null();
        each_item (node, peek(cluster.pods, "drivers", text_of(uid))) {
            scoped jv found = loss_on(&cluster, daemonset, selector, text_of(node));
            if (is_null(found) || is_null(peek_field(cluster.nodes, node)))
                continue;
            put(&found, jv_copy(node), "node");
            put(&found, copy_at(cluster.pods, "gpu", text_of(node)), "pods");
            push(&losses, value_take(&found));
        }
    }
    return losses;
}
