#include "cli/release/needs.h"

#include "cli/release/daemonsets.h"
#include "cli/release/family.h"
#include "cli/release/request.h"
#include "cli/release/resources.h"
#include "common/format/placement.h"
#include "common/program/options.h"
#include "common/stage/object.h"

/* Gives the names of the labels in a pod's node selector and in its required node affinity. */
static jv selected_labels(jv pod_spec)
{
    jv names = sorted_keys(peek(pod_spec, "nodeSelector"));
    jv required = peek(pod_spec, "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution");
    each_item (term, peek(required, "nodeSelectorTerms"))
        each_item (expression, peek(term, "matchExpressions"))
            push(&names, copy_at(expression, "key"));
    return names;
}

static jv name_of(const char *kind, jv object)
{
    return jv_string_fmt("%s %s/%s", kind, text_at(object, "metadata", "namespace"),
                         text_at(object, "metadata", "name"));
}

static void note_pod(jv pod, void *pods)
{
    if (!*text_at(pod, "spec", "nodeName") || !is_null(peek(pod, "metadata", "deletionTimestamp")) ||
        is_among(text_at(pod, "status", "phase"), "Succeeded Failed"))
        return;
    scoped jv labels = selected_labels(peek(pod, "spec"));
    if (size_of(labels))
        push(pods, object_of("name", name_of("pod", pod), "node", copy_at(pod, "spec", "nodeName"), "labels",
                             jv_copy(labels), "controller", jv_copy(object_controller(pod))));
}

static bool has_lost_its_resource(jv controller, jv resources)
{
    return family_has_kind(controller) && is_null(peek(resources, text_at(controller, "uid")));
}

static bool pod_stays(jv pod, jv daemonsets, jv resources)
{
    jv controller = peek(pod, "controller");
    if (!same_text(text_at(controller, "kind"), "DaemonSet") ||
        !same_text(text_at(controller, "apiVersion"), "apps/v1"))
        return !has_lost_its_resource(controller, resources);
    jv daemonset = peek(daemonsets, text_at(controller, "uid"));
    return !is_null(daemonset) && !has_lost_its_resource(object_controller(daemonset), resources);
}

static jv daemonset_need(jv daemonset)
{
    scoped jv spec = copy_at(daemonset, "spec", "template", "spec");
    /* A dry run has only said that it would restore the selector. */
    if (option_on("dry-run") && daemonset_is_placed(daemonset))
        put(&spec, daemonset_upstream_selector(daemonset), "nodeSelector");
    return object_of("name", name_of("DaemonSet", daemonset), "selector", copy_at(spec, "nodeSelector"), "labels",
                     selected_labels(spec));
}

jv needs_survey(void)
{
    /* Each owner is listed after what it owns. One that is missing has then been deleted, and is not merely new. */
    scoped jv pods = jv_array();
    request_each("/api/v1/pods", note_pod, &pods);
    scoped jv daemonsets = daemonsets_list(NULL);
    scoped jv resources = resources_list();

    jv by_node = jv_object(), staying = jv_array();
    each_item (pod, pods)
        if (pod_stays(pod, daemonsets, resources))
            each_item (label, peek(pod, "labels"))
                put(&by_node, copy_at(pod, "name"), text_at(pod, "node"), text_of(label));
    each_field (uid, daemonset, daemonsets)
        if (!has_lost_its_resource(object_controller(daemonset), resources))
            push(&staying, daemonset_need(daemonset));
    return object_of("pods", by_node, "daemonSets", staying, "resources", jv_number(size_of(resources)));
}

jv needs_of(jv survey, jv node)
{
    jv needs = copy_at(survey, "pods", text_at(node, "metadata", "name"));
    each_item (daemonset, peek(survey, "daemonSets"))
        if (labels_hold(peek(node, "metadata", "labels"), peek(daemonset, "selector")))
            each_item (label, peek(daemonset, "labels"))
                put(&needs, copy_at(daemonset, "name"), text_of(label));
    return needs;
}
