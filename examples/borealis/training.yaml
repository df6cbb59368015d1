apiVersion: example.com/v1
kind: BorealisPlugin
metadata: {name: training}
spec:
  nodeSelector: {pool: training}
