# AMD's DeviceConfig from files, through watch, validate and render, and its scripts against a fake host.
# shellcheck disable=SC2016 # jq's variables
load ../lab/helpers
load ../lab/amd
load watch

KEY=DeviceConfig/gpu-operator/mi
export STREAM=desired

# Renders stdin, whether or not a resource is refused.
render() {
  cat >in.yaml
  rigger watch --families amd -f in.yaml >seen &&
    run_filter validate seen judged 2>refusals &&
    run_filter render judged desired 2>>refusals
}

system() { amd_node "$1" ".status.nodeInfo += {osImage: \"$2\", kernelVersion: \"$1-kernel\"} | ${3:-.}"; }
made() { row desired "${3:-$KEY}" "[.parts[].objects[]? | select(\"\\(.kind)/\\(.metadata.name)\" == \"$1\")][0] | $2"; }
labels_for() { tables ".placement[\"amd/\" + .node[\$node].class].labels | $2" --arg node "$1"; }
fields() { row verdict "${1:-$KEY}" '[.faults[], .held[]? | .field] | join(" ")'; }
ACCEPTED='.metadata.finalizers = ["amd.node.kubernetes.io/deviceconfig-finalizer"]'

@test "each known system gets its driver, and an unknown one is named and holds no other" {
  { system a 'Ubuntu 24.04.1 LTS' && system b 'SUSE Linux Enterprise Server 15 SP7' && system c 'Talos (v1.11)' &&
    system d 'Ubuntu Noble' && device_config mi '.spec.driver.imageBuild = {}'; } | render
  is 'a-kernel b-kernel' made Module/mi '.spec.moduleLoader.container.kernelMappings | map(.literal) | join(" ")'
  says 'noble main' made ConfigMap/ubuntu-24.04-mi-gpu-operator .data.dockerfile
  says 'FROM registry.suse.com/bci/bci-micro:15.7' made ConfigMap/sles-15.7-mi-gpu-operator .data.dockerfile
  says 'node c, with status.nodeInfo.osImage "Talos (v1.11)"' row verdict "$KEY" '.warnings[].cause'
  says 'node d,' row verdict "$KEY" '.warnings[].cause'
  is 6.4.1 labels_for a '.["kmm.node.kubernetes.io/version-module.gpu-operator.mi"]'
  is null labels_for c '.["kmm.node.kubernetes.io/version-module.gpu-operator.mi"]'

  { system a 'Ubuntu 22.04.4 LTS' && system b 'Ubuntu 22.04.5 LTS' && device_config mi 'del(.spec.driver.version)'; } |
    render
  says "spec.driver.version: it is unset, and the nodes' systems have no common default (6.1.3, 6.3.3)" cat refusals
}

@test "OpenShift has its own images, build arguments, blacklist and DeviceClass" {
  { system a 'Red Hat Enterprise Linux CoreOS 418.94.202503102036-0' '.metadata.labels["node.openshift.io/os_id"] = "rhcos"'
    device_config mi '.spec.driver = {useSourceImage: true, blacklist: true}
      | .spec.devicePlugin = {enableDevicePlugin: false} | .spec.draDriver.enable = true'; } | render
  is 'image-registry.openshift-image-registry.svc:5000/$MOD_NAMESPACE/amdgpu_kmod:coreos-418.94-${KERNEL_FULL_VERSION}-6.2.2' \
    made Module/mi '.spec.moduleLoader.container.kernelMappings[0].containerImage'
  is 9.4 made Module/mi '.. | objects | select(.name == "RHEL_VERSION").value'
  says 'FROM ${SOURCE_IMAGE_REPO}:' made ConfigMap/coreos-418.94-mi-gpu-operator .data.dockerfile
  is rocm/k8s-node-labeller:rhubi-latest made DaemonSet/mi-node-labeller '.spec.template.spec.containers[0].image'
  says blacklist-amdgpu-by-operator.conf made DaemonSet/mi-node-labeller '.spec.template.spec.initContainers[0].command[2]'
  is null made DeviceClass/gpu.amd.com .metadata.ownerReferences
}

@test "a bad section holds only itself once the resource runs, and a second resource gets no node of the first" {
  local bad='.spec.metricsExporter = {enable: true, config: {name: "gone"}} | .spec.remediationWorkflow = {
    enable: true, configMapImage: "a:1"} | .spec.devicePlugin = {nodeLabellerArguments: ["a; reboot"]}'
  { amd_node a && device_config mi "$bad | $ACCEPTED" && device_config early '.spec.selector = {}' &&
    device_config away '.metadata.namespace = "other"'; } | render
  is spec.metricsExporter.config.name fields
  is 'driver exporter! labeller plugin' row desired "$KEY" '[.parts[] | .name + (if .fault then "!" else "" end)] | sort | join(" ")'
  says "-driver-version '-a; reboot'" made DaemonSet/mi-node-labeller '.spec.template.spec.containers[0].args[1]'
  is spec.selector fields DeviceConfig/gpu-operator/early
  is metadata.namespace fields DeviceConfig/other/away

  # The policy that stands in for remediationWorkflow is one that rigger accepts.
  row verdict "$KEY" '.warnings[] | select(.field == "spec.remediationWorkflow").fix | ltrimstr("apply ")' >policy.json
  rigger watch -f policy.json | rigger validate >desired
  is '["Restart","Reboot"]' row object MaintenancePolicy/mi .spec.repair.actions
}

