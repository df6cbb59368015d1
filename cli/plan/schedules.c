#include "cli/plan/schedules.h"

#include <stdlib.h>
#include <time.h>

/* Returns a text such as "Sat 2027-01-02 22:00 CET". */
static jv local_text(double seconds, const char *zone)
{
    scoped jv own = getenv("TZ") ? jv_string(getenv("TZ")) : jv_null();
    scoped jv name = jv_string_fmt(":%s", *zone ? zone : "UTC");
    char text[64] = "";
    struct tm parts;
    setenv("TZ", text_of(name), 1);
    tzset();
    if (localtime_r(&(time_t){(time_t)seconds}, &parts))
        (void)strftime(text, sizeof text, "%a %Y-%m-%d %H:%M %Z", &parts);
    if (is_string(own))
        setenv("TZ", text_of(own), 1);
    else
        unsetenv("TZ");
    tzset();
    return jv_string(text);
}

/* Returns the object with `local`, which has a text for each of its times. */
static jv with_local_times(jv object, const char *zone)
{
    static const char *const TIMES[] = {"opens", "closes", "starts", "ends", NULL};
    jv result = jv_copy(object);
    for (const char *const *field = TIMES; *field; field++) {
        if (is_number(peek(object, *field)))
            put(&result, local_text(number_at(object, *field), zone), "local", *field);
    }
    return result;
}

static jv localised(jv schedule)
{
    const char *zone = text_at(peek_item(peek(schedule, "windows"), 0), "timeZone");
    jv stages = jv_array(), windows = jv_array();
    each_item (stage, peek(schedule, "stages"))
        push(&stages, with_local_times(stage, zone));
    each_item (window, peek(schedule, "windows"))
        push(&windows, with_local_times(window, text_at(window, "timeZone")));
    jv result = with_local_times(schedule, zone);
    put(&result, stages, "stages");
    put(&result, windows, "windows");
    return result;
}

void schedules_add(const struct source *source, jv *input)
{
    jv schedules = jv_array(), policies = jv_object();
    scoped jv keys = map_sorted_keys(snapshot_rows(&source->judged, "schedule"));
    each_item (key, keys) {
        scoped jv row = snapshot_get(&source->judged, "schedule", text_of(key));
        push(&schedules, localised(row));
    }
    each_entry (entry, snapshot_rows(&source->judged, "maintenance")) {
        scoped jv object = snapshot_get(&source->seen, "object", entry->key);
        put(&policies, snapshot_get(&source->judged, "maintenance", entry->key), entry->key);
        put(&policies, copy_at(object, "source"), entry->key, "source");
        put(&policies, copy_at(object, "sources"), entry->key, "sources");
    }
    put(input, schedules, "schedule");
    put(input, policies, "policies");
    put(input, jv_number((double)snapshot_rows(&source->seen, "node")->count), "nodeCount");
}
