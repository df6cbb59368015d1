#include "renderer/variants/choice.h"

#include "common/format/variant.h"
#include "common/stage/object.h"
#include "renderer/variants/bases.h"
#include "renderer/variants/deployed.h"

/* Lends the key of the label that shows whether the program which discovers this label is at work, or null if no such
 * program writes it. */
static jv witness_of(const struct nodes *nodes, jv key)
{
    each_field (witness, patterns, peek(nodes->family, "data", "variants", "discovered"))
        if (any_pattern_matches(patterns, text_of(key)))
            return witness;
    return jv_null();
}

/* Whether nodes that an overlay has selected before have left its selection. A label does not count while a manager has
 * paused it, or while the program that discovers it reports nothing, because that program may be the very operand
 * that is restarting. */
static bool have_left(const struct nodes *nodes, jv overlay, bool *patient)
{
    bool left = false;
    each_field (key, value, peek(overlay, "nodes")) {
        jv present = peek_field(nodes->labels, key), witness = is_null(present) ? witness_of(nodes, key) : jv_null();
        bool is_silent = is_string(witness) && is_null(peek_field(nodes->labels, witness));
        if (same(present, value) || is_silent || nodes_paused_by(nodes, key))
            continue;
        left = true;
        *patient |= is_string(witness);
    }
    return left;
}

static jv overlays_of(const struct nodes *nodes, jv base, jv present, bool *patient)
{
    jv names = jv_array();
    each_item (overlay, peek(base, "overlays")) {
        jv selector = peek(overlay, "nodes");
        if (has_text(peek(present, "overlays"), text_at(overlay, "name"))
                ? !have_left(nodes, overlay, patient)
                : is_object(selector) && labels_hold(nodes->labels, selector))
            push(&names, copy_at(overlay, "name"));
    }
    return names;
}

/* Nodes whose trait is not known for the moment keep the value that they had. */
static const char *trait_of(const struct nodes *nodes, jv base, jv present)
{
    jv known = peek(nodes->placement, "traits", text_at(base, "trait"));
    const char *value = is_string(known) ? text_of(known) : text_at(present, "trait");
    return is_object(peek(base, "part", "variants", value)) ? value : "";
}

/* Gives the variant that the nodes have, if all its causes are among those of `wanted`. Otherwise it gives null. */
static jv still_valid(jv base, jv present, jv wanted)
{
    scoped jv none = jv_array();
    if (!same(peek(present, "base"), peek(base, "key")))
        return base_variant(base, "", none);
    const char *trait = text_at(present, "trait");
    each_item (name, peek(present, "overlays"))
        if (!has_text(peek(wanted, "overlays"), text_of(name)))
            return jv_null();
    if (*trait && !same_text(trait, text_at(wanted, "trait")))
        return jv_null();
    return base_variant(base, trait, peek(present, "overlays"));
}

/* A pod from before a takeover, or from an earlier rigger, may work although it was not made for its node. The watcher
 * says so only once the node has the label that a variant is due. */
static void spare_working_pod(struct choice *choice, const struct nodes *nodes, jv base, jv kept, bool upgraded)
{
    const char *name = text_at(base, "name");
    bool is_known = *nodes_label(nodes, text_at(base, "due")) && !true_at(nodes->family, "offline");
    bool is_outdated = upgraded && nodes_marked(nodes, MARK_OUTDATED, name);
    choice->due = true;
    choice->spared = is_known && nodes_marked(nodes, MARK_WORKS, name) && !is_outdated;
    choice->patient |= !is_outdated;
    if (choice->spared || !is_known)
        value_replace(&choice->variant, jv_copy(kept));
}

struct choice choice_for(const struct nodes *nodes, jv base, const char *id, bool served, bool upgraded)
{
    struct choice choice = {0};
    jv present = peek(deployed_variants(), id);
    const char *trait = trait_of(nodes, base, present);
    scoped jv overlays = overlays_of(nodes, base, present, &choice.patient);
    choice.variant = base_variant(base, trait, overlays);
    choice.patient |= *text_at(present, "trait") && !same_text(trait, text_at(present, "trait"));
    /* The nodes' label may be ahead of the DaemonSet that it names. */
    if (same_text(id, text_at(choice.variant, "id")))
        return choice;
    scoped jv kept = still_valid(base, present, choice.variant);
    if (is_null(kept))
        return choice;
    if (is_string(peek(kept, "settings")) && same(peek(kept, "settings"), peek(choice.variant, "settings")))
        value_replace(&choice.variant, value_take(&kept));
    else if (served && same_text(id, text_at(kept, "id")) && same(overlays, peek(kept, "overlays")))
        spare_working_pod(&choice, nodes, base, kept, upgraded);
    return choice;
}
