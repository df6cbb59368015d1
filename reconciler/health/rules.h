/* Decides what a condition means, by the rules of a family and of a policy.
 *
 * The first of the family's rules that matches counts. The first of the policy's that matches replaces the action and
 * the duration, as far as it has them. */
#pragma once
#include "common/base/value.h"

/* `condition` is {status, reason, message}. Gives {action, for}, with `general`, `monitor` and `means` from the
 * family's rule, or null if no rule calls the condition bad. */
must_use jv rules_verdict(jv family_rules, jv policy_rules, const char *type, jv condition);
