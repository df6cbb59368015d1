#include "plugin/grpc/call.h"

#include <stdio.h>
#include <stdlib.h>

/* Answering */

static ssize_t read_answer(nghttp2_session *session, int32_t stream_id, uint8_t *out, size_t room, uint32_t *flags,
                           nghttp2_data_source *source, void *data)
{
    (void)data;
    struct call *call = source->ptr;
    if (!call->sending.length) {
        call->sending = call->waiting;
        call->waiting = (struct buffer){0};
    }
    if (!call->sending.length && call->state == CALL_STREAMING)
        return NGHTTP2_ERR_DEFERRED;
    size_t count = body_read(&call->sending, &call->sent, out, room);
    if (!call->sending.length && !call->waiting.length && call->state == CALL_ANSWERED) {
        nghttp2_nv trailer = header_of("grpc-status", "0");
        *flags |= NGHTTP2_DATA_FLAG_EOF | NGHTTP2_DATA_FLAG_NO_END_STREAM;
        nghttp2_submit_trailer(session, stream_id, &trailer, 1);
    }
    return (ssize_t)count;
}

static void stop_reading(struct call *call)
{
    timer_cancel(&call->deadline);
    buffer_free(&call->request);
}

void call_fail(struct call *call, const struct status *status)
{
    char code[12];
    scoped_buffer text = {0};
    snprintf(code, sizeof code, "%d", status->code);
    status_encode(&text, status->text);
    /* A client that does not speak gRPC must not take the answer for a success. */
    const char *http_status = !call->is_post ? "405" : !call->is_grpc ? "415" : "200";
    nghttp2_nv headers[] = {header_of(":status", http_status), header_of("content-type", "application/grpc"),
                            header_of("grpc-status", code), header_of("grpc-message", text.bytes)};
    stop_reading(call);
    call->state = CALL_ANSWERED;
    nghttp2_submit_response(call->peer->connection.session, call->stream_id, headers, 4, NULL);
    connection_wake(&call->peer->connection);
}

static void send_message(struct call *call, const ProtobufCMessage *message, bool is_last)
{
    nghttp2_session *session = call->peer->connection.session;
    struct status status = {0};
    buffer_free(&call->waiting);
    framing_add(&call->waiting, message, &status);
    if (call->state == CALL_STREAMING && status.code) {
        nghttp2_submit_rst_stream(session, NGHTTP2_FLAG_NONE, call->stream_id, NGHTTP2_ENHANCE_YOUR_CALM);
    } else if (call->state == CALL_STREAMING) {
        nghttp2_session_resume_data(session, call->stream_id);
    } else if (status.code) {
        call_fail(call, &status);
    } else {
        nghttp2_nv headers[] = {header_of(":status", "200"), header_of("content-type", "application/grpc")};
        nghttp2_data_provider body = {.source.ptr = call, .read_callback = read_answer};
        stop_reading(call);
        call->state = is_last ? CALL_ANSWERED : CALL_STREAMING;
        nghttp2_submit_response(session, call->stream_id, headers, 2, &body);
    }
    connection_wake(&call->peer->connection);
}

void call_answer(struct call *call, const ProtobufCMessage *answer)
{
    send_message(call, answer, true);
}

void call_stream(struct call *call, const ProtobufCMessage *message)
{
    send_message(call, message, false);
}

void call_finish(struct call *call)
{
    call->state = CALL_ANSWERED;
    nghttp2_session_resume_data(call->peer->connection.session, call->stream_id);
    connection_wake(&call->peer->connection);
}

/* Receiving */

static struct call *arriving_call(nghttp2_session *session, int32_t stream_id)
{
    struct call *call = nghttp2_session_get_stream_user_data(session, stream_id);
    return call && call->state == CALL_ARRIVING ? call : NULL;
}

static void on_deadline(void *data)
{
    struct status status = {0};
    status_set(&status, STATUS_DEADLINE_EXCEEDED, "the request was not whole after %d s", REQUEST_SECONDS);
    call_fail(data, &status);
}

static int on_begin(nghttp2_session *session, const nghttp2_frame *frame, void *data)
{
    if (frame->hd.type != NGHTTP2_HEADERS || frame->headers.cat != NGHTTP2_HCAT_REQUEST)
        return 0;
    struct call *call = allocate(sizeof *call);
    *call =
        (struct call){.peer = data, .stream_id = frame->hd.stream_id, .deadline = {.fire = on_deadline, .data = call}};
    LIST_INSERT_HEAD(&call->peer->calls, call, link);
    timer_set(&call->deadline, REQUEST_SECONDS);
    nghttp2_session_set_stream_user_data(session, call->stream_id, call);
    return 0;
}

static const struct method *find_method(const struct method *methods, const char *path)
{
    while (methods->path && strcmp(methods->path, path) != 0)
        methods++;
    return methods->path ? methods : NULL;
}

