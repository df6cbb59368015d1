#include "common/base/memory.h"
#include "common/program/counters.h"
#include "common/program/log.h"
#include "watcher/cache.h"
#include "watcher/files/manifests.h"
#include "watcher/scope.h"
#include "watcher/source.h"
#include <math.h>
#include <stdlib.h>

enum {
    PAGE_ITEMS = 500,    /* A page is split into objects as it arrives, so this limits only the server's work. */
    PAGE_SECONDS = 90,   /* A page must arrive within this time. The server gives up after 60 s. */
    WATCH_SECONDS = 300, /* A watch lasts up to twice this long, so that the watches do not end together. */
    WATCH_GRACE_SECONDS = 30,
    /* This is for watches that cannot be pinged. A server whose storage moves on sends each watch a bookmark once a
     * minute, so a longer silence suggests that the watch was lost on the way. Some servers send none for long, so the
     * wait doubles until one is seen, and resuming does not turn into polling. */
    SILENCE_SECONDS = 75,
    EXTRA_SCOPES_MOST = 16, /* With more narrow lists than this, one list of the entire scope is cheaper. */
};

#define METADATA_OF(kind) "application/json;as=" kind ";g=meta.k8s.io;v=v1,application/json"

/* Cancels the request in flight, and schedules the next list or watch. */
static void continue_after(struct reflector *reflector, double seconds)
{
    if (reflector->call)
        api_cancel(reflector->call);
    reflector->call = NULL;
    cache_discard(reflector);
    splitter_reset(&reflector->splitter);
    reflector->state =
        is_null(reflector->version) || size_of(reflector->extra_scopes) ? REFLECTOR_WILL_LIST : REFLECTOR_WILL_WATCH;
    if (reflector->state == REFLECTOR_WILL_WATCH && source.once)
        reflector->state = REFLECTOR_DONE;
    timer_set(&reflector->timer, seconds);
}

static void start_path(struct buffer *path, const struct reflector *reflector, jv scope, const char *query)
{
    scoped jv collection = api_path(reflector->served, text_at(scope, "namespace"), NULL, NULL);
    buffer_printf(path, "%s?%s", text_of(collection), query);
    scope_add_query(path, scope);
}

static void add_parameter(struct buffer *path, const char *name, const char *value)
{
    scoped jv escaped = api_escape(value);
    if (*value)
        buffer_printf(path, "&%s=%s", name, text_of(escaped));
}

static void note_error(struct reflector *reflector, jv cause)
{
    const char *namespace_name = text_at(reflector->scope, "namespace");
    if (is_null(reflector->error)) {
        reflector->error = jv_string_fmt("cannot list %s%s%s: %s", text_at(reflector->served, "resource"),
                                         *namespace_name ? " in " : "", namespace_name, text_of(cause));
        reflector->error_logged = !source_is_away();
        if (reflector->error_logged)
            log_line("%s", text_of(reflector->error));
        source_note_change();
    }
}

static void list_failed(struct reflector *reflector, const struct api_reply *reply)
{
    scoped jv cause = source_failure(reply, ++reflector->failures);
    bool gives_up = source_gives_up(reply, reflector->failures);
    counters_add("watch_list_failures_total", 1);
    if (gives_up)
        note_error(reflector, cause);
    if (reply->status == 404)
        kind_look_again(reflector->kind);
    continue_after(reflector, source_pause(reply, reflector->failures));
    if (gives_up && source.once)
        reflector->state = REFLECTOR_DONE;
}

static void stage_text(struct span text, void *reflector)
{
    struct scanned object = scan_object(text);
    cache_stage(reflector, &object);
}

static void list_ended(struct reflector *reflector, const char *version)
{
    bool entire = is_null(reflector->version);
    if (source.files)
        manifests_each(reflector->kind, reflector->listing, stage_text, reflector);
    cache_commit(reflector, entire);
    if (entire)
        value_replace(&reflector->version, jv_string(version));
    else
        reflector->extra_scopes = jv_array_slice(reflector->extra_scopes, 1, size_of(reflector->extra_scopes));
    source_success();
    if (reflector->error_logged)
        log_line("can list %s again", text_at(reflector->served, "resource"));
    reflector->error_logged = false;
    if (reflector->listed && entire && reflector->on_reconnect)
        reflector->on_reconnect();
    value_replace(&reflector->error, jv_null());
    reflector->listed = true;
    source_note_change();
    counters_add("watch_lists_total", 1);
    memory_release_later();
    /* The count of failures is reset only by a watch that works. Otherwise a list that works and a watch that fails
     * would alternate with no backoff. */
    continue_after(reflector, reflector->failures > PATIENCE ? backoff(reflector->failures - PATIENCE, 0.05, 1) : 0);
}

