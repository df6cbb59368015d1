/* Finds the brackets of a JSON text that are outside its strings, one block of bytes at a time.
 *
 * Most of what the API server sends is only skipped, and its strings are so short that a loop over them is mostly
 * mispredicted branches. Here a block's quotes and brackets are bits of a number instead, the first byte's being the
 * lowest. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { JSON_BLOCK_BYTES = 64 };

/* What one block leaves to the next. It is zero at the start of a text. */
struct json_place {
    bool in_string, after_backslash;
};

struct json_block {
    size_t length;
    uint64_t brackets;          /* those outside strings */
    uint64_t opening_quotes;    /* those that start a string */
    uint64_t stray_backslashes; /* those outside strings, which JSON does not have */
};

/* Reads up to JSON_BLOCK_BYTES from `at`, which must be before `end`. */
struct json_block json_block_read(struct json_place *place, const char *at, const char *end);

/* Runs its body with `byte` pointing at each byte whose bit is set. `block_start` is where the block was read. */
#define each_marked_byte(byte, block_start, bits) \
    for (uint64_t left_ = (bits); left_ && ((byte) = (block_start) + __builtin_ctzll(left_)); left_ &= left_ - 1)
