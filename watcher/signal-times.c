#include "watcher/signal-times.h"

#include "common/stage/table.h"
#include "family/health-data.h"
#include "watcher/clock.h"

#include <stdio.h>
#include <stdlib.h>

static struct map durations; /* This maps seconds, as text, to an int that counts the rules which have them. */

void signal_times_count(jv rule, int step)
{
    char key[32];
    snprintf(key, sizeof key, "%.15g", signal_rule_seconds(rule, SIGNAL_DEFAULT_SECONDS));
    struct entry *entry = map_add(&durations, key);
    bool is_new = !entry->value;
    if (is_new)
        entry->value = allocate(sizeof(int));
    if ((*(int *)entry->value += step) <= 0) {
        free(map_remove(&durations, key));
    } else if (is_new) {
        each_row (pod, table("pod"))
            signal_times_follow_pod(pod->key);
    }
}

void signal_times_await(const char *key, double since, void (*due)(const char *key))
{
    each_entry (it, &durations) {
        char deadline[32];
        snprintf(deadline, sizeof deadline, "%.15g", since + strtod(it->key, NULL));
        clock_await(key, deadline, due);
    }
}

/* A pod's key has a slash, so it is no node's name. */
void signal_times_follow_pod(const char *key)
{
    struct span row = table_text(table("pod"), key);
    clock_cancel(key);
    if (!span_mentions(row, "\"crashingSince\":"))
        return;
    scoped jv since = json_at(row, "crashingSince");
    signal_times_await(key, number_of(since), signal_times_follow_pod);
}
