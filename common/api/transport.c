#include "common/api/transport.h"
#include "common/api/access.h"
#include "common/api/proxy.h"
#include "common/base/loop.h"
#include "common/format/base64.h"
#include "common/program/log.h"
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

enum { CONNECT_SECONDS = 10, KEEPALIVE_IDLE_SECONDS = 30, KEEPALIVE_INTERVAL_SECONDS = 5 };

/* So many reads may follow each other before the second connection rests. A rest ends early once so many bytes wait,
 * so that the server never takes rigger for a reader that has fallen behind. */
enum { READS_AT_ONCE = 8, BATCH_MOST_BYTES = 512 << 10 };
/* Reading gives way to the rest of the loop after this time, even if more has come. */
#define DRAIN_MOST_SECONDS 0.05

struct connection_pool {
    CURLM *multi;
    struct timer timer;
    struct timer drain;
    jv sockets;    /* those in use, by number */
    int last_read; /* the socket that was last readable */
    double rest_seconds, budget_used_until;
    struct timer rest;
};

static struct connection_pool pools[2];
static void (*on_finished)(void *owner, CURLcode result);
static jv cluster, user;
static jv base;      /* the URL before each path */
static jv authority; /* its PEM, or null */
static jv real_host; /* HOST:PORT if `base` names another, for tls-server-name */
static jv shown_server;
static struct curl_slist *connect_to;
static jv proxy;         /* as proxy_settings gives it */
static bool multiplexes; /* The last answer came over HTTP/2, or none has come yet and one may. */

static void act(struct connection_pool *pool, curl_socket_t socket, int events)
{
    int count = 0;
    curl_multi_socket_action(pool->multi, socket, events, &count);
    for (const CURLMsg *message; (message = curl_multi_info_read(pool->multi, &count));) {
        char *owner = NULL;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &owner);
        on_finished(owner, message->data.result);
    }
}

static void on_ready(int fd, short events, void *data)
{
    struct connection_pool *pool = data;
    if (events & POLLIN)
        pool->last_read = fd;
    act(pool, fd,
        (events & (POLLIN | POLLHUP) ? CURL_CSELECT_IN : 0) | (events & POLLOUT ? CURL_CSELECT_OUT : 0) |
            (events & POLLERR ? CURL_CSELECT_ERR : 0));
}

static void on_timer(void *pool)
{
    act(pool, CURL_SOCKET_TIMEOUT, 0);
}

/* The kernel collects the bytes meanwhile, and wakes nobody. A connection that is closed is noticed all the same. */
static void wake_at(struct connection_pool *pool, int bytes)
{
    each_field (key, socket, pool->sockets)
        setsockopt((int)number_of(socket), SOL_SOCKET, SO_RCVLOWAT, &bytes, sizeof bytes);
}

static void end_rest(void *data)
{
    struct connection_pool *pool = data;
    timer_cancel(&pool->rest);
    wake_at(pool, 1);
}

/* Each read uses up `rest_seconds`, and a burst may use up READS_AT_ONCE of those in advance. */
static void rest_if_busy(struct connection_pool *pool)
{
    double now = steady_now(), advance = READS_AT_ONCE * pool->rest_seconds;
    pool->budget_used_until = fmin(fmax(pool->budget_used_until, now), now + advance) + pool->rest_seconds;
    if (pool->budget_used_until > now + advance && pool->rest_seconds > 0 && !pool->rest.armed) {
        wake_at(pool, BATCH_MOST_BYTES);
        timer_set(&pool->rest, pool->budget_used_until - now - advance);
    }
}

/* libcurl 7.88 can leave one stream's data in its own buffers while it serves another. The socket is then not
 * readable, so an event would wait for the next one. Reading until nothing more comes prevents that. */
static void drain(void *data)
{
    struct connection_pool *pool = data;
    double end = steady_now() + DRAIN_MOST_SECONDS;
    do {
        timer_cancel(&pool->drain);
        act(pool, pool->last_read, CURL_CSELECT_IN);
    } while (pool->drain.armed && steady_now() < end);
    if (!pool->drain.armed)
        rest_if_busy(pool);
}

