#include "common/stage/table.h"

#include "common/base/fingerprint.h"
#include "common/program/log.h"
#include "common/stage/packed.h"

#include <stdlib.h>
#include <string.h>

static struct map tables;
static struct buffer unpacked;

struct table *table(const char *name)
{
    struct entry *entry = map_add(&tables, name);
    if (!entry->value) {
        struct table *made = entry->value = allocate(sizeof *made);
        made->name = entry->key;
    }
    return entry->value;
}

struct table *table_find(struct span name)
{
    each_entry (entry, &tables) {
        if (span_is(name, entry->key))
            return entry->value;
    }
    return NULL;
}

const struct map *table_all(void)
{
    return &tables;
}

struct span table_text(const struct table *table, const char *key)
{
    const struct row *row = map_get(&table->rows, key);
    if (!row || !row->content)
        return (struct span){0};
    if (!table->own_fields)
        return (struct span){row->content, row->length};
    unpacked.length = 0;
    packed_write(&unpacked, row->content);
    return (struct span){unpacked.bytes, unpacked.length};
}

jv table_get(const struct table *table, const char *key)
{
    return json_value_recent(table_text(table, key));
}

bool table_has(const struct table *table, const char *key)
{
    return map_find(&table->rows, key);
}

bool table_changed(const struct table *table, const char *key)
{
    return map_find(&table->changes, key);
}

static void drop_content(const struct table *table, struct row *row)
{
    if (table->own_fields)
        packed_free(row->content);
    else if (!row->lent)
        free(row->content);
    row->content = NULL;
}

static void *content_of(const struct table *table, struct span text, bool lent)
{
    if (table->own_fields)
        return packed_make(text, table->own_fields);
    return lent ? (void *)text.at : copy_bytes(text.at, text.length);
}

static bool put_row(struct table *table, const char *key, struct span text, bool lent)
{
    struct row *row = map_get(&table->rows, key);
    if (!text.at) {
        if (!row)
            return false;
        map_add(&table->changes, key);
        drop_content(table, row);
        free(map_remove(&table->rows, key));
        return true;
    }
    uint64_t hash = fingerprint_bytes(text.at, text.length);
    if (row && row->hash == hash) {
        row->stale = false;
        return false;
    }
    if (!row)
        row = map_add(&table->rows, key)->value = allocate(sizeof *row);
    void *content = content_of(table, text, lent);
    drop_content(table, row);
    *row = (struct row){.hash = hash, .content = content, .length = (uint32_t)text.length, .lent = lent};
    map_add(&table->changes, key);
    return true;
}

bool table_put_text(struct table *table, const char *key, struct span text)
{
    return put_row(table, key, text, false);
}

bool table_take_text(struct table *table, const char *key, struct span text)
{
    return put_row(table, key, text, table->transient);
}

bool table_put(struct table *table, const char *key, jv row)
{
    scoped_buffer text = {0};
    if (!is_null(row))
        json_write(&text, row);
    if (text.length > TABLE_MAX_ROW || (text.bytes && !json_skip(text.bytes, text.bytes + text.length))) {
        log_line("%s %s is left out: it is over %d MiB or nested more than %d deep", table->name, key,
                 TABLE_MAX_ROW >> 20, JSON_MAX_DEPTH);
        buffer_free(&text);
    }
    return table_put_text(table, key, (struct span){text.bytes, text.length});
}

void table_settle(struct table *table)
{
    each_change (change, table) {
        struct row *row = table->transient ? map_get(&table->rows, change->key) : NULL;
        if (row)
            drop_content(table, row);
    }
    map_clear(&table->changes, NULL);
}
