# The family amd on a real API server, beside a stand-in for KMM that notes each job that loses its driver.
load ../lab/helpers
load ../lab/amd
load ../packaging/helpers
load upgrade
load repair

set_driver() { edit deviceconfig/mi "{spec: {driver: $1}}"; }
hold() { kubectl annotate --overwrite node "$1" "lab/hold=$2" >/dev/null; }
boots() { field nodes '[.items[].status.nodeInfo.bootID | select(. != "")] | join(" ")'; }
module() { field module/mi ".spec.moduleLoader.container | $1"; }

@test "one rigger serves three vendors under the chart's RBAC, with two rollouts under way" {
  use_chart
  kubectl create namespace amd
  export AMD_NAMESPACE=amd
  helm_admin install gpu-operator "$CHART" --set rigger.families.intel=true,rigger.families.amd=true \
    --set rigger.amd.namespace=amd,rigger.amd.nodeFeatureRule=false,rigger.intel.webhook.enabled=false \
    --set clusterPolicy.deployCR=false
  { gpu_node gpu-1 && cpu_node arc-1 kind=arc && amd_node mi-1 && amd_node mi-2; } | apply
  { policy && driver gold '.spec.upgradePolicy.waitForCompletion.podSelector = "app=train"' && job train gpu-1; } | apply
  apply <<<'{apiVersion: deviceplugin.intel.com/v1, kind: GpuDevicePlugin, metadata: {name: arc},
    spec: {image: "intel/intel-gpu-plugin:0.36.0", nodeSelector: {kind: arc}}}'
  start_pod
  eventually is ready field nvidiadriver/gold .status.state
  eventually is 1 field gpudeviceplugin/arc .status.numberReady
  # With no resource, the family has asked for nothing but its own kind.
  says deviceconfigs lab requests
  exits 1 grep -E 'modules|/namespaces/amd' <(lab requests)

  device_config mi '.metadata.namespace = "amd" | .spec.metricsExporter = {enable: true,
    rbacConfig: {enable: true, staticAuthorization: {enable: true, clientName: "scraper"}}}' | apply
  eventually is 'Install-Complete:6.4.1 Install-Complete:6.4.1' amd_states
  amd_job tune mi-1 | apply
  hold mi-1 reboot
  set_version "$NEW"
  kubectl patch deviceconfig mi --namespace amd --type merge --patch '{"spec": {"driver": {"version": "7.0"}}}'
  eventually is 'Upgrade-Started:7.0 Upgrade-Not-Started:6.4.1' amd_states
  eventually is 'none wait-for-jobs! none none' states
  eventually kubectl get pod amd-gpu-operator-mi-1-reboot-worker --namespace amd
  is mi-1 amd_tainted
  is gpu-1 cordons
  is train running_jobs

  hold mi-1 none
  end_job train
  eventually is 'Upgrade-Complete:7.0 Upgrade-Complete:7.0' amd_states
  eventually is "$NEW" versions
  eventually is '' amd_tainted
  is 'bootx bootx' boots
  is '' amd_hurt
  is '' forbidden_requests
}

