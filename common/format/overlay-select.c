#include "common/format/overlay-select.h"

#include "common/format/selector.h"
#include "common/format/yaml.h"

#include <fnmatch.h>

jv overlay_mapping(jv data, const char *field)
{
    scoped jv documents = yaml_parse(field, text_at(data, field), (size_t)size_of(peek(data, field)), YAML_PLAIN);
    if (failed(documents))
        return value_take(&documents);
    jv value = peek(peek_item(documents, 0), "value");
    return size_of(documents) == 1 && is_object(value) ? jv_copy(value) : fail("%s: must be one YAML mapping", field);
}

jv overlay_select(jv data)
{
    scoped jv select = overlay_mapping(data, "select");
    each_field (key, value, select) {
        if (!is_among(text_of(key), "kind name owner labels nodes"))
            return fail("select: unknown field \"%s\"; it has kind, name, owner, labels and nodes", text_of(key));
        if (same_text(text_of(key), "nodes"))
            continue;
        if (same_text(text_of(key), "labels") ? !is_object(value) : !is_string(value))
            return fail("select: %s has the wrong type", text_of(key));
    }
    return value_take(&select);
}

static jv check_label(jv key, jv value)
{
    if (is_object(value) || is_array(value))
        return fail("%.80s must have one value, as this is a plain map of labels", text_of(key));
    if (!is_string(value))
        return fail("the value of %.80s must be text, so put it in quotes", text_of(key));
    if (starts_with(text_of(key), "rigger/"))
        return fail("%.80s is written by rigger, so select on a label of your own", text_of(key));
    return label_check(text_of(key), text_of(value));
}

jv overlay_nodes(jv select)
{
    if (!is_object(select) || !jv_object_has(jv_copy(select), jv_string("nodes")))
        return jv_null();
    jv nodes = peek(select, "nodes"), kind = peek(select, "kind");
    if (!is_object(nodes) || !size_of(nodes))
        return fail("select.nodes: must be a map of at least one label, such as {pool: a}");
    if (is_string(kind) && fnmatch(text_of(kind), "DaemonSet", 0) != 0)
        return fail("select.nodes: only a DaemonSet can differ by node, and select.kind is \"%.80s\"", text_of(kind));
    each_field (key, value, nodes) {
        scoped jv checked = check_label(key, value);
        if (failed(checked))
            return value_error("select.nodes", checked);
    }
    return jv_copy(nodes);
}
