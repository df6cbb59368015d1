#include "common/api/events.h"
#include "common/api/api.h"
#include "common/base/loop.h"
#include "common/base/map.h"
#include "common/format/redact.h"
#include "common/program/counters.h"
#include "common/program/log.h"
#include "common/stage/object.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    IN_FLIGHT_MOST = 4,
    WAITING_MOST = 1000,
    REMEMBERED_MOST = 2000,
    TRIES_MOST = 4,
    NAME_MOST_BYTES = 200,
    MESSAGE_MOST_BYTES = 1024,
    /* For this long after its first Event, a process reads each Event before creating it. The process before a restart
     * may have sent the same one, and a restart must cost no write. */
    READ_FIRST_SECONDS = 30,
};

struct queued_event {
    char *family;
    jv object;
    bool read_first;
    int failures;
    struct timer retry;
};

static struct map waiting;    /* by name, oldest first */
static struct map remembered; /* the names of the Events that were queued recently */
static int in_flight;

static bool may_write(void *event)
{
    return family_may_write(((struct queued_event *)event)->family);
}

static void on_reply(const struct api_reply *reply, void *data);

static void request(void *data)
{
    struct queued_event *event = data;
    scoped jv path = api_namespaced_path("v1", "events", text_at(event->object, "metadata", "namespace"),
                                         event->read_first ? text_at(event->object, "metadata", "name") : NULL);
    api_send(&(struct api_request){.method = event->read_first ? "GET" : "POST",
                                   .path = text_of(path),
                                   .content_type = event->read_first ? NULL : API_JSON,
                                   .body = event->object,
                                   .allowed = may_write,
                                   .on_done = on_reply,
                                   .data = event});
}

static void send_waiting(void)
{
    for (; waiting.first && in_flight < IN_FLIGHT_MOST; in_flight++)
        request(map_remove(&waiting, waiting.first->key));
}

static void finish(struct queued_event *event)
{
    free(event->family);
    jv_free(event->object);
    free(event);
    in_flight--;
    send_waiting();
}

static void on_reply(const struct api_reply *reply, void *data)
{
    static bool error_logged;
    struct queued_event *event = data;
    bool temporary = reply->status == API_NO_ANSWER || reply->status == 429 || reply->status >= 500;
    if (temporary && ++event->failures < TRIES_MOST) {
        timer_set(&event->retry, fmax(reply->retry_after, backoff(event->failures, 0.5, 5)));
    } else if (api_ok(reply) || reply->status == 409) {
        error_logged = false;
        finish(event);
    } else if (event->read_first && !temporary) {
        event->read_first = false;
        request(event);
    } else {
        if (!error_logged && reply->status != API_NOT_SENT)
            log_line("cannot send an Event: %s", reply->cause);
        error_logged = true;
        counters_add("events_dropped_total", 1);
        map_remove(&remembered, text_at(event->object, "metadata", "name"));
        finish(event);
    }
}

static jv name_of(jv about, jv event, const char *occasion)
{
    scoped jv all = JV_ARRAY(jv_copy(about), jv_copy(event), jv_string(occasion ? occasion : ""));
    scoped jv hash = hash_text(hash_value(all));
    const char *name = text_at(about, "name");
    int length = (int)fmin((double)strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-."), NAME_MOST_BYTES);
    while (length && strchr("-.", name[length - 1]))
        length--;
    return jv_string_fmt("%.*s%s%s", length, name, length ? "." : "", text_of(hash));
}

static jv shortened(const char *whole)
{
    scoped jv redacted = redact_message(whole, jv_null());
    const char *message = text_of(redacted);
    size_t length = strnlen(message, MESSAGE_MOST_BYTES);
    while (length && (message[length] & 0xc0) == 0x80)
        length--;
    return jv_string_sized(message, (int)length);
}

static jv event_object(jv about, jv event, jv name)
{
    scoped jv now = timestamp_of((double)time(NULL));
    const char *namespace_name = *text_at(about, "namespace") ? text_at(about, "namespace") : "default";
    const char *component = *text_at(event, "source") ? text_at(event, "source") : "rigger";
    return object_of("apiVersion", jv_string("v1"), "kind", jv_string("Event"), "metadata",
                     object_of("name", jv_copy(name), "namespace", jv_string(namespace_name)), "involvedObject",
                     jv_copy(about), "type", copy_at(event, "type"), "reason", copy_at(event, "reason"), "message",
                     shortened(text_at(event, "message")), "source", object_of("component", jv_string(component)),
                     "reportingComponent", jv_string(component), "count", jv_number(1), "firstTimestamp", jv_copy(now),
                     "lastTimestamp", jv_copy(now));
}

void event_send(const char *family, jv about, jv event, const char *occasion)
{
    static double first_at;
    scoped jv name = name_of(about, event, occasion);
    if (!family_may_write(family) || map_find(&remembered, text_of(name)) || map_find(&waiting, text_of(name)))
        return;
    if (waiting.count >= WAITING_MOST) {
        counters_add("events_dropped_total", 1);
        return;
    }
    if (remembered.count >= REMEMBERED_MOST)
        map_remove(&remembered, remembered.first->key);
    map_add(&remembered, text_of(name));
    if (first_at == 0)
        first_at = steady_now();
    struct queued_event *queued = map_add(&waiting, text_of(name))->value = allocate(sizeof *queued);
    *queued = (struct queued_event){.family = copy_text(family),
                                    .object = event_object(about, event, name),
                                    .read_first = steady_now() < first_at + READ_FIRST_SECONDS,
                                    .retry = {.fire = request, .data = queued}};
    send_waiting();
}

bool events_pending(void)
{
    return in_flight > 0;
}
