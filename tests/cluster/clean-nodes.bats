# Taking rigger's labels, annotations and cordons off the nodes, by an uninstall and by `rigger release`.
load ../lab/helpers
load ../packaging/helpers
load upgrade

setup() {
  lab_setup
  use_chart
}

# marks NODE: its labels and annotations that have rigger's name or NVIDIA's.
marks() {
  field "node/$1" '[.metadata | .labels, .annotations // {} | keys[] | select(test("^(rigger|nvidia.com)/"))]
    | join(" ")'
}
own_marks() { marks "$1" | tr ' ' '\n' | sed -n "\,^rigger/,p" | paste -sd' '; }
gauges() {
  curl --silent "http://127.0.0.1:$METRICS_PORT/metrics" | sort |
    sed -n -E 's/^rigger_(policy_awaits_upgrades|upgrades_held_in_progress) //p' | paste -sd' '
}

@test "an uninstall leaves the nodes as they were before, with their administrator's labels and cordon" {
  { gpu_node gpu-1 && gpu_node gpu-2 nvidia.com/gpu.deploy.dcgm-exporter=false && cpu_node cpu-1; } | apply
  helm_admin install gpu-operator "$CHART" --set rigger.uninstall.cleanNodes=true,driver.version="$OLD" \
    --set driver.upgradePolicy.waitForCompletion.podSelector=app=train \
    --set driver.upgradePolicy.maxParallelUpgrades=2,driver.upgradePolicy.maxUnavailable=2
  start_pod
  eventually is 'none done done' states
  kubectl cordon gpu-2
  # These pods use no GPU, so they hold up the upgrade but not the uninstall.
  for n in 1 2; do job "train-$n" "gpu-$n" 'del(.spec.containers[0].resources)'; done | apply
  helm_admin upgrade gpu-operator "$CHART" --no-hooks --reuse-values --set driver.version="$NEW"
  eventually is 'none wait-for-jobs! wait-for-jobs!' states
  says rigger/driver marks gpu-1
  # A pause shows in the gauges that keep the alerts quiet.
  eventually is '1 0' gauges
  kubectl annotate daemonset/nvidia-driver-daemonset rigger/paused=true --namespace gpu-operator
  eventually is '1 2' gauges

  kubectl get lease/53822513.nvidia.com
  with_hooks uninstall gpu-operator
  is $'rigger-hook-uninstall succeeded\nrigger-hook-clean-nodes succeeded' cat hooks-run
  is '' marks gpu-1
  is nvidia.com/gpu.deploy.dcgm-exporter marks gpu-2
  is gpu-2 cordons
  absent lease/53822513.nvidia.com
  run -1 grep rigger-hook <(forbidden_requests)
}

@test "the last hook keeps a Lease that is still renewed, and deletes it once it is released" {
  policy | apply
  start_rigger --families nvidia --leader-elect --leader-lease-renew-deadline 2s
  eventually is true field lease/53822513.nvidia.com '.spec.holderIdentity > ""'
  run -0 rigger hook clean-nodes --families nvidia
  [[ $output == *'kept '*/leases/53822513.nvidia.com* ]]
  is 0 request_count delete leases
  stop_rigger
  rigger hook clean-nodes --families nvidia
  absent lease/53822513.nvidia.com
}

@test "a release cleans the nodes in the middle of an upgrade, and leaves every label that a driver needs" {
  running 'done done' < <(nodes gpu-1 gpu-2 && policy &&
    driver gold '.spec.upgradePolicy = {autoUpgrade: true, waitForCompletion: {podSelector: "app=train"}}')
  job train gpu-1 | apply
  set_version "$NEW"
  eventually is 'wait-for-jobs! queued' states
  stop_rigger
  before=$(uids)

  lab mark
  run -0 rigger release --clean-nodes --dry-run
  [[ $output == *'would uncordon and clean Node/gpu-1'* ]]
  is 0 write_count
  run -0 rigger release --clean-nodes
  [[ $output == *'some labels stay on gpu-1, gpu-2'*'selects on rigger/driver'* ]]
  is 'none queued' states
  is 'rigger/driver rigger/driver-pool' own_marks gpu-1
  says nvidia.com/gpu.deploy.driver marks gpu-1
  nothing_is_lost "$before" train

  # The next pod has only upstream's selector.
  kubectl delete pods --selector app.kubernetes.io/component=nvidia-driver --field-selector spec.nodeName=gpu-2
  eventually is "$OLD $NEW" versions
  before=$(uids)
  rigger release --clean-nodes
  is '' own_marks gpu-2
  is 'rigger/driver rigger/driver-pool' own_marks gpu-1

  # The hook removes NVIDIA's labels too, but not those of an NVIDIADriver that outlives the uninstall.
  kubectl delete clusterpolicy --all
  rigger hook clean-nodes --families nvidia
  is 'nvidia.com/gpu-operator.driver.owner nvidia.com/gpu.deploy.driver nvidia.com/gpu.present' marks gpu-2
  nothing_is_lost "$before" train
  run -2 rigger release --clean-nodes --undo
}

@test "cleaning lifts only rigger's own cordon, and gives a paused client label back" {
  local client=nvidia.com/gpu.deploy.client
  { nodes gpu-1 gpu-2 && gpu_node gpu-3 $client=paused-for-driver-upgrade && policy; } | apply
  kubectl annotate nodes gpu-1 gpu-2 rigger/upgrade-cordon=true
  kubectl annotate node gpu-3 rigger/upgrade-clients=true
  kubectl patch node gpu-1 --field-manager rigger --patch '{"spec": {"unschedulable": true}}'
  kubectl cordon gpu-2 # Its administrator has replaced rigger's cordon with their own.
  rigger release --clean-nodes
  is gpu-2 cordons
  is true field node/gpu-3 ".metadata.labels[\"$client\"]"
  is '' own_marks gpu-2
}
