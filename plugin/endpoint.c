#include "plugin/endpoint.h"

#include "common/base/memory.h"
#include "plugin/allocate.h"
#include "plugin/cdi.h"
#include "plugin/grpc/unix.h"
#include "plugin/json-write.h"
#include "plugin/resources.h"
#include "plugin/settings.h"
#include "plugin/vendor.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* The methods */

static void get_options(struct call *call, const void *request, struct pool *pool, void *data)
{
    (void)request;
    struct endpoint *endpoint = data;
    PluginOptions *options = pool_message(pool, &plugin_options__descriptor);
    options->get_preferred_allocation_available = true;
    registration_on_options(&endpoint->registration, call);
    call_answer(call, &options->base);
}

static void list_and_watch(struct call *call, const void *request, struct pool *pool, void *data)
{
    (void)request;
    struct endpoint *endpoint = data;
    call_stream(call, &resource_devices(endpoint->resource, pool)->base);
    if (call->state == CALL_STREAMING)
        registration_on_stream(&endpoint->registration, call);
    memory_release_later();
}

/* The kubelet rejects a pod when one of these two calls fails, so a failure is always logged. */
static void conclude(struct call *call, const void *answer, const struct status *status, const void *shown)
{
    const char *method = strrchr(call->method->path, '/') + 1;
    memory_release_later();
    if (status->code) {
        note("%s is refused: %s", method, status->text);
        call_fail(call, status);
        return;
    }
    call_answer(call, answer);
    if (settings.verbosity >= 2) {
        scoped_buffer text = {0};
        json_add_message(&text, shown);
        note("%s: %s", method, text.bytes);
    }
}

static void prefer(struct call *call, const void *request, struct pool *pool, void *data)
{
    (void)data;
    struct status status = {0};
    const PreferenceAnswer *answer = policy_prefer(settings.policy, request, pool, &status);
    conclude(call, answer, &status, answer);
}

static void grant(struct call *call, const void *request, struct pool *pool, void *data)
{
    const struct endpoint *endpoint = data;
    struct status status = {0};
    conclude(call, allocate_devices(endpoint->resource, request, cdi_provide, pool, &status), &status, request);
}

/* The options do not ask for this call, and there is nothing to prepare. */
static void prepare_container(struct call *call, const void *request, struct pool *pool, void *data)
{
    (void)request, (void)data;
    call_answer(call, pool_message(pool, &nothing__descriptor));
}

static void on_stream_end(struct call *call, void *data)
{
    registration_on_stream_end(&((struct endpoint *)data)->registration, call);
}

static const struct method methods[] = {
    {"/v1beta1.DevicePlugin/GetDevicePluginOptions", &nothing__descriptor, get_options},
    {"/v1beta1.DevicePlugin/ListAndWatch", &nothing__descriptor, list_and_watch},
    {"/v1beta1.DevicePlugin/GetPreferredAllocation", &preference_request__descriptor, prefer},
    {"/v1beta1.DevicePlugin/Allocate", &allocate_request__descriptor, grant},
    {"/v1beta1.DevicePlugin/PreStartContainer", &claim__descriptor, prepare_container},
    {0},
};

/* The socket */

static bool has_own_socket(const struct endpoint *endpoint)
{
    struct stat now;
    return endpoint->server && lstat(endpoint->path.bytes, &now) == 0 && now.st_dev == endpoint->socket.st_dev &&
           now.st_ino == endpoint->socket.st_ino;
}

static bool is_served_by_another(const char *path)
{
    int fd = unix_dial(path);
    if (fd >= 0)
        close(fd);
    return fd >= 0 || errno == EAGAIN;
}

static void stop_serving(struct endpoint *endpoint)
{
    registration_stop(&endpoint->registration);
    if (endpoint->server)
        server_close(endpoint->server);
    endpoint->server = NULL;
}

void endpoint_tend(struct endpoint *endpoint)
{
    const char *path = endpoint->path.bytes;
    if (has_own_socket(endpoint))
        return;
    if (endpoint->server)
        note("%s was removed, as it is when the kubelet starts", path);
    stop_serving(endpoint);
    if (is_served_by_another(path)) {
        complain(&endpoint->complaint, "another plugin serves %s; waiting for it to end", path);
        return;
    }
    unlink(path);
    int listener = unix_listen(path);
    if (listener < 0) {
        complain(&endpoint->complaint, "cannot listen on %s: %s; retrying", path, strerror(errno));
        return;
    }
    if (lstat(path, &endpoint->socket) < 0)
        endpoint->socket = (struct stat){0}; /* It is gone already, and the next look will make it again. */
    endpoint->complaint = (struct complaint){0};
    endpoint->server = server_open(listener, &(struct service){methods, on_stream_end, endpoint});
    registration_start(&endpoint->registration, endpoint->resource, strrchr(path, '/') + 1, endpoint->server);
}

void endpoint_publish(struct endpoint *endpoint)
{
    scoped_pool pool = {0};
    struct texts summary = {0};
    resource_summary(endpoint->resource, &summary);
    if (endpoint->server && !texts_equal(&summary, &endpoint->published)) {
        server_broadcast(endpoint->server, &resource_devices(endpoint->resource, &pool)->base);
        memory_release_later();
    }
    texts_free(&endpoint->published);
    endpoint->published = summary;
}

struct endpoint *endpoint_new(const char *resource)
{
    struct endpoint *endpoint = allocate(sizeof *endpoint);
    endpoint->resource = copy_text(resource);
    buffer_printf(&endpoint->path, "%s/" RESOURCE_DOMAIN "-%s.sock", settings.kubelet_folder, resource);
    return endpoint;
}

void endpoint_free(struct endpoint *endpoint)
{
    /* The kubelet's connection is closed first, as a successor may register as soon as the socket is gone. */
    bool removes_socket = has_own_socket(endpoint);
    stop_serving(endpoint);
    if (removes_socket)
        unlink(endpoint->path.bytes);
    texts_free(&endpoint->published);
    buffer_free(&endpoint->path);
    free(endpoint->resource);
    free(endpoint);
}
