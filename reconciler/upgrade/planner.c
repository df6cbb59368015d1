#include "reconciler/upgrade/planner.h"

#include "reconciler/nodes/campaign.h"
#include "reconciler/nodes/maintenance.h"
#include "reconciler/repair/queue.h"
#include "reconciler/repair/repairs.h"
#include "reconciler/switch/switch.h"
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
    repairs_read(now);
    maintenance_count(now);
    queue_schedule();
    maintenance_publish(now, repairs_step);
    rendered_publish();
    repairs_publish(now);
    fleet_settle();
}

void planner_forget(void)
{
    repairs_forget();
    pods_forget();
    daemonsets_forget();
    rendered_forget();
    maintenance_forget();
}