static void ask_for_page(struct reflector *reflector, const char *token);

static void on_page_end(const struct api_reply *reply, void *data)
{
    struct reflector *reflector = data;
    reflector->call = NULL;
    scoped jv metadata = api_ok(reply) ? split_list_end(&reflector->splitter) : jv_null();
    scoped jv message = value_message(metadata);
    const char *fault = failed(metadata) ? text_of(message) : reflector->splitter.fault;
    if (fault)
        list_failed(reflector, &(struct api_reply){.status = 200, .cause = fault});
    else if (!api_ok(reply))
        list_failed(reflector, reply); /* This includes an expired continue token. The pages so far are dropped. */
    else if (*text_at(metadata, "continue"))
        ask_for_page(reflector, text_at(metadata, "continue"));
    else
        list_ended(reflector, text_at(metadata, "resourceVersion"));
}

static bool on_data(const char *bytes, size_t length, void *data)
{
    struct reflector *reflector = data;
    return (reflector->state == REFLECTOR_LISTING ? split_list : split_lines)(&reflector->splitter, bytes, length);
}

/* The request has no resourceVersion, so the list cannot be older than what has been seen. */
static void ask_for_page(struct reflector *reflector, const char *token)
{
    scoped_buffer path = {0};
    scoped jv query = jv_string_fmt("limit=%d", reflector->page_items ? reflector->page_items : PAGE_ITEMS);
    start_path(&path, reflector, reflector->listing, text_of(query));
    add_parameter(&path, "continue", token);
    splitter_reset(&reflector->splitter);
    reflector->call = api_send(&(struct api_request){
        .method = "GET",
        .path = path.bytes,
        .accept = reflector->metadata_only ? METADATA_OF("PartialObjectMetadataList") : API_JSON,
        .timeout = PAGE_SECONDS,
        .on_data = on_data,
        .on_done = on_page_end,
        .data = reflector,
    });
}

static void start_list(struct reflector *reflector)
{
    if (size_of(reflector->extra_scopes) > EXTRA_SCOPES_MOST)
        value_replace(&reflector->version, jv_null());
    if (is_null(reflector->version))
        value_replace(&reflector->extra_scopes, jv_array());
    value_replace(&reflector->listing,
                  jv_copy(size_of(reflector->extra_scopes) ? peek_item(reflector->extra_scopes, 0) : reflector->scope));
    reflector->state = REFLECTOR_LISTING;
    if (source.cluster)
        ask_for_page(reflector, "");
    else
        list_ended(reflector, "0");
}

bool reflector_take_event(struct reflector *reflector, struct span line)
{
    struct span event[2];
    scan_fields(line, NAMES("type", "object"), event);
    struct span type = scan_unquote(event[0]);
    if (type.at && span_is(type, "ERROR")) {
        value_replace(&reflector->stream_error, json_value(event[1]));
        return false;
    }
    struct scanned object = scan_object(event[1]);
    if (!type.at || !scan_unquote(object.version).length) {
        reflector->splitter.fault = "an event is malformed";
        return false;
    }
    if (span_is(type, "BOOKMARK"))
        reflector->silences = 0;
    else
        cache_change(reflector, &object, span_is(type, "DELETED"));
    value_replace(&reflector->version, json_string(object.version));
    reflector->had_event = true;
    reflector->failures = 0;
    counters_add("watch_events_total", 1);
    return true;
}

static bool take_piece(struct span piece, void *data)
{
    struct reflector *reflector = data;
    if (reflector->state != REFLECTOR_LISTING)
        return reflector_take_event(reflector, piece);
    if (source.files)
        manifests_lay_over(reflector->kind, piece, stage_text, reflector);
    else
        stage_text(piece, reflector);
    return true;
}

