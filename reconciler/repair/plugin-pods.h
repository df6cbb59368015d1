/* The pods of the device plugins, by node, which a repair restarts. Little is kept of each, as every node has one. */
#pragma once
#include "common/base/value.h"

/* Follows the table `pod`, and names each node whose plugin has changed. */
void plugin_pods_update(void (*touch)(const char *node));
/* Gives that family's on the node, each as a reference with `ready` and `deleting`. */
must_use jv plugin_pods_on(const char *node, const char *vendor);
void plugin_pods_forget(void);
