#include "plugin/grpc/connection.h"

#include "common/base/loop.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum { BYTES_A_TURN = 32 << 10 };

static bool receive(struct connection *connection)
{
    uint8_t bytes[BYTES_A_TURN];
    ssize_t count = recv(connection->fd, bytes, sizeof bytes, 0);
    if (count <= 0)
        return count < 0 && (errno == EAGAIN || errno == EINTR);
    connection->last_heard = steady_now();
    return nghttp2_session_mem_recv(connection->session, bytes, (size_t)count) >= 0;
}

/* Several frames go out in one write. */
static bool transmit(struct connection *connection)
{
    struct buffer *unsent = &connection->unsent;
    for (ssize_t count = 1; count && unsent->length < BYTES_A_TURN;) {
        const uint8_t *frame = NULL;
        count = nghttp2_session_mem_send(connection->session, &frame);
        if (count < 0)
            return false;
        buffer_add(unsent, frame, (size_t)count);
    }
    ssize_t sent = unsent->length ? send(connection->fd, unsent->bytes, unsent->length, MSG_NOSIGNAL) : 0;
    if (sent < 0)
        return errno == EAGAIN || errno == EINTR;
    buffer_consume(unsent, (size_t)sent);
    return true;
}

static void on_ready(int fd, short events, void *data)
{
    struct connection *connection = data;
    bool alive = (events == POLLOUT || receive(connection)) && transmit(connection);
    bool has_more = connection->unsent.length || nghttp2_session_want_write(connection->session);
    if (!alive || (!has_more && !nghttp2_session_want_read(connection->session)))
        connection->on_lost(connection->data);
    else
        loop_watch(fd, (short)((connection->unsent.length ? 0 : POLLIN) | (has_more ? POLLOUT : 0)), on_ready, data);
}

void connection_start(struct connection *connection)
{
    connection->last_heard = steady_now();
    connection_wake(connection);
}

void connection_wake(struct connection *connection)
{
    loop_watch(connection->fd, connection->unsent.length ? POLLOUT : POLLIN | POLLOUT, on_ready, connection);
}

void connection_close(struct connection *connection)
{
    transmit(connection);
    loop_unwatch(connection->fd);
    close(connection->fd);
    nghttp2_session_del(connection->session);
    buffer_free(&connection->unsent);
    connection->session = NULL;
}

nghttp2_nv header_of(const char *name, const char *value)
{
    return (nghttp2_nv){
        .name = (uint8_t *)name, .namelen = strlen(name), .value = (uint8_t *)value, .valuelen = strlen(value)};
}

size_t body_read(struct buffer *body, size_t *sent, uint8_t *out, size_t room)
{
    size_t count = body->length - *sent < room ? body->length - *sent : room;
    if (count)
        memcpy(out, body->bytes + *sent, count);
    *sent += count;
    if (*sent == body->length) {
        buffer_free(body);
        *sent = 0;
    }
    return count;
}

void must_succeed(int result)
{
    if (result < 0) {
        fprintf(stderr, "rigger: %s\n", nghttp2_strerror(result));
        abort();
    }
}
