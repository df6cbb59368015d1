#include "watcher/files/input.h"
#include "common/base/files.h"
#include "common/format/manifest-files.h"
#include "common/format/passwords.h"
#include "common/format/yaml.h"
#include "common/program/options.h"
#include "common/stage/object.h"
#include "watcher/family.h"
#include "watcher/files/checks.h"
#include "watcher/files/document.h"
#include "watcher/files/manifests.h"
#include "watcher/secret.h"
#include "watcher/source.h"
#include <stdlib.h>
#include <string.h>

/* This says where in a file an object is. */
struct place {
    const char *file;
    struct span text;
    int document, line;
    const char *pointer; /* It is "" unless the object is an item of a List. */
};

/* Returns the {line, text} of what the pointer names, or of the nearest thing around it. */
static jv locate(const struct place *place, const char *pointer)
{
    scoped jv path = jv_string_fmt("%s%s", place->pointer, pointer);
    jv found = yaml_locate(place->text.at, place->text.length, place->document, text_of(path));
    return is_null(found) ? object_of("line", jv_number(place->line)) : found;
}

/* Whether the pointer names the value of an environment variable that is secret by its name. */
static bool points_at_password(jv object, const char *pointer)
{
    scoped jv steps = jv_string_split(jv_string(pointer), jv_string("/"));
    jv holder = object;
    for (int i = 1; i < size_of(steps) - 1; i++) {
        const char *step = text_of(peek_item(steps, i));
        holder = is_array(holder) ? peek_item(holder, (int)strtol(step, NULL, 10)) : peek(holder, step);
    }
    const char *last = text_of(peek_item(steps, size_of(steps) - 1)), *name = text_at(holder, "name");
    return same_text(last, "value") ? name_is_secret((struct span){name, strlen(name)})
                                    : key_is_secret((struct span){last, strlen(last)});
}

static jv refuse(const struct place *place, jv object, jv fault)
{
    scoped jv found = locate(place, text_at(fault, "pointer"));
    scoped_buffer message = {0};
    buffer_printf(&message, "%s:%d: ", place->file, (int)number_at(found, "line"));
    if (*text_at(object, "kind") && *text_at(object, "metadata", "name"))
        buffer_printf(&message, "%s/%s: ", text_at(object, "kind"), text_at(object, "metadata", "name"));
    scoped jv text = fault_text(fault);
    buffer_add_text(&message, text_of(text));
    if (true_at(fault, "quote") && *text_at(found, "text") && !points_at_password(object, text_at(fault, "pointer")))
        buffer_printf(&message, ": \"%s\"", text_at(found, "text"));
    return fail("%s", message.bytes);
}

/* kubectl gives an object with no namespace that of the context, and Helm that of the release. With no cluster there is
 * no context, and the family's namespace is the one that is meant. */
static void settle_namespace(jv *object, const struct watch_spec *watch)
{
    if (!true_at(watch->kind->row, "namespaced")) {
        drop(object, "metadata", "namespace");
    } else if (!*text_at(*object, "metadata", "namespace")) {
        const char *namespace_name =
            *text_at(watch->scope, "namespace") ? text_at(watch->scope, "namespace") : "default";
        if (source.cluster)
            namespace_name = *api_namespace() ? api_namespace() : "default";
        if (*option_text("namespace"))
            namespace_name = option_text("namespace");
        if (*option_text("release-namespace"))
            namespace_name = option_text("release-namespace");
        put(object, jv_string(namespace_name), "metadata", "namespace");
    }
}

static jv keep(jv document, const struct place *place)
{
    scoped jv object = jv_copy(document);
    scoped jv named_group = group_of(text_at(object, "apiVersion"));
    const char *group = text_of(named_group);
    const struct watch_spec *watch = watch_spec_for(group, text_at(object, "kind"));
    if (watch)
        settle_namespace(&object, watch);
    hide_secret(&object);
    scoped jv text = json_text(object);
    if (size_of(text) > OBJECT_MAX_BYTES) {
        scoped jv fault =
            object_of("cause", jv_string_fmt("is larger than the limit of %d MiB", OBJECT_MAX_BYTES >> 20));
        return refuse(place, object, fault);
    }
    scoped jv origin = jv_string_fmt("%s:%d", place->file, place->line);
    scoped jv located = checks_located(watch, object);
    scoped jv field_origins = jv_null();
    each_item (field, located) {
        scoped jv found = locate(place, text_at(field, "pointer"));
        put(&field_origins, jv_string_fmt("%s:%d", place->file, (int)number_at(found, "line")),
            text_at(field, "field"));
    }
    manifests_add(object, group, text, origin, field_origins);
    return jv_null();
}

