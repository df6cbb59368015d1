#include "plugin/grpc/client.h"

#include "common/base/loop.h"
#include "plugin/grpc/connection.h"
#include "plugin/grpc/framing.h"
#include "plugin/grpc/unix.h"

#include <errno.h>
#include <stdlib.h>

struct client {
    struct client_plan plan;
    struct connection connection;
    struct buffer request, arrived;
    size_t sent;
    bool answered;
    struct buffer code, message; /* the values of grpc-status and grpc-message */
    bool ended;
    struct status status;
    struct timer timer; /* This is the deadline, until the call has ended. Then it reports the end. */
};

bool client_is_connected(const struct client *client)
{
    return client && client->connection.session;
}

void client_cancel(struct client **variable)
{
    struct client *client = *variable;
    if (!client)
        return;
    if (client->connection.session)
        connection_close(&client->connection);
    timer_cancel(&client->timer);
    buffer_free(&client->request);
    buffer_free(&client->arrived);
    buffer_free(&client->code);
    buffer_free(&client->message);
    free(client);
    *variable = NULL;
}

static void report_end(void *data)
{
    struct client *client = data;
    struct client_plan plan = client->plan;
    struct status status = client->status;
    if (!client->ended)
        status_set(&status, STATUS_DEADLINE_EXCEEDED, "no answer in %g s", plan.seconds);
    client_cancel(&client);
    plan.on_end(status.code ? status.text : NULL, plan.data);
}

/* A session cannot be freed from its own callback, so the timer does the rest. Only the first end counts. */
static void end(struct client *client, const char *error)
{
    if (client->ended)
        return;
    if (error)
        status_set(&client->status, STATUS_UNKNOWN, "%s", error);
    client->ended = true;
    timer_set(&client->timer, 0);
}

static void on_lost(void *data)
{
    struct client *client = data;
    end(client, "the connection was closed");
    connection_close(&client->connection);
}

static ssize_t read_request(nghttp2_session *session, int32_t stream_id, uint8_t *out, size_t room, uint32_t *flags,
                            nghttp2_data_source *source, void *data)
{
    (void)session, (void)stream_id, (void)source;
    struct client *client = data;
    size_t count = body_read(&client->request, &client->sent, out, room);
    if (!client->request.length)
        *flags |= NGHTTP2_DATA_FLAG_EOF;
    return (ssize_t)count;
}

static int on_header(nghttp2_session *session, const nghttp2_frame *frame, const uint8_t *name, size_t name_length,
                     const uint8_t *value, size_t value_length, uint8_t flags, void *data)
{
    (void)session, (void)frame, (void)name_length, (void)flags;
    struct client *client = data;
    if (!strcmp((const char *)name, "grpc-status") && !client->code.length)
        buffer_add(&client->code, value, value_length);
    else if (!strcmp((const char *)name, "grpc-message") && !client->message.length)
        status_decode(&client->message, (const char *)value);
    return 0;
}

static bool deliver_next(struct client *client)
{
    scoped_pool pool = {0};
    struct status status = {0};
    const ProtobufCMessage *answer = framing_take(&client->arrived, client->plan.answer_type, &pool, &status);
    if (status.code)
        end(client, status.text);
    if (!answer)
        return false;
    client->answered = true;
    if (client->plan.is_stream)
        timer_cancel(&client->timer);
    if (client->plan.on_answer)
        client->plan.on_answer(answer, client->plan.data);
    return true;
}

static int on_data(nghttp2_session *session, uint8_t flags, int32_t stream_id, const uint8_t *bytes, size_t length,
                   void *data)
{
    (void)session, (void)flags, (void)stream_id;
    struct client *client = data;
    buffer_add(&client->arrived, bytes, length);
    while (!client->ended && deliver_next(client))
        continue;
    return 0;
}

static int on_close(nghttp2_session *session, int32_t stream_id, uint32_t error, void *data)
{
    (void)session, (void)stream_id, (void)error;
    struct client *client = data;
    if (!client->code.length)
        end(client, "the call ended without a gRPC status");
    else if (strcmp(client->code.bytes, "0") != 0)
        end(client, client->message.length ? client->message.bytes : "the call was refused");
    else
        end(client, client->answered ? NULL : "the call ended without an answer");
    return 0;
}

static nghttp2_session *begin_session(struct client *client)
{
    nghttp2_session *session = NULL;
    nghttp2_session_callbacks *callbacks = NULL;
    nghttp2_settings_entry no_push = {NGHTTP2_SETTINGS_ENABLE_PUSH, 0};
    nghttp2_data_provider body = {.read_callback = read_request};
    nghttp2_nv headers[] = {header_of(":method", "POST"),
                            header_of(":scheme", "http"),
                            header_of(":authority", "localhost"),
                            header_of(":path", client->plan.method),
                            header_of("content-type", "application/grpc"),
                            header_of("te", "trailers")};
    must_succeed(nghttp2_session_callbacks_new(&callbacks));
    nghttp2_session_callbacks_set_on_header_callback(callbacks, on_header);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, on_data);
    nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, on_close);
    must_succeed(nghttp2_session_client_new(&session, callbacks, client));
    nghttp2_session_callbacks_del(callbacks);
    must_succeed(nghttp2_submit_settings(session, NGHTTP2_FLAG_NONE, &no_push, 1));
    must_succeed(nghttp2_submit_request(session, NULL, headers, sizeof headers / sizeof *headers, &body, NULL));
    return session;
}

struct client *client_call(const struct client_plan *plan, const ProtobufCMessage *request)
{
    struct client *client = allocate(sizeof *client);
    *client = (struct client){.plan = *plan, .timer = {.fire = report_end, .data = client}};
    timer_set(&client->timer, plan->seconds);
    framing_add(&client->request, request, &client->status);
    int fd = unix_dial(plan->socket);
    if (fd < 0) {
        end(client, strerror(errno));
        return client;
    }
    client->connection =
        (struct connection){.fd = fd, .session = begin_session(client), .on_lost = on_lost, .data = client};
    connection_start(&client->connection);
    return client;
}
