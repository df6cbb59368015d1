#include "common/stage/bus.h"

#include "common/base/loop.h"
#include "common/program/counters.h"
#include "common/program/log.h"
#include "common/stage/nng-compat.h"

#include <nng/nng.h>
#include <nng/protocol/pubsub0/pub.h>
#include <nng/protocol/pubsub0/sub.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/eventfd.h>

enum { QUEUED_TO_SEND = 64, QUEUED_TO_READ = 512, MESSAGES_A_TURN = 256 };

static struct {
    nng_socket socket;
    int joined; /* This eventfd wakes the loop, because nng calls back on its own threads. */
    void (*on_join)(void);
    atomic_int connections;
} publisher;

static struct {
    nng_socket socket;
    nng_dialer dialer;
    char url[256];
    void (*on_message)(const struct commit *commit, struct span message);
    struct commit last;
    bool in_sequence; /* It has missed nothing since a whole commit. Otherwise it waits for one. */
    int reconnects;
    struct timer retry;
    atomic_int connections;
    int disconnected; /* an eventfd, like `joined` */
    bool keeps_message;
    nng_msg *kept[MESSAGES_A_TURN];
    int kept_count;
} subscriber;

static void note_join(nng_pipe pipe, nng_pipe_ev event, void *data)
{
    (void)pipe, (void)data;
    if (event == NNG_PIPE_EV_ADD_POST)
        eventfd_write(publisher.joined, 1);
    else
        publisher.connections += event == NNG_PIPE_EV_ADD_PRE ? 1 : -1;
}

static void on_joined(int fd, short events, void *data)
{
    (void)events, (void)data;
    eventfd_t count = 0;
    if (eventfd_read(fd, &count) == 0)
        publisher.on_join();
}

jv bus_publish_as(const char *folder, const char *stage, void (*on_join)(void))
{
    scoped jv url = jv_string_fmt("ipc://%s/%s", folder, stage);
    publisher.on_join = on_join;
    publisher.joined = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    loop_watch(publisher.joined, POLLIN, on_joined, NULL);
    nng_compat_prepare();
    int error = nng_pub0_open(&publisher.socket);
    error = error ? error : nng_socket_set_int(publisher.socket, NNG_OPT_SENDBUF, QUEUED_TO_SEND);
    error = error ? error : nng_pipe_notify(publisher.socket, NNG_PIPE_EV_ADD_PRE, note_join, NULL);
    error = error ? error : nng_pipe_notify(publisher.socket, NNG_PIPE_EV_ADD_POST, note_join, NULL);
    error = error ? error : nng_pipe_notify(publisher.socket, NNG_PIPE_EV_REM_POST, note_join, NULL);
    error = error ? error : nng_listen(publisher.socket, text_of(url), NULL, 0);
    return error ? fail("%s: %s", text_of(url), nng_strerror(error)) : jv_null();
}

void bus_send(const struct span *pieces, size_t count)
{
    if (publisher.connections == 0)
        return;
    size_t length = 0;
    for (size_t i = 0; i < count; i++)
        length += pieces[i].length;
    nng_msg *message = NULL;
    int error = nng_msg_alloc(&message, length);
    for (size_t i = 0, at = 0; !error && i < count; at += pieces[i++].length)
        memcpy((char *)nng_msg_body(message) + at, pieces[i].at, pieces[i].length);
    error = error ? error : nng_sendmsg(publisher.socket, message, 0);
    if (error)
        die(EXIT_REFUSED, "cannot publish: %s", nng_strerror(error));
}

static void arm_retry(void)
{
    if (!subscriber.retry.armed)
        timer_set(&subscriber.retry, backoff(subscriber.reconnects, 3, 30));
}

static void reconnect(void)
{
    subscriber.in_sequence = false;
    subscriber.reconnects++;
    timer_cancel(&subscriber.retry);
    nng_dialer_close(subscriber.dialer);
    int error = nng_dial(subscriber.socket, subscriber.url, &subscriber.dialer, NNG_FLAG_NONBLOCK);
    if (error)
        die(EXIT_REFUSED, "%s: %s", subscriber.url, nng_strerror(error));
    arm_retry();
}

/* The whole commit that answers a new connection can be lost like any other message. If the cluster is quiet, no later
 * commit would reveal that. So a subscriber that is still waiting after a while reconnects, which asks again. */