static jv add_object(jv object, const struct place *place)
{
    scoped jv fault = document_check(object);
    if (!is_null(fault))
        return refuse(place, object, fault);
    return *text_at(object, "metadata", "name") ? keep(object, place) : jv_null();
}

static jv add_items(jv list, const struct place *place, jv lines)
{
    const char *kind = text_at(list, "kind");
    int position = 0;
    each_item (listed, peek(list, "items")) {
        scoped jv item = jv_copy(listed);
        if (is_object(item) && is_null(peek(item, "kind")) && !same_text(kind, "List")) {
            put(&item, jv_string_sized(kind, (int)(strlen(kind) - strlen("List"))), "kind");
            put(&item, copy_at(list, "apiVersion"), "apiVersion");
        }
        scoped jv pointer = jv_string_fmt("/items/%d", position);
        jv line = peek_item(lines, position++);
        struct place inner = *place;
        inner.pointer = text_of(pointer);
        inner.line = is_number(line) ? (int)number_of(line) : place->line;
        scoped jv result = add_object(item, &inner);
        if (failed(result))
            return value_take(&result);
    }
    return jv_null();
}

static bool is_list(jv object)
{
    const char *kind = text_at(object, "kind");
    jv items = peek(object, "items");
    return strlen(kind) >= strlen("List") && same_text(kind + strlen(kind) - strlen("List"), "List") &&
           (is_array(items) || (is_null(items) && !*text_at(object, "metadata", "name")));
}

jv input_parse(const char *name, const char *text, size_t length)
{
    scoped jv documents = yaml_parse(name, text, length, YAML_PLAIN);
    if (failed(documents))
        return value_take(&documents);
    struct place place = {.file = name, .text = {text, length}, .pointer = ""};
    each_item (document, documents) {
        place.line = (int)number_at(document, "line");
        jv object = peek(document, "value");
        scoped jv result =
            is_list(object) ? add_items(object, &place, peek(document, "itemLines")) : add_object(object, &place);
        if (failed(result))
            return value_take(&result);
        place.document++;
    }
    return jv_null();
}

static jv read_file(const char *path)
{
    scoped_buffer text = {0};
    scoped jv result = file_read(&text, path);
    if (failed(result))
        return value_take(&result);
    scoped jv name = manifest_name(path);
    return input_parse(text_of(name), text.bytes ? text.bytes : "", text.length);
}

jv input_read(const char *path)
{
    scoped jv files = manifest_files(path, false);
    each_item (file, files) {
        scoped jv result = read_file(text_of(file));
        if (failed(result))
            return value_take(&result);
    }
    return failed(files) ? value_take(&files) : jv_null();
}

/* The release may be of another chart or an older version, so its objects are not checked. */
jv input_read_previous(const char *path)
{
    scoped jv documents = yaml_read(path, YAML_PLAIN);
    each_item (document, documents) {
        scoped jv object = copy_at(document, "value");
        scoped jv group = group_of(text_at(object, "apiVersion"));
        const struct watch_spec *watch = watch_spec_for(text_of(group), text_at(object, "kind"));
        if (!watch)
            continue;
        settle_namespace(&object, watch);
        hide_secret(&object);
        manifests_add_previous(object, text_of(group));
    }
    return failed(documents) ? value_take(&documents) : jv_null();
}

jv input_check_served(void)
{
    for (struct watch_spec *watch = all_watch_specs; watch; watch = watch->next) {
        bool absent = watch->purpose == FOR_RESOURCES && watch->kind->availability == KIND_ABSENT;
        const char *origin = absent ? manifests_origin(watch->kind) : NULL;
        if (origin)
            return fail("%s: the cluster does not serve %s; install its CRD first", origin, watch->kind->name);
    }
    return jv_null();
}
