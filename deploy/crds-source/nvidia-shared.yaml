# Blocks that two or more of NVIDIADriver, ClusterPolicy and GPUCluster have. generate.py explains the notation.
blocks:
  image:
    fields:
      repository: string -- The registry and path that hold the image, such as nvcr.io/nvidia.
      image:
        is: string
        doc: The image's name in the repository. With no repository and no version, the whole reference.
        pattern: '[a-zA-Z0-9\-]+'
      version: string -- The image's tag, or its digest as sha256:HEX.
      imagePullPolicy: string -- Always, IfNotPresent or Never.
      imagePullSecrets: list string -- Secrets in the operator's namespace that let the kubelet pull the image.
  program:
    with: [image]
    fields:
      args: list string -- Arguments for the main container.
      env: env
  optional-program:
    with: [program]
    fields:
      enabled: bool -- Whether to run it. Turning it off removes what it had deployed.
  pod:
    fields:
      hostNetwork: bool -- Puts the pods in the node's own network namespace.
      resources: resources
  operand: {with: [optional-program, pod]}
  config-map:
    fields:
      name: string -- The name of a ConfigMap in the operator's namespace.

  driver-manager:
    doc: The init container that frees the GPUs and unloads the old kernel modules before new ones are loaded.
    with: [image]
    fields: {env: env}
  licensing:
    doc: The licence of a vGPU guest driver.
    fields:
      nlsEnabled: bool -- Also mounts the client token of the NVIDIA License System.
      secretName: string -- A Secret that holds gridd.conf and client_configuration_token.tok.
  driver-pod:
    with: [program, pod]
    fields:
      certConfig: config-map -- Certificates to trust while the driver container fetches packages.
      kernelModuleConfig: config-map -- Parameters for the kernel modules, one file for each module.
      kernelModuleType:
        is: string
        doc: Which kernel modules to load. With auto, the driver container chooses by GPU and driver branch.
        default: auto
        enum: [auto, open, proprietary]
      livenessProbe: probe -- Accepted and ignored. The driver has only a startupProbe.
      readinessProbe: probe -- Accepted and ignored. The driver has only a startupProbe.
      startupProbe: probe -- Timing of the probe that waits until the driver is loaded.
      manager: driver-manager
      rdma:
        doc: GPUDirect RDMA through the nvidia-peermem module.
        fields:
          enabled: bool -- Loads nvidia-peermem, once the network driver is there.
          useHostMofed: bool -- The network driver is installed on the host and does not come in a container.
      secretEnv: string -- A Secret whose keys become environment variables of the driver's containers.
      useOpenKernelModules: bool -- Accepted and ignored. Use kernelModuleType.
  gds: optional-program -- GPUDirect Storage. A sidecar of the driver loads nvidia-fs. Not with a precompiled driver.
  gdrcopy: optional-program -- GDRCopy. A sidecar of the driver loads gdrdrv. Not with a precompiled driver.

  eviction:
    fields:
      deleteEmptyDir: {is: bool, default: false, doc: "Also removes pods with an emptyDir volume, whose data is lost."}
      force: {is: bool, default: false, doc: Also removes pods that no controller would make again.}
      timeoutSeconds: {is: int, default: 300, minimum: 0, doc: Seconds until the step fails. 0 is no limit.}
  upgrade-policy:
    doc: How a changed driver reaches the nodes that run the old one.
    fields:
      maxParallelUpgrades: {is: int, default: 1, minimum: 0, doc: How many nodes upgrade at once. 0 is no limit.}
      maxUnavailable:
        is: int-or-string
        default: 25%
        doc: How many nodes may be out of service, for whatever reason, as a number or a percentage.
      waitForCompletion:
        doc: The first step on a cordoned node, which lets chosen jobs finish.
        fields:
          podSelector: string -- A label selector for the pods to wait for.
          timeoutSeconds: {is: int, default: 0, minimum: 0, doc: Seconds until the upgrade goes on. 0 is no limit.}
      podDeletion: eviction -- The second step, which removes the pods that use a GPU.
      drain:
        doc: The third step, which drains the node if the pods that use a GPU could not be removed.
        with: [eviction]
        fields:
          enable: {is: bool, default: false, doc: Allows the drain.}
          podSelector: string -- A label selector that limits the drain to some pods.
  auto-upgrade: bool -- Replaces driver pods node by node, under the limits set here.

  daemonsets:
    doc: Settings for the DaemonSets of all operands.
    fields:
      annotations: map string -- More annotations for the DaemonSets and their pods.
      labels: map string -- More labels for the DaemonSets and their pods.
      podSecurityContext: pod-security-context
      priorityClassName: string -- The pods' PriorityClass.
      rollingUpdate:
        doc: Limits of the strategy RollingUpdate.
        fields:
          maxUnavailable: string -- How many pods of a DaemonSet may be down at once, as a number or a percentage.
      tolerations: tolerations
      updateStrategy:
        is: string
        doc: How pods follow a changed DaemonSet. A driver's DaemonSet is always OnDelete.
        default: RollingUpdate
        enum: [RollingUpdate, OnDelete]
  host-paths:
    doc: Where things are on the nodes.
    fields:
      driverInstallDir: string -- The root of the driver's files, /run/nvidia/driver unless set.
      kubeletRootDir: {is: string, default: /var/lib/kubelet, doc: The kubelet's root directory.}

  dcgm:
    doc: The DCGM host engine as pods of its own. Without it, the exporter runs an engine inside itself.
    with: [operand]
    fields:
      hostPort: int32 -- Accepted and ignored.
  dcgm-exporter:
    doc: The DCGM exporter, which serves each GPU's metrics to Prometheus.
    with: [operand]
    fields:
      annotations: map string -- More annotations for the exporter's DaemonSet and pods.
      config: config-map -- The metrics to collect, under the key dcgm-metrics.csv.
      enablePodLabels: bool -- Puts the labels of the pod that uses a GPU on that GPU's metrics.
      enablePodUID: bool -- Puts the UID of the pod that uses a GPU on that GPU's metrics.
      podLabelAllowlistRegex: list string -- Patterns for the pod labels that enablePodLabels passes on.
      hostPID: bool -- Lets the exporter see the node's processes.
      hpcJobMapping:
        doc: Puts the IDs of a batch scheduler's jobs on the metrics.
        fields:
          directory: string -- The directory on the node where the scheduler lists each GPU's jobs.
          enabled: bool -- Reads that directory.
      service:
        doc: The Service in front of the exporters.
        fields:
          internalTrafficPolicy: string -- Cluster, or Local to reach only the exporter on the caller's node.
          type: string -- The Service's type, such as ClusterIP.
      serviceMonitor: service-monitor

  nvidia-status:
    doc: What the operator last saw.
    fields:
      conditions: list condition -- Ready and Error, each with its cause.
      namespace: string -- The namespace in which the operator runs the operands.
  state: string -- The state in a word. The conditions say why.
