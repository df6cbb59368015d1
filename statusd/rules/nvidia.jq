# The status of an NVIDIADriver, a ClusterPolicy and a GPUCluster. States and reasons are upstream's, and a message
# starts with upstream's words. It holds nothing that changes while a pod waits, so waiting costs no write.
include "common/jq/k8s";
include "common/jq/text";
include "statusd/rules/fleet/words";
include "statusd/rules/nvidia/workloads";
include "statusd/rules/nvidia/metrics";

def _text: [.cause, (.field | given | " (\(.))"), (.fix | given | "; \(.)")] | add;

def _is($kind): .resource.kind == $kind;

# In: the input of `report` with its `waits`, here and below. Out: the faults of rendering and writing, each with
# its `state`.
def _failures:
  .outcome
  | ( .faults[]?,
      (.errors[]? | {part, cause: "failed to create/update objects: \(.object): \(.message)"}),
      # Some distributions bring their own RuntimeClass, which serves as well.
      ( .foreign[]? | select(startswith("RuntimeClass/") | not)
        | {cause: "\(.) belongs to someone else", fix: "delete it, or turn off the operand that needs it"} ) )
  | {state: (.part | state_of), text: _text};

def _failure_text($policy):
  if .state == null then .text
  elif $policy then "Failed to reconcile \(.state): \(.text)"
  else "Error syncing state \(.state): \(.text)" end;

# While a policy's stages run, the pods may all be ready although few or none of them run what the spec says.
def _candidate:
  select((.outcome.proven | length > 0) and (.afterUpgrades | not))
  | if .failedCandidate then .failedCandidate | outcome_text
    else "The driver of this spec is a candidate until the stages of its MaintenancePolicy have passed" end;

