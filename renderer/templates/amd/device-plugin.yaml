# The device plugin, which offers a node's GPUs to the kubelet. main.jq explains `kind: Operand`.
kind: Operand
account: kmm-device-plugin
labels:
  daemonset-name: !jq .owner
waits: {sys: [sys, /sys]}
pod:
  hostNetwork: !jq .section.hostNetwork | select(.)
  tolerations: !jq .section.devicePluginTolerations
  containers:
    - name: device-plugin
      image: !jq >-
        (.section.devicePluginImage | given)
        // "rocm/k8s-device-plugin:\(if .openshift then "rhubi-" else "" end)latest"
      imagePullPolicy: !jq .section.devicePluginImagePullPolicy
      workingDir: /root
      command: [sh, -c, !jq plugin_command]
      env: {DS_NODE_NAME: {field: spec.nodeName}}
  volumes:
    - name: kubelet-device-plugins
      host: !jq (.section.kubeletSocketPath | given) // "/var/lib/kubelet/device-plugins"
      at: /var/lib/kubelet/device-plugins
    - {name: sys, host: /sys}
    - {name: health, host: /var/lib/amd-metrics-exporter, type: DirectoryOrCreate}
