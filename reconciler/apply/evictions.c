#include "reconciler/apply/evictions.h"

#include <math.h>
#include <stdlib.h>

#include "common/api/api.h"
#include "common/base/loop.h"
#include "common/program/log.h"
#include "common/stage/object.h"
#include "common/stage/stage.h"
#include "reconciler/apply/budgets.h"
#include "reconciler/apply/due-nodes.h"
#include "reconciler/apply/requests.h"

enum { HTTP_NOT_FOUND = 404, HTTP_CONFLICT = 409, HTTP_TOO_MANY = 429 };
static const double FIRST_PAUSE = 0.5, LONGEST_PAUSE = 5, LONGEST_RETRY_AFTER = 60;

/* What is remembered of a node from one round to the next. */
struct node_record {
    const char *node;
    jv accepted; /* the UIDs of the pods that the server has agreed to evict */
    jv refusal;
    int failures;
    struct timer pause;
};

enum phase { DRY_RUNS, BUDGETS, EVICTIONS };

static struct map records, queue;

/* The round that is under way. */
static struct {
    struct node_record *record; /* NULL between rounds */
    enum phase phase;
    jv family, all, now; /* all pods that must be able to go, and those of them that go in this round */
    jv refusal;
    bool by_budget; /* the server has refused an eviction for a disruption budget */
    bool aborted;   /* The round failed for a reason other than a refusal, such as a step that has changed. */
    int unanswered;
    double retry_after;
} this_round;

static jv not_yet_evicted(const struct node_record *record, jv pods)
{
    jv rest = jv_array();
    each_item (pod, pods)
        if (*text_at(pod, "uid") && !(record && has_text(record->accepted, text_at(pod, "uid"))))
            push(&rest, jv_copy(pod));
    return rest;
}

bool evictions_due(const char *node, jv step)
{
    const struct node_record *record = map_get(&records, node);
    scoped jv pods = not_yet_evicted(record, peek(step, "evict"));
    return size_of(pods) && !map_find(&queue, node) &&
           !(record && (record == this_round.record || record->pause.armed));
}

void evictions_request(const char *node)
{
    map_add(&queue, node);
}

void evictions_follow(const char *node, jv step)
{
    struct node_record *record = map_get(&records, node);
    if (size_of(peek(step, "evict")))
        return;
    map_remove(&queue, node);
    /* The step that notes a refusal names no pod, but the pause before the next round must outlast it. */
    if (!record || record == this_round.record || record->pause.armed)
        return;
    jv_free(record->accepted);
    jv_free(record->refusal);
    free(map_remove(&records, node));
}

jv evictions_refusal(const char *node)
{
    const struct node_record *record = map_get(&records, node);
    return record ? jv_copy(record->refusal) : jv_null();
}

static void end_pause(void *data)
{
    steps_wake(((struct node_record *)data)->node);
}

static void end_round(void)
{
    struct node_record *record = this_round.record;
    if (is_object(this_round.refusal) && !same(this_round.refusal, record->refusal))
        log_line("node %s: cannot evict pod %s (it is tried again)", record->node, text_at(this_round.refusal, "text"));
    if (is_object(this_round.refusal) || this_round.aborted)
        timer_set(&record->pause, fmax(fmin(this_round.retry_after, LONGEST_RETRY_AFTER),
                                       backoff(++record->failures, FIRST_PAUSE, LONGEST_PAUSE)));
    value_replace(&record->refusal, value_take(&this_round.refusal));
    jv_free(this_round.family);
    jv_free(this_round.all);
    jv_free(this_round.now);
    this_round.record = NULL;
    steps_wake(record->node);
}

static void begin_phase(enum phase phase);

static void count_answer(void) // NOLINT(misc-no-recursion): no phase comes a third time
{
    if (--this_round.unanswered)
        return;
    bool refused = is_object(this_round.refusal);
    /* The refusal names the budget only in prose, so the budgets are read to find it. */
    if (this_round.phase != BUDGETS && this_round.by_budget)
        begin_phase(BUDGETS);
    else if (refused || this_round.aborted || this_round.phase == EVICTIONS)
        end_round();
    else
        begin_phase(this_round.phase == DRY_RUNS ? BUDGETS : EVICTIONS);
}

/* The cause of a refusal by a disruption budget is in the Status's details. Of several refusals, the one that sorts
 * first is kept, so that the message is stable. */
static void note_refusal(jv pod, const struct api_reply *reply)
{
    scoped jv status = json_value(reply->body);
    jv cause = eviction_cause(status);
    const char *detail = text_at(cause, "message");
    this_round.by_budget |= same_text(text_at(cause, "reason"), "DisruptionBudget");
    scoped jv refusal = jv_string_fmt("%s/%s: %.300s", text_at(pod, "namespace"), text_at(pod, "name"),
                                      *detail ? detail : reply->cause);
    if (reply->status != HTTP_TOO_MANY)
        stage_refuse();
    if (is_null(this_round.refusal) || strcmp(text_of(refusal), text_at(this_round.refusal, "text")) < 0)
        put(&this_round.refusal, value_take(&refusal), "text");
    this_round.retry_after = fmax(this_round.retry_after, reply->retry_after);
}

