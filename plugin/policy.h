/* Chooses which of the free device IDs a container should get. An ID's card is the text before its first dash.
 *
 * The answer starts with the IDs that must be included, and the policy picks the rest. It depends on nothing but the
 * request. */
#pragma once
#include "plugin/grpc/pool.h"
#include "plugin/grpc/status.h"
#include "plugin/kubelet.pb-c.h"

enum policy {
    POLICY_NONE,     /* It follows the request's order, but takes one ID of each card before a second of any. */
    POLICY_BALANCED, /* Each time, it takes the smallest ID of the card that has the most IDs left. */
    POLICY_PACKED,   /* It takes the smallest IDs. */
};

/* Answers GetPreferredAllocation. The answer refers to the request's texts. It is NULL if the status is set. */
PreferenceAnswer *policy_prefer(enum policy policy, const PreferenceRequest *request, struct pool *pool,
                                struct status *status);
