/* Takes each request through its life: the wait for its turn within the rate limit, its deadlines, and its answer. */
#include "common/api/api.h"
#include "common/api/access.h"
#include "common/api/transport.h"
#include "common/base/loop.h"
#include "common/format/redact.h"
#include "common/program/counters.h"
#include "common/program/options.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    IN_FLIGHT_MOST = 48, /* With the watches, this stays under the 100 streams that one connection allows. */
    ANSWER_SECONDS = 30,
    PING_AFTER_SECONDS = 25,
    PING_ANSWER_SECONDS = 15,
    BODY_MOST_BYTES = 256 << 20,
    CAUSE_MOST_BYTES = 200, /* So much is quoted of an answer that is not a Status. */
};

struct api_call {
    struct api_request request; /* Its strings point into `texts`. */
    jv texts;
    struct buffer body, answer;
    jv credentials;
    CURL *handle;
    struct curl_slist *headers;
    char transport_error[CURL_ERROR_SIZE];
    struct timer deadline;
    double sent_at, heard_at;
    int status;
    bool renewed;
    bool awaited;          /* It has left, and is neither answered in full nor a watch that has begun. */
    bool multiplexed;      /* It is a watch that has begun, over HTTP/2. */
    struct api_call *next; /* the next in its queue, while it waits */
};

static void dispatch(void *unused);
static void ping_if_quiet(void *data);

static jv access;
/* The first queue is for API_ORDINARY, and the second for all other lanes. */
static struct api_call *waiting[2], **waiting_end[2] = {&waiting[0], &waiting[1]};
static struct timer dispatcher = {.fire = dispatch};
static int in_flight;
static double tokens, tokens_at;
static double heard_at[2]; /* when each of the two connections last brought bytes */

/* What is needed to ping each connection. */
static struct pinger {
    struct timer timer;
    int watches;    /* These are open on it, over HTTP/2. */
    jv credentials; /* libcurl shares a connection only among requests with the same client certificate. */
} pingers[2] = {{.timer = {.fire = ping_if_quiet, .data = &pingers[0]}},
                {.timer = {.fire = ping_if_quiet, .data = &pingers[1]}}};

static bool is_ordinary(const struct api_call *call)
{
    return call->request.lane == API_ORDINARY;
}

static bool is_apart(const struct api_call *call)
{
    return call->request.lane == API_BUSY_WATCH;
}

static bool is_ping(const struct api_call *call)
{
    return same_text(call->request.method, "OPTIONS");
}

static void enqueue(struct api_call *call)
{
    int queue = !is_ordinary(call);
    call->next = NULL;
    *waiting_end[queue] = call;
    waiting_end[queue] = &call->next;
    timer_set(&dispatcher, 0);
}

static void dequeue(struct api_call *call)
{
    int queue = !is_ordinary(call);
    struct api_call **link = &waiting[queue];
    while (*link != call)
        link = &(*link)->next;
    *link = call->next;
    if (!call->next)
        waiting_end[queue] = link;
}

static void set_awaited(struct api_call *call, bool awaited)
{
    counters_add("api_requests_in_flight", (int)awaited - (int)call->awaited);
    call->awaited = awaited;
}

static void end_transfer(struct api_call *call)
{
    set_awaited(call, false);
    transport_end(call->handle, is_apart(call));
    curl_slist_free_all(call->headers);
    call->handle = NULL;
    call->headers = NULL;
    timer_cancel(&call->deadline);
    in_flight -= is_ordinary(call);
    pingers[is_apart(call)].watches -= call->multiplexed;
    call->multiplexed = false;
    if (waiting[0])
        timer_set(&dispatcher, 0);
}

static void free_call(struct api_call *call)
{
    jv_free(call->texts);
    jv_free(call->credentials);
    buffer_free(&call->body);
    buffer_free(&call->answer);
    free(call);
}

static void conclude(struct api_call *call, const struct api_reply *reply)
{
    if (call->request.on_done)
        call->request.on_done(reply, call->request.data);
    free_call(call);
}

static bool has_begun(const struct api_call *call)
{
    return call->status >= 200 && call->status < 300;
}

