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
  rigger watch --families amd -f in.yaml >seen
  rigger validate <seen >judged 2>refusals || true
  rigger render <judged >desired 2>>refusals || true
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
  rigger fleet -f nodes.yaml -f "$ROOT/examples/amd/instinct.yaml" -n kube-amd-gpu -o json >fleet.json || true
  is '[["MI300X",16,["gpu","partition"]]]' jq -c '.gpus.models | map([.model, .gpus, (.resources | map(.unit))])' fleet.json
}
