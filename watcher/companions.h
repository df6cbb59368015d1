/* Decides when a companion is served. That is a family whose kinds file has `servedWith`: it has no devices of its own,
 * and its resources govern the nodes of other families, its hosts.
 *
 * A companion is watched from the turn in which its first host becomes active, so no commit shows a host without it. It
 * has no Lease and no namespace of its own, and uses those of one host. */
#pragma once
#include "watcher/family.h"

bool family_is_companion(const struct family *family);
/* Whether the family's resources are to be watched: it is no companion, or one of its hosts is active. */
bool companion_is_due(const struct family *family);
/* Adds to a companion's row `hosts`, which has the resource kinds of each active host, and `leaseOf`. */
void companion_describe(const struct family *family, jv *row);
