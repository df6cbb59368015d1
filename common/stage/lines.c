#include "common/stage/lines.h"

#include "common/base/loop.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool lines_next(struct span *rest, struct span *line)
{
    if (!rest->length)
        return false;
    const char *newline = memchr(rest->at, '\n', rest->length);
    *line = (struct span){rest->at, newline ? (size_t)(newline - rest->at) : rest->length};
    size_t used = line->length + (newline != NULL);
    *rest = (struct span){rest->at + used, rest->length - used};
    return true;
}

static bool is_blank(struct span line)
{
    return line.length == 0 || span_is(line, "\r");
}

/* Finds the parts of a row's line. Returns false for any other line. */
static bool split_row(struct span line, struct span *name, struct span *key, struct span *row)
{
    *name = *key = *row = (struct span){0};
    for (struct span field, value; json_next(&line, &field, &value);) {
        if (span_is(field, "table") && value.at[0] == '"')
            *name = (struct span){value.at + 1, value.length - 2};
        else if (span_is(field, "key") && value.at[0] == '"')
            *key = value;
        else if (span_is(field, "row"))
            *row = value;
    }
    return name->at && key->at && row->at;
}

jv line_check(struct span line)
{
    struct span name, key, row;
    if (is_blank(line))
        return jv_false();
    if (line.at[strspn(line.at, " \t")] != '{')
        return fail("not a line of the bus; manifests go through `rigger watch -f FILE` first");
    if (split_row(line, &name, &key, &row)) {
        /* Parsed apart, as the envelope does not count towards a row's depth. */
        scoped_buffer envelope = {0};
        buffer_add(&envelope, line.at, (size_t)(row.at - line.at));
        buffer_add_text(&envelope, "0");
        buffer_add(&envelope, row.at + row.length, line.length - (size_t)(row.at - line.at) - row.length);
        scoped jv outer = json_parse(envelope.bytes, envelope.length);
        scoped jv inner = json_parse(row.at, row.length);
        if (failed(outer) || failed(inner))
            return value_take(failed(outer) ? &outer : &inner);
        return is_object(inner) || is_null(inner) ? jv_false() : fail("a row must be an object or null");
    }
    scoped jv parsed = json_parse(line.at, line.length);
    if (failed(parsed))
        return value_take(&parsed);
    return is_number(peek(parsed, "commit")) ? jv_true() : fail("neither a row (table, key, row) nor a commit");
}

jv commit_parse(struct span message, struct commit *commit)
{
    const char *newline = message.length ? memrchr(message.at, '\n', message.length - 1) : NULL;
    size_t start = newline ? (size_t)(newline - message.at) + 1 : 0;
    scoped jv line = json_parse(message.at + start, message.length - start);
    if (!is_number(peek(line, "commit")))
        return fail("a message does not end in a commit");
    if (number_at(line, "format") > BUS_FORMAT)
        return fail("the stream has format %g, and this rigger reads up to %d", number_at(line, "format"), BUS_FORMAT);
    *commit = (struct commit){.number = number_at(line, "commit"),
                              .time = number_at(line, "time"),
                              .whole = true_at(line, "whole"),
                              .rows = {message.at, start}};
    snprintf(commit->epoch, sizeof commit->epoch, "%s", text_at(line, "epoch"));
    return jv_null();
}

static void take_row(struct table *target, struct span key, struct span row)
{
    scoped jv name = json_string(key);
    bool removed = span_is(row, "null");
    table_take_text(target, text_of(name), removed ? (struct span){0} : row);
    if (removed) /* Even a row that this stage never saw counts as changed, as a writer may be waiting for it to go. */
        map_add(&target->changes, text_of(name));
}

static void mark_stale(struct table *target)
{
    each_row (entry, target)
        ((struct row *)entry->value)->stale = true;
}

static void sweep_stale(struct table *target)
{
    each_row (entry, target) {
        if (((struct row *)entry->value)->stale)
            table_put_text(target, entry->key, (struct span){0});
    }
}

static void for_read_tables(void (*visit)(struct table *))
{
    each_entry (entry, table_all()) {
        if (((struct table *)entry->value)->read)
            visit(entry->value);
    }
}

