# `helm uninstall` of the chart, with and without its hook, and an install after it.
load ../lab/helpers
load ../packaging/helpers

setup() {
  lab_setup
  use_chart
}

driver_pods() {
  field pods '[.items[] | select(.metadata.deletionTimestamp | not).metadata.uid] | sort' \
    --selector app.kubernetes.io/component=nvidia-driver
}

# rigger's own requests are left out, as its pod outlives its roles for a moment.
forbidden_to_hooks() { forbidden_requests | awk '$5 ~ /rigger-hook/'; }

# installed [HELM_FLAG...]: a release whose pod runs, and a driver on the node gpu-1.
installed() {
  gpu_node gpu-1 | apply
  helm_admin install gpu-operator "$CHART" "$@"
  start_pod
  eventually is ready field clusterpolicy/cluster-policy .status.state
  eventually is 1 field pods '.items | length' --selector app.kubernetes.io/component=nvidia-driver
}

@test "helm uninstall is refused while a GPU pod runs, and goes through by the way that the refusal names" {
  installed
  overlay one '{name: nvidia-dcgm-exporter, nodes: {kubernetes.io/hostname: gpu-1}}' patch \
    '{spec: {template: {metadata: {labels: {team: a}}}}}' | apply
  job train gpu-1 | apply
  eventually is 1 field pods '.items | length' --selector rigger/variant
  settle
  before=$(driver_pods)
  run -1 with_hooks uninstall gpu-operator
  [[ $output == *'default/train on gpu-1'* ]]
  is 'rigger-hook-uninstall failed' cat hooks-run
  is '[null,null]' field clusterpolicy/cluster-policy '.metadata | [.deletionTimestamp, .annotations["rigger/paused"]]'
  is "$before" driver_pods
  kubectl get deployment/rigger

  run -1 helm_admin upgrade gpu-operator "$CHART" --no-hooks
  [[ $output == *'has no deployed releases'* ]]
  helm_admin rollback gpu-operator 1
  with_hooks upgrade gpu-operator "$CHART" --reset-then-reuse-values --set rigger.uninstall.force=true
  is "$before" driver_pods
  with_hooks uninstall gpu-operator
  stop_all
  absent daemonsets --selector rigger/variant
  is '[]' field node/gpu-1 '[.metadata.labels | keys[] | select(contains("variant"))]'
  eventually absent clusterpolicy/cluster-policy
  eventually is '[]' driver_pods
  absent validatingadmissionpolicy/rigger-keep-drivers
  is '' forbidden_to_hooks
}

@test "an NVIDIADriver that outlives the release has no finalizer, and the next install serves it again" {
  flags=(--set 'driver.nvidiaDriverCRD.enabled=true,driver.nvidiaDriverCRD.deployDefaultCR=false')
  driver gold | apply
  installed "${flags[@]}"
  before=$(driver_pods)
  with_hooks uninstall gpu-operator
  stop_all
  is '[null,"released"]' field nvidiadriver/gold '.metadata | [.finalizers, .annotations["rigger/paused"]]'
  with_hooks install gpu-operator "$CHART" "${flags[@]}"
  is 'rigger-hook-resume succeeded' tail --lines 1 hooks-run
  is null field nvidiadriver/gold '.metadata.annotations["rigger/paused"]'
  start_pod
  eventually is ready field clusterpolicy/cluster-policy .status.state
  settle
  is "$before" driver_pods
  is '' forbidden_to_hooks
}

@test "an uninstall also deletes a GPUCluster that a release has paused" {
  gpu_node gpu-1 | apply
  helm_admin install gpu-operator "$CHART" \
    --set driver.nvidiaDriverCRD.enabled=true,clusterPolicy.deployCR=false,gpuCluster.deployCR=true
  start_pod
  eventually is ready field gpucluster/gpu-cluster .status.state
  rigger release
  with_hooks uninstall gpu-operator
  absent gpucluster/gpu-cluster
  absent nvidiadriver/default
  is '' forbidden_to_hooks
}
