/* A stream of any bytes, in two pieces, into tables. What is passed on must read again. */
#include "common/stage/lines.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void read_back(const struct buffer *passed)
{
    struct span rest = {passed->bytes, passed->length};
    for (struct span line; lines_next(&rest, &line);) {
        scoped jv checked = line_check(line);
        if (failed(checked))
            abort();
    }
}

static bool take_commits(struct stream *stream, bool ended)
{
    for (struct span message;;) {
        struct commit commit = {0};
        scoped_buffer passed = {0};
        scoped jv found = stream_next(stream, ended, &message);
        scoped jv error = is_true(found) ? commit_parse(message, &commit) : jv_copy(found);
        if (failed(error) || !is_true(found))
            return !failed(error);
        struct pieces pieces = {0};
        commit_take(&commit, &pieces);
        for (size_t i = 0; i < pieces.count; i++)
            buffer_add(&passed, pieces.spans[i].at, pieces.spans[i].length);
        pieces_free(&pieces);
        each_row (row, table("object"))
            lines_add_row(&passed, table("object"), row->key);
        read_back(&passed);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct stream stream = {0};
    struct commit unchecked = {0};
    table("object")->read = true;
    buffer_add(&stream.pending, data, size / 2);
    if (take_commits(&stream, false)) {
        buffer_add(&stream.pending, data + size / 2, size - size / 2);
        take_commits(&stream, true);
    }
    /* A message on the bus is not checked line by line. */
    scoped jv error = commit_parse((struct span){(const char *)data, size}, &unchecked);
    if (!failed(error))
        commit_take(&unchecked, NULL);
    commit_take(&(struct commit){.whole = true}, NULL);
    table_settle(table("object"));
    buffer_free(&stream.pending);
    return 0;
}
