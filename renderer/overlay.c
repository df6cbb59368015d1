#include "renderer/overlay.h"

#include "common/format/overlay-select.h"
#include "common/program/data.h"
#include "common/rules/rule.h"
#include "common/stage/object.h"
#include "common/stage/table.h"
#include "renderer/sandbox.h"
#include "renderer/tidy.h"

#include <fnmatch.h>

#define ANNOTATION "rigger/overlays"

enum { OVERLAY_MAX_BYTES = 64 << 10 };

/* By the ConfigMap's key, this has {name, namespace, select?, nodes?, patch?, jq?, fault?}. */
static jv overlays;
static jv warnings;
static bool any_for_nodes;
static uint64_t version;

static jv read_patch(jv data)
{
    if (is_null(peek(data, "patch")) == is_null(peek(data, "jq")))
        return fail("it must have either `patch` or `jq`");
    if (size_of(peek(data, "patch")) + size_of(peek(data, "jq")) > OVERLAY_MAX_BYTES)
        return fail("it is larger than the limit of %d KiB", OVERLAY_MAX_BYTES >> 10);
    return is_null(peek(data, "patch")) ? jv_null() : overlay_mapping(data, "patch");
}

jv overlay_fault(jv overlay, jv error)
{
    const char *namespace_name = text_at(overlay, "namespace"), *name = text_at(overlay, "name");
    return object_of("field", jv_string_fmt("overlay %s", name), "cause", value_message(error), "fix",
                     jv_string_fmt("kubectl -n %s edit configmap %s", namespace_name, name), "overlay",
                     jv_string(name));
}

static jv read_overlay(jv row)
{
    jv data = peek(row, "summary", "overlay");
    scoped jv select = overlay_select(data);
    scoped jv nodes = overlay_nodes(select);
    scoped jv patch = read_patch(data);
    jv overlay = object_of("name", copy_at(row, "metadata", "name"), "namespace", copy_at(row, "metadata", "namespace"),
                           "jq", copy_at(data, "jq"));
    if (!failed(select))
        put(&overlay, jv_copy(select), "select");
    if (is_object(nodes))
        put(&overlay, jv_copy(nodes), "nodes");
    jv error = failed(select) ? select : failed(nodes) ? nodes : patch;
    if (failed(error))
        put(&overlay, overlay_fault(overlay, error), "fault");
    else
        put(&overlay, jv_copy(patch), "patch");
    return overlay;
}

bool overlays_update(void)
{
    uint64_t before = version;
    bool touched = false;
    each_change (change, table("object")) {
        scoped jv row = starts_with(change->key, "ConfigMap/") ? table_get(table("object"), change->key) : jv_null();
        bool labelled = !is_null(peek(row, "metadata", "labels", OVERLAY_LABEL));
        touched |= labelled || !is_null(peek(overlays, change->key));
        if (labelled)
            put(&overlays, read_overlay(row), change->key);
        else
            drop(&overlays, change->key);
    }
    if (!touched)
        return false;
    scoped jv keys = sorted_keys(overlays);
    value_replace(&warnings, jv_array());
    scoped jv programs = jv_array();
    any_for_nodes = false;
    each_item (key, keys) {
        jv overlay = peek(overlays, text_of(key));
        any_for_nodes |= is_object(peek(overlay, "nodes"));
        if (is_null(peek(overlay, "select")))
            push(&warnings, copy_at(overlay, "fault"));
        if (is_string(peek(overlay, "jq")) && is_null(peek(overlay, "fault")))
            push(&programs, copy_at(overlay, "jq"));
    }
    sandbox_expect(programs);
    version = size_of(overlays) ? hash_value(overlays) : 0;
    return version != before;
}

jv overlays_version(void)
{
    return hash_text(version);
}

jv overlay_warnings(void)
{
    return warnings;
}

bool overlays_name_nodes(void)
{
    return any_for_nodes;
}

static bool matches_pattern(jv pattern, const char *text)
{
    return is_null(pattern) || fnmatch(text_of(pattern), text, 0) == 0;
}

/* An overlay whose selector cannot be read counts as selecting the objects that it has patched before. Their parts then
 * fail, and stay as they are. */
static bool selects(jv overlay, jv context, jv object)
{
    jv select = peek(overlay, "select");
    if (!same(peek(overlay, "namespace"), peek(context, "namespace")))
        return false;
    if (is_null(select)) {
        scoped jv key = object_key(object);
        scoped jv row = table_get(table("object"), text_of(key));
        scoped jv names =
            jv_string_split(jv_string(text_at(row, "metadata", "annotations", ANNOTATION)), jv_string(","));
        return has_text(names, text_at(overlay, "name"));
    }
    scoped jv owner = jv_string_fmt("%s/%s", text_at(context, "owner", "kind"), text_at(context, "owner", "name"));
    return matches_pattern(peek(select, "kind"), text_at(object, "kind")) &&
           matches_pattern(peek(select, "name"), text_at(object, "metadata", "name")) &&
           matches_pattern(peek(select, "owner"), text_of(owner)) &&
           labels_hold(peek(object, "metadata", "labels"), peek(select, "labels"));
}

