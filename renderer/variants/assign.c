#include "renderer/variants/assign.h"

#include "common/format/variant.h"
#include "common/stage/object.h"
#include "renderer/variants/bases.h"
#include "renderer/variants/deployed.h"
#include "renderer/variants/handover.h"
#include "renderer/variants/pools.h"

#include <string.h>

struct assignment {
    struct nodes *nodes;
    struct census census;
    const struct planned *resource;
    jv findings; /* for that resource */
    jv decided;  /* This is the set of the keys of the node labels that have been decided on. */
};

/* Whether the operand belongs on the nodes, even if a manager has stopped it for now. */
static bool belongs(const struct nodes *nodes, jv base)
{
    each_field (key, value, peek(base, "selector"))
        if (!same(peek_field(nodes->labels, key), value) && !nodes_paused_by(nodes, key))
            return false;
    return true;
}

static bool is_paused(const struct assignment *work, jv base)
{
    return true_at(work->resource->input, "verdict", "paused") ||
           true_at(deployed_base(text_at(base, "key")), "paused");
}

static jv the_base_itself(jv base)
{
    scoped jv none = jv_array();
    return base_variant(base, "", none);
}

/* Whether the nodes must stay as they are, because the base cannot be rendered or must not be written. */
static bool is_frozen(const struct assignment *work, jv base)
{
    scoped jv itself = the_base_itself(base);
    return is_paused(work, base) || is_object(peek(itself, "fault"));
}

static void note_matches(struct assignment *work, jv base, jv variant)
{
    each_item (overlay, peek(base, "overlays")) {
        scoped jv identity = overlay_identity(overlay);
        if (labels_hold(work->nodes->labels, peek(overlay, "nodes")) ||
            has_text(peek(variant, "overlays"), text_at(overlay, "name")))
            put(&work->census.matched, jv_true(), text_of(identity));
    }
}

static void note_choice(struct assignment *work, jv base, const struct choice *choice)
{
    note_matches(work, base, choice->variant);
    findings_add_choice(&work->findings, base, choice);
    put(&work->decided, jv_true(), text_at(base, "due"));
    if (!is_paused(work, base))
        nodes_set_label(work->nodes, text_at(base, "due"), choice->due ? "true" : "");
}

static jv key_of(jv base, const char *id)
{
    return jv_string_fmt("%s%s%s", text_at(base, "key"), *id ? "-" : "", id);
}

/* Tells the status which DaemonSet should have a pod on the nodes, and a plan whose pod they would lose. */
static void note_route(struct assignment *work, jv base, const char *from, const char *to, bool runs)
{
    jv *findings = &work->findings;
    scoped jv source = key_of(base, from), target = key_of(base, to);
    if (*from || *to) {
        findings_add_fact(findings, text_at(base, "key"), "shared");
        findings_add_fact(findings, text_of(target), "shared");
    }
    if (!same_text(from, to))
        put(&work->nodes->placement, jv_copy(target), "moves", text_of(source));
    else if (runs && !size_of(peek(work->nodes->class, "taints")))
        findings_add_fact(findings, text_of(target), "expected");
}

static void assign_operand(struct assignment *work, jv base)
{
    struct nodes *nodes = work->nodes;
    const char *key = text_at(base, "key"), *label = text_at(base, "label"), *value = nodes_label(nodes, label);
    const char *present = handover_destination(nodes, label);
    bool is_here = belongs(nodes, base), is_moving = starts_with(value, VARIANT_HANDOVER);
    if (!*value && !is_here)
        return;
    bool runs = !is_moving && labels_hold(peek(nodes->class, "labels"), peek(base, "selector"));
    bool served = runs && is_object(deployed_base(key));
    struct choice choice =
        is_here ? choice_for(nodes, base, present, served, false) : (struct choice){.variant = the_base_itself(base)};
    if (is_here)
        note_choice(work, base, &choice);
    bool stays = is_frozen(work, base) || is_object(peek(choice.variant, "fault"));
    const char *id = stays ? present : text_at(choice.variant, "id");
    if (stays)
        handover_finish(nodes, key, label);
    else
        handover_step(nodes, key, label, id, served);
    put(&work->decided, jv_true(), label);
    if (*value || *id)
        findings_add_split(&work->findings, base);
    note_route(work, base, present, id, runs);
    if (!same_text(value, id)) {
        scoped jv target = key_of(base, id);
        findings_add_fact(&work->findings, text_of(target), "shared");
        findings_add_fact(&work->findings, text_of(target), "awaited");
    }
    jv_free(choice.variant);
}

