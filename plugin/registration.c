#include "plugin/registration.h"

#include "plugin/grpc/client.h"
#include "plugin/kubelet.pb-c.h"
#include "plugin/settings.h"
#include "plugin/vendor.h"

/* A stream that ends sooner than this counts as a failure, so that the pauses grow. */
enum { STABLE_SECONDS = 10 };
/* In this time the kubelet can deal with the end of an earlier connection, be it of this process or another. */
static const double SHORTEST_PAUSE_SECONDS = 0.1;

static void pause_and_retry(struct registration *registration)
{
    client_cancel(&registration->request);
    server_hang_up_on_favoured(registration->server);
    registration->stream = NULL;
    registration->state = REGISTRATION_PAUSING;
    timer_set(&registration->timer, backoff(++registration->failures, SHORTEST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS));
}

static void fail(struct registration *registration, const char *cause)
{
    complain(&registration->complaint, RESOURCE_DOMAIN "/%s is not registered with %s/" KUBELET_SOCKET ": %s; retrying",
             registration->resource, settings.kubelet_folder, cause);
    pause_and_retry(registration);
}

static void accept_stream(struct registration *registration, struct call *call)
{
    complain(&registration->complaint, RESOURCE_DOMAIN "/%s is registered", registration->resource);
    timer_cancel(&registration->timer);
    registration->state = REGISTRATION_WATCHED;
    registration->stream = call;
    registration->watched_since = steady_now();
    call->peer->favoured = true;
}

static void on_register_end(const char *error, void *data)
{
    struct registration *registration = data;
    registration->request = NULL;
    if (registration->state == REGISTRATION_WATCHED)
        return;
    if (error)
        fail(registration, error);
    else if (registration->stream)
        accept_stream(registration, registration->stream);
    else
        timer_set(&registration->timer, KUBELET_SECONDS);
}

static void send_register(struct registration *registration)
{
    scoped_pool pool = {0};
    PluginOptions options = PLUGIN_OPTIONS__INIT;
    RegisterRequest request = REGISTER_REQUEST__INIT;
    options.get_preferred_allocation_available = true;
    request.version = "v1beta1";
    request.endpoint = (char *)registration->socket_name;
    request.resource_name = pool_printf(&pool, RESOURCE_DOMAIN "/%s", registration->resource);
    request.options = &options;
    struct client_plan plan = {.socket = pool_printf(&pool, "%s/" KUBELET_SOCKET, settings.kubelet_folder),
                               .method = "/v1beta1.Registration/Register",
                               .answer_type = &nothing__descriptor,
                               .seconds = KUBELET_SECONDS,
                               .on_end = on_register_end,
                               .data = registration};
    registration->state = REGISTRATION_ASKING;
    registration->request = client_call(&plan, &request.base);
}

static void on_timer(void *data)
{
    struct registration *registration = data;
    if (registration->state == REGISTRATION_PAUSING)
        send_register(registration);
    else
        fail(registration, "the kubelet did not ask for the devices");
}

void registration_start(struct registration *registration, const char *resource, const char *socket_name,
                        struct server *server)
{
    *registration = (struct registration){.resource = resource,
                                          .socket_name = socket_name,
                                          .server = server,
                                          .state = REGISTRATION_PAUSING,
                                          .timer = {.fire = on_timer, .data = registration}};
    timer_set(&registration->timer, SHORTEST_PAUSE_SECONDS);
}

void registration_stop(struct registration *registration)
{
    client_cancel(&registration->request);
    timer_cancel(&registration->timer);
    *registration = (struct registration){.state = REGISTRATION_STOPPED};
}

/* An attempt that is under way may already have reached the new kubelet. If not, it ends with the old one. */
void registration_on_new_kubelet(struct registration *registration)
{
    registration->failures = 0;
    if (registration->state == REGISTRATION_PAUSING)
        timer_set(&registration->timer, 0);
}

void registration_on_options(struct registration *registration, struct call *call)
{
    call->peer->favoured |= client_is_connected(registration->request);
}

/* Somebody may be watching the list from a shell, and that stream says nothing about the kubelet. The kubelet's is the
 * one on the connection that called back. Failing that, it is the first since a Register that has succeeded. */
void registration_on_stream(struct registration *registration, struct call *call)
{
    bool is_first = registration->state == REGISTRATION_ASKING && !registration->stream;
    if (call->peer->favoured || (is_first && !registration->request))
        accept_stream(registration, call);
    else if (is_first)
        registration->stream = call;
}

void registration_on_stream_end(struct registration *registration, const struct call *call)
{
    if (call != registration->stream)
        return;
    registration->stream = NULL;
    if (registration->state != REGISTRATION_WATCHED)
        return;
    if (steady_now() - registration->watched_since >= STABLE_SECONDS)
        registration->failures = 0;
    fail(registration, "the kubelet has stopped watching the devices");
}