static void conclude_unanswered(struct api_call *call, const char *cause, bool fell_silent)
{
    counters_add("api_unanswered_total", 1);
    conclude(call, &(struct api_reply){
                       .status = API_NO_ANSWER, .cause = cause, .began = has_begun(call), .fell_silent = fell_silent});
}

/* A refusal may repeat what was sent, and its cause goes on to logs, statuses and Events. */
static jv cause_of(const struct api_call *call)
{
    const char *text = call->answer.bytes ? call->answer.bytes : "";
    scoped jv status = json_parse(text, call->answer.length);
    scoped jv sent = json_value((struct span){call->body.bytes, call->body.length});
    scoped jv known = jv_null();
    redact_learn(&known, sent);
    if (*text_at(status, "message"))
        return redact_message(text_at(status, "message"), known);
    scoped jv redacted = redact_message(text, known);
    text = text_of(redacted);
    int length = (int)fmin((double)strcspn(text, "\r\n"), CAUSE_MOST_BYTES);
    return jv_string_fmt("HTTP %d%s%.*s", call->status, length ? ": " : "", length, text);
}

static void on_finished(void *owner, CURLcode result)
{
    struct api_call *call = owner;
    curl_off_t retry_after = 0;
    curl_easy_getinfo(call->handle, CURLINFO_RETRY_AFTER, &retry_after);
    end_transfer(call);
    if (result != CURLE_OK) {
        conclude_unanswered(call, *call->transport_error ? call->transport_error : curl_easy_strerror(result), false);
        return;
    }
    if (is_ping(call)) { /* Any answer will do, even a refusal. */
        free_call(call);
        return;
    }
    if (call->status == 401 && !call->renewed && credentials_renew(call->credentials)) {
        call->renewed = true;
        buffer_free(&call->answer);
        enqueue(call);
        return;
    }
    scoped jv cause = has_begun(call) ? jv_null() : cause_of(call);
    if (!has_begun(call))
        counters_add(call->status == 429 ? "api_throttled_total" : "api_refusals_total", 1);
    conclude(call, &(struct api_reply){.status = call->status,
                                       .body = {call->answer.bytes, call->answer.length},
                                       .cause = text_of(cause),
                                       .retry_after = (double)retry_after,
                                       .began = has_begun(call)});
}

static double timeout_of(const struct api_call *call)
{
    return call->request.timeout > 0 ? call->request.timeout : ANSWER_SECONDS;
}

/* When a request that has its answer's head is given up, unless more of the answer comes first. */
static double due_at(const struct api_call *call)
{
    double end = call->sent_at + timeout_of(call);
    return call->request.silence > 0 && !call->multiplexed ? fmin(end, call->heard_at + call->request.silence) : end;
}

/* Gives up a request that is overdue. A connection can die without notice, so one that has also been silent for a while
 * is broken off. */
static void on_deadline(void *data)
{
    struct api_call *call = data;
    if (call->status && due_at(call) > steady_now()) {
        timer_set(&call->deadline, due_at(call) - steady_now());
        return;
    }
    for (int apart = 0; apart < 2; apart++) {
        if (heard_at[apart] < fmax(call->sent_at, steady_now() - ANSWER_SECONDS))
            transport_hang_up(apart);
    }
    end_transfer(call);
    scoped jv cause = jv_string_fmt("no answer within %.0f s", steady_now() - call->sent_at);
    conclude_unanswered(call, text_of(cause), call->status && steady_now() < call->sent_at + timeout_of(call));
}

/* Pings a connection on which watches are open and nothing has been heard for a while. If the ping gets no answer,
 * on_deadline breaks the connection, and the watches resume on a new one.
 *
 * libcurl 7.88 cannot send HTTP/2's PING on a connection that a multi handle owns. `OPTIONS *` is HTTP's own request
 * that does nothing. Go's HTTP server answers it by itself, so it is neither authenticated, queued nor audited. */
static void ping_if_quiet(void *data)
{
    struct pinger *pinger = data;
    bool apart = pinger == &pingers[1];
    double wait = heard_at[apart] + PING_AFTER_SECONDS - steady_now();
    if (!pinger->watches)
        return;
    timer_set(&pinger->timer, wait > 0 ? wait : PING_AFTER_SECONDS);
    if (wait <= 0)
        api_send(&(struct api_request){.method = "OPTIONS",
                                       .path = "*",
                                       .timeout = PING_ANSWER_SECONDS,
                                       .lane = apart ? API_BUSY_WATCH : API_WATCH});
}

