# What rigger watches and keeps for AMD's GPUs. The format is in docs/dev/families.md.
namespace: {env: [AMD_OPERATOR_NAMESPACE, OPERATOR_NAMESPACE], option: namespace, default: kube-amd-gpu}
lease: gpu.amd.com
env: [SIM_ENABLE, KMM_WATCH_ENABLED]
predecessors: [manager]
operator: {predecessor: "control-plane=controller-manager,app.kubernetes.io/component=amd-gpu"}
onlyWithResource: true

uninstall:
  # Deleting the CRD would delete every DeviceConfig, and KMM would then unload their drivers.
  keepCrdGroups: [amd.com]

data:
  # Many operators write as `manager`, so that name alone makes no object ours.
  adoptByOwner: true
  variants:
    # KMM gives a node this label only while its driver is loaded.
    awaited: [kmm.node.kubernetes.io/*.ready]
    # The labeller's labels, which go while it restarts.
    discovered: {amd.com/gpu.device-id: [amd.com/gpu.*, beta.amd.com/gpu.*]}
  members:
    kind: NodeModulesConfig
    labels: [rigger/amd-upgrade-state]
    annotations: [rigger/upgrade-boot, rigger/upgrade-reboot, rigger/upgrade-cause]
  upgrade:
    strategy: switch-label
    loader: KMM
    # KMM takes the driver off a node that is cordoned, so upgrades use a taint that the Module tolerates.
    taint: {key: amd-gpu-driver-upgrade, value: "true", effect: NoSchedule}
    keys:
      state: rigger/amd-upgrade-state
      skip: rigger/amd-upgrade-skip
      retry: operator.amd.com/gpu-driver-upgrade-state
      operand: daemonset-name
    resources: [amd.com/gpu, amd.com/spx_, amd.com/dpx_, amd.com/tpx_, amd.com/qpx_, amd.com/cpx_]
    claims: amdGpu
    mounts: [/dev/dri*, /dev/kfd]
    event: {reason: GPUDriverUpgrade, source: amd-gpu-operator}
  health:
    nodes: [feature.node.kubernetes.io/amd-gpu=true, feature.node.kubernetes.io/amd-vgpu=true]
    # The labeller's pods and the DRA driver's have the same label keys as the plugin's.
    pluginPods: ["daemonset-name,!app.kubernetes.io/name"]
    podsDependOn: [dcm.amd.com/gpu-config-profile]
    devices:
      # Other names under amd.com are network adapters.
      resources: [amd.com/gpu*, amd.com/?px_nps*]
      counted: [amd.com/gpu]
      model: amd.com/gpu.product-name
      like: [amd.com/gpu.device-id, amd.com/compute-memory-partition, dcm.amd.com/gpu-config-profile]
    # Node Problem Detector sets these, under the names that AMD's guides give them. AMD's own remedy is a reboot.
    signals:
      - condition: [AMDGPUUnhealthy, AMDGPUProblem, AMDGPUXgmi, AMDGPUDeviceInternalError, AMDGPUHardwareAssertionHwa]
        action: Reboot
        for: 2m

resources:
  - apiVersion: amd.com/v1alpha1
    kind: DeviceConfig
    resource: deviceconfigs
    namespaced: true
    namespace: "*"
    selector: !jq .spec | objects | .selector, (.[] | objects | .selector) | objects

owned:
  - apiVersion: apps/v1
    kind: DaemonSet
    resource: daemonsets
    namespaced: true
    keep: [status]
    # Upstream spells these in more than one way, and a takeover keeps the spelling that it finds.
    summary: !jq >-
      select(any(.metadata.ownerReferences[]?; .kind == "DeviceConfig"))
      | .spec.template.spec
      | { spelt: { command: .containers[0].command[2], image: .containers[0].image,
                   simulated: [.initContainers[]?.env[]? | select(.name == "SIM_ENABLE") | .value // ""][0] } }
  - apiVersion: kmm.sigs.x-k8s.io/v1beta1
    kind: Module
    resource: modules
    namespaced: true
    context: true
    keep: [status.moduleLoader]
    selector: !jq .spec.selector | objects
    summary: !jq >-
      .spec as $spec | $spec.moduleLoader.container
      | { version, selector: $spec.selector, tolerations: $spec.tolerations,
          loading: { modprobe: (.modprobe | {moduleName, parameters, load: .args.load, unload: .args.unload}),
                     repository: (.kernelMappings[0].containerImage // "" | sub(":[^:/]*$"; "")),
                     insecure: any(.kernelMappings[0].registryTLS[]?; .) } }
  - apiVersion: v1
    kind: ConfigMap
    resource: configmaps
    namespaced: true
    summary: !jq >-
      {keys: (.data // {} | keys)} + if .metadata.labels["rigger/overlay"] then {overlay: .data} else {} end
  - {apiVersion: v1, kind: Service, resource: services, namespaced: true}
  # The one Secret that a template makes holds nothing secret. No Secret's data is ever read.
  - {apiVersion: v1, kind: Secret, resource: secrets, namespaced: true, metadataOnly: true}
  - {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, resource: servicemonitors, namespaced: true}
  - apiVersion: &dra [resource.k8s.io/v1, resource.k8s.io/v1beta2, resource.k8s.io/v1beta1]
    kind: DeviceClass
    resource: deviceclasses
  # The workers that bind a node's GPUs to vfio-pci, or unbind them.
  - apiVersion: v1
    kind: Pod
    resource: pods
    namespaced: true
    labelSelector: gpu.operator.amd.com/worker-action
    keep: [spec.nodeName, status.phase]
    summary: !jq >-
      { action: .metadata.labels["gpu.operator.amd.com/worker-action"],
        digest: .metadata.annotations["rigger/worker"] }
    marks: !jq >-
      { node: .spec.nodeName,
        mark: ("worker \(.metadata.namespace).\(.metadata.ownerReferences[0].name) "
               + "\(.metadata.labels["gpu.operator.amd.com/worker-action"]) "
               + if .metadata.deletionTimestamp then "Leaving"
                 else .status.phase | if . == "Succeeded" or . == "Failed" then . else "Running" end end) }

observed:
  - apiVersion: *dra
    kind: ResourceClaim
    resource: resourceclaims
    namespaced: true
    namespace: "*"
    summary: !jq >-
      {amdGpu: any(.status.allocation.devices.results[]?; .driver == "gpu.amd.com" and .adminAccess != true)}
  # KMM's report on one node: which image of each module is loaded, how, and maybe in which boot.
  - apiVersion: kmm.sigs.x-k8s.io/v1beta1
    kind: NodeModulesConfig
    resource: nodemodulesconfigs
    summary: !jq >-
      { modules: [ .status.modules[]?
                   | {namespace, name, lastTransitionTime, bootId}
                     + {config: (.config | {containerImage, kernelVersion, modprobe, insecurePull})} ] }
    # An object that a plan has rebuilt from a recording has only its summary.
    marks: !jq >-
      .metadata.name as $node
      | (.["rigger/recorded"].summary // .status).modules[]? | select(.config.containerImage)
      | "\(.namespace).\(.name)" as $id
      | "loaded \($id) \(.config.containerImage)\(if .bootId > "" then " boot=\(.bootId)" else "" end)",
        ( .config | select(.modprobe)
          | { modprobe: (.modprobe | {moduleName, parameters, load: .args.load, unload: .args.unload}),
              repository: (.containerImage | sub(":[^:/]*$"; "")), insecure: (.insecurePull == true) }
          | "loading \($id) \(tojson)" )
      | {node: $node, mark: .}
  # Newer versions of KMM say here which of a module's images they have built or found.
  - apiVersion: kmm.sigs.x-k8s.io/v1beta1
    kind: ModuleImagesConfig
    resource: moduleimagesconfigs
    namespaced: true
    context: true
    summary: !jq >-
      {built: [.status.imagesStates[]? | select(.status == "Exists") | .image]}

nodes:
  info: [osImage, kernelVersion]
  labels:
    - feature.node.kubernetes.io/amd-gpu
    - feature.node.kubernetes.io/amd-vgpu
    - feature.node.kubernetes.io/system-os_release.RHEL_VERSION
    - feature.node.kubernetes.io/system-os_release.VERSION_ID
    - node.openshift.io/os_id
    - gpu.operator.amd.com/*
    - kmm.node.kubernetes.io/*
    - amd.com/gpu.*
    - beta.amd.com/gpu.*
    - amd.com/compute-memory-partition
    - amd.com/compute-partitioning-supported
    - amd.com/memory-partitioning-supported
    - testrunner.amd.com*
    - operator.amd.com/gpu-driver-upgrade-state
  annotations: [rigger/amd-owner, rigger/amd-installed, rigger/amd-vfio]
  deadlines: [rigger/amd-worker-retry]
