/* Each write names the UID and resourceVersion that it was decided on, so a stale one changes nothing. Once the server
 * has moved past a version, nothing more is sent until the newer row is seen. A 409 or 404 need not mean that, as
 * anything on the way may answer so: if no newer row follows, the write is tried again. */
#include "statusd/writer.h"

#include "common/api/api.h"
#include "common/api/events.h"
#include "common/base/loop.h"
#include "common/program/counters.h"
#include "common/program/log.h"
#include "common/stage/object.h"
#include "common/stage/stage.h"

#include <math.h>
#include <stdlib.h>

#define REWORDING_SECONDS 2.0 /* Writes that change only a message are this far apart. */
#define EVENTS_SECONDS 1.0    /* A status waits no longer than this for its Events. */
enum { FILTER_TRIES = 4 };

struct target {
    const char *key;
    jv family, resource, status, events;
    jv announced; /* These are the Events of the last report that was acted on, or null before the first. */
    jv sent;      /* This is the patch in flight, or the last one. */
    bool suspended;
    bool superseded;  /* The server is past the version in `sent`. */
    bool ineffective; /* The server took `sent` and changed nothing. */
    int failures, conflicts;
    double written;
    struct api_call *call;
    struct timer wait, conflict_wait;
};

static struct map targets;       /* This maps a resource's key to its struct target. */
static struct map unfinished;    /* A run as a filter does not end before these are written. */
static struct map behind_events; /* These wait for their Events to be sent. */
static struct map without_lease; /* These wait for the Lease. */

static void advance(void *data);

/* Returns the merge patch that turns one object into the other. */
// NOLINTNEXTLINE(misc-no-recursion): rows nest JSON_MAX_DEPTH deep at most
static jv difference(jv from, jv to)
{
    jv patch = jv_object();
    each_field (name, old, from) {
        if (!is_null(old) && is_null(peek(to, text_of(name))))
            put(&patch, jv_null(), text_of(name));
    }
    each_field (name, next, to) {
        jv old = peek(from, text_of(name));
        if (!same(old, next))
            put(&patch, is_object(old) && is_object(next) ? difference(old, next) : jv_copy(next), text_of(name));
    }
    return patch;
}

static jv without_messages(jv status)
{
    jv conditions = jv_array();
    each_item (condition, peek(status, "conditions")) {
        jv bare = jv_copy(condition);
        drop(&bare, "message");
        push(&conditions, bare);
    }
    jv bare = jv_copy(status);
    put(&bare, conditions, "conditions");
    drop(&bare, "message");
    return bare;
}

static double rewording_wait(const struct target *target)
{
    scoped jv before = without_messages(peek(target->resource, "status"));
    scoped jv after = without_messages(target->status);
    return stage_on_bus() && same(before, after) ? target->written + REWORDING_SECONDS - steady_now() : 0;
}

static bool was_announced(const struct target *target, jv event)
{
    each_item (earlier, target->announced) {
        if (is_null(peek(event, "id")) ? same(earlier, event) : same(peek(earlier, "id"), peek(event, "id")))
            return true;
    }
    return false;
}

static void count_as_announced(struct target *target)
{
    value_replace(&target->announced, is_array(target->events) ? jv_copy(target->events) : jv_array());
}

/* An Event's name is made from the resource's version. After a crash between the Event and the status, the same Event
 * is therefore sent again and adds none. */
static bool announce(struct target *target)
{
    jv metadata = peek(target->resource, "metadata");
    scoped jv about =
        object_of("apiVersion", copy_at(target->resource, "apiVersion"), "kind", copy_at(target->resource, "kind"),
                  "name", copy_at(metadata, "name"), "uid", copy_at(metadata, "uid"));
    if (*text_at(metadata, "namespace"))
        put(&about, copy_at(metadata, "namespace"), "namespace");
    bool any = false;
    each_item (event, target->events) {
        if (!was_announced(target, event)) {
            event_send(text_of(target->family), about, event, text_at(metadata, "resourceVersion"));
            any = true;
        }
    }
    count_as_announced(target);
    return any;
}

static void retry_later(struct target *target, const char *cause, double at_least)
{
    counters_add("status_write_errors_total", 1);
    if (target->failures++ == 0)
        log_line("%s: cannot write its status: %s", target->key, cause);
    if (target->failures >= FILTER_TRIES) {
        stage_refuse();
        map_remove(&unfinished, target->key);
    }
    timer_set(&target->wait, fmax(at_least, backoff(target->failures, 0.1, 30)));
}

static bool changed_nothing(const struct target *target, struct span body)
{
    scoped jv version = json_at(json_field(body, "metadata"), "resourceVersion");
    return is_string(version) && same(version, peek(target->sent, "metadata", "resourceVersion"));
}

static void on_reply(const struct api_reply *reply, void *data)
{
    struct target *target = data;
    target->call = NULL;
    if (api_ok(reply)) {
        counters_add("status_writes_total", 1);
        target->written = steady_now();
        target->ineffective = changed_nothing(target, reply->body);
        target->superseded = !target->ineffective;
        target->conflicts = 0;
    } else if (reply->status == 409 || reply->status == 404) {
        counters_add("status_write_conflicts_total", 1);
        target->superseded = true;
        timer_set(&target->conflict_wait, backoff(++target->conflicts, 2, 120));
    } else if (reply->status != API_NOT_SENT) {
        retry_later(target, reply->cause, reply->retry_after);
        return;
    }
    target->failures = 0;
    advance(target);
}

