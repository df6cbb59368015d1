/* Maintenance windows around midnight, the week's end and the changes of the clocks. */
#include "common/stage/object.h"
#include "reconciler/policy/windows.h"
#include "tests/unit/check.h"

/* `expected` is "open until TIME", "shut until TIME", "endless", or the field of the first fault. */
static void check_at(const char *windows_text, const char *now, const char *expected, const char *name)
{
    scoped jv sources = json(windows_text), windows = jv_array(), faults = jv_array();
    each_item (source, sources)
        push(&windows, window_read(source, "window", &faults));
    struct opening opening = size_of(faults) ? (struct opening){0} : windows_at(windows, unix_time(now));
    scoped jv until = timestamp_of(opening.endless ? 0 : opening.until);
    scoped jv found = size_of(faults)   ? copy_at(peek_item(faults, 0), "field")
                      : opening.endless ? jv_string("endless")
                                        : jv_string_fmt("%s until %s", opening.open ? "open" : "shut", text_of(until));
    if (!check(same_text(text_of(found), expected), name))
        printf("# got %s\n", text_of(found));
}

int main(void)
{
    const char *weekend = "[{'days':['Sat','Sun'],'start':'22:00','duration':'6h','timeZone':'Europe/Berlin'}]";
    check_at(weekend, "2026-12-29T12:00:00Z", "shut until 2027-01-02T21:00:00Z",
             "it opens on its days, in winter time");
    check_at(weekend, "2026-07-01T12:00:00Z", "shut until 2026-07-04T20:00:00Z", "and in summer time");
    check_at(weekend, "2027-01-02T21:00:00Z", "open until 2027-01-03T03:00:00Z", "its first second is inside");
    check_at(weekend, "2027-01-04T02:59:59Z", "open until 2027-01-04T03:00:00Z",
             "it lasts into a day that is not listed");
    check_at(weekend, "2027-01-04T03:00:00Z", "shut until 2027-01-09T21:00:00Z", "its end is outside");
    check_at(weekend, "2026-03-29T00:00:00Z", "open until 2026-03-29T03:00:00Z",
             "it lasts its hours over a change of the clocks");

    const char *night = "[{'start':'02:30','duration':'10m','timeZone':'Europe/Berlin'}]";
    check_at(night, "2026-03-28T12:00:00Z", "shut until 2026-03-29T01:30:00Z",
             "a time that is skipped comes an hour later");
    check_at(night, "2026-10-24T12:00:00Z", "shut until 2026-10-25T00:30:00Z",
             "a time that comes twice counts the first time");
    check_at(night, "2026-10-25T00:45:00Z", "shut until 2026-10-26T01:30:00Z", "and not the second");
    check_at("[{'days':['Mon'],'start':'01:00','duration':'1h','timeZone':'Pacific/Kiritimati'}]",
             "2026-12-29T12:00:00Z", "shut until 2027-01-03T11:00:00Z", "a day is the zone's own");

    check_at("[{'start':'10:00','duration':'2h'},{'start':'12:00','duration':'1h'}]", "2026-12-29T11:00:00Z",
             "open until 2026-12-29T13:00:00Z", "windows that touch are one");
    check_at("[{'days':['Mon'],'duration':'167h'}]", "2026-12-28T00:00:00Z", "open until 2027-01-03T23:00:00Z",
             "a window of nearly a week closes");
    check_at("[{'duration':'24h'}]", "2026-12-29T11:00:00Z", "endless", "a window of each whole day never does");
    check_at("[]", "2026-12-29T11:00:00Z", "endless", "no window is always");

    check_at("[{'duration':'1h','timeZone':'Europe/Berlim'}]", "", "window.timeZone", "an unknown zone is a fault");
    check_at("[{'duration':'1h','timeZone':'Europe'}]", "", "window.timeZone", "so is a folder of zones");
    check_at("[{'duration':'1h','timeZone':'../zoneinfo/UTC'}]", "", "window.timeZone", "and a path");
    check_at("[{'duration':'1h','days':['Monday']}]", "", "window.days", "and an unknown day");
    check_at("[{'duration':'1h','start':'25:00'}]", "", "window.start", "and an impossible time");
    check_at("[{'duration':'1d'}]", "", "window.duration", "and an unknown unit");
    return checks_end();
}
