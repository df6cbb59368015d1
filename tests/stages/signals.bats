#!/usr/bin/env bats
# What counts as a signal of a broken GPU, and what only looks like one. tests/cluster/signals.bats follows them in time.
# shellcheck disable=SC2016 # jq's variables
load ../lab/helpers
load watch

GPU=nvidia.com/gpu

# node NAME JQ [LABEL=VALUE]...: the filter may use the functions of tests/data/signals.jq.
node() {
  echo ---
  gpu_node "$1" $GPU.present=true "${@:3}" | sed 1d | jq --ascii-output -c -L "$DATA" "include \"signals\"; $2"
}

# objects JQ
objects() { jq -nr -L "$DATA" "include \"signals\"; $1 | \"---\", tojson"; }

judge() { rigger watch -f - >watched && rigger upgrade <watched >seen; }
judge_all() { rigger watch -f - "$@" >watched && rigger validate <watched >judged && rigger upgrade <judged >seen; }

# Prints "NODE NAME ACTION SECONDS" for each signal.
signals() { tables '.health // {} | to_entries | sort_by(.key)[] | "\(.key) \(.value.signals[] | "\(.name) \(.action) \(.for)")"'; }

@test "each monitor's conditions have their polarity, action and duration, and its own trouble is a note" {
  {
    node a 'condition("SysLogsXIDError"; "True"; ""; "ErrorCode:79 Recommended Action=RESTART_BM;")'
    node b 'condition("GpuMemWatch"; "True"; ""; "Recommended Action=COMPONENT_RESET; Recommended Action=REPLACE_VM;")'
    node c 'condition("GpuPowerWatch"; "True"; ""; "Recommended Action=NONE;")
            | condition("GpuDcgmConnectivityFailure"; "True") | condition("GpuPcieWatch"; "True")'
    node d 'condition("AcceleratedHardwareReady"; "False"; "NvidiaDoubleBitError"; "") | condition("KernelReady"; "False")'
    node e 'condition("AcceleratedHardwareReady"; "False"; "DCGMError"; "no answer")'
    node f 'condition("AcceleratedHardwareReady"; "False"; "DCGMError"; "detected XID-79; no answer")'
    node g 'condition("XidCriticalError"; "True"; "{\"48\":true}"; "") | condition("NTPProblem"; "True")'
    node h 'condition("KernelDeadlock"; "True") | condition("ReadonlyFilesystem"; "Unknown")'
    node well 'condition("AcceleratedHardwareReady"; "True") | condition("KernelReady"; "True")
               | condition("GpuMemWatch"; "False") | condition("KernelDeadlock"; "False") | condition("Other"; "True")'
    node no-gpu 'condition("KernelDeadlock"; "True")' $GPU.present- feature.node.kubernetes.io/pci-10de.present-
  } | judge
  is 'a SysLogsXIDError Reboot 120
b GpuMemWatch Hold 120
c GpuPcieWatch Reboot 120
c GpuDcgmConnectivityFailure Note 0
c GpuPowerWatch Note 0
d AcceleratedHardwareReady Reboot 600
d KernelReady Reboot 1800
e AcceleratedHardwareReady Note 0
f AcceleratedHardwareReady Reboot 600
g XidCriticalError Reboot 300
g NTPProblem Note 0
h KernelDeadlock Reboot 600
h ReadonlyFilesystem Note 0' signals
  is 1735689600 row health a '.signals[0].since'
  is null row node well .conditions
}

@test "a condition's message is cut short, and cannot steer a terminal" {
  node a 'condition("GpuMemWatch"; "True"; "r\u009b"; "\u001b[2Jone\r\ntwo\u202e\u0000 " + "é" * 9000)' | judge
  says 'condition GpuMemWatch is True (r): [2Jone two ééé' row health a '.signals[0].cause'
  is true row health a '.signals[0].cause | utf8bytelength <= 320 and endswith("é...")'
  is true row node a '.conditions.GpuMemWatch.message | utf8bytelength <= 2048'
}

