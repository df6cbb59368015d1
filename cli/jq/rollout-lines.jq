# The lines of `rigger fleet` on the rollouts under MaintenancePolicies, which rollouts.jq has summed up.
include "cli/jq/words";

def _phase_style: {Waiting: "yellow", Progressing: "green"}[.] // "red";

def _stage_rows:
  .stages as $stages
  | ($stages[] | ["stage \(.name)", .text]),
    ( select(.failure.rollback | not) | [.nodes - ([0, $stages[].nodes] | add), .done - ([0, $stages[].done] | add)]
      | map([., 0] | max) | select(.[0] > 0)
      | [(if $stages == [] then "nodes" else "the rest" end), "\(.[1])/\(.[0])"] );

# In: the answer's `rollouts`.
def rollout_lines:
  ( .[:8][]
    | "",
      [ (.resource | styled("bold")), (.version | values | " to \(.)"), " under the policy \(.policy): ",
        (.phase | styled(_phase_style)) ],
      ([_stage_rows, (.group | values | ["group", .]), ["next", .next]] | columns("  ")) ),
  (length - 8 | and_more | "  \(.), which -o json lists");
