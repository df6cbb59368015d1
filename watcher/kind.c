#include "watcher/kind.h"
#include "common/program/log.h"
#include "watcher/object-text.h"
#include "watcher/source.h"
#include <string.h>

/* Discovery lists a new CRD only some time after it is stored. So it is asked this many times, with backoff. */
enum { LOOKS_FOR_NEW_DEFINITION = 10 };

static struct map kinds;       /* by GROUP/KIND */
static struct map definitions; /* the names of the CRDs that exist */
static struct map requests;    /* the paths being asked for */

jv group_of(const char *api_version)
{
    const char *slash = strchr(api_version, '/');
    return jv_string_sized(api_version, slash ? (int)(slash - api_version) : 0);
}

static jv row_of(jv api_version, jv resource, jv description)
{
    return object_of("apiVersion", jv_copy(api_version), "resource", jv_copy(resource), "namespaced",
                     jv_bool(true_at(description, "namespaced")));
}

static void retry(void *kind)
{
    kind_look_again(kind);
}

struct kind *kind_get(jv description)
{
    jv version = peek(description, "apiVersion");
    scoped jv declared = is_string(version) ? JV_ARRAY(jv_copy(version)) : jv_copy(version);
    scoped jv group =
        is_array(declared) ? group_of(text_of(peek_item(declared, 0))) : jv_string(text_at(description, "group"));
    scoped jv key = jv_string_fmt("%s/%s", text_of(group), text_at(description, "kind"));
    struct entry *entry = map_add(&kinds, text_of(key));
    if (entry->value)
        return entry->value;
    struct kind *kind = entry->value = allocate(sizeof *kind);
    *kind = (struct kind){.name = copy_text(text_at(description, "kind")),
                          .group = copy_text(text_of(group)),
                          .declared = jv_copy(declared),
                          .row = jv_object(),
                          .error = jv_null(),
                          .untried = jv_null(),
                          .asking = jv_null(),
                          .retry = {.fire = retry, .data = kind}};
    if (is_array(declared))
        value_replace(&kind->row, row_of(peek_item(declared, 0), peek(description, "resource"), description));
    return kind;
}

/* `row` is consumed; null means that the kind is absent. */
static void conclude(struct kind *kind, jv row)
{
    kind->availability = is_null(row) ? KIND_ABSENT : KIND_SERVED;
    if (!is_null(row))
        value_replace(&kind->row, row);
    value_replace(&kind->error, jv_null());
    kind->failures = 0;
    source_success();
    source_note_change();
    if (kind->look_again)
        timer_set(&kind->retry, 0);
    else if (kind->availability == KIND_ABSENT && kind->misses_left > 0)
        timer_set(&kind->retry, backoff(LOOKS_FOR_NEW_DEFINITION - --kind->misses_left, 0.05, 10));
    else
        kind->misses_left = 0;
}

static void lookup_failed(struct kind *kind, const struct api_reply *reply)
{
    scoped jv cause = source_failure(reply, ++kind->failures);
    bool gives_up = source_gives_up(reply, kind->failures);
    if (gives_up && kind->availability == KIND_UNKNOWN && is_null(kind->error)) {
        kind->error = jv_string_fmt("cannot learn whether %s is served: %s", kind->name, text_of(cause));
        source_note_change();
    }
    if (!gives_up || !source.once)
        timer_set(&kind->retry, source_pause(reply, kind->failures));
}

static void on_answer(const struct api_reply *reply, void *data);

/* Kinds of one group share a request. */
static void ask(struct kind *kind, jv path)
{
    value_replace(&kind->asking, path);
    if (map_find(&requests, text_of(path)))
        return;
    struct entry *request = map_add(&requests, text_of(path));
    api_send(&(struct api_request){.method = "GET", .path = request->key, .on_done = on_answer, .data = request});
}

static void try_next_version(struct kind *kind)
{
    const char *version = text_of(peek_item(kind->untried, 0));
    if (*version)
        ask(kind, jv_string_fmt("/%s/%s", strchr(version, '/') ? "apis" : "api", version));
    else
        conclude(kind, jv_null());
}

