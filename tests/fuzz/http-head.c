/* libFuzzer target: any bytes, as requests' heads in a row. A head ends at the same place however it is cut into reads,
 * and is refused with a cause or has a method. */
#include "common/http-head.h"
#include "common/buffer.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_head(const char *bytes, size_t length)
{
    char *text = memcpy(allocate(length), bytes, length); /* with nothing after it, for the sanitizer */
    struct http_head head = http_head_parse(text, length);
    if (head.refusal ? !head.cause : !*head.method || strpbrk(head.path, "? \n"))
        abort();
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *bytes = (const char *)data;
    for (size_t length; size && (length = http_head_length(bytes, size)); bytes += length, size -= length) {
        if (http_head_length(bytes, length) != length || http_head_length(bytes, length - 1))
            abort();
        check_head(bytes, length);
    }
    return 0;
}
