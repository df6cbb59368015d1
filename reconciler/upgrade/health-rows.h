/* Publishes the `health` table, which has a row for each node with a signal. */
#pragma once

void health_rows_update(void);
