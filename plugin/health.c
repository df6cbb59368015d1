#include "plugin/health.h"

#include "common/base/loop.h"
#include "plugin/levelzero.h"
#include "plugin/settings.h"
#include "plugin/verdicts.h"
#include "plugin/xpumd.h"

bool health_start(double seconds)
{
    if (!settings.asks_sidecar && !*settings.xpumd_socket)
        return true;
    struct timer patience = {0};
    timer_set(&patience, seconds);
    health_refresh();
    while (patience.armed && source_state() == SOURCE_PENDING)
        loop_turn();
    timer_cancel(&patience);
    return source_state() == SOURCE_ANSWERED;
}

void health_refresh(void)
{
    if (settings.asks_sidecar)
        levelzero_refresh();
    else if (*settings.xpumd_socket)
        xpumd_refresh();
}

void health_stop(void)
{
    levelzero_stop();
    xpumd_stop();
}
