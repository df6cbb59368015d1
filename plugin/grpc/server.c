#include "plugin/grpc/server.h"

#include "common/base/memory.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

struct server {
    int listener;
    struct service service;
    struct timer pause;
    int peer_count;
    LIST_HEAD(, peer) peers;
};

static void close_peer(void *data)
{
    struct peer *peer = data;
    LIST_REMOVE(peer, link);
    peer->server->peer_count--;
    connection_close(&peer->connection);
    calls_end(peer);
    free(peer);
    memory_release_later();
}

static struct peer *most_dispensable(const struct server *server)
{
    struct peer *found = LIST_FIRST(&server->peers);
    for (struct peer *peer = found; peer; peer = LIST_NEXT(peer, link)) {
        bool is_quieter = peer->connection.last_heard < found->connection.last_heard;
        if (peer->favoured == found->favoured ? is_quieter : found->favoured)
            found = peer;
    }
    return found;
}

static void on_client(int listener, short events, void *data)
{
    (void)events;
    struct server *server = data;
    int fd = accept4(listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (fd < 0) {
        /* With no descriptor left, the client stays in the queue, and would wake the loop without end. */
        if (errno != EAGAIN) {
            loop_unwatch(listener);
            timer_set(&server->pause, 0.1);
        }
        return;
    }
    if (server->peer_count == SERVER_MAX_PEERS)
        close_peer(most_dispensable(server));
    struct peer *peer = allocate(sizeof *peer);
    *peer = (struct peer){.service = &server->service, .server = server};
    peer->connection = (struct connection){.fd = fd, .session = calls_begin(peer), .on_lost = close_peer, .data = peer};
    LIST_INSERT_HEAD(&server->peers, peer, link);
    server->peer_count++;
    connection_start(&peer->connection);
}

static void await_clients(void *data)
{
    struct server *server = data;
    loop_watch(server->listener, POLLIN, on_client, server);
}

struct server *server_open(int listener, const struct service *service)
{
    struct server *server = allocate(sizeof *server);
    *server =
        (struct server){.listener = listener, .service = *service, .pause = {.fire = await_clients, .data = server}};
    await_clients(server);
    return server;
}

void server_close(struct server *server)
{
    timer_cancel(&server->pause);
    loop_unwatch(server->listener);
    close(server->listener);
    for (struct peer *peer = LIST_FIRST(&server->peers), *next; peer; peer = next) {
        next = LIST_NEXT(peer, link);
        for (struct call *call = LIST_FIRST(&peer->calls); call; call = LIST_NEXT(call, link)) {
            if (call->state == CALL_STREAMING)
                call_finish(call);
        }
        close_peer(peer);
    }
    free(server);
}

void server_broadcast(struct server *server, const ProtobufCMessage *message)
{
    for (struct peer *peer = LIST_FIRST(&server->peers); peer; peer = LIST_NEXT(peer, link)) {
        for (struct call *call = LIST_FIRST(&peer->calls); call; call = LIST_NEXT(call, link)) {
            if (call->state == CALL_STREAMING)
                call_stream(call, message);
        }
    }
}

void server_hang_up_on_favoured(struct server *server)
{
    for (struct peer *peer = LIST_FIRST(&server->peers); peer; peer = LIST_NEXT(peer, link)) {
        if (peer->favoured)
            shutdown(peer->connection.fd, SHUT_RDWR);
        peer->favoured = false;
    }
}