static void on_watch_end(const struct api_reply *reply, void *data)
{
    struct reflector *reflector = data;
    reflector->call = NULL;
    struct api_reply outcome = *reply;
    if (!is_null(reflector->stream_error)) {
        outcome.status = (int)number_at(reflector->stream_error, "code");
        outcome.retry_after = number_at(reflector->stream_error, "details", "retryAfterSeconds");
    }
    reflector->silences += reply->fell_silent;
    double lasted = steady_now() - reflector->watching_since;
    bool worked = reflector->had_event || (reply->began && lasted > 1);
    if (worked)
        reflector->failures = 0;
    if (worked && api_ok(&outcome)) {
        if (lasted < WATCH_SECONDS && reflector->on_reconnect)
            reflector->on_reconnect();
        continue_after(reflector, 0);
        return;
    }
    counters_add("watch_breaks_total", 1);
    /* 504 is "Too large resource version": the server has gone back in time. */
    bool expired = outcome.status == 410 || outcome.status == 404 || outcome.status == 504;
    if (++reflector->failures >= PATIENCE || expired || reflector->splitter.fault)
        value_replace(&reflector->version, jv_null());
    if (reflector->failures == PATIENCE && outcome.status == 403)
        log_line("cannot watch %s, so lists them now and then: %s", text_at(reflector->served, "resource"),
                 reply->cause);
    if (reflector->failures == 1 && reflector->on_reconnect)
        reflector->on_reconnect();
    continue_after(reflector, source_pause(&outcome, reflector->failures));
}

static void start_watch(struct reflector *reflector)
{
    int seconds = WATCH_SECONDS + (int)(hash_bytes(&reflector->watching_since, sizeof(double)) % WATCH_SECONDS);
    scoped_buffer path = {0};
    start_path(&path, reflector, reflector->scope, "watch=true&allowWatchBookmarks=true");
    add_parameter(&path, "resourceVersion", text_of(reflector->version));
    buffer_printf(&path, "&timeoutSeconds=%d", seconds);
    value_replace(&reflector->stream_error, jv_null());
    reflector->state = REFLECTOR_WATCHING;
    reflector->had_event = false;
    reflector->watching_since = steady_now();
    reflector->call = api_send(&(struct api_request){
        .method = "GET",
        .path = path.bytes,
        .accept = reflector->metadata_only ? METADATA_OF("PartialObjectMetadata") : API_JSON,
        .timeout = seconds + WATCH_GRACE_SECONDS,
        .silence = ldexp(SILENCE_SECONDS, reflector->silences),
        .lane = reflector->busy ? API_BUSY_WATCH : API_WATCH,
        .on_data = on_data,
        .on_done = on_watch_end,
        .data = reflector,
    });
}

static void on_timer(void *data)
{
    struct reflector *reflector = data;
    if (reflector->state == REFLECTOR_WILL_LIST)
        start_list(reflector);
    else if (reflector->state == REFLECTOR_WILL_WATCH)
        start_watch(reflector);
}

struct reflector *reflector_open(const struct reflector *wanted)
{
    struct reflector *reflector = allocate(sizeof *reflector);
    *reflector = *wanted;
    reflector->scope = jv_copy(wanted->scope);
    reflector->served = jv_copy(wanted->kind->row);
    reflector->error = reflector->version = reflector->listing = reflector->stream_error = jv_null();
    reflector->extra_scopes = jv_array();
    reflector->splitter = (struct splitter){.take = take_piece, .data = reflector};
    reflector->timer = (struct timer){.fire = on_timer, .data = reflector};
    reflector->watching_since = steady_now();
    reflector->next = all_reflectors;
    all_reflectors = reflector;
    continue_after(reflector, 0);
    return reflector;
}

void reflector_close(struct reflector *reflector)
{
    if (!reflector)
        return;
    continue_after(reflector, 0);
    timer_cancel(&reflector->timer);
    cache_commit(reflector, true);
    map_clear(&reflector->held, free);
    struct reflector **link = &all_reflectors;
    while (*link != reflector)
        link = &(*link)->next;
    *link = reflector->next;
    jv_free(JV_ARRAY(reflector->scope, reflector->served, reflector->error, reflector->version, reflector->listing,
                     reflector->extra_scopes, reflector->stream_error));
    free(reflector);
}

void reflector_relist(struct reflector *reflector)
{
    reflector->listed = false;
    value_replace(&reflector->version, jv_null());
    continue_after(reflector, 0);
}

void reflector_extend(struct reflector *reflector, jv scope)
{
    push(&reflector->extra_scopes, jv_copy(scope));
    if (reflector->state != REFLECTOR_LISTING && reflector->state != REFLECTOR_WILL_LIST)
        continue_after(reflector, 0);
}

void reflector_release(struct reflector *reflector, const char *key)
{
    cache_release(reflector, key);
}

bool reflector_complete(const struct reflector *reflector)
{
    return reflector->listed && is_null(reflector->error) && !size_of(reflector->extra_scopes);
}

bool reflectors_pending(void)
{
    for (const struct reflector *reflector = all_reflectors; reflector; reflector = reflector->next) {
        if (!reflector_complete(reflector) && is_null(reflector->error))
            return true;
    }
    return false;
}
