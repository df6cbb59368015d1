# How many pods are ready, and an Event for each reason for a refusal.
include "common/jq/k8s";

def report:
  { status: ([.workloads[]?.object.status | values | {ready: "\(.numberReady)/\(.desiredNumberScheduled)"}][0] // {}),
    events: [.verdict.faults[]? | {type: "Warning", reason: "Refused", message: fault_text}] };
