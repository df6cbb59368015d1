/* libFuzzer target: a card whose files hold anything. Each line of the input spoils one place of card1: its first byte
 * picks the place, and the rest is the content, the link's target or the entry's name. An empty line is a scan. One
 * place is another program's CDI spec. card0 must be served whatever happens, card1 may get one remark, and every name
 * that comes out must be plain. */
#include "plugin/cdi.h"
#include "plugin/inventory.h"
#include "plugin/resources.h"
#include "plugin/scan.h"
#include "tests/fuzz/plugin-node.h"

#define DEVICE "node/sys/devices/0000:01:00.0/"

/* A card is there, changes and changes again in three scans. More would only make each run slower. */
enum { MOST_LINES = 16, MOST_SCANS = 3 };

static const struct place {
    enum { CONTENT, TARGET, ENTRY } kind;
    const char *path;
} places[] = {
    {CONTENT, DEVICE "vendor"},    {CONTENT, DEVICE "device"},
    {CONTENT, DEVICE "numa_node"}, {CONTENT, DEVICE "sriov_numvfs"},
    {TARGET, DEVICE "driver"},     {TARGET, DEVICE "physfn"},
    {TARGET, DEVICE "vendor"},     {TARGET, "node/sys/class/drm/card1"},
    {ENTRY, DEVICE "drm"},         {ENTRY, DEVICE "a.mei-b/mei"},
    {ENTRY, "node/dev/dri"},       {ENTRY, "node/dev/dri/by-path"},
    {CONTENT, "cdi/other.yaml"},
};

static void spoil(const struct place *place, const char *bytes, size_t length)
{
    char *text = copy_bytes(bytes, length);
    /* A name is one segment, so nothing that is made or followed can lead out of the scratch folder. */
    for (char *slash = text; (slash = strchr(slash, '/'));)
        *slash = '|';
    if (place->kind != ENTRY)
        unlink(inside("%s", place->path));
    if (place->kind == CONTENT) {
        make_file(inside("%s", place->path), bytes, length);
    } else if (place->kind == TARGET) {
        make_link(inside("%s", place->path), text);
    } else {
        make_folders(inside("%s", place->path));
        make_file(inside("%s/%s", place->path, text), "", 0);
    }
    free(text);
}

static void require_plain(const struct texts *texts)
{
    for (size_t i = 0; i < texts->count; i++) {
        for (const char *at = texts->items[i]; *at; at++)
            require(*at > ' ' && *at <= '~' && *at != '"');
    }
}

static void scan_and_check(void)
{
    struct cards cards = {0};
    scoped_texts remarks = {0};
    scoped_texts resources = {0};
    scoped_pool pool = {0};
    struct offer offer;
    require(scan_cards(&cards, &remarks) && remarks.count <= 1);
    cards_free(&cards);
    inventory_update(NULL);
    require(resource_offer("i915", "card0-2", &pool, &offer) && !offer.trouble);
    resources_name_all(&resources);
    require_plain(&resources);
    for (size_t i = 0; i < resources.count; i++) {
        const DeviceList *list = resource_devices(resources.items[i], &pool);
        require(list->n_devices && strlen(resources.items[i]) < 64);
        for (size_t n = 0; n < list->n_devices; n++) {
            require(resource_offer(resources.items[i], list->devices[n]->id, &pool, &offer));
            require(offer.trouble || offer.nodes.count);
            require_plain(&offer.nodes);
            require_plain(&offer.mounts);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!settings.prefix) {
        make_node();
        make_folders(inside("cdi"));
        texts_add(&settings.denied_ids, "0x49c5");
    }
    remove_tree(inside(DEVICE));
    remove_tree(inside("node/dev"));
    unlink(inside("node/sys/class/drm/card1"));
    make_folders(inside("node/dev/dri/by-path"));
    make_file(inside("node/dev/dri/card0"), "", 0);
    make_card(1);
    settings.monitoring_mode = size % 2;
    const char *at = (const char *)data, *end = at + size;
    for (int lines = 0, scans = 1; at < end && lines < MOST_LINES; lines++) {
        const char *stop = memchr(at, '\n', (size_t)(end - at));
        stop = stop ? stop : end;
        if (stop > at)
            spoil(&places[(uint8_t)*at % (sizeof places / sizeof *places)], at + 1, (size_t)(stop - at - 1));
        else if (scans++ < MOST_SCANS)
            scan_and_check();
        at = stop + (stop < end);
    }
    scan_and_check();
    /* Either the other spec defines card0 or the plugin writes its own, and so the card has its CDI name. */
    if (access(inside("cdi/other.yaml"), F_OK) == 0) {
        require(cdi_provide(cards_find(inventory(), "card0")));
        remove_tree(inside("cdi"));
        make_folders(inside("cdi"));
    }
    inventory_forget();
    return 0;
}
