#include "common/program/liveness.h"

#include "common/base/loop.h"
#include "common/program/listener.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

/* A client is answered only after it has sent something, because Go's HTTP client, which the kubelet uses, takes an
 * earlier answer for an error. Until then it has a place in a ring, where the newest client displaces the oldest.
 * Silent clients therefore need no timer, and cannot keep a probe out. */
enum { PLACES = 32, ACCEPTS_AT_ONCE = 8, MOST_REQUEST_BYTES = 1 << 16 };

static int listener = -1;
static int clients[PLACES]; /* -1 is a free place */

static void hang_up(int *client)
{
    if (*client < 0)
        return;
    loop_unwatch(*client);
    close(*client);
    *client = -1;
}

static void answer(int fd, short events, void *client)
{
    (void)events;
    static const char ok[] = "HTTP/1.1 200 OK\r\nContent-Length: 0\r\nConnection: close\r\n\r\n";
    static char untouched[MOST_REQUEST_BYTES]; /* With MSG_TRUNC, TCP drops the bytes and copies none. */
    ssize_t count = recv(fd, untouched, sizeof untouched, MSG_TRUNC);
    if (count < 0 && errno == EAGAIN)
        return;
    if (count > 0)
        send(fd, ok, sizeof ok - 1, MSG_NOSIGNAL);
    hang_up(client);
}

static void accept_clients(int fd, short events, void *data)
{
    (void)events, (void)data;
    static size_t oldest;
    for (int i = 0; i < ACCEPTS_AT_ONCE; i++) {
        int accepted = accept4(fd, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
        if (accepted < 0)
            return;
        int *client = &clients[oldest++ % PLACES];
        hang_up(client);
        *client = accepted;
        loop_watch(accepted, POLLIN, answer, client);
        answer(accepted, POLLIN, client);
    }
}

jv liveness_serve(const char *address)
{
    jv port = listener_open(address, &listener);
    for (int i = 0; i < PLACES; i++)
        clients[i] = -1;
    if (!failed(port))
        loop_watch(listener, POLLIN, accept_clients, NULL);
    return port;
}

void liveness_show_progress(void)
{
    static double due;
    if (listener < 0 || steady_now() < due)
        return;
    due = steady_now() + 1;
    for (int i = 0; i < PLACES; i++) {
        if (clients[i] >= 0)
            answer(clients[i], POLLIN, &clients[i]);
    }
    accept_clients(listener, POLLIN, NULL);
}
