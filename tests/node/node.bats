#!/usr/bin/env bats
# rigger under a real kubelet, from its install to its uninstall. Each test goes on from where the last one ended.
# shellcheck disable=SC2016 # jq and the guest's shell expand these.

load helpers

setup() {
  [[ ! -e $BATS_FILE_TMPDIR/failed ]] || { echo "an earlier test has failed" && return 1; }
}

teardown() {
  [[ -z ${BATS_TEST_COMPLETED:-} && ! -e $BATS_FILE_TMPDIR/failed ]] || return 0
  touch "$BATS_FILE_TMPDIR/failed"
  kubectl get nodes,pods --all-namespaces
  kubectl get events --all-namespaces --sort-by .lastTimestamp >"$LAB_DIR/logs/events.log"
  kubectl get nodes,pods,clusterpolicies,maintenancepolicies -A --output yaml >"$LAB_DIR/logs/objects.yaml"
  kubectl logs deployment/rigger --all-containers --prefix >"$LAB_DIR/logs/rigger.log" || true
  guest journalctl --no-pager >"$LAB_DIR/logs/journal.log"
}

release() {
  helm upgrade --install gpu-operator "$LAB_DIR/chart" --namespace gpu-operator --timeout 10m \
    --values "$BATS_TEST_DIRNAME/values.yaml" "$@" >/dev/null
}

node() { field "node/$NODE" "$1"; }
upgrade_state() { node '.metadata.labels["nvidia.com/gpu-driver-upgrade-state"]'; }
allocatable() { node ".status.allocatable[\"$1\"]"; }
loaded_driver() { guest cat /sys/module/nvidia/parameters/version; }

# pod APP JQ [FLAG...]: a part of the one pod with that label. It fails while there are two or none.
pod() { field pods ".items | if length == 1 then .[0] | $2 else error(\"\(length) pods\") end" -l "app=$1" "${@:3}"; }
rigger_pod() { pod gpu-operator "$1"; }
job_pod() { pod train "$1" --namespace default; }
job_driver() { kubectl logs --namespace default "$(job_pod .metadata.name)"; }
READY='any(.status.conditions[]?; .type == "Ready" and .status == "True")'
RESTARTED='[.status.containerStatuses[] | select(.restartCount > 0) | "\(.name) \(.restartCount)"] | join(", ")'

# The UIDs and restarts of the driver and the job, which nothing but an upgrade or a repair may change.
driver_and_job() {
  pod nvidia-driver-daemonset "[.metadata.uid, ($RESTARTED)]" && job_pod "[.metadata.uid, .status.phase, ($RESTARTED)]"
}

# await_job VERSION: the node is in service, and the job has a GPU with that driver.
await_job() {
  eventually is true pod nvidia-operator-validator "$READY"
  eventually is ready field clusterpolicy/cluster-policy .status.state
  eventually is null node .spec.unschedulable
  eventually is true job_pod "$READY"
  eventually is "$1" job_driver
}

replace_rigger_pod() {
  kubectl delete pod --selector app=gpu-operator --timeout 5m
  eventually is true rigger_pod "$READY"
}

# intel_plugin [SPEC]: prints the resource, with the fields of that jq object added.
intel_plugin() {
  jq -n --arg image "registry.test/rigger-gpu-plugin:$VERSION" '{ apiVersion: "deviceplugin.intel.com/v1",
    kind: "GpuDevicePlugin", metadata: {name: "arc"}, spec: ({$image} + '"${1:-"{}"}"') }'
}
intel_pod() { pod intel-gpu-plugin "$1"; }
intel_log() { kubectl logs "$(intel_pod .metadata.name)"; }
registrations() { intel_log | grep -c 'gpu.intel.com/i915 is registered'; }

# use_policy POLICY SHARES: each policy gets another number of shares, so the node shows when its plugin has registered.
use_policy() {
  intel_plugin "{preferredAllocationPolicy: \"$1\", sharedDevNum: $2}" >"$BATS_TEST_TMPDIR/plugin.json"
  eventually kubectl apply --filename "$BATS_TEST_TMPDIR/plugin.json"
  eventually is $((2 * $2)) allocatable gpu.intel.com/i915
}

# start_intel_job NAME SHARES...: a pod with a container for each number. Each opens its nodes and prints their names.
start_intel_job() {
  jq -n --arg name "$1" '{ apiVersion: "v1", kind: "Pod", metadata: {$name, namespace: "default", labels: {app: $name}},
    spec: { terminationGracePeriodSeconds: 1, containers: [ $ARGS.positional | to_entries[] | {
      name: "c\(.key)", image: "registry.test/operand:1", resources: {limits: {"gpu.intel.com/i915": .value}},
      command: ["sh", "-ec", "cd /dev/dri; for node in *; do : <>$node; done; echo *; exec sleep infinity"] } ] } }' \
    --args "${@:2}" | kubectl create --filename -
  eventually is true pod "$1" "$READY" --namespace default
}

