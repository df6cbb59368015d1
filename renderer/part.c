#include "renderer/part.h"

#include "common/format/variant.h"
#include "common/program/counters.h"
#include "common/stage/object.h"
#include "common/stage/table.h"
#include "renderer/overlay.h"
#include "renderer/rules.h"
#include "renderer/template.h"
#include "renderer/tidy.h"

enum { PART_MAX_BYTES = 8 << 20 };

/* Fills in the object's apiVersion, namespace and owner. Returns null if the cluster does not serve its kind, or an
 * error. */
static jv complete(jv context, jv raw)
{
    const char *kind = text_at(raw, "kind");
    if (!*kind || !*text_at(raw, "metadata", "name"))
        return fail("a template made an object with no kind or no name");
    if (is_null(peek(context, "served", kind)))
        return jv_null();
    scoped jv synced = table_get(table("synced"), kind);
    jv object = tidy(raw);
    if (is_null(peek(object, "apiVersion")))
        put(&object, copy_at(synced, "apiVersion"), "apiVersion");
    if (!true_at(synced, "namespaced"))
        drop(&object, "metadata", "namespace");
    else if (!*text_at(object, "metadata", "namespace"))
        put(&object, copy_at(context, "namespace"), "metadata", "namespace");
    if (is_null(peek(object, "metadata", "annotations", UNOWNED_ANNOTATION)))
        put(&object, JV_ARRAY(copy_at(context, "owner")), "metadata", "ownerReferences");
    return object;
}

static jv add_finished(jv *objects, jv context, jv made, jv input)
{
    scoped jv call = object_of("object", jv_copy(made), "input", jv_copy(input));
    scoped jv finished = rules_finish(text_at(context, "family"), call);
    each_item (raw, finished) {
        jv object = complete(context, raw);
        if (failed(object))
            return object;
        if (!is_null(object))
            push(objects, object);
    }
    return failed(finished) ? value_take(&finished) : jv_null();
}

jv part_objects(jv context, jv wanted)
{
    scoped jv objects = jv_array();
    jv templates = peek(wanted, "templates"), input = peek(wanted, "input");
    each_item (name, templates) {
        scoped jv made = template_run(text_at(context, "family"), text_of(name), input);
        if (failed(made))
            return value_take(&made);
        each_item (object, made) {
            jv error = add_finished(&objects, context, object, input);
            if (failed(error))
                return error;
        }
    }
    return value_take(&objects);
}

static jv failed_part(jv wanted, jv fault)
{
    return object_of("name", copy_at(wanted, "name"), "fault", jv_copy(fault));
}

/* `split` has the key of a node label for each DaemonSet, by name, that must keep off the nodes with that label. */
static void keep_off_variants(jv *part, jv split)
{
    scoped jv objects = jv_array();
    each_item (item, peek(*part, "objects")) {
        jv object = jv_copy(item), key = peek(split, text_at(item, "metadata", "name"));
        if (is_string(key) && same_text(text_at(item, "kind"), "DaemonSet")) {
            put(&object, template_excluding(peek(item, "spec", "template"), text_of(key)), "spec", "template");
            put(&object, jv_copy(key), "metadata", "annotations", VARIANT_KEY_ANNOTATION);
        }
        push(&objects, object);
    }
    put(part, value_take(&objects), "objects");
}

static jv render(jv context, jv wanted)
{
    if (is_object(peek(wanted, "fault")))
        return failed_part(wanted, peek(wanted, "fault"));
    if (is_object(peek(wanted, "rendered")))
        return copy_at(wanted, "rendered");
    counters_add("parts_rendered_total", 1);
    scoped jv objects = part_objects(context, wanted);
    scoped jv part = object_of("name", copy_at(wanted, "name"));
    scoped jv fault = failed(objects) ? object_of("cause", value_message(objects)) : jv_null();
    if (is_null(fault)) {
        put(&part, value_take(&objects), "objects");
        fault = overlays_apply(context, &part, jv_null());
    }
    if (is_null(fault) && size_of(peek(wanted, "split")))
        keep_off_variants(&part, peek(wanted, "split"));
    return is_null(fault) ? value_take(&part) : failed_part(wanted, fault);
}

static void write_with_hash(struct buffer *out, jv *part, jv hash)
{
    put(part, jv_copy(hash), "hash");
    json_write(out, *part);
}

jv part_write(struct buffer *out, jv context, jv wanted, jv hash)
{
    size_t start = out->length;
    scoped jv part = render(context, wanted);
    write_with_hash(out, &part, hash);
    if (out->length - start > PART_MAX_BYTES) {
        scoped jv fault =
            object_of("cause", jv_string_fmt("its objects are larger than the limit of %d MiB", PART_MAX_BYTES >> 20));
        value_replace(&part, failed_part(wanted, fault));
        out->length = start;
        write_with_hash(out, &part, hash);
    }
    return copy_at(part, "fault");
}
