/* Reads a whole file into memory, up to a limit, and lists folders. */
#pragma once
#include "common/base/buffer.h"
#include "common/base/value.h"

enum { FILE_MAX_BYTES = 256 << 20 };

/* Adds all of the file, or of stdin for "-", to the buffer. Returns null, or an error that names the path. */
must_use jv file_read(struct buffer *out, const char *path);
must_use jv file_read_from(struct buffer *out, int fd, const char *name);

/* The names in a folder that match the shell pattern, in no order. A folder that cannot be read has none. */
must_use jv folder_names(const char *path, const char *pattern);
/* The value of TMPDIR, or /tmp. */
const char *temporary_folder(void);
