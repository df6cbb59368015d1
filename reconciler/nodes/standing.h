/* Works out from its members how a campaign stands: which stage is open, how far that is, and what it waits for.
 *
 * A stage passes when all its nodes have the new driver and are healthy, the last of them has soaked, and a person has
 * approved it if the policy asks for that. The next stage opens only once the record says so. */
#pragma once
#include "reconciler/nodes/campaign.h"

/* A policy's annotation of this name and a stage's approves that stage, for the revision that is its value. */
#define APPROVE_ANNOTATION "rigger/approve-"

/* Fills in `campaign->standing`. The policy's `opening` is for the same time. */
void standing_update(struct campaign *campaign, double now);
/* Whether the member could be one of that stage's nodes, if the stage has room. */
bool stage_suits(const struct campaign *campaign, int stage, const struct member *member);
/* Why the policy lets nothing be disturbed now, as {for, cause, fix, until}: a fault, or a closed window. Else null. */
must_use jv window_wait(const struct maintenance_policy *policy);
