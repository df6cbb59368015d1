/* Says how each MaintenancePolicy stands, in the table `maintenance`. A row's `status` is written to the policy as it
 * is, and the planner reads its records back from there. */
#pragma once
#include "reconciler/nodes/campaign.h"

/* Puts the rows that may have changed. The campaigns' standings are up to date. */
void policy_status_publish(void);
/* Whether nothing is under way, and all that is pending waits for a window, a soak or an approval. */
bool campaign_waits_on_purpose(const struct campaign *campaign);
