# What rigger watches and keeps for NVIDIA's GPUs. The format is in docs/dev/families.md.
namespace: {env: [OPERATOR_NAMESPACE], option: namespace, default: gpu-operator}
lease: 53822513.nvidia.com
env: ["*_IMAGE"]
predecessors: [gpu-operator]
operator: {predecessor: app.kubernetes.io/component=gpu-operator, release: gpu-operator}
stickyLabels: [helm.sh/chart, app.kubernetes.io/version]
options:
  discovery-grace: {type: duration, default: 5m, help: how long a node outlasts its discovery labels}

uninstall:
  # Its finalizer stays until the operands that hold claims are gone, and only a running rigger lifts it.
  deleteFirst: [{kind: GPUCluster, name: gpu-cluster}]
  # ComputeDomains have finalizers that only the DRA driver lifts, and it is gone by then.
  keepCrdGroups: [resource.nvidia.com]
  # What rigger writes on nodes under NVIDIA's names. Any other value of a deploy label is its user's choice.
  nodeLabels: [nvidia.com/gpu.present=*, nvidia.com/gpu.deploy.*=true, nvidia.com/gpu-operator.driver.owner=*]
  nodeAnnotations: [nvidia.com/gpu-driver-upgrade-enabled=*]

data:
  # The signs that a pod may use a GPU without asking for one. A name may end in *.
  deviceUse:
    runtimeClasses: [nvidia*]
    variables: [NVIDIA_VISIBLE_DEVICES]
    offValues: [void, none]
    hostPaths: [/dev/nvidia*, /run/nvidia/driver*]
    cdiDevices: [nvidia.com/*, management.nvidia.com/*]
  variants:
    # With such a value of its label, one of NVIDIA's managers stops an operand for a while.
    pauses: ["*paused-for-*"]
    # The labels of each discovery program, by one that is there whenever it reports at all.
    discovered:
      feature.node.kubernetes.io/kernel-version.full: [feature.node.kubernetes.io/*]
      nvidia.com/gpu.product:
        [nvidia.com/gpu.product, nvidia.com/gpu.family, nvidia.com/gpu.machine, nvidia.com/gpu.memory,
         nvidia.com/gpu.count, nvidia.com/gpu.replicas, nvidia.com/gpu.compute.*, nvidia.com/gpu.mode,
         nvidia.com/gpu.clique, nvidia.com/gpu.sharing-strategy, nvidia.com/mig.capable, nvidia.com/mig.strategy,
         nvidia.com/mig-*, nvidia.com/mps.capable, nvidia.com/vgpu.present, nvidia.com/vgpu.host-*, nvidia.com/cuda*]
  upgrade:
    keys:
      state: nvidia.com/gpu-driver-upgrade-state
      skip: nvidia.com/gpu-driver-upgrade.skip
      drainSkip: nvidia.com/gpu-driver-upgrade-drain.skip
      requested: nvidia.com/gpu-driver-upgrade-requested
      safeLoad: nvidia.com/gpu-driver-upgrade.driver-wait-for-safe-load
      wasCordoned: nvidia.com/gpu-driver-upgrade.node-initial-state.unschedulable
      jobsSince: nvidia.com/gpu-driver-upgrade-wait-for-pod-completion-start-time
      validationSince: nvidia.com/gpu-driver-upgrade-validation-start-time
      pool: rigger/driver-pool
      client: nvidia.com/gpu.deploy.client
    clientPause: paused-for-driver-upgrade
    # These are selectors, of which any may match.
    driverPods: &driverPods [app.kubernetes.io/component=nvidia-driver, app=nvidia-driver-daemonset]
    # vGPU managers are never upgraded, but they too leave only a node whose virtual machines are gone.
    hostDriverPods:
      - app.kubernetes.io/component=nvidia-vgpu-host-manager
      - app=nvidia-vgpu-manager-daemonset
      - openshift.driver-toolkit=true,!app.kubernetes.io/component
    hostResources: [nvidia.com/]
    validatorPods: [app=nvidia-operator-validator, app=nvidia-sandbox-validator]
    resources: [nvidia.com/gpu, nvidia.com/mig-] # a pod that asks for a name with such a start is a GPU pod
    digest: DRIVER_CONFIG_DIGEST
    event: {reason: GPUDriverUpgrade, source: nvidia-gpu-operator}
  # How a node with a broken GPU is told. docs/reference/health.md has the format.
  health:
    nodes: [nvidia.com/gpu.present=true]
    pluginPods: [app=nvidia-device-plugin-daemonset, app=nvidia-sandbox-device-plugin-daemonset]
    driverPods: *driverPods
    otherPods: [app=nvidia-operator-validator, app=nvidia-dra-driver-kubelet-plugin]
    podsDependOn:
      - feature.node.kubernetes.io/kernel-version.full
      - nvidia.com/device-plugin.config
      - nvidia.com/mig.config
    paused:
      - nvidia.com/gpu.deploy.device-plugin,nvidia.com/gpu.deploy.device-plugin notin (true,false)
      - nvidia.com/gpu.deploy.sandbox-device-plugin,nvidia.com/gpu.deploy.sandbox-device-plugin notin (true,false)
      - nvidia.com/mig.config.state in (pending,rebooting)
      - nvidia.com/vgpu.config.state=pending
    optedOut: [nvidia.com/gpu.deploy.device-plugin=false, nvidia.com/gpu.deploy.operands=false]
    # Unless the strategy is `single`, the count label is of whole GPUs, also of those that are partitioned.
    uncounted: ["nvidia.com/mig.config,nvidia.com/mig.config!=all-disabled,nvidia.com/mig.strategy!=single"]
    oneDevicePerPod: [nvidia.com/gpu.sharing-strategy=mps]
    devices:
      # Names in capitals are GPUs for virtual machines. Others under nvidia.com may be network adapters.
      resources: [nvidia.com/gpu*, nvidia.com/mig-*, nvidia.com/pgpu, "nvidia.com/[A-Z]*"]
      counted: [nvidia.com/gpu, nvidia.com/gpu.shared]
      model: nvidia.com/gpu.product
      count: nvidia.com/gpu.count
      replicas: nvidia.com/gpu.replicas
      like: [nvidia.com/gpu.machine, nvidia.com/mig.config, nvidia.com/device-plugin.config]
    signals:
      # NVSentinel. A message has a record for each fault, so the gravest action that it recommends must come first.
      - {condition: GpuDcgmConnectivityFailure, action: Note, monitor: true, means: NVSentinel cannot reach DCGM}
      - condition: &nvsentinel
          [GpuMemWatch, GpuNvlinkWatch, GpuPcieWatch, GpuThermalWatch, GpuPowerWatch, GpuInforomWatch, GpuSmWatch,
           GpuMcuWatch, GpuPmuWatch, GpuDriverWatch, GpuCpusetWatch, SysLogsXIDError, SysLogsSXIDError,
           SysLogsGPUFallenOff]
        message: [Action=REPLACE_VM, Action=CONTACT_SUPPORT, Action=RUN_FIELDDIAG, Action=RUN_DCGMEUD, Action=CUSTOM]
        action: Hold
        for: 2m
      # A driver restart leaves the modules loaded and resets no GPU, so a reset takes a reboot.
      - condition: *nvsentinel
        message: [Action=COMPONENT_RESET, Action=RESTART_VM, Action=RESTART_BM]
        action: Reboot
        for: 2m
      - {condition: *nvsentinel, message: Action=UNKNOWN, action: Hold, for: 10m}
      - {condition: *nvsentinel, message: Action=NONE, action: Note}
      - {condition: [GpuThermalWatch, GpuPowerWatch, GpuInforomWatch], action: Hold, for: 10m}
      - {condition: [GpuCpusetWatch, CSPMaintenance], action: Note}
      - {condition: *nvsentinel, action: Reboot, for: 2m}
      # EKS's node monitoring agent. A later fault replaces the reason, and the message keeps the earlier ones.
      - &eks {condition: AcceleratedHardwareReady, status: "False", action: Hold, for: 10m,
              reason: [NvidiaXID54Error, NvidiaXID142Error, DCGMDiagnosticFailure]}
      - {<<: *eks, reason: [DCGMError, FabricManagerNotRunning], message: [XID, Xid], action: Reboot}
      - {<<: *eks, reason: DCGMError, action: Note, monitor: true, means: EKS's agent cannot reach DCGM}
      - {<<: *eks, reason: FabricManagerNotRunning, action: Restart}
      - {condition: AcceleratedHardwareReady, status: "False", action: Reboot, for: 10m}
      # GKE's device plugin.
      - {condition: XidCriticalError, action: Reboot, for: 5m}

resources:
  - apiVersion: nvidia.com/v1
    kind: ClusterPolicy
    resource: clusterpolicies
    lookedUp: # The chart's "nvidia.operandLabels" has these defaults.
      spec.daemonsets.labels: {helm.sh/chart: gpu-operator-v26.7.0, app.kubernetes.io/managed-by: gpu-operator}
    # These annotations say which tool deploys the resource, so that `why` can name the place to edit.
    summary: &deployer !jq >-
      .metadata.annotations // {}
      | with_entries(select(.key | startswith("meta.helm.sh/") or . == "argocd.argoproj.io/tracking-id"))
      | select(length > 0) | {annotations: .}
  - {apiVersion: nvidia.com/v1alpha1, kind: GPUCluster, resource: gpuclusters, summary: *deployer}
  - apiVersion: nvidia.com/v1alpha1
    kind: NVIDIADriver
    resource: nvidiadrivers
    summary: *deployer
    # A paused driver goes by the selector that was last accepted.
    selector: !jq >-
      .spec.nodeSelector, (.metadata.annotations["rigger/accepted"] // empty | try fromjson.selector catch empty)
      | objects

owned:
  - apiVersion: apps/v1
    kind: DaemonSet
    resource: daemonsets
    namespaced: true
    keep: [status]
    # Classes must tell apart the nodes that a driver's DaemonSet selects, now and once its selector may change.
    selector: !jq >-
      select(.metadata.annotations["rigger/upstream-selector"] or .spec.updateStrategy.type == "OnDelete")
      | .spec.template.spec.nodeSelector,
        (.metadata.annotations["rigger/next-selector"] // empty | try fromjson catch empty)
      | objects
    summary: !jq >-
      .spec.template.spec as $pod
      | [$pod.initContainers[]? | select(.name == "k8s-driver-manager")][0] as $manager
      | [$manager.env[]? | select(.name == "DRIVER_CONFIG_DIGEST") | .value][0] as $digest
      | { strategy: .spec.updateStrategy.type,
          nodeSelector: $pod.nodeSelector,
          claims: (($pod.resourceClaims | length) > 0),
          component: .metadata.labels["app.kubernetes.io/component"],
          templateGeneration: .metadata.annotations["deprecated.daemonset.template.generation"],
          system: .metadata.annotations["rigger/system"],
          inherited: (.metadata.annotations["rigger/inherited"] != null),
          candidateOf: .metadata.annotations["rigger/candidate-of"],
          apart: (.spec.selector.matchLabels["rigger/pool"] != null),
          entitled: any($pod.volumes[]?; .name == "subscription-config-0"),
          image: $pod.containers[0].image,
          os: .metadata.labels["nvidia.com/node.os-version"],
          unowned: (.metadata.ownerReferences == null),
          heir: ($pod.nodeSelector | .["nvidia.com/gpu-operator.driver.owner"] // .["rigger/driver"]
                 | if . and . != "ClusterPolicy" then "NVIDIADriver/\(.)" else "ClusterPolicy" end),
          runtime: [ ($pod.volumes[]?.name | rtrimstr("-config") | select(IN("containerd", "crio", "docker"))),
                     ($pod.containers[0].env[]? | select(.name == "RUNTIME").value) ][0],
          runtimeClass: $pod.runtimeClassName,
          digest: $digest,
          plain: { digest: (.metadata.annotations["rigger/plain-digest"] // $digest),
                   manager: (.metadata.annotations["rigger/plain-manager"] // $manager.image) } }
    statusSummary: !jq >-
      {idle: (.status | .currentNumberScheduled == 0 and (.numberMisscheduled // 0) == 0)}
  - {apiVersion: apps/v1, kind: Deployment, resource: deployments, namespaced: true, keep: [status, spec.replicas]}
  - apiVersion: v1
    kind: ConfigMap
    resource: configmaps
    namespaced: true
    summary: !jq >-
      {keys: (.data // {} | keys)} + if .metadata.labels["rigger/overlay"] then {overlay: .data} else {} end
  - {apiVersion: v1, kind: Service, resource: services, namespaced: true}
  - {apiVersion: v1, kind: ServiceAccount, resource: serviceaccounts, namespaced: true}
  - {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, resource: roles, namespaced: true}
  - {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, resource: rolebindings, namespaced: true}
  - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, resource: clusterroles}
  - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, resource: clusterrolebindings}
  - {apiVersion: node.k8s.io/v1, kind: RuntimeClass, resource: runtimeclasses}
  - {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor, resource: servicemonitors, namespaced: true}
  - {apiVersion: monitoring.coreos.com/v1, kind: PrometheusRule, resource: prometheusrules, namespaced: true}
  - {apiVersion: security.openshift.io/v1, kind: SecurityContextConstraints, resource: securitycontextconstraints}
  - apiVersion: &dra [resource.k8s.io/v1, resource.k8s.io/v1beta2, resource.k8s.io/v1beta1]
    kind: DeviceClass
    resource: deviceclasses
  - {apiVersion: *dra, kind: ResourceClaimTemplate, resource: resourceclaimtemplates, namespaced: true}
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    resource: validatingadmissionpolicies
  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicyBinding
    resource: validatingadmissionpolicybindings

observed:
  - {apiVersion: v1, kind: Secret, resource: secrets, namespaced: true, metadataOnly: true}
  # A claim with no row would count as a GPU's, so all have one. NVIDIA's DRA driver names its pools after their nodes.
  - apiVersion: *dra
    kind: ResourceClaim
    resource: resourceclaims
    namespaced: true
    namespace: "*"
    summary: !jq >-
      {gpu: any(.status.allocation.devices.results[]?; .driver == "gpu.nvidia.com" and .adminAccess != true)}
    marks: !jq >-
      .status.allocation
      | [.devices.results[]? | select(.driver == "gpu.nvidia.com") | .pool] as $pools
      | select($pools != [])
      | [.nodeSelector.nodeSelectorTerms[]?.matchFields[]? | select(.key == "metadata.name") | .values[]]
      | (if . == [] then $pools else . end)
      | unique[]
      | {node: ., mark: "gpuClaim"}
  - apiVersion: config.openshift.io/v1
    kind: ClusterVersion
    resource: clusterversions
    name: version
    context: true
    summary: !jq >-
      {version: [.status.history[]? | select(.state == "Completed") | .version][0]}
  - {apiVersion: config.openshift.io/v1, kind: Proxy, resource: proxies, name: cluster, keep: [spec], context: true}
  - apiVersion: image.openshift.io/v1
    kind: ImageStream
    resource: imagestreams
    namespaced: true
    namespace: openshift
    name: driver-toolkit
    context: true
    summary: !jq >-
      { images: ([.spec.tags[]? | select((.name // "") != "" and .name != "latest" and .from != null)
                  | {key: .name, value: .from.name}] | from_entries),
        broken: any(.spec.tags[]?; (.name // "") == "") }

nodes:
  labels:
    - feature.node.kubernetes.io/pci-10de.present
    - feature.node.kubernetes.io/pci-0300_10de.present
    - feature.node.kubernetes.io/pci-0302_10de.present
    - feature.node.kubernetes.io/kernel-version.full
    - feature.node.kubernetes.io/system-os_release.ID
    - feature.node.kubernetes.io/system-os_release.VERSION_ID
    - feature.node.kubernetes.io/system-os_release.VERSION_ID.major
    - feature.node.kubernetes.io/system-os_release.OSTREE_VERSION
    - nvidia.com/gpu.present
    - nvidia.com/gpu.deploy.*
    - nvidia.com/gpu.product
    - nvidia.com/gpu.sharing-strategy
    - nvidia.com/mig-*
    - nvidia.com/gpu.workload.config
    - nvidia.com/gpu-operator.driver.owner
    - nvidia.com/mig.capable
    - nvidia.com/mig.config
    - nvidia.com/mig.config.state
    - nvidia.com/vgpu.config
    - nvidia.com/vgpu.config.state
    - nvidia.com/cc.mode
    - nvidia.com/cc.mode.state
    - nvidia.com/device-plugin.config
    - nvidia.com/vgpu.host-driver-version
    - rigger/driver
    - rigger/driver-pool
    - rigger/driver-candidate
  anyLabel: {nfd: feature.node.kubernetes.io/}
  annotations: [nvidia.com/gpu-driver-upgrade-enabled, rigger/system, rigger/selected-by, rigger/candidate-pool]
  deadlines: [rigger/grace-ends]
