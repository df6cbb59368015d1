/* The state before the change, when it is not a cluster: manifests for the watcher to lay the files over. */
#pragma once
#include "cli/lib/source.h"

/* Reads the paths into `before`, and gives the paths that stand for that state, or an error. Manifests without any
 * DaemonSet stand for a cluster on which rigger has done all its work. */
must_use jv world_paths(struct source *before, jv paths);
/* Pods are many, so they go past the watcher: this adds their rows to what it saw. */
void world_add_pods(const struct source *before, struct snapshot *seen);
