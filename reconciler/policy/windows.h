/* Maintenance windows, in the time zones of the system's database.
 *
 * A window opens at a local time, and stays open for so many seconds, also over a change of the clocks. If that local
 * time is skipped on a day, it opens as much later as the clocks jump. If it comes twice, it opens the first time. */
#pragma once
#include "common/base/value.h"

/* How a list of windows stands at one moment. Windows that touch or overlap count as one. Times are Unix seconds. */
struct opening {
    bool open;
    bool endless;     /* It is open, and does not close within the next week. */
    double since;     /* While it is open: when it opened, or the moment asked about if it is endless. */
    double until;     /* This answer holds until then: it closes, or it opens. */
    double next;      /* When it opens next, or 0 if it is endless. */
    const char *zone; /* This is lent by the window that is open, or else by the next. */
};

/* Checks one item of `spec.windows`, and gives it as `windows_at` wants it. Each fault that it adds has a `field` below
 * the given one. */
must_use jv window_read(jv source, const char *field, jv *faults);
/* With no window at all, it is always open. */
struct opening windows_at(jv windows, double now);
