#include "cli/why/node-rules.h"

#include "common/format/placement.h"
#include "common/format/selector.h"

#define NOT_READY "node.kubernetes.io/not-ready"
#define UNREACHABLE "node.kubernetes.io/unreachable"
#define UNSCHEDULABLE "node.kubernetes.io/unschedulable"

/* Terms are alternatives, and one that is empty matches no node. */
static bool meets_a_term(const struct gpu_node *node, jv terms)
{
    scoped jv fields = object_of("metadata.name", jv_string(node->name));
    each_item (term, terms) {
        jv on_labels = peek(term, "matchExpressions"), on_fields = peek(term, "matchFields");
        scoped jv labels = jv_object();
        each_item (rule, on_labels)
            put(&labels, gpu_node_label(node, text_at(rule, "key")), text_at(rule, "key"));
        if (size_of(on_labels) + size_of(on_fields) > 0 &&
            (!size_of(on_labels) || selector_matches(on_labels, labels)) &&
            (!size_of(on_fields) || selector_matches(on_fields, fields)))
            return true;
    }
    return false;
}

jv node_rule_unmet(const struct gpu_node *node, jv pod, jv pinned)
{
    each_item (claim, pinned) {
        if (!meets_a_term(node, peek(claim, "terms")))
            return object_of("claim", copy_at(claim, "claim"));
    }
    scoped jv keys = sorted_keys(peek(pod, "nodeSelector"));
    each_item (key, keys) {
        jv value = peek_field(peek(pod, "nodeSelector"), key);
        scoped jv present = gpu_node_label(node, text_of(key));
        if (!same(present, value))
            return object_of("key", jv_copy(key), "value", jv_copy(value));
    }
    jv terms = peek(pod, "nodeAffinity");
    return size_of(terms) == 0 || meets_a_term(node, terms) ? jv_null() : object_of("affinity", jv_true());
}

static bool keeps_away(jv taint, jv pod)
{
    each_item (toleration, peek(pod, "tolerations")) {
        if (toleration_matches(toleration, taint))
            return false;
    }
    return is_among(text_at(taint, "effect"), "NoSchedule NoExecute");
}

/* Kubernetes adds the taint for a node's state a moment after the state, so either counts. */
static bool is_in_state(const struct gpu_node *node, jv pod, const char *field, const char *key)
{
    each_item (taint, peek(node->facts, "taints")) {
        if (same_text(text_at(taint, "key"), key) && keeps_away(taint, pod))
            return true;
    }
    scoped jv implied = object_of("key", jv_string(key), "effect", jv_string("NoSchedule"));
    return true_at(node->facts, field) && keeps_away(implied, pod);
}

bool node_is_down_for(const struct gpu_node *node, jv pod)
{
    return is_in_state(node, pod, "notReady", NOT_READY) || is_in_state(node, pod, "", UNREACHABLE);
}

bool node_is_cordoned_for(const struct gpu_node *node, jv pod)
{
    return is_in_state(node, pod, "unschedulable", UNSCHEDULABLE);
}

jv node_taint_against(const struct gpu_node *node, jv pod)
{
    each_item (taint, peek(node->facts, "taints")) {
        if (!is_among(text_at(taint, "key"), NOT_READY " " UNREACHABLE " " UNSCHEDULABLE) && keeps_away(taint, pod))
            return object_of("key", copy_at(taint, "key"), "value", jv_string(text_at(taint, "value")), "effect",
                             copy_at(taint, "effect"));
    }
    return jv_null();
}

bool taint_is_passing(const struct inventory *inventory, const struct gpu_node *node, jv taint)
{
    const char *key = text_at(taint, "key");
    each_entry (family, snapshot_rows(inventory->tables, "family")) {
        scoped jv options = json_at(snapshot_text(inventory->tables, "family", family->key), "options");
        if (same_text(text_at(options, "gpu-ready-taint"), key))
            return true;
    }
    return starts_with(key, "node.kubernetes.io/") || starts_with(key, "node.cloudprovider.kubernetes.io/") ||
           same_text(key, "ToBeDeletedByClusterAutoscaler") || same_text(strrchr(key, '/'), "/disrupted") ||
           !is_null(gpu_node_fault(node, false));
}
