# The test runner, which tests a GPU that the exporter calls unhealthy.
kind: Operand
account: test-runner
labels:
  daemonset-name: !jq .owner
  app.kubernetes.io/name: test-runner
waits: {sys: [sys-volume, /host-sys], simulated: true}
pod:
  terminationGracePeriodSeconds: 1
  tolerations: !jq .section.tolerations
  containers:
    - name: test-runner-container
      image: !jq (.section.image | given) // "docker.io/rocm/test-runner:v1.5.1"
      imagePullPolicy: !jq .section.imagePullPolicy
      env:
        - !jq from_field("POD_NAME"; "metadata.name"), from_field("POD_NAMESPACE"; "metadata.namespace")
        - !jq from_field("POD_UID"; "metadata.uid"), from_field("NODE_NAME"; "spec.nodeName")
        - name: LOG_MOUNT_DIR
          value: &logs !jq (.section.logsLocation.mountPath | given) // "/var/log/amd-test-runner"
        - {name: TEST_TRIGGER, value: AUTO_UNHEALTHY_GPU_WATCH}
  volumes:
    - {name: dev-volume, host: /dev}
    - {name: sys-volume, host: /sys}
    - name: test-runner-volume
      host: !jq (.section.logsLocation.hostPath | given) // "/var/log/amd-test-runner"
      type: DirectoryOrCreate
      at: *logs
    - {name: health, host: /var/lib/amd-metrics-exporter/}
    - {$for: !jq .section.config.name | given, name: test-runner-config-volume, configMap: !jq ., at: /etc/test-runner/}
    - $for: !jq .section.logsLocation.logsExportSecrets[]?.name | given
      name: !jq .
      secret: !jq .
      at: !jq >-
        "/etc/logs-export-secrets/\(.)"