static void enable_pings(struct api_call *call)
{
    struct pinger *pinger = &pingers[is_apart(call)];
    if (call->multiplexed)
        return;
    call->multiplexed = true;
    pinger->watches++;
    value_replace(&pinger->credentials, jv_copy(call->credentials));
    if (!pinger->timer.armed)
        timer_set(&pinger->timer, PING_AFTER_SECONDS);
}

static void note_heard(struct api_call *call)
{
    heard_at[is_apart(call)] = call->heard_at = steady_now();
    transport_heard(is_apart(call));
}

static size_t on_header(char *line, size_t one, size_t length, void *data)
{
    (void)one;
    struct api_call *call = data;
    note_heard(call);
    if (length <= 2 && (*line == '\r' || *line == '\n')) {
        long status = 0;
        curl_easy_getinfo(call->handle, CURLINFO_RESPONSE_CODE, &status);
        call->status = (int)status;
        bool shares_connection = transport_note_version(call->handle);
        bool watch = call->request.lane >= API_WATCH && !is_ping(call);
        if (watch)
            set_awaited(call, !has_begun(call));
        /* With HTTP/1.1 each watch has a connection to itself, and a ping would test another one. */
        if (watch && shares_connection)
            enable_pings(call);
        timer_set(&call->deadline, due_at(call) - steady_now());
    }
    return length;
}

static size_t on_body(char *bytes, size_t one, size_t length, void *data)
{
    (void)one;
    struct api_call *call = data;
    note_heard(call);
    if (has_begun(call) && call->request.on_data)
        return call->request.on_data(bytes, length, call->request.data) ? length : 0;
    if (call->answer.length + length > BODY_MOST_BYTES)
        return 0;
    buffer_add(&call->answer, bytes, length);
    return length;
}

