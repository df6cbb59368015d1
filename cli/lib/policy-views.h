/* Adds what MaintenancePolicies have to say to a survey, with the rules of cli/jq/rollouts.jq. */
#pragma once
#include "cli/lib/survey.h"

/* Amends the views in `result`, and adds its `rollouts`. Without a policy it compiles nothing. Returns null or an
 * error. */
must_use jv policy_views_add(const struct survey *survey, jv *result);
