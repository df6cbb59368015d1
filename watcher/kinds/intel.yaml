# What rigger watches and keeps for Intel's device plugins. The format is in docs/dev/families.md.
namespace: {env: [DEVICEPLUGIN_NAMESPACE], option: deviceplugin-namespace, default: kube-system}
lease: d1c7b6d5.intel.com
env: [DEVICEPLUGIN_SECRET, "*_SHA"]
predecessors: [intel_deviceplugin_operator]
options:
  devices:
    type: list
    argument: NAME
    choices: [dlb, dsa, fpga, gpu, iaa, npu, qat, sgx]
    help: serve only this Intel kind
  deviceplugin-namespace:
    type: text
    argument: NAME
    help: for Intel's plugins, unless DEVICEPLUGIN_NAMESPACE is set
data:
  podNodes: true
  onDemand: true
  # How a node with a broken GPU is told. docs/reference/health.md has the format.
  health:
    nodes: [intel.feature.node.kubernetes.io/gpu=true]
    pluginPods: [app=intel-gpu-plugin]
    devices:
      resources: [gpu.intel.com/i915, gpu.intel.com/xe]
      # The plugin drops a lost card from the capacity, so only like nodes show that it is missing.
      model: gpu.intel.com/product
      like: [gpu.intel.com/family]
      installed: gpu.intel.com/device.count
    # The driver is the host's, and only a reboot starts it again.
    signals:
      - {condition: [DevicesUnhealthy, NoDevicesAllocatable, DevicesMissing], action: Reboot, for: 10m}
# Upstream may have run with another namespace.
elsewhere: >-
  app in (intel-dlb-plugin, intel-dsa-plugin, intel-fpga-plugin, intel-gpu-plugin, intel-iaa-plugin, intel-npu-plugin,
  intel-qat-plugin, intel-sgx-plugin)

resources:
  - &plugin
    apiVersion: deviceplugin.intel.com/v1
    kind: DlbDevicePlugin
    resource: dlbdeviceplugins
    selector: !jq >-
      (.spec.nodeSelector // empty), {"kubernetes.io/arch": "amd64"}
    onlyIf: {devices: dlb}
  - <<: *plugin
    kind: DsaDevicePlugin
    resource: dsadeviceplugins
    onlyIf: {devices: dsa}
  - <<: *plugin
    kind: FpgaDevicePlugin
    resource: fpgadeviceplugins
    onlyIf: {devices: fpga}
  - <<: *plugin
    kind: GpuDevicePlugin
    resource: gpudeviceplugins
    onlyIf: {devices: gpu}
  - <<: *plugin
    kind: IaaDevicePlugin
    resource: iaadeviceplugins
    onlyIf: {devices: iaa}
  - <<: *plugin
    kind: NpuDevicePlugin
    resource: npudeviceplugins
    onlyIf: {devices: npu}
  - <<: *plugin
    kind: QatDevicePlugin
    resource: qatdeviceplugins
    onlyIf: {devices: qat}
  - <<: *plugin
    kind: SgxDevicePlugin
    resource: sgxdeviceplugins
    onlyIf: {devices: sgx}

owned:
  - apiVersion: apps/v1
    kind: DaemonSet
    resource: daemonsets
    namespaced: true
    keep: [status]
    # Adoption goes by the key alone, but only an object with a summary reaches `plan`.
    summary: !jq >-
      {app: .spec.selector.matchLabels.app}
  # Overlays. No template makes one, but as an owned kind they are watched only while there is a resource.
  - apiVersion: v1
    kind: ConfigMap
    resource: configmaps
    namespaced: true
    labelSelector: rigger/overlay
    summary: !jq >-
      {overlay: .data}

# What the FPGA pod webhook translates by.
observed:
  - &mapping
    apiVersion: fpga.intel.com/v2
    kind: AcceleratorFunction
    resource: acceleratorfunctions
    namespaced: true
    namespace: "*"
    keep: [spec]
    onlyIf: {devices: fpga}
  - {<<: *mapping, kind: FpgaRegion, resource: fpgaregions}
