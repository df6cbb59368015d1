# A sample of what `rigger snapshot` writes, for a fleet of two nodes and one job. Do not apply it.
apiVersion: fleet.rigger/v1alpha1
inventory:
  claim: {}
  deviceClass: {}
  inventory:
    DeviceClass:
      listed: true
      resource: deviceclasses
    Node:
      listed: true
      resource: nodes
    Pod:
      listed: true
      resource: pods
    ResourceClaim:
      listed: true
      resource: resourceclaims
    ResourceSlice:
      listed: true
      resource: resourceslices
  slice: {}
kind: Snapshot
nodes:
  groups:
    - members:
        a100-1: {}
        a100-2: {}
      shared: {}
  shared:
    annotations:
      nvidia.com/gpu-driver-upgrade-enabled: "true"
      rigger/system: ubuntu/22.04/22/6.8.0-45-generic/
    devices:
      nvidia.com/gpu:
        allocatable: 8
        capacity: 8
    labels:
      feature.node.kubernetes.io/kernel-version.full: "6.8.0-45-generic"
      feature.node.kubernetes.io/pci-10de.present: "true"
      feature.node.kubernetes.io/system-os_release.ID: ubuntu
      feature.node.kubernetes.io/system-os_release.VERSION_ID: "22.04"
      feature.node.kubernetes.io/system-os_release.VERSION_ID.major: "22"
      kubernetes.io/arch: amd64
      kubernetes.io/os: linux
      nvidia.com/gpu-driver-upgrade-state: upgrade-done
      nvidia.com/gpu-operator.driver.owner: default
      nvidia.com/gpu.count: "8"
      nvidia.com/gpu.deploy.client: "true"
      nvidia.com/gpu.deploy.container-toolkit: "true"
      nvidia.com/gpu.deploy.dcgm: "true"
      nvidia.com/gpu.deploy.dcgm-exporter: "true"
      nvidia.com/gpu.deploy.device-plugin: "true"
      nvidia.com/gpu.deploy.driver: "true"
      nvidia.com/gpu.deploy.gpu-feature-discovery: "true"
      nvidia.com/gpu.deploy.node-status-exporter: "true"
      nvidia.com/gpu.deploy.operator-validator: "true"
      nvidia.com/gpu.present: "true"
      nvidia.com/gpu.product: NVIDIA-A100-SXM4-80GB
      pool: a100
      rigger/driver: default
      rigger/driver-pool: gpu_ubuntu22.04
    runtime: containerd
