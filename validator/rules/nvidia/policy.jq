# The claim and verdict of a ClusterPolicy, and the verdict of a GPUCluster.
include "common/jq/k8s";
include "validator/rules/nvidia/configs";
include "validator/rules/nvidia/discovery";
include "validator/rules/nvidia/lifecycle";
include "validator/rules/nvidia/managers";
include "validator/rules/nvidia/pools";
include "validator/rules/nvidia/views";

# In: the spec, here and in the next three.
def _has_driver: (.driver.enabled | or_default(true)) and (.driver.useNvidiaDriverCRD | not);

def _has_vgpu_manager: .sandboxWorkloads.enabled and .vgpuManager.enabled and (.driver.useNvidiaDriverCRD | not);

def _driver_needs:
  [ select(_has_driver) | .driver
    | (.secretEnv | need("Secret"; "spec.driver.secretEnv")),
      ( select(.usePrecompiled | not)
        | (.repoConfig.configMapName | need("ConfigMap"; "spec.driver.repoConfig.configMapName")),
          (.certConfig.name | need("ConfigMap"; "spec.driver.certConfig.name")) ),
      (.kernelModuleConfig.name | need("ConfigMap"; "spec.driver.kernelModuleConfig.name")),
      ( .licensingConfig
        | .nlsEnabled as $token
        | (.secretName | need("Secret"; "spec.driver.licensingConfig.secretName"))
          // ( .configMapName | need("ConfigMap"; "spec.driver.licensingConfig.configMapName")
               | with_licence_keys($token) ) ),
      (.virtualTopology.config | need("ConfigMap"; "spec.driver.virtualTopology.config") | with_topology_key) ];

def _vgpu_needs:
  [ select(_has_vgpu_manager) | .vgpuManager.kernelModuleConfig.name
    | need("ConfigMap"; "spec.vgpuManager.kernelModuleConfig.name") ];

def _spec_faults:
  select(.cdi.nriPluginEnabled)
  | (select(.cdi.enabled == false) | ["CDI", "cdi"]),
    (select(.toolkit.enabled == false) | ["the Container Toolkit", "toolkit"])
  | { field: "spec.cdi.nriPluginEnabled", fix: "turn it off, or spec.\(.[1]).enabled on",
      cause: "error validating clusterpolicy: the NRI Plugin cannot be enabled when \(.[0]) is disabled" };

