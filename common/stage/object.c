#include "common/stage/object.h"

#include "common/base/loop.h"
#include "common/stage/table.h"

#include <string.h>
#include <time.h>

jv object_key(jv object)
{
    const char *namespace_name = text_at(object, "metadata", "namespace");
    return jv_string_fmt("%s/%s%s%s", text_at(object, "kind"), namespace_name, *namespace_name ? "/" : "",
                         text_at(object, "metadata", "name"));
}

jv key_parts(const char *key)
{
    scoped jv words = jv_string_split(jv_string(key), jv_string("/"));
    jv parts = object_of("kind", jv_copy(peek_item(words, 0)), "name", jv_copy(peek_item(words, size_of(words) - 1)));
    if (size_of(words) > 2)
        put(&parts, jv_copy(peek_item(words, 1)), "namespace");
    return parts;
}

jv object_controller(jv object)
{
    jv owners = peek(object, "metadata", "ownerReferences");
    each_item (owner, owners) {
        if (true_at(owner, "controller"))
            return owner;
    }
    return jv_null();
}

bool object_paused(jv object)
{
    jv mark = peek(object, "metadata", "annotations", PAUSE_ANNOTATION);
    return !is_null(mark) && !same_text(text_of(mark), "false");
}

jv object_namespaced_owner(jv object, jv reference)
{
    return jv_string_fmt("%s/%s/%s", text_at(reference, "kind"), text_at(object, "metadata", "namespace"),
                         text_at(reference, "name"));
}

jv object_intent(jv row)
{
    jv intent = jv_copy(row);
    drop(&intent, "status");
    drop(&intent, "metadata", "resourceVersion");
    return intent;
}

bool labels_hold(jv labels, jv wanted)
{
    each_field (key, value, wanted) {
        if (!same(peek_field(labels, key), value))
            return false;
    }
    return true;
}

double unix_time(const char *timestamp)
{
    struct tm parts = {0};
    return strptime(timestamp, "%Y-%m-%dT%H:%M:%S", &parts) ? (double)timegm(&parts) : 0;
}

jv timestamp_of(double seconds)
{
    struct tm parts = {0};
    char text[sizeof "-2147483648-12-31T23:59:59Z"] = "";
    if (gmtime_r(&(time_t){(time_t)seconds}, &parts))
        (void)strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return jv_string(text);
}

jv merge_patch(jv base, jv patch)
{
    if (!is_object(patch))
        return jv_copy(patch);
    jv merged = is_object(base) ? jv_copy(base) : jv_object();
    each_field (key, value, patch) {
        if (is_null(value))
            merged = jv_object_delete(merged, jv_copy(key));
        else
            merged = jv_object_set(merged, jv_copy(key), merge_patch(peek_field(base, key), value));
    }
    return merged;
}

jv served_kinds(void)
{
    jv served = jv_object();
    each_row (scope, table("synced")) {
        struct span row = strchr(scope->key, '/') ? (struct span){0} : table_text(table("synced"), scope->key);
        if (span_is(json_field(row, "served"), "true"))
            put(&served, json_at(row, "apiVersion"), scope->key);
    }
    return served;
}

bool family_may_write(const char *family)
{
    scoped jv own = table_get(table("family"), family);
    if (is_string(peek(own, "leaseOf")))
        family = text_at(own, "leaseOf");
    scoped jv settings = table_get(table("family"), family);
    if (is_null(peek(settings, "lease")))
        return is_object(settings);
    scoped jv lease = table_get(table("lease"), family);
    return true_at(lease, "held") && steady_now() < number_at(lease, "until");
}

jv fault_text(jv fault)
{
    const char *field = text_at(fault, "field"), *fix = text_at(fault, "fix");
    return jv_string_fmt("%s%s%s%s%s", field, *field ? ": " : "", text_at(fault, "cause"), *fix ? "; " : "", fix);
}
