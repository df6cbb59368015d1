/* Turns a snapshot back into the cluster that it stands for.
 *
 * A snapshot has the nodes, the pods of users and what users wrote, and none of the objects that rigger makes. Those
 * are made anew, as for any manifests. Only a driver that was outdated when the snapshot was taken is then put
 * back so. */
#pragma once
#include "cli/lib/source.h"

/* Does what world_paths does, for the snapshot with the files laid over it. */
must_use jv restored_paths(struct source *before, jv snapshot, jv files);
