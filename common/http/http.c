/* Joins libmicrohttpd to our loop and our handlers.
 *
 * libmicrohttpd speaks HTTP and TLS. It runs without threads of its own, and calls the functions named on_* below from
 * inside run_once. They enforce the limits on a request's size and collect its body. The limits on time and on the
 * number of connections are in http-connections.c. */
#include "common/http/http.h"

#include "common/base/loop.h"
#include "common/http/certificate.h"
#include "common/http/http-connections.h"
#include "common/program/listener.h"
#include "common/program/log.h"

#include <gnutls/abstract.h>
#include <math.h>
#include <microhttpd.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum {
    HEAD_MAX_BYTES = 16 << 10,
    CONNECTION_MEMORY_BYTES = 2 * HEAD_MAX_BYTES, /* This holds a head and libmicrohttpd's index of its headers. */
    SMALL_BODY_BYTES = 64 << 10,
    LARGE_BODIES_MOST_BYTES = 64 << 20,
    CLOSING_MOST = 16, /* Connections that were cut off count against libmicrohttpd's limit until it notices. */
};

static const char TLS_VERSIONS[] = "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2";

struct server {
    struct http_service service;
    struct MHD_Daemon *daemon;
    struct certificate *certificate; /* It is NULL for plain HTTP. */
    struct connections connections;
    size_t large_body_bytes; /* This is the sum over all large bodies that are still arriving. */
    struct timer timer;
};

/* This is what we keep for each open connection. */
struct client {
    struct connection *connection;
    struct key_pair *key_pair;
    char *body; /* It is NULL unless a request's head has been accepted and the request is not yet answered. */
    size_t length, received;
};

