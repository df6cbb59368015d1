#include "cli/release/variants.h"

#include "cli/release/daemonsets.h"
#include "cli/release/family.h"
#include "cli/release/report.h"
#include "cli/release/request.h"
#include "common/api/api.h"
#include "common/format/variant.h"
#include "common/program/options.h"
#include "common/stage/object.h"

bool is_variant(jv daemonset)
{
    return is_string(peek(daemonset, "metadata", "annotations", VARIANT_OF_ANNOTATION)) &&
           family_has_kind(object_controller(daemonset));
}

bool is_split_base(jv daemonset)
{
    return family_has_kind(object_controller(daemonset)) &&
           (*template_excluded_label(peek(daemonset, "spec", "template")) ||
            is_string(peek(daemonset, "metadata", "annotations", RELABELLING_ANNOTATION)));
}

static void delete_variant(jv daemonset)
{
    scoped jv key = object_key(daemonset);
    scoped jv path = api_namespaced_path("apps/v1", "daemonsets", text_at(daemonset, "metadata", "namespace"),
                                         text_at(daemonset, "metadata", "name"));
    if (!option_on("dry-run"))
        jv_free(request("DELETE", text_of(path), NULL, jv_null()));
    report_step("delete the variant", "deleted the variant", text_of(key));
}

/* Whether the key is that start and the family's name, perhaps with an operand's name after it. */
static bool is_label_of(jv key, const char *start, jv family)
{
    scoped jv own = jv_string_fmt("%s%s", start, text_of(family)), operands = jv_string_fmt("%s.", text_of(own));
    return same(key, own) || starts_with(text_of(key), text_of(operands));
}

/* Gives the changes of labels that leave the node to the bases of one family. */
static jv changes_for(jv labels, jv family)
{
    scoped jv file = family_file(text_of(family));
    const char *pool = text_at(file, "data", "upgrade", "keys", "pool");
    jv changes = jv_object();
    each_field (key, value, labels) {
        bool is_base_pool = is_label_of(key, VARIANT_BASE_POOL_KEY, family);
        if (is_base_pool && starts_with(text_at(labels, pool), VARIANT_POOL))
            put(&changes, jv_copy(value), pool);
        if (is_base_pool || is_label_of(key, VARIANT_DRIVER_KEY, family) ||
            is_label_of(key, VARIANT_DUE_PREFIX, family))
            put(&changes, jv_null(), text_of(key));
    }
    return changes;
}

struct labelled {
    jv families;
    jv changes; /* by the node's name */
};

static void note_node(jv node, void *data)
{
    struct labelled *labelled = data;
    each_item (family, labelled->families) {
        scoped jv changes = changes_for(peek(node, "metadata", "labels"), family);
        each_field (key, value, changes)
            put(&labelled->changes, jv_copy(value), text_at(node, "metadata", "name"), text_of(key));
    }
}

struct remaining {
    jv nodes, daemonsets;
    jv pod; /* the key of one pod that is still to go, or null */
};

static void note_pod(jv pod, void *data)
{
    struct remaining *remaining = data;
    jv controller = object_controller(pod);
    if (is_string(peek(pod, "metadata", "labels", VARIANT_LABEL)) &&
        is_object(peek(remaining->nodes, text_at(pod, "spec", "nodeName"))) &&
        same_text(text_at(controller, "kind"), "DaemonSet") &&
        is_null(peek(remaining->daemonsets, text_at(controller, "uid"))))
        value_replace(&remaining->pod, jv_string_fmt("Pod/%s/%s", text_at(pod, "metadata", "namespace"),
                                                     text_at(pod, "metadata", "name")));
}

/* A later run no longer finds the variants, so their pods are known by their label and their missing owner. */
static void await_pods(const char *namespace_name, jv nodes)
{
    scoped jv path = api_namespaced_path("v1", "pods", namespace_name, NULL);
    for (double deadline = wait_deadline();;) {
        scoped jv daemonsets = daemonsets_list(namespace_name);
        struct remaining remaining = {nodes, daemonsets, jv_null()};
        request_each(text_of(path), note_pod, &remaining);
        scoped jv pod = remaining.pod;
        if (is_null(pod))
            return;
        wait_or_die(deadline, text_of(pod),
                    "this pod of a variant has not ended; see that its node is up, and run this again before another "
                    "operator starts");
    }
}

static void relabel_node(jv name, jv changes)
{
    scoped jv key = jv_string_fmt("Node/%s", text_of(name)), path = jv_string_fmt("/api/v1/nodes/%s", text_of(name));
    scoped jv patch = object_of("metadata", object_of("labels", jv_copy(changes)));
    for (double deadline = wait_deadline(); !option_on("dry-run");) {
        scoped jv node = request("GET", text_of(path), NULL, jv_null());
        if (is_null(node) || request_patch(text_of(path), node, patch))
            break;
        wait_or_die(deadline, text_of(key), "another program keeps changing it; stop that one and run this again");
    }
    report_step("take the labels of variants off", "took the labels of variants off", text_of(key));
}

bool variants_fold(const char *namespace_name)
{
    bool any = false;
    scoped jv daemonsets = daemonsets_list(namespace_name), families = family_names();
    each_field (uid, daemonset, daemonsets) {
        if (is_variant(daemonset)) {
            delete_variant(daemonset);
            any = true;
        }
    }
    struct labelled labelled = {families, jv_object()};
    request_each("/api/v1/nodes", note_node, &labelled);
    scoped jv nodes = labelled.changes, names = sorted_keys(nodes);
    if (size_of(nodes) && !option_on("dry-run"))
        await_pods(namespace_name, nodes);
    each_item (name, names)
        relabel_node(name, peek_field(nodes, name));
    return any || size_of(nodes);
}
