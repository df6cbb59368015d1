/* Counts the GPUs by model and health, and the nodes of each pool, for /metrics.
 *
 * It goes by what nodes offer and by their signals. What is in use is not counted, as that takes the users' pods. */
#pragma once

/* Follows the tables family, class, node and health, and the DaemonSets in `object`. */
void gpu_series_on_commit(void);
