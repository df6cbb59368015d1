/* Keeps the metrics of MaintenancePolicies and of the rollouts under them. Without a policy there are none. */
#pragma once

void rollout_series_on_commit(void);
