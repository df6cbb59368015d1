# An NVIDIADriver's claim and verdict. A refusal has upstream's `state`, `reason` and first words.
include "common/jq/k8s";
include "validator/rules/nvidia/discovery";
include "validator/rules/nvidia/views";

def _is_vgpu_host: .driverType == "vgpu-host-manager";

def _auto_upgrades: (.upgradePolicy.autoUpgrade | or_default(true)) and (_is_vgpu_host | not);

# In: the spec.
def _needs:
  [ (.secretEnv | need("Secret"; "spec.secretEnv")),
    ( select(.usePrecompiled | not)
      | (.repoConfig.name | need("ConfigMap"; "spec.repoConfig.name")),
        (.certConfig.name | need("ConfigMap"; "spec.certConfig.name")) ),
    (.kernelModuleConfig.name | need("ConfigMap"; "spec.kernelModuleConfig.name")),
    ( .licensingConfig
      | (.secretName | need("Secret"; "spec.licensingConfig.secretName"))
        // (.name | need("ConfigMap"; "spec.licensingConfig.name")) ),
    (.virtualTopologyConfig.name | need("ConfigMap"; "spec.virtualTopologyConfig.name")) ];

# In: the resource. Out: the faults that keep it from selecting any node.
def _invalid:
  "nvidia.com/gpu-operator.driver.owner" as $owner
  | (.metadata.name | tojson) as $name
  | ( select(.spec.default and (.spec.nodeSelector | length) > 0)
      | { reason: "ConflictingNodeSelector", field: "spec.nodeSelector",
          cause: "default NVIDIADriver \($name) cannot use nodeSelector", fix: "remove it, or spec.default" } ),
    ( select(.spec.nodeSelector[$owner] != null)
      | { reason: "ConflictingNodeSelector", field: "spec.nodeSelector", fix: "select on a label of your own",
          cause: "NVIDIADriver \($name) nodeSelector cannot use reserved label \"\($owner)\"" } ),
    ( select(.metadata.name | length > 63)
      | { field: "metadata.name", cause: "a name of more than 63 characters cannot be the value of the label \($owner)",
          fix: "create it again with a shorter name" } );

# In: the resource.
def driver_claim($namespace):
  { default: (.spec.default // false), auto: (.spec | _auto_upgrades), vgpuHost: (.spec | _is_vgpu_host),
    deleted: (.metadata.deletionTimestamp != null), invalid: ([_invalid] != []),
    needs: (.spec | _needs | map(need_key($namespace))) } as $claim
  | if $claim | .default or .deleted or .invalid then $claim
    else $claim + {selector: (.spec.nodeSelector // {"nvidia.com/gpu.present": "true"})} end;

# In: a version of nvidia-fs. From 2.17.5 on it needs the open kernel modules; one that is not semver counts as older.
def _needs_open_modules:
  "(0|[1-9][0-9]*)" as $number
  | startswith("sha256")
    or any( match("\\Av?\($number)(?:[.]\($number)(?:[.]\($number)(-[0-9A-Za-z.-]+)?(?:[+][0-9A-Za-z.-]+)?)?)?\\z");
            [.captures[].string] | [(.[:3][] | . // "0" | tonumber), .[3] == null] >= [2, 17, 5, true] );

# In: the spec.
def _module_faults:
  ( select(.usePrecompiled) | (("gds", "gdrcopy") as $name | select(.[$name].enabled) | $name)
    | { field: "spec.\(.).enabled", fix: "disable it, or turn spec.usePrecompiled off",
        cause: ("GPUDirect Storage driver (nvidia-fs) and/or GDRCopy driver is not supported along with pre-compiled"
                + " NVIDIA drivers") } ),
  ( select(.gds.enabled and .kernelModuleType != "open" and (.gds.version // "" | _needs_open_modules))
    | { field: "spec.kernelModuleType", fix: "set it to open",
        cause: "GPUDirect Storage driver '\(.gds.version)' is only supported with NVIDIA OpenRM drivers" } );

# In: the input of `judge`. Out: its faults, the deciding one first.
def _faults:
  . as $input
  | .facts as $facts
  | ( select($facts.policy == null and $facts.cluster == null)
      | { cause: "no ClusterPolicy object found in the cluster",
          fix: "create one with spec.driver.useNvidiaDriverCRD: true, or a GPUCluster" } ),
    ( select($facts.policy and ($facts.policy.drivers | not))
      | { state: "disabled", reason: "Reconciled", cause: "useNvidiaDriverCRD is not enabled in ClusterPolicy",
          fix: "set spec.driver.useNvidiaDriverCRD: true in \($facts.policy.key)" } ),
    (.resource | _invalid),
    ( select(.claim.default and ($facts.defaults | length) > 1)
      | { field: "spec.default", cause: "multiple default NVIDIADrivers found: [\($facts.defaults | join(" "))]",
          fix: "leave it on only one of them" } ),
    ( [.views[] | select(.conflict)] | group_by(.conflict)[]
      | ([.[].nodes.count] | add) as $count
      | { reason: "ConflictingNodeSelector", field: "spec.nodeSelector",
          cause: ("multiple NVIDIADrivers match the same node \([.[].nodes.names[]?] | min): "
                  + "[\(.[0].conflict | join(" "))]\(if $count > 1 then ", and \($count - 1) more" else "" end)"),
          fix: "narrow the selector of one of them" } ),
    (.resource.spec | _module_faults, (_needs | missing($input)));

# In: a view. Out: the fields of its system that make its pool.
def _pool_fields($precompiled; $openshift):
  [ "id",
    ( .system
      | if .id and .version and (.version as $version | system_tag | endswith($version) | not) then "major"
        else "version" end ),
    (if $precompiled then "kernel" elif $openshift then "ostree" else empty end) ];

def _pool_name: [(.system | system_tag), .system[.fields[2:][]]] | join("/");

# In: the views of one pool. `unselected` nodes hold its selector, and with only `leaving` ones it is not made anew.
def _pool($gate):
  (map(select(.fields[1] == "major")) + .)[0] as $first
  | ($first.system | with_entries(select(.key | IN($first.fields[])))) as $own
  | { name: $first.pool, id: $own.id, tag: ($first.system | system_tag), kernel: $own.kernel, ostree: $own.ostree,
      selector: ($own | system_labels), entitled: is_entitled, unpinned: any(.[]; .unpinned),
      leaving: any(.[]; .unselected), abandoned: all(.[]; .leaving), joining: any(.[]; .joining),
      expects: any(.[]; has_gate($gate) and ((.joining or .unselected or is_tainted(["nvidia.com/gpu"])) | not)) };

def _accepted:
  . as $input
  | .facts as $facts
  | .resource.spec as $spec
  | [ .views[] | select(.system)
      | .fields = _pool_fields($spec.usePrecompiled; $facts.openshift)
      | .lacks = lacking(.fields) ] as $views
  | { accepted: true, plan: "plan_driver",
      pools: [ $views | map(select(.lacks | not) | .pool = _pool_name)
               | group_by(.pool)[] | _pool(if $spec | _is_vgpu_host then "vgpu-manager" else "driver" end) ],
      systems: ($views | systems), warnings: [$views | discovery_warnings],
      files: ($spec | _needs | config_files($input)), openshift: $facts.openshift,
      hostRoot: (if $facts.cluster then "/" else $facts.policy.hostRoot end) };

def judge_driver:
  [_faults] as $faults
  | {upgrade: (.resource.spec | _auto_upgrades as $on | .upgradePolicy | upgrade_policy($on; "spec.upgradePolicy"))}
    + if $faults == [] then _accepted
      else { accepted: false, state: ($faults[0].state // "notReady"), reason: ($faults[0].reason // "ReconcileFailed"),
             faults: ($faults | map(del(.state, .reason))) } end
  | if .state == "disabled" then .upgrade = {enabled: false} else . end;
