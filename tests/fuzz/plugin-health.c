/* libFuzzer target: any bytes from a source of health, which is played here on a socket of the fuzzer's own. The first
 * byte picks xpumd or the Level Zero sidecar, and whether the rest is raw HTTP/2, an answer's body, or its protobuf.
 * The plugin must come to an end of its call. For a protobuf, the card must be unhealthy just if that says so. */
#include "common/base/loop.h"
#include "plugin/grpc/unix.h"
#include "plugin/health.h"
#include "plugin/health.pb-c.h"
#include "plugin/inventory.h"
#include "plugin/levelzero.h"
#include "plugin/verdicts.h"
#include "tests/fuzz/plugin-http2.h"
#include "tests/fuzz/plugin-node.h"

#include <poll.h>
#include <sys/socket.h>

#define CARD "0000:00:00.0"

enum layer { RAW, BODY, PROTOBUF, LAYERS };
enum { MOST_BYTES = 2000, DEGREES = 100 };

/* The sidecar is called twice, and gives the first half of the input and then the second. */
static struct {
    struct buffer answers[2];
    int calls;
} source;

static void add_answer(struct buffer *out, enum layer layer, const uint8_t *bytes, size_t length)
{
    /* In HPACK: the status 200, and then literal fields. */
    static const char head[] = "\x88\x5f\020application/grpc", trailers[] = "\0\013grpc-status\0010";
    scoped_buffer body = {0};
    add_frame(out, NGHTTP2_SETTINGS, 0, 0, "", 0);
    if (layer == RAW) {
        buffer_add(out, bytes, length);
        return;
    }
    if (layer == PROTOBUF)
        add_message_head(&body, length);
    buffer_add(&body, bytes, length);
    add_frame(out, NGHTTP2_HEADERS, NGHTTP2_FLAG_END_HEADERS, CALL_STREAM, head, sizeof head - 1);
    add_frame(out, NGHTTP2_DATA, 0, CALL_STREAM, body.bytes, body.length);
    add_frame(out, NGHTTP2_HEADERS, NGHTTP2_FLAG_END_HEADERS | NGHTTP2_FLAG_END_STREAM, CALL_STREAM, trailers,
              sizeof trailers - 1);
}

static void on_request(int fd, short events, void *data)
{
    (void)events, (void)data;
    char request[4096];
    const struct buffer *answer = &source.answers[source.calls++ % 2];
    require(read(fd, request, sizeof request) > 0);
    require(write(fd, answer->bytes, answer->length) == (ssize_t)answer->length);
    loop_unwatch(fd);
    close(fd);
}

static void on_call(int listener, short events, void *data)
{
    (void)events, (void)data;
    loop_watch(accept(listener, NULL, NULL), POLLIN, on_request, NULL);
}

static bool xpumd_says_unhealthy(const uint8_t *bytes, size_t length)
{
    XpumdReport *report = xpumd_report__unpack(NULL, length, bytes);
    bool unhealthy = false;
    for (size_t i = 0; report && i < report->n_devices; i++) {
        const XpumdDevice *device = report->devices[i];
        if (!device->identity || !device->identity->pci || strcmp(device->identity->pci->address, CARD) != 0)
            continue;
        unhealthy = false;
        for (size_t n = 0; n < device->n_findings; n++)
            unhealthy |= device->findings[n]->severity > 1;
    }
    xpumd_report__free_unpacked(report, NULL);
    return unhealthy;
}

static bool sidecar_says_unhealthy(const uint8_t *bytes, size_t half, size_t length)
{
    SidecarHealth *parts = sidecar_health__unpack(NULL, half, bytes);
    SidecarTemperatures *heat = sidecar_temperatures__unpack(NULL, length - half, bytes + half);
    bool is_hot = heat && (heat->global >= DEGREES + 1 || heat->gpu >= DEGREES + 1 || heat->memory >= DEGREES + 1);
    bool unhealthy = parts && (!parts->memory_is_good || !parts->bus_is_good || !parts->soc_is_good || is_hot);
    sidecar_health__free_unpacked(parts, NULL);
    sidecar_temperatures__free_unpacked(heat, NULL);
    return unhealthy;
}

static void start(void)
{
    make_node();
    inventory_update(NULL);
    settings.xpumd_socket = settings.sidecar_socket = copy_text(inside("health.sock"));
    settings.global_temperature_limit = settings.gpu_temperature_limit = settings.memory_temperature_limit = DEGREES;
    loop_watch(unix_listen(settings.xpumd_socket), POLLIN, on_call, NULL);
}

/* A round of the sidecar's is under way for as long as a call's deadline is. xpumd's stream always ends in failure. */
static void ask(void)
{
    source_report("", NULL);
    health_refresh();
    while (settings.asks_sidecar ? loop_next_timer() <= SIDECAR_CALL_SECONDS : source_state() != SOURCE_FAILED)
        loop_turn();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!settings.prefix)
        start();
    if (!size || size > MOST_BYTES)
        return -1;
    enum layer layer = data[0] / 2 % LAYERS;
    settings.asks_sidecar = data[0] % 2;
    const uint8_t *bytes = data + 1;
    size_t length = size - 1, half = settings.asks_sidecar ? length / 2 : length;
    add_answer(&source.answers[0], layer, bytes, half);
    add_answer(&source.answers[1], layer, bytes + half, length - half);
    ask();
    if (layer == PROTOBUF)
        require(!!verdict_of(CARD) == (settings.asks_sidecar ? sidecar_says_unhealthy(bytes, half, length)
                                                             : xpumd_says_unhealthy(bytes, length)));

    /* No time passes between two scans here, so a verdict lapses when it is doubted the second time. */
    verdict_doubt(NULL);
    verdict_doubt(NULL);
    require(!verdict_of(CARD));
    buffer_free(&source.answers[0]);
    buffer_free(&source.answers[1]);
    source.calls = 0;
    return 0;
}
