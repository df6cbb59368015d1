# What the answer of `rigger plan` says of MaintenancePolicies. The input is that of `answer` in plan.jq, to which
# cli/plan/schedules.c has added `policies` and `schedule`.
include "common/jq/k8s";
include "common/jq/text";

# Without any node, a stage that selects none says nothing of the policy, and the plan says that it cannot know.
def policy_faults:
  .nodeCount as $nodes
  | .policies // {} | to_entries[] | .key as $resource
  | .value | . as {$source, $sources}
  | .faults[]? | select($nodes > 0 or (.field // "" | startswith("spec.rollout.stages") | not))
  | . + {$resource, source: ($sources[.field // ""] // $source)};

def policy_warnings:
  .policies // {} | to_entries[] | .key as $resource
  | .value.overlaps[]?
  | { $resource, code: "overlap", about: {policy},
      text: "it has no effect on \(.nodes | counted("node")), as the older \(.policy | split("/")[-1]) comes first" };

def _with_dates: reduce ("opens", "closes", "starts", "ends") as $field (.;
  if .[$field] then .[$field] |= (floor | todate) else . end);

def schedules:
  [ .schedule[]? | select(.stages | length > 0)
    | { policy: (.policy | split("/")[-1]), resource: .rollout, waveSeconds, ends, "local": .["local"],
        seconds: (if .ends and .stages[0].starts then .ends - .stages[0].starts else null end),
        stages: (.stages | map(_with_dates)), windows: (.windows | map(_with_dates)) }
    | _with_dates ];
