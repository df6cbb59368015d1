#include "cli/lib/snapshot.h"

#include <stdlib.h>
#include <string.h>

static void free_rows(void *rows)
{
    map_clear(rows, free);
    free(rows);
}

void snapshot_free(struct snapshot *snapshot)
{
    map_clear(&snapshot->tables, free_rows);
    buffer_free(&snapshot->stream.pending);
    *snapshot = (struct snapshot){0};
}

void snapshot_put_text(struct snapshot *snapshot, const char *table, const char *key, struct span row)
{
    struct entry *rows = map_add(&snapshot->tables, table);
    if (!rows->value)
        rows->value = allocate(sizeof(struct map));
    free(map_remove(rows->value, key));
    if (!span_is(row, "null"))
        map_add(rows->value, key)->value = copy_bytes(row.at, row.length);
}

void snapshot_put(struct snapshot *snapshot, const char *table, const char *key, jv row)
{
    scoped_buffer text = {0};
    json_write(&text, row);
    snapshot_put_text(snapshot, table, key, (struct span){text.bytes, text.length});
}

static void take_commit(struct snapshot *snapshot, const struct commit *commit)
{
    if (commit->whole)
        map_clear(&snapshot->tables, free_rows);
    struct span rest = commit->rows;
    for (struct span line; lines_next(&rest, &line);) {
        scoped jv table = json_at(line, "table");
        scoped jv key = json_at(line, "key");
        if (is_string(table))
            snapshot_put_text(snapshot, text_of(table), text_of(key), json_field(line, "row"));
    }
    snapshot->time = commit->time;
    snapshot->commits++;
}

jv snapshot_take(struct snapshot *snapshot, const char *name, struct span message)
{
    struct commit commit;
    scoped jv error = commit_parse(message, &commit);
    if (failed(error))
        return value_error(name, error);
    take_commit(snapshot, &commit);
    return jv_null();
}

jv snapshot_feed(struct snapshot *snapshot, const char *name, struct span bytes)
{
    buffer_add(&snapshot->stream.pending, bytes.at, bytes.length);
    for (;;) {
        struct span message;
        scoped jv found = stream_next(&snapshot->stream, bytes.length == 0, &message);
        if (failed(found)) {
            scoped jv cause = value_message(found);
            return fail("%s:%s", name, text_of(cause));
        }
        if (!is_true(found))
            return jv_null();
        scoped jv error = snapshot_take(snapshot, name, message);
        if (failed(error))
            return value_take(&error);
    }
}

const struct map *snapshot_rows(const struct snapshot *snapshot, const char *table)
{
    static const struct map none;
    const struct map *rows = map_get(&snapshot->tables, table);
    return rows ? rows : &none;
}

struct span snapshot_text(const struct snapshot *snapshot, const char *table, const char *key)
{
    const char *text = map_get(snapshot_rows(snapshot, table), key);
    return (struct span){text, text ? strlen(text) : 0};
}

jv snapshot_get(const struct snapshot *snapshot, const char *table, const char *key)
{
    return json_value(snapshot_text(snapshot, table, key));
}

jv snapshot_table(const struct snapshot *snapshot, const char *table)
{
    jv rows = jv_object();
    each_entry (row, snapshot_rows(snapshot, table))
        put(&rows, snapshot_get(snapshot, table, row->key), row->key);
    return rows;
}

void write_row(struct buffer *out, const char *table, const char *key, struct span row)
{
    buffer_add_text(out, "{\"table\":");
    json_write_string(out, table, strlen(table));
    buffer_add_text(out, ",\"key\":");
    json_write_string(out, key, strlen(key));
    buffer_add_text(out, ",\"row\":");
    buffer_add(out, row.at, row.length);
    buffer_add_text(out, "}\n");
}

void snapshot_write(const struct snapshot *snapshot, jv tables, struct buffer *out)
{
    each_entry (table, &snapshot->tables) {
        if (!is_null(tables) && !has_text(tables, table->key))
            continue;
        each_entry (row, (struct map *)table->value)
            write_row(out, table->key, row->key, (struct span){row->value, strlen(row->value)});
    }
}

void write_commit(struct buffer *out, size_t number, bool whole, double time)
{
    lines_add_commit(out, "watch", &(struct commit){(double)number, time, .epoch = "command", .whole = whole});
}
