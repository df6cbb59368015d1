#include "reconciler/apply/compare.h"

#include "common/format/json.h"
#include "common/format/placement.h"
#include "common/format/variant.h"
#include "common/stage/meaning.h"
#include "common/stage/object.h"
#include "common/stage/template-hash.h"
#include "reconciler/apply/fields.h"

#define HASH_ANNOTATION "rigger/hash"

/* The pod template, which is lent. It is null unless the object is a workload. */
static jv template_of(jv object)
{
    return is_array(peek(object, "spec", "template", "spec", "containers")) ? peek(object, "spec", "template")
                                                                            : jv_null();
}

static bool same_annotation(jv left, jv right, const char *annotation)
{
    return same(peek(left, "metadata", "annotations", annotation), peek(right, "metadata", "annotations", annotation));
}

/* The template with the node selector and tolerations of `source`, and its term against the nodes of variants. */
static jv with_placement_of(jv template, jv source)
{
    static const char *const fields[] = {"nodeSelector", "tolerations"};
    jv result = template_excluding(template, template_excluded_label(source));
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        if (is_null(peek(source, "spec", fields[i])))
            drop(&result, "spec", fields[i]);
        else
            put(&result, copy_at(source, "spec", fields[i]), "spec", fields[i]);
    }
    return result;
}

/* Whether the live template was rendered from one with the same meaning. Until rigger first places a DaemonSet, the
 * stored hash covers its node selector and tolerations too. */
static bool has_same_origin(jv body, jv live, jv family)
{
    if (same_annotation(body, live, TEMPLATE_ANNOTATION))
        return true;
    if (!daemonset_is_placed(body) || daemonset_is_placed(live))
        return false;
    scoped jv as_it_was = with_placement_of(template_of(body), template_of(live));
    scoped jv hash = template_hash(as_it_was, false, family);
    return same(hash, peek(live, "metadata", "annotations", TEMPLATE_ANNOTATION));
}

static jv with_hashes(jv wanted, jv live, jv fields, jv family)
{
    jv body = jv_copy(wanted);
    put(&body, hash_text(hash_value(wanted)), "metadata", "annotations", HASH_ANNOTATION);
    if (is_null(template_of(wanted)))
        return body;
    jv known = peek(live, "metadata", "annotations", TEMPLATE_ANNOTATION);
    bool ours = is_string(known) && is_object(peek(fields, "f:metadata", "f:annotations", "f:" TEMPLATE_ANNOTATION));
    jv hash = ours && same_annotation(body, live, HASH_ANNOTATION)
                  ? jv_copy(known)
                  : template_hash(template_of(wanted), daemonset_is_placed(wanted), family);
    put(&body, hash, "metadata", "annotations", TEMPLATE_ANNOTATION);
    return body;
}

/* Whether every field of the body is still as rigger applied it. An edit by someone else takes the field from
 * rigger. */
static bool is_intact(jv body, jv live, jv fields, jv family)
{
    if (is_null(template_of(body)) || is_null(template_of(live)))
        return fields_cover(fields, body, live);
    scoped jv without_sticky = with_sticky_labels_of(template_of(body), jv_null(), family);
    scoped jv rest = jv_copy(body);
    drop(&rest, "spec", "template");
    return fields_cover(peek(fields, "f:spec", "f:template"), without_sticky, template_of(live)) &&
           fields_cover(fields, rest, live);
}

static bool mean_the_same(jv left, jv right)
{
    scoped jv one = meaning_of(left, MEANING_BY_VALUE);
    scoped jv other = meaning_of(right, MEANING_BY_VALUE);
    return same(one, other);
}

/* Whether a list, at any depth, has two items with one name or mount path. Server-side apply refuses such a list. */
static bool repeats_a_name(jv value)
{
    scoped jv names = jv_object();
    each_item (item, value) {
        const char *name = is_string(peek(item, "mountPath")) ? text_at(item, "mountPath") : text_at(item, "name");
        if ((*name && true_at(names, name)) || repeats_a_name(item))
            return true;
        put(&names, jv_true(), name);
    }
    each_field (key, child, value) {
        if (repeats_a_name(child))
            return true;
    }
    return false;
}

static bool has_new_image(jv template, jv present)
{
    jv wanted = peek_item(peek(template, "spec", "containers"), 0);
    jv running = peek_item(peek(present, "spec", "containers"), 0);
    return same(peek(wanted, "name"), peek(running, "name")) &&
           !same_text(text_at(wanted, "image"), text_at(running, "image"));
}

/* Makes the body a merge patch that changes nothing of the template but its placement. */
static void patch_only_placement(jv *difference, jv wanted, jv present)
{
    drop(difference, "body", "spec", "template");
    put(difference, jv_true(), "merge");
    if (!true_at(*difference, "moves"))
        return;
    jv selector = copy_at(wanted, "spec", "nodeSelector");
    each_field (key, value, peek(present, "spec", "nodeSelector"))
        put(&selector, copy_at(wanted, "spec", "nodeSelector", text_of(key)), text_of(key));
    put(difference, object_of("nodeSelector", selector, "tolerations", copy_at(wanted, "spec", "tolerations")), "body",
        "spec", "template", "spec");
    if (same_text(template_excluded_label(wanted), template_excluded_label(present)))
        return;
    scoped jv next = template_excluding(present, template_excluded_label(wanted));
    put(difference, affinity_patch(next), "body", "spec", "template", "spec", "affinity");
}

