/* Tells a release what it needs to know of the vendors. It reads the kinds files of those among --families that have
 * drivers, which are the ones with `data.upgrade`. */
#pragma once
#include "common/base/value.h"

/* Gives the kinds file of any family, with or without drivers. If it cannot be read, the program ends with status 1. */
must_use jv family_file(const char *name);
/* Lends the kinds files of the families that have drivers. */
jv family_files(void);
/* Gives the names of those families. */
must_use jv family_names(void);
/* Lends the entries of `resources`, each with apiVersion, kind and resource. There are none if no family
 * has drivers. */
jv family_resource_kinds(void);
/* Says whether an object, or an owner reference, is of one of those kinds. */
bool family_has_kind(jv reference);
/* Gives the items of the list `data.upgrade.FIELD`, of all those families. */
must_use jv family_upgrade_data(const char *field);
/* Gives the ResourceClaims in the cluster that hold a GPU, as an object whose keys are NAMESPACE/NAME. */
must_use jv family_gpu_claims(void);
