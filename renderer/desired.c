#include "renderer/desired.h"

#include "common/base/fingerprint.h"
#include "common/base/index.h"
#include "common/program/log.h"
#include "common/stage/object.h"
#include "common/stage/stage.h"
#include "renderer/overlay.h"
#include "renderer/part.h"
#include "renderer/rules.h"
#include "renderer/sandbox.h"
#include "renderer/template.h"
#include "renderer/variants/splits.h"

#include <string.h>

/* The keys of the objects that have a `summary`, grouped by controller_key. `plan` sees these summaries as
 * `existing`. */
static struct index summaries_by_owner;
static jv plan_inputs; /* by the resource's key, a fingerprint of what `plan` last saw */
static jv intents;     /* by the key of an object with a summary, a fingerprint of its row without the status */

/* The key of the resource that controls the object. An object without a controller, as after a restore from a backup,
 * may name in `summary.heir` the resource or the kind that is to take it over. */
static jv controller_key(jv row)
{
    jv owner = object_controller(row);
    if (is_null(owner))
        return copy_at(row, "summary", "heir");
    /* A resource is either cluster-scoped or in the namespace of what it owns. */
    scoped jv in_namespace = object_namespaced_owner(row, owner);
    return table_has(table("object"), text_of(in_namespace))
               ? value_take(&in_namespace)
               : jv_string_fmt("%s/%s", text_at(owner, "kind"), text_at(owner, "name"));
}

/* Notes the row, and tells whether it differs in more than its status and resourceVersion, which `plan` does not see.
 * A DaemonSet's status changes with each of its pods. */
static bool has_new_intent(const char *key, jv row, jv owner)
{
    scoped jv basis = JV_ARRAY(object_intent(row), jv_copy(owner));
    scoped jv hash = hash_text(fingerprint_value(basis));
    bool is_new = is_null(row) || !same(hash, peek(intents, key));
    if (is_null(row))
        drop(&intents, key);
    else
        put(&intents, value_take(&hash), key);
    return is_new;
}

static void mark_due_by_object(const char *key, struct map *due)
{
    bool has_summary = json_field(table_text(table("object"), key), "summary").at;
    scoped jv row = has_summary ? table_get(table("object"), key) : jv_null();
    scoped jv owner = controller_key(row);
    if (!has_new_intent(key, row, owner))
        return;
    if (index_group(&summaries_by_owner, key))
        map_add(due, index_group(&summaries_by_owner, key));
    index_set(&summaries_by_owner, key, is_string(owner) ? text_of(owner) : NULL);
    if (is_string(owner))
        map_add(due, text_of(owner));
    if (table_has(table("verdict"), key))
        map_add(due, key);
}

static void add_existing(jv *existing, const char *group, jv uid)
{
    const char *member = NULL;
    for (size_t i = 0; (member = index_member(&summaries_by_owner, group, i)); i++) {
        struct span row = table_text(table("object"), member);
        scoped jv head = object_of("metadata", json_at(row, "metadata"));
        jv controller = object_controller(head);
        if (is_null(controller) || same(peek(controller, "uid"), uid))
            put(existing, json_at(row, "summary"), member);
    }
}

static jv existing_of(const char *key, jv uid)
{
    scoped jv existing = jv_object();
    scoped jv parts = key_parts(key);
    add_existing(&existing, text_at(parts, "kind"), uid);
    add_existing(&existing, key, uid);
    return splits_existing(existing);
}

/* The text of the part with that hash in the published row, if it has one. */
static struct span published_part(const char *key, jv hash)
{
    scoped jv quoted = json_text(hash);
    struct span parts = json_field(table_text(table("desired"), key), "parts");
    for (struct span none, part; json_next(&parts, &none, &part);) {
        if (span_is(json_field(part, "hash"), text_of(quoted)))
            return part;
    }
    return (struct span){0};
}

static void add_part(struct buffer *out, const char *key, jv context, jv wanted)
{
    scoped jv basis = JV_ARRAY(jv_copy(context), jv_copy(wanted), overlays_version());
    scoped jv hash = hash_text(fingerprint_value(basis));
    struct span known = published_part(key, hash);
    if (known.at) {
        buffer_add(out, known.at, known.length);
        return;
    }
    scoped jv fault = part_write(out, context, wanted, hash);
    if (is_object(fault)) {
        scoped jv text = fault_text(fault);
        log_line("%s: %s: %s (what is deployed keeps running)", key, text_at(wanted, "name"), text_of(text));
        stage_refuse();
    }
}

static void prepare_templates(const char *family, jv parts)
{
    scoped jv names = jv_array();
    each_item (part, parts) {
        jv templates = peek(part, "templates");
        each_item (name, templates)
            push(&names, jv_copy(name));
    }
    templates_prepare(family, names);
}

