# The status of AMD's DeviceConfig: its conditions, its operands' counts, and an entry for each of its nodes.
include "common/jq/k8s";
include "common/jq/workloads";
include "statusd/rules/amd/nodes";

def _object($kind; $suffix): .objects["\($kind)/\(.family.namespace)/\(.resource.metadata.name)\($suffix)"];

# Upstream leaves zeros out.
def _counts: map_values(if . == 0 then null else . end) | if any([.[]][]; . != null) then . else null end;

# In: the input of `report`. The counts include those of the DaemonSet's variants.
def _daemonset_counts($suffix):
  "\(.resource.metadata.name)\($suffix)" as $name
  | [ _object("DaemonSet"; $suffix),
      (.workloads[]?.object | select(.metadata.annotations["rigger/variant-of"] == $name))
      | .status ]
  | (map(.numberAvailable) | add) as $available
  | { desiredNumber: (map(.desiredNumberScheduled) | add), availableNumber: $available,
      nodesMatchingSelectorNumber: $available }
  | _counts;

# These are the reasons why not all objects are written.
def _failures:
  (.outcome.faults[]? | fault_text),
  (.outcome.errors[]? | "\(.object): \(.message)"),
  (.outcome.foreign[]? | "\(.) belongs to something else; delete or rename it");

def _deletion_wait:
  select(.resource.metadata.deletionTimestamp)
  | if .verdict.driverRemains then "The deletion waits for the nodes' GPU pods to end, as it unloads the driver"
    else "The deletion waits for KMM to release the Module, and for the nodes to lose its labels and the taint "
         + "amd-gpu-driver-upgrade" end;

# Ready says that the objects are written, as it does upstream. Its message says what is known to be wrong besides.
def _outcome:
  ([.verdict.faults[]?, .verdict.held[]? | fault_text]) as $faults
  | [_failures] as $failures
  | if .verdict.reason == "NoMatchingNodes" then {ready: "NoMatchingNodes", error: "NoMatchingNodes", says: $faults}
    elif $faults != [] then {ready: "OperatorReady", error: "ValidationError", says: $faults}
    elif $failures != [] then {ready: "ReconcileFailed", error: "ReconcileFailed", says: $failures}
    elif .resource | is_paused then {ready: "Paused", says: ["It is paused by the annotation rigger/paused"]}
    else {whole: true, ready: "OperatorReady", says: [_deletion_wait // "Its objects are written"]} end;

def _conditions($outcome):
  [ $outcome.says[], (.rollout.message | values), ([.workloads[]? | broken_pods][0] | values),
    (.verdict.warnings[]?, .outcome.warnings[]? | fault_text) ] as $all
  | [ { type: "Ready", status: (if $outcome.whole then "True" else "False" end), reason: $outcome.ready,
        message: ($all | join(". ") | .[:8000]) },
      ( $outcome | select(.error)
        | {type: "Error", status: "True", reason: .error, message: (.says | join(". ") | .[:8000])} ) ];

def report:
  select(.outcome != null or (.verdict.accepted | not))
  | . as $in
  | _outcome as $outcome
  | (.verdict.accepted and .resource.metadata.deletionTimestamp == null) as $runs
  | { status: (
        { conditions: (_conditions($outcome) | timed_conditions($in.resource.status.conditions; $in.now)),
          devicePlugin: _daemonset_counts("-device-plugin"),
          metricsExporter: _daemonset_counts("-metrics-exporter") }
        + if $outcome.whole then {observedGeneration: .resource.metadata.generation} else {} end
        + if $runs then {nodeModuleStatus: node_statuses} else {} end
        + if $runs and .verdict.driver then
            { driver: ( _object("Module"; "").status.moduleLoader
                        | {desiredNumber, availableNumber, nodesMatchingSelectorNumber} | _counts ) }
          else {} end ),
      events: [ (select($outcome.error) | $outcome.says[] | {reason: $outcome.error, message: .}),
                (.verdict.warnings[]? | {reason, message: fault_text})
                | .type = "Warning" ] };
