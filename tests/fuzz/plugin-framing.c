/* libFuzzer target: any bytes on the plugin's socket. The first byte picks a method and a policy, and whether the rest
 * is raw HTTP/2, a call's body, or its one protobuf. The server must answer a call that was sent whole, and hang up on
 * a client that has. The same bytes are also read as the JSON of a request. */
#include "plugin/endpoint.h"
#include "plugin/grpc/unix.h"
#include "plugin/inventory.h"
#include "plugin/json-read.h"
#include "tests/fuzz/plugin-http2.h"
#include "tests/fuzz/plugin-node.h"

#include <poll.h>
#include <sys/socket.h>

enum layer { RAW, BODY, PROTOBUF, JSON, LAYERS };

static void add_call(struct buffer *out, const char *method, const struct buffer *body, size_t piece)
{
    scoped_buffer block = {0};
    /* In HPACK: POST, http, and then literal values for :authority, :path and content-type. */
    buffer_printf(&block, "\x83\x86\x41\x01x\x44%c/v1beta1.DevicePlugin/%s\x5f\020application/grpc",
                  (int)(strlen("/v1beta1.DevicePlugin/") + strlen(method)), method);
    add_frame(out, NGHTTP2_HEADERS, NGHTTP2_FLAG_END_HEADERS, CALL_STREAM, block.bytes, block.length);
    for (size_t at = 0; at < body->length; at += piece)
        add_frame(out, NGHTTP2_DATA, 0, CALL_STREAM, body->bytes + at,
                  body->length - at < piece ? body->length - at : piece);
    add_frame(out, NGHTTP2_DATA, NGHTTP2_FLAG_END_STREAM, CALL_STREAM, "", 0);
}

static bool has_answer(const struct buffer *in)
{
    const uint8_t *bytes = (const uint8_t *)in->bytes;
    for (size_t at = 0; at + FRAME_HEAD_BYTES <= in->length;) {
        if (bytes[at + 3] == NGHTTP2_HEADERS)
            return true;
        at += FRAME_HEAD_BYTES + ((size_t)bytes[at + 1] << 8U | bytes[at + 2]);
    }
    return false;
}

static struct buffer heard;
static bool hung_up;

static void on_bytes(int fd, short events, void *data)
{
    (void)events, (void)data;
    char bytes[4096];
    ssize_t count = read(fd, bytes, sizeof bytes);
    hung_up = count <= 0;
    if (!hung_up)
        buffer_add(&heard, bytes, (size_t)count);
}

static void converse(const char *path, const struct buffer *said)
{
    int fd = unix_dial(path);
    if (fd < 0 || write(fd, said->bytes, said->length) != (ssize_t)said->length)
        abort();
    shutdown(fd, SHUT_WR);
    buffer_free(&heard);
    loop_watch(fd, POLLIN, on_bytes, NULL);
    for (hung_up = false; !hung_up;)
        loop_turn();
    loop_unwatch(fd);
    close(fd);
}

static void read_as_json(const struct buffer *text)
{
    scoped_pool pool = {0};
    struct status status = {0};
    const PreferenceRequest *request = json_read_message(text, &preference_request__descriptor, &pool, &status);
    if (!request != !!status.code)
        abort();
    if (request)
        policy_prefer(settings.policy, request, &pool, &status);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const methods[] = {"Allocate", "GetPreferredAllocation", "ListAndWatch", "PreStartContainer"};
    static struct endpoint *endpoint;
    if (!endpoint) {
        make_node();
        make_card(1);
        inventory_update(NULL);
        endpoint = endpoint_new("i915");
        endpoint_tend(endpoint);
    }
    if (!size || size > 16000)
        return 0;
    enum layer layer = data[0] % LAYERS;
    settings.policy = (data[0] >> 4U) % 3;
    scoped_buffer body = {0};
    scoped_buffer said = {0};
    if (layer == PROTOBUF)
        add_message_head(&body, size - 1);
    buffer_add(&body, data + 1, size - 1);
    if (layer == JSON) {
        read_as_json(&body);
        return 0;
    }
    buffer_add_text(&said, NGHTTP2_CLIENT_MAGIC);
    add_frame(&said, NGHTTP2_SETTINGS, 0, 0, "", 0);
    if (layer == RAW)
        buffer_add(&said, body.bytes, body.length);
    else
        add_call(&said, methods[(data[0] >> 2U) % 4], &body, data[0] & 0x80U ? 3 : 16000);
    converse(endpoint->path.bytes, &said);
    if (layer != RAW && !has_answer(&heard))
        abort();
    return 0;
}