@test "the workers bind and unbind only the wanted devices, and every node gets one" {
  local type='.metadata.labels["gpu.operator.amd.com/gpu-operator.mi.driver"] = "pf-passthrough"'
  { for name in a b c d; do amd_node "$name" "$type"; done
    amd_node left '.metadata.labels = {"gpu.operator.amd.com/gpu-operator.mi.vfio.ready": ""}'
    device_config mi '.spec.driver = {driverType: "pf-passthrough", vfioConfig: {deviceIDs: ["74A1"]}}'; } | render
  is 5 row desired "$KEY" '[.parts[].objects[] | select(.kind == "Pod")] | length'
  worker() { made "Pod/worker-mi-$1" '.spec.containers[0].command[2]' | sed -E "s#/(sys|dev)/#$PWD/host&#g" >worker.sh; }

  local pci=host/sys/bus/pci
  mkdir -p bin host/dev/vfio $pci/drivers/{vfio-pci,amdgpu} $pci/devices/{gpu,other}
  ln -s "$(type -P true)" bin/modprobe
  echo 0x1002 | tee $pci/devices/{gpu,other}/vendor >/dev/null
  echo 0x74a1 >$pci/devices/gpu/device
  echo 0x7408 >$pci/devices/other/device
  ln -s ../../drivers/amdgpu $pci/devices/gpu/driver
  ln -s groups/7 $pci/devices/gpu/iommu_group
  worker a
  PATH=$PWD/bin:$PATH run -1 bash worker.sh
  [[ $output == *'no IOMMU group'* ]]
  touch host/dev/vfio/7
  PATH=$PWD/bin:$PATH bash worker.sh
  is $'gpu\ngpu\nvfio-pci' cat $pci/drivers/amdgpu/unbind $pci/drivers/vfio-pci/bind $pci/devices/gpu/driver_override

  touch $pci/drivers/vfio-pci/{gpu,other}
  worker left
  bash worker.sh
  is gpu cat $pci/drivers/vfio-pci/unbind
}

@test "fleet counts whole GPUs and partitions apart" {
  { amd_node a '.metadata.labels["amd.com/gpu.product-name"] = "MI300X" | .status.capacity = {"amd.com/gpu": "8"}'
    amd_node b '.metadata.labels["amd.com/gpu.product-name"] = "MI300X" | .status.capacity = {"amd.com/qpx_nps1": "32"}'
  } >nodes.yaml
  rigger fleet -f nodes.yaml -f "$ROOT/examples/amd/instinct.yaml" -n kube-amd-gpu -o json >fleet.json
  is '[["MI300X",16,["gpu","partition"]]]' jq -c '.gpus.models | map([.model, .gpus, (.resources | map(.unit))])' fleet.json
}

