#include "plugin/resources.h"

#include "plugin/inventory.h"
#include "plugin/settings.h"
#include "plugin/vendor.h"
#include "plugin/verdicts.h"

#include <stdio.h>
#include <stdlib.h>

struct name {
    char text[DRIVER_BYTES + sizeof "_" MONITORING_RESOURCE];
};

static struct name monitor_of(const struct card *card)
{
    struct name name = {MONITORING_RESOURCE};
    if (settings.monitoring_mode == MONITORING_SPLIT)
        snprintf(name.text, sizeof name.text, "%s_" MONITORING_RESOURCE, card->driver);
    return name;
}

static bool is_offered_by(const struct card *card, const char *resource)
{
    return !card->virtual_functions && !strcmp(card->driver, resource);
}

static bool is_monitored_by(const struct card *card, const char *resource)
{
    return settings.monitoring && !strcmp(monitor_of(card).text, resource);
}

static const char *trouble_of(const struct card *card)
{
    return card->vanished ? "it has vanished" : verdict_of(card->address);
}

void resources_name_all(struct texts *names)
{
    each_card (card, inventory()) {
        struct name monitor = monitor_of(card);
        if (!card->virtual_functions && !texts_have(names, card->driver))
            texts_add(names, "%s", card->driver);
        if (settings.monitoring && !texts_have(names, monitor.text))
            texts_add(names, "%s", monitor.text);
    }
    texts_sort(names);
}

static void borrow(struct texts *all, const struct texts *more)
{
    for (size_t i = 0; i < more->count; i++)
        all->items[all->count++] = more->items[i];
}

/* A monitor is wanted most when a card is unhealthy, so it is unhealthy itself only if there is nothing to give it. */
static bool offer_monitoring(const char *resource, struct pool *pool, struct offer *offer)
{
    size_t cards = 0, nodes = 0;
    each_card (card, inventory()) {
        cards += is_monitored_by(card, resource);
        nodes += card->nodes.count + card->management_nodes.count;
    }
    *offer = (struct offer){.nodes.items = pool_take(pool, nodes * sizeof(char *))};
    each_card (card, inventory()) {
        if (is_monitored_by(card, resource)) {
            borrow(&offer->nodes, &card->nodes);
            borrow(&offer->nodes, &card->management_nodes);
        }
    }
    offer->trouble = offer->nodes.count ? NULL : "all its cards have vanished";
    return cards > 0;
}

bool resource_offer(const char *resource, const char *id, struct pool *pool, struct offer *offer)
{
    if (!strcmp(id, MONITORING_ID))
        return offer_monitoring(resource, pool, offer);
    char name[CARD_NAME_BYTES];
    const char *dash = strchr(id, '-');
    if (!dash || dash - id >= CARD_NAME_BYTES)
        return false;
    snprintf(name, sizeof name, "%.*s", (int)(dash - id), id);
    const char *share = dash + 1;
    const struct card *card = cards_find(inventory(), name);
    bool is_share = is_numbered(share, "") && (*share != '0' || !share[1]) && strtol(share, NULL, 10) < settings.shares;
    if (!card || !is_offered_by(card, resource) || !is_share)
        return false;
    *offer = (struct offer){.card = card, .trouble = trouble_of(card), .nodes = card->nodes, .mounts = card->mounts};
    return true;
}

static Topology *topology_of(const struct card *card, struct pool *pool)
{
    if (card->numa_node < 0)
        return NULL;
    Topology *topology = pool_message(pool, &topology__descriptor);
    topology->nodes = pool_take(pool, sizeof(NumaNode *));
    topology->nodes[topology->n_nodes++] = pool_message(pool, &numa_node__descriptor);
    topology->nodes[0]->id = card->numa_node;
    return topology;
}

static void add_device(DeviceList *list, char *id, const char *trouble, Topology *topology, struct pool *pool)
{
    Device *device = pool_message(pool, &device__descriptor);
    device->id = id;
    device->health = trouble ? "Unhealthy" : "Healthy";
    device->topology = topology;
    list->devices[list->n_devices++] = device;
}

static int by_id(const void *left, const void *right)
{
    return strcmp((*(Device *const *)left)->id, (*(Device *const *)right)->id);
}

DeviceList *resource_devices(const char *resource, struct pool *pool)
{
    struct offer monitor;
    DeviceList *list = pool_message(pool, &device_list__descriptor);
    list->devices = pool_take(pool, (inventory()->count * (size_t)settings.shares + 1) * sizeof(Device *));
    if (offer_monitoring(resource, pool, &monitor))
        add_device(list, MONITORING_ID, monitor.trouble, NULL, pool);
    each_card (card, inventory()) {
        if (!is_offered_by(card, resource))
            continue;
        Topology *topology = topology_of(card, pool);
        const char *trouble = trouble_of(card);
        for (int share = 0; share < settings.shares; share++)
            add_device(list, pool_printf(pool, "%s-%d", card->name, share), trouble, topology, pool);
    }
    qsort(list->devices, list->n_devices, sizeof(Device *), by_id);
    return list;
}

void resource_summary(const char *resource, struct texts *lines)
{
    scoped_pool pool = {0};
    struct offer monitor;
    if (offer_monitoring(resource, &pool, &monitor))
        texts_add(lines, MONITORING_ID " %d", !monitor.trouble);
    each_card (card, inventory()) {
        if (is_offered_by(card, resource))
            texts_add(lines, "%s %d %d", card->name, !trouble_of(card), card->numa_node);
    }
}