static struct client *client_of(struct MHD_Connection *link)
{
    return MHD_get_connection_info(link, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static size_t large_bytes(size_t length)
{
    return length > SMALL_BODY_BYTES ? length : 0;
}

static void drop_body(struct server *server, struct client *client)
{
    server->large_body_bytes -= large_bytes(client->length);
    free(client->body);
    client->body = NULL;
    client->length = client->received = 0;
}

/* Takes over the response's body. */
static enum MHD_Result respond(struct MHD_Connection *link, struct http_response *response)
{
    struct MHD_Response *queued =
        MHD_create_response_from_buffer(response->body.length, response->body.bytes, MHD_RESPMEM_MUST_FREE);
    if (!queued)
        die(EXIT_REFUSED, "out of memory");
    MHD_add_response_header(queued, "Content-Type", response->type ? response->type : "text/plain; charset=utf-8");
    enum MHD_Result result = MHD_queue_response(link, (unsigned)response->status, queued);
    MHD_destroy_response(queued);
    connection_begin_step(client_of(link)->connection);
    return result;
}

/* libmicrohttpd closes the connection after an answer that is given before the body is read. */
static enum MHD_Result refuse(const struct server *server, struct MHD_Connection *link, int status, const char *cause)
{
    struct http_response response = {.status = status};
    buffer_printf(&response.body, "%s; send a head of up to %d bytes, and a body of up to %zu with a Content-Length\n",
                  cause, HEAD_MAX_BYTES, server->service.max_body);
    return respond(link, &response);
}

static enum MHD_Result count_length(void *count, enum MHD_ValueKind kind, const char *name, const char *value)
{
    (void)kind, (void)value;
    *(int *)count += strcasecmp(name, "Content-Length") == 0;
    return MHD_YES;
}

/* Refuses the request, or makes room for its body. libmicrohttpd has already refused a length that is no number. */
static enum MHD_Result take_head(struct server *server, struct MHD_Connection *link)
{
    int lengths = 0;
    MHD_get_connection_values(link, MHD_HEADER_KIND, count_length, &lengths);
    const char *promised = MHD_lookup_connection_value(link, MHD_HEADER_KIND, "Content-Length");
    size_t length = promised ? strtoul(promised, NULL, 10) : 0;
    if (MHD_get_connection_info(link, MHD_CONNECTION_INFO_REQUEST_HEADER_SIZE)->header_size > HEAD_MAX_BYTES)
        return refuse(server, link, MHD_HTTP_REQUEST_HEADER_FIELDS_TOO_LARGE, "the head is too large");
    if (MHD_lookup_connection_value(link, MHD_HEADER_KIND, "Transfer-Encoding"))
        return refuse(server, link, MHD_HTTP_LENGTH_REQUIRED, "the body is chunked");
    if (lengths > 1)
        return refuse(server, link, MHD_HTTP_BAD_REQUEST, "the body's length is given twice");
    if (length > server->service.max_body)
        return refuse(server, link, MHD_HTTP_CONTENT_TOO_LARGE, "the body is too large");
    if (server->large_body_bytes + large_bytes(length) > LARGE_BODIES_MOST_BYTES)
        return refuse(server, link, MHD_HTTP_SERVICE_UNAVAILABLE, "too many large bodies are under way");
    struct client *client = client_of(link);
    server->large_body_bytes += large_bytes(length);
    client->body = allocate(length + 1);
    client->length = length;
    connection_begin_step(client->connection);
    return MHD_YES;
}

/* This is called once with the head, once for each piece of the body, and once more when the request is whole. */
static enum MHD_Result on_request(void *data, struct MHD_Connection *link, const char *path, const char *method,
                                  const char *version, const char *piece, size_t *piece_length, void **unused)
{
    (void)version, (void)unused;
    struct server *server = data;
    struct client *client = client_of(link);
    if (!client->body)
        return take_head(server, link);
    if (*piece_length > client->length - client->received)
        return MHD_NO;
    if (*piece_length) {
        memcpy(client->body + client->received, piece, *piece_length);
        client->received += *piece_length;
        *piece_length = 0;
        return MHD_YES;
    }
    struct http_response response = {.status = MHD_HTTP_OK};
    server->service.handle(&(struct http_request){method, path, client->body, client->received}, &response);
    drop_body(server, client);
    return respond(link, &response);
}

static void *on_request_line(void *data, const char *target, struct MHD_Connection *link)
{
    (void)target;
    struct server *server = data;
    connection_begin_request(&server->connections, client_of(link)->connection);
    return NULL;
}

static void on_request_end(void *data, struct MHD_Connection *link, void **unused, enum MHD_RequestTerminationCode why)
{
    (void)unused, (void)why;
    drop_body(data, client_of(link));
    connection_await_request(client_of(link)->connection);
}

static struct client *new_client(struct server *server, struct MHD_Connection *link)
{
    struct client *client = allocate(sizeof *client);
    int fd = MHD_get_connection_info(link, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    client->connection = connection_open(&server->connections, fd);
    if (server->certificate) {
        gnutls_session_t session = MHD_get_connection_info(link, MHD_CONNECTION_INFO_GNUTLS_SESSION)->tls_session;
        client->key_pair = certificate_lend(server->certificate, session);
    }
    return client;
}

static void on_connection(void *data, struct MHD_Connection *link, void **context,
                          enum MHD_ConnectionNotificationCode event)
{
    struct server *server = data;
    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
        *context = new_client(server, link);
        return;
    }
    struct client *client = *context;
    drop_body(server, client);
    connection_close(&server->connections, client->connection);
    key_pair_release(client->key_pair);
    free(client);
}

/* libmicrohttpd does not start without a source of certificates. This one has none to give, and is never asked, because
 * new_client gives each session the newest certificate. */
static int no_certificate(gnutls_session_t session, const gnutls_datum_t *authorities, int authority_count,
                          const gnutls_pk_algorithm_t *algorithms, int algorithm_count, gnutls_pcert_st **chain,
                          unsigned *chain_length, gnutls_privkey_t *key)
{
    (void)session, (void)authorities, (void)authority_count, (void)algorithms, (void)algorithm_count;
    *chain = NULL;
    *chain_length = 0;
    *key = NULL;
    return -1;
}

/* Does the work that is ready. Returns the seconds after which it must run again even if no socket stirs, which may be
 * INFINITY. */
static double run_once(struct server *server)
{
    MHD_run(server->daemon);
    double seconds = connections_tend(&server->connections);
    MHD_UNSIGNED_LONG_LONG milliseconds = 0;
    if (MHD_get_timeout(server->daemon, &milliseconds) == MHD_YES)
        seconds = fmin(seconds, (double)milliseconds / 1000);
    return seconds;
}

static void run_on_loop(void *data)
{
    struct server *server = data;
    double seconds = run_once(server);
    if (isinf(seconds))
        timer_cancel(&server->timer);
    else
        timer_set(&server->timer, seconds);
}

static void run_when_ready(int fd, short events, void *server)
{
    (void)fd, (void)events;
    run_on_loop(server);
}

static _Noreturn void *run_on_thread(void *data)
{
    struct server *server = data;
    for (;;) {
        double seconds = run_once(server);
        struct pollfd work = {.fd = server->connections.epoll, .events = POLLIN};
        poll(&work, 1, isinf(seconds) ? -1 : (int)ceil(seconds * 1000));
    }
}

/* The thread starts with all signals blocked, because their handlers expect to run on the loop's thread. */
static void start_thread(struct server *server)
{
    sigset_t all;
    sigset_t before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int code = pthread_create(&thread, NULL, run_on_thread, server);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (code)
        die(EXIT_REFUSED, "cannot start the HTTP server's thread: %s", strerror(code));
    pthread_detach(thread);
}

static struct MHD_Daemon *start_daemon(struct server *server, int listener)
{
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, listener, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, (intptr_t)connections_most() + CLOSING_MOST, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_MEMORY_BYTES, NULL},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)on_connection, server},
        {MHD_OPTION_URI_LOG_CALLBACK, (intptr_t)on_request_line, server},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)on_request_end, server},
        {MHD_OPTION_END, 0, NULL},
    };
    if (!server->certificate)
        return MHD_start_daemon(MHD_USE_EPOLL, 0, NULL, NULL, on_request, server, MHD_OPTION_ARRAY, options,
                                MHD_OPTION_END);
    return MHD_start_daemon(MHD_USE_EPOLL | MHD_USE_TLS, 0, NULL, NULL, on_request, server, MHD_OPTION_ARRAY, options,
                            MHD_OPTION_HTTPS_PRIORITIES, TLS_VERSIONS, MHD_OPTION_HTTPS_CERT_CALLBACK, no_certificate,
                            MHD_OPTION_END);
}

jv http_serve(const struct http_service *service)
{
    int listener = -1;
    scoped jv port = listener_open(service->address, &listener);
    if (failed(port))
        return value_take(&port);
    struct certificate *certificate = NULL;
    scoped jv followed = service->certificates ? certificate_follow(service->certificates, &certificate) : jv_null();
    if (failed(followed)) {
        close(listener);
        return value_take(&followed);
    }
    struct server *server = allocate(sizeof *server);
    *server = (struct server){.service = *service, .certificate = certificate};
    server->timer = (struct timer){.fire = run_on_loop, .data = server};
    server->daemon = start_daemon(server, listener);
    if (!server->daemon)
        die(EXIT_REFUSED, "cannot serve on %s: libmicrohttpd did not start; it needs epoll and TLS", service->address);
    connections_start(&server->connections, MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd);
    if (service->on_thread)
        start_thread(server);
    else
        loop_watch(server->connections.epoll, POLLIN, run_when_ready, server);
    return value_take(&port);
}
