/* One call that a server has received, from its first header to its last answer.
 *
 * A request is exactly one message. When it is whole, the method's handler runs, and must at once call one of
 * call_answer, call_fail and call_stream. A call that is malformed, too large, too slow or unknown fails here, and
 * neither its connection nor any other call notices. */
#pragma once
#include "common/base/loop.h"
#include "plugin/grpc/connection.h"
#include "plugin/grpc/framing.h"

#include <sys/queue.h>

enum {
    REQUEST_SECONDS = 10,     /* A request must be whole this long after it began. */
    PEER_MAX_BYTES = 8 << 20, /* One connection's calls may hold this much in requests and unread answers. */
    PEER_MAX_CALLS = 32,      /* A client holds further calls back until one of these has ended. */
};

struct call;

struct method {
    const char *path;
    const ProtobufCMessageDescriptor *request_type;
    /* The request and the pool last until this returns. */
    void (*handle)(struct call *call, const void *request, struct pool *pool, void *data);
};

struct service {
    const struct method *methods; /* They end with {0}. */
    /* A call that was answered with call_stream is about to be freed, as it was cancelled or its connection is lost. */
    void (*on_stream_end)(struct call *call, void *data);
    void *data;
};

/* A client's connection to a server. */
struct peer {
    struct connection connection;
    const struct service *service;
    struct server *server;
    bool favoured; /* See server.h. */
    LIST_HEAD(, call) calls;
    LIST_ENTRY(peer) link;
};

struct call {
    struct peer *peer;
    int32_t stream_id;
    enum { CALL_ARRIVING, CALL_STREAMING, CALL_ANSWERED } state;
    const struct method *method;
    bool is_post, is_grpc;
    struct timer deadline;
    struct buffer request, sending, waiting; /* `waiting` is a stream's next message. */
    size_t sent;
    LIST_ENTRY(call) link;
};

void call_answer(struct call *call, const ProtobufCMessage *answer);
void call_fail(struct call *call, const struct status *status);
/* Sends a message and leaves the call open for more. It replaces a message that has not begun to go out, so a slow
 * reader gets only the newest. */
void call_stream(struct call *call, const ProtobufCMessage *message);
/* Ends a stream with success, after the messages that it still has to send. */
void call_finish(struct call *call);

/* These two are for server.c. The first makes the session that turns a peer's bytes into calls. */
nghttp2_session *calls_begin(struct peer *peer);
void calls_end(struct peer *peer);
