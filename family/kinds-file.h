/* Reads a family's kinds file, watcher/kinds/FAMILY.yaml, which is its manifest.
 *
 * Every program that needs to know something of a family reads the file through here, so all of them see the same
 * checked and completed value. family/data/schema.yaml lists the keys that the file may have. */
#pragma once
#include "common/base/value.h"

/* The file's value, with what its `data.upgrade` and `data.health` imply. An error reads "FILE:LINE: KEY: CAUSE". */
must_use jv kinds_file_read(const char *family);
/* The sorted names of all families that have a kinds file, whether or not --families names them. */
must_use jv kinds_file_names(void);
/* The values of those files, by family. One that cannot be read is left out. */
must_use jv kinds_file_read_all(void);
