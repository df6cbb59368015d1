/* Counts one node's GPUs, and what they are offered as.
 *
 * A GPU is a physical device. It may be offered whole, as shares or as partitions, and those are never added to the
 * GPUs. Where the API does not tell how many GPUs are behind them, the count is the least that is certain. */
#pragma once
#include "cli/lib/inventory.h"

/* Returns an error, or an array that has for each model on the node:
 *
 *   family, model, driver   `driver` is the version that a label names. It and `model` may be null.
 *   gpus, healthy           The numbers of physical GPUs.
 *   atLeast                 True if there may be more.
 *   unseen                  True in place of the numbers, if DRA may offer them and that could not be read.
 *   offers                  By the name of a resource or DRA driver, and then by unit (gpu, share, partition or
 *                           device): how many are `offered`, `inUse` and `free`, and the way of `sharing`.
 *
 * A GPU is not healthy if its node is not ready, if it is missing or not allocatable, or if a signal puts the whole
 * node in doubt. Nothing is free on such a node, nor on one that is cordoned. */
must_use jv node_gpus(struct inventory *inventory, const struct gpu_node *node);

/* Returns the unit of a DRA device of that family. */
const char *device_unit(jv device, const char *family);
/* Lends the name of the physical GPU that a DRA device is, or is part of. It is "" if that is not known. */
const char *device_gpu(jv device, const char *family);
