/* rigger-upgrade: plans driver upgrades, node by node. Pure: no credentials, network or clock. */
#include "common/stage/stage.h"
#include "family/options.h"
#include "reconciler/upgrade/forecast.h"
#include "reconciler/upgrade/planner.h"

static const struct flag flags[] = {
    {.name = "forecast",
     .kind = FLAG_SWITCH,
     .help = "after apply --dry-run: say which nodes would restart their driver, and plan no step"},
    {0},
};

static const struct usage usage = {
    .name = "upgrade",
    .declared = &family_options,
    .about = "Says what to do next to each node whose driver is to be replaced, and how far each rollout is.",
    .examples = "  rigger watch --once | rigger validate | rigger render | rigger upgrade | rigger apply",
    .flags = flags,
};

static void plan(void)
{
    planner_update(stage_time());
}

static void forecast(void)
{
    forecast_update(stage_time());
}

int main(int argc, char **argv)
{
    const struct stage upgrade = {
        .usage = usage,
        .after = "render",
        .pure = true,
        .reads = {"family", "synced", "class", "node", "placement"},
        .reads_transient = {"object", "live", "pod", "revision", "verdict", "desired"},
        .writes = {"step", "rollout", "retention", "maintenance", "health"},
        .on_commit = plan,
    };
    const struct stage foresee = {
        .usage = usage,
        .after = "apply",
        .pure = true,
        .reads = {"family", "synced", "class", "node", "placement", "change", "trial"},
        .reads_transient = {"object", "live", "pod", "revision", "verdict", "desired"},
        .writes = {"forecast", "schedule", "maintenance"},
        .on_commit = forecast,
    };
    options_parse(&usage, argc, argv);
    return stage_main(option_on("forecast") ? &foresee : &upgrade, argc, argv);
}
