/* Makes an edit of a resource wait for other objects that were applied with it.
 *
 * Helm, Argo CD and Flux write the objects of one change one by one, and their watches arrive in any order. So a new
 * driver could be acted on before the MaintenancePolicy that was meant to stage it. A resource's annotation
 * `rigger/after` therefore lists objects as KIND/NAME=MARK, with commas between them, and a new generation of it is
 * refused until each has that value in its annotation `rigger/mark`. A generation that rigger has reported on without
 * that refusal is never refused later, so deleting a policy stops nothing that runs. A deletion never waits. */
#pragma once
#include "common/base/map.h"
#include "common/base/value.h"

/* Returns the fault that holds the resource back, or null. It remembers which objects it has looked at. */
must_use jv order_fault(const char *key, jv resource, jv family);
/* Forgets what a resource has waited for. */
void order_forget(const char *key);
/* Makes the verdict a refusal for that fault. */
void order_refuse(jv *verdict, jv fault);
/* Adds to `due` the keys of those `claims` that wait for an object which this commit has changed. */
void order_mark_due(jv claims, struct map *due);
