#include "watcher/objects.h"
#include "common/program/counters.h"
#include "common/program/log.h"
#include "common/stage/deployer.h"
#include "common/stage/object.h"
#include "common/stage/table.h"
#include "watcher/clock.h"
#include "watcher/conditions.h"
#include "watcher/family.h"
#include "watcher/files/fields.h"
#include "watcher/labels.h"
#include "watcher/nodes.h"
#include "watcher/scope.h"
#include "watcher/secret.h"
#include "watcher/source.h"
#include "watcher/status-only.h"
#include <stdlib.h>

/* What is kept of one object. */
struct projection {
    jv row, live; /* Once complete, they are kept as JSON text, which is far smaller. */
    /* What else the object causes, as a list or null. Each item has `family` and one result of the kinds file's
     * `selector` (labels that must split classes), `nodeLabels` or `nodeConditions` (for the nodes' rows), `marks` (a
     * mark on a node), `watches` (a kind to watch), `wakeAt` (a time for a commit) or `needsWorkloads`. */
    jv effects;
    uint64_t fingerprint; /* of all but its status, or 0; see status-only.h */
    bool status_only;     /* Only `row` is new, and the rest stays as it is stored. */
};

static struct map effects_by_key;      /* to a jv */
static struct map fingerprints_by_key; /* to a uint64_t */

static jv metadata_row(jv object)
{
    static const char *const kept[] = {"name",       "namespace",         "uid",        "resourceVersion",
                                       "labels",     "creationTimestamp", "generation", "deletionTimestamp",
                                       "finalizers", "ownerReferences",   "uidMadeUp"};
    jv metadata = peek(object, "metadata");
    jv row = object_of("apiVersion", copy_at(object, "apiVersion"), "kind", copy_at(object, "kind"));
    for (size_t i = 0; i < sizeof kept / sizeof *kept; i++) {
        if (!is_null(peek(metadata, kept[i])))
            put(&row, copy_at(metadata, kept[i]), "metadata", kept[i]);
    }
    each_field (key, value, peek(metadata, "annotations")) {
        if (starts_with(text_of(key), "rigger/") || deployer_annotation(text_of(key)))
            put(&row, jv_copy(value), "metadata", "annotations", text_of(key));
    }
    if (source.files && is_string(peek(object, SOURCE_FIELD))) {
        put(&row, copy_at(object, SOURCE_FIELD), "source");
        if (is_object(peek(object, SOURCES_FIELD)))
            put(&row, copy_at(object, SOURCES_FIELD), "sources");
        if (same_text(text_at(object, "kind"), "ConfigMap") && is_object(peek(object, "data")))
            put(&row, copy_at(object, "data"), "data"); /* A plan shows how the files change it. */
    }
    return row;
}

static void keep(jv *row, jv object, const char *path)
{
    jv value = dotted_peek(object, path);
    if (is_null(value))
        return;
    scoped jv kept = jv_setpath(jv_copy(*row), dotted_keys(path), jv_copy(value));
    if (!failed(kept))
        value_replace(row, value_take(&kept));
}

/* An expression that fails is reported, and counts as giving nothing. */
static jv evaluate(const struct watch_spec *watch, const char *field, jv object)
{
    scoped jv results = watch_spec_evaluate(watch, field, object);
    if (!failed(results))
        return value_take(&results);
    scoped jv message = value_message(results);
    log_line("%s/%s: %s: %s", watch->kind->name, text_at(object, "metadata", "name"), field, text_of(message));
    return jv_array();
}

static void add_summary(jv *row, const struct watch_spec *watch, jv object)
{
    scoped jv results = evaluate(watch, "summary", object);
    jv summary = peek_item(results, 0);
    if (is_object(summary) && is_object(peek(*row, "summary"))) {
        /* Several families have summarised this object. One that has found nothing must not hide what another has. */
        each_field (key, value, summary)
            if (!is_null(value))
                put(row, jv_copy(value), "summary", text_of(key));
    } else if (!is_null(summary)) {
        put(row, jv_copy(summary), "summary");
    }
}

static void add_status_summary(jv *row, const struct watch_spec *watch, jv object)
{
    scoped jv input = object_of("status", copy_at(object, "status"));
    scoped jv results = evaluate(watch, "statusSummary", input);
    each_field (key, value, peek_item(results, 0))
        put(row, jv_copy(value), "summary", text_of(key));
}

/* An object that was rebuilt from a recording lacks the fields that its summary was made from. The recorded summary
 * stands while no file has changed the object. After a change it fills in what the file does not say. */
static void restore_summary(jv *row, jv object)
{
    jv recorded = peek(object, RECORDED_FIELD);
    bool changed = !same(peek(recorded, "generation"), peek(object, "metadata", "generation"));
    if (!source.files || is_null(recorded))
        return;
    if (!changed)
        put(row, copy_at(recorded, "summary"), "summary");
    each_field (key, value, peek(recorded, "summary")) {
        if (is_null(peek(*row, "summary", text_of(key))))
            put(row, jv_copy(value), "summary", text_of(key));
    }
}

