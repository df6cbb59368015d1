# A node, and a second resource that selects it as well.
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {pool: training, kubernetes.io/os: linux}
---
apiVersion: example.com/v1
kind: BorealisPlugin
metadata: {name: everywhere}
spec:
  nodeSelector: {kubernetes.io/os: linux}
