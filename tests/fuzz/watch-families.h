/* What the watcher's fuzz targets share: the real families, with no cluster. */
#pragma once
#include "common/program/log.h"
#include "family/options.h"
#include "watcher/family.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* libjq holds a rule's stack only by a pointer past its end, so it looks lost until the rule is freed at the exit. */
const char *leak_suppressions(void) __asm__("__lsan_default_suppressions");
const char *leak_suppressions(void)
{
    return "leak:jv_mem_realloc";
}

static inline void load_families(void)
{
    static const struct usage usage = {.name = "watch", .declared = &family_options};
    if (all_families)
        return;
    options_parse(&usage, 1, (char *[]){"watch", NULL});
    scoped jv loaded = families_load();
    if (failed(loaded))
        die(EXIT_REFUSED, "cannot load the families");
}
