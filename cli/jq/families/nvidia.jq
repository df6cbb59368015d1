# What `why` and `fleet` say of NVIDIA's resources and nodes, beyond cli/jq/survey.jq.
include "common/jq/k8s";
include "cli/jq/words";
include "cli/jq/fixes";
include "cli/jq/variants";
include "cli/jq/findings";
include "cli/jq/families/nvidia-discovery";
include "cli/jq/families/nvidia-operands";
include "cli/jq/families/nvidia-fixes";

# A driver's tag is VERSION-SYSTEM, or VERSION-KERNEL-SYSTEM if it is precompiled.
def _as_pool($resource):
  ($resource | driver_version // "") as $version
  | if $version != "" and (.version | startswith("\($version)-"))
    then .system = .version[($version | length) + 1:] | .version = $version
    elif .variant.system then .variant.system as $system | .system = $system | .version |= rtrimstr("-\($system)")
    else .system = .labels["nvidia.com/node.os-version"] end;

# Only the operator learns that the API server refuses a write, and it says so in the status.
def _failure_in_status:
  .key as $key
  | select(all(.findings[]; .level != "problem"))
  | .object.status.conditions[]?
  | select(.type == "Error" and .status == "True" and .reason == "ReconcileFailed")
  | {level: "problem", topic: "write", resource: $key, cause: .message};

# Upstream's conditions have no observedGeneration, so one that lacks it says nothing of rigger.
def _unreported:
  select((.verdict.silent or .object.metadata.deletionTimestamp) | not)
  | .object.metadata.generation as $generation
  | .object.status.conditions as $conditions
  | if $conditions == null then "written a status for \(.key)"
    elif any($conditions[]; (.observedGeneration // $generation) < $generation) then "acted on the last edit of \(.key)"
    else empty end;

def resource:
  .context as $context
  | .view
  | .object as $resource
  | .findings |= map(with_source($context; $resource))
  | .findings += [_failure_in_status]
  | .undone = [(select(all(.findings[]; .topic != "write")) | .undone[]), _unreported]
  | .unready = [$resource.status | select(.state == "notReady") | .conditions[]?.message | given][0]
  | .workloads |= map(if .driver then _as_pool($resource) else .pool = false end);

def _owner_text($context):
  $context.resources[.placement.owner // ""].object as $owner
  | if $owner == null then "none"
    else
      .placement.owner
      + ( if $owner.kind != "NVIDIADriver" then ""
          elif $owner.spec.default then ", the default"
          elif $owner.spec.nodeSelector | length == 0 then ", which selects every GPU node"
          else ", which selects \([$owner.spec.nodeSelector | to_entries[] | "\(.key)=\(.value)"] | join(","))" end )
      + (if .placement.gated.labels | length > 0 then ", once the upgrade has moved the node" else "" end)
    end;

def _chain($context):
  {title: "discovery", text: discovery_text($context)},
  ( select(.placement.gauges | length > 0)
    | {title: "owner", text: _owner_text($context)},
      ( .workloads[] | select(.driver)
        | {title: "pool", text: .name}, {title: "image", text: .image}, {title: "pod", text: pod_text} ),
      (.labels["nvidia.com/gpu-driver-upgrade-state"] | given | {title: "upgrade", text: .}),
      ( [.workloads[] | select(.driver | not)] | select(length > 0)
        | {title: "operands", text: "\(map(select(.pod.ready)) | length) of \(length) ready"} ),
      (.workloads[] | variant_link),
      ([.workloads[].overlays[]?] | unique[] | {title: "overlay", text: .}) );

def _conflict($context):
  .name as $node
  | .labels as $labels
  | .placement.notes[]?
  | select(.code == "conflict")
  | [.about.drivers[] | $context.resources["NVIDIADriver/\(.)"].object | values]
  | (sort_by(.metadata.creationTimestamp) | reverse) as $rivals
  # A label that only one of them asks for, newest first, and that is the user's to remove. Not one of the node's
  # owner, as the node would then have to change its driver.
  | [ $rivals[] | .metadata.name as $name | select($name != $labels["nvidia.com/gpu-operator.driver.owner"])
      | .spec.nodeSelector // {} | keys[] as $key
      | select($key | test("(kubernetes[.]io|nvidia[.]com)/") | not)
      | select(($rivals | length) == 2 and all($rivals[]; .metadata.name == $name or .spec.nodeSelector[$key] == null))
      | {$name, $key} ][0] as $way
  | { level: "problem", topic: "conflict", resource: "NVIDIADriver/\($rivals[0].metadata.name)",
      cause: "multiple NVIDIADrivers select it: \(map(.metadata.name) | join(", "))" }
    + if $way then
        { fix: "narrow spec.nodeSelector of one of them, or take the node out of \($way.name)",
          command: (["label", "node", $node, "\($way.key)-"] | kubectl($context)) }
      else
        ($rivals[0] | deployer | {fix: "narrow spec.nodeSelector of one of them, or delete one, through \(.name)"})
        // { fix: "narrow spec.nodeSelector of one of them, or delete one",
             command: (["edit", "nvidiadriver", $rivals[0].metadata.name] | kubectl($context)) }
      end;

def _unmanaged($policy):
  select(has_gpu and $policy == null)
  | { level: "problem", topic: "no-policy", cause: "it has a GPU, but there is no ClusterPolicy or GPUCluster",
      fix: "create one" };

# In: findings. The other operands need the driver. While it is down they wait or fail, and only repeat its trouble.
def _without_echoes($workloads):
  [$workloads[] | select(.driver and (.pod.ready | not)).key] as $down
  | map(select($down == [] or [.workload] - $down == []
               or ((.level == "wait" and (.topic == "pod" or .topic == "runtime")) or .topic == "crash" | not)));

# In: a finding from a placement's note. Most notes are told again, with what the node's pods add to them.
def _from_note($policy):
  select([.code] - ["opt-out", "conflict", "paused", "manager-failed", "manager-busy", "pre-installed"] != [])
  | .level = "problem"
  | if .code == "no-owner" then .topic = "no-owner" | .resource = ($policy | key) else . end;

def node:
  .context as $context
  | ([$context.resources[].object | select(.kind != "NVIDIADriver")] | min_by(.metadata.creationTimestamp)) as $policy
  | .view
  | .workloads |= sort_by(.driver | not)
  | . as $node
  | .chain = [_chain($context)]
  | .asks += [discovery_asks($context)]
  | .resources = ( .resources
                   + [ .placement | .owner, .gated.from, (select(.gauges | length > 0) | $policy | values | key)
                       | select($context.resources[. // ""]) ] | unique )
  | .findings = [
      discovery_findings($context), _conflict($context), _unmanaged($policy),
      operand_findings($context; ($policy | values | key) // null),
      ( .findings | map(if .topic == "placement" then _from_note($policy) else advised($context; $node; $policy) end)
        | _without_echoes($node.workloads) | sort_by(.workload != $node.workloads[0].key)[] ) ];