# nodes_of POD CONTAINER...: what each container has of /dev/dri.
nodes_of() {
  local container
  for container in "${@:2}"; do kubectl logs --namespace default "$1" --container "$container"; done | paste -sd ,
}

# What an uninstall must put back: all objects, the node's metadata and spec, and the guest's containers. The CRDs and
# Events stay by design, and so does the namespace with what Kubernetes puts into it.
inventory() {
  local kinds
  kinds=$(kubectl api-resources --verbs list --output name | grep -Ev '^(events|customresourcedef|apiservices)')
  kubectl get "${kinds//$'\n'/,}" --all-namespaces --output name 2>/dev/null | sort
  node '.spec, (.metadata | .labels, .annotations | to_entries[])'
  guest 'ctr --namespace k8s.io tasks list --quiet; find /etc/containerd -type f'
}
leaves_nothing() { inventory | diff "$LAB_DIR/inventory" -; }

@test "an install leads from the driver to a pod with a GPU" {
  "$ROOT/deploy/stage-chart" "$LAB_DIR/chart"
  kubectl label node "$NODE" feature.node.kubernetes.io/pci-10de.present=true \
    feature.node.kubernetes.io/kernel-version.full="$(guest uname -r | tr + _)" \
    feature.node.kubernetes.io/system-os_release.{ID=ubuntu,VERSION_ID=22.04}
  kubectl create namespace gpu-operator
  eventually kubectl get serviceaccount/default configmap/kube-root-ca.crt
  eventually kubectl get "lease/$NODE" --namespace kube-node-lease
  inventory >"$LAB_DIR/inventory"
  release
  eventually is true rigger_pod "$READY"
  eventually kubectl get runtimeclass nvidia
  apply <"$BATS_TEST_DIRNAME/job.yaml"
  await_job 1.0
  is 1 allocatable nvidia.com/gpu
  is '' rigger_pod "$RESTARTED"
  says gpu-1 kubectl exec deployment/rigger -- rigger why "node/$NODE"
}

@test "the API server reaches the webhook through its Service" {
  is '[["rigger-webhook",null]]' field validatingwebhookconfigurations \
    '[.items[].webhooks[].clientConfig | [.service.name, .url]] | unique'
  intel_plugin '{image: null}' >"$BATS_TEST_TMPDIR/bare.json"
  eventually says intel/intel-gpu-plugin: \
    kubectl create --dry-run=server --filename "$BATS_TEST_TMPDIR/bare.json" --output 'jsonpath={.spec.image}'
  intel_plugin '{allowIDs: "0x56a0", denyIDs: "0x56a1"}' >"$BATS_TEST_TMPDIR/bad.json"
  refusal() { exits 1 kubectl create --filename "$BATS_TEST_TMPDIR/bad.json" 2>&1; }
  eventually says 'admission webhook "vgpudeviceplugin.kb.io" denied the request' refusal
  absent gpudeviceplugin/arc
}

@test "the Intel plugin registers, and the policy none gives two shares from two cards" {
  use_policy none 2
  is 1 registrations
  start_intel_job none 2
  eventually is 'card0 card1 renderD128 renderD129' nodes_of none c0
  # containerd makes no container for a CDI name that it cannot find in a spec.
  says intel.cdi.k8s.io/gpu=card1 guest journalctl --unit containerd --grep CDIDevices
  kubectl delete pod none --namespace default
}

@test "the policy balanced takes the cards in turn" {
  use_policy balanced 3
  start_intel_job balanced 1 1 1 1
  eventually is 'card0 renderD128,card1 renderD129,card0 renderD128,card1 renderD129' nodes_of balanced c0 c1 c2 c3
  kubectl delete pod balanced --namespace default
}

@test "the policy packed fills the first card" {
  use_policy packed 4
  start_intel_job packed 1 2
  eventually is 'card0 renderD128,card0 renderD128' nodes_of packed c0 c1
}

@test "the Intel plugin outlives a restart of the kubelet, and so do the jobs" {
  plugin=$(intel_pod .metadata.uid) before=$(driver_and_job)
  is 1 registrations
  guest systemctl restart kubelet
  eventually is 2 registrations
  start_intel_job later 2 # The first card has one share left, if the kubelet remembers the other three.
  eventually is 'card0 card1 renderD128 renderD129' nodes_of later c0
  is "$plugin" intel_pod .metadata.uid
  is '' intel_pod "$RESTARTED"
  is '' pod packed "$RESTARTED" --namespace default
  kubectl delete pod packed later --namespace default
  await_job 1.0
  is "$before" driver_and_job
}

