/* The HTTP server, on nng's streams.
 *
 * nng's own server keeps any number of headers and connections, waits on a client for ever, and answers in two writes,
 * of which the second waits 40 ms for an ACK. Here each of those has a limit, and an answer is one write. A connection
 * has one step under way at a time, so only what connections share needs a lock. */
#include "common/http.h"

#include "common/certificate.h"
#include "common/http-head.h"
#include "common/log.h"
#include "common/loop.h"

#include <errno.h>
#include <fcntl.h>
#include <nng/nng.h>
#include <nng/supplemental/http/http.h>
#include <nng/supplemental/util/platform.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    STEP_MS = 10000,  /* to send a head or a body, or to take an answer */
    IDLE_MS = 120000, /* before a request; longer than Go's clients keep a connection */
    ACCEPT_PAUSE_MS = 100,
    CONNECTIONS_MOST = 2048,
    BODIES_MOST_BYTES = 64 << 20, /* of all that are under way, but for the small ones */
    SMALL_BODY_BYTES = 64 << 10,
};

enum step { READING_HEAD, READING_BODY, WRITING, DISCARDING, FINISHED };

struct server {
    struct http_service service;
    nng_stream_listener *listener;
    nng_aio *accepting;
    int handover[2]; /* a pipe of connections that wait for the loop */
};

struct connection {
    const struct server *server;
    nng_stream *stream;
    nng_aio *aio;
    enum step step;
    nng_time deadline;
    char arrived[HEAD_MAX_BYTES]; /* the head, and what came with it */
    size_t arrived_length, used;  /* `used` of them belong to this request */
    struct http_head head;
    char *bytes; /* the body or the answer */
    size_t length, done, reserved;
    TAILQ_ENTRY(connection) link;
    bool listed;
};

