# What nobody has edited restarts nothing: a change of placement, a node that joins, another controller, a pause.
load ../lab/helpers
load upgrade

@test "a DaemonSet that selects as upstream does gets rigger's selector, and its pods stay and count as updated" {
  running 'done done' < <(nodes a b; policy; driver gold "$EVICTS"; job train a)
  local before
  before=$(uids)
  stop_rigger
  KUBECONFIG=$LAB_DIR/admin.kubeconfig rigger release
  kubectl label nodes --all rigger/driver- rigger/driver-pool-
  kubectl annotate nvidiadriver/gold clusterpolicy/cluster-policy rigger/paused-
  kubectl annotate node b rigger/paused=true
  start_rigger
  eventually is gold field node/a '.metadata.labels["rigger/driver"]'
  nothing_is_lost "$before" train # Node b cannot be labelled, so the old selector stays.
  kubectl annotate node b rigger/paused-
  eventually is 'nvidia.com/gpu.deploy.driver rigger/driver rigger/driver-pool' \
    driver_sets '.spec.template.spec.nodeSelector | keys[]'
  eventually is 2 driver_sets '.status | select(.observedGeneration > 2).updatedNumberScheduled'
  kubectl label node a nvidia.com/gpu-operator.driver.owner- nvidia.com/gpu.present-
  nothing_is_lost "$before" train
}

@test "a new toleration reaches the running pods, and restarts none" {
  running 'done' < <(nodes a; policy; driver gold)
  local before
  before=$(uids)
  edit nvidiadriver/gold '{spec: {tolerations: [{key: "team", operator: "Exists"}]}}'
  eventually says team driver_pods '.spec.tolerations[].key'
  eventually is ready field nvidiadriver/gold .status.state
  nothing_is_lost "$before" ''
}

@test "a toleration that someone else has added keeps the pod that needs it, and evicts nothing" {
  running 'done' < <(nodes a; policy; driver gold "$EVICTS"; job train a)
  local before
  before=$(uids)
  stop_rigger
  kubectl patch daemonset "$(driver_sets .metadata.name)" --type json \
    --patch '[{"op": "add", "path": "/spec/template/spec/tolerations/-", "value": {"key": "team", "operator": "Exists"}}]'
  kubectl taint node a team:NoExecute
  set_version "$NEW"
  start_rigger
  eventually says 'a waits for a driver that tolerates its taint team' message
  nothing_is_lost "$before" train
}

@test "an overlay's node selector takes a driver only from a node that the upgrade has emptied" {
  running 'done done' < <(
    gpu_node a; gpu_node b zone=east; policy; job train a
    driver gold '.spec.upgradePolicy.waitForCompletion.podSelector = "app=train"'
  )
  local before
  before=$(uids)
  kubectl create configmap east --dry-run=client -o json \
    --from-literal 'select={kind: DaemonSet, labels: {app.kubernetes.io/component: nvidia-driver}}' \
    --from-literal 'jq=.spec.template.spec.nodeSelector.zone = "east"' | jq '.metadata.labels["rigger/overlay"] = "true"' | apply
  eventually is 'wait-for-jobs! done' states
  settle
  is "$before" uids
  end_job train
  eventually is east driver_sets .spec.template.spec.nodeSelector.zone
  eventually is '' cordons
  nothing_is_lost "${before#* }" ''
}

@test "a containerd node that joins a RHEL pool on CRI-O restarts no driver, and is warned of" {
  running 'done' < <(gpu_node a "${RHEL[@]}" | with_runtime cri-o; policy; driver gold "$EVICTS"; job train a)
  local before
  before=$(pods_on a)
  gpu_node b "${RHEL[@]}" | apply
  eventually says 'cannot reach the entitlements' message
  eventually is 'done done' states
  settle
  is "$before" pods_on a
}