@test "the liveness probe restarts a stage that is stopped, and no other" {
  before=$(driver_and_job)
  is '' rigger_pod "$RESTARTED"
  guest 'kill -STOP "$(pidof rigger-render)"'
  eventually is 'render 1' rigger_pod "$RESTARTED"
  says 'Container render failed liveness probe' field events '.items[].message' --field-selector reason=Killing
  eventually is true rigger_pod "$READY"
  kubectl delete configmap nvidia-device-plugin-entrypoint
  eventually kubectl get configmap nvidia-device-plugin-entrypoint
  is 'render 1' rigger_pod "$RESTARTED"
  is "$before" driver_and_job
}

@test "a driver is pulled before the node is cordoned, and one that cannot be pulled costs no job" {
  before=$(driver_and_job)
  kubectl label pods --namespace default --selector app=train awaited=true
  release --set-string driver.version=2.0
  eventually is Halted field maintenancepolicy/all .status.phase
  says 'cannot pull the image' field maintenancepolicy/all .status
  is null node .spec.unschedulable
  publish driver-2.0 "driver:2.0-$SYSTEM"
  eventually is wait-for-jobs-required upgrade_state
  says "registry.test/driver:2.0-$SYSTEM" guest ctr --namespace k8s.io images list --quiet
  eventually absent pods --selector rigger/task=pull
  is "$before" driver_and_job
}

@test "an upgrade ends although rigger runs on the cordoned node, and its pod is deleted on the way" {
  before=$(driver_and_job)
  is true node .spec.unschedulable
  replace_rigger_pod
  is wait-for-jobs-required upgrade_state
  is "$before" driver_and_job

  kubectl label pods --namespace default --selector app=train awaited-
  eventually is "registry.test/driver:2.0-$SYSTEM" pod nvidia-driver-daemonset '.spec.containers[0].image'
  driver=$(pod nvidia-driver-daemonset .metadata.uid)
  is true node .spec.unschedulable
  replace_rigger_pod
  eventually is upgrade-done upgrade_state
  await_job 2.0
  is "$driver" pod nvidia-driver-daemonset .metadata.uid
  is 0 pod nvidia-driver-daemonset '[.status | .initContainerStatuses[], .containerStatuses[] | .restartCount] | add'
  eventually is Idle field maintenancepolicy/all .status.phase
}

@test "a repair reboots the guest once, and hands the node back" {
  boot=$(guest cat /proc/sys/kernel/random/boot_id)
  kubectl annotate node "$NODE" rigger/repair-requested=Reboot
  eventually is repairing node '.metadata.labels["rigger/repair"]'
  is '[]' field pods '[.items[] | select(.status.phase == "Running").metadata.name]' --namespace default
  eventually is false node ".status.nodeInfo.bootID == \"$boot\""
  boot=$(node .status.nodeInfo.bootID)
  eventually is null node '.metadata.labels["rigger/repair"]'
  await_job 2.0
  is "$boot" guest cat /proc/sys/kernel/random/boot_id
  is 2.0 loaded_driver
  eventually absent pods --selector rigger/task
}

# The 40 s are two periods of the liveness probes.
# This follows the reboot, as only then are the pages of the image's files charged to the pod, and not to containerd.
@test "an idle pod restarts nothing" {
  eventually is true rigger_pod "$READY"
  before=$(driver_and_job) restarts=$(rigger_pod "$RESTARTED")
  cgroup=/sys/fs/cgroup/kubepods/burstable/pod$(rigger_pod .metadata.uid)
  guest "cd $cgroup && cat /proc/uptime cpu.stat && sleep 40 && cat /proc/uptime cpu.stat memory.stat &&
    echo current \$(cat memory.current)" | awk '
    $1 ~ /^[0-9]/ { seconds = $1 - seconds }
    $1 == "usage_usec" { cpu = $2 - cpu }
    { mib[$1] = $2 / 2^20 }
    END {
      printf "# the pod has %.1f MiB: %.1f anonymous, %.1f of files, %.1f in the kernel\n", mib["current"], mib["anon"],
        mib["file"], mib["kernel"]
      printf "# idle, it takes %.1f millicores of the emulated processor\n", cpu / seconds / 1000
      exit !(cpu > 0 && mib["current"] > 0)
    }' >&3
  is "$restarts" rigger_pod "$RESTARTED"
  is "$before" driver_and_job
}

@test "an uninstall is refused while a GPU pod runs, and then leaves nothing" {
  before=$(driver_and_job)
  run helm uninstall gpu-operator --namespace gpu-operator --timeout 10m
  ((status == 1))
  says "$(job_pod .metadata.name)" kubectl logs job/rigger-hook-uninstall
  is "$before" driver_and_job

  kubectl delete --cascade=foreground --filename "$BATS_TEST_DIRNAME/job.yaml"
  kubectl delete gpudeviceplugin arc
  helm uninstall gpu-operator --namespace gpu-operator --timeout 10m
  eventually leaves_nothing
}