/* What has come on a resting connection is read along, so that a later change does not overtake it. */
void transport_heard(bool apart)
{
    if (!apart && pools[1].rest.armed && !pools[1].drain.armed)
        timer_set(&pools[1].drain, 0);
    timer_set(&pools[apart].drain, 0);
}

bool transport_note_version(CURL *handle)
{
    long version = 0;
    curl_easy_getinfo(handle, CURLINFO_HTTP_VERSION, &version);
    return multiplexes = version >= CURL_HTTP_VERSION_2_0;
}

void transport_batch_apart(double seconds)
{
    pools[1].rest_seconds = seconds;
}

static int follow_socket(CURL *handle, curl_socket_t socket, int what, void *data, void *unused)
{
    (void)handle, (void)unused;
    struct connection_pool *pool = data;
    scoped jv key = jv_string_fmt("%d", socket);
    if (what == CURL_POLL_REMOVE) {
        if (pool->rest.armed) /* libcurl may keep the connection, and use it again after the rest. */
            end_rest(pool);
        loop_unwatch(socket);
        drop(&pool->sockets, text_of(key));
    } else {
        loop_watch(socket, (short)((what & CURL_POLL_IN ? POLLIN : 0) | (what & CURL_POLL_OUT ? POLLOUT : 0)), on_ready,
                   pool);
        put(&pool->sockets, jv_number(socket), text_of(key));
    }
    return 0;
}

static int follow_timer(CURLM *multi, long milliseconds, void *data)
{
    (void)multi;
    struct connection_pool *pool = data;
    if (milliseconds < 0)
        timer_cancel(&pool->timer);
    else
        timer_set(&pool->timer, (double)milliseconds / 1000);
    return 0;
}

static void open_pool(struct connection_pool *pool)
{
    *pool = (struct connection_pool){.multi = curl_multi_init(),
                                     .timer = {.fire = on_timer, .data = pool},
                                     .drain = {.fire = drain, .data = pool},
                                     .rest = {.fire = end_rest, .data = pool},
                                     .sockets = jv_object(),
                                     .last_read = CURL_SOCKET_TIMEOUT};
    curl_multi_setopt(pool->multi, CURLMOPT_SOCKETFUNCTION, follow_socket);
    curl_multi_setopt(pool->multi, CURLMOPT_SOCKETDATA, pool);
    curl_multi_setopt(pool->multi, CURLMOPT_TIMERFUNCTION, follow_timer);
    curl_multi_setopt(pool->multi, CURLMOPT_TIMERDATA, pool);
}

static jv url_part(CURLU *url, CURLUPart part)
{
    char *text = NULL;
    curl_url_get(url, part, &text, part == CURLUPART_PORT ? CURLU_DEFAULT_PORT : 0);
    jv copy = jv_string(text ? text : "");
    curl_free(text);
    return copy;
}

/* All up to the last @ is hidden, as a password may be just what makes the URL unreadable. */
static jv without_login(const char *url)
{
    const char *at = strrchr(url, '@'), *separator = strstr(url, "://");
    int scheme = at && separator && separator < at ? (int)(separator - url) + (int)strlen("://") : 0;
    return at ? jv_string_fmt("%.*s***%s", scheme, url, at) : jv_string(url);
}

const char *transport_server(void)
{
    return text_of(shown_server);
}

