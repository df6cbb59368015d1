# A repair on a cluster with Intel's GPUs alone, with no more rights than the chart gives.
load ../../lab/helpers
load ../../packaging/helpers
load ../../cluster/upgrade
load ../../cluster/rollout
load ../../cluster/repair

cards() { set_status "$1" "{capacity: {\"gpu.intel.com/i915\": \"2\"}, allocatable: {\"gpu.intel.com/i915\": \"$2\"}}"; }
every_task() { field pods '.items[] | "\(.metadata.labels["rigger/task"]):\(.spec.nodeName)"' -A --selector rigger/task; }

@test "an Intel node that loses a GPU is forecast, emptied, rebooted, tested and handed back" {
  use_chart
  kubectl create namespace intel
  { cpu_node a; cpu_node b; } | apply
  helm_admin install gpu-operator "$CHART" --set rigger.families.intel=true,rigger.families.nvidia=false \
    --set rigger.replicas=0,rigger.intel.namespace=intel
  start_pod
  route_webhooks
  echo '{apiVersion: deviceplugin.intel.com/v1, kind: GpuDevicePlugin, metadata: {name: arc}, spec: {}}' >plugin.yaml
  eventually kubectl apply --filename plugin.yaml
  eventually is 2 field gpudeviceplugin/arc .status.numberReady
  boot a first
  cards b 2
  cards a 1
  job train a '.spec.containers[0].resources = {limits: {"gpu.intel.com/i915": "1"}}
    | .metadata.ownerReferences = [{apiVersion: "example.com/v1", kind: "Run", name: "r", uid: "r", controller: true}]' >job.yaml
  eventually apply <job.yaml
  eventually is train running_jobs
  says 'no policy repairs it; one would evict its GPU pods and reboot it' explained a
  says default/train follow_advice node/a 'create a MaintenancePolicy'

  repairing '.test = {image: "burn-in"} | .signals = [{condition: "DevicesUnhealthy", "for": "1s"}]' >policy.yaml
  run -1 rigger plan -f policy.yaml --fail-on repair
  [[ $output == *default/train* ]]
  is 'none none' repairs

  apply <policy.yaml
  eventually is reboot:a every_task
  is '' running_jobs
  cards a 2
  boot a second
  eventually is test:a every_task
  kubectl annotate pod --all-namespaces --selector rigger/task=test lab/state=succeeded
  eventually is 'none none' repairs
  eventually is '' every_task
  is '' forbidden_requests
}
