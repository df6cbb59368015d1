/* What the `retention` rows say about a staged rollout.
 *
 * Until its stages have passed, a driver's DaemonSet keeps the proven template and is not written. The rendered
 * template goes to a sibling, the candidate, which has only the nodes that the planner gives it. */
#pragma once
#include "common/base/value.h"

/* Whether the DaemonSet with this key is to stay as it is. */
bool keeps_proven(const char *key);
/* The sibling of the DaemonSet that is rendered as this JSON text, or null if the planner asks for none. */
must_use jv candidate_of(const char *key, const char *rendered);
bool is_candidate(jv object);
/* The propagation policy with which the planner lets the sibling with this key go, or NULL while it must stay. Where
 * its pods cannot be left as orphans, it stays until bequest.c has handed them over. */
const char *candidate_removal(const char *key);
