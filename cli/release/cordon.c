#include "cli/release/cordon.h"

#include "cli/release/family.h"

/* This names the field manager of a cordon that rigger took over with its upgrade. */
#define CORDON_BY_ANNOTATION CORDON_ANNOTATION "-by"

/* Lends the entry of managedFields that owns spec.unschedulable, or null. */
static jv cordon_entry(jv node)
{
    each_item (entry, peek(node, "metadata", "managedFields"))
        if (!is_null(peek(entry, "fieldsV1", "f:spec", "f:unschedulable")))
            return entry;
    return jv_null();
}

/* The planner makes up a name for this annotation if the family has none. */
static bool is_marked_to_stay(jv annotations, jv file)
{
    const char *declared = text_at(file, "data", "upgrade", "keys", "wasCordoned");
    scoped jv own = jv_string_fmt("rigger/upgrade-was-cordoned.%s", text_at(file, "name"));
    return *text_at(annotations, *declared ? declared : text_of(own));
}

bool cordon_guards_a_fault(jv node)
{
    const char *state = text_at(node, "metadata", "labels", "rigger/repair");
    return true_at(node, "spec", "unschedulable") && *state && !same_text(state, "quiet");
}

bool cordon_is_riggers(jv node)
{
    jv annotations = peek(node, "metadata", "annotations"), entry = cordon_entry(node);
    if (!true_at(node, "spec", "unschedulable") || !same_text(text_at(annotations, CORDON_ANNOTATION), "true"))
        return false;
    if (*text_at(annotations, "rigger/repair-was-cordoned"))
        return false;
    const char *manager = text_at(entry, "manager"), *field = "f:" CORDON_ANNOTATION;
    /* Whoever has set the cordon together with the annotation stands for rigger, as a tool does that restores
     * a Node. */
    bool ours = is_null(entry) || same_text(manager, "rigger") ||
                same_text(manager, text_at(annotations, CORDON_BY_ANNOTATION)) ||
                !is_null(peek(entry, "fieldsV1", "f:metadata", "f:annotations", field));
    each_item (file, family_files()) {
        if (is_marked_to_stay(annotations, file))
            return false;
        ours |= has_text(peek(file, "predecessors"), manager);
    }
    return ours;
}
