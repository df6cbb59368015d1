/* Maps are merged key by key. A list is replaced as a whole, as it is in a custom resource. */
#include "watcher/files/applied.h"
#include "common/stage/deployer.h"
#include "common/stage/object.h"
#include "watcher/files/fields.h"
#include "watcher/files/schema.h"
#include "watcher/object-text.h"
#include <string.h>

/* Returns the document without what only the server sets. kubectl always applies an annotation, so it never removes
 * that map as a whole. */
static jv settable(jv document)
{
    static const char *const servers[] = {"uid",           "resourceVersion",   "generation",
                                          "managedFields", "creationTimestamp", "deletionTimestamp"};
    jv rest = jv_copy(document);
    for (size_t i = 0; i < sizeof servers / sizeof *servers; i++)
        drop(&rest, "metadata", servers[i]);
    drop(&rest, "status");
    put(&rest, jv_string(""), "metadata", "annotations", LAST_APPLIED);
    return rest;
}

static jv substance(jv object)
{
    jv rest = jv_copy(object);
    drop(&rest, "apiVersion");
    drop(&rest, "kind");
    drop(&rest, "metadata");
    drop(&rest, "status");
    return rest;
}

static void keep_marks(jv *object, jv live, const char *map)
{
    each_field (key, value, peek(live, "metadata", map)) {
        if (is_among(text_of(key), DEPLOYER_MARKS) && is_null(peek(*object, "metadata", map, text_of(key))))
            put(object, jv_copy(value), "metadata", map, text_of(key));
    }
}

/* `last` is the document that was applied before this one, or null if the stored object must tell. */
static jv updated(jv live, jv last, jv document, const struct apply_context *context)
{
    scoped jv wanted = settable(document);
    scoped jv sent = owner_sends(live, wanted, context);
    if (is_null(sent))
        return jv_copy(live);
    scoped jv before = settable(last);
    scoped jv rest =
        is_null(last) ? owner_without_dropped(live, wanted, context) : without_fields_that_left(live, before, wanted);
    scoped jv merged = merge_patch(rest, sent);
    jv object = schema_with_defaults(context->schema, merged);
    keep_marks(&object, live, "labels");
    keep_marks(&object, live, "annotations");
    drop(&object, "metadata", "annotations", LAST_APPLIED);
    if (!size_of(peek(object, "metadata", "annotations")))
        drop(&object, "metadata", "annotations");
    scoped jv old_substance = substance(live);
    scoped jv new_substance = substance(object);
    double generation = number_at(live, "metadata", "generation");
    if (generation > 0 && !same(old_substance, new_substance))
        put(&object, jv_number(generation + 1), "metadata", "generation");
    return object;
}

static jv made_up_uid(jv object)
{
    scoped jv key = object_key(object);
    scoped jv first = hash_text(hash_value(key));
    scoped jv second = hash_text(hash_value(first));
    const char *high = text_of(first);
    const char *low = text_of(second);
    return jv_string_fmt("%.8s-%.4s-%.4s-%.4s-%.12s", high, high + 8, high + 12, low, low + 4);
}

/* A document that was saved from a cluster keeps its UID, generation and status. */
static jv created(jv document, jv schema)
{
    scoped jv without_nulls = merge_patch(jv_null(), document);
    jv object = schema_with_defaults(schema, without_nulls);
    if (!*text_at(object, "metadata", "uid")) {
        put(&object, made_up_uid(object), "metadata", "uid");
        put(&object, jv_true(), "metadata", "uidMadeUp");
    }
    if (is_null(peek(object, "metadata", "generation")))
        put(&object, jv_number(1), "metadata", "generation");
    return object;
}

jv applied_in_turn(jv live, jv documents, const struct apply_context *context)
{
    jv object = jv_copy(live);
    scoped jv last = jv_null();
    each_item (text, documents) {
        scoped jv document = json_value(span_of_string(text));
        bool saved = is_null(object) && *text_at(document, "metadata", "uid");
        value_replace(&object,
                      is_null(object) ? created(document, context->schema) : updated(object, last, document, context));
        value_replace(&last, saved ? jv_null() : value_take(&document));
    }
    return object;
}
