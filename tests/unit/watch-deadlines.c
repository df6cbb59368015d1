/* What falls silent is given up: a watch behind a proxy that still answers TCP, and a credential plugin. A token file
 * is read again. All that is minutes away, so this program has a clock that can be put forward. */
#include "common/api/access.h"
#include "common/program/options.h"
#include "tests/unit/check.h"
#include "watcher/reflector.h"
#include "watcher/source.h"

#include <netinet/in.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { PATIENCE_TURNS = 6000, QUIET_TURNS = 50 }; /* A turn of the loop takes up to 10 ms. */

static time_t ahead, ahead_each_look;

int clock_gettime(clockid_t clock, struct timespec *now) /* NOLINT(readability-inconsistent-declaration-*) */
{
    int result = (int)syscall(SYS_clock_gettime, clock, now);
    now->tv_sec += clock == CLOCK_BOOTTIME ? ahead += ahead_each_look : 0;
    return result;
}

static void nothing(void *unused)
{
    (void)unused;
}

static void turn(void)
{
    struct timer soon = {.fire = nothing};
    timer_set(&soon, 0.01);
    loop_turn();
    timer_cancel(&soon);
}

/* Listens on loopback, and makes that the kubeconfig's server. */
static int open_proxy(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0), config = memfd_create("config", 0);
    if (bind(listener, (void *)&address, sizeof address) || listen(listener, 4) ||
        getsockname(listener, (void *)&address, &(socklen_t){sizeof address}))
        abort();
    dprintf(config,
            "{current-context: a, contexts: [{name: a, context: {cluster: a}}],"
            " clusters: [{name: a, cluster: {server: 'http://127.0.0.1:%d'}}]}",
            ntohs(address.sin_port));
    option_set("kubeconfig", jv_string_fmt("/proc/self/fd/%d", config));
    return listener;
}

/* The next connection, with its request, or -1 if none comes in so many turns. */
static int await_request(int listener, int turns, char *request, size_t room)
{
    for (int connection = -1; turns-- > 0; turn()) {
        connection = connection < 0 ? accept4(listener, NULL, NULL, SOCK_NONBLOCK) : connection;
        if (connection >= 0 && read(connection, memset(request, 0, room), room - 1) > 0)
            return connection;
    }
    return -1;
}

static bool any_socket_keeps_alive(void)
{
    int on = 0;
    for (int fd = 0; fd < 100 && !on; fd++)
        getsockopt(fd, SOL_SOCKET, SO_KEEPALIVE, &on, &(socklen_t){sizeof on});
    return on;
}

static struct reflector *start_watch(void)
{
    static const struct sink sink = {0};
    scoped jv description = json("{'apiVersion':'v1','kind':'Thing','resource':'things'}");
    scoped jv opened = api_open();
    source.cluster = !failed(opened);
    struct reflector *reflector =
        reflector_open(&(struct reflector){.kind = kind_get(description), .sink = &sink, .scope = jv_null()});
    reflector->version = jv_string("5");
    reflector->state = REFLECTOR_WILL_WATCH;
    return reflector;
}

enum { REQUEST_BYTES = 1000 };

static long timeout_asked_in(const char *request)
{
    const char *timeout = strstr(request, "timeoutSeconds=");
    return timeout ? strtol(strchr(timeout, '=') + 1, NULL, 10) : 0;
}

/* Begins the watch's answer and sends no more. True if the watch is resumed after about so many seconds and not before.
 * The connection and the request then are the new ones. */
static bool resumes_after(long seconds, int listener, int *connection, char *request)
{
    dprintf(*connection, "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n");
    for (int turns = 0; turns < QUIET_TURNS; turns++)
        turn();
    ahead += seconds - 20;
    bool early = await_request(listener, QUIET_TURNS, request, REQUEST_BYTES) >= 0;
    ahead += 21;
    *connection = await_request(listener, 4 * QUIET_TURNS, request, REQUEST_BYTES);
    return !early && *connection >= 0 && strstr(request, "&resourceVersion=5&");
}

static void check_silent_watch(void)
{
    char request[REQUEST_BYTES] = "";
    int listener = open_proxy();
    struct reflector *reflector = start_watch();
    int silent = await_request(listener, PATIENCE_TURNS, request, sizeof request);
    check(timeout_asked_in(request) > 0, "a watch asks the server to end it in time");
    check(any_socket_keeps_alive(), "its connection has TCP keepalive");
    check(resumes_after(75, listener, &silent, request), "over HTTP/1.1 it is resumed after 75 s of silence");
    reflector->silences = 3; /* The watch after the one that is now open will thus outlast its timeout. */
    check(resumes_after(150, listener, &silent, request), "while no bookmark comes, the next one has twice as long");
    check(resumes_after(timeout_asked_in(request) + 30, listener, &silent, request),
          "none has more than 30 s past its own timeout");
    reflector_close(reflector);
}

static void check_token_file(void)
{
    int file = memfd_create("token", 0);
    dprintf(file, "first");
    scoped jv access = object_of("user", object_of("tokenFile", jv_string_fmt("/proc/self/fd/%d", file)));
    jv_free(credentials_open(access));
    check_value(copy_at(credentials_current(), "token"), "'first'", "a token is read from its file");
    dprintf(file, "-rotated");
    ahead += 60;
    check_value(copy_at(credentials_current(), "token"), "'first-rotated'", "and again a minute later, with no 401");
}

static jv run_plugin(const char *script)
{
    scoped jv exec = json("{'command':'sh','interactiveMode':'Never'}");
    put(&exec, JV_ARRAY(jv_string("-c"), jv_string(script)), "args");
    return plugin_run(exec, jv_null());
}

int main(void)
{
    static const struct usage usage = {.name = "watch"};
    options_parse(&usage, 1, (char *[]){"watch", NULL});
    check_token_file();
    check_silent_watch();
    ahead_each_look = 1;
    check_value(run_plugin("exec sleep 100 >&-"), "!did not finish within 30 s", "a plugin that closes and stays");
    check_value(run_plugin("while printf x; do :; done"), "!did not finish within 30 s", "a plugin that goes on");
    return checks_end();
}
