/* What a stage gives back once it has started. */
#include "common/memory.h"
#include "tests/unit/check.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdint.h>
#include <unistd.h>

/* The top bit of a page's entry says that it is present. */
static bool is_mapped(int pagemap, const void *address)
{
    uint64_t entry = 0;
    off_t at = (off_t)((uintptr_t)address / (uintptr_t)getpagesize() * sizeof entry);
    return pread(pagemap, &entry, sizeof entry, at) == sizeof entry && entry >> 63U;
}

int main(void)
{
    Dl_info libjq = {0};
    int pagemap = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    dladdr(dlsym(RTLD_DEFAULT, "jv_null"), &libjq);
    check(is_mapped(pagemap, libjq.dli_fbase), "linking has mapped a library's headers");
    memory_unmap_libraries();
    check(!is_mapped(pagemap, libjq.dli_fbase), "they are unmapped, though they say what else to unmap");
    check_value(json("[1]"), "[1]", "the library still works");
    close(pagemap);
    return checks_end();
}
