# This tree has the names of the chart's values. Whatever is below a name with no children is free-form.
# The children of a list's name are those of its items. values.schema.json checks what is under `rigger`.
#
# The tree has every name that NVIDIA's charts v25.10 to v26.7 read or list. It also has the names that earlier charts
# took, such as operator.defaultRuntime, because values files keep those for years.
shared:
  - &env {name, value, valueFrom}
  - &resources {limits, requests, claims}
  - &tolerations {key, operator, value, effect, tolerationSeconds}
  - &probe {initialDelaySeconds, periodSeconds, timeoutSeconds, successThreshold, failureThreshold}
  - &service-monitor {enabled, interval, scrapeTimeout, honorLabels, additionalLabels, relabelings}
  - &config {name, default, create, data}
  - &image {repository, image, version, imagePullPolicy, imagePullSecrets}
  - &helper {<<: *image, env: *env}
  - &operand {<<: *helper, enabled, args, resources: *resources, hostNetwork}
  - &check {env: *env}
  - &kubelet-plugin {env: *env, resources: *resources, healthcheck: {enabled, port}}

names:
  rigger:
  global:
  nameOverride:
  fullnameOverride:
  extraObjects:
  node-feature-discovery:
  fleet-crds:
  nvidia-crds:
  intel-crds:
  amd-crds:

  operator:
    <<: *helper
    priorityClassName:
    nodeSelector:
    tolerations: *tolerations
    affinity: {nodeAffinity, podAffinity, podAntiAffinity}
    annotations:
    labels:
    resources: *resources
    upgradeCRD:
    cleanupCRD:
    runtimeClass:
    use_ocp_driver_toolkit:
    metrics: {serviceMonitor: *service-monitor}
    logging: {timeEncoding, level, develMode}
    initContainer: *image
    defaultGPUMode:
    defaultRuntime:
    migStrategy:
  clusterPolicy: {deployCR}
  gpuCluster: {deployCR}
  platform: {openshift}
  nfd: {enabled, nodefeaturerules}

  daemonsets:
    labels:
    annotations:
    priorityClassName:
    tolerations: *tolerations
    updateStrategy:
    rollingUpdate: {maxUnavailable}
    podSecurityContext:
  hostPaths: {rootFS, driverInstallDir, kubeletRootDir}
  psa: {enabled}
  psp: {enabled}
  cdi: {enabled, nriPluginEnabled, default}
  mig: {strategy}

  driver:
    <<: *operand
    kernelModuleType:
    usePrecompiled:
    useOpenKernelModules:
    nvidiaDriverCRD: {enabled, deployDefaultCR, driverType, nodeSelector}
    manager: *helper
    startupProbe: *probe
    livenessProbe: *probe
    readinessProbe: *probe
    rdma: {enabled, useHostMofed}
    upgradePolicy:
      autoUpgrade:
      maxParallelUpgrades:
      maxUnavailable:
      waitForCompletion: {timeoutSeconds, podSelector}
      gpuPodDeletion: {force, timeoutSeconds, deleteEmptyDir}
      drain: {enable, force, podSelector, timeoutSeconds, deleteEmptyDir}
    rollingUpdate: {maxUnavailable}
    repoConfig: {configMapName}
    certConfig: {name}
    licensingConfig: {secretName, configMapName, nlsEnabled}
    virtualTopology: {config}
    kernelModuleConfig: {name}
    secretEnv:
  gds: *operand
  gdrcopy: *operand
  validator:
    <<: *operand
    plugin: *check
    cuda: *check
    driver: *check
    toolkit: *check
    vfioPCI: *check
    vgpuManager: *check
    vgpuDevices: *check
  nodeStatusExporter: *operand
  toolkit: {<<: *operand, installDir}
  devicePlugin: {<<: *operand, config: *config, mps: {root}}
  gfd: *operand
  migManager: {<<: *operand, config: *config, gpuClientsConfig: {name}}
  dcgm: {<<: *operand, hostPort}
  dcgmExporter:
    <<: *operand
    annotations:
    config: {name, create, data}
    service: {type, internalTrafficPolicy}
    serviceMonitor: *service-monitor
    hostPID:
    hpcJobMapping: {enabled, directory}
    enablePodLabels:
    enablePodUID:
    podLabelAllowlistRegex:

  sandboxWorkloads: {enabled, defaultWorkload, mode}
  vgpuManager: {<<: *operand, driverManager: *helper, kernelModuleConfig: {name}}
  vgpuDeviceManager: {<<: *operand, config: {name, default}}
  vfioManager: {<<: *operand, driverManager: *helper}
  sandboxDevicePlugin: *operand
  kataSandboxDevicePlugin: *operand
  ccManager: {<<: *operand, defaultMode}
  kataManager: {<<: *operand, config: {artifactsDir, runtimeClasses}}

  draDriver:
    <<: *image
    featureGates:
    gpus: {kubeletPlugin: *kubelet-plugin}
    computeDomains: {enabled, controller: {env: *env, resources: *resources}, kubeletPlugin: *kubelet-plugin}