jv overlays_for_nodes(jv context, jv daemonset)
{
    scoped jv keys = sorted_keys(overlays);
    jv found = jv_array();
    each_item (key, keys) {
        jv overlay = peek(overlays, text_of(key));
        bool unreadable =
            is_null(peek(overlay, "select")) && same(peek(overlay, "namespace"), peek(context, "namespace"));
        if (unreadable || (is_object(peek(overlay, "nodes")) && selects(overlay, context, daemonset)))
            push(&found, jv_copy(overlay));
    }
    return found;
}

/* An overlay for some nodes applies only to the variants for which it was chosen. One whose `nodes` is wrong fails all
 * else that it selects, as it may have been for all nodes before. */
static bool applies(jv overlay, jv context, jv object, jv chosen)
{
    if (same(peek(overlay, "namespace"), peek(context, "namespace")) && has_text(chosen, text_at(overlay, "name")))
        return true;
    return is_null(peek(overlay, "nodes")) && selects(overlay, context, object);
}

/* The fields that no overlay may change. */
static jv fixed_fields(jv object)
{
    return JV_ARRAY(copy_at(object, "apiVersion"), object_key(object), copy_at(object, "metadata", "ownerReferences"),
                    same_text(text_at(object, "kind"), "Service") ? jv_null() : copy_at(object, "spec", "selector"));
}

static jv patched(jv overlay, jv object)
{
    scoped jv input = object_of("object", jv_copy(object), "patch", copy_at(overlay, "patch"));
    scoped jv result = is_string(peek(overlay, "jq")) ? sandbox_run(text_at(overlay, "jq"), object)
                                                      : rule_call("common/jq/strategic", "patched", "patched", input);
    if (failed(result))
        return value_take(&result);
    scoped jv before = fixed_fields(object);
    scoped jv after = fixed_fields(result);
    return same(before, after) ? tidy(result)
                               : fail("it must give the object, with its kind, name, owner and selector");
}

/* Runs the family's optional rule `overlaid` on a patched object, for example to update a digest of what has
 * changed. */
static jv run_overlaid_rule(jv context, jv before, jv after)
{
    scoped jv module = jv_string_fmt("renderer/templates/%s/overlaid", text_at(context, "family"));
    scoped jv file = jv_string_fmt("%s.jq", text_of(module));
    scoped jv found = data_find(text_of(file));
    scoped jv input = object_of("before", jv_copy(before), "after", jv_copy(after));
    return failed(found) ? jv_copy(after) : rule_call(text_of(module), "overlaid", "overlaid", input);
}

/* Applies each overlay that selects the object, and notes their names in `used`. Returns null or a fault. */
static jv overlay_object(jv context, jv *object, jv chosen, jv *used)
{
    scoped jv keys = sorted_keys(overlays);
    scoped jv before = jv_copy(*object);
    scoped_buffer names = {0};
    jv last = jv_null();
    each_item (key, keys) {
        jv overlay = peek(overlays, text_of(key));
        if (!applies(overlay, context, before, chosen))
            continue;
        if (!is_null(peek(overlay, "fault")))
            return copy_at(overlay, "fault");
        scoped jv next = patched(overlay, *object);
        if (failed(next))
            return overlay_fault(overlay, next);
        if (same(next, *object))
            continue;
        value_replace(object, value_take(&next));
        put(used, jv_true(), text_at(overlay, "name"));
        buffer_printf(&names, "%s%s", names.length ? "," : "", text_at(overlay, "name"));
        last = overlay;
    }
    if (!names.length)
        return jv_null();
    put(object, jv_string(names.bytes), "metadata", "annotations", ANNOTATION);
    value_replace(object, run_overlaid_rule(context, before, *object));
    return failed(*object) ? overlay_fault(last, *object) : jv_null();
}

jv overlays_apply(jv context, jv *part, jv chosen)
{
    if (size_of(overlays) == 0)
        return jv_null();
    scoped jv objects = jv_array();
    scoped jv used = jv_object();
    jv rendered = peek(*part, "objects");
    each_item (item, rendered) {
        scoped jv object = jv_copy(item);
        jv fault = overlay_object(context, &object, chosen, &used);
        if (!is_null(fault))
            return fault;
        push(&objects, value_take(&object));
    }
    put(part, value_take(&objects), "objects");
    if (size_of(used))
        put(part, sorted_keys(used), "overlays");
    return jv_null();
}
