#include "renderer/variants/deployed.h"

#include "common/base/index.h"
#include "common/format/placement.h"
#include "common/format/variant.h"
#include "common/stage/object.h"
#include "common/stage/table.h"

static jv by_id, id_by_key;
static struct index ids_by_owner;
static jv missing; /* This is the set of the keys of the bases that were asked for and did not exist. */
static jv bases;   /* By key, this has the facts of each base that was asked for and that exists. */

static jv variant_facts(const char *key, jv metadata)
{
    jv annotations = peek(metadata, "annotations");
    const char *overlays = text_at(annotations, VARIANT_OVERLAYS_ANNOTATION);
    /* The candidate of a staged rollout is a copy that the applier makes and removes. */
    if (!*text_at(annotations, VARIANT_OF_ANNOTATION) || !*text_at(metadata, "labels", VARIANT_LABEL) ||
        *text_at(annotations, CANDIDATE_OF_ANNOTATION))
        return jv_null();
    scoped jv head = object_of("metadata", jv_copy(metadata));
    return object_of(
        "id", copy_at(metadata, "labels", VARIANT_LABEL), "key", jv_string(key), "base",
        jv_string_fmt("DaemonSet/%s/%s", text_at(metadata, "namespace"), text_at(annotations, VARIANT_OF_ANNOTATION)),
        "label", jv_string(text_at(annotations, VARIANT_KEY_ANNOTATION)), "owner",
        copy_at(object_controller(head), "uid"), "overlays",
        *overlays ? jv_string_split(jv_string(overlays), jv_string(",")) : jv_array(), "trait",
        jv_string(text_at(annotations, VARIANT_TRAIT_ANNOTATION)), "driver", jv_bool(daemonset_is_placed(head)));
}

static bool update_variant(const char *key)
{
    scoped jv metadata = json_at(table_text(table("object"), key), "metadata");
    scoped jv facts = variant_facts(key, metadata);
    if (same(facts, deployed_variant_at(key)))
        return false;
    index_set(&ids_by_owner, text_at(id_by_key, key), NULL);
    drop(&by_id, text_at(id_by_key, key));
    drop(&id_by_key, key);
    if (is_object(facts)) {
        put(&id_by_key, copy_at(facts, "id"), key);
        put(&by_id, jv_copy(facts), text_at(facts, "id"));
        index_set(&ids_by_owner, text_at(facts, "id"), text_at(facts, "owner"));
    }
    return true;
}

static jv base_facts(const char *key)
{
    scoped jv row = table_get(table("object"), key);
    if (is_null(row))
        return jv_null();
    jv annotations = peek(row, "metadata", "annotations");
    return object_of(
        "label", copy_at(annotations, VARIANT_KEY_ANNOTATION), "observed",
        jv_bool(number_at(row, "status", "observedGeneration") >= number_at(row, "metadata", "generation")), "placed",
        jv_bool(daemonset_is_placed(row) && is_null(peek(annotations, NEXT_SELECTOR_ANNOTATION))), "paused",
        jv_bool(object_paused(row)));
}

static bool update_base(const char *key)
{
    if (is_null(peek(bases, key))) {
        bool was_missed = true_at(missing, key);
        drop(&missing, key);
        return was_missed;
    }
    scoped jv facts = base_facts(key);
    if (same(facts, peek(bases, key)))
        return false;
    drop(&bases, key);
    return true;
}

bool deployed_update(void)
{
    bool changed = false;
    each_change (change, table("object")) {
        if (!starts_with(change->key, "DaemonSet/"))
            continue;
        changed |= update_variant(change->key);
        changed |= is_null(deployed_variant_at(change->key)) && update_base(change->key);
    }
    return changed;
}

jv deployed_variants(void)
{
    return by_id;
}

jv deployed_variant_of(jv owner, size_t position)
{
    const char *id = index_member(&ids_by_owner, text_of(owner), position);
    return id ? peek(by_id, id) : jv_null();
}

jv deployed_variant_at(const char *key)
{
    return peek(by_id, text_at(id_by_key, key));
}

jv deployed_base(const char *key)
{
    if (is_null(peek(bases, key)) && table_has(table("object"), key))
        put(&bases, base_facts(key), key);
    else if (is_null(peek(bases, key)))
        put(&missing, jv_true(), key);
    return peek(bases, key);
}
