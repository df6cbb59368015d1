#include "renderer/tidy.h"

/* Others, such as `emptyDir: {}` or `selector: {}`, do mean something. */
static bool means_nothing(const char *key, jv value)
{
    static const char hollow[] =
        "labels annotations nodeSelector resources limits requests data affinity lifecycle securityContext";
    return is_null(value) || (size_of(value) == 0 && (is_array(value) || (is_object(value) && is_among(key, hollow))));
}

/* What server-side apply tells the items of that list apart by; null if the item lacks it. */
static jv key_in(const char *list, jv item)
{
    if (!same_text(list, "ports"))
        return copy_at(item, "name");
    double port = number_at(item, "containerPort") + number_at(item, "port");
    const char *protocol = *text_at(item, "protocol") ? text_at(item, "protocol") : "TCP";
    return port > 0 ? jv_string_fmt("%.0f/%s", port, protocol) : jv_null();
}

/* The last value, in the first place. */
static jv merged(const char *list, jv items)
{
    scoped jv places = jv_object();
    jv distinct = jv_array();
    each_item (item, items) {
        scoped jv key = key_in(list, item);
        jv known = is_string(key) ? peek(places, text_of(key)) : jv_null();
        int place = is_number(known) ? (int)number_of(known) : size_of(distinct);
        if (is_string(key))
            put(&places, jv_number(place), text_of(key));
        distinct = jv_array_set(distinct, place, jv_copy(item));
    }
    return distinct;
}

jv tidy(jv object)
{
    if (is_array(object)) {
        jv items = jv_array();
        each_item (item, object)
            push(&items, tidy(item));
        return items;
    }
    if (!is_object(object))
        return jv_copy(object);
    jv fields = jv_object();
    each_field (key, raw, object) {
        scoped jv value = tidy(raw);
        if (is_array(value) && is_among(text_of(key), "env imagePullSecrets ports"))
            value_replace(&value, merged(text_of(key), value));
        if (!means_nothing(text_of(key), value))
            fields = jv_object_set(fields, jv_copy(key), value_take(&value));
    }
    return fields;
}
