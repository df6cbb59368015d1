/* Says what the planner would do if the `change` rows were written.
 *
 * It lays the changes over the DaemonSets that are seen, and then asks the planner's own rules about each node. The
 * `trial` rows, which `rigger plan` adds, say what only the API server can know. */
#pragma once

/* Takes in a commit and puts the `forecast`, `schedule` and `maintenance` rows. */
void forecast_update(double now);