# Out: all of the spec that decides the labels of nodes, or that reaches the DaemonSets of NVIDIADrivers.
def _settings:
  { drivers: (.driver.useNvidiaDriverCRD // false), driver: _has_driver, vgpuManager: _has_vgpu_manager,
    precompiled: (.driver.usePrecompiled // false),
    toolkit: ((.operator.use_ocp_driver_toolkit | or_default(true)) and (.driver.usePrecompiled | not)),
    sandbox: (.sandboxWorkloads.enabled // false), workload: (.sandboxWorkloads.defaultWorkload // ""),
    kata: (.sandboxWorkloads.mode == "kata"), hostRoot: (.hostPaths.rootFS // ""),
    migDisabled: (.migManager | (.enabled | or_default(true)) and .config.default == "all-disabled") };

def _may_upgrade:
  (.driver.upgradePolicy.autoUpgrade // false) and (.sandboxWorkloads.enabled or .driver.useNvidiaDriverCRD | not);

# In: the input of `claim`, here and in the next.
def _policy_claim:
  .family.namespace as $namespace
  | .resource
  | (.spec | _settings) as $fresh
  | (if is_paused or [.spec | _spec_faults] != [] then last_accepted($fresh) else $fresh end) + deletion_claim
    + {created: .metadata.creationTimestamp, namespace: .status.namespace}
    + (.spec | { auto: (_has_driver and _may_upgrade), wantsDriver: (.driver.enabled != false),
                 byKernel: .driver.usePrecompiled,
                 needs: ((_driver_needs + _vgpu_needs + operand_configs | map(need_key($namespace)))
                         + ["Namespace/\($namespace)"]) });

def _cluster_claim:
  .family.namespace as $namespace
  | .resource | {namespace: .status.namespace, needs: [.spec | exporter_configs | need_key($namespace)]};

# In: views. Out: their container runtimes, in upstream's order of preference.
def _runtimes:
  map(.runtime) as $all
  | ["containerd", "cri-o", "docker" | select(IN($all[])) | if . == "cri-o" then "crio" else . end];

# In: the input of `judge`, here and below unless said. `runtimes` are those of the nodes that run the toolkit, and
# `runtime` is the one for a new DaemonSet. The others get variants of it.
def _cluster:
  [.views[] | select(.gpu)] as $nodes
  | ($nodes | map(select(.toolkit))) as $served
  # A toleration that names a taint's key is taken to name its value too.
  | [.resource.spec.daemonsets.tolerations[]? | .operator = "Exists"] as $tolerated
  | { gpuNodes: ($nodes != []), nfd: any(.views[]; .nfd), openshift: .facts.openshift.version }
    + if .facts.openshift then {runtime: "crio", runtimes: ["crio"]}
      else
        { runtime: [ (($served | map(select(may_repel($tolerated) | not))), $served, $nodes | _runtimes[]),
                     "containerd" ][0],
          runtimes: ($served | _runtimes) }
      end;

# The gates that are open on some node, so that a DaemonSet behind one is known to need a pod.
def _gates:
  .resource.spec.daemonsets.tolerations as $tolerated
  | [.views[] | select(may_repel($tolerated) | not) | .gates[]?] | unique;

# Out: whether OpenShift's driver toolkit is {wanted, possible}, and why not.
def _toolkit:
  .facts.openshift as $openshift
  | [.views[] | select(.gpu) | .system.ostree] as $versions
  | ($versions | map(values)) as $known
  | { wanted: ($openshift != null and (.resource.spec | _settings.toolkit)),
      possible: ($openshift.toolkit != null and $known != []),
      streamMissing: ($openshift.toolkit == null), streamBroken: ($openshift.broken // false),
      labelMissing: ($versions != [] and $known == []), tagMissing: any($known[]; $openshift.toolkit[.] == null) };

# In: views. Out: their systems, the commonest among the nodes that the driver serves first. A tainted node may or may
# not be served.
def _ranked($gate):
  group_by(.system | system_tag)
  | map( map(select(has_gate($gate))) as $served
         | { rank: [ -([0, ($served[] | select(may_repel(gpu_tolerations) | not).nodes.count)] | add),
                     -([0, $served[].nodes.count] | add), ([.[].nodes.names[]?] | min) ],
             tag: (.[0].system | system_tag), id: .[0].system.id, entitlements: entitlements($gate),
             served: ($served != []) } )
  | sort_by(.rank) | map(del(.rank));

# In: the views of one pool, which agree on the field $by.
def _pool($by; $form; $gate; $all):
  .[0].system as $system
  | (map(.system | .id + .version) | unique) as $releases
  | { systems: _ranked($gate), others: (if $by == "ostree" then $all else [] end),
      value: ($system | policy_pool($form; $by == "ostree")),
      selector: ($system | with_entries(select(.key == $by)) | system_labels) }
    + (if $by then {name: $system[$by], ($by): $system[$by], release: $releases[0]} else {} end)
    + if $by != "kernel" or ($releases | length) == 1 then {}
      else {fault: { field: "spec.driver.usePrecompiled", fix: "use an NVIDIADriver, which serves each system",
                     cause: ("different OS versions found for the same kernel version \($system.kernel), unsupported"
                             + " configuration (\($releases | join(", ")))") }} end;

# Out: {pools, warnings}, and a `fault` if the driver or vGPU manager cannot be deployed. $by is null for one pool.
def _role($gate; $by; $needs):
  . as $input
  | [.views[] | select(.gpu) | .lacks = lacking(["id", "version", $by // empty])] as $views
  | ($views | map(select(.lacks | not))) as $complete
  | ($complete | _ranked($gate)) as $all
  | { pools: [$complete | group_by(.system[$by // ""])[]
                        | _pool($by; driver_form($gate; $by == "kernel"); $gate; $all)],
      warnings: [$views | map(select(has_gate($gate))) | discovery_warnings],
      fault: [ ($needs | missing($input)),
               ( select($complete == []) | $views | given
                 | { cause: ("failed to retrieve GPU node OS info: unable to retrieve OS "
                             + "\(if .[0].lacks == "id" then "name" else "version" end) from label "
                             + "\(discovery_label(.[0].lacks)) on \(view_nodes | node_list)"),
                     fix: "check that Node Feature Discovery runs there" } ) ][0] };

def _faults:
  ( .facts.cluster | values
    | { cause: ("conflicting GPUCluster resource \(.name | tojson) detected; ClusterPolicy and GPUCluster cannot"
                + " co-exist"),
        fix: "delete one of them" } ),
  (.resource.spec | _spec_faults);

def _accepted:
  . as $input
  | .resource.spec as $spec
  | _toolkit as $toolkit
  | (if $toolkit.wanted and $toolkit.possible then "ostree" else null end) as $by
  | { driver: (if $spec | _has_driver then
                 _role("driver"; if $spec.driver.usePrecompiled then "kernel" else $by end; $spec | _driver_needs)
               else null end),
      vgpuManager: (if $spec | _has_vgpu_manager then _role("vgpu-manager"; $by; $spec | _vgpu_needs)
                    else null end) }
      as $roles
  | "Namespace/\(.family.namespace)" as $namespace
  | bookkeeping($spec | _settings; [$roles[]] | any)
    + { accepted: true, cluster: _cluster, gates: _gates, roles: $roles, toolkit: $toolkit, openshift: .facts.openshift,
        occupied: (.views | occupied_pools),
        warnings: ( ([$roles[].warnings[]?] | unique)
                    + [ $spec | (operand_configs | missing($input)),
                                (_driver_needs + operand_configs | missing_keys($input)) ] ),
        files: ($spec | _driver_needs + _vgpu_needs | config_files($input)),
        objects: {($namespace): {metadata: {labels: (.objects[$namespace].metadata.labels
                                                     | {"openshift.io/cluster-monitoring"} | del(.[] | nulls))}}} };

def _judge_policy:
  [_faults] as $faults
  # The upgrade also takes a driver that is disabled off its last nodes.
  | (.claim.auto or ((.resource.spec | _may_upgrade) and any(.views[]; .leaves))) as $auto
  | if .facts.policy.name != .claim.name and (.claim.deleted | not) then
      { accepted: false, state: "ignored", reason: "Ignored",
        faults: [{ cause: "only the oldest ClusterPolicy counts, which is \(.facts.policy.name)",
                   fix: "delete this one" }] }
    else
      {upgrade: (.resource.spec.driver.upgradePolicy | upgrade_policy($auto; "spec.driver.upgradePolicy")
                 | .totals = true)}
      + if .claim.deleted then judge_deleted
        elif $faults == [] then _accepted
        else
          refused_bookkeeping
          + {accepted: false, state: "notReady", reason: "ReconcileFailed", faults: $faults, cluster: _cluster}
        end
    end;

# It is `held` rather than refused beside a ClusterPolicy, as its finalizer must still come and go.
def _judge_cluster:
  . as $input
  | { accepted: true, cluster: _cluster, gates: _gates,
      warnings: [[.resource.spec | exporter_configs] | missing($input), missing_keys($input)],
      upgrade: {enabled: false, totals: (.facts.policy == null)} }
  + if .facts.policy == null then {}
    else { held: true, state: "notReady", reason: "PrerequisiteNotMet",
           faults: [{ cause: ("A ClusterPolicy CR \(.facts.policy.name | tojson) exists; a ClusterPolicy CR and"
                              + " GPUCluster CR may not exist at the same time"),
                      fix: "delete one of them" }] } end;

# In: the verdict of a ClusterPolicy or GPUCluster. Whether it names no nodes, and ranks no systems by their number.
def _ignores_nodes:
  .accepted and (.deleted or .nodeFaults | not)
  and all(.roles[]? | values; .fault == null and .warnings == []
          and all(.pools[]; (.systems | length) < 2 and (.others | length) < 2));

def _judge:
  (if .resource.kind == "ClusterPolicy" then _judge_policy else _judge_cluster end)
  + ((node_faults | given | {nodeFaults: .}) // {})
  | .ignoresNodes = _ignores_nodes;

# In: the input of either rule. They are one program, because they share much of their code.
def claim_or_judge:
  if has("claim") then _judge elif .resource.kind == "ClusterPolicy" then _policy_claim else _cluster_claim end;
