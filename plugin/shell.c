#include "plugin/shell.h"

#include "plugin/allocate.h"
#include "plugin/grpc/framing.h"
#include "plugin/health.h"
#include "plugin/inventory.h"
#include "plugin/json-read.h"
#include "plugin/json-write.h"
#include "plugin/log.h"
#include "plugin/resources.h"
#include "plugin/settings.h"
#include "plugin/vendor.h"
#include "plugin/verdicts.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum { HEALTH_SECONDS = 10 };

static bool look_at_node(void)
{
    bool could_look = inventory_update(NULL);
    bool has_health = health_start(HEALTH_SECONDS);
    if (!has_health && source_state() == SOURCE_PENDING)
        note("the source of health has not answered in %d s", HEALTH_SECONDS);
    health_stop();
    return could_look && has_health;
}

static void add_text(struct buffer *line, const char *key, const char *text)
{
    buffer_printf(line, ",\"%s\":", key);
    json_add_string(line, text);
}

static void add_paths(struct buffer *line, const char *key, const struct texts *paths)
{
    buffer_printf(line, ",\"%s\":[", key);
    for (size_t i = 0; i < paths->count; i++) {
        buffer_add_text(line, i ? "," : "");
        json_add_string(line, paths->items[i]);
    }
    buffer_add_text(line, "]");
}

static void print_device(const char *resource, const Device *device)
{
    scoped_pool pool = {0};
    scoped_buffer line = {0};
    struct offer offer = {0};
    resource_offer(resource, device->id, &pool, &offer);
    buffer_printf(&line, "{\"resource\":\"" RESOURCE_DOMAIN "/%s\"", resource);
    add_text(&line, "id", device->id);
    add_text(&line, "health", device->health);
    if (offer.trouble)
        add_text(&line, "cause", offer.trouble);
    if (offer.card && *offer.card->address)
        add_text(&line, "address", offer.card->address);
    if (offer.card && offer.card->numa_node >= 0)
        buffer_printf(&line, ",\"numaNode\":%d", offer.card->numa_node);
    add_paths(&line, "nodes", &offer.nodes);
    add_paths(&line, "mounts", &offer.mounts);
    if (offer.card)
        add_text(&line, "cdi", pool_printf(&pool, CDI_KIND "=%s", offer.card->name));
    printf("%s}\n", line.bytes);
}

int shell_devices(void)
{
    scoped_texts resources = {0};
    bool is_sure = look_at_node();
    resources_name_all(&resources);
    for (size_t i = 0; i < resources.count; i++) {
        scoped_pool pool = {0};
        const DeviceList *list = resource_devices(resources.items[i], &pool);
        for (size_t n = 0; n < list->n_devices; n++)
            print_device(resources.items[i], list->devices[n]);
    }
    return is_sure ? EXIT_SUCCESS : EXIT_REFUSED;
}

/* NULL if there is none, and the cause is logged. */
static void *read_request(const ProtobufCMessageDescriptor *type, struct pool *pool)
{
    scoped_buffer text = {0};
    struct status status = {0};
    char chunk[4096];
    buffer_add_text(&text, "");
    for (size_t count; text.length <= MESSAGE_IN_MAX_BYTES && (count = fread(chunk, 1, sizeof chunk, stdin));)
        buffer_add(&text, chunk, count);
    void *request = NULL;
    if (ferror(stdin))
        note("stdin: %s", strerror(errno));
    else if (text.length > MESSAGE_IN_MAX_BYTES)
        note("stdin: larger than the limit of %d MiB", MESSAGE_IN_MAX_BYTES >> 20);
    else if (!(request = json_read_message(&text, type, pool, &status)))
        note("stdin:%s", status.text);
    return request;
}

static int print_answer(const void *answer, const struct status *status)
{
    scoped_buffer line = {0};
    if (status->code) {
        note("%s", status->text);
        return EXIT_REFUSED;
    }
    json_add_message(&line, answer);
    puts(line.bytes);
    return EXIT_SUCCESS;
}

int shell_prefer(void)
{
    scoped_pool pool = {0};
    struct status status = {0};
    const PreferenceRequest *request = read_request(&preference_request__descriptor, &pool);
    return request ? print_answer(policy_prefer(settings.policy, request, &pool, &status), &status) : EXIT_REFUSED;
}

static bool assume_spec(const struct card *card)
{
    (void)card;
    return true;
}

int shell_allocate(const char *resource)
{
    scoped_pool pool = {0};
    scoped_texts resources = {0};
    struct status status = {0};
    const char *name = has_prefix(resource, RESOURCE_DOMAIN "/") ? strchr(resource, '/') + 1 : resource;
    const AllocateRequest *request = read_request(&allocate_request__descriptor, &pool);
    if (!request || !look_at_node())
        return EXIT_REFUSED;
    resources_name_all(&resources);
    if (!texts_have(&resources, name)) {
        note("this node has no resource \"%s\"; see rigger gpu-plugin devices", resource);
        return EXIT_REFUSED;
    }
    return print_answer(allocate_devices(name, request, assume_spec, &pool, &status), &status);
}
