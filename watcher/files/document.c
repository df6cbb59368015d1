#include "watcher/files/document.h"
#include "common/base/nearest.h"
#include "watcher/family.h"
#include "watcher/files/checks.h"
#include "watcher/files/schema.h"
#include "watcher/objects.h"
#include <ctype.h>
#include <string.h>
#include <strings.h>

static jv fault_at(const char *pointer, const char *field, jv cause)
{
    return object_of("pointer", jv_string(pointer), "field", jv_string(field), "cause", cause);
}

static bool is_near(const char *word, const char *meant)
{
    scoped jv candidates = JV_ARRAY(jv_string(meant));
    return nearest_word(word, candidates) != NULL;
}

/* Other kinds are none of rigger's business, even of the same name, but a slip would quietly leave an object out. */
static jv find_slip(const char *version, const char *group, const char *kind)
{
    const struct watch_spec *known = watch_spec_for(group, kind);
    if (known && (known->purpose != FOR_RESOURCES || has_text(known->kind->declared, version)))
        return jv_null();
    scoped jv meant = jv_array();
    for (struct watch_spec *watch = all_watch_specs; watch; watch = watch->next) {
        const struct kind *candidate = watch->kind;
        if (same_text(candidate->name, kind) && (known || !*group || is_near(group, candidate->group)))
            return fault_at(
                "/apiVersion", "apiVersion",
                jv_string_fmt("%s has no %s; use %s", version, kind, text_at(candidate->row, "apiVersion")));
        if (same_text(candidate->group, group) && strcasecmp(candidate->name, kind) == 0)
            return fault_at("/kind", "kind",
                            jv_string_fmt("%s has no %s; did you mean %s?", version, kind, candidate->name));
        if (same_text(candidate->group, group) && watch->purpose == FOR_RESOURCES)
            push(&meant, jv_string(candidate->name));
    }
    const char *nearest = nearest_word(kind, meant);
    if (!nearest)
        return jv_null();
    return fault_at("/kind", "kind", jv_string_fmt("%s has no %s; did you mean %s?", version, kind, nearest));
}

static bool is_made_of(const char *text, const char *more)
{
    for (; *text; text++) {
        if (!islower((unsigned char)*text) && !isdigit((unsigned char)*text) && !strchr(more, *text))
            return false;
    }
    return true;
}

static jv check_kind(jv object, const char *group)
{
    const char *kind = text_at(object, "kind");
    const char *version = text_at(object, "apiVersion");
    if (!is_made_of(kind, "ABCDEFGHIJKLMNOPQRSTUVWXYZ-"))
        return fault_at("/kind", "kind", jv_string_fmt("\"%s\" is not the name of a kind", kind));
    if (!is_made_of(group, ".-") || !is_made_of(version + strlen(group) + (*group != '\0'), "-"))
        return fault_at("/apiVersion", "apiVersion", jv_string_fmt("\"%s\" is not GROUP/VERSION or v1", version));
    return find_slip(version, group, kind);
}

jv document_check(jv object)
{
    scoped jv group = group_of(text_at(object, "apiVersion"));
    if (!is_object(object))
        return fault_at("", "", jv_string("expected a Kubernetes object, which is a mapping with apiVersion and kind"));
    if (same_text(text_of(group), "kustomize.config.k8s.io"))
        return fault_at("/kind", "",
                        jv_string("-f does not build a kustomization; give its folder to `rigger plan -k`"));
    if (!*text_at(object, "kind") && is_null(peek(object, "apiVersion")) && is_null(peek(object, "metadata")))
        return fault_at("/kind", "kind", jv_string("is not set; give a file of Helm values to `rigger plan --values`"));
    if (!*text_at(object, "kind"))
        return fault_at("/kind", "kind", jv_string("is not set"));
    if (!*text_at(object, "apiVersion"))
        return fault_at("/apiVersion", "apiVersion", jv_string("is not set"));
    if (same_text(text_at(object, "kind"), "List"))
        return fault_at("/items", "items", jv_string("must be a list of objects, none of them a List"));
    if (nests_deeper(object, OBJECT_MAX_DEPTH))
        return fault_at("", "", jv_string_fmt("nests more than %d deep", OBJECT_MAX_DEPTH));
    scoped jv fault = check_kind(object, text_of(group));
    const struct watch_spec *watch = watch_spec_for(text_of(group), text_at(object, "kind"));
    if (is_null(fault) && watch)
        fault = schema_check(watch->kind, object);
    return is_null(fault) ? checks_first_fault(watch, object) : value_take(&fault);
}
