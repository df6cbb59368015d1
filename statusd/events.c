#include "statusd/events.h"

#include "common/api/api.h"
#include "common/base/loop.h"
#include "common/base/map.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DELAY_SECONDS 3.0
#define LIST_SECONDS 10.0
enum { WATCH_SECONDS = 1800, OBJECTS_MOST = 16, EVENTS_MOST = 20, LINE_MOST_BYTES = 1 << 20 };

struct followed {
    const char *uid, *resource; /* These point into the maps. */
    jv namespace_name;
    jv events; /* This maps an Event's name to the Event. It is null until they have been listed. */
    jv error;  /* This says why they cannot be listed, or is null. */
    bool awaited;
    int failures;
    double listed_at;
    struct buffer line; /* This is the part of a watch event that has come so far. */
    struct api_call *call;
    struct timer next_list, notify;
};

static struct map by_resource; /* This maps a resource's key to a map from a UID to its struct followed. */
static size_t followed_count;
static void (*on_change)(const char *resource);

void events_start(void (*changed)(const char *resource))
{
    on_change = changed;
}

/* The report may stop following the object, which a request's own callback must not do. So it runs from a timer. */
static void notify(void *data)
{
    struct followed *object = data;
    scoped jv resource = jv_string(object->resource);
    object->awaited = false;
    on_change(text_of(resource));
}

static jv path_of(const struct followed *object)
{
    scoped jv path = api_namespaced_path("v1", "events", text_of(object->namespace_name), NULL);
    scoped jv selector = jv_string_fmt("type=Warning,involvedObject.uid=%s", object->uid);
    scoped jv escaped = api_escape(text_of(selector));
    return jv_string_fmt("%s?fieldSelector=%s", text_of(path), text_of(escaped));
}

static const char *oldest_name(jv events)
{
    const char *oldest = "";
    double lowest = INFINITY;
    each_field (name, event, events) {
        double version = strtod(text_at(event, "metadata", "resourceVersion"), NULL);
        if (version < lowest) {
            lowest = version;
            oldest = text_of(name);
        }
    }
    return oldest;
}

static void keep(struct followed *object, jv event)
{
    jv kept = jv_copy(event);
    drop(&kept, "metadata", "managedFields");
    put(&object->events, kept, text_at(event, "metadata", "name"));
    if (size_of(object->events) > EVENTS_MOST) {
        scoped jv oldest = jv_string(oldest_name(object->events));
        drop(&object->events, text_of(oldest));
    }
}

static bool on_watch_data(const char *bytes, size_t length, void *data)
{
    struct followed *object = data;
    for (const char *end; (end = memchr(bytes, '\n', length)); length -= (size_t)(end + 1 - bytes), bytes = end + 1) {
        buffer_add(&object->line, bytes, (size_t)(end - bytes));
        scoped jv change = json_parse(object->line.bytes, object->line.length);
        buffer_free(&object->line);
        if (is_among(text_at(change, "type"), "ADDED MODIFIED"))
            keep(object, peek(change, "object"));
        else if (same_text(text_at(change, "type"), "DELETED"))
            drop(&object->events, text_at(change, "object", "metadata", "name"));
        else
            return false;
        timer_set(&object->notify, 0);
    }
    buffer_add(&object->line, bytes, length);
    return object->line.length < LINE_MOST_BYTES;
}

/* The API server ends every watch after a while. One that ends early counts as a failure. */
static void on_watch_end(const struct api_reply *reply, void *data)
{
    struct followed *object = data;
    object->call = NULL;
    object->failures = steady_now() - object->listed_at > 60 ? 1 : object->failures + 1;
    buffer_free(&object->line);
    timer_set(&object->next_list, fmax(reply->retry_after, backoff(object->failures, 1, 300)));
}

