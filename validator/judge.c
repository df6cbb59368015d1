#include "validator/judge.h"

#include "common/base/fingerprint.h"
#include "common/program/log.h"
#include "common/stage/object.h"
#include "common/stage/stage.h"
#include "validator/order.h"
#include "validator/views.h"

static jv needed_objects(jv claim)
{
    jv objects = jv_object(), needs = peek(claim, "needs");
    each_item (key, needs) {
        jv row = table_get(table("object"), text_of(key));
        drop(&row, "metadata", "resourceVersion");
        put(&objects, row, text_of(key));
    }
    return objects;
}

/* The input of `judge`, or the error of an earlier rule. */
static jv judge_input(const struct family_state *family, const char *key, jv resource)
{
    if (is_string(peek(family->claim_errors, key)))
        return fail("%s", text_at(family->claim_errors, key));
    scoped jv views = failed(family->facts) ? jv_copy(family->facts) : views_of(&family->views, key);
    if (failed(views))
        return value_take(&views);
    jv claim = peek(family->claims.by_key, key);
    return object_of("resource", object_intent(resource), "claim", jv_copy(claim), "facts", jv_copy(family->facts),
                     "views", value_take(&views), "objects", needed_objects(claim), "family", jv_copy(family->row));
}

static jv refusal(jv error)
{
    jv fault = object_of("cause", value_message(error), "internal", jv_true());
    return object_of("accepted", jv_false(), "faults", JV_ARRAY(fault));
}

static void log_new_faults(const char *key, jv resource, jv verdict)
{
    scoped jv before = table_get(table("verdict"), key);
    jv faults = true_at(verdict, "accepted") ? jv_null() : peek(verdict, "faults");
    const char *source = text_at(resource, "source");
    if (same(faults, peek(before, "faults")))
        return;
    each_item (fault, faults) {
        scoped jv text = fault_text(fault);
        log_line("%s%s%s: %s (what is deployed keeps running)", source, *source ? ": " : "", key, text_of(text));
        stage_refuse();
    }
}

void judge_resource(struct family_state *family, const char *key)
{
    scoped jv resource = is_null(peek(family->claims.by_key, key)) ? jv_null() : table_get(table("object"), key);
    if (is_null(resource)) {
        if (!is_null(peek(family->judged, key)))
            table_put(table("verdict"), key, jv_null());
        drop(&family->judged, key);
        drop(&family->nodeless, key);
        order_forget(key);
        return;
    }
    scoped jv input = judge_input(family, key, resource);
    scoped jv out_of_order = order_fault(key, resource, family->row);
    /* No rule reads `waits`. It is there so that the fingerprint changes when the wait ends. */
    if (!failed(input) && !is_null(out_of_order))
        put(&input, jv_copy(out_of_order), "waits");
    scoped jv fingerprint = failed(input) ? jv_false() : hash_text(fingerprint_value(input));
    if (!failed(input) && same(fingerprint, peek(family->judged, key)))
        return;
    put(&family->judged, value_take(&fingerprint), key);
    scoped jv verdict = failed(input) ? jv_copy(input) : family_rule(family, "judge", input);
    if (failed(verdict))
        value_replace(&verdict, refusal(verdict));
    put(&family->nodeless, copy_at(verdict, "ignoresNodes"), key);
    if (is_object(verdict)) {
        drop(&verdict, "ignoresNodes");
        if (!is_null(out_of_order))
            order_refuse(&verdict, out_of_order);
        put(&verdict, jv_string(family->name), "family");
        put(&verdict, copy_at(resource, "metadata", "uid"), "uid");
        put(&verdict, copy_at(resource, "metadata", "generation"), "generation");
        put(&verdict, jv_bool(object_paused(resource)), "paused");
        log_new_faults(key, resource, verdict);
    }
    table_put(table("verdict"), key, is_object(verdict) ? verdict : jv_null());
}