static void begin_transfer(struct api_call *call)
{
    const struct api_request *request = &call->request;
    value_replace(&call->credentials,
                  jv_copy(is_ping(call) ? pingers[is_apart(call)].credentials : credentials_current()));
    CURL *handle = call->handle = transport_prepare(request->path, call->credentials, &call->headers);
    header_add(&call->headers, "Accept", request->accept ? request->accept : API_JSON);
    if (request->content_type) {
        header_add(&call->headers, "Content-Type", request->content_type);
        header_add(&call->headers, "Expect", "");
        curl_easy_setopt(handle, CURLOPT_POSTFIELDSIZE, (long)call->body.length);
        curl_easy_setopt(handle, CURLOPT_POSTFIELDS, call->body.bytes);
        curl_easy_setopt(handle, CURLOPT_UPLOAD_BUFFERSIZE, 16384L);
    }
    if (request->lane == API_WATCH) /* There are dozens of these, and they are mostly silent. */
        curl_easy_setopt(handle, CURLOPT_BUFFERSIZE, 2048L);
    curl_easy_setopt(handle, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(handle, CURLOPT_HTTPHEADER, call->headers);
    curl_easy_setopt(handle, CURLOPT_PRIVATE, call);
    curl_easy_setopt(handle, CURLOPT_ERRORBUFFER, call->transport_error);
    curl_easy_setopt(handle, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(handle, CURLOPT_HEADERDATA, call);
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, call);
    call->status = 0;
    call->sent_at = steady_now();
    bool watch = request->lane >= API_WATCH;
    timer_set(&call->deadline, request->on_data ? fmin(ANSWER_SECONDS, timeout_of(call)) : timeout_of(call));
    in_flight += is_ordinary(call);
    set_awaited(call, true);
    bool read = same_text(request->method, "GET");
    const char *counter = watch ? "api_watches_total" : read ? "api_reads_total" : "api_writes_total";
    counters_add(is_ping(call) ? "api_pings_total" : counter, 1);
    transport_start(handle, is_apart(call));
}

/* Takes the request from its queue and sends it. Returns false if it was ended without being sent. */
static bool send_if_allowed(struct api_call *call)
{
    dequeue(call);
    if (!is_ping(call))
        /* A credential plugin may take a while, so it runs first. What `allowed` says must be fresh. */
        credentials_current();
    if (call->request.allowed && !call->request.allowed(call->request.data)) {
        conclude(call, &(struct api_reply){.status = API_NOT_SENT, .cause = "not sent"});
        return false;
    }
    if (redact_has_mark((struct span){call->body.bytes, call->body.length})) {
        conclude(call, &(struct api_reply){.status = 422,
                                           .cause = "not sent, as it holds the mark that stands for a password in a "
                                                    "recording; put the real value in the place of REDACTED-..."});
        return false;
    }
    begin_transfer(call);
    return true;
}

static void dispatch(void *unused)
{
    (void)unused;
    double rate = option_number("kube-api-qps");
    double burst = fmax(option_number("kube-api-burst"), 1);
    tokens = rate > 0 && tokens_at > 0 ? fmin(burst, tokens + (steady_now() - tokens_at) * rate) : burst;
    tokens_at = steady_now();
    while (waiting[1])
        send_if_allowed(waiting[1]);
    while (waiting[0] && in_flight < IN_FLIGHT_MOST && tokens >= 1) {
        if (send_if_allowed(waiting[0]) && rate > 0)
            tokens--;
    }
    if (waiting[0] && tokens < 1)
        timer_set(&dispatcher, (1 - tokens) / rate);
    transport_flush();
}

static const char *keep_text(struct api_call *call, const char *text)
{
    if (!text)
        return NULL;
    push(&call->texts, jv_string(text));
    return text_of(peek_item(call->texts, size_of(call->texts) - 1));
}

struct api_call *api_send(const struct api_request *request)
{
    struct api_call *call = allocate(sizeof *call);
    call->request = *request;
    call->texts = jv_array();
    call->credentials = jv_null();
    call->deadline = (struct timer){.fire = on_deadline, .data = call};
    call->request.method = keep_text(call, request->method);
    call->request.path = keep_text(call, request->path);
    call->request.content_type = keep_text(call, request->content_type);
    call->request.accept = keep_text(call, request->accept);
    if (request->content_type)
        json_write(&call->body, request->body);
    enqueue(call);
    return call;
}

void api_cancel(struct api_call *call)
{
    if (call->handle)
        end_transfer(call);
    else
        dequeue(call);
    free_call(call);
}

jv api_open(void)
{
    if (is_object(access))
        return jv_null();
    scoped jv found = access_find();
    scoped jv result = failed(found) ? jv_copy(found) : transport_open(found, on_finished);
    if (!failed(result))
        result = credentials_open(found);
    if (!failed(result))
        access = value_take(&found);
    return value_take(&result);
}

const char *api_namespace(void)
{
    return text_at(access, "namespace");
}

const char *api_server(void)
{
    return transport_server();
}

void api_batch_busy_watches(double seconds)
{
    transport_batch_apart(seconds);
}

bool api_has_answered(void)
{
    return heard_at[0] > 0;
}

struct blocking_call {
    bool answered;
    struct api_answer answer;
};

static void on_answer(const struct api_reply *reply, void *data)
{
    struct blocking_call *blocking = data;
    blocking->answered = true;
    blocking->answer = (struct api_answer){reply->status, reply->retry_after, jv_null()};
    if (!api_ok(reply))
        blocking->answer.value = fail("%s", reply->cause);
    else if (reply->body.length)
        blocking->answer.value = json_parse(reply->body.at, reply->body.length);
}

struct api_answer api_await(const char *method, const char *path, const char *content_type, jv body)
{
    struct blocking_call blocking = {0};
    api_send(&(struct api_request){.method = method,
                                   .path = path,
                                   .content_type = content_type,
                                   .body = body,
                                   .on_done = on_answer,
                                   .data = &blocking});
    while (!blocking.answered)
        loop_turn();
    return blocking.answer;
}

jv api_ask(const char *method, const char *path, const char *content_type, jv body, int *status)
{
    struct api_answer answer = api_await(method, path, content_type, body);
    if (status)
        *status = answer.status;
    return answer.value;
}