static void on_list(const struct api_reply *reply, void *data)
{
    struct followed *object = data;
    object->call = NULL;
    timer_set(&object->notify, 0);
    if (!api_ok(reply)) {
        value_replace(&object->error, jv_string(reply->status == 403 ? "no permission to list events" : reply->cause));
        timer_set(&object->next_list, fmax(reply->retry_after, backoff(++object->failures, 2, 600)));
        return;
    }
    scoped jv list = json_value(reply->body);
    value_replace(&object->error, jv_null());
    value_replace(&object->events, jv_object());
    each_item (event, peek(list, "items"))
        keep(object, event);
    object->listed_at = steady_now();
    scoped jv path = path_of(object);
    scoped jv version = api_escape(text_at(list, "metadata", "resourceVersion"));
    scoped jv address = jv_string_fmt("%s&watch=true&timeoutSeconds=%d&resourceVersion=%s", text_of(path),
                                      WATCH_SECONDS, text_of(version));
    object->call = api_send(&(struct api_request){.method = "GET",
                                                  .path = text_of(address),
                                                  .lane = API_WATCH,
                                                  .timeout = WATCH_SECONDS + 30,
                                                  .on_data = on_watch_data,
                                                  .on_done = on_watch_end,
                                                  .data = object});
}

static void list(void *data)
{
    struct followed *object = data;
    scoped jv path = path_of(object);
    object->call = api_send(&(struct api_request){
        .method = "GET", .path = text_of(path), .timeout = LIST_SECONDS, .on_done = on_list, .data = object});
}

static void follow(struct entry *resource, jv wanted, bool at_once)
{
    struct entry *entry = map_add(resource->value, text_at(wanted, "uid"));
    struct followed *object = entry->value = allocate(sizeof *object);
    *object = (struct followed){.uid = entry->key,
                                .resource = resource->key,
                                .namespace_name = copy_at(wanted, "namespace"),
                                .events = jv_null(),
                                .error = jv_null(),
                                .awaited = at_once,
                                .next_list = {.fire = list, .data = object},
                                .notify = {.fire = notify, .data = object}};
    timer_set(&object->next_list, at_once ? 0 : DELAY_SECONDS);
    followed_count++;
}

static void stop_following(struct followed *object)
{
    if (object->call)
        api_cancel(object->call);
    timer_cancel(&object->next_list);
    timer_cancel(&object->notify);
    buffer_free(&object->line);
    jv_free(object->namespace_name);
    jv_free(object->events);
    jv_free(object->error);
    free(object);
    followed_count--;
}

static bool is_wanted(jv objects, const char *uid)
{
    each_item (object, objects) {
        if (same_text(text_at(object, "uid"), uid))
            return true;
    }
    return false;
}

void events_want(const char *resource, jv objects, bool at_once)
{
    if (!on_change || (size_of(objects) == 0 && !map_find(&by_resource, resource)))
        return;
    struct entry *entry = map_add(&by_resource, resource);
    if (!entry->value)
        entry->value = allocate(sizeof(struct map));
    struct map *followed = entry->value;
    each_entry (it, followed) {
        if (!is_wanted(objects, it->key))
            stop_following(map_remove(followed, it->key));
    }
    each_item (object, objects) {
        if (*text_at(object, "uid") && !map_find(followed, text_at(object, "uid")) && followed_count < OBJECTS_MOST)
            follow(entry, object, at_once);
    }
    if (followed->count == 0) {
        map_clear(followed, NULL);
        free(map_remove(&by_resource, resource));
    }
}

static const struct map *followed_for(const char *resource)
{
    static const struct map none;
    const struct map *followed = map_get(&by_resource, resource);
    return followed ? followed : &none;
}

jv events_known(const char *resource)
{
    jv known = jv_object();
    each_entry (it, followed_for(resource)) {
        const struct followed *object = it->value;
        scoped jv items = jv_array();
        each_field (name, event, object->events)
            push(&items, jv_copy(event));
        if (is_object(object->events))
            put(&known, value_take(&items), it->key, "items");
        else if (is_string(object->error))
            put(&known, jv_copy(object->error), it->key, "error");
    }
    return known;
}

bool events_awaited(const char *resource)
{
    each_entry (it, followed_for(resource)) {
        if (((const struct followed *)it->value)->awaited)
            return true;
    }
    return false;
}