static void on_evicted(const struct api_reply *reply, void *data)
{
    jv *pod = data;
    if (api_ok(reply) || reply->status == HTTP_NOT_FOUND) {
        if (this_round.phase == EVICTIONS)
            push(&this_round.record->accepted, copy_at(*pod, "uid"));
    } else if (reply->status == API_NOT_SENT || reply->status == HTTP_CONFLICT) {
        /* After a conflict the name is most likely another pod's, as the next step will show. */
        this_round.aborted = true;
    } else {
        note_refusal(*pod, reply);
    }
    jv_free(*pod);
    free(pod);
    count_answer();
}

static bool step_names(jv pods, jv pod)
{
    each_item (other, pods)
        if (same(peek(other, "uid"), peek(pod, "uid")))
            return true;
    return false;
}

static bool still_wanted(void *data)
{
    scoped jv pods = json_at(table_text(table("step"), this_round.record->node), "evict");
    return family_may_write(text_of(this_round.family)) &&
           (this_round.phase != EVICTIONS || step_names(pods, *(jv *)data));
}

static jv *copy_to_heap(jv pod)
{
    jv *copy = allocate(sizeof *copy);
    *copy = jv_copy(pod);
    return copy;
}

static void send_eviction(jv pod)
{
    bool deletes = true_at(pod, "deletes");
    const char *namespace_name = text_at(pod, "namespace"), *name = text_at(pod, "name");
    scoped jv path =
        deletes ? api_namespaced_path("v1", "pods", namespace_name, name) : eviction_path(namespace_name, name);
    scoped jv url = jv_string_fmt("%s%s", text_of(path), this_round.phase == DRY_RUNS ? "?dryRun=All" : "");
    scoped jv body = eviction_of(pod);
    if (deletes) {
        value_replace(&body, copy_at(body, "deleteOptions"));
        /* The API server reads a deletion's options from its body alone, if it has one. */
        if (this_round.phase == DRY_RUNS)
            put(&body, JV_ARRAY(jv_string("All")), "dryRun");
    }
    this_round.unanswered++;
    api_send(&(struct api_request){.method = deletes ? "DELETE" : "POST",
                                   .path = text_of(url),
                                   .content_type = API_JSON,
                                   .body = body,
                                   .allowed = still_wanted,
                                   .on_done = on_evicted,
                                   .data = copy_to_heap(pod)});
}

static void on_budgets(const struct api_reply *reply, void *data)
{
    jv *pod = data;
    scoped jv list = api_ok(reply) ? json_value(reply->body) : jv_null();
    scoped jv refusal = budgets_refusal(peek(list, "items"), this_round.all);
    scoped jv in_namespace = jv_string_fmt("%s/", text_at(*pod, "namespace"));
    if (!api_ok(reply) && is_null(this_round.refusal))
        note_refusal(*pod, reply);
    else if (is_object(refusal) && is_null(this_round.refusal))
        this_round.refusal = value_take(&refusal);
    else if (is_object(refusal) && starts_with(text_at(this_round.refusal, "text"), text_of(in_namespace)))
        put(&this_round.refusal, copy_at(refusal, "budget"), "budget");
    jv_free(*pod);
    free(pod);
    count_answer();
}

/* Reads the budgets of each namespace with two or more of the pods. For a single pod, the dry run has given the answer
 * already, unless it was refused and the budget's name is needed. */
static void list_budgets(void)
{
    scoped jv counts = jv_object();
    each_item (pod, this_round.all) {
        const char *namespace_name = text_at(pod, "namespace");
        if (true_at(pod, "deletes"))
            continue;
        put(&counts, jv_number(number_at(counts, namespace_name) + 1), namespace_name);
        if (number_at(counts, namespace_name) != (this_round.by_budget ? 1 : 2))
            continue;
        scoped jv path = budgets_path(namespace_name);
        this_round.unanswered++;
        api_send(&(struct api_request){
            .method = "GET", .path = text_of(path), .on_done = on_budgets, .data = copy_to_heap(pod)});
    }
}

static void begin_phase(enum phase phase) // NOLINT(misc-no-recursion): no phase comes a third time
{
    this_round.phase = phase;
    this_round.unanswered = 1; /* This function counts as one answer, so that a phase with no request ends too. */
    if (phase == BUDGETS)
        list_budgets();
    else
        each_item (pod, phase == DRY_RUNS ? this_round.all : this_round.now)
            send_eviction(pod);
    count_answer();
}

static void begin_round(const char *node)
{
    scoped jv step = table_get(table("step"), node);
    struct entry *entry = map_add(&records, node);
    struct node_record *record = entry->value;
    if (!record) {
        record = entry->value = allocate(sizeof *record);
        *record = (struct node_record){.node = entry->key,
                                       .accepted = jv_array(),
                                       .refusal = jv_null(),
                                       .pause = {.fire = end_pause, .data = record}};
    }
    jv all = peek(step, "checks", "evictions");
    this_round.record = record;
    this_round.family = copy_at(step, "family");
    this_round.now = not_yet_evicted(record, peek(step, "evict"));
    this_round.all = is_array(all) ? not_yet_evicted(record, all) : jv_copy(this_round.now);
    this_round.refusal = jv_null();
    this_round.aborted = this_round.by_budget = false;
    this_round.retry_after = 0;
    begin_phase(size_of(this_round.all) > 1 ? DRY_RUNS : EVICTIONS); /* One eviction is all or nothing by itself. */
}

void evictions_on_turn(void)
{
    while (!this_round.record && queue.first) {
        scoped jv node = jv_string(queue.first->key);
        map_remove(&queue, text_of(node));
        begin_round(text_of(node));
    }
}

bool evictions_busy(void)
{
    return this_round.record || queue.count;
}
