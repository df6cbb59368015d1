# `rigger` is this chart's own key. All others have the names, meanings and defaults that they have in NVIDIA's
# gpu-operator chart v26.7.0, so a release's values carry over. `kubectl explain clusterpolicy.spec.SECTION`
# describes the operands' fields, and docs/reference/chart.md lists the few keys that are not taken.

rigger:
  image:
    repository: "" # Required. Build deploy/Containerfile, push the image, and name it here.
    tag: "" # the chart's appVersion
    digest: "" # sha256:HEX, which wins over the tag
    pullPolicy: IfNotPresent
  families: {nvidia: true, intel: false, amd: false, karpenter: false}
  replicas: 1 # a second one is a warm standby
  kubeApiQps: null # requests a second
  discoveryGrace: null # how long a node keeps its driver after its discovery labels vanish, such as 10m
  gpuReadyTaint: "" # the key of a startup taint to lift once a node's GPUs work
  # Staged rollouts, maintenance windows and repairs: the spec of a MaintenancePolicy, by its name. For example
  #   training: {windows: [{days: [Sat], start: "22:00", duration: 6h}], rollout: {stages: [{name: canary, nodes: 2}]}}
  maintenancePolicies: {}
  # For every stage; such as a family of your own, with --families=NAME and --family-dir=FOLDER.
  extraArgs: []
  extraVolumes: []
  extraVolumeMounts: []
  # For each stage's container. There is no limit by default, as memory follows the number of nodes.
  resources:
    requests: {cpu: 5m, memory: 10Mi}
  stageResources: {} # by stage, in place of `resources`; for example {watch: {limits: {memory: 128Mi}}}
  takeover:
    # The upgrade from NVIDIA's chart is refused if it would change more than the operator. The refusal names the
    # values, such as toolkit.version. List here those that may change, or whole sections, such as toolkit.
    accept: []
    allowChanges: false # This accepts every change, unseen.
  withoutAlias: false # Set it if this chart is a dependency of yours and all its values are under `rigger:`.
  uninstall:
    force: false # lets `helm uninstall` go on although GPU pods run, which takes their drivers away
    cleanNodes: false # lets `helm uninstall` take rigger's labels and annotations off the nodes
  intel:
    namespace: "" # of the plugins' DaemonSets; the release's by default
    devices: [] # some of dlb, dsa, fpga, gpu, iaa, npu, qat, sgx; all by default
    pullSecret: "" # for the plugins' images
    webhook:
      enabled: true
      # helm: Helm makes a certificate for ten years and keeps it. Not under Argo CD, which would make one each time.
      # cert-manager: cert-manager issues and renews it.
      # secret: you bring `secretName`, of type kubernetes.io/tls, and its CA as PEM in `caBundle`.
      certificate: helm
      secretName: rigger-webhook
      caBundle: ""
      issuerRef: {} # for cert-manager; a self-signed Issuer by default
  amd: # Kernel Module Management, which loads a DeviceConfig's driver, is yours to install.
    namespace: "" # of the DeviceConfigs and their pods; the release's by default
    # AMD's chart has these three too. Turn them off for as long as its release is installed.
    serviceAccounts: true # those of the operands, with their roles
    nodeFeatureRule: true # labels the nodes that have AMD's GPUs; it needs Node Feature Discovery
    deviceClass: true # gpu.amd.com, if the cluster serves Dynamic Resource Allocation
  karpenter:
    nodeClasses: # what rigger may read, as RESOURCE.GROUP
      - ec2nodeclasses.karpenter.k8s.aws
      - nodeclasses.eks.amazonaws.com
      - aksnodeclasses.karpenter.azure.com
      - kwoknodeclasses.karpenter.kwok.sh
  monitoring:
    serviceMonitor: false # a ClusterPolicy brings one of its own
    alerts: false # a PrometheusRule
    dashboard: false # a ConfigMap for Grafana's sidecar
    labels: {} # for these three