static jv context_of(jv input)
{
    jv resource = peek(input, "resource"), verdict = peek(input, "verdict");
    scoped jv owner = object_of("apiVersion", copy_at(resource, "apiVersion"), "kind", copy_at(resource, "kind"),
                                "name", copy_at(resource, "metadata", "name"), "uid", copy_at(verdict, "uid"),
                                "controller", jv_true(), "blockOwnerDeletion", jv_true());
    return object_of("family", copy_at(verdict, "family"), "namespace", copy_at(input, "family", "namespace"), "served",
                     copy_at(input, "served"), "owner", jv_copy(owner));
}

/* Returns false, and publishes nothing, if the row would be too large for a line of the bus. */
static bool try_to_publish(const char *key, jv input, jv plan)
{
    jv verdict = peek(input, "verdict"), parts = peek(plan, "parts");
    scoped jv context = context_of(input);
    scoped jv head = jv_copy(plan);
    drop(&head, "parts");
    for (const char *const *field = (const char *const[]){"family", "uid", "generation", "paused", NULL}; *field;
         field++)
        put(&head, copy_at(verdict, *field), *field);
    each_item (warning, overlay_warnings()) {
        jv warnings = copy_at(head, "warnings");
        push(&warnings, jv_copy(warning));
        put(&head, warnings, "warnings");
    }
    prepare_templates(text_at(verdict, "family"), parts);
    scoped_buffer row = {0};
    json_write(&row, head);
    /* This removes the closing brace. The parts are added as text, so that unchanged ones need no parsing. */
    row.length--;
    buffer_add_text(&row, ",\"parts\":[");
    for (int i = 0; i < size_of(parts) && row.length <= TABLE_MAX_ROW; i++) {
        buffer_add(&row, ",", i > 0);
        add_part(&row, key, context, peek_item(parts, i));
    }
    buffer_add_text(&row, "]}");
    if (row.length <= TABLE_MAX_ROW)
        table_put_text(table("desired"), key, (struct span){row.bytes, row.length});
    return row.length <= TABLE_MAX_ROW;
}

static jv failed_plan(jv error)
{
    jv fault = object_of("cause", value_message(error), "internal", jv_true());
    return object_of("prune", jv_false(), "parts", JV_ARRAY(object_of("name", jv_string("plan"), "fault", fault)));
}

static void publish(const char *key, jv input, jv plan)
{
    if (try_to_publish(key, input, plan))
        return;
    scoped jv error = fail("its objects are larger than the limit of %d MiB in all", TABLE_MAX_ROW >> 20);
    scoped jv refusal = failed_plan(error);
    try_to_publish(key, input, refusal);
}

/* A refused resource has a row only while it lacks a finalizer, and that row writes and deletes no object. */
static jv plan_for(jv verdict, jv input)
{
    if (true_at(verdict, "accepted"))
        return rules_plan(text_at(verdict, "family"), input);
    return object_of("prune", jv_false(), "parts", jv_array(), "finalizers", copy_at(verdict, "finalizers"));
}

static void update_resource(const char *key)
{
    scoped jv verdict = table_get(table("verdict"), key);
    bool has_plan = true_at(verdict, "accepted") || is_object(peek(verdict, "finalizers"));
    scoped jv resource = has_plan ? table_get(table("object"), key) : jv_null();
    if (is_null(resource) || !same(peek(resource, "metadata", "uid"), peek(verdict, "uid"))) {
        drop(&plan_inputs, key);
        splits_take(key, jv_null(), jv_null(), jv_null());
        table_put(table("desired"), key, jv_null());
        return;
    }
    const char *family = text_at(verdict, "family");
    scoped jv input = object_of("resource", object_intent(resource), "verdict", jv_copy(verdict), "existing",
                                existing_of(key, peek(verdict, "uid")), "served", served_kinds(), "family",
                                table_get(table("family"), family));
    scoped jv basis = JV_ARRAY(jv_copy(input), overlays_version());
    scoped jv hash = hash_text(fingerprint_value(basis));
    if (same(hash, peek(plan_inputs, key)))
        return;
    put(&plan_inputs, value_take(&hash), key);
    scoped jv plan = plan_for(verdict, input);
    if (failed(plan))
        value_replace(&plan, failed_plan(plan));
    scoped jv context = context_of(input);
    if (splits_take(key, context, input, plan))
        return;
    if (is_object(plan))
        publish(key, input, plan);
    else
        table_put(table("desired"), key, jv_null());
}

void desired_update(void)
{
    struct map due = {0};
    bool all = overlays_update() || table("family")->changes.count;
    if (splits_follow()) {
        value_replace(&plan_inputs, jv_null());
        all = true;
    }
    each_change (synced, table("synced"))
        all |= !strchr(synced->key, '/'); /* A key with a slash is for one node's pods, and not for a kind. */
    each_change (object, table("object"))
        mark_due_by_object(object->key, &due);
    each_change (verdict, table("verdict"))
        map_add(&due, verdict->key);
    if (all) {
        each_row (verdict, table("verdict"))
            map_add(&due, verdict->key);
    }
    each_entry (resource, &due)
        update_resource(resource->key);
    map_clear(&due, NULL);
    splits_update(publish);
    sandbox_close();
}
