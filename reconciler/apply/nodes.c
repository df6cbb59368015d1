#include "reconciler/apply/nodes.h"

#include "common/api/api.h"
#include "common/base/loop.h"
#include "common/format/boot.h"
#include "common/format/yaml.h"
#include "common/program/counters.h"
#include "common/program/log.h"
#include "common/stage/object.h"
#include "common/stage/stage.h"

#include <stdlib.h>
#include <time.h>

enum { ECHO_SECONDS = 10, MAX_LISTENERS = 2 };

struct patch {
    const char *node;
    jv family, change, view;
    void (*done)(int status, void *data);
    void *data;
    enum { IDLE, IN_FLIGHT, AWAITING_ECHO, AWAITING_NEWS, BACKING_OFF } state;
    int failures;
    struct timer timer;
};

static struct map patches;
static size_t in_flight;
static void (*listeners[MAX_LISTENERS])(const char *node);
static const char *const sections[] = {"labels", "annotations", NULL};

jv node_view(const char *node)
{
    jv view = table_get(table("node"), node);
    scoped jv class = table_get(table("class"), text_at(view, "class"));
    for (const char *const *section = sections; *section && !is_null(view); section++) {
        scoped jv own = is_object(peek(view, *section)) ? copy_at(view, *section) : jv_object();
        put(&view, merge_patch(peek(class, *section), own), *section);
    }
    return view;
}

static int taint_index(jv view, jv key)
{
    for (int i = 0; is_string(key) && i < size_of(peek(view, "taints")); i++) {
        if (same(peek(peek_item(peek(view, "taints"), i), "key"), key))
            return i;
    }
    return -1;
}

static bool shows(jv view, jv change)
{
    for (const char *const *section = sections; *section; section++) {
        jv wanted = peek(change, *section);
        each_field (key, value, wanted) {
            jv seen = peek(view, *section, text_of(key));
            if (is_object(value) ? is_null(seen) : !same(seen, value))
                return false;
        }
    }
    jv cordon = peek(change, "unschedulable"), added = peek(change, "addTaint", "key");
    if (is_string(added) && taint_index(view, added) < 0)
        return false;
    return (is_null(cordon) || is_true(cordon) == true_at(view, "unschedulable")) &&
           taint_index(view, peek(change, "removeTaint")) < 0;
}

/* A test for null holds where the key is absent. */
static void add_operation(jv *operations, const char *op, const char *path, jv value)
{
    jv operation = object_of("op", jv_string(op), "path", jv_string(path));
    if (!same_text(op, "remove"))
        put(&operation, jv_copy(value), "value");
    push(operations, operation);
}

/* The API server compares the JSON text of two strings, and escapes some characters that libjq does not, or the other
 * way round. A test of such a string would fail for ever. */
static bool can_be_tested(jv value)
{
    const char *text = text_of(value);
    return !strpbrk(text, "<>&\b\f\x7f") && !strstr(text, "\u2028") && !strstr(text, "\u2029");
}

static void add_key_operation(jv *operations, const char *op, const char *section, jv key, jv value)
{
    if (same_text(op, "test") && !can_be_tested(value))
        return;
    scoped_buffer path = {0};
    buffer_printf(&path, "/metadata/%s", section);
    pointer_add(&path, text_of(key));
    add_operation(operations, op, path.bytes, value);
}

/* An object stands for a value that the pure stages cannot know. */
static jv filled_in(jv value, jv view)
{
    if (true_at(value, "boot"))
        return jv_string_fmt(BOOT_WORD "%s", text_at(view, "bootID"));
    return is_object(value) ? jv_string_fmt("%.0f", (double)time(NULL) + number_at(value, "after")) : jv_copy(value);
}

