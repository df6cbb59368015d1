#include "common/memory.h"

#include "common/loop.h"

#include <link.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

void memory_tune(void)
{
    /* Threads would each grow a heap of their own, one large message would raise the threshold for good, and fast bins
     * scatter what outlives the compiling of a rule. */
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, 128 << 10);
    mallopt(M_MXFAST, 0);
}

static int unmap_read_only_pages(struct dl_phdr_info *library, size_t size, void *data)
{
    (void)size, (void)data;
    size_t page = (size_t)getpagesize(); /* sysconf would link the bus, and so nng, into every command */
    /* Backwards: the headers are in the first segment, and to read one after that has gone maps 64 KB of it again. */
    for (int i = library->dlpi_phnum - 1; library->dlpi_name[0] == '/' && i >= 0; i--) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        size_t start = (library->dlpi_addr + segment->p_vaddr + page - 1) / page * page;
        size_t end = (library->dlpi_addr + segment->p_vaddr + segment->p_filesz) / page * page;
        if (segment->p_type == PT_LOAD && !(segment->p_flags & PF_W) && end > start)
            madvise((void *)start, end - start, MADV_DONTNEED);
    }
    return 0;
}

static bool libraries_were_read;

static void release(void *data)
{
    (void)data;
    malloc_trim(0);
    if (libraries_were_read)
        memory_unmap_libraries();
    libraries_were_read = false;
}

void memory_unmap_libraries(void)
{
    dl_iterate_phdr(unmap_read_only_pages, NULL);
}

void memory_release_later(bool libraries_too)
{
    static struct timer timer = {.fire = release};
    libraries_were_read |= libraries_too;
    if (!timer.armed)
        timer_set(&timer, 1);
}
