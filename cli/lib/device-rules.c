#include "cli/lib/device-rules.h"

#include "common/format/yaml.h"
#include "common/program/data.h"
#include "common/program/options.h"
#include "common/rules/rule.h"

static jv read_families(void)
{
    scoped jv declared = jv_object();
    each_item (family, option("families")) {
        scoped jv file = jv_string_fmt("cli/jq/devices/%s.yaml", text_of(family));
        scoped jv path = data_find(text_of(file));
        jv result = failed(path) ? jv_null() : yaml_data(text_of(file), YAML_PLAIN);
        if (failed(result))
            return result;
        if (!is_null(result))
            put(&declared, result, text_of(family));
    }
    return value_take(&declared);
}

jv device_families(void)
{
    static bool known;
    static jv families;
    if (!known)
        families = read_families();
    known = true;
    return families;
}

static bool starts_with_any(const char *text, jv prefixes)
{
    each_item (prefix, prefixes) {
        if (starts_with(text, text_of(prefix)))
            return true;
    }
    return false;
}

const char *family_of_resource(const char *resource)
{
    each_field (family, declared, device_families()) {
        if (starts_with_any(resource, peek(declared, "resources")))
            return text_of(family);
    }
    return NULL;
}

const char *family_of_driver(const char *driver)
{
    each_field (family, declared, device_families()) {
        if (*driver && same_text(driver, text_at(declared, "dra", "driver")))
            return text_of(family);
    }
    return NULL;
}

/* Returns the spec of each of the family's resources of the declared kinds, by key. */
static jv objects_of(const struct snapshot *tables, jv kinds)
{
    jv objects = jv_object();
    each_entry (row, snapshot_rows(tables, "object")) {
        scoped jv kind = jv_string_sized(row->key, (int)strcspn(row->key, "/"));
        if (has_text(kinds, text_of(kind)))
            put(&objects, json_at(snapshot_text(tables, "object", row->key), "spec"), row->key, "spec");
    }
    return objects;
}

/* A label that says when a program last ran would make each node unlike all others. */
static bool is_timestamp(struct span key)
{
    static const char ending[] = ".timestamp";
    return key.length > strlen(ending) && memcmp(key.at + key.length - strlen(ending), ending, strlen(ending)) == 0;
}

/* Adds the labels that have one of the prefixes, as the members of a JSON object. */
static void add_labels(struct buffer *out, const struct gpu_node *node, jv prefixes)
{
    each_item (prefix, prefixes) {
        const char *start = text_of(prefix);
        if (!strstr(node->labels, start))
            continue;
        for (struct span rest = gpu_node_labels(node), key, value; json_next(&rest, &key, &value) && key.at;) {
            if (starts_with(key.at, start) && !is_timestamp(key))
                buffer_printf(out, "%s\"%.*s\":%.*s", out->length ? "," : "", (int)key.length, key.at,
                              (int)value.length, value.at);
        }
    }
}

/* Writes the rule's input as text, with the keys of the objects in their place. It returns false if the node has
 * no label or resource of the family, so that the rule of a vendor who is not in the cluster is never compiled. */
static bool write_question(struct buffer *out, const struct gpu_node *node, const char *family, jv objects)
{
    scoped jv capacity = jv_object();
    each_field (name, amount, peek(node->facts, "capacity")) {
        if (same_text(family_of_resource(text_of(name)), family))
            put(&capacity, jv_copy(amount), text_of(name));
    }
    scoped_buffer labels = {0};
    add_labels(&labels, node, peek(device_families(), family, "labels"));
    if (size_of(capacity) == 0 && labels.length == 0)
        return false;
    scoped jv keys = jv_array();
    each_field (key, object, objects) {
        if (gpu_node_has_labels(node, peek(object, "spec", "nodeSelector")))
            push(&keys, jv_copy(key));
    }
    scoped jv rest = object_of("capacity", value_take(&capacity), "objects", value_take(&keys));
    json_write(out, rest);
    out->length--; /* This removes the closing brace. */
    buffer_printf(out, ",\"labels\":{%s}}", labels.length ? labels.bytes : "");
    return true;
}

jv device_rules_describe(struct inventory *inventory, const struct gpu_node *node, const char *family)
{
    if (is_null(peek(inventory->objects, family)))
        put(&inventory->objects, objects_of(inventory->tables, peek(device_families(), family, "kinds")), family);
    jv objects = peek(inventory->objects, family);
    scoped_buffer question = {0};
    buffer_printf(&question, "%s ", family);
    size_t start = question.length;
    if (!write_question(&question, node, family, objects))
        return jv_null();
    if (is_null(peek(inventory->described, question.bytes))) {
        scoped jv input = json_value((struct span){question.bytes + start, question.length - start});
        jv selecting = jv_array();
        each_item (key, peek(input, "objects"))
            push(&selecting, jv_copy(peek_field(objects, key)));
        put(&input, selecting, "objects");
        scoped jv module = jv_string_fmt("cli/jq/devices/%s", family);
        jv result = rule_call(text_of(module), "node", "node", input);
        if (failed(result))
            return result;
        put(&inventory->described, object_of("result", result), question.bytes);
    }
    return copy_at(inventory->described, question.bytes, "result");
}
