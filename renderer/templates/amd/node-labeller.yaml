# The node labeller, which describes a node's GPUs in its labels.
kind: Operand
account: node-labeller
labels:
  daemonset-name: !jq .owner
waits:
  sys: [sys-volume, /host-sys]
  also: [etc-volume, /host-etc]
  $merge: !jq blacklisting
pod:
  tolerations: !jq .section.nodeLabellerTolerations
  containers:
    - name: node-labeller-container
      image: !jq labeller_image
      imagePullPolicy: !jq .section.nodeLabellerImagePullPolicy
      workingDir: /root
      command: [sh]
      args: [-c, !jq labeller_command]
      env: {DS_NODE_NAME: {field: spec.nodeName}}
  volumes:
    - {name: dev-volume, host: /dev}
    - {name: sys-volume, host: /sys}
    - {name: etc-volume, host: /etc, in: none}
