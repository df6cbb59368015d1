#include "cli/lib/saved-fleet.h"

#include "common/stage/object.h"

#include <string.h>

#define API_GROUP "fleet.rigger/"
#define API_VERSION API_GROUP "v1alpha1"
#define HOSTNAME_LABEL "kubernetes.io/hostname"

jv saved_fleet_new(void)
{
    return object_of("apiVersion", jv_string(API_VERSION), "kind", jv_string("Snapshot"));
}

bool saved_fleet_is(jv document)
{
    return starts_with(text_at(document, "apiVersion"), API_GROUP) && same_text(text_at(document, "kind"), "Snapshot");
}

/* Returns the fields that two objects agree on, at any depth. */
static jv in_common(jv left, jv right)
{
    jv common = jv_object();
    each_field (key, value, left) {
        jv other = peek_field(right, key);
        scoped jv inner = is_object(value) && is_object(other) ? in_common(value, other) : jv_null();
        if (same(value, other) || size_of(inner) > 0)
            put(&common, jv_copy(size_of(inner) > 0 ? inner : value), text_of(key));
    }
    return common;
}

static jv beyond(jv value, jv shared)
{
    jv rest = jv_object();
    each_field (key, item, value) {
        jv known = peek_field(shared, key);
        if (!same(item, known))
            put(&rest, is_object(known) ? beyond(item, known) : jv_copy(item), text_of(key));
    }
    return rest;
}

/* Returns {shared, members} for a map of objects. */
static jv factored(jv members)
{
    scoped jv shared = jv_null();
    each_field (key, member, members)
        value_replace(&shared, is_null(shared) ? jv_copy(member) : in_common(shared, member));
    jv rest = jv_object();
    each_field (key, member, members)
        put(&rest, beyond(member, shared), text_of(key));
    return object_of("shared", is_null(shared) ? jv_object() : value_take(&shared), "members", rest);
}

static jv packed(jv groups)
{
    scoped jv inner = jv_object();
    scoped jv shares = jv_object();
    each_field (name, members, groups) {
        put(&inner, factored(members), text_of(name));
        put(&shares, copy_at(inner, text_of(name), "shared"), text_of(name));
    }
    scoped jv outer = factored(shares);
    scoped jv names = sorted_keys(groups);
    jv list = jv_array();
    each_item (name, names)
        push(&list, object_of("shared", copy_at(outer, "members", text_of(name)), "members",
                              copy_at(inner, text_of(name), "members")));
    return object_of("shared", copy_at(outer, "shared"), "groups", list);
}

static jv unpacked(jv section)
{
    jv all = jv_object();
    each_item (group, peek(section, "groups")) {
        scoped jv shared = merge_patch(peek(section, "shared"), peek(group, "shared"));
        each_field (key, member, peek(group, "members"))
            put(&all, is_object(member) ? merge_patch(shared, member) : jv_copy(shared), text_of(key));
    }
    return all;
}

void saved_fleet_put_nodes(jv *document, jv groups)
{
    scoped jv shorter = jv_object();
    each_field (group, nodes, groups) {
        jv members = jv_object();
        each_field (name, node, nodes) {
            jv member = jv_copy(node);
            if (same(peek(node, "labels", HOSTNAME_LABEL), name))
                drop(&member, "labels", HOSTNAME_LABEL);
            put(&members, member, text_of(name));
        }
        put(&shorter, members, text_of(group));
    }
    put(document, packed(shorter), "nodes");
}

void saved_fleet_put_pods(jv *document, jv groups)
{
    put(document, packed(groups), "pods");
    /* The keys are written in order, so this one is last, and a file that was cut short lacks it. */
    put(document, jv_true(), "whole");
}

jv saved_fleet_nodes(jv document)
{
    if (!same_text(text_at(document, "apiVersion"), API_VERSION))
        return fail("it has the version %s, and this rigger reads " API_VERSION, text_at(document, "apiVersion"));
    if (!true_at(document, "whole"))
        return fail("it is cut short; take it again with `rigger snapshot`");
    scoped jv nodes = unpacked(peek(document, "nodes"));
    jv complete = jv_object();
    each_field (name, member, nodes) {
        jv node = jv_copy(member);
        if (is_null(peek(node, "labels", HOSTNAME_LABEL)))
            put(&node, jv_copy(name), "labels", HOSTNAME_LABEL);
        put(&complete, node, text_of(name));
    }
    return complete;
}

jv saved_fleet_pods(jv document)
{
    scoped jv pods = unpacked(peek(document, "pods"));
    jv rows = jv_object();
    each_field (key, member, pods) {
        const char *slash = strchr(text_of(key), '/');
        if (!slash)
            continue;
        jv row = jv_copy(member);
        put(&row, jv_string_sized(text_of(key), (int)(slash - text_of(key))), "namespace");
        put(&row, jv_string(slash + 1), "name");
        put(&row, jv_copy(key), "uid");
        if (is_object(peek(row, "owner")))
            put(&row, jv_string_fmt("%s/%s", text_at(row, "namespace"), text_at(row, "owner", "name")), "owner", "uid");
        put(&rows, row, text_of(key));
    }
    return rows;
}

bool saved_fleet_has_device(jv placement)
{
    return is_object(peek(placement, "assignment")) || is_string(peek(placement, "upgrade")) ||
           size_of(peek(placement, "gauges")) > 0 || is_object(peek(placement, "member"));
}