struct parcel {
    struct connection *connection;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static TAILQ_HEAD(, connection) by_age = TAILQ_HEAD_INITIALIZER(by_age); /* first, the one that asked longest ago */
static size_t listed_count;
static atomic_size_t reserved_bytes;

/* Half of the descriptors are left for the rest of the process. */
static size_t connections_most(void)
{
    struct rlimit files = {0};
    getrlimit(RLIMIT_NOFILE, &files);
    return files.rlim_cur / 2 < CONNECTIONS_MOST ? files.rlim_cur / 2 : CONNECTIONS_MOST;
}

static void unlist(struct connection *connection)
{
    if (connection->listed)
        TAILQ_REMOVE(&by_age, connection, link);
    listed_count -= connection->listed;
    connection->listed = false;
}

/* Past the limit the stalest connection goes, not the newest: clients that only wait cannot shut the others out. */
static void list_as_newest(struct connection *connection)
{
    pthread_mutex_lock(&lock);
    unlist(connection);
    if (listed_count >= connections_most()) {
        nng_stream_close(TAILQ_FIRST(&by_age)->stream);
        unlist(TAILQ_FIRST(&by_age));
    }
    TAILQ_INSERT_TAIL(&by_age, connection, link);
    connection->listed = true;
    listed_count++;
    pthread_mutex_unlock(&lock);
}

static void hand_to_loop(struct connection *connection)
{
    struct parcel parcel = {connection};
    if (write(connection->server->handover[1], &parcel, sizeof parcel) != sizeof parcel)
        die(EXIT_REFUSED, "cannot hand a request to the loop: %s", strerror(errno));
}

/* Takes over `bytes`. */
static void begin(struct connection *connection, enum step step, char *bytes, size_t length)
{
    free(connection->bytes);
    reserved_bytes -= connection->reserved;
    connection->step = step;
    connection->bytes = bytes;
    connection->length = length;
    connection->done = connection->reserved = 0;
    connection->deadline = nng_clock() + (step == READING_HEAD && !connection->arrived_length ? IDLE_MS : STEP_MS);
}

/* An aio cannot be freed from its own callback, so the loop does that. */
static void finish(struct connection *connection)
{
    begin(connection, FINISHED, NULL, 0);
    hand_to_loop(connection);
}

/* Reads or writes some of these bytes, within the step's deadline. */
static void transfer(struct connection *connection, char *bytes, size_t length)
{
    nng_time now = nng_clock();
    if (now >= connection->deadline) {
        finish(connection);
        return;
    }
    nng_aio_set_iov(connection->aio, 1, &(nng_iov){.iov_buf = bytes, .iov_len = length});
    nng_aio_set_timeout(connection->aio, (nng_duration)(connection->deadline - now));
    (connection->step == WRITING ? nng_stream_send : nng_stream_recv)(connection->stream, connection->aio);
}

static void transfer_rest(struct connection *connection)
{
    transfer(connection, connection->bytes + connection->done, connection->length - connection->done);
}

static void add_status_line(struct buffer *out, int status)
{
    nng_http_res *named = NULL;
    if (nng_http_res_alloc(&named))
        die(EXIT_REFUSED, "out of memory");
    nng_http_res_set_status(named, (uint16_t)status);
    buffer_printf(out, "HTTP/1.1 %d %s\r\n", status, nng_http_res_get_reason(named));
    nng_http_res_free(named);
}

static void send_response(struct connection *connection, struct http_response *response)
{
    struct buffer out = {0};
    add_status_line(&out, response->status);
    buffer_printf(&out, "Content-Type: %s\r\nContent-Length: %zu\r\n%s\r\n",
                  response->type ? response->type : "text/plain; charset=utf-8", response->body.length,
                  connection->head.last ? "Connection: close\r\n" : "");
    if (response->body.length && !same_text(connection->head.method, "HEAD"))
        buffer_add(&out, response->body.bytes, response->body.length);
    buffer_free(&response->body);
    begin(connection, WRITING, out.bytes, out.length);
    transfer_rest(connection);
}

static void refuse(struct connection *connection, int status, const char *cause)
{
    struct http_response response = {.status = status};
    buffer_printf(&response.body, "%s; send a head of up to %d bytes, and a body of up to %zu with a Content-Length\n",
                  cause, HEAD_MAX_BYTES, connection->server->service.max_body);
    connection->head.last = true;
    connection->head.refusal = status;
    send_response(connection, &response);
}

static void answer(struct connection *connection)
{
    struct http_request request = {connection->head.method, connection->head.path, connection->bytes,
                                   connection->length};
    struct http_response response = {.status = NNG_HTTP_STATUS_OK};
    connection->server->service.handle(&request, &response);
    send_response(connection, &response);
}

static void read_body(struct connection *connection)
{
    if (connection->done < connection->length)
        transfer_rest(connection);
    else if (connection->server->service.on_thread)
        answer(connection);
    else
        hand_to_loop(connection);
}

static void begin_body(struct connection *connection, size_t length)
{
    size_t share = length > SMALL_BODY_BYTES ? length : 0, early = connection->arrived_length - connection->used;
    if (atomic_fetch_add(&reserved_bytes, share) + share > BODIES_MOST_BYTES && share) {
        reserved_bytes -= share;
        refuse(connection, NNG_HTTP_STATUS_SERVICE_UNAVAILABLE, "too many large bodies are under way");
        return;
    }
    begin(connection, READING_BODY, allocate(length + 1), length);
    connection->reserved = share;
    connection->done = early < length ? early : length;
    memcpy(connection->bytes, connection->arrived + connection->used, connection->done);
    connection->used += connection->done;
    read_body(connection);
}

static void on_head(struct connection *connection)
{
    const struct http_head *head = &connection->head;
    connection->head = http_head_parse(connection->arrived, connection->used);
    list_as_newest(connection);
    if (head->refusal)
        refuse(connection, head->refusal, head->cause);
    else if (head->length > connection->server->service.max_body)
        refuse(connection, NNG_HTTP_STATUS_PAYLOAD_TOO_LARGE, "the body is too large");
    else
        begin_body(connection, head->length);
}

static void read_head(struct connection *connection)
{
    size_t length = connection->arrived_length;
    connection->used = http_head_length(connection->arrived, length);
    if (connection->used)
        on_head(connection);
    else if (length == HEAD_MAX_BYTES)
        refuse(connection, NNG_HTTP_STATUS_HEADERS_TOO_LARGE, "the head is too large");
    else
        transfer(connection, connection->arrived + length, HEAD_MAX_BYTES - length);
}

static void begin_request(struct connection *connection)
{
    connection->arrived_length -= connection->used;
    memmove(connection->arrived, connection->arrived + connection->used, connection->arrived_length);
    connection->head = (struct http_head){0};
    begin(connection, READING_HEAD, NULL, 0);
    read_head(connection);
}

/* What follows a refusal is read and dropped for a while: closing on unread bytes resets the connection, answer and
 * all. */
static void write_answer(struct connection *connection)
{
    if (connection->done < connection->length) {
        transfer_rest(connection);
    } else if (connection->head.refusal) {
        begin(connection, DISCARDING, NULL, 0);
        transfer(connection, connection->arrived, HEAD_MAX_BYTES);
    } else if (connection->head.last) {
        finish(connection);
    } else {
        begin_request(connection);
    }
}

static void on_transfer(void *data)
{
    struct connection *connection = data;
    size_t count = nng_aio_count(connection->aio);
    connection->done += count;
    if (nng_aio_result(connection->aio)) {
        finish(connection);
    } else if (connection->step == READING_HEAD) {
        if (!connection->arrived_length)
            connection->deadline = nng_clock() + STEP_MS;
        connection->arrived_length += count;
        read_head(connection);
    } else if (connection->step == READING_BODY) {
        read_body(connection);
    } else if (connection->step == WRITING) {
        write_answer(connection);
    } else {
        transfer(connection, connection->arrived, HEAD_MAX_BYTES);
    }
}

static void open_connection(const struct server *server, nng_stream *stream)
{
    struct connection *connection = allocate(sizeof *connection);
    connection->server = server;
    connection->stream = stream;
    if (nng_aio_alloc(&connection->aio, on_transfer, connection))
        die(EXIT_REFUSED, "out of memory");
    list_as_newest(connection);
    begin_request(connection);
}

static void on_accepted(void *data)
{
    const struct server *server = data;
    int code = nng_aio_result(server->accepting);
    if (!code)
        open_connection(server, nng_aio_get_output(server->accepting, 0));
    else if (code != NNG_ECANCELED)
        nng_msleep(ACCEPT_PAUSE_MS); /* it is out of descriptors or memory */
    nng_stream_listener_accept(server->listener, server->accepting);
}

static void on_handover(int fd, short events, void *data)
{
    (void)events, (void)data;
    struct parcel parcel;
    if (read(fd, &parcel, sizeof parcel) != sizeof parcel)
        return;
    struct connection *connection = parcel.connection;
    if (connection->step != FINISHED) {
        answer(connection);
        return;
    }
    pthread_mutex_lock(&lock);
    unlist(connection);
    pthread_mutex_unlock(&lock);
    nng_aio_free(connection->aio);
    nng_stream_close(connection->stream);
    nng_stream_free(connection->stream);
    free(connection);
}

/* `host` goes before the address. */
static int listen_on(nng_stream_listener **listener, const struct http_service *service, const char *host)
{
    scoped_buffer url = {0};
    buffer_printf(&url, "%s://%s%s", service->certificates ? "tls+tcp" : "tcp", host, service->address);
    int code = nng_stream_listener_alloc(listener, url.bytes);
    if (code)
        return code;
    code = nng_stream_listener_set_bool(*listener, NNG_OPT_TCP_NODELAY, true);
    code = code ? code : nng_stream_listener_listen(*listener);
    if (code)
        nng_stream_listener_free(*listener);
    return code;
}

/* With no host in the address, the IPv6 wildcard serves IPv4 too. */
static int listen_for(nng_stream_listener **listener, const struct http_service *service)
{
    if (service->address[0] != ':')
        return listen_on(listener, service, "");
    int code = listen_on(listener, service, "[::]");
    return code && code != NNG_EADDRINUSE ? listen_on(listener, service, "0.0.0.0") : code;
}

static bool has_port(const char *address)
{
    const char *colon = strrchr(address, ':');
    return colon && colon[1] && !colon[1 + strspn(colon + 1, "0123456789")] && strtoul(colon + 1, NULL, 10) <= 65535;
}

/* The port, or an error. */
static jv start(struct server *server)
{
    const char *folder = server->service.certificates;
    scoped jv followed = folder ? certificate_follow(server->listener, server->accepting, folder) : jv_null();
    if (failed(followed))
        return value_take(&followed);
    if (pipe2(server->handover, O_CLOEXEC))
        die(EXIT_REFUSED, "cannot make a pipe: %s", strerror(errno));
    loop_watch(server->handover[0], POLLIN, on_handover, server);
    int port = 0;
    nng_stream_listener_get_int(server->listener, NNG_OPT_TCP_BOUND_PORT, &port);
    nng_stream_listener_accept(server->listener, server->accepting);
    return jv_number(port);
}

jv http_serve(const struct http_service *service)
{
    if (!has_port(service->address))
        return fail("cannot listen on \"%s\": write HOST:PORT or :PORT", service->address);
    nng_stream_listener *listener = NULL;
    int code = listen_for(&listener, service);
    if (code)
        return fail("cannot listen on %s: %s", service->address, nng_strerror(code));
    struct server *server = allocate(sizeof *server);
    *server = (struct server){.service = *service, .listener = listener};
    if (nng_aio_alloc(&server->accepting, on_accepted, server))
        die(EXIT_REFUSED, "out of memory");
    jv port = start(server);
    if (failed(port)) {
        nng_aio_free(server->accepting);
        nng_stream_listener_free(listener);
        free(server);
    }
    return port;
}
