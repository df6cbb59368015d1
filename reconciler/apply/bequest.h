/* Hands the pods of a staged rollout's candidate to the driver's own DaemonSet, where orphaning them is not safe.
 *
 * Any DaemonSet whose selector matches an orphan may adopt it, and one that does not select its node then deletes it. A
 * base matches the pods of its variants, and a driver may have one selector for all its kernels. There each pod is
 * given its new owner directly, before the candidate is deleted. */
#pragma once
#include <stdbool.h>

/* Whether a DaemonSet other than its heir would match the pods of the candidate with this key. */
bool bequest_is_needed(const char *key);
/* Whether its pods have been handed over. If not, this sees to it that they will be. */
bool bequest_is_made(const char *key);
void bequests_on_commit(void);
bool bequests_busy(void);
