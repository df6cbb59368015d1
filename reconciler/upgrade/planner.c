#include "reconciler/upgrade/planner.h"

#include "reconciler/nodes/campaign.h"
#include "reconciler/nodes/maintenance.h"
#include "reconciler/switch/switch.h"
#include "reconciler/upgrade/health-rows.h"
#include "reconciler/upgrade/pods.h"
#include "reconciler/upgrade/rendered.h"
#include "reconciler/upgrade/replace.h"

static const struct strategy *const STRATEGIES[] = {&replace_pod, &switch_label, NULL};

void planner_read(double now)
{
    maintenance_read(STRATEGIES, now);
    scoped jv changed = daemonsets_update();
    rendered_update(changed);
    pods_update();
    campaigns_update();
}

void planner_update(double now)
{
    planner_read(now);
    maintenance_count(now);
    maintenance_publish(now);
    rendered_publish();
    health_rows_update();
    fleet_settle();
}

void planner_forget(void)
{
    pods_forget();
    daemonsets_forget();
    rendered_forget();
    maintenance_forget();
}
