#include "common/base/loop.h"

#include "common/base/buffer.h"

#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <time.h>

struct fd_callback {
    void (*ready)(int fd, short events, void *data);
    void *data;
};

/* These two arrays have the same slots. A slot whose fd is -1 is free. */
static struct pollfd *descriptors;
static struct fd_callback *callbacks;
static size_t slots;
/* The armed timers are a list in the order in which they are due. Most are set either later than all others or for at
 * once, so the search for a place starts from the nearer end. */
static struct timer *soonest, *latest;

/* Nothing here calls into libm, which would add half a megabyte to a program as small as the GPU plugin. */
static double within(double value, double least, double most)
{
    return value > most ? most : value > least ? value : least;
}

static size_t slot_of(int fd)
{
    size_t slot = 0;
    while (slot < slots && descriptors[slot].fd != fd)
        slot++;
    return slot;
}

void loop_watch(int fd, short events, void (*ready)(int fd, short events, void *data), void *data)
{
    size_t slot = slot_of(fd) < slots ? slot_of(fd) : slot_of(-1);
    if (slot == slots) {
        slots++;
        descriptors = reallocate(descriptors, slots * sizeof *descriptors);
        callbacks = reallocate(callbacks, slots * sizeof *callbacks);
    }
    descriptors[slot] = (struct pollfd){.fd = fd, .events = events};
    callbacks[slot] = (struct fd_callback){ready, data};
}

void loop_unwatch(int fd)
{
    size_t slot = slot_of(fd);
    if (slot < slots)
        descriptors[slot] = (struct pollfd){.fd = -1};
}

double steady_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void timer_cancel(struct timer *timer)
{
    if (!timer->armed)
        return;
    *(timer->previous ? &timer->previous->next : &soonest) = timer->next;
    *(timer->next ? &timer->next->previous : &latest) = timer->previous;
    timer->armed = false;
}

static struct timer *last_due_by(double due)
{
    if (!soonest || due < soonest->due)
        return NULL;
    if (due - soonest->due < latest->due - due) {
        struct timer *timer = soonest;
        while (timer->next && timer->next->due <= due)
            timer = timer->next;
        return timer;
    }
    struct timer *timer = latest;
    while (timer && timer->due > due)
        timer = timer->previous;
    return timer;
}

void timer_set(struct timer *timer, double seconds)
{
    timer_cancel(timer);
    timer->due = steady_now() + within(seconds, 0, INFINITY);
    timer->armed = true;
    struct timer *before = last_due_by(timer->due);
    timer->previous = before;
    timer->next = before ? before->next : soonest;
    *(before ? &before->next : &soonest) = timer;
    *(timer->next ? &timer->next->previous : &latest) = timer;
}

double loop_next_timer(void)
{
    const struct timer *timer = soonest;
    while (timer && timer->housekeeping)
        timer = timer->next;
    return within(timer ? timer->due - steady_now() : INFINITY, 0, 86400);
}

void loop_turn(void)
{
    int wait = soonest ? (int)(within(soonest->due - steady_now(), 0, 86400) * 1000 + 0.999999) : -1;
    if (poll(descriptors, slots, wait) > 0) {
        for (size_t slot = 0; slot < slots; slot++) {
            short events = descriptors[slot].revents;
            descriptors[slot].revents = 0;
            if (events)
                callbacks[slot].ready(descriptors[slot].fd, events, callbacks[slot].data);
        }
    }
    for (double now = steady_now(); soonest && soonest->due < now;) {
        struct timer *timer = soonest;
        timer_cancel(timer);
        if (timer->fire)
            timer->fire(timer->data);
    }
}

double backoff(int failures, double first, double most)
{
    double jitter = 0.75 + 0.25 * (double)((long long)(steady_now() * 1e9) % 10000) / 10000;
    return within(first * (1 << (int)within(failures - 1, 0, 30)), 0, most) * jitter;
}
