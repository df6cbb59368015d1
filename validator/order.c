#include "validator/order.h"

#include "common/stage/table.h"

#define REASON "AwaitingObject"

static jv awaited; /* This maps the key of each resource that waits to the key of the object that it waits for. */

static bool has_passed(jv resource)
{
    bool reported = false;
    each_item (condition, peek(resource, "status", "conditions")) {
        if (same_text(text_at(condition, "reason"), REASON))
            return false;
        reported |= same(peek(condition, "observedGeneration"), peek(resource, "metadata", "generation"));
    }
    return reported;
}

void order_forget(const char *key)
{
    drop(&awaited, key);
}

jv order_fault(const char *key, jv resource, jv family)
{
    const char *list = text_at(resource, "metadata", "annotations", "rigger/after");
    bool is_deleted = !is_null(peek(resource, "metadata", "deletionTimestamp"));
    order_forget(key);
    /* Files arrive all at once. A deletion raises the generation, and a refusal of it would keep the finalizer on. */
    if (!*list || true_at(family, "offline") || is_deleted || has_passed(resource))
        return jv_null();
    scoped jv items = jv_string_split(jv_string(list), jv_string(","));
    each_item (item, items) {
        scoped jv sides = jv_string_split(jv_copy(item), jv_string("="));
        const char *other = text_of(peek_item(sides, 0));
        scoped jv row = table_get(table("object"), other);
        if (is_object(row) && same(peek(row, "metadata", "annotations", "rigger/mark"), peek_item(sides, 1)))
            continue;
        put(&awaited, jv_string(other), key);
        return object_of("cause",
                         jv_string_fmt("this edit waits for %.300s, which was to be applied with it and %s", other,
                                       is_object(row) ? "is still of another release" : "is not there"),
                         "fix", jv_string("apply the release again, or remove the annotation rigger/after"));
    }
    return jv_null();
}

void order_refuse(jv *verdict, jv fault)
{
    jv faults = JV_ARRAY(jv_copy(fault));
    each_item (own, peek(*verdict, "faults"))
        push(&faults, jv_copy(own));
    put(verdict, faults, "faults");
    put(verdict, jv_false(), "accepted");
    put(verdict, jv_string(REASON), "reason");
}

void order_mark_due(jv claims, struct map *due)
{
    each_field (key, other, awaited) {
        if (!is_null(peek_field(claims, key)) && table_changed(table("object"), text_of(other)))
            map_add(due, text_of(key));
    }
}
