# The DRA driver, which offers a node's GPUs to ResourceClaims.
kind: Operand
account: dra-driver
labels:
  daemonset-name: !jq .name
waits: {sys: [sys, /sys], anyType: true}
pod:
  tolerations: !jq .section.tolerations
  containers:
    - name: plugin
      image: !jq (.section.image | given) // "rocm/k8s-gpu-dra-driver:latest"
      imagePullPolicy: !jq .section.imagePullPolicy
      command: [gpu-kubeletplugin]
      args:
        - !jq .section.cmdLineArguments // {} | to_entries | map("-\(.key)=\(.value)") | sort[]
      env:
        - {name: CDI_ROOT, value: /var/run/cdi}
        - {name: KUBELET_REGISTRAR_DIRECTORY_PATH, value: /var/lib/kubelet/plugins_registry}
        - {name: KUBELET_PLUGINS_DIRECTORY_PATH, value: /var/lib/kubelet/plugins}
        - !jq from_field("NODE_NAME"; "spec.nodeName"), from_field("NAMESPACE"; "metadata.namespace")
  volumes:
    - {name: plugins-registry, host: /var/lib/kubelet/plugins_registry, type: ""}
    - {name: plugins, host: /var/lib/kubelet/plugins, type: ""}
    - {name: cdi, host: /var/run/cdi, type: ""}
    - {name: dev, host: /dev, type: ""}
    - {name: sys, host: /sys, type: ""}
---
# Elsewhere the chart makes this.
$if: !jq .openshift
kind: DeviceClass
metadata:
  name: gpu.amd.com
  labels: {app.kubernetes.io/component: amd-gpu, app.kubernetes.io/part-of: amd-gpu}
  annotations: {rigger/unowned: "true", rigger/create-only: "true"}
spec:
  selectors:
    - cel: {expression: "device.driver == 'gpu.amd.com'"}
