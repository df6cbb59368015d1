/* A change to the resource itself is reported at once. Pods and DaemonSets change in bursts, so on the bus they run a
 * resource's rule five times a second at most.
 *
 * In a large fleet a burst lasts for minutes, during which the status only counts pods. So the time between two
 * reports grows with the fleet. That never holds for a resource that was last called ready, as it may be so no more. */
#include "statusd/report.h"

#include "common/base/fingerprint.h"
#include "common/base/loop.h"
#include "common/format/redact.h"
#include "common/program/counters.h"
#include "common/program/data.h"
#include "common/program/log.h"
#include "common/rules/rule.h"
#include "common/stage/object.h"
#include "common/stage/stage.h"
#include "statusd/events.h"
#include "statusd/gauges.h"
#include "statusd/input.h"
#include "statusd/writer.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

#ifndef BURST_SECONDS /* `make test-lag` sets a longer one. */
#define BURST_SECONDS 0.2
#endif
#define LONG_BURST_SECONDS_A_POD 0.002
#define LONG_BURST_SECONDS_MOST 10.0
#define QUIET_SHARE 0.25 /* A burst counts as over once nothing has changed for this share of that time. */

struct report {
    const char *key;
    uint64_t input_hash, error_hash;
    uint64_t intent_hash; /* This is of the resource without its status, as the rule last saw it. */
    double ran;
    bool unready;  /* The condition Ready of its last status is False. */
    bool withheld; /* Its last result was not published, as it waits for Events. */
    struct timer later;
};

static struct map reports; /* This maps a resource's key to its struct report. */
static struct map due;     /* During a commit, this has the keys of the resources to report on. */

/* The result is null also for a family that has no status rules. */
static jv run_rule(jv input)
{
    scoped jv module = jv_string_fmt("statusd/rules/%s", text_at(input, "verdict", "family"));
    scoped jv file = jv_string_fmt("%s.jq", text_of(module));
    scoped jv result = rule_call(text_of(module), "report", "report", input);
    if (failed(result)) {
        scoped jv path = data_find(text_of(file));
        return failed(path) ? jv_null() : value_take(&result);
    }
    if (!is_null(result) &&
        (!is_object(result) || !(is_null(peek(result, "status")) || is_object(peek(result, "status")))))
        return fail("%s: report must give an object, with an object as its status", text_of(file));
    return value_take(&result);
}

static void complain(struct report *report, jv error)
{
    scoped jv message = value_message(error);
    counters_add("status_rule_errors_total", 1);
    stage_refuse();
    if (fingerprint_value(message) != report->error_hash)
        log_line("%s: %s (its status stays as it is)", report->key, text_of(message));
    report->error_hash = fingerprint_value(message);
}

static bool says_not_ready(jv status)
{
    each_item (condition, peek(status, "conditions")) {
        if (same_text(text_at(condition, "type"), "Ready"))
            return same_text(text_at(condition, "status"), "False");
    }
    return false;
}

static uint64_t intent_hash_of(jv resource)
{
    scoped jv intent = object_intent(resource);
    return fingerprint_value(intent);
}

static void publish(struct report *report, jv input, jv result)
{
    const char *key = report->key;
    jv fields = peek(result, "status");
    scoped jv status = is_null(fields) ? jv_null() : merge_patch(peek(input, "resource", "status"), fields);
    report->unready = says_not_ready(status);
    report->intent_hash = intent_hash_of(peek(input, "resource"));
    table_put(table("report"), key, status);
    gauges_set(key, peek(result, "metrics"));
    if (!option_on("dry-run") && !true_at(input, "resource", "metadata", "uidMadeUp"))
        writer_want(key, text_at(input, "verdict", "family"), peek(input, "resource"), status, peek(result, "events"));
}

static void evaluate(void *data)
{
    struct report *report = data;
    timer_cancel(&report->later);
    scoped jv input = input_gather(report->key);
    uint64_t hash = fingerprint_value(input);
    if (hash == report->input_hash && !report->withheld)
        return;
    report->input_hash = hash;
    report->unready = false;
    writer_suspend(report->key);
    if (is_null(input))
        return;

    put(&input, timestamp_of(stage_time() > 0 ? stage_time() : (double)time(NULL)), "now");
    scoped jv result = run_rule(input);
    bool is_first = report->ran == 0;
    report->ran = steady_now();
    counters_add("status_reports_total", 1);
    if (failed(result)) {
        complain(report, result);
        return;
    }
    report->error_hash = 0;
    /* A status from before a restart may quote Events. Without them it would be written twice for nothing. */
    events_want(report->key, peek(result, "explain"), is_first && is_object(peek(input, "resource", "status")));
    report->withheld = events_awaited(report->key);
    if (report->withheld)
        return;
    scoped jv known = jv_null();
    redact_learn(&known, peek(input, "resource", "spec"));
    value_replace(&result, redact_value(result, REDACT_FOR_READING, known));
    publish(report, input, result);
}

static void forget(const char *key)
{
    struct report *report = map_remove(&reports, key);
    if (report)
        timer_cancel(&report->later);
    free(report);
    input_forget(key);
    events_want(key, jv_null(), false);
    writer_forget(key);
    gauges_set(key, jv_null());
    table_put(table("report"), key, jv_null());
}

static struct report *report_of(const char *key)
{
    struct entry *entry = map_add(&reports, key);
    if (!entry->value) {
        struct report *report = allocate(sizeof *report);
        *report = (struct report){.key = entry->key, .later = {.fire = evaluate, .data = report}};
        entry->value = report;
    }
    return entry->value;
}

/* Whether all that has changed in the resource is that it has the status which was last reported. */
static bool is_echo(const struct report *report)
{
    scoped jv resource = table_get(table("object"), report->key);
    scoped jv status = table_get(table("report"), report->key);
    return same(status, peek(resource, "status")) && intent_hash_of(resource) == report->intent_hash;
}

static double seconds_to_wait(const struct report *report)
{
    double since = steady_now() - report->ran;
    double pause = fmin((double)table("pod")->rows.count * LONG_BURST_SECONDS_A_POD, LONG_BURST_SECONDS_MOST);
    return fmax(BURST_SECONDS - since, report->unready ? fmin(pause - since, pause * QUIET_SHARE) : 0);
}

static void touch(const char *key, enum change change)
{
    struct report *report = map_get(&reports, key);
    bool may_wait = report && stage_on_bus() &&
                    (change == CHANGE_IN_BURST || (change == CHANGE_OF_RESOURCE && report->unready && is_echo(report)));
    double wait = may_wait ? seconds_to_wait(report) : 0;
    if (wait > 0)
        timer_set(&report->later, wait);
    else
        map_add(&due, key);
}

void report_on_events(const char *key)
{
    struct report *report = report_of(key);
    timer_set(&report->later, report->withheld ? 0 : seconds_to_wait(report));
}

void report_on_commit(void)
{
    input_changes(touch);
    each_entry (resource, &due) {
        if (table_has(table("verdict"), resource->key))
            evaluate(report_of(resource->key));
        else
            forget(resource->key);
    }
    map_clear(&due, NULL);
    if (table("lease")->changes.count > 0 || table("family")->changes.count > 0)
        writer_resume();
}