static void add_section(jv *operations, jv view, jv change, const char *section)
{
    jv wanted = peek(change, section), expected = peek(change, "expect", section);
    if (has_text(peek(view, "lacks"), section) && size_of(wanted) + size_of(expected) > 0) {
        scoped jv path = jv_string_fmt("/metadata/%s", section);
        scoped jv none = jv_object();
        add_operation(operations, "test", text_of(path), jv_null());
        add_operation(operations, "add", text_of(path), none);
    }
    each_field (key, value, expected)
        add_key_operation(operations, "test", section, key, value);
    each_field (key, value, wanted) {
        jv seen = peek(view, section, text_of(key));
        bool hidden =
            same_text(section, "annotations") && is_among(text_of(seen), "running due " BOOT_THIS " " BOOT_EARLIER);
        scoped jv next = filled_in(value, view);
        if (!hidden) /* A class does not know the true value of a deadline or a boot. */
            add_key_operation(operations, "test", section, key, seen);
        if (!same(seen, next))
            add_key_operation(operations, is_null(next) ? "remove" : "add", section, key, next);
    }
}

/* This appends, and so undoes no taint that someone else has just set. */
static void add_taint(jv *operations, jv view, jv taint)
{
    if (!size_of(peek(view, "taints"))) {
        scoped jv none = jv_array();
        add_operation(operations, "test", "/spec/taints", jv_null());
        add_operation(operations, "add", "/spec/taints", none);
    }
    add_operation(operations, "add", "/spec/taints/-", taint);
}

static jv operations_for(jv view, jv change)
{
    jv operations = jv_array(), cordon = peek(change, "unschedulable"),
       expected = peek(change, "expect", "unschedulable");
    add_operation(&operations, "test", "/metadata/uid", peek(view, "uid"));
    for (const char *const *section = sections; *section; section++)
        add_section(&operations, view, change, *section);
    if (!is_null(cordon) || !is_null(expected)) {
        bool cordoned = is_null(expected) ? true_at(view, "unschedulable") : is_true(expected);
        add_operation(&operations, "test", "/spec/unschedulable", cordoned ? jv_true() : jv_null());
        if (!is_null(cordon) && is_true(cordon) != cordoned)
            add_operation(&operations, cordoned ? "remove" : "add", "/spec/unschedulable", jv_true());
    }
    int taint = taint_index(view, peek(change, "removeTaint"));
    if (taint >= 0) {
        scoped jv item = jv_string_fmt("/spec/taints/%d", taint);
        scoped jv key = jv_string_fmt("%s/key", text_of(item));
        add_operation(&operations, "test", text_of(key), peek(change, "removeTaint"));
        add_operation(&operations, "remove", text_of(item), jv_null());
    }
    if (is_object(peek(change, "addTaint")))
        add_taint(&operations, view, peek(change, "addTaint"));
    return operations;
}

static void set_free(void *data)
{
    struct patch *patch = data;
    scoped jv node = jv_string(patch->node);
    timer_cancel(&patch->timer);
    value_replace(&patch->family, jv_null());
    value_replace(&patch->change, jv_null());
    value_replace(&patch->view, jv_null());
    patch->state = IDLE;
    if (!patch->failures || !table_has(table("node"), patch->node))
        free(map_remove(&patches, patch->node));
    for (int i = 0; i < MAX_LISTENERS && listeners[i]; i++)
        listeners[i](text_of(node));
}

static void look_again(struct patch *patch)
{
    if (patch->state == IN_FLIGHT)
        return;
    scoped jv view = node_view(patch->node);
    bool other_node = !same(peek(view, "uid"), peek(patch->view, "uid"));
    if (other_node || (patch->state == AWAITING_ECHO && shows(view, patch->change)) ||
        (patch->state == AWAITING_NEWS && !same(view, patch->view)))
        set_free(patch);
}

/* If a JSON patch's test fails, the API server says only that the request has an error. A policy gives its reason. */
static const char *why_outdated(int status, const char *cause)
{
    if (status == 422 && !starts_with(cause, "the server rejected our request"))
        return cause;
    return stage_on_bus() ? "is not as it was last seen, so it is not patched (it is tried again)"
                          : "is not as the input says";
}

