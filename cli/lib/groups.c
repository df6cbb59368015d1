#include "cli/lib/groups.h"

#include <stdlib.h>

struct host {
    uint64_t likeness; /* of its pods, in any order */
    jv pods;           /* their keys */
};

static void add_span(struct buffer *out, struct span text)
{
    buffer_add(out, text.at, text.length);
    buffer_add_text(out, "\n");
}

static uint64_t pod_likeness(struct span pod)
{
    scoped_buffer state = {0};
    struct span field;
    struct span value;
    while (json_next(&pod, &field, &value)) {
        if (span_is(field, "owner") || span_is(field, "ready") || span_is(field, "deleting") ||
            span_is(field, "unbound") || span_is(field, "phase"))
            add_span(&state, value);
        else if (span_is(field, "restarts"))
            add_span(&state, field);
        else if (span_is(field, "labels"))
            add_span(&state, json_field(value, "controller-revision-hash"));
        else if (span_is(field, "trouble"))
            add_span(&state, json_field(value, "reason"));
    }
    return hash_bytes(state.bytes, state.length);
}

/* Users' own pods show only through the node's step. */
static bool is_operand(struct span pod)
{
    struct span owner = json_field(pod, "owner");
    return owner.at ? span_is(json_field(owner, "kind"), "\"DaemonSet\"") : !json_field(pod, "resources").at;
}

static void find_hosts(const struct snapshot *tables, struct map *hosts)
{
    each_entry (entry, snapshot_rows(tables, "pod")) {
        struct span pod = snapshot_text(tables, "pod", entry->key);
        if (!is_operand(pod))
            continue;
        scoped jv node = json_at(pod, "node");
        struct entry *found = map_add(hosts, text_of(node));
        if (!found->value)
            found->value = allocate(sizeof(struct host));
        struct host *host = found->value;
        host->likeness += pod_likeness(pod);
        push(&host->pods, jv_string(entry->key));
    }
}

static void free_host(void *host)
{
    jv_free(((struct host *)host)->pods);
    free(host);
}

static jv node_likeness(const struct snapshot *tables, const char *name, const struct host *host)
{
    static const char *const FIELDS[] = {"class", "notReady", "unschedulable", "taints", "labels", NULL};
    scoped_buffer state = {0};
    struct span node = snapshot_text(tables, "node", name);
    for (const char *const *field = FIELDS; *field; field++)
        add_span(&state, json_field(node, *field));
    add_span(&state, json_field(json_field(snapshot_text(tables, "step", name), "waits"), "for"));
    return hash_text(hash_bytes(state.bytes, state.length) + (host ? host->likeness : 0));
}

static jv sample(const struct snapshot *tables, jv names, const struct map *hosts)
{
    const char *name = text_of(peek_item(names, 0));
    const struct host *host = map_get(hosts, name);
    jv pods = jv_array();
    each_item (key, host ? host->pods : jv_null())
        push(&pods, snapshot_get(tables, "pod", text_of(key)));
    return object_of("names", jv_copy(names), "name", jv_string(name), "node", snapshot_get(tables, "node", name),
                     "pods", pods, "step", snapshot_get(tables, "step", name));
}

jv groups_of(const struct snapshot *tables, const char *only)
{
    struct map hosts = {0};
    struct map members = {0}; /* a likeness to the array of its nodes' names */
    find_hosts(tables, &hosts);
    scoped jv names = only ? JV_ARRAY(jv_string(only)) : map_sorted_keys(snapshot_rows(tables, "node"));
    each_item (name, names) {
        scoped jv likeness = node_likeness(tables, text_of(name), map_get(&hosts, text_of(name)));
        struct entry *group = map_add(&members, text_of(likeness));
        if (!group->value)
            group->value = allocate(sizeof(jv));
        push(group->value, jv_copy(name));
    }
    jv groups = jv_array();
    each_entry (group, &members) {
        scoped jv alike = *(jv *)group->value;
        push(&groups, sample(tables, alike, &hosts));
    }
    map_clear(&members, free);
    map_clear(&hosts, free_host);
    return groups;
}

jv ready_images(const struct snapshot *tables)
{
    jv images = jv_object();
    each_entry (entry, snapshot_rows(tables, "pod")) {
        struct span pod = snapshot_text(tables, "pod", entry->key);
        if (!span_is(json_field(pod, "ready"), "true"))
            continue;
        scoped jv owner = json_at(json_field(pod, "owner"), "uid");
        scoped jv image = json_at(pod, "image");
        if (is_null(peek(images, text_of(owner), text_of(image))))
            put(&images, jv_true(), text_of(owner), text_of(image));
    }
    return images;
}