operator:
  # rigger's pod and the hooks' pods.
  imagePullSecrets: []
  priorityClassName: system-node-critical # not for the hooks
  nodeSelector: {kubernetes.io/os: linux}
  tolerations: # the chart adds those for a cordon, AMD's upgrade taint and rigger.gpuReadyTaint
    - &control-plane {key: node-role.kubernetes.io/control-plane, operator: Equal, value: "", effect: NoSchedule}
  affinity:
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 1
          preference:
            matchExpressions:
              - {key: node-role.kubernetes.io/control-plane, operator: In, values: [""]}
  annotations: {}
  labels: {}
  env: [] # for the stages that talk to the API
  # The hooks.
  upgradeCRD: true # applies the CRDs before each upgrade
  cleanupCRD: false # deletes the CRDs, and with them every resource and operand, on uninstall
  # The ClusterPolicy.
  runtimeClass: nvidia
  use_ocp_driver_toolkit: false

# Which of the two describes the stack. A GPUCluster is for Dynamic Resource Allocation.
clusterPolicy: {deployCR: true}
gpuCluster: {deployCR: false}

# More objects for the release, each a map or a string, and expanded as a template.
extraObjects: []

# What the operands share.
daemonsets:
  labels: {}
  annotations: {}
  priorityClassName: system-node-critical
  tolerations:
    - &gpu {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
  updateStrategy: RollingUpdate
  rollingUpdate: {maxUnavailable: "1"}
hostPaths: {rootFS: /, driverInstallDir: /run/nvidia/driver}
psa: {enabled: false}
cdi: {enabled: true, nriPluginEnabled: false}
mig: {strategy: single}

# The operands. Most also take imagePullSecrets, env, args, resources and hostNetwork.
driver:
  enabled: true
  repository: nvcr.io/nvidia
  image: driver
  version: 595.91.07
  imagePullPolicy: IfNotPresent
  kernelModuleType: auto
  usePrecompiled: false
  nvidiaDriverCRD:
    enabled: false # NVIDIADriver resources bring the driver, in place of the ClusterPolicy
    deployDefaultCR: true # the NVIDIADriver `default`, from this section
    driverType: gpu
  manager: &driver-manager
    repository: nvcr.io/nvidia/cloud-native
    image: k8s-driver-manager
    version: v0.12.0
    imagePullPolicy: IfNotPresent
    env: []
  startupProbe: {initialDelaySeconds: 60, periodSeconds: 10, timeoutSeconds: 60, failureThreshold: 120}
  rdma: {enabled: false, useHostMofed: false}
  upgradePolicy:
    autoUpgrade: true
    maxParallelUpgrades: 1
    maxUnavailable: 25%
    waitForCompletion: {timeoutSeconds: 0, podSelector: ""}
    gpuPodDeletion: {force: false, timeoutSeconds: 300, deleteEmptyDir: false}
    drain: {enable: false, force: false, podSelector: "", timeoutSeconds: 300, deleteEmptyDir: false}
  repoConfig: {configMapName: ""}
  certConfig: {name: ""}
  licensingConfig: {secretName: "", nlsEnabled: true}
  virtualTopology: {config: ""}
  kernelModuleConfig: {name: ""}
  secretEnv: ""
gds:
  enabled: false
  <<: &cloud-native {repository: nvcr.io/nvidia/cloud-native, imagePullPolicy: IfNotPresent}
  image: nvidia-fs
  version: 2.29.4
gdrcopy: {<<: *cloud-native, enabled: false, image: gdrdrv, version: v2.6}

# NVIDIA ships the validator in its operator's image. No node gets ready without it.
validator:
  <<: &validator {repository: nvcr.io/nvidia, image: gpu-operator, version: v26.7.0, imagePullPolicy: IfNotPresent}
  plugin: {env: []}
nodeStatusExporter: {<<: *validator, enabled: false}

toolkit:
  enabled: true
  <<: &k8s {repository: nvcr.io/nvidia/k8s, imagePullPolicy: IfNotPresent}
  image: container-toolkit
  version: v1.20.0
  installDir: /usr/local/nvidia
devicePlugin:
  enabled: true
  <<: &plugin {repository: nvcr.io/nvidia, image: k8s-device-plugin, version: v0.20.0, imagePullPolicy: IfNotPresent}
  config: {name: "", default: "", create: false, data: {}} # with `create`, the chart makes the ConfigMap from `data`
gfd: {<<: *plugin, enabled: true}
migManager:
  <<: *cloud-native
  enabled: true
  image: k8s-mig-manager
  version: v0.15.0
  config: {name: "", default: all-disabled, create: false, data: {}}
  gpuClientsConfig: {name: ""}
dcgm: {<<: *cloud-native, enabled: false, image: dcgm, version: 4.6.0-1-ubuntu24.04}
dcgmExporter:
  <<: *k8s
  enabled: true
  image: dcgm-exporter
  version: 4.6.0-4.8.3-distroless
  config: {name: "", create: false, data: ""} # `data` is the text of dcgm-metrics.csv
  service: {internalTrafficPolicy: Cluster}
  serviceMonitor:
    {enabled: true, interval: 15s, scrapeTimeout: 10s, honorLabels: false, additionalLabels: {}, relabelings: []}

# Virtual machines. The sections below count only with sandboxWorkloads.enabled.
sandboxWorkloads: {enabled: false, defaultWorkload: container, mode: kubevirt}
vgpuManager:
  enabled: false
  repository: "" # NVIDIA does not publish this image
  image: vgpu-manager
  version: ""
  imagePullPolicy: IfNotPresent
  driverManager: *driver-manager
  kernelModuleConfig: {name: ""}
vgpuDeviceManager:
  <<: *cloud-native
  enabled: true
  image: vgpu-device-manager
  version: v0.5.0
  config: {name: "", default: default}
vfioManager: {<<: *driver-manager, enabled: true, driverManager: *driver-manager}
sandboxDevicePlugin:
  enabled: true
  repository: nvcr.io/nvidia
  image: kubevirt-gpu-device-plugin
  version: v1.6.0
  imagePullPolicy: IfNotPresent
kataSandboxDevicePlugin: {<<: *cloud-native, enabled: true, image: nvidia-sandbox-device-plugin, version: v0.0.5}
ccManager: {<<: *cloud-native, enabled: true, image: k8s-cc-manager, version: v0.4.3, defaultMode: "on"}
kataManager: {enabled: false, imagePullPolicy: IfNotPresent}

# Counts only with gpuCluster.deployCR.
draDriver:
  repository: nvcr.io/nvidia
  image: dra-driver-nvidia-gpu
  version: v0.5.0
  imagePullPolicy: IfNotPresent
  featureGates: {}
  gpus: {kubeletPlugin: {}}
  computeDomains: {enabled: true, controller: {}, kubeletPlugin: {}}

# Node Feature Discovery, whose labels say which nodes have a GPU and which system they run.
nfd:
  enabled: true # turn it off if the cluster has one already
  nodefeaturerules: false # labels the nodes that have loaded gdrdrv, nvidia_fs or nvidia_peermem
node-feature-discovery:
  priorityClassName: system-node-critical
  # Unlike NVIDIA's chart, an uninstall leaves the discovery labels. KMM unloads AMD's driver from a node that loses them.
  postDeleteCleanup: false
  master:
    serviceAccount: {name: node-feature-discovery, create: true}
    config:
      extraLabelNs: [nvidia.com]
  gc:
    enable: true
    replicaCount: 1
    serviceAccount: &shared-account {name: node-feature-discovery, create: false}
  worker:
    serviceAccount: *shared-account
    tolerations: [*control-plane, *gpu]
    config:
      sources:
        pci:
          deviceClassWhitelist: ["02", "0200", "0207", "0300", "0302"] # network and display controllers
          deviceLabelFields: [vendor]