def _driver_waits:
  [ .waits[].text,
    ( select(any(.verdict.pools[]?; .joining))
      | "some nodes that it selects still run another driver, until the upgrade reaches them" ) ] as $waits
  | [_candidate] as $candidate
  | select($waits + $candidate != [] or (.rollout.failed // 0) > 0)
  | {reason: "DriverNotReady", said: ([$candidate[0] // "Waiting for driver pod to be ready"] + $waits[:3])};

def _policy_waits:
  .waits as $waits
  | ( .resource.spec.driver.useNvidiaDriverCRD
      and (.rollout.all | (.pending // 0) - (.skipped // 0) + (.inProgress // 0) > 0) ) as $upgrading
  | [_candidate] as $candidate
  | select($waits + $candidate != [] or $upgrading or (.rollout.failed // 0) > 0)
  | { reason: "OperandNotReady",
      said: [ "ClusterPolicy is not ready", $candidate[],
              ($waits | given | "states not ready: [\(map(.state) | in_state_order | join(" "))]"),
              ( select($upgrading)
                | "NVIDIADriver upgrade has not completed; one or more NVIDIADriver-owned Nodes are marked pending,"
                  + " in-progress, or failed" ),
              $waits[:3][].text ] };

def _cluster_waits:
  [.waits[].text, (.outcome.removing[]? | "\(.) is being deleted")]
  | given | {reason: "OperandNotReady", said: (["Waiting for operand pods to be ready"] + .[:3])};

def _success:
  if _is("ClusterPolicy") | not then ["Reconciled", "All resources have been successfully reconciled"]
  elif .verdict.cluster.nfd or .verdict.cluster.gpuNodes | not then
    ["NFDLabelsMissing", "No NFD labels found", "install Node Feature Discovery"]
  elif .verdict.cluster.gpuNodes | not then
    ["NoGPUNodes", "No GPU node found, watching for new nodes to join the cluster."]
  else ["Reconciled", "ClusterPolicy is ready as all resources have been successfully reconciled"] end
  | {state: "ready", reason: .[0], said: .[1:]};

def _deletion:
  { state: "notReady", reason: "Deleting",
    said: [ "It is being deleted, and keeps the driver on \(.verdict.waiting | node_list) until no GPU pod runs there",
            "`rigger why \(.resource.kind | ascii_downcase)/\(.resource.metadata.name)` says how to force or"
            + " abandon that" ] };

# Out: {state, reason, said}, with `failed` if the user has to act.
def _finding:
  _is("ClusterPolicy") as $policy
  | if .verdict.deleted then _deletion
    elif (.verdict.faults | length) > 0 then
      .verdict | {state: (.state // "notReady"), reason: (.reason // "ReconcileFailed"), said: [.faults[:3][] | _text],
                  failed: true}
    else
      ( ( [(_failures | _failure_text($policy)), (.rollout.faults[]? | _text)] | unique | given
          | {reason: "ReconcileFailed", said: .[:3], failed: true} )
        // if $policy then _policy_waits elif _is("GPUCluster") then _cluster_waits else _driver_waits end
        | .state = "notReady" )
      // _success
    end;

def _pauses:
  if .verdict.paused then "paused: rigger changes nothing for it until the annotation rigger/paused is removed"
  else
    .outcome.paused | arrays | given
    | "paused: \(.[:3] | join(", ")) will not be changed until the annotation rigger/paused is removed"
  end;

# The state stays upstream's `ready` beside such nodes, so the message has to tell of them.
def _driverless:
  ( .rollout.driverless | values
    | (.count - ([.groups[].nodes[]] | length)) as $more
    | (.groups[] | "no driver on \({count: (.nodes | length), names: .nodes} | node_list): \(.cause)"),
      ($more | and_more | "\(.) without a driver, which `rigger fleet` lists") ),
  ( .driverless // {} | to_entries | sort_by(.key)[:3][]
    | "\(.key) has no driver on \(.value | {count, names: ([.groups[].nodes[]] | sort[:3])} | node_list)" );

def _node_faults:
  .verdict.nodeFaults[]?
  | {quiet, cause: "\(.nodes | node_list(false)): \(.cause)", fix: "`rigger why node/\(.nodes.names[0])` says more"};

def _warnings: [.verdict.warnings[]?, (_node_faults | select(.quiet | not)), .outcome.warnings[]?];

def _conditions($finding; $message):
  if $finding.state == "ready" then
    [ {type: "Ready", status: "True", reason: $finding.reason, message: $message},
      {type: "Error", status: "False", reason: "Ready", message: ""} ]
  else
    [ {type: "Ready", status: "False", reason: "Error", message: ""},
      {type: "Error", status: "True", reason: $finding.reason, message: $message} ]
  end;

def _events($finding):
  [ ( select($finding.failed) | $finding
      | {type: (if .state == "disabled" then "Normal" else "Warning" end), reason, message: .said[0]} ),
    ( _warnings[]
      | {type: "Warning", reason: (if .code == "ignored" then "IgnoredField" else "NeedsAttention" end),
         message: fault_text} ),
    (_pauses | {type: "Normal", reason: "Paused", message: .}),
    (.workloads[]? | broken_pods | {type: "Warning", reason: "PodFailing", message: .}),
    ( .rollout | select((.pending // 0) + (.inProgress // 0) > 0)
      | {type: "Normal", reason: "DriverUpgrade", message: "Upgrading the driver to generation \(.generation)"} ),
    ( .rollout.waiting[]? | select(.for | IN("job", "budget", "failure", "unknown-state", "fit", "admission", "user"))
      | { type: (if .for == "job" then "Normal" else "Warning" end), reason: "DriverUpgradeWaiting",
          message: "node \(.node) waits for \({cause, fix} | fault_text)" } ) ];

def _report:
  .waits = [waits]
  | _finding as $finding
  | .resource as {metadata: {$generation}, status: {conditions: $old}}
  | .now as $now
  | ([ $finding.said[], (.rollout.message | values), _driverless, _pauses,
       (_warnings[:5][] | "warning: \(fault_text)"), ([_node_faults | select(.quiet).cause][:3][]) ]
     | join("; ")[:8000]) as $message
  | (_conditions($finding; $message) | map(.observedGeneration = ($generation // 1))) as $conditions
  | { explain: [.waits[:3][].explain[]],
      status: ({state: $finding.state, conditions: ($conditions | timed_conditions($old; $now))}
               + if _is("NVIDIADriver") or $finding.state == "ignored" then {} else {namespace: .family.namespace} end),
      events: _events($finding),
      metrics: gauges($finding.state; .waits = [waits] | _finding.state) };

def _farewell:
  select(_is("GPUCluster")) | .outcome.removing | given
  | { events: [{ type: "Normal", reason: "DrainingClaimConsumers",
                 message: ("Waiting for ResourceClaim-consuming DaemonSet(s) to terminate: "
                           + (map(split("/")[-1]) | join(", "))) }] };

def report:
  if .verdict.silent then empty
  elif .resource.metadata.deletionTimestamp and (.verdict.waiting.count // 0) == 0 then _farewell
  elif .outcome == null and (.verdict.faults | length) == 0 then empty
  else _report end;