@test "no edit of a DeviceConfig takes a driver from under a job" {
  { amd_node mi-1 && amd_node mi-2 && amd_node mi-3 && device_config mi; } | apply
  start_rigger --families amd
  eventually is 'Install-Complete:6.4.1 Install-Complete:6.4.1 Install-Complete:6.4.1' amd_states
  { amd_job train mi-1 && amd_job tune mi-2 '.metadata.labels.app = "tune"'; } | apply
  eventually is 'train tune' running_jobs

  # KMM would load these parameters on all nodes at once. The plugin goes on following its own section.
  edit deviceconfig/mi '{spec: {driver: {kernelModuleConfig: {parameters: ["noretry=1"]}}, devicePlugin: {hostNetwork: true}}}'
  eventually says 'spec.driver.kernelModuleConfig: for this change KMM would reload' message deviceconfig/mi
  is true field daemonset/mi-device-plugin .spec.template.spec.hostNetwork
  is null module .modprobe.parameters
  says 'Problem: driver: spec.driver.kernelModuleConfig' rigger why deviceconfig/mi --families amd
  set_driver '{kernelModuleConfig: null}'

  # A plan names the pods, and a policy's first stage keeps the others' nodes from starting.
  kubectl get deviceconfig mi --output json |
    jq '{apiVersion, kind, metadata: (.metadata | {name, namespace}), spec} | .spec.driver.version = "7.0"' >next.json
  rigger plan --families amd -f next.json -o json >plan.json
  rigger snapshot --families amd >fleet.yaml
  rigger plan --from fleet.yaml -f next.json -o json >saved.json
  for file in plan.json saved.json; do
    is '[[1,"mi-1",["default/train"],true],[2,"mi-2",["default/tune"],true],[3,"mi-3",[],true]]' \
      jq -c '.restarts | map([.wave, .node, .evicts, .reboots])' "$file"
  done
  maintenance staged '{rollout: {stages: [{name: "canary", nodes: 1, approval: true}]}}' | apply
  eventually is Idle field maintenancepolicy/staged .status.phase
  set_driver '{version: "7.0"}'
  eventually is 'Upgrade-Not-Started:6.4.1 Upgrade-Not-Started:6.4.1 Upgrade-Complete:7.0' amd_states
  eventually is AwaitingApproval field maintenancepolicy/staged '.status.rollouts[0].stages[0].state'
  says 'stage canary to be approved for 7.0' rigger why node/mi-1 --families amd

  # A node that the selector drops keeps its driver, and a deletion waits, until the job on the node has ended.
  kubectl label node mi-1 mi-3 pool=a
  edit deviceconfig/mi '{spec: {selector: {pool: "a"}}}'
  eventually says 'pod default/tune to finish' rigger why node/mi-2 --families amd
  kubectl delete deviceconfig mi --wait=false
  eventually absent daemonset/mi-device-plugin
  eventually is '[]' field nodemodulesconfig/mi-3 .status.modules
  end_job train
  eventually is '[]' field nodemodulesconfig/mi-1 .status.modules
  settle
  is tune running_jobs
  is 7.0 module .version
  says 'pod default/tune to finish' rigger why node/mi-2 --families amd
  end_job tune
  eventually absent deviceconfig/mi
  eventually is '' field nodes '[.items[].metadata | .labels, .annotations | values | keys[]
    | select(test("rigger|kmm|operator"))] | join(" ")'
  is '' amd_tainted
  is '' amd_hurt
}

@test "a node that cannot be emptied keeps its driver, and one that is down for its reboot keeps its slot" {
  { amd_node mi-1 && amd_node mi-2 && device_config mi '.spec.driver.upgradePolicy = {nodeDrainPolicy: {}, maxUnavailableNodes: 2}'
    job render mi-1 'del(.spec.containers[0].resources) | .spec.volumes = [{name: "dri", hostPath: {path: "/dev/dri"}}]'
  } | apply
  start_rigger --families amd
  eventually is 'Install-Complete:6.4.1 Install-Complete:6.4.1' amd_states
  hold mi-1 reboot
  set_driver '{version: "16.4.1"}'
  eventually is 'Drain-Failed:6.4.1 Upgrade-Not-Started:6.4.1' amd_states
  eventually says 'set spec.driver.upgradePolicy.nodeDrainPolicy.force to true' message deviceconfig/mi

  # A deletion goes past the disruption budget, which an eviction would not.
  apply <<<'{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: all, namespace: default},
    spec: {minAvailable: 1, selector: {}}}'
  set_driver '{upgradePolicy: {nodeDrainPolicy: null, podDeletionPolicy: {force: true, gracePeriodSeconds: 1}}}'
  eventually kubectl get pod amd-gpu-operator-mi-1-reboot-worker
  is '' running_jobs
  ready() { kubectl patch node mi-1 --subresource status --patch "{\"status\": {\"conditions\": [{\"type\": \"Ready\", \"status\": \"$1\"}]}}"; }
  ready False
  eventually is 'Reboot-In-Progress:16.4.1 Upgrade-Not-Started:6.4.1' amd_states
  stop_rigger KILL
  start_rigger --families amd
  eventually says nodeName lab requests watch pods
  settle
  is mi-1 amd_tainted

  kubectl patch node mi-1 --subresource status --patch '{"status": {"nodeInfo": {"bootID": "next"}}}'
  ready True
  eventually is 'Upgrade-Complete:16.4.1 Upgrade-Complete:16.4.1' amd_states
  is 'next bootx' boots
  eventually is '' field pods '.items[].metadata.name' --selector rigger/task
}

