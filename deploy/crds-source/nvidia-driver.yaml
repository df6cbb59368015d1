# NVIDIADriver. generate.py explains the notation.
kinds:
  NVIDIADriver:
    api: nvidia.com/v1alpha1
    shortNames: [nvd, nvdriver, nvdrivers]
    columns:
      - [Status, string, .status.state]
      - [Default, boolean, .spec.default]
      - [Age, string, .metadata.creationTimestamp]
    schema:
      doc: One NVIDIA driver for a set of GPU nodes. A node belongs to at most one NVIDIADriver.
      fields:
        spec: driver-spec
        status:
          is: nvidia-status
          fields:
            state!: {is: state, enum: [ignored, ready, notReady, disabled]}

blocks:
  driver-spec:
    doc: The driver, and the nodes that get it.
    with: [driver-pod]
    validations:
      - rule: "has(self.default) && self.default ? !has(self.nodeSelector) || size(self.nodeSelector) == 0 : true"
        message: default NVIDIADriver must not use nodeSelector
    fields:
      default!: {is: bool, default: false, doc: Takes the GPU nodes that no other NVIDIADriver selects.}
      nodeSelector: map string -- Labels that a node must have. Two drivers that select one node are both refused.
      nodeAffinity: node-affinity -- Accepted and ignored. Use nodeSelector.
      driverType!:
        is: string
        doc: gpu for bare metal and passthrough, vgpu in a vGPU guest, vgpu-host-manager on its host. Set only once.
        default: gpu
        enum: [gpu, vgpu, vgpu-host-manager]
        validations:
          - rule: self == oldSelf
            message: driverType is an immutable field. Please create a new NvidiaDriver resource instead when you want
              to change this setting.
      usePrecompiled:
        is: bool
        doc: Uses an image with modules built for each node's kernel, so nothing is compiled there. Set only once.
        validations:
          - rule: self == oldSelf
            message: usePrecompiled is an immutable field. Please create a new NvidiaDriver resource instead when you
              want to change this setting.
      image!: {is: string, default: nvcr.io/nvidia/driver, doc: The name of the driver's image in the repository.}
      version: string -- The driver's version, or its branch if precompiled. The tag adds the system. Or a digest.
      annotations: map string -- More annotations for the driver's DaemonSets and pods.
      labels: map string -- More labels for the driver's DaemonSets and pods.
      podSecurityContext: pod-security-context
      priorityClassName: string -- The pods' PriorityClass, system-node-critical unless set.
      tolerations: tolerations
      gds: gds
      gdrcopy: gdrcopy
      licensingConfig:
        is: licensing
        fields:
          name: string -- A ConfigMap with the same files. Prefer secretName.
      repoConfig: config-map -- Package repositories for the driver container, as in a cluster with no internet.
      virtualTopologyConfig: config-map -- The configuration of nvidia-topologyd, for a vGPU guest.
      upgradePolicy:
        is: upgrade-policy
        fields:
          autoUpgrade: {is: auto-upgrade, default: true}
