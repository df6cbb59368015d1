#include "common/digest.h"

#include <string.h>

/* Folds the two halves of a product. The constants only keep a factor from being zero. */
uint64_t digest_both(uint64_t first, uint64_t second)
{
    __uint128_t product = (__uint128_t)(first ^ 0x9e3779b97f4a7c15U) * (second ^ 0xd1b54a32d192ed03U);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

uint64_t digest_bytes(const void *bytes, size_t length)
{
    const unsigned char *at = bytes;
    uint64_t digest = length, word = 0, tail = 0;
    for (; length >= sizeof word; at += sizeof word, length -= sizeof word) {
        memcpy(&word, at, sizeof word);
        digest = digest_both(digest, word);
    }
    while (length)
        tail = tail << 8 | at[--length];
    return digest_both(digest, tail);
}

uint64_t digest_value(jv value)
{
    jv_kind kind = jv_get_kind(value);
    uint64_t digest = 0;
    if (kind == JV_KIND_STRING)
        return digest_bytes(jv_string_value(value), (size_t)jv_string_length_bytes(jv_copy(value)));
    if (kind == JV_KIND_NUMBER) {
        double number = jv_number_value(value);
        digest = digest_bytes(&number, sizeof number);
    } else if (kind == JV_KIND_ARRAY) {
        each_item (item, value)
            digest = digest_both(digest, digest_value(item));
    } else if (kind == JV_KIND_OBJECT) {
        each_field (key, item, value)
            digest += digest_both(digest_value(key), digest_value(item));
    }
    return digest_both(digest, kind);
}
