# Every way in which a node can lose its driver waits until the node is empty. Only an edit, with autoUpgrade on, evicts.
load ../lab/helpers
load upgrade

@test "a deleted driver leaves idle nodes, waits for jobs without evicting or cordoning, and then goes" {
  running 'done done' < <(nodes a b; policy; driver gold "$EVICTS"; job train a)
  local before
  before=$(uids)
  kubectl delete nvidiadriver gold --wait=false
  eventually is a driver_nodes
  eventually says 'keeps the driver on node a until no GPU pod runs there' message
  eventually is '' cordons
  nothing_is_lost "${before% *}" train
  says 'pod default/train to finish before its driver goes' rigger why node/a
  end_job train
  eventually absent nvidiadriver/gold
  eventually is '' driver_nodes
  eventually is '' cordons
  eventually is '' notes
}

@test "a deleted driver's nodes pass to the default one only when their jobs have ended" {
  running 'done' < <(
    gpu_node a pool=x; policy; job train a
    driver gold '.spec.nodeSelector = {pool: "x"}'
    driver rest ".spec += {default: true, version: \"$NEW\"} | $EVICTS"
  )
  local before
  before=$(uids)
  kubectl delete nvidiadriver gold --wait=false
  eventually says 'a waits for pod default/train' message nvidiadriver/rest
  nothing_is_lost "$before" train
  end_job train
  eventually is "$NEW" versions
  eventually is 'done' states
  eventually absent nvidiadriver/gold
}

@test "a foreground deletion waits too, and the command that why gives forces it" {
  running 'done' < <(nodes a; policy; driver gold; job train a)
  local before
  before=$(uids)
  eventually says 'from under running jobs' bash -c \
    'kubectl delete daemonsets -n gpu-operator --all --cascade=foreground --dry-run=server 2>&1; true'
  kubectl delete nvidiadriver gold --cascade=foreground --wait=false
  eventually says 'being deleted' message
  nothing_is_lost "$before" train
  follow_advice nvidiadriver/gold 'force it'
  eventually is '' driver_nodes
}

@test "an abandoned deletion keeps the pods, and a driver that is made again takes them over" {
  running 'done' < <(
    gpu_node a pool=x; policy; job train a
    driver gold ".spec.nodeSelector = {pool: \"x\"} | $EVICTS"
    driver rest ".spec.default = true | $EVICTS"
  )
  local before set
  before=$(uids) set=$(driver_sets '.metadata.uid')
  kubectl delete nvidiadriver gold --wait=false
  eventually says 'being deleted' message
  follow_advice nvidiadriver/gold 'keep its driver pods'
  absent nvidiadriver/gold
  end_job train
  eventually says 'which has no owner' message nvidiadriver/rest
  nothing_is_lost "$before" ''
  driver gold '.spec.nodeSelector = {pool: "x"}' | apply
  eventually is ready field nvidiadriver/gold .status.state
  eventually is "$set" driver_sets .metadata.uid
  nothing_is_lost "$before" ''
  set_version "$NEW"
  eventually is "$NEW" versions
}

@test "a deleted ClusterPolicy waits for the jobs on its own driver" {
  running 'done done' < <(nodes a b; policy "$OWN_DRIVER"; job train a)
  local before
  before=$(uids)
  kubectl delete clusterpolicy cluster-policy --wait=false
  eventually is a driver_nodes
  eventually is '' cordons
  nothing_is_lost "${before% *}" train
  end_job train
  eventually absent clusterpolicy/cluster-policy
  eventually is '' driver_nodes
  eventually is '' cordons
}

@test "a deleted ClusterPolicy leaves the pods of NVIDIADrivers, and stops their rollouts" {
  running 'done done' < <(
    nodes a b; policy; job train a; driver gold '.spec.upgradePolicy.waitForCompletion.podSelector = "app=train"'
  )
  local before
  before=$(uids)
  set_version "$NEW"
  eventually is 'wait-for-jobs! queued' states
  kubectl delete clusterpolicy cluster-policy
  eventually says 'no ClusterPolicy' message
  end_job train
  eventually is '' cordons
  nothing_is_lost "$before" ''
}

@test "a disabled driver goes through the upgrade, which evicts" {
  running 'done done' < <(nodes a b; policy "$OWN_DRIVER"; job train a '.metadata.annotations["lab/linger"] = "true"')
  local before
  before=$(uids)
  edit clusterpolicy/cluster-policy '{spec: {driver: {enabled: false}}}'
  eventually is 'pod-deletion! queued' states
  settle
  is "$before" uids
  kubectl annotate -n default pod train lab/linger-
  eventually is '' driver_nodes
  eventually absent daemonset/nvidia-driver-daemonset
  eventually is 'none none' states
}

