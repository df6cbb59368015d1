/* The URL paths of objects. A user's text stays one segment, or one value of a query. */
#include "common/api/api.h"
#include "common/stage/object.h"
#include "common/stage/table.h"
#include <ctype.h>
#include <string.h>

static void add_escaped(struct buffer *out, const char *text)
{
    bool only_dots = text[strspn(text, ".")] == '\0';
    for (; *text; text++) {
        if (!only_dots && (isalnum((unsigned char)*text) || strchr("-._~", *text)))
            buffer_add(out, text, 1);
        else
            buffer_printf(out, "%%%02X", (unsigned char)*text);
    }
}

static void add_segment(struct buffer *path, const char *text)
{
    if (!text || !*text)
        return;
    buffer_add_text(path, "/");
    add_escaped(path, text);
}

jv api_escape(const char *text)
{
    scoped_buffer escaped = {0};
    add_escaped(&escaped, text);
    return jv_string(escaped.bytes ? escaped.bytes : "");
}

jv api_path(jv kind, const char *namespace_name, const char *name, const char *subresource)
{
    scoped jv parts = jv_string_split(jv_string(text_at(kind, "apiVersion")), jv_string("/"));
    scoped_buffer path = {0};
    buffer_add_text(&path, size_of(parts) > 1 ? "/apis" : "/api");
    each_item (part, parts)
        add_segment(&path, text_of(part));
    if (true_at(kind, "namespaced") && namespace_name && *namespace_name) {
        add_segment(&path, "namespaces");
        add_segment(&path, namespace_name);
    }
    add_segment(&path, text_at(kind, "resource"));
    add_segment(&path, name);
    add_segment(&path, subresource);
    return jv_string(path.bytes);
}

jv api_namespaced_path(const char *api_version, const char *resource, const char *namespace_name, const char *name)
{
    scoped jv kind =
        object_of("apiVersion", jv_string(api_version), "resource", jv_string(resource), "namespaced", jv_true());
    return api_path(kind, namespace_name, name, NULL);
}

jv api_path_of(const char *key, const char *subresource)
{
    scoped jv parts = key_parts(key);
    scoped jv kind = table_get(table("synced"), text_at(parts, "kind"));
    if (!true_at(kind, "served"))
        return fail("the cluster does not serve %s", text_at(parts, "kind"));
    if (!*text_at(parts, "name"))
        return fail("%s names no object", key);
    return api_path(kind, text_at(parts, "namespace"), text_at(parts, "name"), subresource);
}