static void read_group(struct kind *kind, jv group)
{
    jv preferred = peek(group, "preferredVersion", "groupVersion");
    value_replace(&kind->untried, is_string(preferred) ? JV_ARRAY(jv_copy(preferred)) : jv_array());
    each_item (version, peek(group, "versions")) {
        if (!same(peek(version, "groupVersion"), preferred))
            push(&kind->untried, copy_at(version, "groupVersion"));
    }
    try_next_version(kind);
}

static void read_resources(struct kind *kind, jv list)
{
    each_item (resource, peek(list, "resources")) {
        if (same_text(text_at(resource, "kind"), kind->name) && !strchr(text_at(resource, "name"), '/')) {
            conclude(kind, row_of(peek_item(kind->untried, 0), peek(resource, "name"), resource));
            return;
        }
    }
    kind->untried = jv_array_slice(kind->untried, 1, size_of(kind->untried));
    try_next_version(kind);
}

static void on_answer(const struct api_reply *reply, void *data)
{
    scoped jv path = jv_string(((struct entry *)data)->key);
    map_remove(&requests, text_of(path));
    scoped jv body = api_ok(reply) ? json_value(reply->body) : jv_null();
    const struct api_reply garbled = {.status = reply->status, .cause = "the answer is no discovery document"};
    bool understood = reply->status == 404 || starts_with(text_at(body, "kind"), "API");
    each_entry (it, &kinds) {
        struct kind *kind = it->value;
        if (!same(kind->asking, path))
            continue;
        value_replace(&kind->asking, jv_null());
        if (!understood)
            lookup_failed(kind, api_ok(reply) ? &garbled : reply);
        else if (is_null(kind->untried))
            read_group(kind, body);
        else
            read_resources(kind, body);
    }
}

void kind_look_again(struct kind *kind)
{
    kind->look_again = !is_null(kind->asking);
    if (kind->look_again)
        return;
    timer_cancel(&kind->retry);
    value_replace(&kind->untried,
                  is_null(kind->declared) && !*kind->group ? JV_ARRAY(jv_string("v1")) : jv_copy(kind->declared));
    if (is_array(kind->untried)) {
        try_next_version(kind);
        return;
    }
    scoped jv group = api_escape(kind->group);
    ask(kind, jv_string_fmt("/apis/%s", text_of(group)));
}

/* Whether a CRD, whose name is RESOURCE.GROUP, may be that of the kind. If the kind's resource is not known yet, any
 * CRD of its group may be. */
static bool may_define(const char *name, const struct kind *kind)
{
    const char *dot = strchr(name, '.');
    const char *resource = text_at(kind->row, "resource");
    return dot && same_text(dot + 1, kind->group) &&
           (!*resource || span_is((struct span){name, (size_t)(dot - name)}, resource));
}

void kind_ask(struct kind *kind)
{
    if (kind->availability != KIND_UNASKED)
        return;
    kind->availability = KIND_UNKNOWN;
    each_entry (it, &definitions) {
        if (may_define(it->key, kind))
            kind->misses_left = LOOKS_FOR_NEW_DEFINITION;
    }
    kind_look_again(kind);
}

void kind_assume(struct kind *kind, jv row)
{
    conclude(kind, jv_copy(row));
}

void kinds_notice_definition(const char *name, bool exists)
{
    if (exists)
        map_add(&definitions, name);
    else
        map_remove(&definitions, name);
    each_entry (it, &kinds) {
        struct kind *kind = it->value;
        if (kind->availability == KIND_UNASKED || !may_define(name, kind) ||
            (exists && kind->availability == KIND_SERVED))
            continue;
        kind->misses_left = exists ? LOOKS_FOR_NEW_DEFINITION : 0;
        source_note_change();
        if (!exists || kind->availability == KIND_ABSENT)
            kind_look_again(kind);
    }
}

void kinds_notice_reconnect(void)
{
    each_entry (it, &kinds) {
        struct kind *kind = it->value;
        if (kind->availability == KIND_ABSENT)
            kind_look_again(kind);
    }
}
