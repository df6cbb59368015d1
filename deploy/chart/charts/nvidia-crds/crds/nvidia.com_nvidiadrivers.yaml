# Generated from deploy/crds-source by `make crds`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: nvidiadrivers.nvidia.com
spec:
  group: nvidia.com
  names:
    kind: NVIDIADriver
    listKind: NVIDIADriverList
    plural: nvidiadrivers
    shortNames:
    - nvd
    - nvdriver
    - nvdrivers
    singular: nvidiadriver
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.state
      name: Status
      type: string
    - jsonPath: .spec.default
      name: Default
      type: boolean
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: One NVIDIA driver for a set of GPU nodes. A node belongs to at most one NVIDIADriver.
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
            description: The driver, and the nodes that get it.
            properties:
              annotations:
                additionalProperties:
                  type: string
                description: More annotations for the driver's DaemonSets and pods.
                type: object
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
              default:
                default: false
                description: Takes the GPU nodes that no other NVIDIADriver selects.
                type: boolean
              driverType:
                default: gpu
                description: gpu for bare metal and passthrough, vgpu in a vGPU guest, vgpu-host-manager
                  on its host. Set only once.
                enum:
                - gpu
                - vgpu
                - vgpu-host-manager
                type: string
                x-kubernetes-validations:
                - message: driverType is an immutable field. Please create a new NvidiaDriver resource
                    instead when you want to change this setting.
                  rule: self == oldSelf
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
              hostNetwork:
                description: Puts the pods in the node's own network namespace.
                type: boolean
              image:
                default: nvcr.io/nvidia/driver
                description: The name of the driver's image in the repository.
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
                description: Which kernel modules to load. With auto, the driver container chooses by
                  GPU and driver branch.
                enum:
                - auto
                - open
                - proprietary
                type: string
              labels:
                additionalProperties:
                  type: string
                description: More labels for the driver's DaemonSets and pods.
                type: object
              licensingConfig:
                description: The licence of a vGPU guest driver.
                properties:
                  name:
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
              nodeAffinity:
                description: Accepted and ignored. Use nodeSelector.
                properties:
                  preferredDuringSchedulingIgnoredDuringExecution:
                    description: Nodes that the scheduler favours.
                    items:
                      properties:
                        preference:
                          description: Tests that a node must all pass.
                          properties:
                            matchExpressions:
                              description: Tests of the node's labels.
                              items:
                                properties:
                                  key:
                                    description: The label or field to test.
                                    type: string
                                  operator:
                                    description: In, NotIn, Exists, DoesNotExist, Gt or Lt.
                                    type: string
                                  values:
                                    description: What the operator compares with.
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            matchFields:
                              description: Tests of the node's fields.
                              items:
                                properties:
                                  key:
                                    description: The label or field to test.
                                    type: string
                                  operator:
                                    description: In, NotIn, Exists, DoesNotExist, Gt or Lt.
                                    type: string
                                  values:
                                    description: What the operator compares with.
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                          x-kubernetes-map-type: atomic
                        weight:
                          description: How much a match counts, from 1 to 100.
                          format: int32
                          type: integer
                      required:
                      - preference
                      - weight
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  requiredDuringSchedulingIgnoredDuringExecution:
                    description: Nodes on which a pod may be placed at all.
                    properties:
                      nodeSelectorTerms:
                        description: A node must match one of these.
                        items:
                          description: Tests that a node must all pass.
                          properties:
                            matchExpressions:
                              description: Tests of the node's labels.
                              items:
                                properties:
                                  key:
                                    description: The label or field to test.
                                    type: string
                                  operator:
                                    description: In, NotIn, Exists, DoesNotExist, Gt or Lt.
                                    type: string
                                  values:
                                    description: What the operator compares with.
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            matchFields:
                              description: Tests of the node's fields.
                              items:
                                properties:
                                  key:
                                    description: The label or field to test.
                                    type: string
                                  operator:
                                    description: In, NotIn, Exists, DoesNotExist, Gt or Lt.
                                    type: string
                                  values:
                                    description: What the operator compares with.
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                          type: object
                          x-kubernetes-map-type: atomic
                        type: array
                        x-kubernetes-list-type: atomic
                    required:
                    - nodeSelectorTerms
                    type: object
                    x-kubernetes-map-type: atomic
                type: object
              nodeSelector:
                additionalProperties:
                  type: string
                description: Labels that a node must have. Two drivers that select one node are both refused.
                type: object
              podSecurityContext:
                description: The pods' securityContext. `kubectl explain pod.spec.securityContext` has
                  the details.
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
                    description: A group that comes to own the pod's volumes, and that each process joins.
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
                description: The pods' PriorityClass, system-node-critical unless set.
                type: string
              rdma:
                description: GPUDirect RDMA through the nvidia-peermem module.
                properties:
                  enabled:
                    description: Loads nvidia-peermem, once the network driver is there.
                    type: boolean
                  useHostMofed:
                    description: The network driver is installed on the host and does not come in a container.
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
                description: Package repositories for the driver container, as in a cluster with no internet.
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
              tolerations:
                description: Node taints that do not keep the pods away.
                items:
                  properties:
                    effect:
                      description: NoSchedule, PreferNoSchedule or NoExecute. Empty stands for all three.
                      type: string
                    key:
                      description: The taint's key. Empty, with the operator Exists, stands for every
                        taint.
                      type: string
                    operator:
                      description: Equal (the default) compares the taint's value; Exists takes any value.
                      type: string
                    tolerationSeconds:
                      description: How long a pod stays after a NoExecute taint appears. Unset, it stays
                        for good.
                      format: int64
                      type: integer
                    value:
                      description: The value that the operator Equal looks for.
                      type: string
                  type: object
                type: array
              upgradePolicy:
                description: How a changed driver reaches the nodes that run the old one.
                properties:
                  autoUpgrade:
                    default: true
                    description: Replaces driver pods node by node, under the limits set here.
                    type: boolean
                  drain:
                    description: The third step, which drains the node if the pods that use a GPU could
                      not be removed.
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
              useOpenKernelModules:
                description: Accepted and ignored. Use kernelModuleType.
                type: boolean
              usePrecompiled:
                description: Uses an image with modules built for each node's kernel, so nothing is compiled
                  there. Set only once.
                type: boolean
                x-kubernetes-validations:
                - message: usePrecompiled is an immutable field. Please create a new NvidiaDriver resource
                    instead when you want to change this setting.
                  rule: self == oldSelf
              version:
                description: The driver's version, or its branch if precompiled. The tag adds the system.
                  Or a digest.
                type: string
              virtualTopologyConfig:
                description: The configuration of nvidia-topologyd, for a vGPU guest.
                properties:
                  name:
                    description: The name of a ConfigMap in the operator's namespace.
                    type: string
                type: object
            required:
            - default
            - driverType
            - image
            type: object
            x-kubernetes-validations:
            - message: default NVIDIADriver must not use nodeSelector
              rule: 'has(self.default) && self.default ? !has(self.nodeSelector) || size(self.nodeSelector)
                == 0 : true'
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
                - disabled
                type: string
            required:
            - state
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
