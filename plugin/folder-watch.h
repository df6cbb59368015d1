/* Watches the kubelet's folder, so that a restart of the kubelet is noticed at once.
 *
 * It only saves time. A host may have no inotify instance left, and the sockets are looked at after each scan too. */
#pragma once
#include <stdbool.h>

/* Starts the watch unless it runs, also on a folder that has appeared or been replaced since the last call. */
void folder_watch(void (*on_change)(bool has_new_kubelet));
