/* Counts signals and repairs for /metrics, and names their nodes.
 *
 * No label holds a condition's reason or message, which are someone else's text and can take any number of values. */
#pragma once

/* Follows the tables health and maintenance. */
void health_series_on_commit(void);
