#include "plugin/disk.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool outcome(int error)
{
    errno = error;
    return !error;
}

bool disk_read(struct buffer *out, int folder, const char *path, size_t limit)
{
    struct stat file;
    if (fstatat(folder, path, &file, 0) < 0)
        return false;
    if (!S_ISREG(file.st_mode))
        return outcome(EINVAL);
    int fd = openat(folder, path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    char chunk[4096];
    ssize_t count = 0;
    buffer_add_text(out, "");
    while (out->length <= limit && (count = read(fd, chunk, sizeof chunk)) > 0)
        buffer_add(out, chunk, (size_t)count);
    int error = count < 0 ? errno : count ? EFBIG : 0;
    close(fd);
    return outcome(error);
}

bool disk_list(struct texts *names, int folder, const char *path)
{
    int fd = openat(folder, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *listing = fd < 0 ? NULL : fdopendir(fd);
    if (!listing) {
        if (fd >= 0)
            close(fd);
        return false;
    }
    for (struct dirent *entry; names->count <= FOLDER_MAX_ENTRIES && (entry = readdir(listing));) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            texts_add(names, "%s", entry->d_name);
    }
    closedir(listing);
    if (names->count > FOLDER_MAX_ENTRIES) {
        texts_free(names);
        return outcome(EFBIG);
    }
    texts_sort(names);
    return true;
}

bool disk_link(struct buffer *target, int folder, const char *path)
{
    char bytes[PATH_MAX];
    ssize_t length = readlinkat(folder, path, bytes, sizeof bytes);
    while (length > 0 && bytes[length - 1] == '/')
        length--;
    if (length >= 0)
        buffer_add(target, bytes, (size_t)length);
    return length >= 0;
}

bool disk_attribute(char value[ATTRIBUTE_BYTES], int folder, const char *path)
{
    scoped_buffer content = {0};
    if (!disk_read(&content, folder, path, ATTRIBUTE_BYTES - 1) && errno != EFBIG)
        return false;
    bool is_text = content.bytes && content.length < ATTRIBUTE_BYTES && strlen(content.bytes) == content.length;
    const char *start = is_text ? content.bytes : "...", *end = start + strlen(start);
    while (start < end && isspace((unsigned char)*start))
        start++;
    while (start < end && isspace((unsigned char)end[-1]))
        end--;
    snprintf(value, ATTRIBUTE_BYTES, "%.*s", (int)(end - start), start);
    return true;
}