@test "devices that are unhealthy or missing are a signal, unless something else explains it" {
  {
    node short 'gpus(8; 7)'
    node dead 'gpus(1; 0)'
    node emptied 'gpus(0; 0)'
    node missing 'gpus(7; 7)' $GPU.count=8
    node shared-short 'offers("nvidia.com/gpu.shared"; 28; 28) | gpus(0; 0)' $GPU.count=8 $GPU.replicas=4
    node told 'gpus(4; 4) | .metadata.annotations["rigger/expected-devices"] = "8"'
    node own-plugin 'gpus(8; 7)' $GPU.deploy.device-plugin=false
    node slice-dead 'gpus(1; 0) | offers("nvidia.com/mig-1g.5gb"; 7; 7)'
    node intel 'offers("gpu.intel.com/i915"; 2; 1)'
    objects '("emptied", "slice-dead") | plugin(.; "ready")'

    node shared 'gpus(32; 32)' $GPU.count=8 $GPU.replicas=4
    node mixed 'gpus(4; 4) | offers("nvidia.com/mig-1g.5gb"; 2; 2)' $GPU.count=8
    node unsliced 'gpus(4; 4)' $GPU.count=8 nvidia.com/mig.config=custom nvidia.com/mig.strategy=mixed
    node slicing 'gpus(8; 0)' nvidia.com/mig.config.state=pending
    node paused 'gpus(8; 0)' $GPU.deploy.device-plugin=paused-for-driver-upgrade
    node opted-out 'gpus(8; 0)' $GPU.deploy.device-plugin=false
    node no-plugin 'gpus(0; 0)' $GPU.count=8
    node down 'gpus(8; 0) | .status.conditions[0].status = "Unknown"'
    node restarting 'gpus(8; 0)'
    node new . $GPU.count=8
    node adapter 'gpus(8; 8) | offers("nvidia.com/hostdev"; 8; 7)'
    node sliced 'gpus(8; 0) | offers("nvidia.com/mig-1g.5gb"; 7; 7)'
    objects '(("restarting", "new") | plugin(.; "starting")),
             (plugin("sliced"; "ready") | .status.conditions[0].lastTransitionTime = (now | floor | todate))'
  } | judge
  is 'dead NoDevicesAllocatable Restart 600
emptied NoDevicesAllocatable Restart 600
intel DevicesUnhealthy Reboot 600
missing DevicesMissing Restart 600
own-plugin DevicesUnhealthy Restart 300
shared-short DevicesMissing Restart 600
short DevicesUnhealthy Restart 300
slice-dead NoDevicesAllocatable Restart 600
sliced NoDevicesAllocatable Note 0
told DevicesMissing Restart 600' signals
  is 'it offers 28 nvidia.com/gpu.shared, but its discovery labels say 32' row health shared-short '.signals[0].cause'
}

@test "a node with fewer devices than most like it is a fault, but only a note if it may be a smaller machine" {
  {
    for name in a b c d; do node $name 'gpus(8; 8)' $GPU.product=H100; done
    node seven 'gpus(7; 7)' $GPU.product=H100 $GPU.count=7
    node four 'gpus(4; 4)' $GPU.product=H100
    node meant 'gpus(6; 6) | .metadata.annotations["rigger/expected-devices"] = "6"' $GPU.product=H100
    node other-machine 'gpus(6; 6)' $GPU.product=H100 $GPU.machine=small
    node tie-1 'gpus(8; 8)' $GPU.product=A100
    node tie-2 'gpus(7; 7)' $GPU.product=A100
  } | judge
  is 'four FewerDevicesThanLikeNodes Note 0
seven FewerDevicesThanLikeNodes Reboot 1800' signals
}