@test "a workload switch changes no label of a node until its driver may go" {
  running 'done' < <(nodes a; policy; job train a; driver gold '.spec.upgradePolicy.waitForCompletion.podSelector = "app=train"')
  edit clusterpolicy/cluster-policy '{spec: {sandboxWorkloads: {enabled: true, defaultWorkload: "vm-passthrough"}}}'
  eventually is 'wait-for-jobs!' states
  settle
  is a driver_nodes
  is null field node/a '.metadata.labels["nvidia.com/gpu.deploy.vfio-manager"]'
  end_job train
  eventually is '' driver_nodes
  eventually is true field node/a '.metadata.labels["nvidia.com/gpu.deploy.vfio-manager"]'
  eventually is '' cordons
}

@test "with autoUpgrade off a move waits for the jobs, also when it is turned off on the way" {
  running 'done done' < <(gpu_node a pool=x; gpu_node b pool=x; policy; driver rest '.spec.default = true'; job train a; job other b)
  local before
  before=$(uids)
  driver gold ".spec += {version: \"$NEW\", nodeSelector: {pool: \"x\"}}
    | .spec.upgradePolicy.waitForCompletion.podSelector = \"app=train\" | $EVICTS" | apply
  eventually is a cordons
  edit nvidiadriver/gold '{spec: {upgradePolicy: {autoUpgrade: false}}}'
  eventually is '' cordons
  nothing_is_lost "$before" 'other train'
  end_job other
  eventually is "$OLD $NEW" versions
  eventually is '' cordons
}

@test "a toleration stays in the template until the nodes that need it are empty, and the others restart nothing" {
  running 'done done' < <(
    nodes a b; policy; job train a
    driver gold '.spec.tolerations = [{key: "team", operator: "Exists"}]
      | .spec.upgradePolicy.waitForCompletion.podSelector = "app=train"'
  )
  local before
  before=$(uids)
  kubectl taint node a team:NoExecute
  edit nvidiadriver/gold '{spec: {tolerations: null}}'
  eventually is 'wait-for-jobs! done' states
  settle
  is "$before" uids
  end_job train
  eventually is nvidia.com/gpu driver_sets '.spec.template.spec.tolerations[].key'
  eventually says 'no driver on node a: the driver does not tolerate the taint team:NoExecute' message
  eventually is '' cordons
  nothing_is_lost "${before#* }" ''
  kubectl taint node a team-
  eventually is 'a b' driver_nodes
}

@test "a discovery label that a selector names is lost: the node waits out the grace period, and then for its job" {
  running 'done' < <(
    gpu_node a "$NFD/rack=1"; policy; job train a
    driver gold ".spec.nodeSelector = {\"$NFD/rack\": \"1\"} | $EVICTS"
    driver rest ".spec += {default: true, version: \"$NEW\"} | $EVICTS"
  )
  local before
  before=$(uids)
  eventually says rack field node/a '.metadata.annotations["rigger/selected-by"]'
  kubectl label node a "$NFD/rack-"
  eventually says 'vanished from node a' message
  kubectl annotate node a --overwrite rigger/grace-ends=1
  eventually says 'a waits for pod default/train' message nvidiadriver/rest
  nothing_is_lost "$before" train
  end_job train
  eventually is "$NEW" versions
}

@test "a node whose driver crashes, or that has long been unready, does not hold up a deletion" {
  running 'done done' < <(nodes a b; policy; driver gold; job train a; job other b)
  kubectl patch node a --subresource status --patch \
    '{"status": {"conditions": [{"type": "Ready", "status": "Unknown", "lastTransitionTime": "2020-01-01T00:00:00Z"}]}}'
  kubectl patch pod "$(driver_pods 'select(.spec.nodeName == "b").metadata.name')" --subresource status --type merge --patch \
    '{"status": {"containerStatuses": [{"name": "nvidia-driver-ctr", "image": "x", "imageID": "", "ready": false,
      "restartCount": 3, "state": {"waiting": {"reason": "CrashLoopBackOff"}}}]}}'
  kubectl delete nvidiadriver gold --wait=false
  eventually absent nvidiadriver/gold
}

@test "a new version of the policy's vGPU manager waits for the virtual machines, although Kubernetes would roll it" {
  {
    gpu_node a nvidia.com/gpu.workload.config=vm-vgpu
    policy '.spec.driver.useNvidiaDriverCRD = false | .spec.sandboxWorkloads.enabled = true
      | .spec.vgpuManager = {enabled: true, repository: "registry.example", image: "vgpu", version: "1"}
      | .spec.daemonsets += {updateStrategy: "RollingUpdate", rollingUpdate: {maxUnavailable: "1"}}'
    job machine a '.spec.containers[0].resources.limits = {"nvidia.com/NVIDIA_A10-4Q": "1"}'
  } | apply
  image() { field pods '.items[].spec.containers[0].image' --selector app=nvidia-vgpu-manager-daemonset; }
  start_rigger
  eventually is ready field clusterpolicy/cluster-policy .status.state
  edit clusterpolicy/cluster-policy '{spec: {vgpuManager: {version: "2"}}}'
  eventually says 'a waits for pod default/machine' message clusterpolicy/cluster-policy
  settle
  says vgpu:1- image
  end_job machine
  eventually says vgpu:2- image
  eventually is RollingUpdate field daemonset/nvidia-vgpu-manager-daemonset .spec.updateStrategy.type
  eventually is '' cordons
}