static void assign_driver(struct assignment *work, jv base)
{
    struct nodes *nodes = work->nodes;
    jv facts = deployed_base(text_at(base, "key")), verdict = peek(work->resource->input, "verdict");
    const char *present = pools_present(nodes), *pool = nodes_label(nodes, text_at(base, "pool"));
    bool served = !pools_reassigned(nodes);
    /* Until a takeover has given the base rigger's selector, no label would take its pod off a node. */
    if (is_object(facts) && !true_at(facts, "placed")) {
        note_matches(work, base, jv_null());
        return;
    }
    struct choice choice = choice_for(nodes, base, present, served, true_at(verdict, "upgrade", "enabled"));
    note_choice(work, base, &choice);
    bool stays = (served && is_frozen(work, base)) || is_object(peek(choice.variant, "fault"));
    const char *id = !stays ? text_at(choice.variant, "id") : served ? present : "";
    bool runs = served &&
                (starts_with(pool, VARIANT_POOL) || same_text(pool, text_at(base, "selector", text_at(base, "pool"))));
    note_route(work, base, served ? present : id, id, runs);
    pools_assign(nodes, id, choice.patient);
    put(&work->decided, jv_true(), text_at(base, "label"));
    jv_free(choice.variant);
}

/* Gives the resource's findings, or null. */
static jv assign_resource(struct assignment *work, const char *key, const struct planned *resource)
{
    if (!resource || !same(peek(resource->input, "verdict", "family"), peek(work->nodes->family, "name")))
        return jv_null();
    work->resource = resource;
    bool has_driver = same_text(key, text_at(work->nodes->placement, "upgrade"));
    each_item (base, work->resource->bases) {
        jv assignment = peek(work->nodes->placement, "assignment");
        if (is_null(peek(base, "pool")))
            assign_operand(work, base);
        else if (has_driver && is_object(assignment) && labels_hold(peek(base, "selector"), assignment))
            assign_driver(work, base);
    }
    return value_take(&work->findings);
}

/* Lends a deployed variant that selects on that label, or null. */
static jv variant_with_label(const char *label)
{
    each_field (id, variant, deployed_variants())
        if (same_text(text_at(variant, "label"), label))
            return variant;
    return jv_null();
}

/* No base is known for these labels. While their variants exist the resource is refused or its part has failed, and the
 * nodes stay as they are. Otherwise the operand has been removed. */
static void settle_leftovers(struct assignment *work)
{
    struct nodes *nodes = work->nodes;
    const char *family = text_at(nodes->family, "name");
    scoped jv driver = jv_string_fmt(VARIANT_DRIVER_KEY "%s", family);
    scoped jv operands = jv_string_fmt("%s.", text_of(driver));
    scoped jv due_driver = jv_string_fmt(VARIANT_DUE_PREFIX "%s", family);
    scoped jv due_operands = jv_string_fmt("%s.", text_of(due_driver));
    if (!true_at(work->decided, text_of(driver)))
        pools_hold(nodes);
    each_field (key, value, peek(nodes->class, "labels")) {
        const char *label = text_of(key);
        bool is_operand = starts_with(label, text_of(operands));
        if (true_at(work->decided, label) ||
            !(is_operand || same(key, due_driver) || starts_with(label, text_of(due_operands))))
            continue;
        jv variant = is_operand ? variant_with_label(label) : jv_null();
        if (is_object(variant))
            handover_finish(nodes, text_at(variant, "base"), label);
        else
            nodes_set_label(nodes, label, "");
    }
}

static void note_occupied(const struct nodes *nodes, struct census *census)
{
    each_field (key, value, peek(nodes->class, "labels"))
        if (starts_with(text_of(key), VARIANT_PREFIX))
            put(&census->occupied, jv_true(), handover_destination(nodes, text_of(key)));
    put(&census->occupied, jv_true(), pools_present(nodes));
}

static void add_findings(jv *by_resource, struct assignment *work, const char *key, const struct planned *resource)
{
    jv findings = assign_resource(work, key, resource);
    if (!is_null(findings))
        put(by_resource, findings, key);
}

jv assign_variants(struct nodes *nodes, const struct resources *resources)
{
    struct assignment work = {nodes, {jv_object(), jv_object()}, NULL, jv_null(), jv_object()};
    jv findings = jv_object();
    scoped jv governor = copy_at(nodes->placement, "upgrade");
    note_occupied(nodes, &work.census);
    each_entry (entry, &resources->with_operands)
        add_findings(&findings, &work, entry->key, entry->value);
    if (!map_find(&resources->with_operands, text_of(governor)))
        add_findings(&findings, &work, text_of(governor), map_get(&resources->all, text_of(governor)));
    settle_leftovers(&work);
    jv_free(work.decided);
    return object_of("occupied", work.census.occupied, "matched", work.census.matched, "findings", findings);
}
