#include "common/stage/revisions.h"

#include "common/format/placement.h"
#include "common/format/variant.h"

static bool have_same_placement(jv left, jv right)
{
    scoped jv one = placement_of(peek(left, "spec")), other = placement_of(peek(right, "spec"));
    return same(one, other);
}

jv revision_labels(jv daemonset, jv revisions, bool placed)
{
    jv template = peek(daemonset, "spec", "template"), newest = jv_null();
    scoped jv wanted = template_fingerprint(template);
    scoped jv alike = jv_array();
    each_item (revision, revisions) {
        jv its_template = peek(revision, "data", "spec", "template");
        scoped jv fingerprint = template_fingerprint(its_template);
        if (same(fingerprint, wanted) && (placed || have_same_placement(its_template, template)))
            push(&alike, copy_at(revision, "metadata", "labels", REVISION_LABEL));
        if (number_at(revision, "revision") > number_at(newest, "revision"))
            newest = revision;
    }
    const char *label = text_at(newest, "metadata", "labels", REVISION_LABEL);
    jv latest = peek(newest, "data", "spec", "template");
    if (!has_text(alike, label) || !have_same_placement(latest, template) ||
        !same_text(template_excluded_label(latest), template_excluded_label(template)))
        return jv_null();
    return object_of("newest", jv_string(label), "alike", value_take(&alike));
}

/* The controller's count leaves out the pods that it calls misscheduled, such as those on a node with a new taint. */
bool pods_are_counted(jv daemonset, int current, int outdated)
{
    jv status = peek(daemonset, "status");
    return number_at(status, "updatedNumberScheduled") + number_at(status, "numberMisscheduled") >= current &&
           number_at(status, "updatedNumberScheduled") + outdated >= number_at(status, "currentNumberScheduled");
}
