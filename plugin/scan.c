#include "plugin/scan.h"

#include "plugin/disk.h"
#include "plugin/settings.h"
#include "plugin/vendor.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define LETTERS_AND_DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

struct scan {
    struct texts *remarks;
    int class_folder;
    bool has_by_path;
    struct texts by_path; /* the entries of /dev/dri/by-path */
    /* The rest is about the card that is being read. */
    const char *name;
    int device_folder;
    struct card card;
};

/* Each step below returns whether the card is still to be served. This one says why it is not. */
__attribute__((format(printf, 2, 3))) static bool leave_out(struct scan *scan, const char *format, ...)
{
    char cause[300];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    texts_add(scan->remarks, "%s is left out: %s", scan->name, cause);
    return false;
}

static bool is_plain(const char *name)
{
    return *name && !name[strspn(name, LETTERS_AND_DIGITS "-_.:")];
}

static const char *last_segment(const struct buffer *path)
{
    const char *slash = strrchr(path->bytes, '/');
    return slash ? slash + 1 : path->bytes;
}

/* -1 if the text is not a count. */
static int count_of(const char *text)
{
    return is_numbered(text, "") && strlen(text) < 7 ? (int)strtol(text, NULL, 10) : -1;
}

static bool check_vendor(struct scan *scan)
{
    char vendor[ATTRIBUTE_BYTES];
    if (!disk_attribute(vendor, scan->device_folder, "vendor"))
        return leave_out(scan, "device/vendor: %s", strerror(errno));
    if (!has_shape(vendor, "0x####"))
        return leave_out(scan, "device/vendor holds \"%s\", which is no PCI ID", vendor);
    return !strcmp(vendor, VENDOR_PCI_ID);
}

static bool check_id_lists(struct scan *scan)
{
    char id[ATTRIBUTE_BYTES];
    if (!settings.allowed_ids.count && !settings.denied_ids.count)
        return true;
    if (!disk_attribute(id, scan->device_folder, "device"))
        return leave_out(scan, "device/device: %s", strerror(errno));
    id[strcspn(id, "\r\n")] = '\0';
    if (!has_shape(id, "0x####"))
        return leave_out(scan, "device/device holds \"%s\", which is no PCI ID", id);
    if (settings.allowed_ids.count && !texts_have(&settings.allowed_ids, id))
        return leave_out(scan, "%s is not in --allow-ids", id);
    return !texts_have(&settings.denied_ids, id) || leave_out(scan, "%s is in --deny-ids", id);
}

/* The driver's name becomes that of a resource and of a socket. */
static bool read_driver(struct scan *scan)
{
    scoped_buffer link = {0};
    scan->card.driver_is_assumed = !disk_link(&link, scan->device_folder, "driver");
    const char *driver = scan->card.driver_is_assumed ? DEFAULT_DRIVER : last_segment(&link);
    size_t length = strlen(driver);
    if (!is_plain(driver) || strchr(driver, ':') || length >= DRIVER_BYTES || !isalnum((unsigned char)driver[0]) ||
        !isalnum((unsigned char)driver[length - 1]) || has_suffix(driver, MONITORING_RESOURCE))
        return leave_out(scan, "its driver \"%s\" cannot name a resource", driver);
    memcpy(scan->card.driver, driver, length + 1);
    return true;
}

static void read_address(char address[ADDRESS_BYTES], int folder, const char *path)
{
    scoped_buffer link = {0};
    if (disk_link(&link, folder, path) && is_plain(last_segment(&link)))
        snprintf(address, ADDRESS_BYTES, "%s", last_segment(&link));
}

static bool read_sriov(struct scan *scan)
{
    struct card *card = &scan->card;
    char count[ATTRIBUTE_BYTES];
    card->virtual_functions = disk_attribute(count, scan->device_folder, "sriov_numvfs") ? count_of(count) : 0;
    if (card->virtual_functions < 0)
        return leave_out(scan, "device/sriov_numvfs holds \"%s\", which is no count", count);
    read_address(card->parent, scan->device_folder, "physfn");
    if (*card->parent && disk_attribute(count, scan->device_folder, "physfn/sriov_numvfs"))
        card->siblings = count_of(count);
    return true;
}

static bool read_nodes(struct scan *scan)
{
    scoped_texts entries = {0};
    if (!disk_list(&entries, scan->device_folder, "drm"))
        return leave_out(scan, "device/drm: %s", strerror(errno));
    if (entries.count > CARD_MAX_PATHS)
        return leave_out(scan, "device/drm has more than %d entries", CARD_MAX_PATHS);
    for (size_t i = 0; i < entries.count; i++) {
        scoped_buffer node = {0};
        if (!is_plain(entries.items[i]))
            return leave_out(scan, "device/drm has the entry \"%s\"", entries.items[i]);
        buffer_printf(&node, "%s/dev/dri/%s", settings.prefix, entries.items[i]);
        if (!is_numbered(entries.items[i], "controlD") && access(node.bytes, F_OK) == 0)
            texts_add(&scan->card.nodes, "%s", node.bytes);
    }
    return scan->card.nodes.count || leave_out(scan, "none of its nodes is in %s/dev/dri", settings.prefix);
}

