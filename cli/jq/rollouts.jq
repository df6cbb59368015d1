# Adds what MaintenancePolicies have to say to a survey (see survey.jq). It is compiled only if there is a policy.
#
# The input has the `survey`, the table `maintenance`, the words of `kubectl`, and `ofNode`, which is true if the
# survey is of one node. A finding that is `onPurpose` tells of a wait that needs nobody, and one that is an `echo` is
# in another view too. `fleet` lists neither as needing attention.
include "common/jq/k8s";
include "cli/jq/words";
include "statusd/rules/fleet/words";

def _is_planned: IN("window", "soak", "stage", "group");

def _topic: .limit // .topic;

# In: a finding. The planner gives a command as a fix, without the user's --context and --kubeconfig.
def _with_command($kubectl):
  ([.fix // "" | capture("\\A(?<before>.*?)kubectl (?<rest>(annotate|label) .*)\\z")][0]) as $parts
  | if $parts == null or (_topic | IN("approval", "halted") | not) then .
    else
      .command = "\($kubectl | shell) \($parts.rest)"
      | .fix = ( ($parts.before | rtrimstr(" ") | rtrimstr(":") | given)
                 // "approve it, which holds for this version only" )
    end;

# In: a rollout of a policy's status.
def _rollout_findings($policy):
  ( if has_failed then {level: "problem", topic: "halted", cause: outcome_text, fix: .waits.fix}
    elif .waits["for"] == "approval" or .phase == "Waiting" then
      .waits | { level: "wait", topic: .["for"], onPurpose: (.["for"] | _is_planned), fix,
                 cause: "the rollout under \($policy) waits for \(.cause)" }
    elif .waits["for"] == "stage" and .inProgress == 0 then
      {level: "wait", topic: "stage", cause: "the rollout under \($policy) waits for \(.waits.cause)"}
    elif .phase == "Progressing" and .stage then
      { level: "wait", topic: "stage", onPurpose: true,
        cause: "the rollout under \($policy) is in its stage \(.stage)" }
    else empty end )
  + {resource};

def _fault_findings($key):
  .faults[]?
  | { level: "problem", topic: "policy", resource: $key, fix,
      cause: "\({field, cause} | fault_text), so no node under \($key) gets a new driver" };

def _own_findings($key):
  _fault_findings($key),
  ( .overlaps[]?
    | { level: "note", topic: "overlap", resource: $key,
        cause: "it has no effect on \(.nodes | counted("node")), as the older \(.policy | name_of_key) comes first" } );

def _stage_text:
  (if .nodes > 0 then "\(.done // 0)/\(.nodes) " else "" end)
  + ( {Pending: "to come", Upgrading: "upgrading", AwaitingApproval: "awaits approval", Passed: "passed",
       Failed: "failed", Soaking: "soaks until \(.soakEnds)"}[.state] // .state );

# In: a rollout. Out: what happens next by itself, or what has to be done first.
def _next_text:
  .stage as $present
  | ([.stages[]?.name] | [range(1; length) as $at | select(.[$at - 1] == $present) | .[$at]][0]) as $following
  | (if $following then "stage \($following)" else "the other nodes" end) as $afterwards
  | if .phase == "RollingBack" then "its nodes return to \(proven_text)"
    elif has_failed then "nothing, until the driver's spec changes or you retry"
    elif .phase == "Invalid" then "nothing, until the policy is corrected"
    elif .phase == "Waiting" and (.waits["for"] | . == "soak" or . == "approval") then
      "waits for \(.waits.cause); then \($afterwards)"
    elif .phase == "Waiting" then "waits for \(.waits.cause)"
    elif $present then "stage \($present) finishes; then \($afterwards)"
    else "\((.pending // 0) + (.inProgress // 0) | counted("node")) to go" end;

# In: a rollout. Out: its item of `rollouts` in the answers.
def _summary($policy):
  { policy: ($policy | name_of_key), resource, phase, stage, group, version, provenVersion, revision, nodes, done,
    pending, inProgress, failed, failure, waits, stages: (.stages // [] | map(.text = _stage_text)), next: _next_text }
  | with_entries(select(.value != null));

def _rollout_chain:
  { title: "rollout",
    text: ("\(driver_text): \(.phase)"
           + if .failure.rollback then "" else ", \(.done // 0) of \(.nodes | counted("node")) done" end) },
  (.stages[]? | {title: "stage", text: "\(.name): \(_stage_text)"}),
  (.group | values | {title: "group", text: .}),
  {title: "next", text: _next_text};

def _is_active: .phase != "Idle" and (.phase != "Invalid" or .pending > 0);

def _policy_view($row):
  .key as $key
  | .chain = [ ($row.status | values | {title: "phase", text: "\(.phase), with \(.nodes // 0 | counted("node"))"}),
               ($row.status.windowCloses | values | {title: "window", text: "open until \(.)"}),
               ($row.status.nextWindow | values | {title: "window", text: "the next opens at \(.)"}),
               ($row.status.rollouts[]? | select(_is_active) | _rollout_chain),
               ( $row.status.repair | values
                 | { title: "repair",
                     text: ("\(.unhealthy // 0) unhealthy of \(.maxUnhealthy) at most, \(.repairing // 0) being "
                            + "repaired, \(.held // 0) held") } ) ]
  | .findings += [ ($row | _own_findings($key)),
                   ( $row.status
                     | (.rollouts[]? | _rollout_findings($key)),
                       ( select(.repair.breakerOpen)
                         | { level: "problem", topic: "repair", resource: $key,
                             cause: "too many nodes are unhealthy at once, so no repair starts",
                             fix: "`rigger fleet` lists them; look for a common cause" } ),
                       ( .rollouts[]? | select(.phase == "Progressing" and .stage == null)
                         | {level: "wait", topic: "upgrade", resource, cause: "\(driver_text): \(_next_text)"} )
                     | .echo = (.topic != "repair") ) ]
  | .undone = [select(.object.status.observedGeneration != .object.metadata.generation) | "reported on \($key)"];

# A proven pool's image is not that of its resource's spec, so its version still ends in its system.
def _driver_view($rollouts):
  .key as $key
  | [$rollouts[] | select(.rollout.resource == $key and (.rollout | _is_active))] as $own
  | if $own == [] then .
    else
      .chain += [$own[] | {title: "policy", text: .policy}, (.rollout | _rollout_chain)]
      | .findings += [ $own[] | .policy as $policy
                       | (.rollout | _rollout_findings($policy)),
                         (select(.rollout.phase == "Invalid").row | _fault_findings($policy) | .resource = $key) ]
      | .workloads |= map("-\(.system)" as $suffix | if .pool then .version |= rtrimstr($suffix) else . end)
      | if all($own[]; .rollout.phase == "Waiting") then del(.unready) else . end
    end;

# In: a group's view. What all nodes of a rollout wait for is told once, for their resource.
def _node_view($of_node; $told):
  .findings |= map(
    if _topic | _is_planned then .onPurpose = true elif _topic == "halted" then .level = "problem" else . end
    | select(. as $finding | $told | map(select(.resource == $finding.resource).topic)
             | if $of_node then all(. != ($finding | _topic))
               else . == [] or ($finding | _topic | _is_planned or IN("approval", "halted") | not) end));

def amend:
  . as {$maintenance, $kubectl, ofNode: $of_node}
  | [$maintenance | to_entries | sort_by(.key)[] | {policy: .key, row: .value, rollout: .value.status.rollouts[]?}]
    as $rollouts
  | [$rollouts[] | .policy as $policy | .rollout | _rollout_findings($policy)] as $told
  | .survey
  | .resources |= map( if .object.kind == "MaintenancePolicy" then _policy_view($maintenance[.key])
                       else _driver_view($rollouts) end
                       | .findings |= map(_with_command($kubectl)) )
  | .groups |= map(_node_view($of_node; $told) | .findings |= map(_with_command($kubectl)))
  | .rollouts = [$rollouts[] | .policy as $policy | .rollout | select(_is_active) | _summary($policy)];