static void add_effects(jv *effects, const struct watch_spec *watch, jv object)
{
    static const char *const fields[] = {"selector", "nodeLabels", "nodeConditions", "marks",
                                         "watches",  "wakeAt",     "needsWorkloads"};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        scoped jv results = evaluate(watch, fields[i], object);
        each_item (result, results)
            push(effects, object_of(fields[i], jv_copy(result), "family", jv_string(watch->family->name)));
    }
}

/* Whether it gets a `live` row: a resource owns it, or rigger or the operator that it replaces has written to it. */
static bool is_managed(jv object)
{
    jv metadata = peek(object, "metadata");
    for (struct watch_spec *watch = all_watch_specs; watch; watch = watch->next) {
        each_item (owner, peek(metadata, "ownerReferences")) {
            if (watch->purpose == FOR_RESOURCES && same_text(text_at(owner, "kind"), watch->kind->name))
                return true;
        }
    }
    each_item (entry, peek(metadata, "managedFields")) {
        for (struct family *family = all_families; family; family = family->next) {
            const char *manager = text_at(entry, "manager");
            bool by_name = !true_at(family->file, "data", "adoptByOwner");
            if (same_text(manager, "rigger") || (by_name && has_text(peek(family->file, "predecessors"), manager)))
                return true;
        }
    }
    return false;
}

static jv live_row(jv object)
{
    jv live = jv_copy(object);
    scoped jv managers = jv_array();
    each_item (entry, peek(object, "metadata", "managedFields")) {
        if (!*text_at(entry, "subresource"))
            push(&managers, jv_copy(entry));
    }
    drop(&live, "status");
    drop(&live, SOURCE_FIELD);
    drop(&live, "metadata", "resourceVersion");
    drop(&live, "metadata", "managedFields");
    if (size_of(managers))
        put(&live, value_take(&managers), "metadata", "managedFields");
    return live;
}

static void project(struct projection *projection, const struct watch_spec *watch, jv object)
{
    if (!is_null(peek(watch->entry, "keepIf"))) {
        scoped jv results = evaluate(watch, "keepIf", object);
        if (!is_true(peek_item(results, 0)))
            return;
    }
    if (is_null(projection->row))
        projection->row = metadata_row(object);
    if (watch->purpose == FOR_RESOURCES) {
        keep(&projection->row, object, "spec");
        keep(&projection->row, object, "status");
    }
    each_item (path, peek(watch->entry, "keep"))
        keep(&projection->row, object, text_of(path));
    add_summary(&projection->row, watch, object);
    add_status_summary(&projection->row, watch, object);
    add_effects(&projection->effects, watch, object);
    if (watch->purpose == FOR_OWNED && is_null(projection->live) && is_managed(object))
        projection->live = live_row(object);
}

static bool concerns(const struct watch_spec *watch, const struct reflector *reflector, jv object)
{
    if (watch->reflector == reflector)
        return true;
    return watch->reflector && watch->kind == reflector->kind && watch->reflector->sink == reflector->sink &&
           scope_covers(watch->scope, object);
}

static void discard(void *item)
{
    struct projection *projection = item;
    jv_free(projection->row);
    jv_free(projection->live);
    jv_free(projection->effects);
    free(projection);
}

static void make_text(jv *row)
{
    if (!is_null(*row))
        value_replace(row, json_text(*row));
}

/* Makes the row of an object whose status alone has changed, from the row that is stored. */
static struct projection *project_status(const struct reflector *reflector, const char *row_key,
                                         const struct scanned *scanned)
{
    scoped jv row = table_get(table("object"), row_key);
    scoped jv object = object_of("metadata", copy_at(row, "metadata"), "status", json_value(scanned->status));
    drop(&row, "status");
    put(&row, json_value(scanned->version), "metadata", "resourceVersion");
    for (struct watch_spec *watch = all_watch_specs; watch; watch = watch->next) {
        if (!concerns(watch, reflector, object))
            continue;
        each_item (path, peek(watch->entry, "keep"))
            if (starts_with(text_of(path), "status"))
                keep(&row, object, text_of(path));
        add_status_summary(&row, watch, object);
    }
    struct projection *projection = allocate(sizeof *projection);
    *projection = (struct projection){json_text(row), jv_null(), jv_null(), .status_only = true};
    return projection;
}

