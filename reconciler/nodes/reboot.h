/* Reboots a node by a task, and proves that by a new boot ID.
 *
 * An order is the boot ID that is to end, noted on the node. It gets one pod, and no second one if that goes. The pod
 * compares the boot ID itself, so it does nothing if the node has rebooted meanwhile. */
#pragma once
#include "reconciler/nodes/step.h"

/* Orders a reboot, unless the annotation `key` has an order already. It is true, and the step says why, until the node
 * is ready with another boot ID. The caller sets the timeout, and removes the annotation in the end. `pod` has the
 * `image`, which needs a shell and nsenter, and maybe `imagePullSecrets` and `serviceAccountName`. */
bool waits_for_reboot(struct step *step, const char *key, jv pod);
