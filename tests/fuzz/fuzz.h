/* What every fuzz target has. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* libFuzzer then saves the input, and its stack trace names the line. */
static inline void require(bool holds)
{
    if (!holds)
        abort();
}
