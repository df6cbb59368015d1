#include "renderer/tidy.h"

/* Whether the field can be left out. An empty map can be left out only under the listed keys, because elsewhere it has
 * a meaning, as in `emptyDir: {}`. */
static bool means_nothing(const char *key, jv value)
{
    static const char droppable[] =
        "labels annotations nodeSelector resources limits requests data affinity lifecycle securityContext";
    return is_null(value) ||
           (size_of(value) == 0 && (is_array(value) || (is_object(value) && is_among(key, droppable))));
}

/* The key by which server-side apply tells the items of that list apart. It is null if the item lacks it. */
static jv merge_key_of(const char *list, jv item)
{
    if (!same_text(list, "ports"))
        return copy_at(item, "name");
    double port = number_at(item, "containerPort") + number_at(item, "port");
    const char *protocol = *text_at(item, "protocol") ? text_at(item, "protocol") : "TCP";
    return port > 0 ? jv_string_fmt("%.0f/%s", port, protocol) : jv_null();
}

/* Of the items with one key, the last is kept, at the position of the first. */
static jv without_repeats(const char *list, jv items)
{
    scoped jv places = jv_object();
    jv distinct = jv_array();
    each_item (item, items) {
        scoped jv key = merge_key_of(list, item);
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
            value_replace(&value, without_repeats(text_of(key), value));
        if (!means_nothing(text_of(key), value))
            fields = jv_object_set(fields, jv_copy(key), value_take(&value));
    }
    return fields;
}
