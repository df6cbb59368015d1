#include "cli/lib/access.h"

#include "common/stage/object.h"

#include <string.h>

static bool is_companion(jv family)
{
    return is_object(peek(family, "hosts"));
}

/* Without a companion's resources, its hosts are judged as if there were none, and the answer says so. */
static bool is_essential(const char *kind, jv family)
{
    return !is_companion(family) && (is_among(kind, "Node Pod DaemonSet ControllerRevision ConfigMap") ||
                                     has_text(peek(family, "resources"), kind));
}

static jv lacking(const char *kind, jv row)
{
    const char *version = text_at(row, "apiVersion");
    int group = strchr(version, '/') ? (int)strcspn(version, "/") : 0;
    if (!strcasestr(text_at(row, "error"), "forbidden"))
        return jv_string_fmt("%s objects: %s", kind, text_at(row, "error"));
    return jv_string_fmt("%s objects: no permission to list %s%s%.*s", kind, text_at(row, "resource"), group ? "." : "",
                         group, version);
}

/* A kind counts as listed if any family could list it in its namespace. Then only `waiting` tells of the failure. */
static bool waits_for_an_excused_kind(jv family, jv scopes)
{
    each_field (scope, row, scopes) {
        if (same(peek(row, "error"), peek(family, "waiting")))
            return true;
    }
    return false;
}

/* Returns a sentence on what a family that is not synced cannot do without, or null if it can go on. */
static jv essentials_lacking(jv family, jv scopes, jv blind)
{
    if (!waits_for_an_excused_kind(family, scopes))
        return jv_string_fmt("the family %s: %s", text_at(family, "name"), text_at(family, "waiting"));
    scoped_buffer text = {0};
    scoped jv kinds = sorted_keys(blind);
    each_item (kind, kinds) {
        if (is_essential(text_of(kind), family))
            buffer_printf(&text, "%s%s", text.length ? "; " : "", text_at(blind, text_of(kind)));
    }
    return text.length ? jv_string(text.bytes) : jv_null();
}

jv access_excuse(struct snapshot *seen, jv *blind)
{
    scoped jv scopes = snapshot_table(seen, "synced");
    each_field (scope, row, scopes) {
        if (!*text_at(row, "error") || strchr(text_of(scope), '/'))
            continue;
        put(blind, lacking(text_of(scope), row), text_of(scope));
        scoped jv listed = jv_copy(row);
        drop(&listed, "error");
        put(&listed, jv_true(), "served");
        snapshot_put(seen, "synced", text_of(scope), listed);
    }
    scoped jv families = snapshot_table(seen, "family");
    scoped jv obstacle = jv_null();
    bool any = false;
    each_field (name, family, families) {
        scoped jv missing = true_at(family, "synced") ? jv_null() : essentials_lacking(family, scopes, *blind);
        if (!is_null(missing)) {
            if (!waits_for_an_excused_kind(family, scopes))
                put(blind, jv_copy(missing), text_of(name));
            value_replace(&obstacle, value_take(&missing));
            continue;
        }
        any |= !is_companion(family);
        if (size_of(*blind) > 0) {
            scoped jv excused = jv_copy(family);
            put(&excused, jv_true(), "synced");
            snapshot_put(seen, "family", text_of(name), excused);
        }
    }
    return any || is_null(obstacle) ? jv_null() : fail("cannot answer without %s", text_of(obstacle));
}

bool access_assume_needs(struct snapshot *seen, const struct snapshot *judged, jv blind, jv *assumed)
{
    bool any = false;
    scoped jv verdicts = size_of(blind) > 0 ? snapshot_table(judged, "verdict") : jv_null();
    each_field (resource, verdict, verdicts) {
        each_item (key, peek(verdict, "needs")) {
            scoped jv metadata = key_parts(text_of(key));
            scoped jv kind = copy_at(metadata, "kind");
            if (is_null(peek(blind, text_of(kind))) || snapshot_text(seen, "object", text_of(key)).at)
                continue;
            drop(&metadata, "kind");
            scoped jv row = object_of("kind", value_take(&kind), "metadata", value_take(&metadata));
            snapshot_put(seen, "object", text_of(key), row);
            push(assumed, jv_copy(key));
            any = true;
        }
    }
    return any;
}
