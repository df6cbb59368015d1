/* The resources and devices that the inventory's cards make up. A resource's name here lacks the domain.
 *
 * Each driver is a resource, with the IDs card0-0, card0-1 and so on: one for each share of each card. A monitoring
 * resource has a single ID, which stands for all cards, or for all cards of one driver. */
#pragma once
#include "plugin/card.h"
#include "plugin/grpc/pool.h"
#include "plugin/kubelet.pb-c.h"

/* What one ID gives to a container. */
struct offer {
    const struct card *card;    /* It is NULL for a monitoring device. */
    const char *trouble;        /* It says why the device is unhealthy, or is NULL. */
    struct texts nodes, mounts; /* These belong to the card or to the pool. */
};

/* Adds the name of each resource that has a device, and sorts them. */
void resources_name_all(struct texts *names);
/* The resource's devices, sorted by ID. */
DeviceList *resource_devices(const char *resource, struct pool *pool);
/* Adds lines that differ whenever the list of devices does. They cost much less to make. */
void resource_summary(const char *resource, struct texts *lines);
/* Returns false if the resource has no such ID. */
bool resource_offer(const char *resource, const char *id, struct pool *pool, struct offer *offer);
