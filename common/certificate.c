/* A server's certificate, renewed with no restart. The folder is watched, as the kubelet swaps a link inside it. */
#include "common/certificate.h"

#include "common/files.h"
#include "common/json.h"
#include "common/log.h"
#include "common/loop.h"

#include <errno.h>
#include <nng/nng.h>
#include <nng/supplemental/tls/tls.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

static const double SETTLE_SECONDS = 0.1; /* two files that are written in turn are read as a pair */

struct certificate {
    nng_stream_listener *listener;
    nng_aio *accepting;
    char *folder;
    uint64_t hash; /* of the pair in use */
    struct timer settled;
};

static jv read_part(struct buffer *out, const char *folder, const char *name)
{
    scoped_buffer path = {0};
    buffer_printf(&path, "%s/%s", folder, name);
    buffer_add_text(out, "");
    return file_read(out, path.bytes);
}

static int install(nng_stream_listener *listener, const char *chain, const char *key)
{
    nng_tls_config *config = NULL;
    int code = nng_tls_config_alloc(&config, NNG_TLS_MODE_SERVER);
    if (code)
        return code;
    code = nng_tls_config_own_cert(config, chain, key, NULL);
    code = code ? code : nng_tls_config_version(config, NNG_TLS_1_2, NNG_TLS_1_3);
    code = code ? code : nng_stream_listener_set_ptr(listener, NNG_OPT_TLS_CONFIG, config);
    nng_tls_config_free(config);
    return code;
}

/* Whether the pair is a new one, or an error. */
static jv load(struct certificate *certificate)
{
    scoped_buffer chain = {0};
    scoped_buffer key = {0};
    scoped jv outcome = read_part(&chain, certificate->folder, "tls.crt");
    if (!failed(outcome))
        value_replace(&outcome, read_part(&key, certificate->folder, "tls.key"));
    if (failed(outcome))
        return value_take(&outcome);
    uint64_t hash = hash_bytes(chain.bytes, chain.length) ^ hash_bytes(key.bytes, key.length);
    if (hash == certificate->hash && hash)
        return jv_false();
    int code = install(certificate->listener, chain.bytes, key.bytes);
    if (code) {
        return fail("%s: tls.crt and tls.key are not a certificate and its key in PEM: %s", certificate->folder,
                    nng_strerror(code));
    }
    certificate->hash = hash;
    return jv_true();
}

static void on_settled(void *data)
{
    struct certificate *certificate = data;
    scoped jv renewed = load(certificate);
    if (failed(renewed)) {
        scoped jv cause = value_message(renewed);
        log_line("%s (the certificate in use stays)", text_of(cause));
    } else if (is_true(renewed)) {
        nng_aio_cancel(certificate->accepting);
        log_line("%s: now serving a new certificate", certificate->folder);
    }
}

static void on_change(int fd, short events, void *data)
{
    (void)events;
    struct certificate *certificate = data;
    char discarded[4096];
    if (read(fd, discarded, sizeof discarded) > 0)
        timer_set(&certificate->settled, SETTLE_SECONDS);
}

jv certificate_follow(nng_stream_listener *listener, nng_aio *accepting, const char *folder)
{
    int fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (fd < 0)
        return fail("cannot watch %s: %s", folder, strerror(errno));
    struct certificate first = {.listener = listener, .accepting = accepting, .folder = copy_text(folder)};
    scoped jv loaded = inotify_add_watch(fd, folder, IN_CLOSE_WRITE | IN_MOVED_TO | IN_CREATE) < 0
                           ? fail("cannot watch %s: %s", folder, strerror(errno))
                           : load(&first);
    if (failed(loaded)) {
        free(first.folder);
        close(fd);
        return value_take(&loaded);
    }
    struct certificate *certificate = allocate(sizeof *certificate);
    *certificate = first;
    certificate->settled = (struct timer){.fire = on_settled, .data = certificate};
    loop_watch(fd, POLLIN, on_change, certificate);
    return jv_null();
}
