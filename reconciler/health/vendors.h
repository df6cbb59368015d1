/* The families that have `data.health`, and which nodes have their devices. */
#pragma once
#include "common/format/json.h"

/* Follows the `family` and `class` tables, and says whether what a family knows of health has changed. */
bool vendors_update(void);
void vendors_forget(void);
/* Lends them as an array, in which those that upgrade drivers come first. Each is its parsed `data.health`, with `name`
 * and `upgrade`, which is its `data.upgrade`. */
jv vendors_all(void);
/* Lends the labels of the class of that key. */
jv vendors_class_labels(const char *class);
/* Takes the text of a pod's labels. Lends them parsed as `labels`, with the vendor whose operand the pod is as
 * `operandOf`, and whose device plugin as `pluginOf`. */
jv vendors_of_pod(struct span labels);
/* `devices` and `class` are those of the node's row. */
bool vendor_has_node(jv vendor, jv devices, const char *class);
