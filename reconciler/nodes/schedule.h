/* Gives a campaign's members their slots, and touches the nodes for which anything has changed. */
#pragma once

/* The touched nodes have been counted. Call it before budget_schedule, which serves the nodes that have no policy. */
void campaigns_schedule(double now);
/* Works out how the campaigns stand, and gives out nothing. */
void campaigns_review(double now);
