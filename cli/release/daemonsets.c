#include "cli/release/daemonsets.h"

#include "cli/release/report.h"
#include "cli/release/request.h"
#include "cli/release/rollouts.h"
#include "cli/release/variants.h"
#include "common/api/api.h"
#include "common/format/placement.h"
#include "common/format/variant.h"
#include "common/program/log.h"
#include "common/program/options.h"
#include "common/stage/object.h"
#include "common/stage/revisions.h"

#define RELEASING_ANNOTATION "rigger/releasing"
/* This is beside it on a DaemonSet that is no driver's, whose pods a change of placement does outdate. */
#define OPERAND_ANNOTATION "rigger/releasing-operand"

static void keep_by_uid(jv item, void *by_uid)
{
    jv daemonset = jv_copy(item);
    put(&daemonset, jv_string("DaemonSet"), "kind"); /* The items of a list come without it. */
    drop(&daemonset, "metadata", "managedFields");
    put(by_uid, daemonset, text_at(item, "metadata", "uid"));
}

jv daemonsets_list(const char *namespace_name)
{
    jv by_uid = jv_object();
    scoped jv path = api_namespaced_path("apps/v1", "daemonsets", namespace_name, NULL);
    request_each(text_of(path), keep_by_uid, &by_uid);
    return by_uid;
}

jv daemonset_upstream_selector(jv daemonset)
{
    jv selector = annotation_value(peek(daemonset, "metadata", "annotations"), PLACED_ANNOTATION);
    bool valid = is_object(selector) && size_of(selector) > 0;
    each_field (label, value, selector)
        valid &= is_string(value);
    if (valid)
        return selector;
    jv_free(selector);
    scoped jv key = object_key(daemonset);
    die(EXIT_REFUSED,
        "%s: the annotation " PLACED_ANNOTATION " is not a node selector in JSON; correct it, or let rigger do so",
        text_of(key));
}

static bool is_unfinished(jv daemonset)
{
    return is_null(peek(daemonset, "metadata", "deletionTimestamp")) && !is_variant(daemonset) &&
           !daemonset_is_candidate(daemonset) &&
           (daemonset_is_placed(daemonset) || is_split_base(daemonset) ||
            is_string(peek(daemonset, "metadata", "annotations", RELEASING_ANNOTATION)));
}

static jv selector_patch(jv daemonset)
{
    scoped jv upstream = daemonset_upstream_selector(daemonset);
    jv selector = jv_copy(upstream);
    each_field (label, value, peek(daemonset, "spec", "template", "spec", "nodeSelector"))
        if (is_null(peek_field(upstream, label)))
            put(&selector, jv_null(), text_of(label));
    return selector;
}

static jv restoring_patch(jv daemonset)
{
    /* If the applier was at work on a base, that has the strategy which it was to get back. */
    scoped jv noted = annotation_value(peek(daemonset, "metadata", "annotations"), RELABELLING_ANNOTATION);
    scoped jv whole = template_excluding(peek(daemonset, "spec", "template"), "");
    jv patch = jv_object(), strategy = is_object(noted) ? noted : peek(daemonset, "spec", "updateStrategy");
    if (daemonset_is_placed(daemonset)) {
        put(&patch, selector_patch(daemonset), "spec", "template", "spec", "nodeSelector");
    } else {
        put(&patch, affinity_patch(whole), "spec", "template", "spec", "affinity");
        put(&patch, jv_string("true"), "metadata", "annotations", OPERAND_ANNOTATION);
    }
    put(&patch, jv_null(), "metadata", "annotations", VARIANT_KEY_ANNOTATION);
    put(&patch, jv_null(), "metadata", "annotations", RELABELLING_ANNOTATION);
    put(&patch, object_of("type", jv_string("OnDelete"), "rollingUpdate", jv_null()), "spec", "updateStrategy");
    put(&patch, jv_null(), "metadata", "annotations", PLACED_ANNOTATION);
    put(&patch, jv_null(), "metadata", "annotations", NEXT_SELECTOR_ANNOTATION);
    put(&patch, json_text(strategy), "metadata", "annotations", RELEASING_ANNOTATION);
    return patch;
}

