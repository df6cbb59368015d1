#include "plugin/serve.h"

#include "plugin/cdi.h"
#include "plugin/endpoint.h"
#include "plugin/folder-watch.h"
#include "plugin/health.h"
#include "plugin/inventory.h"
#include "plugin/resources.h"
#include "plugin/settings.h"
#include "plugin/vendor.h"
#include "plugin/verdicts.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>

/* The first list should not call a broken card healthy. But after a reboot, the kubelet rejects the pods that it admits
 * before that list, so the wait for the source of health is short. */
enum { FIRST_HEALTH_SECONDS = 1 };

static LIST_HEAD(, endpoint) endpoints;
static bool stopping;

static void on_stop_signal(int fd, short events, void *data)
{
    (void)events, (void)data;
    loop_unwatch(fd);
    stopping = true;
}

/* Process 1 never gets a signal for which it has no handler, but it does get one that it has blocked. */
static void watch_stop_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    signal(SIGPIPE, SIG_IGN);
    int fd = signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC);
    if (fd < 0)
        quit(EXIT_REFUSED, "cannot watch signals: %s", strerror(errno));
    loop_watch(fd, POLLIN, on_stop_signal, NULL);
}

static void tend_sockets(bool has_new_kubelet)
{
    for (struct endpoint *endpoint = LIST_FIRST(&endpoints); endpoint; endpoint = LIST_NEXT(endpoint, link)) {
        endpoint_tend(endpoint);
        if (has_new_kubelet)
            registration_on_new_kubelet(&endpoint->registration);
    }
}

static void publish(void)
{
    for (struct endpoint *endpoint = LIST_FIRST(&endpoints); endpoint; endpoint = LIST_NEXT(endpoint, link))
        endpoint_publish(endpoint);
}

static void keep_endpoints(const struct texts *resources)
{
    scoped_texts kept = {0};
    for (struct endpoint *endpoint = LIST_FIRST(&endpoints), *next; endpoint; endpoint = next) {
        next = LIST_NEXT(endpoint, link);
        if (texts_have(resources, endpoint->resource)) {
            texts_add(&kept, "%s", endpoint->resource);
        } else {
            note(RESOURCE_DOMAIN "/%s is no longer served", endpoint->resource);
            LIST_REMOVE(endpoint, link);
            endpoint_free(endpoint);
        }
    }
    for (size_t i = 0; i < resources->count; i++) {
        if (!texts_have(&kept, resources->items[i])) {
            struct endpoint *endpoint = endpoint_new(resources->items[i]);
            endpoint_publish(endpoint);
            LIST_INSERT_HEAD(&endpoints, endpoint, link);
        }
    }
}

/* A resource that has lost its last device sends its empty list before it ends. The folder is watched before a socket
 * is made in it, so that no removal is missed. */
static void follow_inventory(void)
{
    scoped_texts resources = {0};
    resources_name_all(&resources);
    publish();
    keep_endpoints(&resources);
    folder_watch(tend_sockets);
    tend_sockets(false);
}

/* The kubelet restarts a container from its checkpoint, with the CDI name but without a call of Allocate. So a spec
 * must be right before any such call, also after a reboot has emptied the folder. */
static void provide_spec(const struct card *card)
{
    if (!card->virtual_functions)
        cdi_provide(card);
}

static void scan_again(void *timer)
{
    inventory_update(provide_spec);
    health_refresh();
    follow_inventory();
    timer_set(timer, settings.scan_seconds);
}

void serve(void)
{
    static struct timer scan_timer = {.fire = scan_again, .data = &scan_timer};
    watch_stop_signals();
    inventory_update(provide_spec);
    if (!inventory()->count)
        note("there is no " VENDOR_NAME " GPU to offer; waiting for one");
    health_start(FIRST_HEALTH_SECONDS);
    verdicts_watch(publish);
    follow_inventory();
    timer_set(&scan_timer, settings.scan_seconds);
    while (!stopping)
        loop_turn();
    keep_endpoints(&(struct texts){0});
    health_stop();
}