@test "the toolkit keeps its runtime while a node needs it, and takes none from a node that opts out" {
  { gpu_node a | with_runtime docker; gpu_node out nvidia.com/gpu.deploy.operands=false; full_policy; } | apply
  runtime() { field daemonset/nvidia-container-toolkit-daemonset '.spec.template.spec.containers[0].env | map(select(.name == "RUNTIME"))[0].value'; }
  runtimes() {
    field pods '[.items | sort_by(.spec.nodeName)[].spec | .nodeName, (.containers[0].env[] | select(.name == "RUNTIME").value)]
      | join(" ")' --selector app=nvidia-container-toolkit-daemonset
  }
  start_rigger
  eventually is ready field clusterpolicy/cluster-policy .status.state
  is docker runtime
  local before
  before=$(pods_on a)
  gpu_node b | apply
  eventually is 'a docker b containerd' runtimes
  settle
  is "$before" pods_on a
  before=$(pods_on b)
  kubectl delete node a
  eventually is 'b containerd' runtimes
  settle
  is "$before" pods_on b
}

@test "a controller that keeps editing the DaemonSet is named, is answered less and less often, and restarts no driver" {
  running 'done done' < <(nodes a b; policy; driver gold "$EVICTS"; job train a)
  local before set
  before=$(uids) set=daemonset/$(driver_sets .metadata.name)
  edit_again() {
    kubectl patch "$set" --field-manager site --patch \
      '{"spec": {"template": {"spec": {"containers": [{"name": "nvidia-driver-ctr", "image": "other"}]}}}}'
    says 'the field manager "site" keeps editing' message
  }
  lab mark
  eventually edit_again
  eventually says '"site" keeps editing' field events '.items[].message'
  eventually says "$OLD" driver_sets '.spec.template.spec.containers[0].image'
  eventually is ready field nvidiadriver/gold .status.state
  nothing_is_lost "$before" train
  is 0 write_count nodes
}

@test "a controller that keeps removing a node's label is named" {
  running 'done' < <(nodes a; policy; driver gold)
  remove_again() {
    kubectl label node a nvidia.com/gpu.deploy.dcgm- "round=$RANDOM" --overwrite --field-manager site
    says '"site" keeps editing Node a' field events '.items[].message' -n default
  }
  eventually remove_again
  eventually is true field node/a '.metadata.labels["nvidia.com/gpu.deploy.dcgm"]'
}

@test "a node that joins under a pause gets the driver that is live, whatever has been edited since" {
  running 'done' < <(gpu_node a pool=x; policy; driver gold '.spec.nodeSelector = {pool: "x"}')
  kubectl annotate nvidiadriver/gold clusterpolicy/cluster-policy rigger/paused=true
  edit nvidiadriver/gold "{spec: {version: \"$NEW\", usePrecompiled: true, nodeSelector: {pool: \"y\"}}}"
  edit clusterpolicy/cluster-policy '{spec: {sandboxWorkloads: {enabled: true, defaultWorkload: "vm-passthrough"}}}'
  gpu_node b pool=x | apply
  eventually is "$OLD $OLD" versions
}

@test "an opt-out label stays on a node whose GPU is discovered last, and so does pre-installed on a vGPU node" {
  {
    cpu_node late nvidia.com/gpu.deploy.device-plugin=false
    gpu_node host nvidia.com/gpu.workload.config=vm-vgpu nvidia.com/gpu.deploy.driver=pre-installed
    policy '.spec.sandboxWorkloads.enabled = true'
  } | apply
  start_rigger
  eventually is true field node/host '.metadata.labels["nvidia.com/gpu.deploy.vgpu-manager"]'
  settle
  kubectl label node late "$NFD/pci-10de.present=true"
  eventually is true field node/late '.metadata.labels["nvidia.com/gpu.present"]'
  is false field node/late '.metadata.labels["nvidia.com/gpu.deploy.device-plugin"]'
  is pre-installed field node/host '.metadata.labels["nvidia.com/gpu.deploy.driver"]'
}