/* Tolerations that mean the same keep their order and their repetitions, so that a release restores the very template
 * that upstream made. */
static void keep_equal_tolerations(jv *template, jv present)
{
    scoped jv next = object_of("tolerations", copy_at(*template, "spec", "tolerations"));
    scoped jv now = object_of("tolerations", copy_at(present, "spec", "tolerations"));
    if (is_array(peek(now, "tolerations")) && mean_the_same(next, now))
        put(template, copy_at(now, "tolerations"), "spec", "tolerations");
}

/* Invariant 4: the pod template changes only when its meaning does. */
static void keep_equal_template(jv *difference, jv live, jv family)
{
    scoped jv body = copy_at(*difference, "body");
    jv present = template_of(live);
    bool adopting = is_null(peek(live, "metadata", "annotations", TEMPLATE_ANNOTATION));
    bool unchanged = has_same_origin(body, live, family), placed = daemonset_is_placed(body);
    /* This is the usual edit, and needs no closer comparison. */
    if (!unchanged && !adopting && has_new_image(template_of(body), present)) {
        put(difference, jv_true(), "restarts");
        return;
    }
    scoped jv sticky = with_sticky_labels_of(template_of(body), present, family);
    scoped jv all_fields = fields_owned(live, peek(family, "predecessors"));
    jv fields = peek(all_fields, "f:spec", "f:template");
    /* A script that someone has edited is no longer ours, and its wording is not kept. */
    scoped jv trusted = adopting ? jv_copy(present) : fields_affected(fields, jv_null(), present);
    scoped jv worded = worded_as(sticky, trusted, adopting || unchanged);
    /* What others have added, as `kubectl rollout restart` does, survives an apply and is no difference. */
    scoped jv affected = fields_affected(fields, worded, present);
    scoped jv next_pod = compared_template(worded, placed), present_pod = compared_template(affected, placed);
    bool excludes_otherwise = !same_text(template_excluded_label(worded), template_excluded_label(present));
    bool same_meaning = mean_the_same(next_pod, present_pod),
         moves = same_meaning && (placed || excludes_otherwise) && !mean_the_same(worded, affected);
    put(difference, jv_bool(moves), "moves");
    if (moves)
        keep_equal_tolerations(&worded, present);
    if (same_meaning && repeats_a_name(present)) {
        /* Apply would refuse this template, and any that it takes would restart the pods. */
        patch_only_placement(difference, worded, present);
    } else if (moves) {
        put(difference, with_placement_of(affected, worded), "body", "spec", "template");
    } else if (same_meaning || unchanged) {
        put(difference, jv_copy(same_meaning ? affected : worded), "body", "spec", "template");
    }
    put(difference, jv_bool(!same_meaning), "restarts");
}

jv compare(jv wanted, jv live, jv family)
{
    scoped jv fields = fields_owned(live, jv_null());
    scoped jv body = with_hashes(wanted, live, fields, family);
    if (is_null(live))
        return object_of("action", jv_string("create"), "why", jv_string("it was missing"), "body", value_take(&body));
    bool adopting = is_null(peek(live, "metadata", "annotations", HASH_ANNOTATION)) ||
                    fields_have_manager(live, peek(family, "predecessors"));
    bool current = same_annotation(body, live, HASH_ANNOTATION);
    if (!adopting && current && is_intact(body, live, fields, family))
        return jv_null();
    const char *why = adopting  ? "it was another operator's"
                      : current ? "it was edited by hand"
                                : "its resource changed";
    jv difference =
        object_of("action", jv_string(adopting ? "adopt" : "update"), "why", jv_string(why), "body", jv_copy(body));
    put(&difference, jv_bool(current && !adopting), "undoes");
    put(&difference, copy_at(live, "metadata", "uid"), "body", "metadata", "uid");
    if (!is_null(template_of(body)) && !is_null(template_of(live)))
        keep_equal_template(&difference, live, family);
    return difference;
}

static jv readable(jv object)
{
    static const char *const bookkeeping[] = {
        "uid", "generation", "creationTimestamp", "resourceVersion", "managedFields", "ownerReferences", NULL};
    scoped jv plain = jv_copy(object);
    for (const char *const *field = bookkeeping; *field; field++)
        drop(&plain, "metadata", *field);
    jv annotations = peek(object, "metadata", "annotations");
    each_field (key, value, annotations) {
        const char *name = text_of(key);
        if (is_among(name, HASH_ANNOTATION " " TEMPLATE_ANNOTATION " " PART_ANNOTATION " " PLACED_ANNOTATION
                                           " " OWN_TOLERATIONS_ANNOTATION " deprecated.daemonset.template.generation"))
            drop(&plain, "metadata", "annotations", name);
    }
    return meaning_of(plain, MEANING_READABLE);
}

jv compare_readably(jv difference, jv live, jv family)
{
    scoped jv after = copy_at(difference, "body");
    if (true_at(difference, "merge"))
        put(&after,
            true_at(difference, "moves") ? merge_patch(template_of(live), peek(after, "spec", "template"))
                                         : jv_copy(template_of(live)),
            "spec", "template");
    scoped jv fields = fields_owned(live, peek(family, "predecessors"));
    scoped jv before = is_null(after) ? jv_copy(live) : fields_affected(fields, after, live);
    value_replace(&after, worded_as(after, before, false));
    return object_of("before", readable(before), "after", readable(after));
}