/* libcurl checks the certificate against the URL's host, so for tls-server-name the URL names that. */
static jv read_address(CURLU *url)
{
    const char *server = text_at(cluster, "server");
    const char *name = text_at(cluster, "tls-server-name");
    scoped jv full = jv_string_fmt("%s%s", strstr(server, "://") ? "" : "https://", server);
    value_replace(&shown_server, without_login(server));
    bool http = starts_with(text_of(full), "https://") || starts_with(text_of(full), "http://");
    if (!http || curl_url_set(url, CURLUPART_URL, text_of(full), 0) != CURLUE_OK)
        return fail("the server \"%s\" is not an https or http URL", transport_server());
    scoped jv host = url_part(url, CURLUPART_HOST);
    scoped jv port = url_part(url, CURLUPART_PORT);
    scoped jv scheme = url_part(url, CURLUPART_SCHEME);
    /* As with kubectl, NO_PROXY does not apply to proxy-url, and is compared with the server, not tls-server-name. */
    const char *chosen = text_at(cluster, "proxy-url");
    proxy = proxy_settings(*chosen ? chosen : proxy_from_environment(text_of(scheme), text_of(host), text_of(port)));
    real_host = *name ? jv_string_fmt("%s:%s", text_of(host), text_of(port)) : jv_null();
    if (*name) {
        scoped jv route = jv_string_fmt("::%s", text_of(real_host));
        scoped jv named = jv_string_fmt(strchr(name, ':') ? "[%s]" : "%s", name);
        connect_to = curl_slist_append(NULL, text_of(route));
        if (curl_url_set(url, CURLUPART_HOST, text_of(named), 0) != CURLUE_OK)
            return fail("the tls-server-name \"%s\" is not a host name", name);
    }
    scoped jv whole = url_part(url, CURLUPART_URL);
    int length = size_of(whole);
    base = jv_string_sized(text_of(whole), length - (text_of(whole)[length - 1] == '/'));
    multiplexes = same_text(text_of(scheme), "https");
    return jv_null();
}

jv transport_open(jv access, void (*finished)(void *owner, CURLcode result))
{
    cluster = copy_at(access, "cluster");
    user = copy_at(access, "user");
    on_finished = finished;
    const char *encoded = text_at(cluster, "certificate-authority-data");
    authority = *encoded ? base64_decode(encoded) : jv_null();
    if (failed(authority))
        return value_error("certificate-authority-data", authority);
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        return fail("libcurl does not start");
    open_pool(&pools[0]);
    open_pool(&pools[1]);
    CURLU *url = curl_url();
    jv result = read_address(url);
    curl_url_cleanup(url);
    return result;
}

void header_add(struct curl_slist **headers, const char *name, const char *value)
{
    scoped jv line = jv_string_fmt("%s:%s%.*s", name, *value ? " " : "", (int)strcspn(value, "\r\n"), value);
    *headers = curl_slist_append(*headers, text_of(line));
}

static void set_pem(CURL *handle, CURLoption option, jv pem)
{
    struct curl_blob blob = {(void *)text_of(pem), (size_t)size_of(pem), CURL_BLOB_COPY};
    if (blob.len)
        curl_easy_setopt(handle, option, &blob);
}

static void set_trust(CURL *handle)
{
    const char *file = text_at(cluster, "certificate-authority");
    bool skip = true_at(cluster, "insecure-skip-tls-verify");
    if (skip || *file || size_of(authority)) {
        curl_easy_setopt(handle, CURLOPT_CAPATH, NULL);
        curl_easy_setopt(handle, CURLOPT_CAINFO, *file && !size_of(authority) ? file : NULL);
    }
    const char *bundle = getenv("SSL_CERT_FILE"); /* kubectl takes the system's certificates from there too. */
    if (!skip && !*file && !size_of(authority) && bundle && *bundle)
        curl_easy_setopt(handle, CURLOPT_CAINFO, bundle);
    set_pem(handle, CURLOPT_CAINFO_BLOB, authority);
    curl_easy_setopt(handle, CURLOPT_CA_CACHE_TIMEOUT, 0L); /* the file may be renewed */
    curl_easy_setopt(handle, CURLOPT_SSL_VERIFYPEER, skip ? 0L : 1L);
    curl_easy_setopt(handle, CURLOPT_SSL_VERIFYHOST, skip ? 0L : 2L);
}

