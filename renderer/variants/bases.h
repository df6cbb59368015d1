/* Finds the DaemonSets of a part, each of which may become a base, and renders their variants.
 *
 * A variant's id follows from its base and its causes, and never from its nodes or its settings. So an edit of an
 * overlay changes a variant in place, and a node that comes or goes changes no DaemonSet. */
#pragma once
#include "common/base/value.h"

/* Gives a base for each DaemonSet of one of the parts that `plan` has listed, and none if the part fails. A base has:
 *   key, name     those of the DaemonSet;
 *   selector      its node selector before any overlay;
 *   overlays      what overlays_for_nodes gives for it;
 *   trait         the name of the trait by which its family makes `variants` of the part, or null;
 *   label, due    the keys of the node labels that hold a variant's id, and that say that one is due;
 *   pool          for a driver, the key of its family's pool label;
 *   part          the part that it comes from. */
must_use jv bases_of(jv context, jv family, jv part);
/* Gives the variant of a base for the value of its trait, or "", and the names of some of its overlays. It has `id`,
 * `key`, `trait` and `overlays`. It also has `part`, for part_write, and `settings`, a fingerprint of what its pods are
 * like, or else `fault`. With no cause it is the base itself, whose id is "". */
must_use jv base_variant(jv base, const char *trait, jv overlays);
/* Frees the variants that have not been asked for since this was last called. */
void bases_sweep(void);
