# An NVIDIADriver's claim and verdict. A refusal has upstream's `state`, `reason` and first words.
include "common/jq/k8s";
include "common/jq/text";
include "validator/rules/nvidia/discovery";
include "validator/rules/nvidia/lifecycle";
include "validator/rules/nvidia/pools";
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
      | (.nlsEnabled | or_default(true)) as $token
      | (.secretName | need("Secret"; "spec.licensingConfig.secretName"))
        // (.name | need("ConfigMap"; "spec.licensingConfig.name") | with_licence_keys($token)) ),
    (.virtualTopologyConfig.name | need("ConfigMap"; "spec.virtualTopologyConfig.name") | with_topology_key) ];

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

# In: the spec. Out: all of it that decides which nodes get which DaemonSet.
def _settings:
  { default: (.default // false), form: driver_form(.driverType // "gpu"; .usePrecompiled),
    selector: (.nodeSelector // {"nvidia.com/gpu.present": "true"}) };

# In: the input of `claim`.
def _claim:
  .family.namespace as $namespace
  | .resource
  | (.spec | _settings) as $fresh
  | (if is_paused then last_accepted($fresh) else $fresh end) + deletion_claim
    + {auto: (.spec | _auto_upgrades), invalid: ([_invalid] != []), needs: (.spec | _needs | map(need_key($namespace)))}
  | if .default or .deleted or .invalid then del(.selector)
    elif any(.selector | keys[]; is_discovered) then .discovered = .selector
    else . end;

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
  | ( select(($facts.policy == null or $facts.policy.deleted) and $facts.cluster == null)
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
      | view_nodes as {$count, $names}
      | { reason: "ConflictingNodeSelector", field: "spec.nodeSelector",
          cause: ("multiple NVIDIADrivers match the same node \($names[0]): "
                  + "[\(.[0].conflict | join(" "))]\(($count - 1 | and_more | ", \(.)") // "")"),
          fix: "narrow the selector of one of them" } ),
    (.resource.spec | _module_faults, (_needs | missing($input)));

# In: the views of one pool.
def _pool($gate):
  (map(select(.fields[1] == "major")) + .)[0] as $first
  | ($first.system | with_entries(select(.key | IN($first.fields[])))) as $own
  | { name: ([($first.system | system_tag), $first.system[$first.fields[2:][]]] | join("/")), value: $first.pool,
      id: $own.id, tag: ($first.system | system_tag), kernel: $own.kernel, ostree: $own.ostree,
      selector: ($own | system_labels), entitlements: entitlements($gate), joining: any(.[]; .joining),
      expects: any(.[]; has_gate($gate) and ((.joining or may_repel(gpu_tolerations)) | not)) };

# Upstream spells the usual root of the host as "/" under a GPUCluster.
def _host_root: (.policy.hostRoot | given) // (if .cluster then "/" else .policy.hostRoot end);

def _accepted:
  . as $input
  | .facts as $facts
  | .resource.spec as $spec
  | .claim.form as $form
  | [ .views[] | select(.system)
      | .fields = (.system | pool_fields($form; $facts.openshift))
      | .lacks = lacking(.fields) ] as $views
  | bookkeeping($spec | _settings; true)
    + { accepted: true,
        pools: [ $views | map(select(.lacks | not))
                 | group_by(.pool)[] | _pool(if $spec | _is_vgpu_host then "vgpu-manager" else "driver" end) ],
        occupied: (.views | occupied_pools),
        warnings: [($views | discovery_warnings), ($spec | _needs | missing_keys($input))],
        files: ($spec | _needs | config_files($input)), openshift: $facts.openshift, hostRoot: ($facts | _host_root) };

def _judge:
  [_faults] as $faults
  | {upgrade: (.resource.spec | _auto_upgrades as $on | .upgradePolicy | upgrade_policy($on; "spec.upgradePolicy"))}
    + if .claim.deleted then judge_deleted
      elif $faults == [] then _accepted
      else
        refused_bookkeeping
        + { accepted: false, state: ($faults[0].state // "notReady"), reason: ($faults[0].reason // "ReconcileFailed"),
            faults: ($faults | map(del(.state, .reason))) }
      end
  # The ClusterPolicy has disabled it, so its refusal does not keep its nodes from moving to the policy's driver.
  | if .state == "disabled" then .upgrade = {enabled: false, yields: true} else . end;

# In: the input of either rule. They are one program, because they share much of their code.
def claim_or_judge: if has("claim") then _judge else _claim end;
