/* A working folder of the fuzzer's own, for a fake node with its sockets and specs. It is removed at the end. */
#pragma once
#include "common/base/buffer.h"
#include "plugin/settings.h"
#include "tests/fuzz/fuzz.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* It is in memory, as making and removing files on a disk would take most of the time. */
static char scratch[] = "/dev/shm/rigger-fuzz-XXXXXX";

/* The path within the scratch folder. It lasts until the fourth call from now. */
__attribute__((format(printf, 1, 2))) static const char *inside(const char *format, ...)
{
    static char paths[4][600];
    static unsigned turn;
    char *path = paths[turn++ % 4];
    int start = snprintf(path, sizeof *paths, "%s/", scratch);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path + start, sizeof *paths - (size_t)start, format, arguments);
    va_end(arguments);
    return path;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_tree(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void remove_scratch(void)
{
    remove_tree(scratch);
}

static void make_folders(const char *path)
{
    char *copy = copy_text(path);
    for (char *slash = copy + sizeof scratch; (slash = strchr(slash, '/')); *slash++ = '/') {
        *slash = '\0';
        mkdir(copy, 0700);
    }
    mkdir(copy, 0700);
    free(copy);
}

static void make_file(const char *path, const void *bytes, size_t length)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL, 0600);
    if (fd >= 0 && (write(fd, bytes, length) < 0 || close(fd) < 0))
        abort();
}

static void make_link(const char *path, const char *target)
{
    if (symlink(target, path) < 0 && errno == ENOSPC)
        abort();
}

static void make_card(int number)
{
    char target[80];
    snprintf(target, sizeof target, "../../devices/0000:0%d:00.0/drm/card%d", number, number);
    make_folders(inside("node/sys/devices/0000:0%d:00.0/drm/card%d", number, number));
    make_file(inside("node/sys/devices/0000:0%d:00.0/vendor", number), "0x8086\n", 7);
    make_file(inside("node/sys/devices/0000:0%d:00.0/device", number), "0x56a0\n", 7);
    make_file(inside("node/dev/dri/card%d", number), "", 0);
    make_file(inside("node/dev/dri/by-path/pci-0000:0%d:00.0-card", number), "", 0);
    make_link(inside("node/sys/class/drm/card%d", number), target);
    snprintf(target, sizeof target, "../../../0000:0%d:00.0", number);
    make_link(inside("node/sys/class/drm/card%d/device", number), target);
}

/* The node starts with card0. */
static void make_node(void)
{
    if (!mkdtemp(scratch) || atexit(remove_scratch) != 0)
        abort();
    settings = (struct settings){.shares = 3,
                                 .monitoring = true,
                                 .prefix = copy_text(inside("node")),
                                 .cdi_folder = copy_text(inside("cdi")),
                                 .kubelet_folder = scratch};
    make_folders(inside("node/sys/class/drm"));
    make_folders(inside("node/dev/dri/by-path"));
    make_card(0);
}
