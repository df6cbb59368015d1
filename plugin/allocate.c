#include "plugin/allocate.h"

#include "plugin/inventory.h"
#include "plugin/resources.h"
#include "plugin/vendor.h"

struct allocation {
    const char *resource;
    bool (*has_spec)(const struct card *card);
    struct pool *pool;
    struct status *status;
    size_t items;
    /* There is one of these for each card of the inventory. */
    struct cdi_name {
        bool looked_up;
        CdiDevice *device;
    } * cdi_names;
};

static CdiDevice *cdi_device_of(struct allocation *allocation, const struct card *card)
{
    struct cdi_name *name = &allocation->cdi_names[card - inventory()->items];
    if (!name->looked_up && allocation->has_spec(card)) {
        name->device = pool_message(allocation->pool, &cdi_device__descriptor);
        name->device->name = pool_printf(allocation->pool, CDI_KIND "=%s", card->name);
    }
    name->looked_up = true;
    return name->device;
}

static void add_offer(struct allocation *allocation, Grant *grant, const struct offer *offer)
{
    for (size_t i = 0; i < offer->nodes.count; i++) {
        DeviceNode *node = pool_message(allocation->pool, &device_node__descriptor);
        node->container_path = node->host_path = offer->nodes.items[i];
        node->permissions = "rw";
        grant->devices[grant->n_devices++] = node;
    }
    for (size_t i = 0; i < offer->mounts.count; i++) {
        Mount *mount = pool_message(allocation->pool, &mount__descriptor);
        mount->container_path = mount->host_path = offer->mounts.items[i];
        mount->read_only = true;
        grant->mounts[grant->n_mounts++] = mount;
    }
    CdiDevice *cdi_device = offer->card ? cdi_device_of(allocation, offer->card) : NULL;
    if (cdi_device)
        grant->cdi_devices[grant->n_cdi_devices++] = cdi_device;
}

static Grant *grant_claim(struct allocation *allocation, const Claim *claim)
{
    scoped_pool scratch = {0};
    struct offer *offers = pool_take(&scratch, claim->n_devices_ids * sizeof *offers);
    size_t nodes = 0, mounts = 0;
    for (size_t i = 0; i < claim->n_devices_ids; i++) {
        const char *id = claim->devices_ids[i];
        bool exists = resource_offer(allocation->resource, id, &scratch, &offers[i]);
        if (!exists || offers[i].trouble)
            return status_set(allocation->status, STATUS_UNKNOWN, "Invalid allocation request with %s device %s",
                              exists ? "unhealthy" : "non-existing", id);
        nodes += offers[i].nodes.count;
        mounts += offers[i].mounts.count;
        allocation->items += offers[i].nodes.count + offers[i].mounts.count + 1;
        if (allocation->items > ANSWER_MAX_ITEMS)
            return status_set(allocation->status, STATUS_RESOURCE_EXHAUSTED,
                              "the answer would have more than %d nodes, mounts and CDI names", ANSWER_MAX_ITEMS);
    }
    Grant *grant = pool_message(allocation->pool, &grant__descriptor);
    grant->devices = pool_take(allocation->pool, nodes * sizeof(DeviceNode *));
    grant->mounts = pool_take(allocation->pool, mounts * sizeof(Mount *));
    grant->cdi_devices = pool_take(allocation->pool, claim->n_devices_ids * sizeof(CdiDevice *));
    for (size_t i = 0; i < claim->n_devices_ids; i++)
        add_offer(allocation, grant, &offers[i]);
    return grant;
}

AllocateAnswer *allocate_devices(const char *resource, const AllocateRequest *request,
                                 bool (*has_spec)(const struct card *card), struct pool *pool, struct status *status)
{
    struct allocation allocation = {.resource = resource, .has_spec = has_spec, .pool = pool, .status = status};
    allocation.cdi_names = pool_take(pool, inventory()->count * sizeof *allocation.cdi_names);
    AllocateAnswer *answer = pool_message(pool, &allocate_answer__descriptor);
    answer->n_container_responses = request->n_container_requests;
    answer->container_responses = pool_take(pool, request->n_container_requests * sizeof(Grant *));
    for (size_t i = 0; i < request->n_container_requests; i++) {
        answer->container_responses[i] = grant_claim(&allocation, request->container_requests[i]);
        if (status->code)
            return NULL;
    }
    return answer;
}