/* libnghttp2 ends each name and value with a NUL. */
static int on_header(nghttp2_session *session, const nghttp2_frame *frame, const uint8_t *name_bytes,
                     size_t name_length, const uint8_t *value_bytes, size_t value_length, uint8_t flags, void *data)
{
    (void)name_length, (void)value_length, (void)flags, (void)data;
    const char *name = (const char *)name_bytes, *value = (const char *)value_bytes;
    struct call *call = arriving_call(session, frame->hd.stream_id);
    if (call && !strcmp(name, ":path"))
        call->method = find_method(call->peer->service->methods, value);
    else if (call && !strcmp(name, ":method"))
        call->is_post = !strcmp(value, "POST");
    else if (call && !strcmp(name, "content-type"))
        call->is_grpc = !strncmp(value, "application/grpc", strlen("application/grpc"));
    return 0;
}

static size_t bytes_held_by(const struct peer *peer)
{
    size_t bytes = 0;
    for (const struct call *call = LIST_FIRST(&peer->calls); call; call = LIST_NEXT(call, link))
        bytes += call->request.length + call->sending.length + call->waiting.length;
    return bytes;
}

/* Fails the call as soon as what has arrived shows that it cannot succeed. Returns whether it goes on. */
static bool screen(struct call *call)
{
    struct status status = {0};
    size_t expected = framing_length(&call->request, &status);
    if (!call->is_post || !call->is_grpc)
        status_set(&status, STATUS_INTERNAL, "a call must be a POST of application/grpc");
    else if (!call->method)
        status_set(&status, STATUS_UNIMPLEMENTED, "unknown method");
    else if (expected && call->request.length > expected)
        status_set(&status, STATUS_INTERNAL, "the request has more than one message");
    else if (bytes_held_by(call->peer) > PEER_MAX_BYTES)
        status_set(&status, STATUS_RESOURCE_EXHAUSTED, "this connection's calls hold more than the limit of %d MiB",
                   PEER_MAX_BYTES >> 20);
    if (status.code)
        call_fail(call, &status);
    return !status.code;
}

static int on_data(nghttp2_session *session, uint8_t flags, int32_t stream_id, const uint8_t *bytes, size_t length,
                   void *data)
{
    (void)flags, (void)data;
    struct call *call = arriving_call(session, stream_id);
    if (call)
        buffer_add(&call->request, bytes, length);
    return 0;
}

static void dispatch(struct call *call)
{
    scoped_pool pool = {0};
    struct status status = {0};
    const ProtobufCMessage *request = framing_take(&call->request, call->method->request_type, &pool, &status);
    if (!request && !status.code)
        status_set(&status, STATUS_INTERNAL, "the request ends before its message does");
    if (request)
        call->method->handle(call, request, &pool, call->peer->service->data);
    else
        call_fail(call, &status);
}

static int on_frame(nghttp2_session *session, const nghttp2_frame *frame, void *data)
{
    (void)data;
    struct call *call = arriving_call(session, frame->hd.stream_id);
    bool is_part = frame->hd.type == NGHTTP2_HEADERS || frame->hd.type == NGHTTP2_DATA;
    if (call && is_part && screen(call) && (frame->hd.flags & NGHTTP2_FLAG_END_STREAM))
        dispatch(call);
    return 0;
}

/* Ending */

static void free_call(struct call *call)
{
    const struct service *service = call->peer->service;
    LIST_REMOVE(call, link);
    if (call->state == CALL_STREAMING)
        service->on_stream_end(call, service->data);
    stop_reading(call);
    buffer_free(&call->sending);
    buffer_free(&call->waiting);
    free(call);
}

static int on_close(nghttp2_session *session, int32_t stream_id, uint32_t error, void *data)
{
    (void)error, (void)data;
    struct call *call = nghttp2_session_get_stream_user_data(session, stream_id);
    if (call)
        free_call(call);
    return 0;
}

nghttp2_session *calls_begin(struct peer *peer)
{
    nghttp2_session *session = NULL;
    nghttp2_session_callbacks *callbacks = NULL;
    nghttp2_settings_entry limit = {NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, PEER_MAX_CALLS};
    must_succeed(nghttp2_session_callbacks_new(&callbacks));
    nghttp2_session_callbacks_set_on_begin_headers_callback(callbacks, on_begin);
    nghttp2_session_callbacks_set_on_header_callback(callbacks, on_header);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, on_data);
    nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks, on_frame);
    nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, on_close);
    must_succeed(nghttp2_session_server_new(&session, callbacks, peer));
    nghttp2_session_callbacks_del(callbacks);
    must_succeed(nghttp2_submit_settings(session, NGHTTP2_FLAG_NONE, &limit, 1));
    return session;
}

void calls_end(struct peer *peer)
{
    for (struct call *call = LIST_FIRST(&peer->calls), *next; call; call = next) {
        next = LIST_NEXT(call, link);
        free_call(call);
    }
}
