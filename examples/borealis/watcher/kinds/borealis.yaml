# What to watch for the device plugin of Borealis.
namespace: {env: [OPERATOR_NAMESPACE], option: namespace, default: kube-system}
lease: rigger-borealis
resources:
  - apiVersion: example.com/v1
    kind: BorealisPlugin
    resource: borealisplugins
    selector: !jq .spec.nodeSelector
owned:
  - {apiVersion: apps/v1, kind: DaemonSet, resource: daemonsets, namespaced: true, keep: [status]}
