#include "renderer/variants/bases.h"

#include "common/base/fingerprint.h"
#include "common/format/json.h"
#include "common/format/placement.h"
#include "common/format/selector.h"
#include "common/format/variant.h"
#include "common/stage/object.h"
#include "renderer/overlay.h"
#include "renderer/part.h"

#include <ctype.h>
#include <string.h>

#define POD_SPEC "spec", "template", "spec"
#define REPELLED POD_SPEC, "affinity", "podAntiAffinity", "requiredDuringSchedulingIgnoredDuringExecution"

/* A label's name may have 63 characters and an object's 253. */
enum { HASH_LENGTH = 8, WORDS_MOST = 24, LABEL_ENDING_MOST = 51, NAME_MOST = 253 };

static jv in_use, unused; /* These have the rendered variants, by a fingerprint of all that they are made from. */

static jv label_ending(jv family, jv object)
{
    scoped jv whole = jv_string_fmt("%s.%s", text_at(family, "name"), text_at(object, "metadata", "name"));
    if (size_of(whole) <= LABEL_ENDING_MOST)
        return value_take(&whole);
    scoped jv hash = hash_text(hash_value(whole));
    return jv_string_fmt("%.*s-%.*s", LABEL_ENDING_MOST - HASH_LENGTH - 1, text_of(whole), HASH_LENGTH, text_of(hash));
}

static bool any_selects(jv selectors, jv labels)
{
    each_item (text, selectors) {
        scoped jv selector = selector_parse(text_of(text));
        if (selector_matches(selector, labels))
            return true;
    }
    return false;
}

static jv describe(jv context, jv family, jv part, jv object)
{
    jv upgrade = peek(family, "data", "upgrade"), labels = peek(object, "spec", "template", "metadata", "labels");
    const char *pool = text_at(upgrade, "keys", "pool");
    bool has_pool = daemonset_is_placed(object) && is_string(peek(object, POD_SPEC, "nodeSelector", pool));
    bool is_driver = daemonset_is_placed(object) || any_selects(peek(upgrade, "driverPods"), labels) ||
                     any_selects(peek(upgrade, "hostDriverPods"), labels);
    scoped jv ending = has_pool ? copy_at(family, "name") : label_ending(family, object);
    scoped jv origin = JV_ARRAY(jv_copy(context), jv_copy(part), overlays_version(), object_key(object));
    return object_of("key", object_key(object), "name", copy_at(object, "metadata", "name"), "selector",
                     copy_at(object, POD_SPEC, "nodeSelector"), "overlays", overlays_for_nodes(context, object),
                     "trait", copy_at(part, "trait"), "label", jv_string_fmt(VARIANT_DRIVER_KEY "%s", text_of(ending)),
                     "due", jv_string_fmt(VARIANT_DUE_PREFIX "%s", text_of(ending)), "pool",
                     has_pool ? jv_string(pool) : jv_null(), "immovable", jv_bool(is_driver && !has_pool), "context",
                     jv_copy(context), "part", jv_copy(part), "object", jv_copy(object), "origin",
                     hash_text(fingerprint_value(origin)));
}

jv bases_of(jv context, jv family, jv part)
{
    scoped jv objects = is_null(peek(part, "fault")) ? part_objects(context, part) : jv_null();
    jv bases = jv_array();
    each_item (object, objects)
        if (same_text(text_at(object, "kind"), "DaemonSet"))
            push(&bases, describe(context, family, part, object));
    return bases;
}

static void add_word(struct buffer *out, const char *word)
{
    for (; *word && out->length < WORDS_MOST; word++) {
        char letter = isalnum((unsigned char)*word) ? (char)tolower(*word) : '-';
        buffer_add(out, &letter, letter != '-' || (out->length && out->bytes[out->length - 1] != '-'));
    }
    buffer_add(out, "-", out->length && out->bytes[out->length - 1] != '-');
}

/* The id is part of names and labels in the cluster. If this gave another one, the variant's pods would be replaced. */
static jv id_of(jv base, const char *trait, jv overlays)
{
    scoped jv causes = JV_ARRAY(copy_at(base, "key"), jv_string(trait), jv_copy(overlays));
    scoped jv hash = hash_text(hash_value(causes));
    scoped_buffer words = {0};
    add_word(&words, trait);
    each_item (name, overlays)
        add_word(&words, text_of(name));
    buffer_add(&words, text_of(hash) + size_of(hash) - HASH_LENGTH, HASH_LENGTH);
    return jv_string(words.bytes);
}

/* Gives {objects: [the DaemonSet]} before any overlay, or {fault}. */
static jv plain_part(jv base, const char *trait)
{
    jv declared = peek(base, "part", "variants", trait);
    if (!*trait)
        return object_of("objects", JV_ARRAY(copy_at(base, "object")));
    if (is_object(peek(declared, "fault")))
        return object_of("fault", copy_at(declared, "fault"));
    scoped jv wanted = object_of("templates", copy_at(base, "part", "templates"), "input", copy_at(declared, "input"));
    scoped jv objects = part_objects(peek(base, "context"), wanted);
    each_item (object, objects) {
        scoped jv key = object_key(object);
        if (same(key, peek(base, "key")))
            return object_of("objects", JV_ARRAY(jv_copy(object)));
    }
    jv cause = failed(objects) ? value_message(objects)
                               : jv_string_fmt("its variant for %s has no DaemonSet %s", trait, text_at(base, "name"));
    return object_of("fault", object_of("cause", cause));
}

