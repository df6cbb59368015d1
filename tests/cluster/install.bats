# The chart and the plain manifests on a real API server, with the rendered pod's containers run as processes.
load ../lab/helpers
load ../packaging/helpers

setup() {
  lab_setup
  use_chart
}

HERE=(--namespace gpu-operator)
DRA=(--set 'driver.nvidiaDriverCRD.enabled=true,clusterPolicy.deployCR=false,gpuCluster.deployCR=true')

delete_crds() { kubectl delete --filename "$ROOT/deploy/crds" >/dev/null; }

# plugin KIND NAME SPEC
plugin() { echo "{apiVersion: deviceplugin.intel.com/v1, kind: $1DevicePlugin, metadata: {name: $2}, spec: $3}"; }

node_pool() {
  cat <<'YAML'
---
{apiVersion: provider.example.com/v1alpha1, kind: LabNodeClass, metadata: {name: class}}
---
apiVersion: karpenter.sh/v1
kind: NodePool
metadata: {name: pool}
spec:
  template:
    spec: {nodeClassRef: {group: provider.example.com, kind: LabNodeClass, name: class}}
YAML
}

# Stands for a release of NVIDIA's chart: the same policy under another chart's label, and a Deployment of its name.
install_predecessor() {
  mkdir -p old/templates
  printf 'apiVersion: v2\nname: gpu-operator\nversion: 25.3.0\n' >old/Chart.yaml
  helm template gpu-operator "$CHART" --show-only templates/nvidia/cluster-policy.yaml "$@" |
    sed 's/gpu-operator-v26.7.0/gpu-operator-v25.3.0/' >old/templates/policy.yaml
  kubectl create deployment gpu-operator --image none --replicas 0 --dry-run=client -o yaml >old/templates/own.yaml
  helm_admin install gpu-operator old "$@"
}

@test "helm install brings up every family, and nothing that rigger asks is forbidden" {
  delete_crds
  kubectl create namespace intel
  { gpu_node gpu-1 nvidia.com/mig.capable=true && node_pool; } | apply
  helm_admin install gpu-operator "$CHART" --set rigger.families.intel=true,rigger.families.karpenter=true \
    --set rigger.replicas=0,dcgm.enabled=true,nodeStatusExporter.enabled=true,dcgmExporter.enablePodLabels=true \
    --set psa.enabled=true,rigger.intel.namespace=intel \
    --set rigger.karpenter.nodeClasses='{labnodeclasses.provider.example.com}'
  start_pod
  route_webhooks
  eventually says ok curl --silent --fail "http://127.0.0.1:$HEALTH_PORT/readyz"
  eventually is ready field clusterpolicy/cluster-policy .status.state
  is 1 field daemonset/nvidia-driver-daemonset .status.numberReady "${HERE[@]}"

  plugin Gpu arc '{}' >plugin.yaml
  eventually kubectl apply --filename plugin.yaml
  is intel/intel-gpu-plugin:0.36.0 field gpudeviceplugin/arc .spec.image
  run -1 kubectl apply --filename <(plugin Gpu wrong '{preferredAllocationPolicy: packed}')
  [[ $output == *'valid only when setting sharedDevNum > 1'* ]]
  eventually is 1 field gpudeviceplugin/arc .status.numberReady

  eventually is Unknown field nodepool/pool '.status.conditions[]? | select(.type == "NodeRegistrationHealthy").status'

  job train gpu-1 '.metadata.ownerReferences = []' | apply
  kubectl patch clusterpolicy cluster-policy --type merge \
    --patch '{"spec": {"driver": {"version": "600.1", "upgradePolicy": {"podDeletion": {"force": true}}}}}'
  eventually says 600.1 field pods '.items[].spec.containers[0].image' \
    --selector app=nvidia-driver-daemonset "${HERE[@]}"
  absent pod/train

  for port in $(jq --argjson ports "$PORTS" '$ports[.spec.containers[].livenessProbe.httpGet.port | tostring]' pod.json); do
    curl --silent --fail "http://127.0.0.1:$port/"
  done
  grep --no-filename --only-matching -E '(rigger|gpu_operator)_[a-z_]+' "$CHART"/files/{alerts,dashboard}.* >used
  serves_all_used() { # A stage that is slow to answer is left out of a scrape.
    curl --silent --fail "http://127.0.0.1:$METRICS_PORT/metrics" | sed "s/^# TYPE //; s/[{ ].*//" >served
    echo rigger_status_rule_errors_total >>served # appears with the first error
    exits 1 grep --invert-match --line-regexp --fixed-strings --file served used
  }
  eventually serves_all_used
  settle
  says system:serviceaccount:gpu-operator:rigger lab requests patch daemonsets
  is '' forbidden_requests
}

@test "rigger holds all that it grants to the operands of virtual machines, on OpenShift too" {
  apply <<<'{apiVersion: config.openshift.io/v1, kind: ClusterVersion, metadata: {name: version},
    status: {history: [{state: Completed, version: 4.18.3}]}}'
  { gpu_node gpu-1 && gpu_node gpu-2 nvidia.com/gpu.workload.config=vm-vgpu; } | apply
  helm_admin install gpu-operator "$CHART" --set sandboxWorkloads.enabled=true,sandboxWorkloads.mode=kata \
    --set vgpuManager.enabled=true,vgpuManager.repository=registry.example,vgpuManager.version=v1
  start_pod
  eventually is ready field clusterpolicy/cluster-policy .status.state
  kubectl patch clusterpolicy cluster-policy --type merge --patch '{"spec": {"sandboxWorkloads": {"mode": "kubevirt"}}}'
  eventually absent clusterrole/nvidia-cc-manager
  eventually kubectl get daemonset/nvidia-sandbox-device-plugin-daemonset "${HERE[@]}"
  kubectl get securitycontextconstraints/nvidia-vfio-manager
  settle
  is '' forbidden_requests
}

