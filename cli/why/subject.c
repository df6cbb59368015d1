#include "cli/why/subject.h"

#include "common/base/nearest.h"
#include "common/stage/object.h"

#include <ctype.h>
#include <string.h>

static const char *const SHORT_NAMES[][2] = {{"no", "node"},     {"ds", "daemonset"},      {"cm", "configmap"},
                                             {"svc", "service"}, {"deploy", "deployment"}, {"sa", "serviceaccount"}};

static jv lower_case(const char *text, size_t length)
{
    scoped_buffer lower = {0};
    for (size_t i = 0; i < length; i++)
        buffer_printf(&lower, "%c", tolower((unsigned char)text[i]));
    return jv_string_sized(length ? lower.bytes : "", (int)length);
}

/* Consumes `subject`. The first offer of a name stands. */
static void offer(jv *subjects, const char *key, jv subject)
{
    scoped jv owned = subject;
    scoped jv kind = lower_case(key, strcspn(key, "/"));
    scoped jv name = jv_string_fmt("%s%s", text_of(kind), strrchr(key, '/'));
    if (is_null(peek(*subjects, text_of(name))))
        put(subjects, value_take(&owned), text_of(name));
}

static void offer_objects(jv *subjects, const struct snapshot *tables)
{
    each_entry (entry, snapshot_rows(tables, "object")) {
        scoped jv object = snapshot_get(tables, "object", entry->key);
        jv owner = peek_item(peek(object, "metadata", "ownerReferences"), 0);
        scoped jv key = jv_string_fmt("%s/%s", text_at(owner, "kind"), text_at(owner, "name"));
        if (!snapshot_text(tables, "verdict", text_of(key)).at)
            value_replace(&key, object_namespaced_owner(object, owner));
        if (snapshot_text(tables, "verdict", text_of(key)).at)
            offer(subjects, entry->key, object_of("resource", value_take(&key), "via", jv_string(entry->key)));
    }
}

/* Returns an object that maps each "kind/name" to its subject. */
static jv all_subjects(const struct snapshot *tables, const char *kind)
{
    jv subjects = jv_object();
    each_entry (entry, snapshot_rows(tables, "node")) {
        scoped jv key = jv_string_fmt("Node/%s", entry->key);
        offer(&subjects, text_of(key), object_of("node", jv_string(entry->key)));
    }
    each_entry (entry, snapshot_rows(tables, "verdict"))
        offer(&subjects, entry->key, object_of("resource", jv_string(entry->key)));
    if (*kind && !same_text(kind, "node"))
        offer_objects(&subjects, tables);
    return subjects;
}

/* Returns the kind that a word names, in the singular and in lower case, without its API group. */
static jv kind_named(const struct snapshot *tables, const char *word, size_t length)
{
    scoped jv name = lower_case(word, strcspn(word, ".") < length ? strcspn(word, ".") : length);
    for (size_t i = 0; i < sizeof SHORT_NAMES / sizeof SHORT_NAMES[0]; i++) {
        if (same_text(text_of(name), SHORT_NAMES[i][0]))
            return jv_string(SHORT_NAMES[i][1]);
    }
    each_entry (scope, snapshot_rows(tables, "synced")) {
        scoped jv row = snapshot_get(tables, "synced", scope->key);
        if (same(name, peek(row, "resource")))
            return lower_case(scope->key, strcspn(scope->key, "/"));
    }
    return value_take(&name);
}

static jv by_name_alone(jv subjects, const char *name)
{
    scoped jv matches = jv_array();
    scoped jv known = sorted_keys(subjects);
    scoped jv names = jv_array();
    each_item (full, known) {
        const char *own = strchr(text_of(full), '/') + 1;
        push(&names, jv_string(own));
        if (same_text(own, name))
            push(&matches, jv_copy(full));
    }
    if (size_of(matches) == 1)
        return copy_at(subjects, text_of(peek_item(matches, 0)));
    if (size_of(matches) > 1)
        return fail("\"%s\" could be %s or %s; say which", name, text_of(peek_item(matches, 0)),
                    text_of(peek_item(matches, 1)));
    const char *near = nearest_word(name, names);
    return near ? fail("no node or resource is named \"%s\"; did you mean %s?", name, near)
                : fail("no node or resource is named \"%s\"; `rigger fleet` lists what there is", name);
}

jv subject_find(const struct snapshot *tables, jv words)
{
    const char *first = text_of(peek_item(words, 0));
    const char *slash = strrchr(first, '/');
    if (size_of(words) == 1 && !slash) {
        scoped jv subjects = all_subjects(tables, "");
        return by_name_alone(subjects, first);
    }
    scoped jv kind = kind_named(tables, first, strcspn(first, "/"));
    scoped jv wanted = jv_string_fmt("%s/%s", text_of(kind), slash ? slash + 1 : text_of(peek_item(words, 1)));
    scoped jv subjects = all_subjects(tables, text_of(kind));
    if (is_object(peek(subjects, text_of(wanted))))
        return copy_at(subjects, text_of(wanted));
    scoped jv known = sorted_keys(subjects);
    const char *near = nearest_word(text_of(wanted), known);
    return near ? fail("%s not found; did you mean %s?", text_of(wanted), near)
                : fail("%s not found among nodes, resources and their objects; see `rigger fleet`", text_of(wanted));
}
