# The plugin finds accelerators under /sys and offers them to the kubelet.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: &name !jq >-
    "borealis-plugin-\(.name)"
spec:
  selector: {matchLabels: {app: *name}}
  template:
    metadata: {labels: {app: *name}}
    spec:
      nodeSelector: !jq .nodeSelector
      containers:
        - name: plugin
          image: !jq .image
          workingDir: /root
          command: [./device-plugin]
          args:
            - --verbose
            - !jq >-
              "--naming=\(.naming)"
          securityContext: {privileged: true}
          volumeMounts:
            - {name: sockets, mountPath: /var/lib/kubelet/device-plugins}
            - {name: sys, mountPath: /sys}
      volumes:
        - {name: sockets, hostPath: {path: /var/lib/kubelet/device-plugins}}
        - {name: sys, hostPath: {path: /sys}}
