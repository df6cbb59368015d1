#include "renderer/variants/handover.h"

#include "common/format/variant.h"
#include "renderer/variants/deployed.h"

#include <string.h>

const char *handover_destination(const struct nodes *nodes, const char *label)
{
    const char *value = nodes_label(nodes, label);
    if (!starts_with(value, VARIANT_HANDOVER))
        return value;
    return same_text(value, VARIANT_HANDOVER VARIANT_BASE) ? "" : value + strlen(VARIANT_HANDOVER);
}

static bool can_take_nodes(const char *base, const char *label, const char *id)
{
    jv facts = deployed_base(base);
    return !*id || (is_object(peek(deployed_variants(), id)) && same_text(text_at(facts, "label"), label) &&
                    true_at(facts, "observed"));
}

static bool are_vacant(const struct nodes *nodes, const char *base)
{
    return !nodes_marked(nodes, MARK_SETTLING, "") && !nodes_marked(nodes, MARK_POD, strrchr(base, '/') + 1);
}

void handover_step(struct nodes *nodes, const char *base, const char *label, const char *id, bool served)
{
    const char *value = nodes_label(nodes, label);
    scoped jv on_the_way = jv_string_fmt(VARIANT_HANDOVER "%s", *id ? id : VARIANT_BASE);
    if (same_text(value, id))
        return;
    if (true_at(nodes->family, "offline")) { /* With no cluster there is no pod to wait for. */
        nodes_set_label(nodes, label, id);
    } else if (same_text(value, text_of(on_the_way))) {
        if (are_vacant(nodes, base) && can_take_nodes(base, label, id))
            nodes_set_label(nodes, label, id);
    } else if (!served || starts_with(value, VARIANT_HANDOVER) || can_take_nodes(base, label, id)) {
        nodes_set_label(nodes, label, text_of(on_the_way));
    }
}

void handover_finish(struct nodes *nodes, const char *base, const char *label)
{
    const char *id = handover_destination(nodes, label);
    if (starts_with(nodes_label(nodes, label), VARIANT_HANDOVER))
        handover_step(nodes, base, label, is_object(peek(deployed_variants(), id)) ? id : "", false);
}
