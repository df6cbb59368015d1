# A driver, the device plugin, the node labeller and metrics for every node with one of AMD's GPUs.
apiVersion: amd.com/v1alpha1
kind: DeviceConfig
metadata: {name: instinct, namespace: kube-amd-gpu}
spec:
  selector: {feature.node.kubernetes.io/amd-gpu: "true"}
  driver: # Leave this section out to use the kernel's own driver, which needs no KMM.
    version: 30.20.1
    image: registry.example.com/amdgpu # KMM pushes what it builds here.
    blacklist: true
    upgradePolicy: {maxParallelUpgrades: 1, nodeDrainPolicy: {timeoutSeconds: 600}}
  devicePlugin: {}
  metricsExporter: {enable: true}
