/* libFuzzer target: any JSON, as a Node, a Pod or an object of DRA, gives a row of the inventory that is one line of
 * JSON. Text that is no JSON only must not crash, as the API server sends none. */
#include "tests/fuzz/fuzz.h"
#include "watcher/inventory-rows.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static void (*const writers[])(struct buffer *, const struct scanned *) = {offer_row, request_row, slice_row,
                                                                               claim_row, class_row};
    struct span text = {(const char *)data, size};
    scoped jv parsed = json_value(text);
    struct scanned object = scan_object(text);
    for (size_t i = 0; i < sizeof writers / sizeof *writers; i++) {
        scoped_buffer row = {0};
        writers[i](&row, &object);
        /* A row may nest a little deeper than its object. */
        if (!is_object(parsed) || nests_deeper(parsed, JSON_MAX_DEPTH / 2) || memchr(data, '\0', size))
            continue;
        scoped jv value = json_value((struct span){row.bytes, row.length});
        require(is_object(value) && !strchr(row.bytes, '\n'));
    }
    return 0;
}
