/* Makes rigger's stages and their requests late at random, as a busy machine does now and then. `make test-lag` links
 * it in. A test that looks at one effect as soon as it has seen another passes on a quiet machine, and fails here. */
#include "common/api/transport.h"
#include "common/base/loop.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#define PAUSE_SECONDS 0.5 /* A stage that is woken may do nothing for up to so long, */
#define PAUSES_APART 0.3  /* and then works undisturbed for at least so long. */
#define HOLD_SECONDS 0.4  /* A request may be held for up to so long, while later ones overtake it. */

/* The linker's option --wrap gives these their names. */
int real_poll(struct pollfd *descriptors, nfds_t count, int wait) __asm__("__real_poll");
int late_poll(struct pollfd *descriptors, nfds_t count, int wait) __asm__("__wrap_poll");
void real_start(CURL *handle, bool apart) __asm__("__real_transport_start");
void late_start(CURL *handle, bool apart) __asm__("__wrap_transport_start");
void real_end(CURL *handle, bool apart) __asm__("__real_transport_end");
void late_end(CURL *handle, bool apart) __asm__("__wrap_transport_end");

enum { HELD_MOST = 8 };

static struct held_request {
    CURL *handle; /* This is NULL while the place is free. */
    bool apart;
    struct timer timer;
} held[HELD_MOST];

static double chance(void)
{
    return (double)arc4random() / UINT32_MAX;
}

/* The status writer is late most often, as most tests look at what it writes. */
static bool is_late(void)
{
    if (same_text(program_invocation_short_name, "rigger-status"))
        return chance() < 0.6;
    return chance() < 0.15 && is_among(program_invocation_short_name,
                                       "rigger-watch rigger-validate rigger-render rigger-upgrade rigger-apply");
}

int late_poll(struct pollfd *descriptors, nfds_t count, int wait)
{
    static double last_pause;
    int ready = real_poll(descriptors, count, wait);
    if (ready < 0 || steady_now() < last_pause + PAUSES_APART)
        return ready;
    if (is_late())
        usleep((useconds_t)(chance() * PAUSE_SECONDS * 1e6));
    last_pause = steady_now();
    return ready;
}

static void let_go(void *data)
{
    struct held_request *request = data;
    real_start(request->handle, request->apart);
    request->handle = NULL;
}

void late_start(CURL *handle, bool apart)
{
    bool holds = is_late();
    for (struct held_request *request = held; request < held + HELD_MOST; request++) {
        if (holds && !request->handle) {
            *request = (struct held_request){handle, apart, {.fire = let_go, .data = request}};
            timer_set(&request->timer, chance() * HOLD_SECONDS);
            return;
        }
    }
    real_start(handle, apart);
}

void late_end(CURL *handle, bool apart)
{
    for (struct held_request *request = held; request < held + HELD_MOST; request++) {
        if (request->handle == handle) {
            timer_cancel(&request->timer);
            request->handle = NULL;
        }
    }
    real_end(handle, apart);
}
