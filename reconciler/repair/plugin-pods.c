#include "reconciler/repair/plugin-pods.h"

#include <stdlib.h>

#include "common/stage/table.h"
#include "family/health-data.h"
#include "reconciler/health/vendors.h"
#include "reconciler/nodes/workloads.h"

struct plugin_pod {
    bool ready, deleting;
    char texts[]; /* These are its node, its family and its UID, each with its end. */
};

static struct map pods;

static const char *after(const char *text)
{
    return text + strlen(text) + 1;
}

static const char *vendor_of(struct span row)
{
    if (!span_is(json_field(json_field(row, "owner"), "kind"), "\"DaemonSet\"") || json_field(row, "unbound").at)
        return NULL;
    scoped jv labels = json_at(row, "labels");
    each_item (vendor, vendors_all())
        if (health_data_selects(vendor, "pluginPods", labels))
            return text_at(vendor, "name");
    return NULL;
}

static void read_pod(const char *key, void (*touch)(const char *node))
{
    struct plugin_pod *pod = map_remove(&pods, key);
    if (pod)
        touch(pod->texts);
    free(pod);
    struct span row = table_text(table("pod"), key);
    const char *vendor = vendor_of(row);
    if (!vendor)
        return;
    scoped jv node = json_at(row, "node"), uid = json_at(row, "uid");
    const char *texts[] = {text_of(node), vendor, text_of(uid)};
    scoped_buffer all = {0};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        buffer_add(&all, texts[i], strlen(texts[i]) + 1);
    pod = map_add(&pods, key)->value = allocate(sizeof *pod + all.length);
    pod->ready = span_is(json_field(row, "ready"), "true");
    pod->deleting = span_is(json_field(row, "deleting"), "true");
    memcpy(pod->texts, all.bytes, all.length);
    touch(pod->texts);
}

void plugin_pods_update(void (*touch)(const char *node))
{
    if (size_of(vendors_all()))
        each_change (it, table("pod"))
            read_pod(it->key, touch);
}

/* Only a node under repair asks, and those are few. So this looks through all pods, and there is no index to keep. */
jv plugin_pods_on(const char *node, const char *vendor)
{
    jv found = jv_array();
    each_entry (it, &pods) {
        const struct plugin_pod *pod = it->value;
        if (same_text(pod->texts, node) && same_text(after(pod->texts), vendor))
            push(&found, jv_object_merge(pod_reference(it->key, after(after(pod->texts))),
                                         object_of("ready", jv_bool(pod->ready), "deleting", jv_bool(pod->deleting))));
    }
    return found;
}

void plugin_pods_forget(void)
{
    map_clear(&pods, free);
}
