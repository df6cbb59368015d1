# The status of a MaintenancePolicy. The planner makes it and reads it back as its memory, so it is written as it
# stands in the `maintenance` row. These rules add the Ready condition and the Events.
include "common/jq/k8s";
include "common/jq/text";
include "statusd/rules/fleet/events";
include "statusd/rules/fleet/shared";
include "statusd/rules/fleet/words";

def _overlaps:
  .overlaps[]? | "\(.nodes | counted("node")) that it selects belong\(if .nodes == 1 then "s" else "" end)"
                 + " to the older MaintenancePolicy \(.policy | split("/")[-1])";

def _progress:
  if .waitingFor then "Waiting for \(.waitingFor)"
  elif .phase == "Progressing" then "Nodes are getting a new driver"
  else "No rollout is under way" end;

# In: the `maintenance` row, with the status that the policy should have.
def _ready:
  [_overlaps] as $overlaps
  | [.status.rollouts[]? | select(has_failed) | outcome_text] as $failures
  | if (.faults | length) > 0 then
      { status: "False", reason: "Invalid",
        said: [(.faults[:5][] | fault_text), "its nodes are held until that is corrected"] }
    elif $failures != [] then {status: "False", reason: .status.phase, said: $failures[:3]}
    elif .status.repair.breakerOpen then
      {status: "False", reason: "RepairsStopped", said: ["Too many nodes are unhealthy at once, so no repair starts"]}
    elif $overlaps != [] then {status: "True", reason: "Overlapping", said: []}
    else {status: "True", reason: (.status.phase // "Idle"), said: [.status | _progress]} end
  | {type: "Ready", status, reason, message: (.said + $overlaps[:5] | join("; ")[:8000])};

# Out: the merge patch that makes the input out of $old.
def _replacing($old):
  if type == "object" and ($old | type) == "object" then
    ($old | map_values(null)) + with_entries(.key as $key | .value |= _replacing($old[$key]))
  else . end;

def report:
  select(.maintenance and .maintenance.uid == .resource.metadata.uid)
  | . as {$maintenance, $now, resource: {status: $old, metadata: {$generation}}}
  | shared_status as {$leads, $status}
  | $status
  | if $leads then
      .observedGeneration = $generation
      | .conditions = ( [$maintenance + {$status} | _ready | .observedGeneration = $generation]
                        | timed_conditions($old.conditions; $now) )
    else . end
  | {status: _replacing($old), events: policy_events($old)};