@test "helm uninstall waits for the GPUCluster's finalizer, and then deletes the CRDs if asked" {
  gpu_node gpu-1 | apply
  helm_admin install gpu-operator "$CHART" "${DRA[@]}" \
    --set operator.cleanupCRD=true,dcgm.enabled=true,draDriver.featureGates.MPSSupport=true
  start_pod
  eventually is ready field gpucluster/gpu-cluster .status.state
  eventually is ready field nvidiadriver/default .status.state
  is 1 field gpucluster/gpu-cluster '.metadata.finalizers | length'
  is '' forbidden_requests
  with_hooks uninstall gpu-operator
  is 'rigger-hook-uninstall succeeded' cat hooks-run
  absent crd/gpuclusters.nvidia.com
  absent crd/nvidiadrivers.nvidia.com
  kubectl get crd/computedomains.resource.nvidia.com crd/gpudeviceplugins.deviceplugin.intel.com
}

@test "the uninstall hook says why it gives up, and leaves the finalizer" {
  apply <<<'{apiVersion: nvidia.com/v1alpha1, kind: GPUCluster, spec: {draDriver: {}},
    metadata: {name: gpu-cluster, finalizers: [gpucluster.nvidia.com/dra-resourceclaim]}}'
  run -1 rigger hook uninstall --families nvidia --delete-crds --timeout 1s
  [[ $output == *'gpu-cluster: still there; rigger lifts its finalizer'* ]]
  is null field crd/gpuclusters.nvidia.com .metadata.deletionTimestamp
}

@test "an upgrade brings the CRDs up to date and keeps the webhook's certificate" {
  cpu_node cpu-1 | apply
  helm_admin install gpu-operator "$CHART" --set rigger.families.intel=true,rigger.replicas=0
  certificate=$(field secret/rigger-webhook .data "${HERE[@]}")
  kubectl delete crd/qatdeviceplugins.deviceplugin.intel.com
  field=/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/hostNetwork
  kubectl patch crd/nvidiadrivers.nvidia.com --type json --patch "[{\"op\": \"remove\", \"path\": \"$field\"}]"
  # Without this the hook's own pod would be sent to a webhook that the lab cannot route to.
  kubectl delete mutatingwebhookconfiguration rigger-gpu-operator-intel
  with_hooks upgrade gpu-operator "$CHART"
  is 'rigger-hook-crds succeeded' cat hooks-run
  kubectl get qatdeviceplugins
  says '"hostNetwork"' field crd/nvidiadrivers.nvidia.com '.spec.versions[0].schema.openAPIV3Schema.properties.spec'
  is "$certificate" field secret/rigger-webhook .data "${HERE[@]}"
}

@test "a takeover leaves the policy as it is, and is refused if it would not" {
  cpu_node cpu-1 | apply
  install_predecessor --set driver.version=570.1
  before=$(field clusterpolicy/cluster-policy '[.metadata.uid, .metadata.generation, .spec]')
  run -1 helm_admin upgrade gpu-operator "$CHART" --no-hooks --set rigger.image.tag=mine
  [[ $output == *'spec.driver.version: "570.1" -> "595.91.07"'* ]]
  run -1 helm_admin upgrade gpu-operator "$CHART" --no-hooks --set rigger.image.tag=mine --reuse-values
  [[ $output == *'use --reset-then-reuse-values'* ]]
  with_hooks upgrade gpu-operator "$CHART" --set rigger.image.tag=mine --reset-then-reuse-values
  absent deployment/gpu-operator "${HERE[@]}"
  is "$before" field clusterpolicy/cluster-policy '[.metadata.uid, .metadata.generation, .spec]'
  helm_admin upgrade gpu-operator "$CHART" --no-hooks --set driver.version=580.2
  is '["580.2","gpu-operator-v25.3.0"]' \
    field clusterpolicy/cluster-policy '.spec | [.driver.version, .daemonsets.labels["helm.sh/chart"]]'
}

@test "the Services and the Deployment select rigger's pod and not another operator's" {
  cpu_node cpu-1 | apply
  kubectl run other --image none "${HERE[@]}" \
    --labels control-plane=controller-manager,app=gpu-operator,app.kubernetes.io/component=gpu-operator
  helm_admin install gpu-operator "$CHART" --set rigger.families.intel=true,rigger.intel.devices='{gpu}'
  eventually is 1 field deployment/rigger .status.readyReplicas "${HERE[@]}"
  selectors=$(field services,deployments ".items[].spec.selector
    | .matchLabels // . | to_entries | map(.key + \"=\" + .value) | join(\",\")" "${HERE[@]}")
  is 3 wc --lines <<<"$selectors"
  for selector in $selectors; do
    is '["rigger"]' field pods '[.items[].spec.serviceAccountName]' --selector "$selector" "${HERE[@]}"
  done
}

@test "the plain manifests install a rigger that works, in a namespace of restricted pods too" {
  delete_crds
  gpu_node gpu-1 | apply
  kubectl apply --kustomize "$ROOT/deploy/manifests/nvidia"
  eventually kubectl apply --filename "$ROOT/deploy/manifests/cluster-policy.yaml"
  start_pod
  eventually is ready field clusterpolicy/cluster-policy .status.state
  is '' forbidden_requests

  kubectl create namespace rigger
  kubectl label namespace rigger pod-security.kubernetes.io/enforce=restricted
  kubectl apply --kustomize "$ROOT/deploy/manifests/karpenter"
  eventually is 1 field deployment/rigger .status.readyReplicas --namespace rigger
  says 'kind: Certificate' kubectl kustomize "$ROOT/deploy/manifests/intel"
}
