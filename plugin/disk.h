/* Reads small files, links and folders whose content cannot be trusted. Nothing here waits for a pipe or a device, or
 * reads without a limit. A path is taken within an open folder, or within the working one for AT_FDCWD. */
#pragma once
#include "common/base/buffer.h"
#include "plugin/texts.h"

enum { FOLDER_MAX_ENTRIES = 16384, ATTRIBUTE_BYTES = 64 };

/* Each of these returns false, with errno set, if it cannot read all. */
bool disk_read(struct buffer *out, int folder, const char *path, size_t limit);
bool disk_list(struct texts *names, int folder, const char *path); /* The names are sorted. */
bool disk_link(struct buffer *target, int folder, const char *path);

/* Reads a file of sysfs that holds one word, without the white space around it. It returns false if there is nothing
 * to read. Content that is too long or has a NUL comes out as "...", which no caller takes for a valid value. */
bool disk_attribute(char value[ATTRIBUTE_BYTES], int folder, const char *path);
