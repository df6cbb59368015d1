#include "reconciler/apply/requests.h"

#include <string.h>

#include "common/api/api.h"

jv trial_pod(jv daemonset, const char *node)
{
    jv metadata = peek(daemonset, "metadata"), pod = copy_at(daemonset, "spec", "template");
    jv owner = object_of("apiVersion", jv_string("apps/v1"), "kind", jv_string("DaemonSet"), "name",
                         copy_at(metadata, "name"), "uid", copy_at(metadata, "uid"), "controller", jv_true());
    jv pin =
        object_of("key", jv_string("metadata.name"), "operator", jv_string("In"), "values", JV_ARRAY(jv_string(node)));
    put(&pod, jv_string("v1"), "apiVersion");
    put(&pod, jv_string("Pod"), "kind");
    put(&pod, jv_string_fmt("%.200s-trial", text_at(metadata, "name")), "metadata", "name");
    put(&pod, jv_string_fmt("%s-", text_at(metadata, "name")), "metadata", "generateName");
    put(&pod, copy_at(metadata, "namespace"), "metadata", "namespace");
    put(&pod, JV_ARRAY(owner), "metadata", "ownerReferences");
    put(&pod, JV_ARRAY(object_of("matchFields", JV_ARRAY(pin))), "spec", "affinity", "nodeAffinity",
        "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms");
    return pod;
}

bool refused_by_quota(const char *cause)
{
    return strstr(cause, "exceeded quota") != NULL;
}

jv budgets_path(const char *namespace_name)
{
    return api_namespaced_path("policy/v1", "poddisruptionbudgets", namespace_name, NULL);
}

jv eviction_path(const char *namespace_name, const char *name)
{
    scoped jv pod = api_namespaced_path("v1", "pods", namespace_name, name);
    return jv_string_fmt("%s/eviction", text_of(pod));
}

jv eviction_of(jv pod)
{
    jv body = object_of("apiVersion", jv_string("policy/v1"), "kind", jv_string("Eviction"), "metadata",
                        object_of("name", copy_at(pod, "name"), "namespace", copy_at(pod, "namespace")));
    put(&body, copy_at(pod, "uid"), "deleteOptions", "preconditions", "uid");
    if (is_number(peek(pod, "gracePeriodSeconds")))
        put(&body, copy_at(pod, "gracePeriodSeconds"), "deleteOptions", "gracePeriodSeconds");
    return body;
}

jv eviction_cause(jv status)
{
    return peek_item(peek(status, "details", "causes"), 0);
}
