# A pod that binds one node's GPUs to vfio-pci, or unbinds them, and then ends.
apiVersion: v1
kind: Pod
metadata:
  name: !jq .name
  labels:
    gpu.operator.amd.com/worker-action: !jq .action
  annotations:
    rigger/create-only: "true"
    rigger/worker: !jq .digest
spec:
  nodeName: !jq .node
  restartPolicy: OnFailure
  tolerations: !jq .tolerations
  imagePullSecrets: !jq .pullSecrets
  initContainers:
    - $if: !jq .type == "vf-passthrough" and .action == "loadVFIO"
      name: pci-device-detector
      command: [sh, -c, !jq worker_script("await-devices")]
      <<: &container
        image: !jq (.image | given) // "docker.io/rocm/gpu-operator-utils:latest"
        imagePullPolicy: !jq .imagePullPolicy
        securityContext: {privileged: true, runAsUser: 0}
        volumeMounts:
          - {name: lib, mountPath: /lib/modules}
          - {name: sys, mountPath: /sys}
          - {name: dev, mountPath: /dev}
  containers:
    - name: worker
      command:
        - /bin/bash
        - -c
        - !jq worker_script(if .action == "loadVFIO" then "bind" else "unbind" end)
      <<: *container
  volumes:
    - {name: sys, hostPath: {path: /sys, type: Directory}}
    - {name: lib, hostPath: {path: /lib/modules, type: Directory}}
    - {name: dev, hostPath: {path: /dev, type: Directory}}