# Nodes that the resource mi has, and on which KMM has loaded 6.4.1.
VERSION='.metadata.labels["kmm.node.kubernetes.io/version-module.gpu-operator.mi"]'
TYPE='.metadata.labels["gpu.operator.amd.com/gpu-operator.mi.driver"]'
OWNED='.metadata.annotations["rigger/amd-owner"] = "gpu-operator.mi"'
TAINTED='.spec.taints = [{key: "amd-gpu-driver-upgrade", value: "true", effect: "NoSchedule"}]'
loaded() {
  amd_node "$1" "$VERSION = \"6.4.1\" | $TYPE = \"container\" | $OWNED | ${2:-.}"
  echo "---
{apiVersion: kmm.sigs.x-k8s.io/v1beta1, kind: NodeModulesConfig, metadata: {name: $1}, status: {modules: [
  {namespace: gpu-operator, name: mi, config: {containerImage: 'registry.example/amdgpu:ubuntu-6.4.1',
   modprobe: {moduleName: amdgpu, args: {}}}}]}}
---"
}

# edited BEFORE AFTER [NODE_JQ]: the fields that are held, when the Module is that of one spec and the resource has another.
edited() {
  { amd_node a && device_config mi "$1"; } | render || return
  { loaded a "${3:-.}" && made Module/mi . && echo --- && device_config mi "$ACCEPTED | $2"; } >next.yaml
  render <next.yaml && fields
}

@test "going back to a version is held only if KMM would load it otherwise than it has" {
  local parameters='.spec.driver.kernelModuleConfig.parameters = ["a=1"]' image='.spec.driver.image = "other.example/amdgpu"'
  local next='.spec.driver.version = "7.0"'
  is spec.driver.kernelModuleConfig edited "$next | $parameters" "$parameters"
  is spec.driver.image edited "$next | $image" "$image"
  is '' edited "$next | $parameters | $image" .
  # KMM tells an empty `args` from none, and upstream's is empty.
  is '{}' made Module/mi .spec.moduleLoader.container.modprobe.args
}

@test "a toleration that a node's driver may depend on cannot be narrowed" {
  local taint='.spec.taints = [{key: "team", value: "a", effect: "NoSchedule"}]' set=.spec.driver.tolerations
  local old="$set = [{key: \"team\", value: \"a\"}]"
  is spec.driver.tolerations edited "$old" "$set = [{key: \"team\", value: \"b\"}]" "$taint"
  is spec.driver.tolerations edited "$old" "$set = [{operator: \"Exists\", effect: \"NoExecute\"}]" "$taint"
  is '' edited "$old" "$set = [{key: \"team\", operator: \"Exists\"}]" "$taint"
}

@test "the Module goes on tolerating a cordon while a node has the driver, until the user lets that go" {
  local cordon='.spec.unschedulable = true' set=.spec.driver.tolerations old
  local keys='[.spec.tolerations[] | .key // "all" | select(test("^amd") | not)] | join(" ")'
  for old in '{operator: "Exists"}' '{key: "node.kubernetes.io/unschedulable", operator: "Exists", effect: "NoSchedule"}'; do
    is '' edited "$set = [$old]" "$set = [{key: \"team\"}]" "$cordon"
    is 'team node.kubernetes.io/unschedulable' made Module/mi "$keys"
    says 'rigger/reload-driver=1' row verdict "$KEY" '.warnings[] | select(.reason == "CordonTolerationKept").fix'
  done

  # With the user's consent it goes, and the forecast names the node that then loses its driver.
  foreseen() { rigger apply --dry-run <desired | rigger upgrade --forecast >foreseen && STREAM=foreseen row forecast a .flow; }
  is null foreseen
  local consent='.metadata.annotations["rigger/reload-driver"] = "1"'
  is '' edited "$set = [$old]" "$consent" "$cordon"
  is '' made Module/mi "$keys"
  is immediate foreseen
  is '' edited "$set = [$old]" "$consent"
  is null foreseen

  # With no driver loaded, nothing is at stake.
  { amd_node a && device_config mi "$set = [$old]"; } | render
  { amd_node a "$cordon" && echo --- && made Module/mi . && echo --- && device_config mi "$ACCEPTED"; } >next.yaml
  render <next.yaml
  is '' made Module/mi "$keys"
}

@test "GPUs are bound for passthrough only on an empty node, whether or not a resource has had it" {
  { amd_node used "$OWNED" && amd_node new && device_config mi "$ACCEPTED"' | .spec.driver = {driverType: "pf-passthrough"}'; } |
    render
  for name in used new; do
    is null labels_for "$name" '.["gpu.operator.amd.com/gpu-operator.mi.driver"]'
    is '["pf-passthrough"]' tables '[.placement["amd/" + .node[$node].class].gated.labels[]]' --arg node "$name"
  done
}

