{{/* NVIDIA's three resources share these templates. Each has a file of its own for its spec. */}}

{{/*
Lists the resources that the chart can write. `written` says whether it does with these values, and `value` names the
one that decides it. With `keep`, Helm leaves the resource's deletion to the uninstall hook.
*/}}
{{- define "nvidia.resources" -}}
{{- $v := .Values }}
{{- $crd := $v.driver.nvidiaDriverCRD }}
- kind: ClusterPolicy
  api: nvidia.com/v1
  plural: clusterpolicies
  name: cluster-policy
  template: nvidia.policySpec
  written: {{ not (empty $v.clusterPolicy.deployCR) }}
  value: clusterPolicy.deployCR
  keep: {{ not (empty $v.operator.cleanupCRD) }}
- kind: NVIDIADriver
  api: nvidia.com/v1alpha1
  plural: nvidiadrivers
  name: default
  template: nvidia.driverSpec
  written: {{ all $v.driver.enabled $crd.enabled $crd.deployDefaultCR }}
  value: driver.nvidiaDriverCRD.deployDefaultCR
  keep: {{ not (empty $v.operator.cleanupCRD) }}
- kind: GPUCluster
  api: nvidia.com/v1alpha1
  plural: gpuclusters
  name: gpu-cluster
  template: nvidia.clusterSpec
  written: {{ not (empty $v.gpuCluster.deployCR) }}
  value: gpuCluster.deployCR
  keep: true
{{- end }}

{{/* Writes the CRD's schema of a resource's spec as JSON. Takes (list ROOT RESOURCE). */}}
{{- define "nvidia.schema" -}}
{{- $file := printf "crds/nvidia.com_%s.yaml" (last .).plural }}
{{- $crd := (get (first .).Subcharts "nvidia-crds").Files.Get $file | fromYaml }}
{{- (first $crd.spec.versions).schema.openAPIV3Schema.properties.spec | toJson }}
{{- end }}

{{/* Writes a resource's spec as JSON, with the CRD's defaults. Takes (list ROOT RESOURCE). */}}
{{- define "nvidia.spec" -}}
{{- $spec := include (last .).template (first .) | fromYaml }}
{{- with $spec.Error }}{{ fail . }}{{ end }}
{{- include "nvidia.addDefaults" (list $spec (include "nvidia.schema" . | fromJson)) }}
{{- toJson $spec }}
{{- end }}

{{/* Writes the resource of one kind, if the values ask for it. Takes (list ROOT KIND). */}}
{{- define "nvidia.resource" -}}
{{- $root := first . }}
{{- range include "nvidia.resources" $root | fromYamlArray }}
{{- if and $root.Values.rigger.families.nvidia .written (eq .kind (last $)) -}}
apiVersion: {{ .api }}
kind: {{ .kind }}
metadata:
  name: {{ .name }}
  labels: {{- set (include "rigger.labels" $root | fromYaml) "app.kubernetes.io/component" "gpu-operator"
    | toYaml | nindent 4 }}
  {{- $annotations := dict }}
  {{- if .keep }}{{ $_ := set $annotations "helm.sh/resource-policy" "keep" }}{{ end }}
  {{- with include "rigger.afterPolicies" $root }}{{ $_ := set $annotations "rigger/after" . }}{{ end }}
  {{- with $annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec: {{- include "nvidia.spec" (list $root .) | fromJson | toYaml | nindent 2 }}
{{- end }}
{{- end }}
{{- end }}
