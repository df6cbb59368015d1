#include "watcher/files/manifests.h"
#include "common/stage/object.h"
#include "watcher/family.h"
#include "watcher/files/applied.h"
#include "watcher/files/fields.h"
#include "watcher/files/schema.h"
#include "watcher/object-text.h"
#include "watcher/scope.h"
#include <stdlib.h>
#include <string.h>

struct manifest {
    jv api_version, kind, source, sources;
    jv documents; /* They are kept as JSON text. */
};

static struct map manifests; /* They are stored by GROUP/KEY. */
static jv previous_objects;  /* So are those of --previous. */

static jv key_of(const char *group, jv object)
{
    scoped jv key = object_key(object);
    return jv_string_fmt("%s/%s", group, text_of(key));
}

void manifests_add(jv object, const char *group, jv text, jv origin, jv field_origins)
{
    scoped jv key = key_of(group, object);
    struct entry *entry = map_add(&manifests, text_of(key));
    struct manifest *manifest = entry->value;
    if (!manifest) {
        manifest = entry->value = allocate(sizeof *manifest);
        *manifest =
            (struct manifest){copy_at(object, "apiVersion"), copy_at(object, "kind"), jv_null(), jv_null(), jv_array()};
    }
    value_replace(&manifest->source, jv_copy(origin));
    value_replace(&manifest->sources, jv_copy(field_origins));
    push(&manifest->documents, jv_copy(text));
}

void manifests_add_previous(jv object, const char *group)
{
    scoped jv key = key_of(group, object);
    put(&previous_objects, jv_copy(object), text_of(key));
}

static void free_manifest(void *data)
{
    struct manifest *manifest = data;
    jv_free(JV_ARRAY(manifest->api_version, manifest->kind, manifest->source, manifest->sources, manifest->documents));
    free(manifest);
}

void manifests_forget(void)
{
    map_clear(&manifests, free_manifest);
    value_replace(&previous_objects, jv_null());
}

static jv applied_to(jv live, const struct kind *kind, const struct manifest *manifest)
{
    scoped jv key = key_of(kind->group, live);
    const struct watch_spec *watch = watch_spec_for(kind->group, kind->name);
    struct apply_context context = {.schema = schema_of(kind),
                                    .previous = peek_field(previous_objects, key),
                                    .lookups = watch ? peek(watch->entry, "lookedUp") : jv_null(),
                                    .custom = watch && watch->purpose == FOR_RESOURCES};
    jv object = applied_in_turn(live, manifest->documents, &context);
    put(&object, jv_copy(manifest->source), SOURCE_FIELD);
    if (!is_null(manifest->sources))
        put(&object, jv_copy(manifest->sources), SOURCES_FIELD);
    return object;
}

static void hand_on(jv object, take_object *take, void *data)
{
    scoped_buffer text = {0};
    json_write(&text, object);
    take((struct span){text.bytes, text.length}, data);
}

void manifests_lay_over(const struct kind *kind, struct span live, take_object *take, void *data)
{
    struct scanned scanned = scan_object(live);
    scoped jv names = object_of("name", json_string(scanned.name), "namespace", json_string(scanned.namespace_name));
    scoped jv identity = object_of("kind", jv_string(kind->name), "metadata", jv_copy(names));
    scoped jv key = key_of(kind->group, identity);
    const struct manifest *manifest = map_get(&manifests, text_of(key));
    if (!manifest) {
        take(live, data);
        return;
    }
    scoped jv before = json_value(live);
    put(&before, jv_string(kind->name), "kind"); /* The items of a list come without it. */
    scoped jv after = applied_to(before, kind, manifest);
    hand_on(after, take, data);
}

static bool is_of(const struct entry *entry, const struct kind *kind)
{
    const struct manifest *manifest = entry->value;
    return same_text(text_of(manifest->kind), kind->name) && starts_with(entry->key, kind->group) &&
           entry->key[strlen(kind->group)] == '/';
}

void manifests_each(const struct kind *kind, jv scope, take_object *take, void *data)
{
    each_entry (it, &manifests) {
        scoped jv object = is_of(it, kind) ? applied_to(jv_null(), kind, it->value) : jv_null();
        if (!is_null(object) && scope_covers(scope, object))
            hand_on(object, take, data);
    }
}

static const struct manifest *first_of(const struct kind *kind)
{
    each_entry (it, &manifests) {
        if (is_of(it, kind))
            return it->value;
    }
    return NULL;
}

jv manifests_describe(const struct kind *kind)
{
    const struct manifest *manifest = first_of(kind);
    return manifest ? object_of("apiVersion", jv_copy(manifest->api_version)) : jv_null();
}

const char *manifests_origin(const struct kind *kind)
{
    const struct manifest *manifest = first_of(kind);
    return manifest ? text_of(manifest->source) : NULL;
}
