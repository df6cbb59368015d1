/* Answers Allocate: the device nodes, mounts and CDI names that each container gets for its IDs.
 *
 * Two shares of one card repeat everything, and the kubelet drops the repeats. One ID that is unknown or unhealthy
 * fails the whole request. */
#pragma once
#include "plugin/card.h"
#include "plugin/grpc/pool.h"
#include "plugin/grpc/status.h"
#include "plugin/kubelet.pb-c.h"

/* An answer may have this many nodes, mounts and names. It would be too large to send long before. */
enum { ANSWER_MAX_ITEMS = 150000 };

/* `has_spec` is asked once for each card, and says whether a runtime can resolve the card's CDI name. The answer refers
 * to the inventory. It is NULL if the status is set. */
AllocateAnswer *allocate_devices(const char *resource, const AllocateRequest *request,
                                 bool (*has_spec)(const struct card *card), struct pool *pool, struct status *status);
