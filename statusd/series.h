/* Keeps the gauges that have labels.
 *
 * Each source, such as a node or a policy, gives its samples, and those with the same name and labels are summed. So a
 * change of one source costs the same however many there are. A series ends when no source gives it. */
#pragma once
#include "common/base/buffer.h"
#include "common/base/value.h"

/* So many series of one metric are written at most, the oldest first. rigger_series_omitted counts the rest. */
enum { SERIES_MOST = 500 };

/* Gives a metric its help text, unless it has one already. */
void series_describe(const char *name, const char *help);
/* Appends a sample {name, labels, value} to an array. It consumes `labels`, an object of texts. */
void series_push(jv *samples, const char *name, jv labels, double value);
/* Replaces a source's samples. Null or an empty array removes it. A label that is absent or empty is left out. */
void series_set(const char *source, jv samples);
/* Writes all of them in Prometheus' text format. Any thread may call it. */
void series_write(struct buffer *out);