@test "without KMM_WATCH_ENABLED a node that leaves keeps the user's version label" {
  { loaded a '.metadata.labels["feature.node.kubernetes.io/amd-gpu"] = "no"' && device_config mi "$ACCEPTED"; } |
    KMM_WATCH_ENABLED=false render
  is '["gpu.operator.amd.com/gpu-operator.mi.driver"]' tables '.placement["amd/" + .node.a.class] | .labels + .gated.labels | keys'
  is false row verdict "$KEY" .watchesKmm
}

@test "port 0 is the default port, and the DRA driver's arguments are in upstream's order" {
  { amd_node a && device_config mi '.spec.metricsExporter = {enable: true, port: 0} | del(.spec.devicePlugin)
      | .spec.draDriver = {enable: true, cmdLineArguments: {log: "a", "log-file": "b"}}'; } | render
  is 5000 made Service/mi-metrics-exporter '.spec.ports[0].port'
  is '["-log-file=b","-log=a"]' made DaemonSet/mi-dra-driver '.spec.template.spec.containers[0].args'
}

# step_of JQ: the filter on the planner's step for the node a, of the manifests on stdin.
step_of() { render && rigger upgrade <desired >steps && STREAM=steps row step a "$1"; }
reboot_pod() {
  job amd-gpu-operator-a-reboot-worker a ".metadata += {namespace: \"gpu-operator\", uid: \"old\"} | .status.phase = \"Failed\"
    | del(.spec.containers[0].resources) | ${1:-.}"
}

@test "a reboot waits neither for a pod that upstream has left, nor after a retry for one that has failed" {
  local state='.metadata.labels["rigger/amd-upgrade-state"]' ours='.metadata.labels = {"rigger/task": "reboot", "rigger/task-family": "amd"}'
  local begun="$TAINTED | $state = \"pod-restart-required\""' | .metadata.annotations += {"rigger/upgrade-cordon": "true",
    "rigger/upgrade-reboot": "true", "rigger/upgrade-boot": "boot", "rigger/upgrade-since": "4000000000",
    "rigger/wake": "4000001801"}'
  local deeds='[(.start[]? | "start"), (.end[]? | "end \(.uid)")] | join(" ")'
  device_config mi "$ACCEPTED" >mi.yaml
  is start step_of "$deeds" < <(loaded a "$begun" && cat mi.yaml)
  is 'end old' step_of "$deeds" < <(loaded a "$begun" && cat mi.yaml && reboot_pod)
  is '' step_of "$deeds" < <(loaded a "$begun" && cat mi.yaml && reboot_pod "$ours")

  local retried="$state"' = "upgrade-failed" | .metadata.labels["operator.amd.com/gpu-driver-upgrade-state"] = "upgrade-required"'
  is old step_of '.patch.annotations["rigger/upgrade-spent-pod"]' < <(loaded a "$begun | $retried" && cat mi.yaml && reboot_pod "$ours")
  is 'end old' step_of "$deeds" < <(loaded a "$begun"' | .metadata.annotations["rigger/upgrade-spent-pod"] = "old"' &&
    cat mi.yaml && reboot_pod "$ours")
}

@test "the taint with which the user has emptied a node that leaves is lifted with its labels" {
  local left="$TAINTED"' | .metadata.labels["feature.node.kubernetes.io/amd-gpu"] = "no"' patch
  { amd_node b && device_config mi "$ACCEPTED"; } >rest.yaml
  # Each round plays the applier, and the node's driver stays loaded.
  for _ in 1 2 3 4 5 6; do
    patch=$(step_of '.patch // {}' < <(loaded a "$left" && cat rest.yaml))
    [[ $patch != *removeTaint* ]] || break
    left+=" | .metadata *= ($patch | {labels: (.labels // {}), annotations: (.annotations // {} | del(.[] | objects))})
      | del(.. | nulls)"
  done
  is amd-gpu-driver-upgrade jq -r .removeTaint <<<"$patch"
  is null row class "$(row node a .class)" '.labels["kmm.node.kubernetes.io/version-module.gpu-operator.mi"]'
}
