/* Splits the nodes of DaemonSets among their variants, and publishes the `placement` table with the labels for that.
 *
 * Which overlays select a DaemonSet is known only once it is rendered, so this is the renderer's job and not the
 * validator's. It looks at a class when that has changed, and at all classes when a base has. With no cause for a
 * variant and no trace of one, it keeps no plan and only passes the placements on. */
#pragma once
#include "common/base/value.h"

/* Follows the commit. Returns true if every resource must be planned again, as variants have come into use or gone out
 * of it. */
bool splits_follow(void);
/* Gives `existing` as the rule `plan` sees it: a variant's summary is under `variants` in that of its base, by the
 * value of its trait or by "". */
must_use jv splits_existing(jv existing);
/* Offers a resource's new plan. If this returns true, splits_update will publish it, and otherwise the caller does. A
 * null plan says that the resource has none any more. */
bool splits_take(const char *key, jv context, jv input, jv plan);
/* Publishes the placements, and calls `publish` for each plan that it has taken, if that plan or one of its variants
 * has changed. */
void splits_update(void (*publish)(const char *key, jv input, jv plan));