static void finish(struct patch *patch, int status, const char *cause, double retry_after)
{
    bool written = status >= 200 && status < 300, outdated = status == 404 || status == 409 || status == 422;
    in_flight--;
    patch->failures = written ? 0 : patch->failures + 1;
    patch->state = written ? AWAITING_ECHO : outdated ? AWAITING_NEWS : BACKING_OFF;
    double wait = written ? ECHO_SECONDS : backoff(patch->failures, outdated ? 1 : 0.2, 60);
    timer_set(&patch->timer, retry_after > wait ? retry_after : wait);
    if (!written && status != API_NOT_SENT) {
        counters_add("node_patch_errors_total", 1);
        if (!outdated || patch->failures > 2 || !stage_on_bus())
            log_line("Node/%s: %s", patch->node, outdated ? why_outdated(status, cause) : cause);
        stage_refuse();
    }
    if (patch->done)
        patch->done(status, patch->data);
    look_again(patch);
}

static bool may_send(void *data)
{
    return family_may_write(text_of(((struct patch *)data)->family));
}

static void on_patched(const struct api_reply *reply, void *data)
{
    counters_add("node_patches_total", api_ok(reply));
    finish(data, reply->status, reply->cause, reply->retry_after);
}

static void send_request(struct patch *patch, bool write, void (*on_done)(const struct api_reply *, void *))
{
    scoped jv name = api_escape(patch->node);
    scoped jv path = jv_string_fmt("/api/v1/nodes/%s%s", text_of(name), write ? "?fieldManager=rigger" : "");
    scoped jv operations = write ? operations_for(patch->view, patch->change) : jv_null();
    api_send(&(struct api_request){
        .method = write ? "PATCH" : "GET",
        .path = text_of(path),
        .content_type = write ? API_JSON_PATCH : NULL,
        .accept = write ? "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json" : NULL,
        .body = operations,
        .allowed = may_send,
        .on_done = on_done,
        .data = patch});
}

/* A filter's input may be old, so it looks before it writes. */
static void on_read(const struct api_reply *reply, void *data)
{
    struct patch *patch = data;
    scoped jv node = api_ok(reply) ? json_value(reply->body) : jv_null();
    scoped jv now = object_of("labels", copy_at(node, "metadata", "labels"), "annotations",
                              copy_at(node, "metadata", "annotations"), "unschedulable",
                              copy_at(node, "spec", "unschedulable"), "taints", copy_at(node, "spec", "taints"));
    if (!api_ok(reply) || shows(now, patch->change))
        finish(patch, reply->status, reply->cause, reply->retry_after);
    else
        send_request(patch, true, on_patched);
}

void node_patch(const char *family, const char *node, jv change, void (*done)(int status, void *data), void *data)
{
    struct entry *entry = map_add(&patches, node);
    struct patch *patch = entry->value = entry->value ? entry->value : allocate(sizeof *patch);
    *patch = (struct patch){.node = entry->key,
                            .family = jv_string(family),
                            .change = jv_copy(change),
                            .view = node_view(node),
                            .done = done,
                            .data = data,
                            .state = IN_FLIGHT,
                            .failures = patch->failures,
                            .timer = {.fire = set_free, .data = patch}};
    in_flight++;
    send_request(patch, stage_on_bus(), stage_on_bus() ? on_patched : on_read);
}

bool node_busy(const char *node)
{
    const struct patch *patch = map_get(&patches, node);
    return patch && patch->state != IDLE;
}

bool node_failed_last(const char *node)
{
    const struct patch *patch = map_get(&patches, node);
    return patch && patch->failures;
}

void nodes_on_free(void (*listener)(const char *node))
{
    listeners[listeners[0] != NULL] = listener;
}

void nodes_on_commit(void)
{
    each_change (node, table("node")) {
        struct patch *patch = map_get(&patches, node->key);
        if (patch && patch->state == IDLE)
            free(map_remove(&patches, node->key));
        else if (patch)
            look_again(patch);
    }
}

size_t nodes_in_flight(void)
{
    return in_flight;
}
