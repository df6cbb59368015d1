# Generated from deploy/chart by `make manifests`. Do not edit.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../../chart/charts/amd-crds
  - ../../chart/charts/fleet-crds
  - rigger.yaml
