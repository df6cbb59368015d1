apiVersion: v2
name: rigger
description: The operator for a cluster's accelerators. It replaces NVIDIA's, Intel's and AMD's operators in place.
type: application
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">= 1.25.0-0"
keywords: [gpu, nvidia, intel, amd, karpenter, operator]
dependencies:
  - name: node-feature-discovery
    version: 0.19.0
    repository: oci://registry.k8s.io/nfd/charts
    condition: nfd.enabled
  # Helm installs a chart's crds/ whatever the values say, so each family's CRDs are a chart of their own.
  - {name: fleet-crds, version: 1.0.0} # MaintenancePolicy serves several families, and a condition cannot say "or".
  - {name: nvidia-crds, version: 1.0.0, condition: rigger.families.nvidia}
  - {name: intel-crds, version: 1.0.0, condition: rigger.families.intel}
  - {name: amd-crds, version: 1.0.0, condition: rigger.families.amd}