static void reconnect_if_stalled(void *data)
{
    (void)data;
    if (!subscriber.in_sequence || subscriber.connections <= 0)
        reconnect();
}

static void note_connection(nng_pipe pipe, nng_pipe_ev event, void *data)
{
    (void)pipe, (void)data;
    subscriber.connections += event == NNG_PIPE_EV_ADD_PRE ? 1 : -1;
    if (event == NNG_PIPE_EV_REM_POST)
        eventfd_write(subscriber.disconnected, 1);
}

static void on_disconnected(int fd, short events, void *data)
{
    (void)events, (void)data;
    eventfd_t count = 0;
    if (eventfd_read(fd, &count) == 0)
        arm_retry();
}

void bus_ask_for_whole(void)
{
    if (subscriber.in_sequence)
        reconnect();
}

static void take_message(struct span message)
{
    struct commit commit = {0};
    scoped jv error = commit_parse(message, &commit);
    if (failed(error)) {
        log_error(error);
        return;
    }
    bool follows = commit.number == subscriber.last.number + 1 && same_text(commit.epoch, subscriber.last.epoch);
    if (commit.whole || (subscriber.in_sequence && follows)) {
        subscriber.last = commit;
        subscriber.in_sequence = true;
        subscriber.reconnects = 0;
        subscriber.on_message(&commit, message);
    } else if (subscriber.in_sequence) {
        counters_add("bus_gaps_total", 1);
        reconnect();
    }
}

static void receive(int fd, short events, void *data)
{
    (void)fd, (void)events, (void)data;
    nng_msg *message = NULL;
    for (int i = subscriber.kept_count;
         i < MESSAGES_A_TURN && nng_recvmsg(subscriber.socket, &message, NNG_FLAG_NONBLOCK) == 0; i++) {
        subscriber.keeps_message = false;
        take_message((struct span){nng_msg_body(message), nng_msg_len(message)});
        if (subscriber.keeps_message)
            subscriber.kept[subscriber.kept_count++] = message;
        else
            nng_msg_free(message);
    }
}

void bus_keep_message(void)
{
    subscriber.keeps_message = true;
}

void bus_free_kept(void)
{
    while (subscriber.kept_count)
        nng_msg_free(subscriber.kept[--subscriber.kept_count]);
}

jv bus_subscribe_to(const char *folder, const char *stage,
                    void (*on_message)(const struct commit *commit, struct span message))
{
    int fd = -1;
    snprintf(subscriber.url, sizeof subscriber.url, "ipc://%s/%s", folder, stage);
    subscriber.on_message = on_message;
    subscriber.retry = (struct timer){.fire = reconnect_if_stalled, .housekeeping = true};
    subscriber.disconnected = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    loop_watch(subscriber.disconnected, POLLIN, on_disconnected, NULL);
    arm_retry();
    nng_compat_prepare();
    int error = nng_sub0_open(&subscriber.socket);
    nng_socket socket = subscriber.socket;
    error = error ? error : nng_socket_set(socket, NNG_OPT_SUB_SUBSCRIBE, "", 0);
    error = error ? error : nng_socket_set_int(socket, NNG_OPT_RECVBUF, QUEUED_TO_READ);
    error = error ? error : nng_socket_set_size(socket, NNG_OPT_RECVMAXSZ, COMMIT_MAX_BYTES);
    error = error ? error : nng_socket_set_ms(socket, NNG_OPT_RECONNMINT, 10);
    error = error ? error : nng_socket_set_ms(socket, NNG_OPT_RECONNMAXT, 250);
    error = error ? error : nng_socket_get_int(socket, NNG_OPT_RECVFD, &fd);
    error = error ? error : nng_pipe_notify(socket, NNG_PIPE_EV_ADD_PRE, note_connection, NULL);
    error = error ? error : nng_pipe_notify(socket, NNG_PIPE_EV_REM_POST, note_connection, NULL);
    error = error ? error : nng_dial(socket, subscriber.url, &subscriber.dialer, NNG_FLAG_NONBLOCK);
    if (error)
        return fail("%s: %s", subscriber.url, nng_strerror(error));
    loop_watch(fd, POLLIN, receive, NULL);
    return jv_null();
}
