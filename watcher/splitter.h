/* Cuts a list or a watch from the API server into objects as its bytes arrive, so that only one is in memory. */
#pragma once
#include "common/format/json-blocks.h"
#include "common/format/json.h"

/* Several times what etcd stores, which is 1.5 MiB unless it was raised. */
enum { OBJECT_MAX_BYTES = 16 << 20 };

/* Hands each complete piece of a stream to `take`, which returns false to stop. Initialise all other fields as zero. */
struct splitter {
    bool (*take)(struct span piece, void *data);
    void *data;
    const char *fault; /* why it has stopped, unless `take` stopped it */

    struct buffer piece;    /* the start of a piece whose end has not arrived */
    struct buffer envelope; /* the list's text without its items */
    int depth;
    struct json_place place;
    bool in_items;
};

/* Adds bytes of a watch, whose pieces are lines. Returns false if the splitter has stopped. */
bool split_lines(struct splitter *splitter, const char *bytes, size_t length);
/* Adds bytes of a list, whose pieces are its `items`. Returns false if the splitter has stopped. */
bool split_list(struct splitter *splitter, const char *bytes, size_t length);
/* Call this after the last byte. It returns the list's `metadata`, or an error if the bytes were not a complete
 * list. */
must_use jv split_list_end(const struct splitter *splitter);
void splitter_reset(struct splitter *splitter);
