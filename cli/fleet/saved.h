/* Lets `fleet` count the GPUs in a file of `rigger snapshot`, which has no rows of the stages. */
#pragma once
#include "cli/lib/snapshot.h"

/* If the paths name a snapshot, this fills `rows` with its inventory and its objects, and returns true. Otherwise it
 * returns false, or an error. */
must_use jv saved_read(struct snapshot *rows, jv paths);
