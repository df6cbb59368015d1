# The status of Intel's resources: their DaemonSet's counts and nodes. It has no conditions, so trouble is an Event.
include "common/jq/k8s";

# The reference is rewritten only for another DaemonSet. Following its resourceVersion would be a write for nothing.
def _reference($old):
  if .metadata.uid == $old.uid then $old
  else {apiVersion, kind} + (.metadata | {namespace, name, uid, resourceVersion})
  end;

# The counts and nodes include those of the DaemonSet's variants.
def _status:
  .resource.status.controlledDaemonSet as $old
  | [.workloads[]?] as $all
  | [$all[].object | values | select(.metadata.annotations["rigger/variant-of"] | not)][0]
  | if . == null or any($all[]; .exists and .object == null) then {}
    else
      { controlledDaemonSet: _reference($old),
        desiredNumberScheduled: ([$all[].object.status.desiredNumberScheduled // 0] | add),
        numberReady: ([$all[].object.status.numberReady // 0] | add),
        nodeNames: (([$all[].pods.nodes[]?] | unique | given) // null) }
    end;

def _events:
  (.verdict.warnings[]? | {reason, message: fault_text}),
  (.outcome.warnings[]? | {reason: "NeedsAttention", message: fault_text}),
  (.verdict.faults[]?, .outcome.faults[]? | {reason: "ReconcileFailed", message: fault_text}),
  (.outcome.errors[]? | {reason: "ReconcileFailed", message: "\(.object): \(.message)"}),
  (.outcome.foreign[]? | {reason: "ReconcileFailed", message: "\(.) belongs to something else; delete or rename it"})
  | .type = "Warning";

def report: {status: _status, events: [_events]};
