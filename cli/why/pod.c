#include "cli/why/pod.h"

#include "cli/lib/settings.h"
#include "cli/why/fit.h"
#include "common/base/nearest.h"
#include "common/rules/rule.h"

#include <strings.h>

jv pod_named(jv words)
{
    static const char *const KINDS[] = {"pod", "pods", "po", NULL};
    const char *first = text_of(peek_item(words, 0));
    size_t length = strcspn(first, "/");
    const char *name = first[length] ? first + length + 1 : text_of(peek_item(words, 1));
    for (const char *const *kind = KINDS; *kind && *name; kind++) {
        if (strlen(*kind) == length && strncasecmp(first, *kind, length) == 0)
            return jv_string(name);
    }
    return jv_null();
}

/* Returns the keys that are the name, or that end in it if it has no namespace. */
static jv keys_named(const struct map *rows, const char *name)
{
    jv keys = jv_array();
    each_entry (row, rows) {
        const char *slash = strchr(row->key, '/');
        if (same_text(strchr(name, '/') || !slash ? row->key : slash + 1, name))
            push(&keys, jv_string(row->key));
    }
    return keys;
}

static jv standing_for(jv node, const char *key)
{
    return object_of("node", jv_copy(node), "via", jv_string_fmt("Pod/%s", key));
}

/* Returns the subject for a pod that the stages know, or null. With `any` it need not be an operand's. */
static jv known_pod(const struct snapshot *tables, const char *name, bool any)
{
    scoped jv keys = keys_named(snapshot_rows(tables, "pod"), name);
    const char *key = text_of(peek_item(keys, 0));
    scoped jv pod = snapshot_get(tables, "pod", key);
    scoped jv owner = jv_string_fmt("%s/%s/%s", text_at(pod, "owner", "kind"), text_at(pod, "namespace"),
                                    text_at(pod, "owner", "name"));
    if (size_of(keys) != 1 || !snapshot_text(tables, "node", text_at(pod, "node")).at)
        return jv_null();
    return any || snapshot_text(tables, "live", text_of(owner)).at ? standing_for(peek(pod, "node"), key) : jv_null();
}

static jv not_found(const struct snapshot *rows, const char *name)
{
    bool asked_alone = snapshot_text(rows, "inventory", "Pod/named").at;
    scoped jv obstacle = inventory_obstacle(rows, "Pod");
    scoped jv own_obstacle = asked_alone ? inventory_obstacle(rows, "Pod/named") : jv_copy(obstacle);
    if (is_string(obstacle) && is_string(own_obstacle))
        return fail("cannot look for the pod %s: %s", name, text_of(own_obstacle));
    const char *bare = strchr(name, '/') ? strchr(name, '/') + 1 : name;
    scoped jv elsewhere = keys_named(snapshot_rows(rows, "request"), bare);
    scoped jv keys = map_sorted_keys(snapshot_rows(rows, "request"));
    scoped jv names = jv_array();
    each_item (key, keys) {
        const char *slash = strchr(text_of(key), '/');
        push(&names, bare == name && slash ? jv_string(slash + 1) : jv_copy(key));
    }
    const char *near = size_of(elsewhere) > 0 ? text_of(peek_item(elsewhere, 0)) : nearest_word(name, names);
    return near ? fail("pod/%s not found; did you mean pod/%s?", name, near)
                : fail("pod/%s not found; if its Job or other owner cannot create it, that one's Events say why", name);
}

static jv explain(struct source *source, const struct snapshot *rows, const struct snapshot *tables, const char *key)
{
    scoped jv pod = snapshot_get(rows, "request", key);
    bool has_node = snapshot_text(tables, "node", text_at(pod, "node")).at;
    bool finished = is_among(text_at(pod, "phase"), "Succeeded Failed");
    scoped jv input = object_of("key", jv_string(key), "pod", jv_copy(pod), "kubectl", settings_kubectl(), "hasNode",
                                jv_bool(has_node));
    if (!*text_at(pod, "node") && !finished) {
        scoped_inventory inventory = {0};
        inventory_read(&inventory, rows, tables);
        jv fit = fit_of(&inventory, key, pod);
        if (failed(fit))
            return fit;
        put(&input, fit, "fit");
        put(&input, jv_bool(inventory.knows_pods), "knowsUse");
        each_item (sentence, size_of(peek(input, "fit", "groups")) > 0 ? inventory.unread : jv_null())
            push(&source->unchecked, jv_copy(sentence));
    }
    jv told = rule_call("cli/jq/why-pod", "pod_view", "pod_view", input);
    if (failed(told))
        return told;
    jv subject = has_node && !finished ? standing_for(peek(pod, "node"), key) : jv_object();
    put(&subject, told, "pod");
    return subject;
}

jv pod_subject(struct source *source, const struct snapshot *tables, const char *name)
{
    scoped jv subject = known_pod(tables, name, false);
    if (!is_null(subject))
        return value_take(&subject);
    const struct snapshot *rows = NULL;
    scoped jv error = source_inventory(source, &rows);
    if (failed(error))
        return value_take(&error);
    scoped jv keys = keys_named(snapshot_rows(rows, "request"), name);
    if (size_of(keys) > 1)
        return fail("\"%s\" could be pod/%s or pod/%s; say which", name, text_of(peek_item(keys, 0)),
                    text_of(peek_item(keys, 1)));
    if (size_of(keys) == 1)
        return explain(source, rows, tables, text_of(peek_item(keys, 0)));
    subject = known_pod(tables, name, true);
    return is_null(subject) ? not_found(rows, name) : value_take(&subject);
}