static void *read_object(const struct reflector *reflector, const char *key, const struct scanned *scanned)
{
    scoped jv row_key = jv_string_fmt("%s/%s", reflector->kind->name, key);
    uint64_t fingerprint = reflector->busy && !source.once ? status_only_fingerprint(reflector, scanned) : 0;
    const uint64_t *known = map_get(&fingerprints_by_key, text_of(row_key));
    if (known && *known == fingerprint && reflector->state == REFLECTOR_WATCHING) {
        counters_add("watch_status_only_total", 1);
        return project_status(reflector, text_of(row_key), scanned);
    }
    scoped jv object = json_value(scanned->whole);
    if (!is_object(object) || nests_deeper(object, OBJECT_MAX_DEPTH)) {
        log_line("%s/%s is not read, as it is malformed or nests more than %d deep", reflector->kind->name, key,
                 OBJECT_MAX_DEPTH);
        return ITEM_UNCHANGED;
    }
    /* The server leaves these out of a list's items, and gives other ones for metadata alone. */
    put(&object, copy_at(reflector->served, "apiVersion"), "apiVersion");
    put(&object, jv_string(reflector->kind->name), "kind");
    hide_secret(&object);
    for (struct watch_spec *watch = all_watch_specs; watch; watch = watch->next) {
        if (reflector->metadata_only && concerns(watch, reflector, object) && !watch->reflector->metadata_only)
            return ITEM_UNCHANGED; /* Another reflector gets the whole object, and makes the row for both. */
    }
    struct projection *projection = allocate(sizeof *projection);
    *projection = (struct projection){jv_null(), jv_null(), jv_null(), .fingerprint = fingerprint};
    for (struct watch_spec *watch = all_watch_specs; watch; watch = watch->next) {
        if (concerns(watch, reflector, object))
            project(projection, watch, object);
    }
    if (is_null(projection->row)) {
        discard(projection);
        return NULL;
    }
    restore_summary(&projection->row, object);
    make_text(&projection->row);
    make_text(&projection->live);
    return projection;
}

/* Counts an effect that asks for another watch. */
static void count_reference(jv effect, int step)
{
    for (struct family *family = all_families; family; family = family->next) {
        if (!same_text(family->name, text_at(effect, "family")))
            continue;
        struct watch_spec *watch = family_reference(family, peek(effect, "watches"));
        if (watch)
            watch->references += step;
        if (true_at(effect, "needsWorkloads"))
            family->workload_needs += step;
        source_note_change();
    }
}

/* `step` is 1 to apply the effects, and -1 to undo them. */
static void count_effects(jv effects, int step)
{
    each_item (effect, effects) {
        each_field (key, value, peek(effect, "selector"))
            label_count_selector(key, value, step);
        if (*text_at(effect, "nodeLabels"))
            label_count_key(text_at(effect, "nodeLabels"), step);
        conditions_count_rule(peek(effect, "nodeConditions"), step);
        if (*text_at(effect, "marks", "node") && *text_at(effect, "marks", "mark"))
            node_count_mark(text_at(effect, "marks", "node"), text_at(effect, "marks", "mark"), step);
        if (is_object(peek(effect, "watches")) || true_at(effect, "needsWorkloads"))
            count_reference(effect, step);
    }
}

/* The clock keeps only the earliest time of an object, so this is called again when that has passed. */
static void await_times(const char *key)
{
    const jv *effects = map_get(&effects_by_key, key);
    clock_cancel(key);
    each_item (effect, effects ? *effects : jv_null()) {
        scoped jv seconds = jv_string_fmt("%.0f", unix_time(text_at(effect, "wakeAt")));
        clock_await(key, text_of(seconds), await_times);
    }
}

static void replace_effects(const char *key, jv effects)
{
    jv *before = map_remove(&effects_by_key, key);
    bool changed = !before || !same(*before, effects);
    if (changed) {
        count_effects(effects, 1);
        count_effects(before ? *before : jv_null(), -1);
    }
    if (before)
        jv_free(*before);
    free(before);
    if (!is_null(effects)) {
        jv *kept = map_add(&effects_by_key, key)->value = allocate(sizeof *kept);
        *kept = jv_copy(effects);
    }
    if (changed)
        await_times(key);
}

static void publish(const struct reflector *reflector, const char *name, const struct projection *projection)
{
    scoped jv key = jv_string_fmt("%s/%s", reflector->kind->name, name);
    if (reflector->held.count <= 1 && table_has(table("object"), text_of(key)) == is_null(projection->row))
        source_note_change(); /* A family's first resource may have come, or its last one gone. */
    table_put_text(table("object"), text_of(key), span_of_string(projection->row));
    if (projection->status_only)
        return;
    free(map_remove(&fingerprints_by_key, text_of(key)));
    if (projection->fingerprint)
        *(uint64_t *)(map_add(&fingerprints_by_key, text_of(key))->value = allocate(sizeof(uint64_t))) =
            projection->fingerprint;
    table_put_text(table("live"), text_of(key), span_of_string(projection->live));
    replace_effects(text_of(key), projection->effects);
}

static void store(const struct reflector *reflector, const char *key, void *item)
{
    publish(reflector, key, item);
    discard(item);
}

static void forget(const struct reflector *reflector, const char *key)
{
    publish(reflector, key, &(struct projection){.row = jv_null(), .live = jv_null(), .effects = jv_null()});
}

const struct sink object_sink = {.read = read_object, .store = store, .forget = forget, .discard = discard};
