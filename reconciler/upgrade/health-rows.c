#include "reconciler/upgrade/health-rows.h"

#include "common/stage/table.h"
#include "reconciler/health/health.h"

static struct map touched;

static void touch(const char *node)
{
    map_add(&touched, node);
}

void health_rows_update(void)
{
    health_update(touch);
    each_entry (it, &touched) {
        scoped jv node = table_get(table("node"), it->key);
        scoped jv signals = health_signals(it->key, node, jv_null());
        scoped jv row = size_of(signals) ? object_of("signals", value_take(&signals)) : jv_null();
        table_put(table("health"), it->key, row);
    }
    map_clear(&touched, NULL);
}