void pieces_add(struct pieces *pieces, struct span text)
{
    struct span *last = pieces->count ? &pieces->spans[pieces->count - 1] : NULL;
    if (last && last->at + last->length == text.at) {
        last->length += text.length;
        return;
    }
    if (!last || pieces->count == pieces->room) {
        pieces->room = 2 * pieces->room + 4;
        pieces->spans = reallocate(pieces->spans, pieces->room * sizeof text);
    }
    pieces->spans[pieces->count++] = text;
}

void pieces_free(struct pieces *pieces)
{
    free(pieces->spans);
    *pieces = (struct pieces){0};
}

void commit_take(const struct commit *commit, struct pieces *passed)
{
    if (commit->whole)
        for_read_tables(mark_stale);
    struct span rest = commit->rows;
    for (struct span line, name, key, row; lines_next(&rest, &line);) {
        if (!split_row(line, &name, &key, &row))
            continue;
        struct table *target = table_find(name);
        if (target && target->incoming)
            take_row(target->incoming, key, row);
        if (target && target->written)
            continue;
        if (target && target->read)
            take_row(target, key, row);
        if (passed)
            pieces_add(passed, (struct span){line.at, line.length + 1});
    }
    if (commit->whole)
        for_read_tables(sweep_stale);
}

void commit_new_epoch(struct commit *commit)
{
    snprintf(commit->epoch, sizeof commit->epoch, "%llx", (long long)(steady_now() * 1e6));
}

void lines_add_row(struct buffer *out, const struct table *table, const char *key)
{
    struct span text = table_text(table, key);
    buffer_add_text(out, "{\"table\":\"");
    buffer_add_text(out, table->name);
    buffer_add_text(out, "\",\"key\":");
    json_write_string(out, key, strlen(key));
    buffer_add_text(out, ",\"row\":");
    if (text.at)
        buffer_add(out, text.at, text.length);
    else
        buffer_add_text(out, "null");
    buffer_add_text(out, "}\n");
}

void lines_add_commit(struct buffer *out, const char *from, const struct commit *commit)
{
    buffer_printf(out, "{\"commit\":%.0f,\"from\":\"%s\",\"epoch\":\"%s\",\"format\":%d,\"time\":%.0f%s}\n",
                  commit->number, from, commit->epoch, BUS_FORMAT, commit->time,
                  commit->whole ? ",\"whole\":true" : "");
}

/* Moves past the next line and gives it; false if none is whole yet. */
static bool next_whole_line(struct stream *stream, struct span *line)
{
    const struct buffer *pending = &stream->pending;
    const char *newline = memchr(pending->bytes + stream->searched, '\n', pending->length - stream->searched);
    stream->searched = newline ? (size_t)(newline - pending->bytes) + 1 : pending->length;
    *line = (struct span){pending->bytes + stream->checked, stream->searched - stream->checked - (newline != NULL)};
    if (newline)
        stream->checked = stream->searched;
    return newline;
}

jv stream_next(struct stream *stream, bool ended, struct span *message)
{
    struct buffer *pending = &stream->pending;
    buffer_add(pending, "\n", ended && pending->length && pending->bytes[pending->length - 1] != '\n');
    if (stream->line == 0 && stream->checked == 0 && starts_with(pending->bytes, "\xef\xbb\xbf"))
        stream->taken = stream->checked = stream->searched = 3;
    for (;;) {
        struct span line;
        bool whole = next_whole_line(stream, &line);
        if (line.length > LINE_MAX_BYTES || stream->searched - stream->taken > COMMIT_MAX_BYTES)
            return fail("%ld: over the limit of %d MiB a line and %d MiB a commit", stream->line + 1,
                        LINE_MAX_BYTES >> 20, COMMIT_MAX_BYTES >> 20);
        if (!whole)
            break;
        stream->line++;
        scoped jv is_commit = line_check(line);
        if (failed(is_commit)) {
            scoped jv cause = value_message(is_commit);
            return fail("%ld: %s", stream->line, text_of(cause));
        }
        if (is_true(is_commit)) {
            *message = (struct span){pending->bytes + stream->taken, stream->checked - stream->taken};
            stream->taken = stream->checked;
            return jv_true();
        }
    }
    buffer_consume(pending, stream->taken);
    stream->checked -= stream->taken;
    stream->searched -= stream->taken;
    stream->taken = 0;
    if (ended && pending->bytes[strspn(pending->bytes, "\r\n")])
        return fail("%ld: the stream ends before its commit; nothing since the last commit was used", stream->line);
    return jv_false();
}
