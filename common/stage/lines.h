/* Reads the lines of the bus into tables, and writes tables as lines. docs/dev/bus.md specifies the format.
 *
 * A message is any number of rows followed by one commit line. Rows take effect only with their commit, so a stream
 * that is cut short changes nothing. */
#pragma once
#include "common/stage/table.h"

enum { BUS_FORMAT = 1, LINE_MAX_BYTES = 32 << 20, COMMIT_MAX_BYTES = 512 << 20 };

struct commit {
    double number, time;
    char epoch[32];   /* It changes when the publisher restarts. */
    bool whole;       /* The commit has all rows, so any other row is gone. */
    struct span rows; /* the lines before the commit's own */
};

/* Steps through the lines of a text, each without its newline. */
bool lines_next(struct span *rest, struct span *line);
/* Checks the syntax of one line. Returns true for a commit, false for a row or a blank line, or an error. */
must_use jv line_check(struct span line);
/* Splits a message into its rows and its last line, which is the commit. Returns null or an error. */
must_use jv commit_parse(struct span message, struct commit *commit);

/* A text in pieces, each of which something else owns. Initialise it as {0}. */
struct pieces {
    struct span *spans;
    size_t count, room;
};

void pieces_add(struct pieces *pieces, struct span text);
void pieces_free(struct pieces *pieces);

/* Puts the rows into the tables that this stage reads. The lines to pass on, which are those of every table that it
 * does not write, are added to `passed` unless that is NULL. They and the rows of transient tables point into the
 * commit's text. */
void commit_take(const struct commit *commit, struct pieces *passed);

void commit_new_epoch(struct commit *commit);
void lines_add_row(struct buffer *out, const struct table *table, const char *key);
void lines_add_commit(struct buffer *out, const char *from, const struct commit *commit);

/* Cuts a stream into messages. Initialise it as {0}, and add the bytes that arrive to `pending`. */
struct stream {
    struct buffer pending;
    /* These are offsets into `pending`: the end of the last message that was returned, of the last complete line, and
     * of the search for a newline. */
    size_t taken, checked, searched;
    long line;
};

/* Returns true and sets `message`, which is valid until `pending` changes. Returns false if more bytes are needed, or
 * an error that starts with the line's number. If the stream has `ended`, rows with no commit are an error. */
must_use jv stream_next(struct stream *stream, bool ended, struct span *message);
