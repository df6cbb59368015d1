/* Compares a desired object with the live one, and says what to send. It makes no request.
 *
 * The annotation rigger/hash records what was last applied, and the managedFields show whether someone has edited it
 * since. A new pod template restarts pods, so the live template is kept unless the new one means something else
 * (invariant 4). The annotation rigger/template records that meaning. */
#pragma once
#include "common/base/value.h"

#define PART_ANNOTATION "rigger/part"

/* `live` is null if the object does not exist, and `family` is the family's row. The result is null if nothing differs.
 * Otherwise it has these fields:
 * - `action` is "create", "update" or "adopt", and `why` gives the reason for the log.
 * - `body` is what to send: a merge patch if `merge` is true, and otherwise a server-side apply.
 * - `restarts` says that the pod template changes.
 * - `moves` says that only the node selector or tolerations change, in a DaemonSet that rigger places.
 * - `undoes` says that the write undoes an edit by someone else. */
must_use jv compare(jv wanted, jv live, jv family);
/* The `before` and `after` of a `change` row. `difference` is a result of `compare`, or null for a deletion. */
must_use jv compare_readably(jv difference, jv live, jv family);
