/* rigger-status reports on each resource. It writes the status of resources and Events, and nothing else. It reads
 * only Events from the API server. */
#include "common/api/api.h"
#include "common/stage/stage.h"
#include "family/options.h"
#include "statusd/census.h"
#include "statusd/events.h"
#include "statusd/gauges.h"
#include "statusd/gpu-series.h"
#include "statusd/health-series.h"
#include "statusd/members.h"
#include "statusd/report.h"
#include "statusd/rollout-series.h"
#include "statusd/server.h"
#include "statusd/writer.h"

static jv start(void)
{
    scoped jv error = option_on("dry-run") ? jv_null() : api_open();
    if (failed(error) || !stage_on_bus())
        return value_take(&error);
    if (!option_on("dry-run"))
        events_start(report_on_events);
    return server_start();
}

static void on_commit(void)
{
    bool synced = true;
    each_row (family, table("family")) {
        gauges_describe(family->key);
        /* A companion that cannot be read holds only upgrades, which must not take the webhooks out of service. */
        struct span row = table_text(table("family"), family->key);
        synced &= span_is(json_field(row, "synced"), "true") || json_field(row, "hosts").at;
    }
    members_on_commit();
    census_on_commit();
    if (stage_on_bus()) {
        gpu_series_on_commit();
        health_series_on_commit();
        rollout_series_on_commit();
    }
    report_on_commit();
    server_set_synced(synced);
}

int main(int argc, char **argv)
{
    static const struct stage status = {
        .usage = {.name = "status",
                  .declared = &family_options,
                  .about = "Writes the status and Events of each resource. On the bus it also serves /metrics,\n"
                           "/healthz and /readyz.",
                  .examples = "  rigger watch --once | rigger validate | rigger render | rigger apply | rigger status\n"
                              "  rigger status --dry-run <recording | jq 'select(.table == \"report\")'",
                  .shown = "dry-run kubeconfig context bus metrics-bind-address health-probe-bind-address family-dir"},
        .after = "apply",
        .reads = {"family", "synced", "lease", "object", "revision", "verdict", "rollout", "maintenance", "outcome",
                  "class", "health"},
        .reads_transient = {"pod", "node", "placement"},
        .writes = {"report"},
        .on_start = start,
        .on_commit = on_commit,
        .on_turn = writer_on_turn,
        .busy = writer_busy,
    };
    return stage_main(&status, argc, argv);
}
