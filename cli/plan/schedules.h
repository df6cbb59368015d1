/* Gathers what a plan says of MaintenancePolicies: their faults, with the places in the files, and their schedules. */
#pragma once
#include "cli/lib/source.h"

/* Adds `schedule` and `policies` to the input of the rule `answer`. Each schedule's times gain a text in the time zone
 * of its windows, which jq cannot work out. */
void schedules_add(const struct source *source, jv *input);
