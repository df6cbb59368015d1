/* The server's threads read the totals, so they are touched under one lock and hold no jv. */
#include "statusd/series.h"

#include "common/base/map.h"
#include "common/format/json.h"
#include "statusd/gauges.h"

#include <pthread.h>
#include <stdlib.h>

struct metric {
    char *help;
    struct map totals; /* This maps labels, as they are written, to a struct total. */
};

struct total {
    double value;
    int samples;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct map metrics;
/* Most nodes give the same samples. So `shares` has each list once, as JSON, with an int that counts its sources, and
 * `sources` maps to its entries. */
static struct map shares, sources;

static void *value_at(struct map *map, const char *key, size_t size)
{
    struct entry *entry = map_add(map, key);
    if (!entry->value)
        entry->value = allocate(size);
    return entry->value;
}

void series_describe(const char *name, const char *help)
{
    pthread_mutex_lock(&lock);
    struct metric *metric = value_at(&metrics, name, sizeof *metric);
    if (!metric->help)
        metric->help = copy_text(help);
    pthread_mutex_unlock(&lock);
}

void series_push(jv *samples, const char *name, jv labels, double value)
{
    push(samples, object_of("name", jv_string(name), "labels", labels, "value", jv_number(value)));
}

static void write_labels(struct buffer *out, jv labels)
{
    scoped jv names = sorted_keys(labels);
    buffer_add(out, "", 0);
    each_item (name, names) {
        const char *text = text_of(peek_field(labels, name));
        if (!*text || !metric_name_is_valid(text_of(name)))
            continue;
        buffer_printf(out, "%s%s=\"", out->length ? "," : "{", text_of(name));
        for (; *text; text++) {
            buffer_add(out, "\\", strchr("\\\"\n", *text) != NULL);
            buffer_add(out, *text == '\n' ? "n" : text, 1);
        }
        buffer_add_text(out, "\"");
    }
    buffer_add(out, "}", out->length > 0);
}

static void count_samples(jv samples, int step)
{
    each_item (sample, samples) {
        if (!metric_name_is_valid(text_at(sample, "name")) || !is_number(peek(sample, "value")))
            continue;
        scoped_buffer labels = {0};
        write_labels(&labels, peek(sample, "labels"));
        struct metric *metric = value_at(&metrics, text_at(sample, "name"), sizeof *metric);
        struct total *total = value_at(&metric->totals, labels.bytes, sizeof *total);
        total->value += step * number_at(sample, "value");
        total->samples += step;
        if (total->samples == 0)
            free(map_remove(&metric->totals, labels.bytes));
    }
}

void series_set(const char *source, jv samples)
{
    scoped jv text = size_of(samples) ? json_text(samples) : jv_null();
    struct entry *before = map_get(&sources, source);
    if (same_text(before ? before->key : "", text_of(text)))
        return;
    scoped jv earlier = before ? json_parse(before->key, strlen(before->key)) : jv_null();
    pthread_mutex_lock(&lock);
    count_samples(samples, 1);
    count_samples(earlier, -1);
    pthread_mutex_unlock(&lock);
    if (before && --*(int *)before->value == 0)
        free(map_remove(&shares, before->key));
    if (is_null(text)) {
        map_remove(&sources, source);
        return;
    }
    ++*(int *)value_at(&shares, text_of(text), sizeof(int));
    map_add(&sources, source)->value = map_find(&shares, text_of(text));
}

void series_write(struct buffer *out)
{
    scoped_buffer omitted = {0};
    pthread_mutex_lock(&lock);
    each_entry (entry, &metrics) {
        const struct metric *metric = entry->value;
        metric_header(out, entry->key, "gauge", metric->help ? metric->help : "See rigger's manual of metrics.");
        size_t written = 0;
        for (const struct entry *it = metric->totals.first; it && written < SERIES_MOST; it = it->next, written++)
            buffer_printf(out, "%s%s %.15g\n", entry->key, it->key, ((const struct total *)it->value)->value);
        if (written < metric->totals.count)
            buffer_printf(&omitted, "rigger_series_omitted{metric=\"%s\"} %zu\n", entry->key,
                          metric->totals.count - written);
    }
    pthread_mutex_unlock(&lock);
    if (omitted.length) {
        metric_header(out, "rigger_series_omitted", "gauge", "Series that are left out, as a metric has too many.");
        buffer_add(out, omitted.bytes, omitted.length);
    }
}
