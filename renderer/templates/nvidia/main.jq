# The nvidia family's two rules. They only hand out the work: the driver is in driver/, the rest beside this file.
include "common/jq/host";
include "renderer/templates/nvidia/finish";
include "renderer/templates/nvidia/driver/pools";
include "renderer/templates/nvidia/driver/roles";

def _from($file; $entry): lazily("renderer/templates/nvidia/\($file)"; $entry);

def _with($more): .parts += $more.parts | .keep += $more.keep | .remove += $more.remove | .warnings += $more.warnings;

def _plan_driver: _from("driver/standalone"; "standalone_plan") + (.verdict | {finalizers, annotations});

# The finalizer of a deleted NVIDIADriver or ClusterPolicy goes with its last driver DaemonSet. Kubernetes removes the
# other objects after that.
def _plan_deleted:
  .verdict as $verdict
  | ( .existing
      | with_entries(select(($verdict.orphaning | not) and (.value | is_driver_daemonset)))
      | retired($verdict.occupied) ) as $retired
  | {parts: [], prune: false, remove: $retired.remove, finalizers: {($verdict.finalizer): ($retired.keep != [])}};

def _plan_policy:
  policy_driver_plan as $driver
  | (_from("policy"; "policy_plan") | _with($driver)) + (.verdict | {finalizers, annotations});

def _plan_cluster:
  (.verdict.held and (.resource.metadata.deletionTimestamp | not)) as $held
  | _from("cluster"; "cluster_plan")
  | if $held then {finalizers, parts: [], prune: false} else . end;

# The DaemonSet of a staged rollout's candidate is made and removed by the applier.
def plan:
  .existing |= with_entries(select(.value.candidateOf | not))
  | if .resource.kind == "GPUCluster" then _plan_cluster
    elif .verdict.deleted then _plan_deleted
    elif .resource.kind == "NVIDIADriver" then _plan_driver
    else _plan_policy end;

def finish:
  .input as $input
  | finish_object
  | if .kind != "DaemonSet" then .
    elif $input.digestFromPod then {daemonset: ., $input} | _from("driver/digest"; "with_pod_digest")
    elif $input.policyVgpuManager then .spec.template.spec |= _from("driver/volumes"; "in_vgpu_manager_order")
    else . end;
