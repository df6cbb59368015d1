/* Sums a node up for its campaign, and keeps on the node which stage it is in and since when it has soaked. */
#pragma once
#include "reconciler/nodes/campaign.h"
#include "reconciler/nodes/step.h"

/* The stage that the node's row says it is in, for the campaign's present revision, or -1. */
int member_stage(const struct node_view *view);
/* Brings the view's member up to date. The node has been counted. */
void member_describe(const struct node_view *view);
/* Notes on the node that it is in that stage. */
void member_join(struct step *step, int stage);
/* Whether the step's node is in a stage, counting what the step itself has noted. */
bool member_has_joined(const struct step *step);
/* Starts and times the node's soak, and removes the notes that no longer hold. Call it after the states have run. */
void member_keep_notes(struct step *step);
