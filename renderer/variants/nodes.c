#include "renderer/variants/nodes.h"

#include "common/stage/object.h"

#include <fnmatch.h>

struct nodes nodes_open(jv family, jv class, jv placement)
{
    scoped jv changes = is_object(peek(placement, "labels")) ? copy_at(placement, "labels") : jv_object();
    return (struct nodes){family, class, jv_copy(placement), merge_patch(peek(class, "labels"), changes)};
}

void nodes_close(struct nodes *nodes)
{
    jv_free(nodes->placement);
    jv_free(nodes->labels);
}

const char *nodes_label(const struct nodes *nodes, const char *key)
{
    return text_at(nodes->class, "labels", key);
}

bool nodes_marked(const struct nodes *nodes, const char *start, const char *name)
{
    scoped jv mark = jv_string_fmt("%s%s", start, name);
    return has_text(peek(nodes->class, "marks"), text_of(mark));
}

bool any_pattern_matches(jv patterns, const char *text)
{
    each_item (pattern, patterns)
        if (fnmatch(text_of(pattern), text, 0) == 0)
            return true;
    return false;
}

bool nodes_paused_by(const struct nodes *nodes, jv key)
{
    jv variants = peek(nodes->family, "data", "variants"), value = peek_field(nodes->labels, key);
    return is_null(value) ? any_pattern_matches(peek(variants, "awaited"), text_of(key))
                          : any_pattern_matches(peek(variants, "pauses"), text_of(value));
}

void nodes_set_label(struct nodes *nodes, const char *key, const char *value)
{
    if (same_text(value, nodes_label(nodes, key)))
        drop(&nodes->placement, "labels", key);
    else
        put(&nodes->placement, *value ? jv_string(value) : jv_null(), "labels", key);
}

void nodes_gate_label(struct nodes *nodes, const char *key, const char *value)
{
    if (same_text(value, nodes_label(nodes, key)))
        drop(&nodes->placement, "gated", "labels", key);
    else
        put(&nodes->placement, *value ? jv_string(value) : jv_null(), "gated", "labels", key);
}
