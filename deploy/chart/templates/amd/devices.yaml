{{- /* Writes the rule by which Node Feature Discovery finds AMD's GPUs, and their DeviceClass. */ -}}
{{- if .Values.rigger.families.amd }}
{{- if .Values.rigger.amd.nodeFeatureRule }}
---
apiVersion: nfd.k8s-sigs.io/v1alpha1
kind: NodeFeatureRule
metadata:
  {{- include "rigger.clusterMetadata" (list . "amd-gpus") | nindent 2 }}
  annotations:
    # Without it the nodes lose their labels, and KMM unloads their drivers at once.
    helm.sh/resource-policy: keep
spec:
  rules:
    {{- range $name, $ids := .Files.Get "files/amd-devices.yaml" | fromYaml }}
    - name: {{ $name }}
      labels: {feature.node.kubernetes.io/{{ $name }}: "true"}
      matchFeatures:
        - feature: pci.device
          matchExpressions:
            vendor: {op: In, value: ["1002"]}
            device: {op: In, value: {{ splitList " " $ids | toJson }}}
    {{- end }}
{{- end }}

{{- $served := list }}
{{- range list "v1" "v1beta2" "v1beta1" }}
{{- if $.Capabilities.APIVersions.Has (printf "resource.k8s.io/%s/DeviceClass" .) }}{{ $served = append $served . }}{{ end }}
{{- end }}
{{- if and .Values.rigger.amd.deviceClass $served }}
---
apiVersion: resource.k8s.io/{{ first $served }}
kind: DeviceClass
metadata:
  name: gpu.amd.com
  labels: {{- include "rigger.labels" . | nindent 4 }}
spec:
  selectors:
    - cel: {expression: "device.driver == 'gpu.amd.com'"}
{{- end }}
{{- end }}
