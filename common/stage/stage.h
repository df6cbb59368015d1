/* The skeleton of a stage. It handles the flags, signals, input, output and exit status, so that a stage's main.c only
 * declares its tables and callbacks.
 *
 * A stage reads tables and puts rows. After each turn of the event loop, the rows that it has changed go out as one
 * commit. It runs either on the bus, or as a filter from stdin to stdout. The first stage, which has no input, is
 * called the source. */
#pragma once
#include "common/program/options.h"
#include "common/stage/table.h"

#define AMENDED "before amendment"

struct stage {
    struct usage usage;
    const char *after;              /* the stage that it subscribes to; NULL for the source */
    bool pure;                      /* Its environment variables are removed at the start. */
    bool writes_objects;            /* As a filter it refuses a redacted recording, unless it makes a dry run. */
    const char *reads[12];          /* the tables that it reads and keeps */
    const char *reads_transient[8]; /* the same, but a row's text is kept only during the on_commit that brings it */
    /* One of the tables that it publishes may be an earlier stage's, which it amends. It reads the rows as they come
     * from the table AMENDED. */
    const char *amends;
    const char *writes[20]; /* the tables that it publishes */

    /* All may be NULL. */
    jv (*on_start)(void);    /* If it returns an error, the stage ends. */
    void (*on_commit)(void); /* It runs after rows have come in. each_change gives their keys. */
    void (*on_turn)(void);   /* It runs after every turn of the loop and after on_commit, before the commit goes out. */
    /* While this is true, the source publishes nothing, and a filter neither publishes nor reads. With --once, the
     * source ends when it is false. */
    bool (*busy)(void);
    void (*on_stop)(void); /* It runs before a clean exit, and may call stage_flush and turn the loop. */
};

int stage_main(const struct stage *stage, int argc, char **argv);
bool stage_on_bus(void);
/* The watcher's time at the last commit, in Unix seconds. */
double stage_time(void);
/* Publishes what has changed, now. */
void stage_flush(void);
/* Makes a filter exit with status 1 when it ends. On the bus it does nothing. */
void stage_refuse(void);
