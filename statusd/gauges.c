/* The server's threads read these values, so all of them are touched under one lock and none is shared with a row. */
#include "statusd/gauges.h"

#include "common/base/map.h"
#include "common/format/yaml.h"
#include "common/program/data.h"
#include "common/program/log.h"

#include <ctype.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

struct metric {
    jv about;         /* its entry in the family's file, or null */
    struct map parts; /* a resource's key to the double that it gave */
    double derived;   /* of a counter or a timestamp */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct map metrics;   /* This maps a name to its struct metric. */
static struct map described; /* This is the set of the families whose file has been read. */

bool metric_name_is_valid(const char *name)
{
    for (const char *at = name; *at; at++) {
        if (!isalpha((unsigned char)*at) && *at != '_' && (at == name || !isdigit((unsigned char)*at)))
            return false;
    }
    return *name != '\0';
}

void metric_header(struct buffer *out, const char *name, const char *type, const char *help)
{
    buffer_printf(out, "# HELP %s ", name);
    for (const char *at = help; *at; at++)
        buffer_add(out, *at == '\n' || *at == '\\' ? " " : at, 1);
    buffer_printf(out, "\n# TYPE %s %s\n", name, type);
}

static struct metric *metric_of(const char *name)
{
    struct entry *entry = map_add(&metrics, name);
    if (!entry->value) {
        struct metric *metric = allocate(sizeof *metric);
        metric->about = jv_null();
        entry->value = metric;
    }
    return entry->value;
}

void gauges_describe(const char *family)
{
    if (map_find(&described, family))
        return;
    map_add(&described, family);
    scoped jv file = jv_string_fmt("statusd/rules/%s-metrics.yaml", family);
    scoped jv path = data_find(text_of(file));
    if (failed(path))
        return;
    scoped jv documents = yaml_read(text_of(path), YAML_PLAIN);
    if (failed(documents))
        log_error(documents);
    pthread_mutex_lock(&lock);
    each_field (name, about, peek(peek_item(documents, 0), "value")) {
        if (metric_name_is_valid(text_of(name)))
            value_replace(&metric_of(text_of(name))->about, jv_copy(about));
    }
    value_replace(&documents, jv_null());
    pthread_mutex_unlock(&lock);
}

static double gauge_value(const struct metric *metric)
{
    if (metric->parts.count == 0)
        return number_at(metric->about, "absent");
    bool greatest = true_at(metric->about, "greatest");
    double value = greatest ? -INFINITY : 0;
    each_entry (part, &metric->parts)
        value = greatest ? fmax(value, *(double *)part->value) : value + *(double *)part->value;
    return value;
}

static void stamp_times(void)
{
    each_entry (entry, &metrics) {
        struct metric *metric = entry->value;
        const struct metric *source = map_get(&metrics, text_at(metric->about, "lastTime"));
        if (source && gauge_value(source) == number_at(metric->about, "was"))
            metric->derived = (double)time(NULL);
    }
}

static void take_part(struct metric *metric, const char *key, jv value)
{
    free(map_remove(&metric->parts, key));
    if (is_number(value)) {
        double *part = allocate(sizeof *part);
        *part = number_of(value);
        map_add(&metric->parts, key)->value = part;
    }
}

void gauges_set(const char *key, jv given)
{
    pthread_mutex_lock(&lock);
    stamp_times();
    each_field (name, value, given) {
        if (metric_name_is_valid(text_of(name)))
            metric_of(text_of(name));
    }
    each_entry (entry, &metrics) {
        struct metric *metric = entry->value;
        jv counted = peek(given, text_at(metric->about, "counts"));
        take_part(metric, key, peek(given, entry->key));
        if (is_number(counted) && !same(counted, peek(metric->about, "unless")))
            metric->derived++;
    }
    pthread_mutex_unlock(&lock);
}

static const char *type_of(const char *name, const struct metric *metric)
{
    const char *last_word = strrchr(name, '_');
    if (*text_at(metric->about, "counts"))
        return "counter";
    return same_text(last_word, "_total") ? "untyped" : "gauge"; /* Prometheus keeps that ending for counters */
}

void gauges_write(struct buffer *out)
{
    pthread_mutex_lock(&lock);
    stamp_times();
    each_entry (entry, &metrics) {
        const struct metric *metric = entry->value;
        const char *help = text_at(metric->about, "help");
        bool derived = *text_at(metric->about, "counts") || *text_at(metric->about, "lastTime");
        metric_header(out, entry->key, type_of(entry->key, metric), *help ? help : "Summed over a family's resources.");
        buffer_printf(out, "%s %.15g\n", entry->key, derived ? metric->derived : gauge_value(metric));
    }
    pthread_mutex_unlock(&lock);
}
