/* What the cluster has of variants and their bases, from the `object` rows of DaemonSets. */
#pragma once
#include "common/base/value.h"

/* Follows the changed rows. Returns true if a function below would now give another answer than it has given. */
bool deployed_update(void);
/* Lends the variants by their ids. Each has `id`, `key`, the key of its `base`, the key of its node `label`, the UID of
 * its `owner`, its `overlays`, the value of its `trait` or "", and `driver`. */
jv deployed_variants(void);
/* Lends the variant that has this object key, or null. */
jv deployed_variant_at(const char *key);
/* Lends the facts of a base, or null if it is not in the cluster:
 *   label      the key of the node label whose nodes it keeps off, if it does;
 *   observed   the DaemonSet controller has seen it as it is;
 *   placed     it selects its nodes by rigger's labels for drivers;
 *   paused     it has the annotation rigger/paused. */
jv deployed_base(const char *key);
/* Lends one of the variants that the resource with this UID controls, in the order of their ids. Past the last one, it
 * gives null. */
jv deployed_variant_of(jv owner, size_t position);
