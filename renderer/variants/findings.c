#include "renderer/variants/findings.h"

#include "common/base/buffer.h"
#include "renderer/overlay.h"
#include "renderer/variants/deployed.h"

jv overlay_identity(jv overlay)
{
    return jv_string_fmt("%s/%s", text_at(overlay, "namespace"), text_at(overlay, "name"));
}

static jv spared_warning(jv base)
{
    return object_of("code", jv_string("variant-due"), "cause",
                     jv_string_fmt("DaemonSet %s is not made for the %s of the nodes with the label %s, which keep its "
                                   "pod for as long as that works",
                                   text_at(base, "name"), text_at(base, "trait"), text_at(base, "due")),
                     "fix", jv_string("delete that pod when its node is free, and the node gets a variant of its own"));
}

void findings_add_choice(jv *findings, jv base, const struct choice *choice)
{
    if (*text_at(choice->variant, "id"))
        put(findings, copy_at(choice->variant, "part"), "parts", text_at(choice->variant, "key"));
    if (choice->spared)
        put(findings, spared_warning(base), "warnings", text_at(base, "key"));
}

void findings_add_split(jv *findings, jv base)
{
    put(findings, copy_at(base, "label"), "split", text_at(base, "part", "name"), text_at(base, "name"));
}

void findings_add_fact(jv *findings, const char *daemonset, const char *fact)
{
    put(findings, jv_true(), "facts", daemonset, fact);
}

/* Consumes `item`. */
static void add_to(jv *plan, const char *list, jv item)
{
    jv items = copy_at(*plan, list);
    push(&items, item);
    put(plan, items, list);
}

static void add_sorted(jv *plan, const char *list, jv by_key)
{
    scoped jv keys = sorted_keys(by_key);
    each_item (key, keys)
        add_to(plan, list, jv_copy(peek_field(by_key, key)));
}

static void split_parts(jv *plan, jv split)
{
    jv parts = jv_array();
    each_item (item, peek(*plan, "parts")) {
        jv part = jv_copy(item);
        /* Its variants have no bearing on the part itself, which need not be rendered again when they change. */
        drop(&part, "variants");
        if (is_object(peek(split, text_at(item, "name"))))
            put(&part, copy_at(split, text_at(item, "name")), "split");
        push(&parts, part);
    }
    put(plan, parts, "parts");
}

static bool is_among_bases(jv bases, jv key)
{
    each_item (base, bases)
        if (same(peek(base, "key"), key))
            return true;
    return false;
}

/* A variant that is no longer rendered is removed when its last node has left it. One that is no driver is also
 * removed when its base is. */
static void retire(jv *plan, const struct census *census, jv bases, jv variant)
{
    jv key = peek(variant, "key"), base = peek(variant, "base");
    scoped jv policy = copy_at(*plan, "remove", text_of(base));
    if (!true_at(census->occupied, text_at(variant, "id")))
        put(plan, jv_string("Background"), "remove", text_of(key));
    else if (true_at(variant, "driver") || is_among_bases(bases, base) || has_text(peek(*plan, "keep"), text_of(base)))
        add_to(plan, "keep", jv_copy(key));
    else if (is_string(policy))
        put(plan, value_take(&policy), "remove", text_of(key));
}

static jv unmatched_warning(jv overlay)
{
    scoped_buffer labels = {0};
    scoped jv keys = sorted_keys(peek(overlay, "nodes"));
    each_item (key, keys)
        buffer_printf(&labels, "%s%s=%s", labels.length ? "," : "", text_of(key),
                      text_at(overlay, "nodes", text_of(key)));
    scoped jv cause = jv_string_fmt("select.nodes: no node that runs what it selects has the labels %s, so it changes "
                                    "nothing",
                                    labels.bytes);
    jv warning = overlay_fault(overlay, cause);
    put(&warning, jv_string("no-nodes"), "code");
    return warning;
}

/* An overlay that selects no node makes no variant, so nothing else would tell of it, or of its fault. */
static void add_unmatched(jv *plan, const struct census *census, jv bases)
{
    scoped jv warnings = jv_object();
    each_item (base, bases) {
        each_item (overlay, peek(base, "overlays")) {
            scoped jv identity = overlay_identity(overlay);
            if (is_null(peek(overlay, "nodes")) || true_at(census->matched, text_of(identity)))
                continue;
            put(&warnings, is_object(peek(overlay, "fault")) ? copy_at(overlay, "fault") : unmatched_warning(overlay),
                text_of(identity));
        }
    }
    add_sorted(plan, "warnings", warnings);
}

jv findings_applied(jv findings, const struct census *census, jv plan, jv bases, jv uid)
{
    jv result = jv_copy(plan);
    split_parts(&result, peek(findings, "split"));
    add_sorted(&result, "parts", peek(findings, "parts"));
    add_sorted(&result, "warnings", peek(findings, "warnings"));
    add_unmatched(&result, census, bases);
    for (size_t i = 0; is_object(deployed_variant_of(uid, i)); i++) {
        jv variant = deployed_variant_of(uid, i);
        if (is_null(peek(findings, "parts", text_at(variant, "key"))))
            retire(&result, census, bases, variant);
    }
    each_field (key, facts, peek(findings, "facts"))
        if (true_at(facts, "shared"))
            put(&result, object_of("expected", copy_at(facts, "expected"), "awaited", copy_at(facts, "awaited")),
                "variants", text_of(key));
    return result;
}
