#include "cli/lib/groups.h"

#include "common/format/pod-state.h"

#include <stdlib.h>
#include <string.h>

/* Only its Events say why a pod has not started. So many nodes with such a pod are each looked at on their own. */
enum { UNEXPLAINED_MOST = 20 };

/* This sums up the operands' pods on one node. */
struct host {
    uint64_t likeness; /* This is a hash of the states of its pods, in any order. */
    jv pods;           /* These are their keys. */
    bool unexplained;
};

static struct host *host_named(struct map *hosts, const char *name)
{
    struct entry *entry = map_add(hosts, name);
    if (!entry->value)
        entry->value = allocate(sizeof(struct host));
    return entry->value;
}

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
            span_is(field, "unbound") || span_is(field, "phase") || span_is(field, "image"))
            add_span(&state, value);
        else if (span_is(field, "restarts") || span_is(field, "rebooted"))
            add_span(&state, field);
        else if (span_is(field, "labels"))
            add_span(&state, json_field(value, "controller-revision-hash"));
        if (span_is(field, "trouble")) {
            add_span(&state, json_field(value, "container"));
            add_span(&state, json_field(value, "reason"));
        }
    }
    return hash_bytes(state.bytes, state.length);
}

/* Users' own pods show only through the node's step. */
static bool is_operand(struct span pod)
{
    struct span owner = json_field(pod, "owner");
    return owner.at ? span_is(json_field(owner, "kind"), "\"DaemonSet\"") : !json_field(pod, "resources").at;
}

static bool is_unexplained(struct span pod)
{
    scoped jv row = span_is(json_field(pod, "ready"), "true") ? jv_null() : json_value(pod);
    return is_among(pod_state(row), "setup reboot");
}

static void find_hosts(const struct snapshot *tables, struct map *hosts)
{
    each_entry (entry, snapshot_rows(tables, "pod")) {
        struct span pod = snapshot_text(tables, "pod", entry->key);
        if (!is_operand(pod))
            continue;
        scoped jv node = json_at(pod, "node");
        struct host *host = host_named(hosts, text_of(node));
        host->likeness += pod_likeness(pod);
        host->unexplained |= is_unexplained(pod);
        push(&host->pods, jv_string(entry->key));
    }
}

static void free_host(void *host)
{
    jv_free(((struct host *)host)->pods);
    free(host);
}

/* Nodes with the same signals are alike, whatever the messages say and whenever they came. */
static void add_health(struct buffer *state, const struct snapshot *tables, const char *name)
{
    scoped jv health = snapshot_get(tables, "health", name);
    each_item (signal, peek(health, "signals"))
        buffer_printf(state, "%s %s %d %.0f\n", text_at(signal, "name"), text_at(signal, "action"),
                      true_at(signal, "expected"), number_at(signal, "for"));
    jv repair = peek(health, "repair");
    buffer_printf(state, "%s %s %s %s\n", text_at(repair, "policy"), text_at(repair, "state"),
                  text_at(repair, "action"), text_at(repair, "waits", "for"));
}

static jv node_likeness(const struct snapshot *tables, const char *name, const struct host *host, bool alone)
{
    static const char *const FIELDS[] = {"class", "notReady", "unschedulable", "taints", "labels", "devices", NULL};
    scoped_buffer state = {0};
    struct span node = snapshot_text(tables, "node", name);
    for (const char *const *field = FIELDS; *field; field++)
        add_span(&state, json_field(node, *field));
    scoped jv step = snapshot_get(tables, "step", name);
    buffer_printf(&state, "%s %s\n", text_at(step, "family"), text_at(step, "waits", "for"));
    each_item (other, peek(step, "others"))
        buffer_printf(&state, "%s %s\n", text_at(other, "family"), text_at(other, "waits", "for"));
    add_health(&state, tables, name);
    buffer_add_text(&state, alone ? name : "");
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
                     "pods", pods, "step", snapshot_get(tables, "step", name), "health",
                     snapshot_get(tables, "health", name));
}

jv groups_of(const struct snapshot *tables, const char *only)
{
    struct map hosts = {0};
    struct map members = {0}; /* This maps a likeness to the array of its nodes' names. */
    find_hosts(tables, &hosts);
    scoped jv names = only ? JV_ARRAY(jv_string(only)) : map_sorted_keys(snapshot_rows(tables, "node"));
    int unexplained = 0;
    each_item (name, names) {
        const struct host *host = map_get(&hosts, text_of(name));
        bool alone = host && host->unexplained && unexplained++ < UNEXPLAINED_MOST;
        scoped jv likeness = node_likeness(tables, text_of(name), host, alone);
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

jv pod_census(const struct snapshot *tables)
{
    struct map counts = {0}; /* This maps a path of the result, as JSON, to its size_t. */
    each_entry (entry, snapshot_rows(tables, "pod")) {
        struct span pod = snapshot_text(tables, "pod", entry->key);
        scoped jv node = json_at(pod, "node");
        scoped jv path = JV_ARRAY(json_at(json_field(pod, "owner"), "uid"), json_at(pod, "image"),
                                  json_at(snapshot_text(tables, "node", text_of(node)), "class"),
                                  jv_string(span_is(json_field(pod, "ready"), "true") ? "ready" : "unready"));
        scoped jv key = json_text(path);
        struct entry *count = map_add(&counts, text_of(key));
        if (!count->value)
            count->value = allocate(sizeof(size_t));
        ++*(size_t *)count->value;
    }
    jv census = jv_object();
    each_entry (count, &counts) {
        scoped jv path = json_parse(count->key, strlen(count->key));
        put(&census, jv_number((double)*(size_t *)count->value), text_of(peek_item(path, 0)),
            text_of(peek_item(path, 1)), text_of(peek_item(path, 2)), text_of(peek_item(path, 3)));
    }
    map_clear(&counts, free);
    return census;
}
