# Generated from deploy/crds-source by `make crds`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: deviceconfigs.amd.com
spec:
  group: amd.com
  names:
    kind: DeviceConfig
    listKind: DeviceConfigList
    plural: deviceconfigs
    shortNames:
    - gpue
    singular: deviceconfig
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Sets up AMD's GPUs on a group of nodes.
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
            description: What the nodes should run.
            properties:
              commonConfig:
                description: Settings that all operands share.
                properties:
                  imageRegistrySecrets:
                    description: Secrets for pulling any of the images.
                    items:
                      properties:
                        name:
                          default: ''
                          description: Its name in the resource's namespace.
                          type: string
                      type: object
                      x-kubernetes-map-type: atomic
                    type: array
                  initContainerImage:
                    description: The image, with a shell, in which pods wait for the driver.
                    type: string
                  utilsContainer:
                    description: The image of the pods that reboot a node or bind its GPUs to vfio-pci.
                    properties:
                      image:
                        description: The image, with its registry and tag.
                        pattern: ^([a-z0-9]+(?:[._-][a-z0-9]+)*(:[0-9]+)?)(/[a-z0-9]+(?:[._-][a-z0-9]+)*)*(?::[a-z0-9._-]+)?(?:@[a-zA-Z0-9]+:[a-f0-9]+)?$
                        type: string
                      imagePullPolicy:
                        description: When the kubelet pulls the image.
                        enum:
                        - Always
                        - IfNotPresent
                        - Never
                        type: string
                      imageRegistrySecret:
                        description: A Secret for pulling the image.
                        properties:
                          name:
                            default: ''
                            description: Its name in the resource's namespace.
                            type: string
                        type: object
                        x-kubernetes-map-type: atomic
                    type: object
                type: object
              configManager:
                description: The config manager, which partitions GPUs by the node label dcm.amd.com/gpu-config-profile.
                properties:
                  config:
                    description: A ConfigMap of profiles, in place of default-dcm-config.
                    properties:
                      name:
                        default: ''
                        description: Its name in the resource's namespace.
                        type: string
                    type: object
                    x-kubernetes-map-type: atomic
                  configManagerTolerations:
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
                  enable:
                    description: Runs it.
                    type: boolean
                  image:
                    description: The image, with its registry and tag.
                    pattern: ^([a-z0-9]+(?:[._-][a-z0-9]+)*(:[0-9]+)?)(/[a-z0-9]+(?:[._-][a-z0-9]+)*)*(?::[a-z0-9._-]+)?(?:@[a-zA-Z0-9]+:[a-f0-9]+)?$
                    type: string
                  imagePullPolicy:
                    description: When the kubelet pulls the image.
                    enum:
                    - Always
                    - IfNotPresent
                    - Never
                    type: string
                  imageRegistrySecret:
                    description: A Secret for pulling the image.
                    properties:
                      name:
                        default: ''
                        description: Its name in the resource's namespace.
                        type: string
                    type: object
                    x-kubernetes-map-type: atomic
                  selector:
                    additionalProperties:
                      type: string
                    description: The labels of its nodes, in place of spec.selector.
                    type: object
                  upgradePolicy:
                    description: How the DaemonSet replaces its pods.
                    properties:
                      maxUnavailable:
                        default: 1
                        description: How many pods a rolling update replaces at once.
                        format: int32
                        type: integer
                      upgradeStrategy:
                        description: OnDelete replaces a pod only once you delete it.
                        enum:
                        - RollingUpdate
                        - OnDelete
                        type: string
                    type: object
                type: object
              devicePlugin:
                description: The device plugin and the node labeller. Absent, neither runs.
                properties:
                  devicePluginArguments:
                    additionalProperties:
                      type: string
                    description: resource_naming_strategy (single or mixed) and driver_type.
                    type: object
                  devicePluginImage:
                    description: The image, with its registry and tag.
                    pattern: ^([a-z0-9]+(?:[._-][a-z0-9]+)*(:[0-9]+)?)(/[a-z0-9]+(?:[._-][a-z0-9]+)*)*(?::[a-z0-9._-]+)?(?:@[a-zA-Z0-9]+:[a-f0-9]+)?$
                    type: string
                  devicePluginImagePullPolicy:
                    description: When the kubelet pulls the image.
                    enum:
                    - Always
                    - IfNotPresent
                    - Never
                    type: string
                  devicePluginTolerations:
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
                  enableDevicePlugin:
                    default: true
                    description: Runs the device plugin.
                    type: boolean
                  enableNodeLabeller:
                    default: true
                    description: Runs the node labeller.
                    type: boolean
                  hostNetwork:
                    description: Runs the plugin on the host's network.
                    type: boolean
                  imageRegistrySecret:
                    description: A Secret for pulling both images.
                    properties:
                      name:
                        default: ''
                        description: Its name in the resource's namespace.
                        type: string
                    type: object
                    x-kubernetes-map-type: atomic
                  kubeletSocketPath:
                    default: /var/lib/kubelet/device-plugins
                    description: The kubelet's folder for plugins' sockets.
                    pattern: ^(/[^/\0]+)*(/)?$
                    type: string
                  nodeLabellerArguments:
                    description: More labels to write, such as compute-memory-partition.
                    items:
                      type: string
                    type: array
                  nodeLabellerImage:
                    description: The image, with its registry and tag.
                    pattern: ^([a-z0-9]+(?:[._-][a-z0-9]+)*(:[0-9]+)?)(/[a-z0-9]+(?:[._-][a-z0-9]+)*)*(?::[a-z0-9._-]+)?(?:@[a-zA-Z0-9]+:[a-f0-9]+)?$
                    type: string
                  nodeLabellerImagePullPolicy:
                    description: When the kubelet pulls the image.
                    enum:
                    - Always
                    - IfNotPresent
                    - Never
                    type: string
                  nodeLabellerTolerations:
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
                  upgradePolicy:
                    description: How the DaemonSet replaces its pods.
                    properties:
                      maxUnavailable:
                        default: 1
                        description: How many pods a rolling update replaces at once.
                        format: int32
                        type: integer
                      upgradeStrategy:
                        description: OnDelete replaces a pod only once you delete it.
                        enum:
                        - RollingUpdate
                        - OnDelete
                        type: string
                    type: object
                type: object
              draDriver:
                description: The DRA driver, in place of the device plugin.
                properties:
                  cmdLineArguments:
                    additionalProperties:
                      type: string
                    description: Its flags, by name.
                    type: object
                  enable:
                    default: false
                    description: Runs it.
                    type: boolean
                  image:
                    description: The image, with its registry and tag.
                    pattern: ^([a-z0-9]+(?:[._-][a-z0-9]+)*(:[0-9]+)?)(/[a-z0-9]+(?:[._-][a-z0-9]+)*)*(?::[a-z0-9._-]+)?(?:@[a-zA-Z0-9]+:[a-f0-9]+)?$
                    type: string
                  imagePullPolicy:
                    description: When the kubelet pulls the image.
                    enum:
                    - Always
                    - IfNotPresent
                    - Never
                    type: string
                  imageRegistrySecret:
                    description: A Secret for pulling the image.
                    properties:
                      name:
                        default: ''
                        description: Its name in the resource's namespace.
                        type: string
                    type: object
                    x-kubernetes-map-type: atomic
                  selector:
                    additionalProperties:
                      type: string
                    description: The labels of its nodes, in place of spec.selector.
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
                  upgradePolicy:
                    description: How the DaemonSet replaces its pods.
                    properties:
                      maxUnavailable:
                        default: 1
                        description: How many pods a rolling update replaces at once.
                        format: int32
                        type: integer
                      upgradeStrategy:
                        description: OnDelete replaces a pod only once you delete it.
                        enum:
                        - RollingUpdate
                        - OnDelete
                        type: string
                    type: object
                type: object
              driver:
                description: The kernel driver, which Kernel Module Management (KMM) builds and loads.
                  Absent, the kernel's own is used.
                properties:
                  amdgpuInstallerRepoURL:
                    description: A mirror of AMD's package repository.
                    type: string
                  blacklist:
                    description: Has the node labeller keep the kernel's own driver from loading, from
                      the next boot on.
                    type: boolean
                  driverType:
                    default: container
                    description: Whether the GPUs serve containers, or virtual machines by virtual or
                      physical functions.
                    enum:
                    - container
                    - vf-passthrough
                    - pf-passthrough
                    type: string
                  enable:
                    default: true
                    description: Installs the driver. Turning it off unloads nothing.
                    type: boolean
                  image:
                    description: The repository, with no tag, in which KMM looks for built drivers and
                      to which it pushes them.
                    pattern: ^([a-z0-9]+(?:[._-][a-z0-9]+)*(:[0-9]+)?)(/[$a-zA-Z0-9_]+(?:[._-][$a-zA-Z0-9_]+)*)*(?::[a-z0-9._-]+)?(?:@[a-zA-Z0-9]+:[a-f0-9]+)?$
                    type: string
                  imageBuild:
                    description: Where a build gets its inputs.
                    properties:
                      baseImageRegistry:
                        default: docker.io
                        description: The registry of the base images.
                        type: string
                      baseImageRegistryTLS:
                        description: How to reach that registry.
                        properties:
                          insecure:
                            description: Allows plain HTTP.
                            type: boolean
                          insecureSkipTLSVerify:
                            description: Accepts any certificate.
                            type: boolean
                        type: object
                      gpgKeyURL:
                        description: The key that signs the packages.
                        type: string
                      packageRepoURL:
                        description: A whole apt source, or a yum base URL, in place of the one that the
                          version gives.
                        type: string
                      sourceImageRepo:
                        description: The repository of the images for useSourceImage.
                        type: string
                    type: object
                  imageRegistrySecret:
                    description: A Secret for pulling and pushing built drivers.
                    properties:
                      name:
                        default: ''
                        description: Its name in the resource's namespace.
                        type: string
                    type: object
                    x-kubernetes-map-type: atomic
                  imageRegistryTLS:
                    description: How to reach the registry of built drivers.
                    properties:
                      insecure:
                        description: Allows plain HTTP.
                        type: boolean
                      insecureSkipTLSVerify:
                        description: Accepts any certificate.
                        type: boolean
                    type: object
                  imageSign:
                    description: Signs the modules for Secure Boot, if both Secrets are given.
                    properties:
                      certSecret:
                        description: The Secret with the certificate.
                        properties:
                          name:
                            default: ''
                            description: Its name in the resource's namespace.
                            type: string
                        type: object
                        x-kubernetes-map-type: atomic
                      keySecret:
                        description: The Secret with the private key.
                        properties:
                          name:
                            default: ''
                            description: Its name in the resource's namespace.
                            type: string
                        type: object
                        x-kubernetes-map-type: atomic
                    type: object
                  kernelModuleConfig:
                    description: How modprobe is run.
                    properties:
                      loadArgs:
                        description: Its arguments for loading, in place of KMM's.
                        items:
                          type: string
                        type: array
                      parameters:
                        description: The module's parameters, each as NAME=VALUE.
                        items:
                          type: string
                        type: array
                      unloadArgs:
                        description: Its arguments for unloading, in place of KMM's.
                        items:
                          type: string
                        type: array
                    type: object
                  tolerations:
                    description: Node taints under which KMM still loads, and keeps, the driver.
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
                  upgradePolicy:
                    description: Moves the nodes to a new version, a few at a time. Absent, you move each
                      node's version label yourself.
                    properties:
                      enable:
                        description: False turns upgrades off.
                        type: boolean
                      maxParallelUpgrades:
                        default: 1
                        description: How many nodes upgrade at once. 0 is no limit.
                        minimum: 0
                        type: integer
                      maxUnavailableNodes:
                        anyOf:
                        - type: integer
                        - type: string
                        default: 25%
                        description: How many nodes may be out of service at once.
                        x-kubernetes-int-or-string: true
                      nodeDrainPolicy:
                        description: Evicts a node's GPU pods, within their disruption budgets.
                        properties:
                          force:
                            default: false
                            description: Also removes GPU pods that no controller would make again.
                            type: boolean
                          gracePeriodSeconds:
                            default: -1
                            description: The time that a pod gets to end. Below zero is the pod's own.
                            type: integer
                          ignoreDaemonSets:
                            default: true
                            description: Has no effect. A DaemonSet's GPU pod always keeps the driver
                              in place.
                            type: boolean
                          ignoreNamespaces:
                            description: Pods here are never evicted. A GPU pod among them keeps the driver
                              in place.
                            items:
                              type: string
                            type: array
                          timeoutSeconds:
                            default: 300
                            description: The node fails if its GPU pods take longer. 0 is no limit.
                            minimum: 0
                            type: integer
                        type: object
                      podDeletionPolicy:
                        description: Without nodeDrainPolicy, deletes them whatever their disruption budgets
                          say.
                        properties:
                          force:
                            default: false
                            description: Also removes GPU pods that no controller would make again.
                            type: boolean
                          gracePeriodSeconds:
                            default: -1
                            description: The time that a pod gets to end. Below zero is the pod's own.
                            type: integer
                          timeoutSeconds:
                            default: 300
                            description: The node fails if its GPU pods take longer. 0 is no limit.
                            minimum: 0
                            type: integer
                        type: object
                      rebootRequired:
                        default: true
                        description: Reboots each node once it has the new driver.
                        type: boolean
                    type: object
                  useSourceImage:
                    description: On OpenShift, builds from an image of the sources and not from packages.
                    type: boolean
                  version:
                    description: The driver's version. Absent, it is the default of the nodes' operating
                      system.
                    type: string
                  vfioConfig:
                    description: Which devices are bound to vfio-pci for passthrough.
                    properties:
                      deviceIDs:
                        description: Their PCI device IDs, such as 74a1.
                        items:
                          type: string
                        type: array
                    type: object
                type: object
              metricsExporter:
                description: The exporter of the GPUs' metrics and health.
                properties:
                  config:
                    description: A ConfigMap that chooses the metrics.
                    properties:
                      name:
                        description: Its name in the resource's namespace.
                        type: string
                    type: object
                  enable:
                    description: Runs it.
                    type: boolean
                  hostNetwork:
                    description: Runs it on the host's network.
                    type: boolean
                  image:
                    description: The image, with its registry and tag.
                    pattern: ^([a-z0-9]+(?:[._-][a-z0-9]+)*(:[0-9]+)?)(/[a-z0-9]+(?:[._-][a-z0-9]+)*)*(?::[a-z0-9._-]+)?(?:@[a-zA-Z0-9]+:[a-f0-9]+)?$
                    type: string
                  imagePullPolicy:
                    description: When the kubelet pulls the image.
                    enum:
                    - Always
                    - IfNotPresent
                    - Never
                    type: string
                  imageRegistrySecret:
                    description: A Secret for pulling the image.
                    properties:
                      name:
                        default: ''
                        description: Its name in the resource's namespace.
                        type: string
                    type: object
                    x-kubernetes-map-type: atomic
                  nodePort:
                    description: The port on each node for serviceType NodePort.
                    format: int32
                    maximum: 32767
                    minimum: 30000
                    type: integer
                  podAnnotations:
                    additionalProperties:
                      type: string
                    description: Annotations for its pods.
                    type: object
                  podResourceAPISocketPath:
                    default: /var/lib/kubelet/pod-resources
                    description: The kubelet's folder for its pod resources API.
                    pattern: ^(/[^/\0]+)*(/)?$
                    type: string
                  port:
                    default: 5000
                    description: The port of the pods and the Service.
                    format: int32
                    type: integer
                  prometheus:
                    description: Objects for the Prometheus operator.
                    properties:
                      serviceMonitor:
                        description: A ServiceMonitor, by which the Prometheus operator finds the metrics.
                        properties:
                          attachMetadata:
                            description: What Prometheus adds to each target.
                            properties:
                              node:
                                description: Adds the node's metadata.
                                type: boolean
                            type: object
                          authorization:
                            description: The Authorization header for the proxy.
                            properties:
                              credentials:
                                description: The Secret with the credentials.
                                properties:
                                  key:
                                    description: The key that has the value.
                                    type: string
                                  name:
                                    default: ''
                                    description: Its name in the resource's namespace.
                                    type: string
                                  optional:
                                    description: Lets the object or the key be missing.
                                    type: boolean
                                required:
                                - key
                                type: object
                                x-kubernetes-map-type: atomic
                              type:
                                description: The scheme, by default Bearer.
                                type: string
                            type: object
                          bearerTokenFile:
                            description: A file in Prometheus' pod with a token for the proxy.
                            type: string
                          enable:
                            description: Creates it.
                            type: boolean
                          honorLabels:
                            default: true
                            description: Where a metric and its target have the same label, keeps the
                              metric's.
                            type: boolean
                          honorTimestamps:
                            description: Keeps the exporter's timestamps.
                            type: boolean
                          interval:
                            description: The time between scrapes, such as 30s.
                            pattern: ^([0-9]+)(ms|s|m|h)$
                            type: string
                          labels:
                            additionalProperties:
                              type: string
                            description: Labels for the ServiceMonitor, such as those your Prometheus
                              selects on.
                            type: object
                          metricRelabelings:
                            description: Rules that rewrite each sample's labels.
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
                                    pattern: ^[a-zA-Z_][a-zA-Z0-9_]*$
                                    type: string
                                  type: array
                                targetLabel:
                                  description: The label that the rule writes.
                                  type: string
                              type: object
                            type: array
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
                                    pattern: ^[a-zA-Z_][a-zA-Z0-9_]*$
                                    type: string
                                  type: array
                                targetLabel:
                                  description: The label that the rule writes.
                                  type: string
                              type: object
                            type: array
                          tlsConfig:
                            description: How Prometheus connects to the proxy.
                            properties:
                              ca:
                                description: The authority that signed the proxy's certificate.
                                properties:
                                  configMap:
                                    description: A ConfigMap that has it.
                                    properties:
                                      key:
                                        description: The key that has the value.
                                        type: string
                                      name:
                                        default: ''
                                        description: Its name in the resource's namespace.
                                        type: string
                                      optional:
                                        description: Lets the object or the key be missing.
                                        type: boolean
                                    required:
                                    - key
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  secret:
                                    description: A Secret that has it.
                                    properties:
                                      key:
                                        description: The key that has the value.
                                        type: string
                                      name:
                                        default: ''
                                        description: Its name in the resource's namespace.
                                        type: string
                                      optional:
                                        description: Lets the object or the key be missing.
                                        type: boolean
                                    required:
                                    - key
                                    type: object
                                    x-kubernetes-map-type: atomic
                                type: object
                              caFile:
                                description: The same as a file in Prometheus' pod.
                                type: string
                              cert:
                                description: Prometheus' own certificate.
                                properties:
                                  configMap:
                                    description: A ConfigMap that has it.
                                    properties:
                                      key:
                                        description: The key that has the value.
                                        type: string
                                      name:
                                        default: ''
                                        description: Its name in the resource's namespace.
                                        type: string
                                      optional:
                                        description: Lets the object or the key be missing.
                                        type: boolean
                                    required:
                                    - key
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  secret:
                                    description: A Secret that has it.
                                    properties:
                                      key:
                                        description: The key that has the value.
                                        type: string
                                      name:
                                        default: ''
                                        description: Its name in the resource's namespace.
                                        type: string
                                      optional:
                                        description: Lets the object or the key be missing.
                                        type: boolean
                                    required:
                                    - key
                                    type: object
                                    x-kubernetes-map-type: atomic
                                type: object
                              certFile:
                                description: The same as a file in Prometheus' pod.
                                type: string
                              insecureSkipVerify:
                                description: Accepts any certificate.
                                type: boolean
                              keyFile:
                                description: Prometheus' private key, as a file in its pod.
                                type: string
                              keySecret:
                                description: Prometheus' private key, in a Secret.
                                properties:
                                  key:
                                    description: The key that has the value.
                                    type: string
                                  name:
                                    default: ''
                                    description: Its name in the resource's namespace.
                                    type: string
                                  optional:
                                    description: Lets the object or the key be missing.
                                    type: boolean
                                required:
                                - key
                                type: object
                                x-kubernetes-map-type: atomic
                              maxVersion:
                                description: The newest version of TLS to use.
                                enum:
                                - TLS10
                                - TLS11
                                - TLS12
                                - TLS13
                                type: string
                              minVersion:
                                description: The oldest version of TLS to use.
                                enum:
                                - TLS10
                                - TLS11
                                - TLS12
                                - TLS13
                                type: string
                              serverName:
                                description: The name to expect in the proxy's certificate.
                                type: string
                            type: object
                        type: object
                    type: object
                  rbacConfig:
                    description: A proxy that lets only authorised clients read the metrics.
                    properties:
                      clientCAConfigMap:
                        description: A ConfigMap whose ca.crt signs the clients' certificates.
                        properties:
                          name:
                            default: ''
                            description: Its name in the resource's namespace.
                            type: string
                        type: object
                        x-kubernetes-map-type: atomic
                      disableHttps:
                        description: Serves plain HTTP.
                        type: boolean
                      enable:
                        description: Runs the proxy.
                        type: boolean
                      image:
                        description: The image, with its registry and tag.
                        pattern: ^([a-z0-9]+(?:[._-][a-z0-9]+)*(:[0-9]+)?)(/[a-z0-9]+(?:[._-][a-z0-9]+)*)*(?::[a-z0-9._-]+)?(?:@[a-zA-Z0-9]+:[a-f0-9]+)?$
                        type: string
                      secret:
                        description: A TLS Secret with the proxy's certificate.
                        properties:
                          name:
                            default: ''
                            description: Its name in the resource's namespace.
                            type: string
                        type: object
                        x-kubernetes-map-type: atomic
                      staticAuthorization:
                        description: Admits one client with no review by the API server.
                        properties:
                          clientName:
                            description: The common name in its certificate.
                            type: string
                          enable:
                            description: Admits it.
                            type: boolean
                        type: object
                    type: object
                  resource:
                    default:
                      limits:
                        cpu: '2'
                        memory: 4G
                      requests:
                        cpu: 500m
                        memory: 512M
                    description: CPU and memory for the exporter's container.
                    properties:
                      claims:
                        description: ResourceClaims that it uses.
                        items:
                          properties:
                            name:
                              description: The name of one of the pod's resourceClaims.
                              type: string
                            request:
                              description: One request of that claim.
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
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
                  selector:
                    additionalProperties:
                      type: string
                    description: The labels of its nodes, in place of spec.selector.
                    type: object
                  serviceAnnotations:
                    additionalProperties:
                      type: string
                    description: Annotations for its Service.
                    type: object
                  serviceType:
                    default: ClusterIP
                    description: The type of its Service.
                    enum:
                    - ClusterIP
                    - NodePort
                    type: string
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
                  upgradePolicy:
                    description: How the DaemonSet replaces its pods.
                    properties:
                      maxUnavailable:
                        default: 1
                        description: How many pods a rolling update replaces at once.
                        format: int32
                        type: integer
                      upgradeStrategy:
                        description: OnDelete replaces a pod only once you delete it.
                        enum:
                        - RollingUpdate
                        - OnDelete
                        type: string
                    type: object
                type: object
              remediationWorkflow:
                description: rigger runs no Argo workflow, and repairs nodes under a MaintenancePolicy.
                  Only nodeRemediationTaints has an effect.
                properties:
                  autoStartWorkflow:
                    default: true
                    description: Has no effect.
                    type: boolean
                  config:
                    description: A ConfigMap of mappings. It must exist, and is not read.
                    properties:
                      name:
                        default: ''
                        description: Its name in the resource's namespace.
                        type: string
                    type: object
                    x-kubernetes-map-type: atomic
                  configMapImage:
                    description: Has no effect.
                    pattern: ^([a-z0-9]+(?:[._-][a-z0-9]+)*(:[0-9]+)?)(/[a-z0-9]+(?:[._-][a-z0-9]+)*)*(?::[a-z0-9._-]+)?(?:@[a-zA-Z0-9]+:[a-f0-9]+)?$
                    type: string
                  enable:
                    description: Makes the Ready condition show the MaintenancePolicy to use.
                    type: boolean
                  maxParallelWorkflows:
                    default: 0
                    description: Has no effect.
                    format: int32
                    minimum: 0
                    type: integer
                  nodeDrainPolicy:
                    description: Has no effect.
                    properties:
                      force:
                        default: false
                        description: Also removes GPU pods that no controller would make again.
                        type: boolean
                      gracePeriodSeconds:
                        default: -1
                        description: The time that a pod gets to end. Below zero is the pod's own.
                        type: integer
                      ignoreDaemonSets:
                        default: true
                        description: Has no effect. A DaemonSet's GPU pod always keeps the driver in place.
                        type: boolean
                      ignoreNamespaces:
                        description: Pods here are never evicted. A GPU pod among them keeps the driver
                          in place.
                        items:
                          type: string
                        type: array
                      timeoutSeconds:
                        default: 300
                        description: The node fails if its GPU pods take longer. 0 is no limit.
                        minimum: 0
                        type: integer
                    type: object
                  nodeRemediationLabels:
                    additionalProperties:
                      type: string
                    description: Has no effect.
                    type: object
                  nodeRemediationTaints:
                    description: Taints that the driver and the exporter tolerate, in place of amd-gpu-unhealthy.
                    items:
                      properties:
                        effect:
                          description: NoSchedule, PreferNoSchedule or NoExecute.
                          type: string
                        key:
                          description: The taint's key.
                          type: string
                        timeAdded:
                          description: When the taint was added.
                          format: date-time
                          type: string
                        value:
                          description: The taint's value.
                          type: string
                      required:
                      - effect
                      - key
                      type: object
                    type: array
                  rebootTimeout:
                    default: 15m
                    description: Has no effect.
                    pattern: ^([0-9]+(\.[0-9]+)?(s|m|h))+$
                    type: string
                  testerImage:
                    description: Has no effect.
                    pattern: ^([a-z0-9]+(?:[._-][a-z0-9]+)*(:[0-9]+)?)(/[a-z0-9]+(?:[._-][a-z0-9]+)*)*(?::[a-z0-9._-]+)?(?:@[a-zA-Z0-9]+:[a-f0-9]+)?$
                    type: string
                  ttlForFailedWorkflows:
                    default: 24h
                    description: Has no effect.
                    pattern: "^([0-9]+(\\.[0-9]+)?(ns|us|\xB5s|ms|s|m|h))+$"
                    type: string
                type: object
              selector:
                additionalProperties:
                  type: string
                description: The labels of its nodes. No node may be selected by two DeviceConfigs.
                type: object
              testRunner:
                description: The test runner, which tests an unhealthy GPU. It runs only with the exporter.
                properties:
                  config:
                    description: A ConfigMap that chooses the tests.
                    properties:
                      name:
                        default: ''
                        description: Its name in the resource's namespace.
                        type: string
                    type: object
                    x-kubernetes-map-type: atomic
                  enable:
                    description: Runs it.
                    type: boolean
                  image:
                    description: The image, with its registry and tag.
                    pattern: ^([a-z0-9]+(?:[._-][a-z0-9]+)*(:[0-9]+)?)(/[a-z0-9]+(?:[._-][a-z0-9]+)*)*(?::[a-z0-9._-]+)?(?:@[a-zA-Z0-9]+:[a-f0-9]+)?$
                    type: string
                  imagePullPolicy:
                    description: When the kubelet pulls the image.
                    enum:
                    - Always
                    - IfNotPresent
                    - Never
                    type: string
                  imageRegistrySecret:
                    description: A Secret for pulling the image.
                    properties:
                      name:
                        default: ''
                        description: Its name in the resource's namespace.
                        type: string
                    type: object
                    x-kubernetes-map-type: atomic
                  logsLocation:
                    description: Where its logs go.
                    properties:
                      hostPath:
                        default: /var/log/amd-test-runner
                        description: The folder on the node.
                        type: string
                      logsExportSecrets:
                        description: Secrets for the buckets to which logs are exported.
                        items:
                          properties:
                            name:
                              default: ''
                              description: Its name in the resource's namespace.
                              type: string
                          type: object
                          x-kubernetes-map-type: atomic
                        type: array
                      mountPath:
                        default: /var/log/amd-test-runner
                        description: The folder in the container.
                        type: string
                    type: object
                  selector:
                    additionalProperties:
                      type: string
                    description: The labels of its nodes, in place of spec.selector.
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
                  upgradePolicy:
                    description: How the DaemonSet replaces its pods.
                    properties:
                      maxUnavailable:
                        default: 1
                        description: How many pods a rolling update replaces at once.
                        format: int32
                        type: integer
                      upgradeStrategy:
                        description: OnDelete replaces a pod only once you delete it.
                        enum:
                        - RollingUpdate
                        - OnDelete
                        type: string
                    type: object
                type: object
            type: object
          status:
            description: What the nodes run.
            properties:
              conditions:
                description: Ready says that the objects are written, and Error why they are not.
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
              configManager:
                description: Never set.
                properties:
                  availableNumber:
                    description: Nodes on which it runs.
                    format: int32
                    type: integer
                  desiredNumber:
                    description: Nodes on which it should run.
                    format: int32
                    type: integer
                  nodesMatchingSelectorNumber:
                    description: For the driver, the nodes that are selected. Otherwise as availableNumber.
                    format: int32
                    type: integer
                type: object
              devicePlugin:
                description: The device plugin's pods.
                properties:
                  availableNumber:
                    description: Nodes on which it runs.
                    format: int32
                    type: integer
                  desiredNumber:
                    description: Nodes on which it should run.
                    format: int32
                    type: integer
                  nodesMatchingSelectorNumber:
                    description: For the driver, the nodes that are selected. Otherwise as availableNumber.
                    format: int32
                    type: integer
                type: object
              driver:
                description: The driver, as KMM counts it.
                properties:
                  availableNumber:
                    description: Nodes on which it runs.
                    format: int32
                    type: integer
                  desiredNumber:
                    description: Nodes on which it should run.
                    format: int32
                    type: integer
                  nodesMatchingSelectorNumber:
                    description: For the driver, the nodes that are selected. Otherwise as availableNumber.
                    format: int32
                    type: integer
                type: object
              metricsExporter:
                description: The exporter's pods.
                properties:
                  availableNumber:
                    description: Nodes on which it runs.
                    format: int32
                    type: integer
                  desiredNumber:
                    description: Nodes on which it should run.
                    format: int32
                    type: integer
                  nodesMatchingSelectorNumber:
                    description: For the driver, the nodes that are selected. Otherwise as availableNumber.
                    format: int32
                    type: integer
                type: object
              nodeModuleStatus:
                additionalProperties:
                  properties:
                    bootId:
                      description: The node's boot ID at its last reboot for an upgrade.
                      type: string
                    containerImage:
                      description: The image from which KMM loaded the driver.
                      type: string
                    kernelVersion:
                      description: The kernel for which it was built.
                      type: string
                    lastTransitionTime:
                      description: When KMM loaded it.
                      type: string
                    status:
                      description: How far the node's installation or upgrade is.
                      type: string
                    upgradeStartTime:
                      description: When its last upgrade began.
                      type: string
                  type: object
                description: An entry for each of its nodes.
                type: object
              observedGeneration:
                description: The last generation that was written whole.
                format: int64
                type: integer
              remediationWorkflow:
                description: Never set.
                properties:
                  availableNumber:
                    description: Nodes on which it runs.
                    format: int32
                    type: integer
                  desiredNumber:
                    description: Nodes on which it should run.
                    format: int32
                    type: integer
                  nodesMatchingSelectorNumber:
                    description: For the driver, the nodes that are selected. Otherwise as availableNumber.
                    format: int32
                    type: integer
                type: object
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