@test "an operand's crash is a signal only if the same pod runs on a like node, and few crash" {
  { node a .; node b .; node c .; } >nodes.yaml
  with() { { cat nodes.yaml; objects "$1"; } | judge; }
  with 'plugins(2), plugin("a"; "crashing"), plugin("b"; "ready"), plugin("c"; "ready")'
  is 'a OperandCrashing Restart 180' signals
  is 1735689600 row health a '.signals[0].since'
  with 'plugins(1), plugin("a"; "crashing"), plugin("b"; "crashing"), plugin("c"; "ready")'
  is '' signals
  with 'plugins(1), (plugin("a"; "crashing") | .metadata.labels["controller-revision-hash"] = "2"), plugin("b"; "ready")'
  is '' signals
  node d . nvidia.com/device-plugin.config=mistyped >>nodes.yaml
  with 'plugins(1), plugin("d"; "crashing"), plugin("b"; "ready")'
  is '' signals
}

@test "what an upgrade or a starting driver brings about is expected" {
  state=$GPU-driver-upgrade-state
  {
    node failed 'gpus(8; 7) | condition("GpuMemWatch"; "True")' $state=upgrade-failed
    node starting 'condition("GpuDriverWatch"; "True") | condition("KernelDeadlock"; "True")'
    node upgrading 'gpus(8; 7) | condition("GpuMemWatch"; "True")' $state=validation-required
    node waiting 'gpus(8; 7)' $state=upgrade-required
    objects 'plugin("starting"; "starting") | .metadata.labels.app = "nvidia-driver-daemonset"'
  } | judge
  is 'failed GpuMemWatch Reboot 120
failed DevicesUnhealthy Note 0
starting KernelDeadlock Reboot 600
starting GpuDriverWatch Note 0
upgrading GpuMemWatch Note 0
upgrading DevicesUnhealthy Note 0
waiting DevicesUnhealthy Restart 300' signals
}

@test "a policy's signals add to a family's and override them, and what they leave out is the family's" {
  {
    node own 'condition("site.example/GpuFault"; "True")'
    node eks 'condition("AcceleratedHardwareReady"; "False"; "NvidiaXID79Error"; "")'
    node eks-benign 'condition("AcceleratedHardwareReady"; "False"; "NvidiaXID63Error"; "")'
    node eks-blind 'condition("AcceleratedHardwareReady"; "False"; "DCGMError"; "")'
    node eks-well 'condition("AcceleratedHardwareReady"; "True")'
    node short 'gpus(8; 7)'
    node unselected 'gpus(8; 7) | condition("site.example/GpuFault"; "True")' pool=other
    maintenance site '{ nodeSelector: {matchExpressions: [{key: "pool", operator: "DoesNotExist"}]},
      repair: {signals: [ {condition: "site.example/GpuFault"}, {condition: "DevicesUnhealthy", action: "Hold"},
                          {condition: "AcceleratedHardwareReady", reason: "XID63", action: "Note"},
                          {condition: "AcceleratedHardwareReady", "for": "1m30s"} ]} }'
  } | judge_all
  is 'eks AcceleratedHardwareReady Reboot 90
eks-benign AcceleratedHardwareReady Note 0
eks-blind AcceleratedHardwareReady Note 0
own site.example_GpuFault Restart 300
short DevicesUnhealthy Hold 300
unselected DevicesUnhealthy Restart 300' signals
}

@test "a repair goes on where no family upgrades drivers" {
  {
    node a 'offers("gpu.intel.com/i915"; 2; 1) | .spec.unschedulable = true
      | .metadata.annotations["rigger/repair-notes"] = ({family: "intel", action: "Reboot"} | tojson)' \
      rigger/repair=waiting-for-jobs
    maintenance site '{repair: {}}'
    objects '{apiVersion: "deviceplugin.intel.com/v1", kind: "GpuDevicePlugin", metadata: {name: "arc"}, spec: {}}'
  } | judge_all --families intel
  is '["site","Reboot"]' row health a '.repair | [.policy, .action]'
}
