/* Moves bytes between a socket and a session of libnghttp2, on the event loop. Servers and clients both use it.
 *
 * Nothing here blocks, and each turn of the loop reads only a little from each socket, so no peer holds up another.
 * Nothing is read from a peer that does not take what it is sent, so its answers cannot pile up. */
#pragma once
#include "common/base/buffer.h"

#include <nghttp2/nghttp2.h>

struct connection {
    int fd;
    nghttp2_session *session;
    /* The loop calls this when the peer has gone or has broken the protocol. It must call connection_close. */
    void (*on_lost)(void *data);
    void *data;
    struct buffer unsent;
    double last_heard;
};

/* The caller has filled in the first four fields. The connection owns the descriptor and the session from now on. */
void connection_start(struct connection *connection);
/* Has the loop send what was submitted to the session. */
void connection_wake(struct connection *connection);
/* Sends what the socket takes at once, and frees everything. It must not be called from a callback of the session.
 * libnghttp2 does not report the end of the streams that are still open. */
void connection_close(struct connection *connection);

/* A header that refers to the two texts. The session copies them when it is submitted. */
nghttp2_nv header_of(const char *name, const char *value);
/* For a data provider: copies to `out` what fits of the body after `*sent`. A body that is all sent is freed. */
size_t body_read(struct buffer *body, size_t *sent, uint8_t *out, size_t room);
/* libnghttp2 fails to make things only for lack of memory. This aborts then, as `allocate` does. */
void must_succeed(int result);
