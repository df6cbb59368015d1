#include "common/format/json-blocks.h"

#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* The compiler turns operations on these into the vector instructions of whichever processor it builds for. */
typedef signed char bytes16 __attribute__((vector_size(16)));
typedef uint64_t halves __attribute__((vector_size(16)));

/* Turns the result of a comparison into 16 bits. */
static uint64_t bits_of(bytes16 matches)
{
#ifdef __SSE2__
    return (uint64_t)_mm_movemask_epi8((__m128i)matches);
#else
    /* Each byte keeps a bit of its own, and the product sums the bytes. */
    const bytes16 weights = {1, 2, 4, 8, 16, 32, 64, -128, 1, 2, 4, 8, 16, 32, 64, -128};
    halves both = (halves)(matches & weights);
    return (both[0] * 0x0101010101010101U >> 56) | (both[1] * 0x0101010101010101U >> 56 << 8);
#endif
}

/* Returns the bytes that a backslash escapes. */
static uint64_t find_escaped(struct json_place *place, uint64_t backslashes, size_t length)
{
    uint64_t escaped = place->after_backslash, last = UINT64_C(1) << (length - 1);
    for (uint64_t left = backslashes & ~escaped; left;) {
        uint64_t first = left & -left;
        escaped |= first << 1;
        left &= ~(first | first << 1);
    }
    place->after_backslash = backslashes & ~escaped & last;
    return escaped;
}

/* Returns the bytes from each opening quote up to its closing one, which are those with an odd count of quotes. */
static uint64_t find_strings(struct json_place *place, uint64_t quotes)
{
    uint64_t odd = quotes;
#pragma GCC unroll 6
    for (unsigned shift = 1; shift < JSON_BLOCK_BYTES; shift *= 2)
        odd ^= odd << shift;
    odd ^= -(uint64_t)place->in_string;
    place->in_string = odd >> (JSON_BLOCK_BYTES - 1);
    return odd;
}

struct json_block json_block_read(struct json_place *place, const char *at, const char *end)
{
    char padded[JSON_BLOCK_BYTES];
    size_t length = end - at < JSON_BLOCK_BYTES ? (size_t)(end - at) : JSON_BLOCK_BYTES;
    if (length < JSON_BLOCK_BYTES)
        at = memcpy(memset(padded, 0, sizeof padded), at, length);
    uint64_t quotes = 0, backslashes = 0, brackets = 0;
#pragma GCC unroll 4
    for (unsigned offset = 0; offset < JSON_BLOCK_BYTES; offset += sizeof(bytes16)) {
        bytes16 bytes;
        memcpy(&bytes, at + offset, sizeof bytes);
        bytes16 curly = bytes | ('{' ^ '['); /* A square bracket differs from a curly one in a single bit. */
        quotes |= bits_of(bytes == '"') << offset;
        backslashes |= bits_of(bytes == '\\') << offset;
        brackets |= bits_of((curly == '{') | (curly == '}')) << offset;
    }
    quotes &= ~find_escaped(place, backslashes, length);
    uint64_t strings = find_strings(place, quotes);
    return (struct json_block){length, brackets & ~strings, quotes & strings, backslashes & ~strings};
}
