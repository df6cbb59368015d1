# What `why` and `fleet` say of AMD's DeviceConfigs and nodes, beyond cli/jq/survey.jq.
include "common/jq/k8s";
include "cli/jq/words";
include "cli/jq/fixes";

# Only the operator learns that the API server refuses a write, and it says so in the status.
def _failure_in_status:
  .key as $key
  | select(all(.findings[]; .level != "problem"))
  | .object.status.conditions[]? | select(.type == "Error" and .reason == "ReconcileFailed")
  | {level: "problem", topic: "write", resource: $key, cause: .message};

def _unreported:
  select(.object.metadata.deletionTimestamp == null and (.verdict.paused | not))
  | select(all(.findings[]; .level != "problem"))
  | select((.object.status.observedGeneration // 0) < .object.metadata.generation)
  | "acted on the last edit of \(.key)";

def _deletion:
  select(.object.metadata.deletionTimestamp)
  | { level: "wait", topic: "deletion", resource: .key,
      cause: ( "\(.key) is being deleted, and "
               + if .verdict.driverRemains then "keeps its driver on each node until no GPU pod runs there"
                 else "waits for KMM to release its Module and for its nodes to be cleaned" end ) };

def resource:
  .view
  | .findings += [_failure_in_status, _deletion]
  | .undone += [_unreported]
  | .key as $key
  | .workloads = [ ( .verdict | select(.driver.version and (.driver.systems | given))
                     | { key: .upgrade.driver.object, name: "driver, by KMM", resource: $key, pool: true,
                         version: .driver.version, image: .driver.loading.repository,
                         system: (.driver.systems | map(.name) | unique | listed(2)) } ),
                   (.workloads[] | .pool = false) ];

def _driver_text: .placement.member.image // if .placement.assignment.loaded then "loaded" else "not loaded" end;

# A driver has no pod, but is counted in the table of pools as if it had.
def _as_workload($context):
  .placement as {$assignment, $member}
  | select($assignment.version)
  | { key: $context.resources[$member.of].verdict.upgrade.driver.object, resource: $member.of,
      name: "driver, by KMM", current: $assignment.current,
      pod: ( if $assignment.loaded | not then null
             else { ready: ($assignment.stale | not), phase: "Running",
                    image: (":" + if $assignment.current then $assignment.version
                                  else $member.image | split("-")[-1] end) }
             end ) };

# The upgrade's taint is meant to keep the operands away, and so is the one under which GPUs are partitioned.
def _is_expected: .topic == "taint" and all(.taints[]?; .key | IN("amd-gpu-driver-upgrade", "amd-dcm")) and .workload;

# The planner speaks for a node that it is working on.
def _driver_findings($context):
  select(.step.waits == null)
  | .name as $name
  | .placement as {$assignment, $member}
  | select($assignment.version)
  | if $member.labelled != null and $member.labelled != $assignment.version then
      { level: "wait", topic: "outdated",
        cause: "its driver is \($member.labelled), and no upgrade moves it to \($assignment.version)",
        fix: "set spec.driver.version and upgradePolicy; or empty the node, and then move its label",
        command: (["label", "--overwrite", "node", $name, "\($assignment["label"])=\($assignment.version)"]
                  | kubectl($context)) }
    elif $assignment.current and ($assignment.stale | not) then empty
    else
      { level: "wait", topic: "unloaded",
        cause: "KMM has not loaded version \($assignment.version) of the driver",
        fix: "KMM skips a node that is cordoned or tainted; otherwise read the logs of its build and worker pods",
        command: (["get", "pods", "-n", $context.family.namespace] | kubectl($context)) }
    end;

def _view_findings:
  .placement["for"][.placement.member.of]
  | ( .unknown | values
      | { level: "problem", topic: "system", cause: "no driver can be built for its system, \(clipped(80) | tojson)",
          fix: "use a system that AMD's driver supports, or leave the node out of spec.selector" } ),
    ( .worker | values
      | {level: "wait", topic: "worker", cause: "its worker pod has yet to finish \(.)", fix: "read that pod's log"} );

def node:
  .context as $context
  | .view
  | (.placement.member.of // .placement.upgrade) as $owner
  | if $owner == null then .
    else
      .resources = (.resources + [$owner] | unique)
      | .chain = [ {title: "owner", text: $owner},
                   (select(.placement.assignment) | {title: "driver", text: _driver_text}),
                   (.chain[] | select(.title != "owner")) ]
      | .findings |= map(if _is_expected then {level: "wait", topic: "stopped", resource, cause, shared: true}
                         else . end)
      | .findings += [_driver_findings($context), (select(.placement.member) | _view_findings) | .resource = $owner]
      | .workloads += [_as_workload($context)]
    end;
