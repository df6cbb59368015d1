/* Stages that run as a pipe under a command, or a recording that stands in for them. They end with the command. */
#pragma once
#include "cli/lib/snapshot.h"

struct pipeline;

/* `commands` is an array of [VERB, ARGUMENT...]. Each also gets the flags that say which cluster and families. */
struct pipeline *pipeline_of_watcher(jv arguments);       /* it shares stdin with the command */
struct pipeline *pipeline_of_filters(jv commands);        /* what they log is shown only if they fail */
struct pipeline *pipeline_of_recording(const char *path); /* "-" is stdin; exits if it cannot be opened */

/* Reads what comes within the seconds, or what comes next if they are negative. True, false at the end, or an error. */
must_use jv pipeline_read(struct pipeline *pipeline, struct snapshot *into, double seconds);
/* Gives filters the lines, which end in a commit, and reads up to theirs. Null or an error. */
must_use jv pipeline_exchange(struct pipeline *pipeline, const struct buffer *lines, struct snapshot *into);
/* Frees it, and gives the worst exit status of those that had ended by themselves. */
int pipeline_end(struct pipeline *pipeline);
