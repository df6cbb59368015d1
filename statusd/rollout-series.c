#include "statusd/rollout-series.h"

#include "common/format/placement.h"
#include "common/stage/object.h"
#include "common/stage/table.h"
#include "statusd/series.h"

static void describe(void)
{
    series_describe("rigger_policy_valid", "1 if a MaintenancePolicy has no fault. An invalid one holds its nodes.");
    series_describe("rigger_policy_next_window_timestamp_seconds", "When a policy's next window opens.");
    series_describe("rigger_rollout_phase", "1 for the phase that a driver's rollout under a policy is in.");
    series_describe("rigger_rollout_waits", "1 for what a rollout waits for, such as a window, soak or approval.");
    series_describe("rigger_rollout_nodes", "The nodes of a rollout, by state.");
    series_describe("rigger_rollout_stage_nodes", "The nodes of each listed stage, and those of them that are done.");
    series_describe("rigger_rollout_pool_nodes", "The nodes of each DaemonSet that runs a rollout's driver.");
}

static jv with_label(jv labels, const char *name, const char *value)
{
    return jv_object_set(jv_copy(labels), jv_string(name), jv_string(value));
}

/* A candidate DaemonSet counts for the pool of the proven one beside it, so the two differ only in their version. */
static void add_pools(jv *samples, jv rollout, jv labels)
{
    scoped jv outcome = table_get(table("outcome"), text_at(rollout, "resource"));
    each_field (key, written, peek(outcome, "workloads")) {
        scoped jv row = table_get(table("object"), text_of(key));
        const char *proven_name = text_at(row, "metadata", "annotations", CANDIDATE_OF_ANNOTATION);
        bool is_proven = has_text(peek(outcome, "proven"), text_of(key));
        if (!*proven_name && !is_proven && !*text_at(row, "metadata", "annotations", PLACED_ANNOTATION))
            continue;
        scoped jv pool = with_label(labels, "pool", *proven_name ? proven_name : text_at(row, "metadata", "name"));
        if (is_proven)
            put(&pool, copy_at(rollout, "provenVersion"), "version");
        series_push(samples, "rigger_rollout_pool_nodes", with_label(pool, "state", "desired"),
                    number_at(row, "status", "desiredNumberScheduled"));
        series_push(samples, "rigger_rollout_pool_nodes", with_label(pool, "state", "ready"),
                    number_at(row, "status", "numberReady"));
        series_push(samples, "rigger_rollout_pool_nodes", with_label(pool, "state", "updated"),
                    number_at(row, "status", "updatedNumberScheduled"));
    }
}

static void add_rollout(jv *samples, jv rollout, jv of_policy)
{
    static const char *const STATES[][2] = {
        {"done", "done"}, {"pending", "pending"}, {"in_progress", "inProgress"}, {"failed", "failed"}};
    scoped jv labels = with_label(of_policy, "resource", text_at(rollout, "resource"));
    put(&labels, copy_at(rollout, "version"), "version");
    put(&labels, copy_at(rollout, "stage"), "stage");
    series_push(samples, "rigger_rollout_phase", with_label(labels, "phase", text_at(rollout, "phase")), 1);
    if (*text_at(rollout, "waits", "for"))
        series_push(samples, "rigger_rollout_waits", with_label(labels, "for", text_at(rollout, "waits", "for")), 1);
    for (size_t i = 0; i < sizeof STATES / sizeof *STATES; i++)
        series_push(samples, "rigger_rollout_nodes", with_label(labels, "state", STATES[i][0]),
                    number_at(rollout, STATES[i][1]));
    each_item (stage, peek(rollout, "stages")) {
        scoped jv own = with_label(labels, "stage", text_at(stage, "name"));
        series_push(samples, "rigger_rollout_stage_nodes", with_label(own, "state", "total"),
                    number_at(stage, "nodes"));
        series_push(samples, "rigger_rollout_stage_nodes", with_label(own, "state", "done"), number_at(stage, "done"));
    }
    add_pools(samples, rollout, labels);
}

static void count_policy(const char *key)
{
    scoped jv row = table_get(table("maintenance"), key);
    scoped jv parts = key_parts(key);
    scoped jv labels = object_of("policy", copy_at(parts, "name"));
    scoped jv samples = jv_array();
    if (is_object(row))
        series_push(&samples, "rigger_policy_valid", jv_copy(labels), size_of(peek(row, "faults")) == 0);
    if (*text_at(row, "status", "nextWindow"))
        series_push(&samples, "rigger_policy_next_window_timestamp_seconds", jv_copy(labels),
                    unix_time(text_at(row, "status", "nextWindow")));
    each_item (rollout, peek(row, "status", "rollouts"))
        add_rollout(&samples, rollout, labels);
    scoped jv source = jv_string_fmt("rollouts %s", key);
    series_set(text_of(source), samples);
}

static bool pools_changed(void)
{
    each_change (it, table("object")) {
        if (starts_with(it->key, "DaemonSet/"))
            return true;
    }
    return table("outcome")->changes.count > 0;
}

void rollout_series_on_commit(void)
{
    if (table("family")->changes.count)
        describe();
    each_change (it, table("maintenance"))
        count_policy(it->key);
    if (table("maintenance")->rows.count && pools_changed()) {
        each_row (it, table("maintenance"))
            count_policy(it->key);
    }
}
