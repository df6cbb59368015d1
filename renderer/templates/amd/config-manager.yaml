# The config manager, which partitions a node's GPUs by the profile in its label dcm.amd.com/gpu-config-profile.
kind: Operand
account: config-manager
labels:
  daemonset-name: !jq .owner
  app.kubernetes.io/name: device-config-manager
waits: {sys: [sys-volume, /host-sys], simulated: true}
pod:
  terminationGracePeriodSeconds: 1
  tolerations:
    - {key: amd-dcm, operator: Equal, value: up, effect: NoExecute}
    - !jq .section.configManagerTolerations[]?
  containers:
    - name: device-config-manager-container
      image: !jq (.section.image | given) // "docker.io/rocm/device-config-manager:v1.5.1"
      imagePullPolicy: !jq .section.imagePullPolicy
      env:
        - !jq from_field("POD_NAME"; "metadata.name"), from_field("POD_NAMESPACE"; "metadata.namespace")
        - !jq from_field("DS_NODE_NAME"; "spec.nodeName")
        - name: KMM_DRIVER_ENABLED
          value: !jq .kmm | tostring
  volumes:
    - {name: dev-volume, host: /dev}
    - {name: sys-volume, host: /sys}
    - {name: health, host: /var/lib/, in: none}
    - {name: libmodules, host: /lib/modules/, at: /lib/modules}
    - {name: etc-systemd, host: /etc/systemd/, at: /etc/systemd}
    - {name: run-systemd, host: /run/systemd}
    - {name: usr-lib-systemd, host: /usr/lib/systemd}
    - {name: var-run-dbus, host: /var/run/dbus}
    - name: config-manager-config-volume
      configMap: !jq (.section.config.name | given) // "default-dcm-config"
      at: /etc/config-manager/
---
# Users edit these profiles, so they are written only once.
$if: !jq (.section.config.name // "") == ""
apiVersion: v1
kind: ConfigMap
metadata:
  name: default-dcm-config
  labels:
    app.kubernetes.io/name: gpu-operator
    app.kubernetes.io/managed-by: gpu-operator
    app.kubernetes.io/component: device-config-manager
  annotations: {rigger/unowned: "true", rigger/create-only: "true"}
data:
  config.json: |
    {
      "gpuClientSystemdServices": {"names": ["amd-metrics-exporter", "gpuagent"]},
      "gpu-config-profiles": {
        "default": {"profiles": [{"computePartition": "SPX", "memoryPartition": "NPS1"}]},
        "cpx_nps1_all": {"profiles": [{"computePartition": "CPX", "memoryPartition": "NPS1"}]},
        "cpx_nps4_all": {"profiles": [{"computePartition": "CPX", "memoryPartition": "NPS4"}]},
        "dpx_nps2_all": {"profiles": [{"computePartition": "DPX", "memoryPartition": "NPS2"}]},
        "qpx_nps1_all": {"profiles": [{"computePartition": "QPX", "memoryPartition": "NPS1"}]},
        "heterogeneous_example": {"profiles": [
          {"computePartition": "CPX", "memoryPartition": "NPS1", "numGPUsAssigned": 2},
          {"computePartition": "SPX", "memoryPartition": "NPS1"}
        ]}
      }
    }
