/* The event loop, of which a process has one. It sleeps until a file descriptor is ready or a timer is due, and then
 * calls back. It must be used from one thread only. */
#pragma once
#include <stdbool.h>

/* `events` are poll's. Watching a descriptor again replaces its callback. */
void loop_watch(int fd, short events, void (*ready)(int fd, short events, void *data), void *data);
void loop_unwatch(int fd);

/* The caller fills in `fire` and `data`, and must cancel the timer before freeing it. With no `fire`, the timer only
 * ends a turn of the loop. */
struct timer {
    void (*fire)(void *data);
    void *data;
    double due;
    bool armed;
    bool housekeeping; /* It starts no work of its own, so loop_next_timer leaves it out. */
    struct timer *next, *previous;
};

void timer_set(struct timer *timer, double seconds); /* It fires once, that long from now. An armed timer is moved. */
void timer_cancel(struct timer *timer);
/* The seconds until the next timer is due, but a day at most. */
double loop_next_timer(void);

/* Waits once, and runs all that is ready. */
void loop_turn(void);
/* Seconds on CLOCK_BOOTTIME, which all processes of a host share. */
double steady_now(void);
/* The seconds to wait after so many failures. They double from `first` up to `most`, less a jitter of up to a
 * quarter. */
double backoff(int failures, double first, double most);