struct owned {
    jv owner, items;
};

static void keep_if_owned(jv item, void *data)
{
    struct owned *owned = data;
    if (same(peek(object_controller(item), "uid"), peek(owned->owner, "metadata", "uid")))
        push(&owned->items, jv_copy(item));
}

static jv owned_by(jv daemonset, const char *api_version, const char *resource)
{
    struct owned owned = {daemonset, jv_array()};
    scoped jv path = api_namespaced_path(api_version, resource, text_at(daemonset, "metadata", "namespace"), NULL);
    request_each(text_of(path), keep_if_owned, &owned);
    return owned.items;
}

struct tally {
    int current, outdated, missed;
};

static struct tally relabel_pods(jv daemonset, jv labels)
{
    struct tally tally = {0};
    scoped jv patch = object_of("metadata", object_of("labels", object_of(REVISION_LABEL, copy_at(labels, "newest"))));
    scoped jv pods = owned_by(daemonset, "v1", "pods");
    each_item (pod, pods) {
        const char *label = text_at(pod, "metadata", "labels", REVISION_LABEL);
        scoped jv path =
            api_namespaced_path("v1", "pods", text_at(pod, "metadata", "namespace"), text_at(pod, "metadata", "name"));
        if (!has_text(peek(labels, "alike"), label) || !is_null(peek(pod, "metadata", "deletionTimestamp")))
            tally.outdated++;
        else if (same_text(label, text_at(labels, "newest")) || request_patch(text_of(path), pod, patch))
            tally.current++;
        else
            tally.missed++;
    }
    return tally;
}

static bool is_driver(jv daemonset)
{
    return is_null(peek(daemonset, "metadata", "annotations", OPERAND_ANNOTATION));
}

/* Takes the next step, if it can. It returns true once the DaemonSet needs no more. */
static bool advance(const char *path)
{
    scoped jv daemonset = request("GET", path, NULL, jv_null());
    if (!is_unfinished(daemonset))
        return true;
    if (daemonset_is_placed(daemonset) || is_split_base(daemonset)) {
        scoped jv patch = restoring_patch(daemonset);
        request_patch(path, daemonset, patch);
        return false;
    }
    if (number_at(daemonset, "status", "observedGeneration") < number_at(daemonset, "metadata", "generation"))
        return false;
    scoped jv revisions = owned_by(daemonset, "apps/v1", "controllerrevisions");
    scoped jv labels = revision_labels(daemonset, revisions, is_driver(daemonset));
    if (is_null(labels))
        return false;
    struct tally tally = relabel_pods(daemonset, labels);
    scoped jv strategy = annotation_value(peek(daemonset, "metadata", "annotations"), RELEASING_ANNOTATION);
    bool rolls = same_text(text_at(strategy, "type"), "RollingUpdate");
    if (tally.missed || (rolls && !pods_are_counted(daemonset, tally.current, tally.outdated)))
        return false;
    jv annotations = object_of(RELEASING_ANNOTATION, jv_null(), OPERAND_ANNOTATION, jv_null());
    scoped jv patch = object_of("metadata", object_of("annotations", annotations));
    if (rolls)
        put(&patch, jv_copy(strategy), "spec", "updateStrategy");
    return request_patch(path, daemonset, patch);
}

bool daemonsets_restore(const char *namespace_name)
{
    bool any = false;
    scoped jv daemonsets = daemonsets_list(namespace_name);
    each_field (uid, daemonset, daemonsets) {
        if (!is_unfinished(daemonset))
            continue;
        any = true;
        scoped jv key = object_key(daemonset);
        scoped jv path = api_namespaced_path("apps/v1", "daemonsets", text_at(daemonset, "metadata", "namespace"),
                                             text_at(daemonset, "metadata", "name"));
        for (double deadline = wait_deadline(); !option_on("dry-run") && !advance(text_of(path));)
            wait_or_die(deadline, text_of(key),
                        "the DaemonSet controller has not caught up with it; see that kube-controller-manager runs, "
                        "and run this again before another operator starts (its pods keep running)");
        report_step("restore the selector of", "restored the selector of", text_of(key));
    }
    return any;
}
