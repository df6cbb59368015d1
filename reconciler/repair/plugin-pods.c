#include "reconciler/repair/plugin-pods.h"

#include <stdlib.h>

#include "common/base/index.h"
#include "common/stage/table.h"
#include "reconciler/health/vendors.h"
#include "reconciler/nodes/workloads.h"

struct plugin_pod {
    bool ready, deleting;
    char texts[]; /* These are its family and its UID, each with a NUL after it. */
};

static struct map pods;
static struct index by_node;

static const char *after(const char *text)
{
    return text + strlen(text) + 1;
}

static const char *vendor_of(struct span row)
{
    if (!span_is(json_field(json_field(row, "owner"), "kind"), "\"DaemonSet\"") || json_field(row, "unbound").at)
        return NULL;
    jv vendor = peek(vendors_of_pod(json_field(row, "labels")), "pluginOf");
    return is_null(vendor) ? NULL : text_at(vendor, "name");
}

static void read_pod(const char *key, void (*touch)(const char *node))
{
    struct plugin_pod *pod = map_remove(&pods, key);
    if (pod)
        touch(index_group(&by_node, key));
    free(pod);
    struct span row = table_text(table("pod"), key);
    const char *vendor = vendor_of(row);
    if (!vendor) {
        index_set(&by_node, key, NULL);
        return;
    }
    scoped jv node = json_at(row, "node"), uid = json_at(row, "uid");
    index_set(&by_node, key, text_of(node));
    scoped_buffer all = {0};
    buffer_add(&all, vendor, strlen(vendor) + 1);
    buffer_add(&all, text_of(uid), strlen(text_of(uid)) + 1);
    pod = map_add(&pods, key)->value = allocate(sizeof *pod + all.length);
    pod->ready = span_is(json_field(row, "ready"), "true");
    pod->deleting = span_is(json_field(row, "deleting"), "true");
    memcpy(pod->texts, all.bytes, all.length);
    touch(text_of(node));
}

void plugin_pods_update(void (*touch)(const char *node))
{
    if (size_of(vendors_all()))
        each_change (it, table("pod"))
            read_pod(it->key, touch);
}

jv plugin_pods_on(const char *node, const char *vendor)
{
    jv found = jv_array();
    for (size_t i = 0; i < index_count(&by_node, node); i++) {
        const char *key = index_member(&by_node, node, i);
        const struct plugin_pod *pod = map_get(&pods, key);
        if (same_text(pod->texts, vendor))
            push(&found, jv_object_merge(pod_reference(key, after(pod->texts)),
                                         object_of("ready", jv_bool(pod->ready), "deleting", jv_bool(pod->deleting))));
    }
    return found;
}

void plugin_pods_forget(void)
{
    map_clear(&pods, free);
    index_clear(&by_node);
}
