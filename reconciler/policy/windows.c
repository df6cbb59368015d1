#include "reconciler/policy/windows.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "common/base/files.h"
#include "reconciler/policy/fields.h"

#define ZONE_FOLDER "/usr/share/zoneinfo/"

/* A window lasts a week at most, and opens at least once a week. So these days around today decide everything. */
enum { DAY = 86400, WEEK = 7, DAYS_BEFORE = WEEK + 1, DAYS_AFTER = 2 * WEEK + 2, EVERY_DAY = (1U << WEEK) - 1 };

static const char *const DAY_NAMES[WEEK] = {"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"};

/* The C library takes a name that it does not know for UTC, so this looks for the zone's file. */
static bool is_known_zone(const char *name)
{
    if (same_text(name, "UTC"))
        return true;
    if (strchr(name, '.') || *name == '/' || same_text(name, "localtime"))
        return false;
    scoped jv path = jv_string_fmt(ZONE_FOLDER "%s", name);
    scoped_buffer bytes = {0};
    scoped jv error = file_read(&bytes, text_of(path));
    return !failed(error) && bytes.length && starts_with(bytes.bytes, "TZif");
}

/* Gives a bit for each day, as `tm_wday` counts them. */
static unsigned read_days(jv days, const char *field, jv *faults)
{
    unsigned bits = 0;
    each_item (name, days) {
        unsigned day = 0;
        while (day < WEEK && !same_text(text_of(name), DAY_NAMES[day]))
            day++;
        if (day == WEEK)
            field_refuse(faults, field, "days", name, "is not a day", "use Mon, Tue, Wed, Thu, Fri, Sat or Sun");
        bits |= (1U << day) & EVERY_DAY;
    }
    return bits ? bits : EVERY_DAY;
}

jv window_read(jv source, const char *field, jv *faults)
{
    struct tm start = {0};
    const char *rest = is_null(peek(source, "start")) ? "" : strptime(text_at(source, "start"), "%H:%M", &start);
    if (!rest || *rest)
        field_refuse(faults, field, "start", peek(source, "start"), "is not a time of day", "write it as \"22:00\"");
    double seconds = field_seconds(source, field, "duration", 0, faults);
    if (seconds < 1 || seconds > WEEK * DAY)
        field_refuse(faults, field, "duration", peek(source, "duration"), "is not from 1s to 168h", "write it as 6h");
    const char *zone = *text_at(source, "timeZone") ? text_at(source, "timeZone") : "UTC";
    if (!is_known_zone(zone))
        field_refuse(faults, field, "timeZone", peek(source, "timeZone"), "is not a known time zone",
                     "use a name of the IANA database, such as Europe/Berlin");
    return object_of("days", jv_number(read_days(peek(source, "days"), field, faults)), "hour",
                     jv_number(start.tm_hour), "minute", jv_number(start.tm_min), "seconds", jv_number(ceil(seconds)),
                     "zone", jv_string(zone));
}

static void use_zone(const char *zone)
{
    scoped jv value = same_text(zone, "UTC") ? jv_string("UTC0") : jv_string_fmt(":" ZONE_FOLDER "%s", zone);
    setenv("TZ", text_of(value), 1);
    tzset();
}

static time_t offset_at(time_t moment)
{
    struct tm local = {0};
    return localtime_r(&moment, &local) ? local.tm_gmtoff : 0;
}

/* `wall` is a local time, counted as if it were UTC. This does not use mktime, whose answer for a time that comes twice
 * depends on what it was asked before. */
static time_t moment_of(time_t wall)
{
    time_t earlier = offset_at(wall - DAY), later = offset_at(wall + DAY);
    bool only_later = offset_at(wall - earlier) != earlier && offset_at(wall - later) == later;
    return wall - (only_later ? later : earlier);
}

struct span_of_time {
    double opens, closes;
    const char *zone;
};

static size_t add_spans(struct span_of_time *spans, jv window, time_t now)
{
    size_t count = 0;
    use_zone(text_at(window, "zone"));
    time_t today = (now + offset_at(now)) / DAY;
    time_t start = (time_t)(number_at(window, "hour") * 3600 + number_at(window, "minute") * 60);
    for (time_t day = today - DAYS_BEFORE; day <= today + DAYS_AFTER; day++) {
        unsigned weekday = (unsigned)((day + 4) % WEEK + WEEK) % WEEK; /* Day 0 was a Thursday. */
        if (!((unsigned)number_at(window, "days") & 1U << weekday))
            continue;
        double opens = (double)moment_of(day * DAY + start);
        spans[count++] = (struct span_of_time){opens, opens + number_at(window, "seconds"), text_at(window, "zone")};
    }
    return count;
}

static int by_opening(const void *left, const void *right)
{
    double difference = ((const struct span_of_time *)left)->opens - ((const struct span_of_time *)right)->opens;
    return (difference > 0) - (difference < 0);
}

/* The spans are sorted. */
static struct opening opening_in(const struct span_of_time *spans, size_t count, double now)
{
    struct opening found = {.zone = "UTC"};
    for (size_t i = 0; i < count && !found.next;) {
        struct span_of_time joined = spans[i];
        while (++i < count && spans[i].opens <= joined.closes)
            joined.closes = fmax(joined.closes, spans[i].closes);
        if (joined.opens <= now && now < joined.closes)
            found = (struct opening){.open = true, .since = joined.opens, .until = joined.closes, .zone = joined.zone};
        else if (joined.opens > now && found.open)
            found.next = joined.opens;
        else if (joined.opens > now)
            found = (struct opening){.until = joined.opens, .next = joined.opens, .zone = joined.zone};
    }
    if (found.open && found.until > now + (WEEK + 1) * DAY)
        return (struct opening){
            .open = true, .endless = true, .since = now, .until = now + WEEK * DAY, .zone = found.zone};
    return found;
}

struct opening windows_at(jv windows, double now)
{
    if (!size_of(windows))
        return (struct opening){.open = true, .endless = true, .since = now, .until = INFINITY, .zone = "UTC"};
    struct span_of_time *spans = allocate((size_t)size_of(windows) * (DAYS_BEFORE + 1 + DAYS_AFTER) * sizeof *spans);
    size_t count = 0;
    each_item (window, windows)
        count += add_spans(spans + count, window, (time_t)now);
    qsort(spans, count, sizeof *spans, by_opening);
    struct opening found = opening_in(spans, count, now);
    free(spans);
    return found;
}