@test "a repair waits until its cordon costs the node no driver, and then reboots it" {
  { amd_node mi-1 && device_config mi && amd_job train mi-1
    repairing '.signals = [{condition: "AMDGPUXgmi", "for": "1s", action: "Reboot"}]'; } | apply
  start_rigger --families amd
  eventually is Install-Complete:6.4.1 amd_states
  condition mi-1 True AMDGPUXgmi
  eventually says 'its driver to tolerate a cordon' rigger why node/mi-1 --families amd
  QUIET=2 settle
  is none repairs

  set_driver '{tolerations: [{key: "node.kubernetes.io/unschedulable", operator: "Exists"}]}'
  eventually says ,sent field node/mi-1 '.metadata.annotations["rigger/repair-reboot"]'
  is '' running_jobs
  condition mi-1 False AMDGPUXgmi
  boot mi-1 second
  eventually is none repairs
  is Reboot rungs mi-1
  is Install-Complete:6.4.1 amd_states
  is '' amd_hurt
}

@test "a cordoned node keeps its driver when the toleration of a cordon is removed" {
  { amd_node mi-1 && amd_job train mi-1
    device_config mi '.spec.driver.tolerations = [{key: "node.kubernetes.io/unschedulable", operator: "Exists"}]'; } | apply
  start_rigger --families amd
  eventually is Install-Complete:6.4.1 amd_states
  kubectl cordon mi-1
  set_driver '{tolerations: null}'
  eventually says 'goes on tolerating a cordon' message deviceconfig/mi
  settle
  is Install-Complete:6.4.1 amd_states
  is '' amd_hurt

  # Once the node is empty, the command in the status lets the driver go.
  end_job train
  local command
  read -ra command < <(message deviceconfig/mi | grep -o 'kubectl annotate .*reload-driver=[0-9]*')
  "${command[@]}"
  eventually is '[]' field nodemodulesconfig/mi-1 .status.modules
}

@test "passthrough GPUs are bound once their jobs end and after each boot, and unbound before their resource goes" {
  local vfio='.metadata.labels["gpu.operator.amd.com/gpu-operator.mi.vfio.ready"] != null'
  works() {
    eventually is "$1" field pod/worker-mi-mi-1 '.metadata.labels["gpu.operator.amd.com/worker-action"]'
    kubectl annotate pod worker-mi-mi-1 lab/state=succeeded
  }
  { amd_node mi-1 && amd_job train mi-1 && device_config mi '.spec.driver = {driverType: "pf-passthrough"}'; } | apply
  start_rigger --families amd
  eventually says 'pod default/train to finish' rigger why node/mi-1 --families amd
  settle
  absent pod/worker-mi-mi-1
  is train running_jobs
  end_job train
  works loadVFIO
  eventually is true field node/mi-1 "$vfio"
  eventually is '' amd_tainted
  eventually absent pod/worker-mi-mi-1

  kubectl patch node mi-1 --subresource status --patch '{"status": {"nodeInfo": {"bootID": "next"}}}'
  eventually is false field node/mi-1 "$vfio"
  works loadVFIO
  eventually is true field node/mi-1 "$vfio"

  amd_job guest mi-1 | apply
  kubectl delete deviceconfig mi --wait=false
  eventually says 'pod default/guest to finish' rigger why node/mi-1 --families amd
  absent pod/worker-mi-mi-1
  end_job guest
  works unloadVFIO
  eventually absent deviceconfig/mi
  is false field node/mi-1 "$vfio"
}