static jv patch_for(const struct target *target)
{
    scoped jv fields = difference(peek(target->resource, "status"), target->status);
    if (is_null(target->status) || size_of(fields) == 0)
        return jv_null();
    jv metadata = peek(target->resource, "metadata");
    return object_of(
        "status", value_take(&fields), "metadata",
        object_of("uid", copy_at(metadata, "uid"), "resourceVersion", copy_at(metadata, "resourceVersion")));
}

static bool still_wanted(void *data)
{
    struct target *target = data;
    scoped jv patch = patch_for(target);
    return !target->suspended && same(patch, target->sent) && family_may_write(text_of(target->family));
}

static void send_patch(struct target *target, jv patch)
{
    scoped jv path = api_path_of(target->key, "status");
    if (failed(path)) {
        scoped jv cause = value_message(path);
        retry_later(target, text_of(cause), 0);
        return;
    }
    value_replace(&target->sent, jv_copy(patch));
    target->superseded = target->ineffective = false;
    timer_cancel(&target->conflict_wait);
    scoped jv address = jv_string_fmt("%s?fieldManager=rigger", text_of(path));
    target->call = api_send(&(struct api_request){
        .method = "PATCH",
        .path = text_of(address),
        .content_type = API_MERGE_PATCH,
        .body = patch,
        .allowed = still_wanted,
        .on_done = on_reply,
        .data = target,
    });
}

static bool awaits_newer_row(const struct target *target)
{
    return target->superseded && same(peek(target->sent, "metadata", "resourceVersion"),
                                      peek(target->resource, "metadata", "resourceVersion"));
}

static void advance(void *data)
{
    struct target *target = data;
    if (target->call || (target->wait.armed && (target->failures > 0 || map_find(&behind_events, target->key))))
        return;
    timer_cancel(&target->wait);
    map_remove(&unfinished, target->key);
    map_remove(&behind_events, target->key);
    map_remove(&without_lease, target->key);
    if (target->suspended || awaits_newer_row(target))
        return;

    scoped jv patch = patch_for(target);
    bool right = is_null(patch) || (target->ineffective && same(patch, target->sent));
    bool allowed = family_may_write(text_of(target->family));
    if (right && (is_null(target->announced) || !allowed))
        count_as_announced(target); /* Whoever wrote that status has sent them. */
    if (!allowed) {
        map_add(&without_lease, target->key);
        return;
    }
    double wait = right ? 0 : rewording_wait(target);
    if (wait > 0) {
        timer_set(&target->wait, wait);
        return;
    }
    bool announcing = announce(target);
    if (right)
        return;
    if (target->failures < FILTER_TRIES)
        map_add(&unfinished, target->key);
    if (announcing) {
        map_add(&behind_events, target->key);
        timer_set(&target->wait, EVENTS_SECONDS);
    } else {
        send_patch(target, patch);
    }
}

static void retry_after_conflict(void *data)
{
    struct target *target = data;
    target->superseded = false;
    advance(target);
}

static struct target *target_of(const char *key)
{
    struct entry *entry = map_add(&targets, key);
    if (!entry->value) {
        struct target *target = allocate(sizeof *target);
        *target = (struct target){.key = entry->key, .wait = {.fire = advance, .data = target}};
        target->conflict_wait = (struct timer){.fire = retry_after_conflict, .data = target};
        target->family = target->resource = target->status = jv_null();
        target->events = target->announced = target->sent = jv_null();
        entry->value = target;
    }
    return entry->value;
}

void writer_want(const char *key, const char *family, jv resource, jv status, jv events)
{
    struct target *target = map_get(&targets, key);
    if (target && !same(peek(target->resource, "metadata", "uid"), peek(resource, "metadata", "uid")))
        writer_forget(key);
    target = target_of(key);
    value_replace(&target->family, jv_string(family));
    value_replace(&target->resource, jv_copy(resource));
    drop(&target->resource, "spec");
    value_replace(&target->status, jv_copy(status));
    value_replace(&target->events, jv_copy(events));
    target->suspended = false;
    advance(target);
}

void writer_suspend(const char *key)
{
    struct target *target = map_get(&targets, key);
    if (target)
        target->suspended = true;
}

void writer_forget(const char *key)
{
    struct target *target = map_remove(&targets, key);
    if (!target)
        return;
    if (target->call)
        api_cancel(target->call);
    timer_cancel(&target->wait);
    timer_cancel(&target->conflict_wait);
    map_remove(&unfinished, key);
    map_remove(&behind_events, key);
    map_remove(&without_lease, key);
    jv values[] = {target->family, target->resource, target->status, target->events, target->announced, target->sent};
    for (size_t i = 0; i < sizeof values / sizeof values[0]; i++)
        jv_free(values[i]);
    free(target);
}

/* `advance` may put a key back, so the set is not walked in place. */
static void advance_all(struct map *set)
{
    scoped jv keys = map_sorted_keys(set);
    map_clear(set, NULL);
    each_item (key, keys)
        advance(map_get(&targets, text_of(key)));
}

void writer_resume(void)
{
    advance_all(&without_lease);
}

void writer_on_turn(void)
{
    if (behind_events.count > 0 && !events_pending())
        advance_all(&behind_events);
}

bool writer_busy(void)
{
    return unfinished.count > 0 || events_pending();
}
