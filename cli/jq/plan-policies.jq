# What the answer of `rigger plan` says of MaintenancePolicies. The input is that of `answer` in plan.jq, to which
# cli/plan/schedules.c has added `policies` and `schedule`.
include "common/jq/k8s";
include "common/jq/text";
include "statusd/rules/fleet/words";

# Without any node, a stage that selects none says nothing of the policy, and the plan says that it cannot know.
def policy_faults:
  .nodeCount as $nodes
  | .policies // {} | to_entries[] | .key as $resource
  | .value | . as {$source, $sources}
  | .faults[]? | select($nodes > 0 or (.field // "" | startswith("spec.rollout.stages") | not))
  | . + {$resource, source: ($sources[.field // ""] // $source)};

def _rollouts: .policies // {} | to_entries[] | {policy: .key} + .value.status.rollouts[]?;

# Out: the changes, without those to a DaemonSet that keeps the proven driver because this very spec has failed.
def changes_that_go_ahead:
  [_rollouts | select(has_failed and .stage).resource] as $stopped
  | .wanted as $wanted
  | .changes
  | with_entries(select($wanted[.key].metadata.annotations["rigger/upstream-selector"] and .value.restarts
                        and [.value.owner] - $stopped == [] | not));

def _overlap_warnings:
  .policies // {} | to_entries[] | .key as $resource
  | .value.overlaps[]?
  | { $resource, code: "overlap", about: {policy},
      text: "it has no effect on \(.nodes | counted("node")), as the older \(.policy | split("/")[-1]) comes first" };

def policy_warnings:
  _overlap_warnings, (_rollouts | select(has_failed) | {resource: .policy, code: "halted", text: outcome_text});

def _with_dates: reduce ("opens", "closes", "starts", "ends") as $field (.;
  if .[$field] then .[$field] |= (floor | todate) else . end);

# In: a `schedule` row. $waiting has the rollouts that are in a soak or before an approval.
def _schedule($waiting):
  (.policy | split("/")[-1]) as $policy
  | .rollout as $resource
  | { $policy, $resource, waveSeconds, ends, "local": .["local"],
      waitsFor: ($waiting | map(select([.policy, .resource] == ["MaintenancePolicy/\($policy)", $resource]))
                 | .[0].waits.cause),
      seconds: (if .ends and .stages[0].starts then .ends - .stages[0].starts else null end),
      stages: (.stages | map(_with_dates)), windows: (.windows | map(_with_dates)) }
  | _with_dates;

def schedules:
  [_rollouts | select(.waits["for"] == "soak" or .waits["for"] == "approval")] as $waiting
  | [.schedule[]? | select(.stages | length > 0) | _schedule($waiting)];
