#include "common/base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

jv file_read_from(struct buffer *out, int fd, const char *name)
{
    char chunk[1 << 14];
    ssize_t count = 0;
    buffer_add(out, "", 0);
    while (out->length <= FILE_MAX_BYTES && (count = TEMP_FAILURE_RETRY(read(fd, chunk, sizeof chunk))) > 0)
        buffer_add(out, chunk, (size_t)count);
    if (count < 0)
        return fail("%s: %s", name, strerror(errno));
    return count ? fail("%s: larger than the limit of %d MiB", name, FILE_MAX_BYTES >> 20) : jv_null();
}

jv file_read(struct buffer *out, const char *path)
{
    if (same_text(path, "-"))
        return file_read_from(out, STDIN_FILENO, "stdin");
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return fail("%s: %s", path, strerror(errno));
    jv error = file_read_from(out, fd, path);
    close(fd);
    return error;
}

jv folder_names(const char *path, const char *pattern)
{
    jv names = jv_array();
    DIR *folder = opendir(path);
    if (!folder)
        return names;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (fnmatch(pattern, entry->d_name, FNM_PERIOD) == 0)
            push(&names, jv_string(entry->d_name));
    }
    closedir(folder);
    return names;
}

const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}
