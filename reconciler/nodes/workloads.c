#include "reconciler/nodes/workloads.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "common/format/selector.h"
#include "common/stage/table.h"

static struct map workloads;
static struct map with_claims; /* These are the pods that have a ResourceClaim. */
/* For each ResourceClaim, this has a bit for each family of whose devices the claim is known to hold none. */
static struct map harmless_claims;

void workloads_remove(const char *key)
{
    struct workload *pod = map_remove(&workloads, key);
    if (!pod)
        return;
    LIST_REMOVE(pod, on_node);
    fleet_touch(pod->node);
    map_remove(&with_claims, key);
    free(pod);
}

void workloads_add(const char *key, jv row)
{
    struct span text = table_text(table("pod"), key);
    struct entry *entry = map_add(&workloads, key);
    struct workload *pod = entry->value = allocate(sizeof *pod + text.length + 1);
    pod->key = entry->key;
    pod->node = fleet_node(text_at(row, "node"));
    memcpy(pod->row, text.at, text.length);
    INSERT_BY_KEY(&pod->node->workloads, pod);
    fleet_touch(pod->node);
    if (size_of(peek(row, "claims")))
        map_add(&with_claims, key)->value = pod;
}

static uint64_t families_spared_by(const char *claim)
{
    const uint64_t *bits = map_get(&harmless_claims, claim);
    return bits ? *bits : 0;
}

static uint64_t bit_of(const struct family *family)
{
    return family->index < 64 ? UINT64_C(1) << (unsigned)family->index : 0;
}

static void read_claim(const char *key)
{
    struct span row = table_text(table("object"), key);
    uint64_t bits = 0;
    each_family (family)
        if (row.at && !span_is(json_field(json_field(row, "summary"), text_at(family->upgrade, "claims")), "true"))
            bits |= bit_of(family);
    if (bits == families_spared_by(key))
        return;
    free(map_remove(&harmless_claims, key));
    if (bits)
        *(uint64_t *)(map_add(&harmless_claims, key)->value = allocate(sizeof bits)) = bits;
    each_entry (it, &with_claims)
        fleet_touch(((struct workload *)it->value)->node);
}

void workloads_update_claims(void)
{
    each_change (it, table("object"))
        if (starts_with(it->key, "ResourceClaim/"))
            read_claim(it->key);
}

void workloads_forget(void)
{
    map_clear(&workloads, free);
    map_clear(&with_claims, NULL);
    map_clear(&harmless_claims, free);
}

jv workload_row(const struct workload *pod)
{
    return json_parse(pod->row, strlen(pod->row));
}

bool pod_row_finished(jv row)
{
    return same_text(text_at(row, "phase"), "Succeeded") || same_text(text_at(row, "phase"), "Failed");
}

bool pod_row_of_daemonset(jv row)
{
    return same_text(text_at(row, "owner", "kind"), "DaemonSet");
}

jv pod_reference(const char *key, const char *uid)
{
    size_t slash = strcspn(key, "/");
    return object_of("namespace", jv_string_sized(key, (int)slash), "name", jv_string(key + slash + !!key[slash]),
                     "uid", jv_string(uid));
}

static bool asks_for_gpu(const struct node_view *view, jv row)
{
    /* A driver for virtual machines offers a resource name for each kind of virtual GPU. */
    jv resources = peek(view->family->upgrade, view->driver.for_guests ? "hostResources" : "resources");
    each_item (name, peek(row, "resources"))
        each_item (start, resources)
            if (starts_with(text_of(name), text_of(start)))
                return true;
    each_item (name, peek(row, "resources"))
        each_item (pattern, peek(view->family->upgrade, "resourcePatterns"))
            if (!fnmatch(text_of(pattern), text_of(name), 0))
                return true;
    each_item (pattern, pod_row_of_daemonset(row) ? jv_null() : peek(row, "mounts"))
        if (has_text(peek(view->family->upgrade, "mounts"), text_of(pattern)))
            return true;
    each_item (name, peek(row, "claims")) {
        scoped jv claim = jv_string_fmt("ResourceClaim/%s/%s", text_at(row, "namespace"), text_of(name));
        if (!(families_spared_by(text_of(claim)) & bit_of(view->family)))
            return true;
    }
    return false;
}

static bool selects_client_label(const struct node_view *view, jv row)
{
    return *view->family->keys.client && has_text(peek(row, "selects"), view->family->keys.client);
}

bool workload_holds_gpu(const struct node_view *view, jv row)
{
    return !pod_row_finished(row) && !selects_client_label(view, row) && asks_for_gpu(view, row);
}

bool workload_is_job(const struct node_view *view, jv row)
{
    return !pod_row_finished(row) && selector_matches(view->rollout->policy.job_selector, peek(row, "labels"));
}

bool workload_is_user(const struct node_view *view, jv row)
{
    return workload_holds_gpu(view, row) || workload_is_job(view, row);
}

bool workload_is_operand(const struct node_view *view, jv row)
{
    return pod_row_of_daemonset(row) && same_text(text_at(row, "namespace"), view->family->namespace_name) &&
           is_string(peek(row, "labels", text_at(view->family->upgrade, "keys", "operand"))) && !pod_row_finished(row);
}

bool workload_is_client(const struct node_view *view, jv row)
{
    return !pod_row_finished(row) && selects_client_label(view, row) && asks_for_gpu(view, row);
}

bool workload_may_use_gpu(const struct node_view *view, jv row)
{
    (void)view;
    return same_text(text_at(row, "phase"), "Running") && !same_text(text_at(row, "namespace"), "kube-system");
}

jv workloads_where(const struct node_view *view, bool (*test)(const struct node_view *view, jv row))
{
    jv keys = jv_array();
    each_workload (pod, view->node) {
        scoped jv row = workload_row(pod);
        if (test(view, row))
            push(&keys, jv_string(pod->key));
    }
    return keys;
}
