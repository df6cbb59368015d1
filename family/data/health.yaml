# The signals of every family that has `data.health`. They follow the family's own, and the first rule that matches
# counts, so a family can replace any of them. docs/reference/health.md has the format.

# rigger finds these by itself.
- {condition: DevicesUnhealthy, action: Restart, for: 5m}
# When a device plugin has gone, the kubelet keeps its capacity for five minutes. This must outlast that.
- {condition: NoDevicesAllocatable, action: Restart, for: 10m}
- {condition: DevicesMissing, action: Restart, for: 10m}
- {condition: FewerDevicesThanLikeNodes, action: Reboot, for: 30m}
# A pod counts as ready for a moment at each start, and the kubelet starts it again after five minutes at most.
- {condition: OperandCrashing, action: Restart, for: 3m}

# EKS's node monitoring agent, whose conditions are bad when they are False.
- condition: [KernelReady, ContainerRuntimeReady, NetworkingReady, StorageReady]
  status: "False"
  action: Reboot
  for: 30m

# node-problem-detector's stock conditions.
- {condition: [KernelDeadlock, XfsShutdown, ReadonlyFilesystem], action: Reboot, for: 10m}
- {condition: CperHardwareErrorFatal, action: Hold, for: 10m}
# It restarts these services by itself, and gets the time to try.
- {condition: [KubeletUnhealthy, ContainerRuntimeUnhealthy], action: Reboot, for: 30m}
# Running jobs outlive these, so none is worth an eviction.
- condition:
    - DiskBadBlock
    - CorruptDockerOverlay2
    - FrequentKubeletRestart
    - FrequentContainerdRestart
    - FrequentDockerRestart
    - FrequentUnregisterNetDevice
    - NTPProblem
  action: Note
