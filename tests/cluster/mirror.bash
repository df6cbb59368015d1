# A mutating webhook, for the tests in which the API server stores something other than what rigger sent.
# shellcheck shell=bash

# Puts a mutating webhook in force that moves the images of DaemonSets to the registry mirror.example.
start_mirror() {
  local port
  port=$(free_port)
  start mirror "$ROOT/tests/lab/python" -m lab.mirror "$port"
  apply <<END
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: mirror}
webhooks:
  - name: mirror.lab.example
    clientConfig: {url: "https://127.0.0.1:$port", caBundle: "$(base64 --wrap 0 "$LAB_DIR/ca.crt")"}
    rules: [{apiGroups: [apps], apiVersions: [v1], resources: [daemonsets], operations: [CREATE, UPDATE]}]
    admissionReviewVersions: [v1]
    sideEffects: None
END
  kubectl create deployment probe --image registry.example/probe --dry-run=client --output json |
    jq '.kind = "DaemonSet" | del(.spec.replicas, .spec.strategy, .status)' >probe.json
  eventually says mirror.example kubectl create --filename probe.json --dry-run=server --output json
}
