/* The tables of a process. A table has one row for each key, and remembers which keys have changed.
 *
 * Rows are kept as JSON text, which is far smaller than parsed values. Putting a row that is unchanged does nothing, so
 * a stage may work a row out again and publish no change. The skeleton in stage.h fills the tables that a stage reads,
 * and publishes those that it writes. */
#pragma once
#include "common/base/map.h"
#include "common/format/json.h"

enum { TABLE_MAX_ROW = 31 << 20 };

struct table {
    const char *name;
    struct map rows;               /* key to struct row */
    struct map changes;            /* the keys that changed since the last commit, or that a line removed */
    bool read, transient, written; /* For `transient`, see `reads_transient` in stage.h. */
    struct table *incoming;        /* If the stage amends this table, the rows that come in go to that one. */
    /* If these are set before it has a row, its rows are packed; see packed.h. The text of such a row lasts only until
     * the next one is asked for. */
    const char *const *own_fields;
};

struct row {
    uint64_t hash;
    /* This is the text, or a struct packed. In a transient table, it is NULL after the commit that brought it. */
    void *content;
    uint32_t length;
    bool lent;  /* The text is part of a commit that has come in. */
    bool stale; /* A whole commit is being read, and has not had this row yet. */
};

struct table *table(const char *name); /* Finds the table, or makes it. */
struct table *table_find(struct span name);
const struct map *table_all(void);

must_use jv table_get(const struct table *table, const char *key);  /* parsed; null if absent */
struct span table_text(const struct table *table, const char *key); /* It need not end in a NUL. */
bool table_has(const struct table *table, const char *key);
bool table_changed(const struct table *table, const char *key);
/* A null row removes the key. Returns true if the table has changed. */
bool table_put(struct table *table, const char *key, jv row);
/* The same for one line of JSON text. A span that is none removes the key. */
bool table_put_text(struct table *table, const char *key, struct span text);
/* The same for a row that has come in. A transient table makes no copy, so the text must last until table_settle. */
bool table_take_text(struct table *table, const char *key, struct span text);
/* Forgets the changes, and the rows' text in a transient table. */
void table_settle(struct table *table);

#define each_row(it, table) each_entry (it, &(table)->rows)
#define each_change(it, table) each_entry (it, &(table)->changes)