/* A pod that surges runs beside the one that it replaces, which is then its user's wish. */
static bool surges(jv daemonset)
{
    jv surge = peek(daemonset, "spec", "updateStrategy", "rollingUpdate", "maxSurge");
    return number_of(surge) > 0 || strpbrk(text_of(surge), "123456789");
}

/* The scheduler honours a required anti-affinity in both directions, and counts pods that are being deleted. So this
 * one term keeps a variant's pod apart from those of its base and of every other variant. */
static void repel_siblings(jv *daemonset)
{
    jv terms = copy_at(*daemonset, REPELLED);
    push(&terms, object_of("topologyKey", jv_string("kubernetes.io/hostname"), "labelSelector",
                           copy_at(*daemonset, "spec", "selector")));
    put(daemonset, terms, REPELLED);
}

static jv sibling_of(jv base, jv variant, jv patched)
{
    jv sibling = jv_copy(patched), id = peek(variant, "id");
    scoped_buffer overlays = {0};
    each_item (name, peek(variant, "overlays"))
        buffer_printf(&overlays, "%s%s", overlays.length ? "," : "", text_of(name));
    if (!surges(sibling))
        repel_siblings(&sibling);
    put(&sibling, jv_string_fmt("%s-%s", text_at(base, "name"), text_of(id)), "metadata", "name");
    put(&sibling, jv_copy(id), "metadata", "labels", VARIANT_LABEL);
    put(&sibling, jv_copy(id), "spec", "selector", "matchLabels", VARIANT_LABEL);
    put(&sibling, jv_copy(id), "spec", "template", "metadata", "labels", VARIANT_LABEL);
    put(&sibling, copy_at(base, "name"), "metadata", "annotations", VARIANT_OF_ANNOTATION);
    put(&sibling, copy_at(base, "label"), "metadata", "annotations", VARIANT_KEY_ANNOTATION);
    if (overlays.length)
        put(&sibling, jv_string(overlays.bytes), "metadata", "annotations", VARIANT_OVERLAYS_ANNOTATION);
    if (*text_at(variant, "trait"))
        put(&sibling, copy_at(variant, "trait"), "metadata", "annotations", VARIANT_TRAIT_ANNOTATION);
    if (is_string(peek(base, "pool")))
        put(&sibling, jv_string_fmt(VARIANT_POOL "%s", text_of(id)), POD_SPEC, "nodeSelector", text_at(base, "pool"));
    else
        put(&sibling, jv_copy(id), POD_SPEC, "nodeSelector", text_at(base, "label"));
    return sibling;
}

/* Gives the fault that rules this variant out whatever its settings are, or null. */
static jv obstacle(jv base, jv variant)
{
    bool too_long = size_of(peek(base, "name")) + 1 + size_of(peek(variant, "id")) > NAME_MOST;
    if (!*text_at(variant, "id") || !(too_long || true_at(base, "immovable")))
        return jv_null();
    scoped jv cause =
        jv_string_fmt("DaemonSet %s cannot differ by node, as %s", text_at(base, "name"),
                      too_long ? "its name is too long" : "it is a driver that its family does not place by pools");
    each_item (overlay, peek(base, "overlays"))
        if (has_text(peek(variant, "overlays"), text_at(overlay, "name")))
            return overlay_fault(overlay, cause);
    return object_of("cause", value_take(&cause));
}

static jv render(jv base, const char *trait, jv overlays)
{
    scoped jv id = *trait || size_of(overlays) ? id_of(base, trait, overlays) : jv_string("");
    jv variant = object_of("id", jv_copy(id), "trait", jv_string(trait), "overlays", jv_copy(overlays), "key",
                           jv_string_fmt("%s%s%s", text_at(base, "key"), size_of(id) ? "-" : "", text_of(id)));
    scoped jv name = jv_string_fmt("%s/%s", text_at(base, "part", "name"), text_of(id));
    scoped jv part = plain_part(base, trait);
    scoped jv fault = obstacle(base, variant);
    if (is_null(fault))
        fault = is_object(peek(part, "fault")) ? copy_at(part, "fault")
                                               : overlays_apply(peek(base, "context"), &part, overlays);
    if (is_object(fault)) {
        put(&variant, jv_copy(fault), "fault");
        put(&variant, object_of("name", jv_copy(name), "fault", jv_copy(fault)), "part");
        return variant;
    }
    scoped jv patched = jv_copy(peek_item(peek(part, "objects"), 0));
    put(&variant, hash_text(hash_value(peek(patched, "spec"))), "settings");
    if (size_of(id)) {
        put(&part, JV_ARRAY(sibling_of(base, variant, patched)), "objects");
        put(&part, jv_copy(name), "name");
        put(&variant, object_of("name", jv_copy(name), "rendered", value_take(&part)), "part");
    }
    return variant;
}

jv base_variant(jv base, const char *trait, jv overlays)
{
    scoped jv causes = JV_ARRAY(copy_at(base, "origin"), jv_string(trait), jv_copy(overlays));
    scoped jv hash = hash_text(fingerprint_value(causes));
    if (is_null(peek_field(in_use, hash))) {
        jv earlier = peek_field(unused, hash);
        put(&in_use, is_object(earlier) ? jv_copy(earlier) : render(base, trait, overlays), text_of(hash));
    }
    return jv_copy(peek_field(in_use, hash));
}

void bases_sweep(void)
{
    value_replace(&unused, value_take(&in_use));
}
