# Generated from deploy/crds-source by `make crds`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterpolicies.nvidia.com
spec:
  group: nvidia.com
  names:
    kind: ClusterPolicy
    listKind: ClusterPolicyList
    plural: clusterpolicies
    singular: clusterpolicy
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.state
      name: Status
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: The NVIDIA software on all GPU nodes of the cluster. Only one ClusterPolicy counts;
          others are ignored.
        properties:
          apiVersion:
            description: The API group and version of this resource.
            type: string
          kind:
            description: The kind of this resource.
            type: string
          metadata:
            type: object
          spec:
            description: One section for each operand, and the settings that they share.
            properties:
              ccManager:
                description: Sets the confidential computing mode of GPUs that are passed through.
                properties:
                  args:
                    description: Arguments for the main container.
                    items:
                      type: string
                    type: array
                  defaultMode:
                    description: The mode of a node without nvidia.com/cc.mode.
                    enum:
                    - 'on'
                    - 'off'
                    - devtools
                    type: string
                  enabled:
                    description: Whether to run it. Turning it off removes what it had deployed.
                    type: boolean
                  env:
                    description: Environment variables for the container. One that is named here replaces
                      the built-in value.
                    items:
                      properties:
                        name:
                          description: The variable's name.
                          type: string
                        value:
                          description: The variable's value, as literal text.
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                  hostNetwork:
                    description: Puts the pods in the node's own network namespace.
                    type: boolean
                  image:
                    description: The image's name in the repository. With no repository and no version,
                      the whole reference.
                    pattern: '[a-zA-Z0-9\-]+'
                    type: string
                  imagePullPolicy:
                    description: Always, IfNotPresent or Never.
                    type: string
                  imagePullSecrets:
                    description: Secrets in the operator's namespace that let the kubelet pull the image.
                    items:
                      type: string
                    type: array
                  repository:
                    description: The registry and path that hold the image, such as nvcr.io/nvidia.
                    type: string
                  resources:
                    description: CPU, memory and other resources for the containers, init containers included.
                    properties:
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: The most that a container may use, by resource name.
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: What the scheduler sets aside for a container, by resource name.
                        type: object
                    type: object
                  version:
                    description: The image's tag, or its digest as sha256:HEX.
                    type: string
                type: object
              cdi:
                description: The Container Device Interface, by which a runtime puts GPUs into a container.
                properties:
                  default:
                    default: false
                    description: Accepted and ignored.
                    type: boolean
                  enabled:
                    default: true
                    description: Hands GPUs to containers through CDI.
                    type: boolean
                  nriPluginEnabled:
                    default: false
                    description: Runs the toolkit as an NRI plugin in place of a RuntimeClass. Needs CDI.
                    type: boolean
                type: object
              daemonsets:
                description: Settings for the DaemonSets of all operands.
                properties:
                  annotations:
                    additionalProperties:
                      type: string
                    description: More annotations for the DaemonSets and their pods.
                    type: object
                  labels:
                    additionalProperties:
                      type: string
                    description: More labels for the DaemonSets and their pods.
                    type: object
                  podSecurityContext:
                    description: The pods' securityContext. `kubectl explain pod.spec.securityContext`
                      has the details.
                    properties:
                      appArmorProfile:
                        description: The AppArmor profile that confines the containers.
                        properties:
                          localhostProfile:
                            description: The profile on the node, for the type Localhost.
                            type: string
                          type:
                            description: RuntimeDefault, Localhost or Unconfined.
                            type: string
                        required:
                        - type
                        type: object
                      fsGroup:
                        description: A group that comes to own the pod's volumes, and that each process
                          joins.
                        format: int64
                        type: integer
                      fsGroupChangePolicy:
                        description: When volumes are handed to fsGroup, Always or OnRootMismatch.
                        type: string
                      runAsGroup:
                        description: The primary group of each container's first process.
                        format: int64
                        type: integer
                      runAsNonRoot:
                        description: Refuses to start a container that would run as root.
                        type: boolean
                      runAsUser:
                        description: The user of each container's first process.
                        format: int64
                        type: integer
                      seLinuxChangePolicy:
                        description: How volumes get their SELinux label, MountOption or Recursive.
                        type: string
                      seLinuxOptions:
                        description: The containers' SELinux context.
                        properties:
                          level:
                            description: The level of the context.
                            type: string
                          role:
                            description: The role of the context.
                            type: string
                          type:
                            description: The type of the context.
                            type: string
                          user:
                            description: The user of the context.
                            type: string
                        type: object
                      seccompProfile:
                        description: The filter on the containers' system calls.
                        properties:
                          localhostProfile:
                            description: The profile on the node, for the type Localhost.
                            type: string
                          type:
                            description: RuntimeDefault, Localhost or Unconfined.
                            type: string
                        required:
                        - type
                        type: object
                      supplementalGroups:
                        description: More groups for each process.
                        items:
                          format: int64
                          type: integer
                        type: array
                        x-kubernetes-list-type: atomic
                      supplementalGroupsPolicy:
                        description: Merge also counts the groups in the image; Strict does not.
                        type: string
                      sysctls:
                        description: Kernel parameters to set for the pod.
                        items:
                          properties:
                            name:
                              description: The kernel parameter.
                              type: string
                            value:
                              description: What to set it to.
                              type: string
                          required:
                          - name
                          - value
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      windowsOptions:
                        description: Settings that count only on Windows nodes.
                        properties:
                          gmsaCredentialSpec:
                            description: The text of a GMSA credential spec.
                            type: string
                          gmsaCredentialSpecName:
                            description: The name of a GMSA credential spec.
                            type: string
                          hostProcess:
                            description: Runs the containers as processes of the host.
                            type: boolean
                          runAsUserName:
                            description: The Windows account that runs each container.
                            type: string
                        type: object
                    type: object
                  priorityClassName:
                    description: The pods' PriorityClass.
                    type: string
                  rollingUpdate:
                    description: Limits of the strategy RollingUpdate.
                    properties:
                      maxUnavailable:
                        description: How many pods of a DaemonSet may be down at once, as a number or
                          a percentage.
                        type: string
                    type: object
                  tolerations:
                    description: Node taints that do not keep the pods away.
                    items:
                      properties:
                        effect:
                          description: NoSchedule, PreferNoSchedule or NoExecute. Empty stands for all
                            three.
                          type: string
                        key:
                          description: The taint's key. Empty, with the operator Exists, stands for every
                            taint.
                          type: string
                        operator:
                          description: Equal (the default) compares the taint's value; Exists takes any
                            value.
                          type: string
                        tolerationSeconds:
                          description: How long a pod stays after a NoExecute taint appears. Unset, it
                            stays for good.
                          format: int64
                          type: integer
                        value:
                          description: The value that the operator Equal looks for.
                          type: string
                      type: object
                    type: array
                  updateStrategy:
                    default: RollingUpdate
                    description: How pods follow a changed DaemonSet. A driver's DaemonSet is always OnDelete.
                    enum:
                    - RollingUpdate
                    - OnDelete
                    type: string
                type: object
              dcgm:
                description: The DCGM host engine as pods of its own. Without it, the exporter runs an
                  engine inside itself.
                properties:
                  args:
                    description: Arguments for the main container.
                    items:
                      type: string
                    type: array
                  enabled:
                    description: Whether to run it. Turning it off removes what it had deployed.
                    type: boolean
                  env:
                    description: Environment variables for the container. One that is named here replaces
                      the built-in value.
                    items:
                      properties:
                        name:
                          description: The variable's name.
                          type: string
                        value:
                          description: The variable's value, as literal text.
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                  hostNetwork:
                    description: Puts the pods in the node's own network namespace.
                    type: boolean
                  hostPort:
                    description: Accepted and ignored.
                    format: int32
                    type: integer
                  image:
                    description: The image's name in the repository. With no repository and no version,
                      the whole reference.
                    pattern: '[a-zA-Z0-9\-]+'
                    type: string
                  imagePullPolicy:
                    description: Always, IfNotPresent or Never.
                    type: string
                  imagePullSecrets:
                    description: Secrets in the operator's namespace that let the kubelet pull the image.
                    items:
                      type: string
                    type: array
                  repository:
                    description: The registry and path that hold the image, such as nvcr.io/nvidia.
                    type: string
                  resources:
                    description: CPU, memory and other resources for the containers, init containers included.
                    properties:
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: The most that a container may use, by resource name.
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: What the scheduler sets aside for a container, by resource name.
                        type: object
                    type: object
                  version:
                    description: The image's tag, or its digest as sha256:HEX.
                    type: string
                type: object
              dcgmExporter:
                description: The DCGM exporter, which serves each GPU's metrics to Prometheus.
                properties:
                  annotations:
                    additionalProperties:
                      type: string
                    description: More annotations for the exporter's DaemonSet and pods.
                    type: object
                  args:
                    description: Arguments for the main container.
                    items:
                      type: string
                    type: array
                  config:
                    description: The metrics to collect, under the key dcgm-metrics.csv.
                    properties:
                      name:
                        description: The name of a ConfigMap in the operator's namespace.
                        type: string
                    type: object
                  enablePodLabels:
                    description: Puts the labels of the pod that uses a GPU on that GPU's metrics.
                    type: boolean
                  enablePodUID:
                    description: Puts the UID of the pod that uses a GPU on that GPU's metrics.
                    type: boolean
                  enabled:
                    description: Whether to run it. Turning it off removes what it had deployed.
                    type: boolean
                  env:
                    description: Environment variables for the container. One that is named here replaces
                      the built-in value.
                    items:
                      properties:
                        name:
                          description: The variable's name.
                          type: string
                        value:
                          description: The variable's value, as literal text.
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                  hostNetwork:
                    description: Puts the pods in the node's own network namespace.
                    type: boolean
                  hostPID:
                    description: Lets the exporter see the node's processes.
                    type: boolean
                  hpcJobMapping:
                    description: Puts the IDs of a batch scheduler's jobs on the metrics.
                    properties:
                      directory:
                        description: The directory on the node where the scheduler lists each GPU's jobs.
                        type: string
                      enabled:
                        description: Reads that directory.
                        type: boolean
                    type: object
                  image:
                    description: The image's name in the repository. With no repository and no version,
                      the whole reference.
                    pattern: '[a-zA-Z0-9\-]+'
                    type: string
                  imagePullPolicy:
                    description: Always, IfNotPresent or Never.
                    type: string
                  imagePullSecrets:
                    description: Secrets in the operator's namespace that let the kubelet pull the image.
                    items:
                      type: string
                    type: array
                  podLabelAllowlistRegex:
                    description: Patterns for the pod labels that enablePodLabels passes on.
                    items:
                      type: string
                    type: array
                  repository:
                    description: The registry and path that hold the image, such as nvcr.io/nvidia.
                    type: string
                  resources:
                    description: CPU, memory and other resources for the containers, init containers included.
                    properties:
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: The most that a container may use, by resource name.
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: What the scheduler sets aside for a container, by resource name.
                        type: object
                    type: object
                  service:
                    description: The Service in front of the exporters.
                    properties:
                      internalTrafficPolicy:
                        description: Cluster, or Local to reach only the exporter on the caller's node.
                        type: string
                      type:
                        description: The Service's type, such as ClusterIP.
                        type: string
                    type: object
                  serviceMonitor:
                    description: A ServiceMonitor, by which the Prometheus operator finds the metrics.
                    properties:
                      additionalLabels:
                        additionalProperties:
                          type: string
                        description: Labels for the ServiceMonitor, such as those your Prometheus selects
                          on.
                        type: object
                      enabled:
                        description: Creates the ServiceMonitor, once the cluster has that kind.
                        type: boolean
                      honorLabels:
                        description: Where a metric and its target have the same label, keeps the metric's.
                        type: boolean
                      interval:
                        description: The time between scrapes, such as 15s.
                        pattern: ^(0|(([0-9]+)y)?(([0-9]+)w)?(([0-9]+)d)?(([0-9]+)h)?(([0-9]+)m)?(([0-9]+)s)?(([0-9]+)ms)?)$
                        type: string
                      relabelings:
                        description: Rules that rewrite the target's labels before a scrape.
                        items:
                          properties:
                            action:
                              default: replace
                              description: What the rule does.
                              enum:
                              - replace
                              - Replace
                              - keep
                              - Keep
                              - drop
                              - Drop
                              - hashmod
                              - HashMod
                              - labelmap
                              - LabelMap
                              - labeldrop
                              - LabelDrop
                              - labelkeep
                              - LabelKeep
                              - lowercase
                              - Lowercase
                              - uppercase
                              - Uppercase
                              - keepequal
                              - KeepEqual
                              - dropequal
                              - DropEqual
                              type: string
                            modulus:
                              description: The divisor of the action hashmod.
                              format: int64
                              minimum: 0
                              type: integer
                            regex:
                              description: The pattern to match the joined source labels with.
                              type: string
                            replacement:
                              description: The new value. It may name groups of the pattern.
                              type: string
                            separator:
                              description: What joins the source labels.
                              type: string
                            sourceLabels:
                              description: The labels that the rule reads.
                              items:
                                type: string
                              type: array
                            targetLabel:
                              description: The label that the rule writes.
                              type: string
                          type: object
                        type: array
                      scrapeTimeout:
                        description: How long one scrape may take.
                        pattern: ^(0|(([0-9]+)y)?(([0-9]+)w)?(([0-9]+)d)?(([0-9]+)h)?(([0-9]+)m)?(([0-9]+)s)?(([0-9]+)ms)?)$
                        type: string
                    type: object
                  version:
                    description: The image's tag, or its digest as sha256:HEX.
                    type: string
                type: object
              devicePlugin:
                description: The device plugin, which offers GPUs to the kubelet as nvidia.com/gpu.
                properties:
                  args:
                    description: Arguments for the main container.
                    items:
                      type: string
                    type: array
                  config:
                    description: Configurations for the plugin, such as time-slicing and MPS, one for
                      each key.
                    properties:
                      default:
                        description: The key for nodes without the label nvidia.com/device-plugin.config.
                        type: string
                      name:
                        description: The name of a ConfigMap in the operator's namespace.
                        type: string
                    type: object
                  enabled:
                    description: Whether to run it. Turning it off removes what it had deployed.
                    type: boolean
                  env:
                    description: Environment variables for the container. One that is named here replaces
                      the built-in value.
                    items:
                      properties:
                        name:
                          description: The variable's name.
                          type: string
                        value:
                          description: The variable's value, as literal text.
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                  hostNetwork:
                    description: Puts the pods in the node's own network namespace.
                    type: boolean
                  image:
                    description: The image's name in the repository. With no repository and no version,
                      the whole reference.
                    pattern: '[a-zA-Z0-9\-]+'
                    type: string
                  imagePullPolicy:
                    description: Always, IfNotPresent or Never.
                    type: string
                  imagePullSecrets:
                    description: Secrets in the operator's namespace that let the kubelet pull the image.
                    items:
                      type: string
                    type: array
                  mps:
                    description: The Multi-Process Service, which shares a GPU among pods.
                    properties:
                      root:
                        default: /run/nvidia/mps
                        description: The directory on the node for its pipes and logs.
                        type: string
                    type: object
                  repository:
                    description: The registry and path that hold the image, such as nvcr.io/nvidia.
                    type: string
                  resources:
                    description: CPU, memory and other resources for the containers, init containers included.
                    properties:
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: The most that a container may use, by resource name.
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: What the scheduler sets aside for a container, by resource name.
                        type: object
                    type: object
                  version:
                    description: The image's tag, or its digest as sha256:HEX.
                    type: string
                type: object
              driver:
                description: The policy's own driver, one for all GPU nodes.
                properties:
                  args:
                    description: Arguments for the main container.
                    items:
                      type: string
                    type: array
                  certConfig:
                    description: Certificates to trust while the driver container fetches packages.
                    properties:
                      name:
                        description: The name of a ConfigMap in the operator's namespace.
                        type: string
                    type: object
                  enabled:
                    description: Installs the driver in a container. Turn it off where the nodes' image
                      has one.
                    type: boolean
                  env:
                    description: Environment variables for the container. One that is named here replaces
                      the built-in value.
                    items:
                      properties:
                        name:
                          description: The variable's name.
                          type: string
                        value:
                          description: The variable's value, as literal text.
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                  hostNetwork:
                    description: Puts the pods in the node's own network namespace.
                    type: boolean
                  image:
                    description: The image's name in the repository. With no repository and no version,
                      the whole reference.
                    pattern: '[a-zA-Z0-9\-]+'
                    type: string
                  imagePullPolicy:
                    description: Always, IfNotPresent or Never.
                    type: string
                  imagePullSecrets:
                    description: Secrets in the operator's namespace that let the kubelet pull the image.
                    items:
                      type: string
                    type: array
                  kernelModuleConfig:
                    description: Parameters for the kernel modules, one file for each module.
                    properties:
                      name:
                        description: The name of a ConfigMap in the operator's namespace.
                        type: string
                    type: object
                  kernelModuleType:
                    default: auto
                    description: Which kernel modules to load. With auto, the driver container chooses
                      by GPU and driver branch.
                    enum:
                    - auto
                    - open
                    - proprietary
                    type: string
                  licensingConfig:
                    description: The licence of a vGPU guest driver.
                    properties:
                      configMapName:
                        description: A ConfigMap with the same files. Prefer secretName.
                        type: string
                      nlsEnabled:
                        description: Also mounts the client token of the NVIDIA License System.
                        type: boolean
                      secretName:
                        description: A Secret that holds gridd.conf and client_configuration_token.tok.
                        type: string
                    type: object
                  livenessProbe:
                    description: Accepted and ignored. The driver has only a startupProbe.
                    properties:
                      failureThreshold:
                        description: How many failures in a row fail the probe.
                        format: int32
                        minimum: 1
                        type: integer
                      initialDelaySeconds:
                        description: Seconds from the container's start to the first attempt.
                        format: int32
                        type: integer
                      periodSeconds:
                        description: Seconds from one attempt to the next.
                        format: int32
                        minimum: 1
                        type: integer
                      successThreshold:
                        description: How many successes in a row end a failure.
                        format: int32
                        minimum: 1
                        type: integer
                      timeoutSeconds:
                        description: Seconds that one attempt may take.
                        format: int32
                        minimum: 1
                        type: integer
                    type: object
                  manager:
                    description: The init container that frees the GPUs and unloads the old kernel modules
                      before new ones are loaded.
                    properties:
                      env:
                        description: Environment variables for the container. One that is named here replaces
                          the built-in value.
                        items:
                          properties:
                            name:
                              description: The variable's name.
                              type: string
                            value:
                              description: The variable's value, as literal text.
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                      image:
                        description: The image's name in the repository. With no repository and no version,
                          the whole reference.
                        pattern: '[a-zA-Z0-9\-]+'
                        type: string
                      imagePullPolicy:
                        description: Always, IfNotPresent or Never.
                        type: string
                      imagePullSecrets:
                        description: Secrets in the operator's namespace that let the kubelet pull the
                          image.
                        items:
                          type: string
                        type: array
                      repository:
                        description: The registry and path that hold the image, such as nvcr.io/nvidia.
                        type: string
                      version:
                        description: The image's tag, or its digest as sha256:HEX.
                        type: string
                    type: object
                  rdma:
                    description: GPUDirect RDMA through the nvidia-peermem module.
                    properties:
                      enabled:
                        description: Loads nvidia-peermem, once the network driver is there.
                        type: boolean
                      useHostMofed:
                        description: The network driver is installed on the host and does not come in
                          a container.
                        type: boolean
                    type: object
                  readinessProbe:
                    description: Accepted and ignored. The driver has only a startupProbe.
                    properties:
                      failureThreshold:
                        description: How many failures in a row fail the probe.
                        format: int32
                        minimum: 1
                        type: integer
                      initialDelaySeconds:
                        description: Seconds from the container's start to the first attempt.
                        format: int32
                        type: integer
                      periodSeconds:
                        description: Seconds from one attempt to the next.
                        format: int32
                        minimum: 1
                        type: integer
                      successThreshold:
                        description: How many successes in a row end a failure.
                        format: int32
                        minimum: 1
                        type: integer
                      timeoutSeconds:
                        description: Seconds that one attempt may take.
                        format: int32
                        minimum: 1
                        type: integer
                    type: object
                  repoConfig:
                    description: Package repositories for the driver container, as in a cluster with no
                      internet.
                    properties:
                      configMapName:
                        description: The ConfigMap that lists them.
                        type: string
                    type: object
                  repository:
                    description: The registry and path that hold the image, such as nvcr.io/nvidia.
                    type: string
                  resources:
                    description: CPU, memory and other resources for the containers, init containers included.
                    properties:
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: The most that a container may use, by resource name.
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: What the scheduler sets aside for a container, by resource name.
                        type: object
                    type: object
                  secretEnv:
                    description: A Secret whose keys become environment variables of the driver's containers.
                    type: string
                  startupProbe:
                    description: Timing of the probe that waits until the driver is loaded.
                    properties:
                      failureThreshold:
                        description: How many failures in a row fail the probe.
                        format: int32
                        minimum: 1
                        type: integer
                      initialDelaySeconds:
                        description: Seconds from the container's start to the first attempt.
                        format: int32
                        type: integer
                      periodSeconds:
                        description: Seconds from one attempt to the next.
                        format: int32
                        minimum: 1
                        type: integer
                      successThreshold:
                        description: How many successes in a row end a failure.
                        format: int32
                        minimum: 1
                        type: integer
                      timeoutSeconds:
                        description: Seconds that one attempt may take.
                        format: int32
                        minimum: 1
                        type: integer
                    type: object
                  upgradePolicy:
                    description: How a changed driver reaches the nodes that run the old one.
                    properties:
                      autoUpgrade:
                        default: false
                        description: Replaces driver pods node by node, under the limits set here.
                        type: boolean
                      drain:
                        description: The third step, which drains the node if the pods that use a GPU
                          could not be removed.
                        properties:
                          deleteEmptyDir:
                            default: false
                            description: Also removes pods with an emptyDir volume, whose data is lost.
                            type: boolean
                          enable:
                            default: false
                            description: Allows the drain.
                            type: boolean
                          force:
                            default: false
                            description: Also removes pods that no controller would make again.
                            type: boolean
                          podSelector:
                            description: A label selector that limits the drain to some pods.
                            type: string
                          timeoutSeconds:
                            default: 300
                            description: Seconds until the step fails. 0 is no limit.
                            minimum: 0
                            type: integer
                        type: object
                      maxParallelUpgrades:
                        default: 1
                        description: How many nodes upgrade at once. 0 is no limit.
                        minimum: 0
                        type: integer
                      maxUnavailable:
                        anyOf:
                        - type: integer
                        - type: string
                        default: 25%
                        description: How many nodes may be out of service, for whatever reason, as a number
                          or a percentage.
                        x-kubernetes-int-or-string: true
                      podDeletion:
                        description: The second step, which removes the pods that use a GPU.
                        properties:
                          deleteEmptyDir:
                            default: false
                            description: Also removes pods with an emptyDir volume, whose data is lost.
                            type: boolean
                          force:
                            default: false
                            description: Also removes pods that no controller would make again.
                            type: boolean
                          timeoutSeconds:
                            default: 300
                            description: Seconds until the step fails. 0 is no limit.
                            minimum: 0
                            type: integer
                        type: object
                      waitForCompletion:
                        description: The first step on a cordoned node, which lets chosen jobs finish.
                        properties:
                          podSelector:
                            description: A label selector for the pods to wait for.
                            type: string
                          timeoutSeconds:
                            default: 0
                            description: Seconds until the upgrade goes on. 0 is no limit.
                            minimum: 0
                            type: integer
                        type: object
                    type: object
                  useNvidiaDriverCRD:
                    description: Leaves the driver to NVIDIADriver resources.
                    type: boolean
                  useOpenKernelModules:
                    description: Accepted and ignored. Use kernelModuleType.
                    type: boolean
                  usePrecompiled:
                    description: Uses an image with modules built for each node's kernel, so nothing is
                      compiled there.
                    type: boolean
                  version:
                    description: The image's tag, or its digest as sha256:HEX.
                    type: string
                  virtualTopology:
                    description: The configuration of nvidia-topologyd, for a vGPU guest.
                    properties:
                      config:
                        description: The ConfigMap that holds it.
                        type: string
                    type: object
                type: object
              gdrcopy:
                description: GDRCopy. A sidecar of the driver loads gdrdrv. Not with a precompiled driver.
                properties:
                  args:
                    description: Arguments for the main container.
                    items:
                      type: string
                    type: array
                  enabled:
                    description: Whether to run it. Turning it off removes what it had deployed.
                    type: boolean
                  env:
                    description: Environment variables for the container. One that is named here replaces
                      the built-in value.
                    items:
                      properties:
                        name:
                          description: The variable's name.
                          type: string
                        value:
                          description: The variable's value, as literal text.
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                  image:
                    description: The image's name in the repository. With no repository and no version,
                      the whole reference.
                    pattern: '[a-zA-Z0-9\-]+'
                    type: string
                  imagePullPolicy:
                    description: Always, IfNotPresent or Never.
                    type: string
                  imagePullSecrets:
                    description: Secrets in the operator's namespace that let the kubelet pull the image.
                    items:
                      type: string
                    type: array
                  repository:
                    description: The registry and path that hold the image, such as nvcr.io/nvidia.
                    type: string
                  version:
                    description: The image's tag, or its digest as sha256:HEX.
                    type: string
                type: object
              gds:
                description: GPUDirect Storage. A sidecar of the driver loads nvidia-fs. Not with a precompiled
                  driver.
                properties:
                  args:
                    description: Arguments for the main container.
                    items:
                      type: string
                    type: array
                  enabled:
                    description: Whether to run it. Turning it off removes what it had deployed.
                    type: boolean
                  env:
                    description: Environment variables for the container. One that is named here replaces
                      the built-in value.
                    items:
                      properties:
                        name:
                          description: The variable's name.
                          type: string
                        value:
                          description: The variable's value, as literal text.
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                  image:
                    description: The image's name in the repository. With no repository and no version,
                      the whole reference.
                    pattern: '[a-zA-Z0-9\-]+'
                    type: string
                  imagePullPolicy:
                    description: Always, IfNotPresent or Never.
                    type: string
                  imagePullSecrets:
                    description: Secrets in the operator's namespace that let the kubelet pull the image.
                    items:
                      type: string
                    type: array
                  repository:
                    description: The registry and path that hold the image, such as nvcr.io/nvidia.
                    type: string
                  version:
                    description: The image's tag, or its digest as sha256:HEX.
                    type: string
                type: object
              gfd:
                description: GPU feature discovery, which labels each node with its GPUs' model, memory
                  and driver.
                properties:
                  args:
                    description: Arguments for the main container.
                    items:
                      type: string
                    type: array
                  enabled:
                    description: Whether to run it. Turning it off removes what it had deployed.
                    type: boolean
                  env:
                    description: Environment variables for the container. One that is named here replaces
                      the built-in value.
                    items:
                      properties:
                        name:
                          description: The variable's name.
                          type: string
                        value:
                          description: The variable's value, as literal text.
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                  hostNetwork:
                    description: Puts the pods in the node's own network namespace.
                    type: boolean
                  image:
                    description: The image's name in the repository. With no repository and no version,
                      the whole reference.
                    pattern: '[a-zA-Z0-9\-]+'
                    type: string
                  imagePullPolicy:
                    description: Always, IfNotPresent or Never.
                    type: string
                  imagePullSecrets:
                    description: Secrets in the operator's namespace that let the kubelet pull the image.
                    items:
                      type: string
                    type: array
                  repository:
                    description: The registry and path that hold the image, such as nvcr.io/nvidia.
                    type: string
                  resources:
                    description: CPU, memory and other resources for the containers, init containers included.
                    properties:
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: The most that a container may use, by resource name.
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: What the scheduler sets aside for a container, by resource name.
                        type: object
                    type: object
                  version:
                    description: The image's tag, or its digest as sha256:HEX.
                    type: string
                type: object
              hostPaths:
                description: Where things are on the nodes.
                properties:
                  driverInstallDir:
                    description: The root of the driver's files, /run/nvidia/driver unless set.
                    type: string
                  kubeletRootDir:
                    default: /var/lib/kubelet
                    description: The kubelet's root directory.
                    type: string
                  rootFS:
                    description: The root of the node's file system, / unless set.
                    type: string
                type: object
              kataManager:
                description: Retired. The section is accepted so that stored policies stay valid, and
                  deploys nothing.
                properties:
                  args:
                    description: Arguments for the main container.
                    items:
                      type: string
                    type: array
                  config:
                    description: What the retired manager installed.
                    properties:
                      artifactsDir:
                        default: /opt/nvidia-gpu-operator/artifacts/runtimeclasses
                        description: A directory on the node.
                        type: string
                      runtimeClasses:
                        description: Kata's runtime classes.
                        items:
                          properties:
                            artifacts:
                              description: The guest's kernel and root image.
                              properties:
                                pullSecret:
                                  description: A Secret for the registry.
                                  type: string
                                url:
                                  description: Their reference in an OCI registry.
                                  type: string
                              required:
                              - url
                              type: object
                            name:
                              description: The RuntimeClass's name.
                              type: string
                            nodeSelector:
                              additionalProperties:
                                type: string
                              description: Labels of the nodes that support it.
                              type: object
                          required:
                          - artifacts
                          - name
                          type: object
                        type: array
                    type: object
                  enabled:
                    description: Whether to run it. Turning it off removes what it had deployed.
                    type: boolean
                  env:
                    description: Environment variables for the container. One that is named here replaces
                      the built-in value.
                    items:
                      properties:
                        name:
                          description: The variable's name.
                          type: string
                        value:
                          description: The variable's value, as literal text.
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                  hostNetwork:
                    description: Puts the pods in the node's own network namespace.
                    type: boolean
                  image:
                    description: The image's name in the repository. With no repository and no version,
                      the whole reference.
                    pattern: '[a-zA-Z0-9\-]+'
                    type: string
                  imagePullPolicy:
                    description: Always, IfNotPresent or Never.
                    type: string
                  imagePullSecrets:
                    description: Secrets in the operator's namespace that let the kubelet pull the image.
                    items:
                      type: string
                    type: array
                  repository:
                    description: The registry and path that hold the image, such as nvcr.io/nvidia.
                    type: string
                  resources:
                    description: CPU, memory and other resources for the containers, init containers included.
                    properties:
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: The most that a container may use, by resource name.
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: What the scheduler sets aside for a container, by resource name.
                        type: object
                    type: object
                  version:
                    description: The image's tag, or its digest as sha256:HEX.
                    type: string
                type: object
              kataSandboxDevicePlugin:
                description: The device plugin that offers GPUs to Kata containers.
                properties:
                  args:
                    description: Arguments for the main container.
                    items:
                      type: string
                    type: array
                  enabled:
                    description: Whether to run it. Turning it off removes what it had deployed.
                    type: boolean
                  env:
                    description: Environment variables for the container. One that is named here replaces
                      the built-in value.
                    items:
                      properties:
                        name:
                          description: The variable's name.
                          type: string
                        value:
                          description: The variable's value, as literal text.
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                  hostNetwork:
                    description: Puts the pods in the node's own network namespace.
                    type: boolean
                  image:
                    description: The image's name in the repository. With no repository and no version,
                      the whole reference.
                    pattern: '[a-zA-Z0-9\-]+'
                    type: string
                  imagePullPolicy:
                    description: Always, IfNotPresent or Never.
                    type: string
                  imagePullSecrets:
                    description: Secrets in the operator's namespace that let the kubelet pull the image.
                    items:
                      type: string
                    type: array
                  repository:
                    description: The registry and path that hold the image, such as nvcr.io/nvidia.
                    type: string
                  resources:
                    description: CPU, memory and other resources for the containers, init containers included.
                    properties:
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: The most that a container may use, by resource name.
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: What the scheduler sets aside for a container, by resource name.
                        type: object
                    type: object
                  version:
                    description: The image's tag, or its digest as sha256:HEX.
                    type: string
                type: object
              mig:
                description: Multi-Instance GPU.
                properties:
                  strategy:
                    description: How slices are offered. single names them all nvidia.com/gpu; mixed has
                      a resource for each size.
                    enum:
                    - none
                    - single
                    - mixed
                    type: string
                type: object
              migManager:
                description: The MIG manager, which slices a node's GPUs as its label nvidia.com/mig.config
                  says.
                properties:
                  args:
                    description: Arguments for the main container.
                    items:
                      type: string
                    type: array
                  config:
                    description: The layouts that the label can name. Unset, the built-in ones.
                    properties:
                      default:
                        default: all-disabled
                        description: The layout of an unlabelled node.
                        enum:
                        - all-disabled
                        - ''
                        type: string
                      name:
                        description: The name of a ConfigMap in the operator's namespace.
                        type: string
                    type: object
                  enabled:
                    description: Whether to run it. Turning it off removes what it had deployed.
                    type: boolean
                  env:
                    description: Environment variables for the container. One that is named here replaces
                      the built-in value.
                    items:
                      properties:
                        name:
                          description: The variable's name.
                          type: string
                        value:
                          description: The variable's value, as literal text.
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                  gpuClientsConfig:
                    description: The host's services to stop while GPUs are sliced anew.
                    properties:
                      name:
                        description: The name of a ConfigMap in the operator's namespace.
                        type: string
                    type: object
                  hostNetwork:
                    description: Puts the pods in the node's own network namespace.
                    type: boolean
                  image:
                    description: The image's name in the repository. With no repository and no version,
                      the whole reference.
                    pattern: '[a-zA-Z0-9\-]+'
                    type: string
                  imagePullPolicy:
                    description: Always, IfNotPresent or Never.
                    type: string
                  imagePullSecrets:
                    description: Secrets in the operator's namespace that let the kubelet pull the image.
                    items:
                      type: string
                    type: array
                  repository:
                    description: The registry and path that hold the image, such as nvcr.io/nvidia.
                    type: string
                  resources:
                    description: CPU, memory and other resources for the containers, init containers included.
                    properties:
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: The most that a container may use, by resource name.
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: What the scheduler sets aside for a container, by resource name.
                        type: object
                    type: object
                  version:
                    description: The image's tag, or its digest as sha256:HEX.
                    type: string
                type: object
              nodeStatusExporter:
                description: Serves the validator's findings on each node as metrics.
                properties:
                  args:
                    description: Arguments for the main container.
                    items:
                      type: string
                    type: array
                  enabled:
                    description: Whether to run it. Turning it off removes what it had deployed.
                    type: boolean
                  env:
                    description: Environment variables for the container. One that is named here replaces
                      the built-in value.
                    items:
                      properties:
                        name:
                          description: The variable's name.
                          type: string
                        value:
                          description: The variable's value, as literal text.
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                  hostNetwork:
                    description: Puts the pods in the node's own network namespace.
                    type: boolean
                  image:
                    description: The image's name in the repository. With no repository and no version,
                      the whole reference.
                    pattern: '[a-zA-Z0-9\-]+'
                    type: string
                  imagePullPolicy:
                    description: Always, IfNotPresent or Never.
                    type: string
                  imagePullSecrets:
                    description: Secrets in the operator's namespace that let the kubelet pull the image.
                    items:
                      type: string
                    type: array
                  repository:
                    description: The registry and path that hold the image, such as nvcr.io/nvidia.
                    type: string
                  resources:
                    description: CPU, memory and other resources for the containers, init containers included.
                    properties:
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: The most that a container may use, by resource name.
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: What the scheduler sets aside for a container, by resource name.
                        type: object
                    type: object
                  version:
                    description: The image's tag, or its digest as sha256:HEX.
                    type: string
                type: object
              operator:
                description: Settings that belong to no single operand.
                properties:
                  annotations:
                    additionalProperties:
                      type: string
                    description: Accepted and ignored. Use daemonsets.annotations.
                    type: object
                  defaultRuntime:
                    description: Accepted and ignored. The runtime is read from the nodes.
                    type: string
                  initContainer:
                    description: Accepted and ignored.
                    properties:
                      image:
                        description: The image's name in the repository. With no repository and no version,
                          the whole reference.
                        pattern: '[a-zA-Z0-9\-]+'
                        type: string
                      imagePullPolicy:
                        description: Always, IfNotPresent or Never.
                        type: string
                      imagePullSecrets:
                        description: Secrets in the operator's namespace that let the kubelet pull the
                          image.
                        items:
                          type: string
                        type: array
                      repository:
                        description: The registry and path that hold the image, such as nvcr.io/nvidia.
                        type: string
                      version:
                        description: The image's tag, or its digest as sha256:HEX.
                        type: string
                    type: object
                  labels:
                    additionalProperties:
                      type: string
                    description: Accepted and ignored. Use daemonsets.labels.
                    type: object
                  metrics:
                    description: The operator's own metrics.
                    properties:
                      serviceMonitor:
                        description: A ServiceMonitor, by which the Prometheus operator finds the metrics.
                        properties:
                          additionalLabels:
                            additionalProperties:
                              type: string
                            description: Labels for the ServiceMonitor, such as those your Prometheus
                              selects on.
                            type: object
                          enabled:
                            description: Creates the ServiceMonitor, once the cluster has that kind.
                            type: boolean
                          honorLabels:
                            description: Where a metric and its target have the same label, keeps the
                              metric's.
                            type: boolean
                          interval:
                            description: The time between scrapes, such as 15s.
                            pattern: ^(0|(([0-9]+)y)?(([0-9]+)w)?(([0-9]+)d)?(([0-9]+)h)?(([0-9]+)m)?(([0-9]+)s)?(([0-9]+)ms)?)$
                            type: string
                          relabelings:
                            description: Rules that rewrite the target's labels before a scrape.
                            items:
                              properties:
                                action:
                                  default: replace
                                  description: What the rule does.
                                  enum:
                                  - replace
                                  - Replace
                                  - keep
                                  - Keep
                                  - drop
                                  - Drop
                                  - hashmod
                                  - HashMod
                                  - labelmap
                                  - LabelMap
                                  - labeldrop
                                  - LabelDrop
                                  - labelkeep
                                  - LabelKeep
                                  - lowercase
                                  - Lowercase
                                  - uppercase
                                  - Uppercase
                                  - keepequal
                                  - KeepEqual
                                  - dropequal
                                  - DropEqual
                                  type: string
                                modulus:
                                  description: The divisor of the action hashmod.
                                  format: int64
                                  minimum: 0
                                  type: integer
                                regex:
                                  description: The pattern to match the joined source labels with.
                                  type: string
                                replacement:
                                  description: The new value. It may name groups of the pattern.
                                  type: string
                                separator:
                                  description: What joins the source labels.
                                  type: string
                                sourceLabels:
                                  description: The labels that the rule reads.
                                  items:
                                    type: string
                                  type: array
                                targetLabel:
                                  description: The label that the rule writes.
                                  type: string
                              type: object
                            type: array
                          scrapeTimeout:
                            description: How long one scrape may take.
                            pattern: ^(0|(([0-9]+)y)?(([0-9]+)w)?(([0-9]+)d)?(([0-9]+)h)?(([0-9]+)m)?(([0-9]+)s)?(([0-9]+)ms)?)$
                            type: string
                        type: object
                    type: object
                  runtimeClass:
                    default: nvidia
                    description: The RuntimeClass of the operands that need a GPU.
                    type: string
                  use_ocp_driver_toolkit:
                    description: On OpenShift, builds the driver with the cluster's Driver Toolkit image.
                    type: boolean
                type: object
              psa:
                description: Pod Security Admission.
                properties:
                  enabled:
                    description: Labels the operator's namespace so that privileged pods are admitted.
                    type: boolean
                type: object
              psp:
                description: PodSecurityPolicy, which Kubernetes no longer has.
                properties:
                  enabled:
                    description: Accepted and ignored.
                    type: boolean
                type: object
              sandboxDevicePlugin:
                description: The device plugin that offers GPUs and vGPUs to KubeVirt.
                properties:
                  args:
                    description: Arguments for the main container.
                    items:
                      type: string
                    type: array
                  enabled:
                    description: Whether to run it. Turning it off removes what it had deployed.
                    type: boolean
                  env:
                    description: Environment variables for the container. One that is named here replaces
                      the built-in value.
                    items:
                      properties:
                        name:
                          description: The variable's name.
                          type: string
                        value:
                          description: The variable's value, as literal text.
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                  hostNetwork:
                    description: Puts the pods in the node's own network namespace.
                    type: boolean
                  image:
                    description: The image's name in the repository. With no repository and no version,
                      the whole reference.
                    pattern: '[a-zA-Z0-9\-]+'
                    type: string
                  imagePullPolicy:
                    description: Always, IfNotPresent or Never.
                    type: string
                  imagePullSecrets:
                    description: Secrets in the operator's namespace that let the kubelet pull the image.
                    items:
                      type: string
                    type: array
                  repository:
                    description: The registry and path that hold the image, such as nvcr.io/nvidia.
                    type: string
                  resources:
                    description: CPU, memory and other resources for the containers, init containers included.
                    properties:
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: The most that a container may use, by resource name.
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: What the scheduler sets aside for a container, by resource name.
                        type: object
                    type: object
                  version:
                    description: The image's tag, or its digest as sha256:HEX.
                    type: string
                type: object
              sandboxWorkloads:
                description: GPUs for virtual machines.
                properties:
                  defaultWorkload:
                    default: container
                    description: The use of a node without that label.
                    enum:
                    - container
                    - vm-passthrough
                    - vm-vgpu
                    type: string
                  enabled:
                    description: Lets the label nvidia.com/gpu.workload.config choose what a node's GPUs
                      are for.
                    type: boolean
                  mode:
                    default: kubevirt
                    description: What runs the virtual machines.
                    enum:
                    - kubevirt
                    - kata
                    type: string
                type: object
              toolkit:
                description: The container toolkit, which sets up the node's container runtime for GPUs.
                properties:
                  args:
                    description: Arguments for the main container.
                    items:
                      type: string
                    type: array
                  enabled:
                    description: Whether to run it. Turning it off removes what it had deployed.
                    type: boolean
                  env:
                    description: Environment variables for the container. One that is named here replaces
                      the built-in value.
                    items:
                      properties:
                        name:
                          description: The variable's name.
                          type: string
                        value:
                          description: The variable's value, as literal text.
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                  hostNetwork:
                    description: Puts the pods in the node's own network namespace.
                    type: boolean
                  image:
                    description: The image's name in the repository. With no repository and no version,
                      the whole reference.
                    pattern: '[a-zA-Z0-9\-]+'
                    type: string
                  imagePullPolicy:
                    description: Always, IfNotPresent or Never.
                    type: string
                  imagePullSecrets:
                    description: Secrets in the operator's namespace that let the kubelet pull the image.
                    items:
                      type: string
                    type: array
                  installDir:
                    default: /usr/local/nvidia
                    description: The directory on the node that it installs into.
                    type: string
                  repository:
                    description: The registry and path that hold the image, such as nvcr.io/nvidia.
                    type: string
                  resources:
                    description: CPU, memory and other resources for the containers, init containers included.
                    properties:
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: The most that a container may use, by resource name.
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: What the scheduler sets aside for a container, by resource name.
                        type: object
                    type: object
                  version:
                    description: The image's tag, or its digest as sha256:HEX.
                    type: string
                type: object
              validator:
                description: The validator, which tests each layer on a node. Other operands wait for
                  it, and use its image to do so.
                properties:
                  args:
                    description: Arguments for the main container.
                    items:
                      type: string
                    type: array
                  cuda:
                    description: The test that runs a CUDA program.
                    properties:
                      env:
                        description: Environment variables for the container. One that is named here replaces
                          the built-in value.
                        items:
                          properties:
                            name:
                              description: The variable's name.
                              type: string
                            value:
                              description: The variable's value, as literal text.
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                    type: object
                  driver:
                    description: The test of the driver.
                    properties:
                      env:
                        description: Environment variables for the container. One that is named here replaces
                          the built-in value.
                        items:
                          properties:
                            name:
                              description: The variable's name.
                              type: string
                            value:
                              description: The variable's value, as literal text.
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                    type: object
                  env:
                    description: Environment variables for the container. One that is named here replaces
                      the built-in value.
                    items:
                      properties:
                        name:
                          description: The variable's name.
                          type: string
                        value:
                          description: The variable's value, as literal text.
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                  hostNetwork:
                    description: Puts the pods in the node's own network namespace.
                    type: boolean
                  image:
                    description: The image's name in the repository. With no repository and no version,
                      the whole reference.
                    pattern: '[a-zA-Z0-9\-]+'
                    type: string
                  imagePullPolicy:
                    description: Always, IfNotPresent or Never.
                    type: string
                  imagePullSecrets:
                    description: Secrets in the operator's namespace that let the kubelet pull the image.
                    items:
                      type: string
                    type: array
                  plugin:
                    description: The test of the device plugin.
                    properties:
                      env:
                        description: Environment variables for the container. One that is named here replaces
                          the built-in value.
                        items:
                          properties:
                            name:
                              description: The variable's name.
                              type: string
                            value:
                              description: The variable's value, as literal text.
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                    type: object
                  repository:
                    description: The registry and path that hold the image, such as nvcr.io/nvidia.
                    type: string
                  resources:
                    description: CPU, memory and other resources for the containers, init containers included.
                    properties:
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: The most that a container may use, by resource name.
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: What the scheduler sets aside for a container, by resource name.
                        type: object
                    type: object
                  toolkit:
                    description: The test of the container toolkit.
                    properties:
                      env:
                        description: Environment variables for the container. One that is named here replaces
                          the built-in value.
                        items:
                          properties:
                            name:
                              description: The variable's name.
                              type: string
                            value:
                              description: The variable's value, as literal text.
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                    type: object
                  version:
                    description: The image's tag, or its digest as sha256:HEX.
                    type: string
                  vfioPCI:
                    description: The test that GPUs are bound to vfio-pci.
                    properties:
                      env:
                        description: Environment variables for the container. One that is named here replaces
                          the built-in value.
                        items:
                          properties:
                            name:
                              description: The variable's name.
                              type: string
                            value:
                              description: The variable's value, as literal text.
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                    type: object
                  vgpuDevices:
                    description: The test that vGPUs exist.
                    properties:
                      env:
                        description: Environment variables for the container. One that is named here replaces
                          the built-in value.
                        items:
                          properties:
                            name:
                              description: The variable's name.
                              type: string
                            value:
                              description: The variable's value, as literal text.
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                    type: object
                  vgpuManager:
                    description: The test of the vGPU host driver.
                    properties:
                      env:
                        description: Environment variables for the container. One that is named here replaces
                          the built-in value.
                        items:
                          properties:
                            name:
                              description: The variable's name.
                              type: string
                            value:
                              description: The variable's value, as literal text.
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                    type: object
                type: object
              vfioManager:
                description: Binds GPUs to vfio-pci on the nodes that pass them through to virtual machines.
                properties:
                  args:
                    description: Arguments for the main container.
                    items:
                      type: string
                    type: array
                  driverManager:
                    description: The init container that frees the GPUs and unloads the old kernel modules
                      before new ones are loaded.
                    properties:
                      env:
                        description: Environment variables for the container. One that is named here replaces
                          the built-in value.
                        items:
                          properties:
                            name:
                              description: The variable's name.
                              type: string
                            value:
                              description: The variable's value, as literal text.
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                      image:
                        description: The image's name in the repository. With no repository and no version,
                          the whole reference.
                        pattern: '[a-zA-Z0-9\-]+'
                        type: string
                      imagePullPolicy:
                        description: Always, IfNotPresent or Never.
                        type: string
                      imagePullSecrets:
                        description: Secrets in the operator's namespace that let the kubelet pull the
                          image.
                        items:
                          type: string
                        type: array
                      repository:
                        description: The registry and path that hold the image, such as nvcr.io/nvidia.
                        type: string
                      version:
                        description: The image's tag, or its digest as sha256:HEX.
                        type: string
                    type: object
                  enabled:
                    description: Whether to run it. Turning it off removes what it had deployed.
                    type: boolean
                  env:
                    description: Environment variables for the container. One that is named here replaces
                      the built-in value.
                    items:
                      properties:
                        name:
                          description: The variable's name.
                          type: string
                        value:
                          description: The variable's value, as literal text.
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                  hostNetwork:
                    description: Puts the pods in the node's own network namespace.
                    type: boolean
                  image:
                    description: The image's name in the repository. With no repository and no version,
                      the whole reference.
                    pattern: '[a-zA-Z0-9\-]+'
                    type: string
                  imagePullPolicy:
                    description: Always, IfNotPresent or Never.
                    type: string
                  imagePullSecrets:
                    description: Secrets in the operator's namespace that let the kubelet pull the image.
                    items:
                      type: string
                    type: array
                  repository:
                    description: The registry and path that hold the image, such as nvcr.io/nvidia.
                    type: string
                  resources:
                    description: CPU, memory and other resources for the containers, init containers included.
                    properties:
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: The most that a container may use, by resource name.
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: What the scheduler sets aside for a container, by resource name.
                        type: object
                    type: object
                  version:
                    description: The image's tag, or its digest as sha256:HEX.
                    type: string
                type: object
              vgpuDeviceManager:
                description: Creates a node's vGPUs as its label nvidia.com/vgpu.config says.
                properties:
                  args:
                    description: Arguments for the main container.
                    items:
                      type: string
                    type: array
                  config:
                    description: The layouts that the label can name. Unset, the built-in ones.
                    properties:
                      default:
                        default: default
                        description: The layout of an unlabelled node.
                        type: string
                      name:
                        description: The name of a ConfigMap in the operator's namespace.
                        type: string
                    type: object
                  enabled:
                    description: Whether to run it. Turning it off removes what it had deployed.
                    type: boolean
                  env:
                    description: Environment variables for the container. One that is named here replaces
                      the built-in value.
                    items:
                      properties:
                        name:
                          description: The variable's name.
                          type: string
                        value:
                          description: The variable's value, as literal text.
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                  hostNetwork:
                    description: Puts the pods in the node's own network namespace.
                    type: boolean
                  image:
                    description: The image's name in the repository. With no repository and no version,
                      the whole reference.
                    pattern: '[a-zA-Z0-9\-]+'
                    type: string
                  imagePullPolicy:
                    description: Always, IfNotPresent or Never.
                    type: string
                  imagePullSecrets:
                    description: Secrets in the operator's namespace that let the kubelet pull the image.
                    items:
                      type: string
                    type: array
                  repository:
                    description: The registry and path that hold the image, such as nvcr.io/nvidia.
                    type: string
                  resources:
                    description: CPU, memory and other resources for the containers, init containers included.
                    properties:
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: The most that a container may use, by resource name.
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: What the scheduler sets aside for a container, by resource name.
                        type: object
                    type: object
                  version:
                    description: The image's tag, or its digest as sha256:HEX.
                    type: string
                type: object
              vgpuManager:
                description: The host's driver on the nodes that offer vGPUs.
                properties:
                  args:
                    description: Arguments for the main container.
                    items:
                      type: string
                    type: array
                  driverManager:
                    description: The init container that frees the GPUs and unloads the old kernel modules
                      before new ones are loaded.
                    properties:
                      env:
                        description: Environment variables for the container. One that is named here replaces
                          the built-in value.
                        items:
                          properties:
                            name:
                              description: The variable's name.
                              type: string
                            value:
                              description: The variable's value, as literal text.
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                      image:
                        description: The image's name in the repository. With no repository and no version,
                          the whole reference.
                        pattern: '[a-zA-Z0-9\-]+'
                        type: string
                      imagePullPolicy:
                        description: Always, IfNotPresent or Never.
                        type: string
                      imagePullSecrets:
                        description: Secrets in the operator's namespace that let the kubelet pull the
                          image.
                        items:
                          type: string
                        type: array
                      repository:
                        description: The registry and path that hold the image, such as nvcr.io/nvidia.
                        type: string
                      version:
                        description: The image's tag, or its digest as sha256:HEX.
                        type: string
                    type: object
                  enabled:
                    description: Whether to run it. Turning it off removes what it had deployed.
                    type: boolean
                  env:
                    description: Environment variables for the container. One that is named here replaces
                      the built-in value.
                    items:
                      properties:
                        name:
                          description: The variable's name.
                          type: string
                        value:
                          description: The variable's value, as literal text.
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                  hostNetwork:
                    description: Puts the pods in the node's own network namespace.
                    type: boolean
                  image:
                    description: The image's name in the repository. With no repository and no version,
                      the whole reference.
                    pattern: '[a-zA-Z0-9\-]+'
                    type: string
                  imagePullPolicy:
                    description: Always, IfNotPresent or Never.
                    type: string
                  imagePullSecrets:
                    description: Secrets in the operator's namespace that let the kubelet pull the image.
                    items:
                      type: string
                    type: array
                  kernelModuleConfig:
                    description: Parameters for the kernel modules, one file for each module.
                    properties:
                      name:
                        description: The name of a ConfigMap in the operator's namespace.
                        type: string
                    type: object
                  repository:
                    description: The registry and path that hold the image, such as nvcr.io/nvidia.
                    type: string
                  resources:
                    description: CPU, memory and other resources for the containers, init containers included.
                    properties:
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: The most that a container may use, by resource name.
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: What the scheduler sets aside for a container, by resource name.
                        type: object
                    type: object
                  version:
                    description: The image's tag, or its digest as sha256:HEX.
                    type: string
                type: object
            required:
            - daemonsets
            - dcgm
            - dcgmExporter
            - devicePlugin
            - driver
            - gfd
            - nodeStatusExporter
            - operator
            - toolkit
            type: object
          status:
            description: What the operator last saw.
            properties:
              conditions:
                description: Ready and Error, each with its cause.
                items:
                  properties:
                    lastTransitionTime:
                      description: When the status last changed.
                      format: date-time
                      type: string
                    message:
                      description: What happened, where, and what would fix it.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: The metadata.generation that this condition speaks of.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: The cause as one word, for programs.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: Whether the condition holds.
                      enum:
                      - 'True'
                      - 'False'
                      - Unknown
                      type: string
                    type:
                      description: The condition's name, such as Ready or Error.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
              namespace:
                description: The namespace in which the operator runs the operands.
                type: string
              state:
                description: The state in a word. The conditions say why.
                enum:
                - ignored
                - ready
                - notReady
                type: string
            required:
            - state
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