objects:
  ClusterPolicy/cluster-policy:
    apiVersion: nvidia.com/v1
    kind: ClusterPolicy
    metadata:
      annotations:
        meta.helm.sh/release-name: gpu-operator
        meta.helm.sh/release-namespace: gpu-operator
        rigger/accepted: "{\"driver\":false,\"drivers\":true,\"hostRoot\":\"/\",\"kata\":false,\"migDisabled\":true,\"precompiled\":false,\"sandbox\":false,\"toolkit\":true,\"vgpuManager\":false,\"workload\":\"container\"}"
      creationTimestamp: "2026-12-29T16:36:48Z"
      labels:
        app.kubernetes.io/component: gpu-operator
        app.kubernetes.io/instance: gpu-operator
        app.kubernetes.io/managed-by: Helm
        app.kubernetes.io/name: rigger
      name: cluster-policy
      uid: d1038ab0-776b-497d-abbf-94b6bc22b75b
    spec:
      ccManager:
        defaultMode: "on"
        enabled: true
        image: k8s-cc-manager
        imagePullPolicy: IfNotPresent
        repository: nvcr.io/nvidia/cloud-native
        version: v0.4.3
      cdi:
        default: false
        enabled: true
        nriPluginEnabled: false
      daemonsets:
        labels:
          app.kubernetes.io/managed-by: gpu-operator
          helm.sh/chart: gpu-operator-v26.7.0
        priorityClassName: system-node-critical
        rollingUpdate:
          maxUnavailable: "1"
        tolerations:
          - effect: NoSchedule
            key: nvidia.com/gpu
            operator: Exists
        updateStrategy: RollingUpdate
      dcgm:
        enabled: false
        image: dcgm
        imagePullPolicy: IfNotPresent
        repository: nvcr.io/nvidia/cloud-native
        version: "4.6.0-1-ubuntu24.04"
      dcgmExporter:
        enabled: true
        image: dcgm-exporter
        imagePullPolicy: IfNotPresent
        repository: nvcr.io/nvidia/k8s
        service:
          internalTrafficPolicy: Cluster
        serviceMonitor:
          additionalLabels: {}
          enabled: true
          honorLabels: false
          interval: "15s"
          relabelings: []
          scrapeTimeout: "10s"
        version: "4.6.0-4.8.3-distroless"
      devicePlugin:
        enabled: true
        image: k8s-device-plugin
        imagePullPolicy: IfNotPresent
        repository: nvcr.io/nvidia
        version: v0.20.0
      driver:
        enabled: true
        kernelModuleType: auto
        upgradePolicy:
          autoUpgrade: true
          drain:
            deleteEmptyDir: false
            enable: false
            force: false
            timeoutSeconds: 300
          maxParallelUpgrades: 1
          maxUnavailable: "25%"
          podDeletion:
            deleteEmptyDir: false
            force: false
            timeoutSeconds: 300
          waitForCompletion:
            timeoutSeconds: 0
        useNvidiaDriverCRD: true
      gdrcopy:
        enabled: false
        image: gdrdrv
        imagePullPolicy: IfNotPresent
        repository: nvcr.io/nvidia/cloud-native
        version: v2.6
      gds:
        enabled: false
        image: nvidia-fs
        imagePullPolicy: IfNotPresent
        repository: nvcr.io/nvidia/cloud-native
        version: "2.29.4"
      gfd:
        enabled: true
        image: k8s-device-plugin
        imagePullPolicy: IfNotPresent
        repository: nvcr.io/nvidia
        version: v0.20.0
      hostPaths:
        driverInstallDir: /run/nvidia/driver
        kubeletRootDir: /var/lib/kubelet
        rootFS: /
      kataManager:
        enabled: false
        imagePullPolicy: IfNotPresent
      kataSandboxDevicePlugin:
        enabled: true
        image: nvidia-sandbox-device-plugin
        imagePullPolicy: IfNotPresent
        repository: nvcr.io/nvidia/cloud-native
        version: v0.0.5
      mig:
        strategy: single
      migManager:
        config:
          default: all-disabled
        enabled: true
        gpuClientsConfig:
          name: ""
        image: k8s-mig-manager
        imagePullPolicy: IfNotPresent
        repository: nvcr.io/nvidia/cloud-native
        version: v0.15.0
      nodeStatusExporter:
        enabled: false
        image: gpu-operator
        imagePullPolicy: IfNotPresent
        repository: nvcr.io/nvidia
        version: v26.7.0
      operator:
        runtimeClass: nvidia
      psa:
        enabled: false
      sandboxDevicePlugin:
        enabled: true
        image: kubevirt-gpu-device-plugin
        imagePullPolicy: IfNotPresent
        repository: nvcr.io/nvidia
        version: v1.6.0
      sandboxWorkloads:
        defaultWorkload: container
        enabled: false
        mode: kubevirt
      toolkit:
        enabled: true
        image: container-toolkit
        imagePullPolicy: IfNotPresent
        installDir: /usr/local/nvidia
        repository: nvcr.io/nvidia/k8s
        version: v1.20.0
      validator:
        image: gpu-operator
        imagePullPolicy: IfNotPresent
        plugin:
          env: []
        repository: nvcr.io/nvidia
        version: v26.7.0
      vfioManager:
        driverManager:
          image: k8s-driver-manager
          imagePullPolicy: IfNotPresent
          repository: nvcr.io/nvidia/cloud-native
          version: v0.12.0
        enabled: true
        image: k8s-driver-manager
        imagePullPolicy: IfNotPresent
        repository: nvcr.io/nvidia/cloud-native
        version: v0.12.0
      vgpuDeviceManager:
        config:
          default: default
          name: ""
        enabled: true
        image: vgpu-device-manager
        imagePullPolicy: IfNotPresent
        repository: nvcr.io/nvidia/cloud-native
        version: v0.5.0
      vgpuManager:
        driverManager:
          image: k8s-driver-manager
          imagePullPolicy: IfNotPresent
          repository: nvcr.io/nvidia/cloud-native
          version: v0.12.0
        enabled: false
        image: vgpu-manager
        imagePullPolicy: IfNotPresent
        kernelModuleConfig:
          name: ""
  NVIDIADriver/default:
    apiVersion: nvidia.com/v1alpha1
    kind: NVIDIADriver
    metadata:
      annotations:
        meta.helm.sh/release-name: gpu-operator
        meta.helm.sh/release-namespace: gpu-operator
        rigger/accepted: "{\"default\":true,\"form\":\"gpu\",\"selector\":{\"nvidia.com/gpu.present\":\"true\"}}"
      creationTimestamp: "2026-12-29T16:36:48Z"
      finalizers:
        - rigger/drivers
      labels:
        app.kubernetes.io/component: gpu-operator
        app.kubernetes.io/instance: gpu-operator
        app.kubernetes.io/managed-by: Helm
        app.kubernetes.io/name: rigger
      name: default
      uid: "29edc238-b167-485e-b18a-d811c246ab77"
    spec:
      default: true
      driverType: gpu
      gdrcopy:
        enabled: false
        image: gdrdrv
        imagePullPolicy: IfNotPresent
        repository: nvcr.io/nvidia/cloud-native
        version: v2.6
      image: driver
      kernelModuleType: auto
      manager:
        env: []
        image: k8s-driver-manager
        imagePullPolicy: IfNotPresent
        repository: nvcr.io/nvidia/cloud-native
        version: v0.12.0
      rdma:
        enabled: false
        useHostMofed: false
      repository: nvcr.io/nvidia
      startupProbe:
        failureThreshold: 120
        initialDelaySeconds: 60
        periodSeconds: 10
        timeoutSeconds: 60
      tolerations:
        - effect: NoSchedule
          key: nvidia.com/gpu
          operator: Exists
      upgradePolicy:
        autoUpgrade: true
        drain:
          deleteEmptyDir: false
          enable: false
          force: false
          timeoutSeconds: 300
        maxParallelUpgrades: 1
        maxUnavailable: "25%"
        podDeletion:
          deleteEmptyDir: false
          force: false
          timeoutSeconds: 300
        waitForCompletion:
          timeoutSeconds: 0
      usePrecompiled: false
      version: "595.91.07"
  Namespace/gpu-operator:
    apiVersion: v1
    kind: Namespace
    metadata:
      labels:
        kubernetes.io/metadata.name: gpu-operator
      name: gpu-operator
operator:
  env:
    DRIVER_MANAGER_IMAGE: "nvcr.io/nvidia/cloud-native/k8s-driver-manager:v0.12.0"
    OPERATOR_NAMESPACE: gpu-operator
    VALIDATOR_IMAGE: "nvcr.io/nvidia/gpu-operator:v26.7.0"
  families:
    - nvidia
  options:
    discovery-grace:
      - "300s"
  release:
    helm: true
    name: gpu-operator
    rendered: true
pods:
  groups:
    - members:
        default/train-0: {}
      shared: {}
  shared:
    labels:
      app: train
    node: a100-2
    owner:
      kind: Run
      name: r
    phase: Running
    requests:
      nvidia.com/gpu: 1
    resources:
      - nvidia.com/gpu
whole: true