/* The pod has only /dev/dri of the host's /dev, so it cannot check that these nodes exist. */
static void read_management_nodes(struct scan *scan)
{
    struct texts *nodes = &scan->card.management_nodes;
    scoped_texts entries = {0};
    disk_list(&entries, scan->device_folder, ".");
    for (size_t i = 0; i < entries.count; i++) {
        scoped_buffer folder = {0};
        scoped_texts names = {0};
        if (fnmatch("*.mei-*", entries.items[i], 0) != 0)
            continue;
        buffer_printf(&folder, "%s/mei", entries.items[i]);
        disk_list(&names, scan->device_folder, folder.bytes);
        for (size_t n = 0; n < names.count && nodes->count < CARD_MAX_PATHS; n++) {
            if (is_plain(names.items[n]))
                texts_add(nodes, "%s/dev/%s", settings.prefix, names.items[n]);
        }
    }
}

/* The card's entry in /sys/class/drm is a link that ends in ADDRESS/drm/NAME. */
static void read_own_mounts(struct scan *scan)
{
    scoped_buffer link = {0};
    scoped_buffer ending = {0};
    scoped_buffer start = {0};
    buffer_printf(&ending, "/drm/%s", scan->name);
    if (!disk_link(&link, scan->class_folder, scan->name) || !has_suffix(link.bytes, ending.bytes))
        return;
    link.bytes[link.length - ending.length] = '\0';
    if (!has_shape(last_segment(&link), "####:##:##.#"))
        return;
    buffer_printf(&start, "pci-%s", last_segment(&link));
    for (size_t i = 0; i < scan->by_path.count && scan->card.mounts.count < CARD_MAX_PATHS; i++) {
        const char *entry = scan->by_path.items[i];
        if (has_prefix(entry, start.bytes) && is_plain(entry))
            texts_add(&scan->card.mounts, "%s/dev/dri/by-path/%s", settings.prefix, entry);
    }
}

/* A card works without a NUMA node, so a wrong one costs only the hint to the kubelet. */
static void read_numa_node(struct scan *scan)
{
    char node[ATTRIBUTE_BYTES];
    bool has_one = disk_attribute(node, scan->device_folder, "numa_node") && strcmp(node, "-1") != 0;
    scan->card.numa_node = has_one ? count_of(node) : -1;
    if (has_one && scan->card.numa_node < 0)
        texts_add(scan->remarks, "%s has no topology: device/numa_node holds \"%s\"", scan->name, node);
}

static bool read_card(struct scan *scan, const char *device_path)
{
    if (!check_vendor(scan) || !check_id_lists(scan) || !read_sriov(scan) || !read_driver(scan) || !read_nodes(scan))
        return false;
    if (snprintf(scan->card.name, CARD_NAME_BYTES, "%s", scan->name) >= CARD_NAME_BYTES)
        return leave_out(scan, "its number is too long");
    read_address(scan->card.address, scan->class_folder, device_path);
    read_numa_node(scan);
    if (settings.monitoring)
        read_management_nodes(scan);
    if (scan->has_by_path && settings.by_path == BY_PATH_ALL)
        texts_add(&scan->card.mounts, "%s/dev/dri/by-path", settings.prefix);
    else if (scan->has_by_path)
        read_own_mounts(scan);
    return true;
}

/* Of a card that went while it was being read, some facts are missing, and they would be taken for changes. */
static bool is_still_there(const struct scan *scan, const char *device_path)
{
    return faccessat(scan->class_folder, device_path, F_OK, 0) == 0;
}

static void add_card(struct scan *scan, struct cards *cards)
{
    scoped_buffer device_path = {0};
    buffer_printf(&device_path, "%s/device", scan->name);
    scan->device_folder = openat(scan->class_folder, device_path.bytes, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (scan->device_folder < 0) {
        leave_out(scan, "device: %s", strerror(errno));
        return;
    }
    scan->card = (struct card){0};
    bool is_good = read_card(scan, device_path.bytes) && is_still_there(scan, device_path.bytes);
    if (is_good && cards->count < scan_card_limit())
        cards_add(cards, &scan->card);
    else if (is_good)
        leave_out(scan, "a node may have %d cards and %d IDs", MAX_CARDS, MAX_IDS);
    card_free(&scan->card);
    close(scan->device_folder);
}

bool scan_has_other_driver(const struct card *card)
{
    scoped_buffer path = {0};
    scoped_buffer link = {0};
    buffer_printf(&path, "%s/sys/bus/pci/devices/%s/driver", settings.prefix, card->address);
    return *card->address && disk_link(&link, AT_FDCWD, path.bytes) && strcmp(last_segment(&link), card->driver) != 0;
}

size_t scan_card_limit(void)
{
    return MAX_IDS / settings.shares < MAX_CARDS ? (size_t)(MAX_IDS / settings.shares) : MAX_CARDS;
}

bool scan_cards(struct cards *cards, struct texts *remarks)
{
    scoped_buffer class_path = {0};
    scoped_buffer by_path = {0};
    scoped_texts entries = {0};
    buffer_printf(&class_path, "%s/sys/class/drm", settings.prefix);
    buffer_printf(&by_path, "%s/dev/dri/by-path", settings.prefix);
    struct scan scan = {.remarks = remarks, .class_folder = open(class_path.bytes, O_PATH | O_DIRECTORY | O_CLOEXEC)};
    bool could_look = scan.class_folder >= 0 && disk_list(&entries, scan.class_folder, ".");
    if (!could_look)
        texts_add(remarks, "%s: %s", class_path.bytes, strerror(errno));
    scan.has_by_path = settings.by_path != BY_PATH_NONE && disk_list(&scan.by_path, AT_FDCWD, by_path.bytes);
    for (size_t i = 0; i < entries.count; i++) {
        scan.name = entries.items[i];
        if (is_numbered(scan.name, "card"))
            add_card(&scan, cards);
    }
    texts_free(&scan.by_path);
    if (scan.class_folder >= 0)
        close(scan.class_folder);
    return could_look;
}
