/* Runs stages as a pipe under a command, or reads a recording in their place.
 *
 * The stages are the operator's own programs, so a command reaches the same results as the operator does. Each gets the
 * flags that say which cluster and which families, and none outlives the command. */
#pragma once
#include "cli/lib/snapshot.h"

struct pipeline;

/* Starts the watcher, which shares stdin with the command. */
struct pipeline *pipeline_of_watcher(jv arguments);
/* Starts later stages from an array of [VERB, ARGUMENT...]. What they log is shown only if they fail. */
struct pipeline *pipeline_of_filters(jv commands);
/* Opens a recording, or stdin for "-". The program exits if it cannot be opened. */
struct pipeline *pipeline_of_recording(const char *path);

/* Reads what comes within the seconds, or what comes next if they are negative. Returns true, or false at the end, or
 * an error. */
must_use jv pipeline_read(struct pipeline *pipeline, struct snapshot *into, double seconds);
/* Reads the one commit of a watcher that runs with --once. Its rows are not checked, which for a large inventory would
 * take longer than using them. Returns null or an error. */
must_use jv pipeline_read_once(struct pipeline *pipeline, struct snapshot *into);
/* Gives filters the lines, which must end in a commit, and reads up to their own commit. Returns null or an error. */
must_use jv pipeline_exchange(struct pipeline *pipeline, const struct buffer *lines, struct snapshot *into);
/* Frees a pipeline whose output is no longer wanted, and shows nothing that it has logged. */
void pipeline_abandon(struct pipeline *pipeline);
/* Frees the pipeline, and returns the worst exit status of the stages that had ended by themselves. */
int pipeline_end(struct pipeline *pipeline);
