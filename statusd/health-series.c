#include "statusd/health-series.h"

#include "common/stage/table.h"
#include "statusd/series.h"

static const struct {
    const char *name, *field, *help;
} OF_POLICY[] = {
    {"rigger_repair_breaker_open", "breakerOpen", "1 if so many nodes are unhealthy that the policy starts no repair."},
    {"rigger_repair_unhealthy_nodes", "unhealthy", "The nodes that count towards the policy's breaker."},
    {"rigger_repair_max_unhealthy_nodes", "maxUnhealthy", "With more unhealthy nodes than this, the breaker opens."},
};

static void describe(void)
{
    series_describe("rigger_signals", "Nodes by signal, and by the action that it calls for.");
    series_describe("rigger_node_signal", "1 for each signal of a fault on a node.");
    series_describe("rigger_node_monitor_down", "1 for each condition whose monitor cannot tell how the node is.");
    series_describe("rigger_repairs", "Nodes that a policy repairs or is to repair, by state and action.");
    series_describe("rigger_node_repair", "1 for each node that a policy repairs or is to repair.");
    for (size_t i = 0; i < sizeof OF_POLICY / sizeof *OF_POLICY; i++)
        series_describe(OF_POLICY[i].name, OF_POLICY[i].help);
}

static jv with_node(jv labels, const char *node)
{
    return jv_object_set(jv_copy(labels), jv_string("node"), jv_string(node));
}

static void count_node(const char *node)
{
    scoped jv row = table_get(table("health"), node);
    scoped jv samples = jv_array();
    each_item (signal, peek(row, "signals")) {
        scoped jv labels = object_of("family", copy_at(signal, "family"), "signal", copy_at(signal, "name"), "action",
                                     copy_at(signal, "action"));
        series_push(&samples, "rigger_signals", jv_copy(labels), 1);
        if (!same_text(text_at(signal, "action"), "Note"))
            series_push(&samples, "rigger_node_signal", with_node(labels, node), 1);
        drop(&labels, "action");
        if (true_at(signal, "monitor"))
            series_push(&samples, "rigger_node_monitor_down", with_node(labels, node), 1);
    }
    jv repair = peek(row, "repair");
    if (*text_at(repair, "policy")) {
        scoped jv labels = object_of("policy", jv_string(text_at(repair, "policy")), "state", copy_at(repair, "state"),
                                     "action", copy_at(repair, "action"));
        series_push(&samples, "rigger_repairs", jv_copy(labels), 1);
        series_push(&samples, "rigger_node_repair", with_node(labels, node), 1);
    }
    scoped jv source = jv_string_fmt("health %s", node);
    series_set(text_of(source), samples);
}

static void count_policy(const char *key)
{
    scoped jv repair = json_at(json_field(table_text(table("maintenance"), key), "status"), "repair");
    scoped jv samples = jv_array();
    const char *slash = strchr(key, '/');
    for (size_t i = 0; is_object(repair) && i < sizeof OF_POLICY / sizeof *OF_POLICY; i++) {
        jv value = peek(repair, OF_POLICY[i].field);
        series_push(&samples, OF_POLICY[i].name, object_of("policy", jv_string(slash ? slash + 1 : key)),
                    is_true(value) ? 1 : number_of(value));
    }
    scoped jv source = jv_string_fmt("repair %s", key);
    series_set(text_of(source), samples);
}

void health_series_on_commit(void)
{
    if (table("family")->changes.count)
        describe();
    each_change (it, table("health"))
        count_node(it->key);
    each_change (it, table("maintenance"))
        count_policy(it->key);
}
