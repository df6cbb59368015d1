# rigger's own GPU device plugin in place of Intel's, with the cards' health from xpumd.
apiVersion: deviceplugin.intel.com/v1
kind: GpuDevicePlugin
metadata:
  name: arc
spec:
  image: registry.example/rigger-gpu-plugin:0.2.0
  nodeSelector:
    intel.feature.node.kubernetes.io/gpu: "true"
  sharedDevNum: 4
  preferredAllocationPolicy: packed
---
# A GpuDevicePlugin has no field for health, so an overlay adds the flag and the socket. Leave it out without xpumd.
apiVersion: v1
kind: ConfigMap
metadata:
  name: gpu-health
  namespace: gpu-operator  # The namespace of the plugin's DaemonSet.
  labels: {rigger/overlay: "true"}
data:
  select: |
    kind: DaemonSet
    owner: GpuDevicePlugin/arc
  jq: |
    .spec.template.spec |= (
      .volumes += [{name: "xpumd", hostPath: {path: "/run/xpumd", type: "DirectoryOrCreate"}}]
      | .containers[0].volumeMounts += [{name: "xpumd", mountPath: "/run/xpumd", readOnly: true}]
      | .containers[0].args += ["-xpumd-endpoint", "/run/xpumd/intelxpuinfo.sock"])
