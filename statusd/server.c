/* The handlers run on the server's threads, so they answer while this stage's own loop is stuck, and say so. */
#include "statusd/server.h"

#include "common/http/http.h"
#include "common/program/options.h"
#include "statusd/gauges.h"
#include "statusd/series.h"
#include "statusd/stages.h"

#include <stdatomic.h>
#include <string.h>

static const char *bus_folder;
static atomic_bool has_synced;

void server_set_synced(bool synced)
{
    has_synced = synced;
}

static void add_sample(jv *samples, const char *name, const char *stage, jv value)
{
    if (metric_name_is_valid(name) && is_number(value))
        put(samples, jv_copy(value), name, stage);
}

static void write_counters(struct buffer *out)
{
    scoped jv samples = jv_object(); /* name to stage to value */
    scoped jv answers = stages_ask(bus_folder);
    for (int i = 0; i < STAGE_COUNT; i++) {
        jv counters = peek(answers, STAGE_NAMES[i]);
        scoped jv up = jv_number(is_object(counters));
        add_sample(&samples, "stage_up", STAGE_NAMES[i], up);
        each_field (name, value, counters)
            add_sample(&samples, text_of(name), STAGE_NAMES[i], value);
    }
    scoped jv names = sorted_keys(samples);
    each_item (name, names) {
        scoped jv full = jv_string_fmt("rigger_%s", text_of(name));
        bool counter = same_text(strrchr(text_of(name), '_'), "_total");
        metric_header(out, text_of(full), counter ? "counter" : "gauge", "By stage; see rigger's monitoring manual.");
        each_field (stage, value, peek(samples, text_of(name)))
            buffer_printf(out, "%s{stage=\"%s\"} %.15g\n", text_of(full), text_of(stage), number_of(value));
    }
}

static void write_metrics(struct http_response *response)
{
    struct buffer *out = &response->body;
    response->type = "text/plain; version=0.0.4; charset=utf-8";
    gauges_write(out);
    series_write(out);
    metric_header(out, "rigger_build_info", "gauge", "The version of rigger, as a label.");
    buffer_add_text(out, "rigger_build_info{version=\"" RIGGER_VERSION "\"} 1\n");
    metric_header(out, "rigger_synced", "gauge", "1 if every family has listed all that it watches.");
    buffer_printf(out, "rigger_synced %d\n", has_synced ? 1 : 0);
    write_counters(out);
}

static void write_health(struct http_response *response, bool readiness)
{
    scoped jv answers = stages_ask(bus_folder);
    for (int i = 0; i < STAGE_COUNT; i++) {
        if (!is_object(peek(answers, STAGE_NAMES[i])))
            buffer_printf(&response->body, "%s does not answer\n", STAGE_NAMES[i]);
    }
    if (readiness && !has_synced)
        buffer_add_text(&response->body, "the cluster is not listed yet; see the log of watch\n");
    if (response->body.length > 0)
        response->status = 503;
    else
        buffer_add_text(&response->body, "ok\n");
}

static void handle(const struct http_request *request, struct http_response *response)
{
    if (same_text(request->path, "/metrics")) {
        write_metrics(response);
    } else if (same_text(request->path, "/healthz") || same_text(request->path, "/readyz")) {
        write_health(response, same_text(request->path, "/readyz"));
    } else {
        response->status = 404;
        buffer_add_text(&response->body, "try /metrics, /healthz or /readyz\n");
    }
}

static jv listen_on(const char *flag)
{
    const char *address = option_text(flag);
    if (!*address || same_text(address, "0"))
        return jv_null();
    scoped jv port = http_serve(&(struct http_service){.address = address, .on_thread = true, .handle = handle});
    scoped jv context = jv_string_fmt("--%s", flag);
    return failed(port) ? value_error(text_of(context), port) : jv_null();
}

jv server_start(void)
{
    bus_folder = copy_text(option_text("bus"));
    scoped jv error = listen_on("metrics-bind-address");
    if (failed(error) || same(option("metrics-bind-address"), option("health-probe-bind-address")))
        return value_take(&error);
    return listen_on("health-probe-bind-address");
}
