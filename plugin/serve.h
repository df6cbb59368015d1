/* The plugin as it runs on a node. It scans at intervals, and keeps an endpoint for each resource that has a device.
 * All of it happens in one thread, on one event loop, and no failure of a peer or a file ends it. */
#pragma once

/* Returns after SIGTERM or SIGINT, with the sockets removed. */
void serve(void);
