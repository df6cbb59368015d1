/* Asks the families what their resource names, labels and DRA devices mean.
 *
 * A family that has GPUs says so in cli/jq/devices/FAMILY.yaml and FAMILY.jq, as docs/dev/families.md describes. Its
 * rule runs once for all nodes that have the same labels and resources of that family. */
#pragma once
#include "cli/lib/inventory.h"

/* Lends each family's YAML file, by family, or an error. */
jv device_families(void);
/* Each lends the name of the family that has this extended resource or DRA driver, or NULL. */
const char *family_of_resource(const char *resource);
const char *family_of_driver(const char *driver);

/* Returns the result of the family's rule `node`, null if the node has none of its GPUs, or an error. The rule's
 * results are kept in the inventory. */
must_use jv device_rules_describe(struct inventory *inventory, const struct gpu_node *node, const char *family);
