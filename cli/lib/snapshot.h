/* Keeps a command's copy of the bus's tables as of one commit. Rows stay text until they are asked for, so a large
 * fleet costs little. The file that `rigger snapshot` writes is another thing, which saved-fleet.h describes. */
#pragma once
#include "common/stage/lines.h"

/* Start as {0}. */
struct snapshot {
    struct map tables; /* It has a map from key to the row's text for each table's name. */
    struct stream stream;
    size_t commits;
    double time;
};

void snapshot_free(struct snapshot *snapshot);
#define scoped_snapshot __attribute__((cleanup(snapshot_free))) struct snapshot

/* Takes more of a stream, which may be cut anywhere. No bytes at all mean its end. Returns null, or an error that reads
 * "NAME:LINE: CAUSE". */
must_use jv snapshot_feed(struct snapshot *snapshot, const char *name, struct span bytes);

/* Takes one whole message, and leaves its rows unchecked. Returns null or an error. */
must_use jv snapshot_take(struct snapshot *snapshot, const char *name, struct span message);

/* A table that is absent reads as empty, and a row that is absent as null. Putting null removes a row. */
const struct map *snapshot_rows(const struct snapshot *snapshot, const char *table);
struct span snapshot_text(const struct snapshot *snapshot, const char *table, const char *key);
must_use jv snapshot_get(const struct snapshot *snapshot, const char *table, const char *key);
must_use jv snapshot_table(const struct snapshot *snapshot, const char *table);
void snapshot_put(struct snapshot *snapshot, const char *table, const char *key, jv row);
void snapshot_put_text(struct snapshot *snapshot, const char *table, const char *key, struct span row);

/* These write lines for a stage's input. `tables` is an array of names, or null for all tables. */
void write_row(struct buffer *out, const char *table, const char *key, struct span row);
void snapshot_write(const struct snapshot *snapshot, jv tables, struct buffer *out);
void write_commit(struct buffer *out, size_t number, bool whole, double time);
