#include "cli/release/request.h"

#include "common/api/api.h"
#include "common/base/loop.h"
#include "common/program/log.h"
#include "common/program/options.h"

#include <math.h>

/* This must differ from the operator's field manager. The operator finds an edit by the fields that it has lost. */
#define FIELD_MANAGER "rigger-release"

enum { NOT_FOUND = 404, CONFLICT = 409, TOO_MANY_REQUESTS = 429, SERVER_ERROR = 500 };
enum { RETRIES_MOST = 10, RETRY_AFTER_MOST_SECONDS = 60, PAGE_ITEMS = 500 };

jv or_die(const char *context, jv result)
{
    if (!failed(result))
        return result;
    value_replace(&result, value_error(context, result));
    log_error(result);
    jv_free(result);
    die(EXIT_REFUSED, "stopped there; it is safe to run this again");
}

static void set_true(void *flag)
{
    *(bool *)flag = true;
}

void wait_seconds(double seconds)
{
    bool over = false;
    struct timer timer = {.fire = set_true, .data = &over};
    timer_set(&timer, seconds);
    while (!over)
        loop_turn();
}

double wait_deadline(void)
{
    return steady_now() + option_number("timeout");
}

void wait_or_die(double deadline, const char *subject, const char *otherwise)
{
    if (steady_now() > deadline)
        die(EXIT_REFUSED, "%s: %s", subject, otherwise);
    wait_seconds(0.25);
}

static bool may_pass(int status)
{
    return status == API_NO_ANSWER || status == TOO_MANY_REQUESTS || status >= SERVER_ERROR;
}

/* Gives the answer or the error of the last attempt. */
static jv persist(const char *method, const char *path, const char *content_type, jv body, int *status)
{
    for (int failures = 1;; failures++) {
        struct api_answer attempt = api_await(method, path, content_type, body);
        *status = attempt.status;
        if (!may_pass(attempt.status) || failures > RETRIES_MOST)
            return attempt.value;
        scoped jv error = attempt.value;
        scoped jv cause = value_message(error);
        if (failures == 1)
            log_line("%s: %s; trying again", path, text_of(cause));
        wait_seconds(fmax(fmin(attempt.retry_after, RETRY_AFTER_MOST_SECONDS), backoff(failures, 0.1, 3)));
    }
}

jv request(const char *method, const char *path, const char *content_type, jv body)
{
    int status = 0;
    scoped jv answer = persist(method, path, content_type, body, &status);
    return status == NOT_FOUND ? jv_null() : or_die(path, value_take(&answer));
}

bool request_each(const char *path, void (*visit)(jv item, void *data), void *data)
{
    scoped jv next = jv_string("");
    do {
        scoped jv address = jv_string_fmt("%s%climit=%d%s%s", path, strchr(path, '?') ? '&' : '?', PAGE_ITEMS,
                                          size_of(next) ? "&continue=" : "", text_of(next));
        scoped jv page = request("GET", text_of(address), NULL, jv_null());
        if (is_null(page))
            return false;
        each_item (item, peek(page, "items"))
            visit(item, data);
        value_replace(&next, api_escape(text_at(page, "metadata", "continue")));
    } while (size_of(next));
    return true;
}

static void collect(jv item, void *items)
{
    push(items, jv_copy(item));
}

jv request_list(const char *path)
{
    jv items = jv_array();
    request_each(path, collect, &items);
    return items;
}

bool request_patch(const char *path, jv seen, jv patch)
{
    int status = 0;
    scoped jv body = jv_copy(patch);
    put(&body, copy_at(seen, "metadata", "resourceVersion"), "metadata", "resourceVersion");
    scoped jv address = jv_string_fmt("%s?fieldManager=" FIELD_MANAGER, path);
    scoped jv answer = persist("PATCH", text_of(address), API_MERGE_PATCH, body, &status);
    if (status == CONFLICT || status == NOT_FOUND)
        return false;
    jv_free(or_die(path, value_take(&answer)));
    return true;
}