static void set_identity(CURL *handle, jv credentials, struct curl_slist **headers)
{
    scoped jv bearer = jv_string_fmt("Bearer %s", text_at(credentials, "token"));
    if (*text_at(credentials, "token"))
        header_add(headers, "Authorization", text_of(bearer));
    else if (*text_at(user, "username")) {
        curl_easy_setopt(handle, CURLOPT_USERNAME, text_at(user, "username"));
        curl_easy_setopt(handle, CURLOPT_PASSWORD, text_at(user, "password"));
    }
    set_pem(handle, CURLOPT_SSLCERT_BLOB, peek(credentials, "certificate"));
    set_pem(handle, CURLOPT_SSLKEY_BLOB, peek(credentials, "key"));
    if (*text_at(user, "as"))
        header_add(headers, "Impersonate-User", text_at(user, "as"));
    if (*text_at(user, "as-uid"))
        header_add(headers, "Impersonate-Uid", text_at(user, "as-uid"));
    each_item (group, peek(user, "as-groups"))
        header_add(headers, "Impersonate-Group", text_of(group));
}

/* The first two options are set even when they are empty, which keeps libcurl from reading the environment. */
static void set_proxy(CURL *handle)
{
    curl_easy_setopt(handle, CURLOPT_PROXY, text_at(proxy, "url"));
    curl_easy_setopt(handle, CURLOPT_NOPROXY, "");
    curl_easy_setopt(handle, CURLOPT_PROXYPORT, (long)number_at(proxy, "port"));
    if (*text_at(proxy, "login"))
        curl_easy_setopt(handle, CURLOPT_PROXYUSERPWD, text_at(proxy, "login"));
}

CURL *transport_prepare(const char *path, jv credentials, struct curl_slist **headers)
{
    CURL *handle = curl_easy_init();
    if (!handle)
        die(EXIT_REFUSED, "out of memory");
    bool whole_server = same_text(path, "*");
    scoped jv url = jv_string_fmt("%s%s", text_of(base), whole_server ? "/" : path);
    curl_easy_setopt(handle, CURLOPT_REQUEST_TARGET, whole_server ? path : NULL);
    curl_easy_setopt(handle, CURLOPT_URL, text_of(url));
    curl_easy_setopt(handle, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(handle, CURLOPT_USERAGENT, "rigger/" RIGGER_VERSION);
    curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    /* A transfer may wait for a connection that is being made, so as to share it. If that turns out to be HTTP/1.1,
     * libcurl 8.14 lets the transfer wait on until another one ends, and a watch does not end for minutes. */
    curl_easy_setopt(handle, CURLOPT_PIPEWAIT, (long)multiplexes);
    curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(handle, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(handle, CURLOPT_TCP_KEEPIDLE, (long)KEEPALIVE_IDLE_SECONDS);
    curl_easy_setopt(handle, CURLOPT_TCP_KEEPINTVL, (long)KEEPALIVE_INTERVAL_SECONDS);
    curl_easy_setopt(handle, CURLOPT_CONNECT_TO, connect_to);
    curl_easy_setopt(handle, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    if (!true_at(cluster, "disable-compression"))
        curl_easy_setopt(handle, CURLOPT_ACCEPT_ENCODING, "gzip");
    set_proxy(handle);
    if (is_string(real_host))
        header_add(headers, "Host", text_of(real_host));
    set_trust(handle);
    set_identity(handle, credentials, headers);
    return handle;
}

void transport_start(CURL *handle, bool apart)
{
    if (pools[apart].rest.armed)
        end_rest(&pools[apart]);
    curl_multi_add_handle(pools[apart].multi, handle);
}

void transport_flush(void)
{
    for (int apart = 0; apart < 2; apart++) {
        if (pools[apart].timer.armed && pools[apart].timer.due <= steady_now())
            act(&pools[apart], CURL_SOCKET_TIMEOUT, 0);
    }
}

void transport_end(CURL *handle, bool apart)
{
    curl_multi_remove_handle(pools[apart].multi, handle);
    curl_easy_cleanup(handle);
}

void transport_hang_up(bool apart)
{
    each_field (key, socket, pools[apart].sockets)
        shutdown((int)number_of(socket), SHUT_RDWR);
}
