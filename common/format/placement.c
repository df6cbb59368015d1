#include "common/format/placement.h"

#include "common/format/json.h"
#include "common/format/variant.h"

#define NODE_TAINT "node.kubernetes.io/"

bool daemonset_is_placed(jv daemonset)
{
    return is_string(peek(daemonset, "metadata", "annotations", PLACED_ANNOTATION));
}

jv annotation_value(jv annotations, const char *key)
{
    return json_value(span_of_string(peek(annotations, key)));
}

jv placement_of(jv pod_spec)
{
    return object_of("nodeSelector", copy_at(pod_spec, "nodeSelector"), "tolerations", copy_at(pod_spec, "tolerations"),
                     "hostNetwork", jv_bool(true_at(pod_spec, "hostNetwork")));
}

jv template_without_placement(jv template)
{
    jv rest = template_excluding(template, "");
    scoped jv timed = jv_array();
    each_item (toleration, peek(template, "spec", "tolerations"))
        if (!is_null(peek(toleration, "tolerationSeconds")))
            push(&timed, jv_copy(toleration));
    drop(&rest, "metadata", "labels", CANDIDATE_LABEL);
    drop(&rest, "spec", "nodeSelector");
    drop(&rest, "spec", "tolerations");
    if (size_of(timed))
        put(&rest, value_take(&timed), "spec", "tolerations");
    return rest;
}

jv template_fingerprint(jv template)
{
    scoped jv rest = template_without_placement(template);
    drop(&rest, "$patch");
    drop(&rest, "metadata", "creationTimestamp"); /* Kubernetes wrote a null there until version 1.34. */
    return hash_text(hash_value(rest));
}

bool toleration_matches(jv toleration, jv taint)
{
    const char *effect = text_at(toleration, "effect"), *key = text_at(toleration, "key");
    if ((*effect && !same_text(effect, text_at(taint, "effect"))) || (*key && !same_text(key, text_at(taint, "key"))))
        return false;
    return same_text(text_at(toleration, "operator"), "Exists") ||
           same_text(text_at(toleration, "value"), text_at(taint, "value"));
}

static bool is_same_toleration(jv left, jv right)
{
    bool exists = same_text(text_at(left, "operator"), "Exists");
    return exists == same_text(text_at(right, "operator"), "Exists") &&
           same_text(text_at(left, "key"), text_at(right, "key")) &&
           same_text(text_at(left, "value"), text_at(right, "value")) &&
           same_text(text_at(left, "effect"), text_at(right, "effect"));
}

jv tolerations_without(jv all, jv others)
{
    jv rest = jv_array();
    each_item (toleration, all) {
        bool found = false;
        each_item (other, others)
            found |= is_same_toleration(toleration, other);
        if (!found)
            push(&rest, jv_copy(toleration));
    }
    return rest;
}

/* The DaemonSet controller adds tolerations for the taints that follow a node's health. */
static bool is_always_tolerated(jv taint, jv pod_spec)
{
    const char *key = text_at(taint, "key");
    if (!starts_with(key, NODE_TAINT))
        return false;
    key += strlen(NODE_TAINT);
    if (same_text(text_at(taint, "effect"), "NoExecute"))
        return is_among(key, "not-ready unreachable");
    return is_among(key, "disk-pressure memory-pressure pid-pressure unschedulable") ||
           (same_text(key, "network-unavailable") && true_at(pod_spec, "hostNetwork"));
}

static bool is_tolerated(jv taint, jv pod_spec)
{
    each_item (toleration, peek(pod_spec, "tolerations"))
        if (toleration_matches(toleration, taint))
            return true;
    return is_always_tolerated(taint, pod_spec);
}

jv taint_against(jv taints, jv pod_spec, bool running)
{
    each_item (taint, taints)
        if (is_among(text_at(taint, "effect"), running ? "NoExecute" : "NoExecute NoSchedule") &&
            !is_tolerated(taint, pod_spec))
            return taint;
    return jv_null();
}

jv taint_text(jv taint)
{
    const char *value = text_at(taint, "value");
    return jv_string_fmt("%s%s%s:%s", text_at(taint, "key"), *value ? "=" : "", value, text_at(taint, "effect"));
}
