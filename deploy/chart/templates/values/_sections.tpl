{{/*
Writes a line for each section that the chart needs and that the values have removed. Helm takes a null, and so a key
with nothing below it, as an order to remove the chart's defaults for that key.
*/}}
{{- define "sections.removed" -}}
{{- $families := .Values.rigger.families }}
{{- $needed := "rigger.intel rigger.amd rigger.karpenter rigger.monitoring operator clusterPolicy gpuCluster driver" }}
{{- if $families.intel }}
{{- $needed = print $needed " rigger.intel.webhook" }}
{{- end }}
{{- if $families.nvidia }}
{{- $needed = print $needed " driver.nvidiaDriverCRD driver.manager cdi validator devicePlugin devicePlugin.config"
  " migManager dcgmExporter nfd" ((.Values.clusterPolicy).deployCR | empty | ternary "" " daemonsets vgpuManager vfioManager") }}
{{- end }}
{{- range splitList " " $needed }}
{{- $steps := splitList "." . }}
{{- $parent := $.Values }}
{{- range initial $steps }}{{ $parent = get ($parent | default dict) . }}{{ end }}
{{- if and $parent (not (kindIs "map" (get $parent (last $steps)))) }}
  {{ . }}
{{- end }}
{{- end }}
{{- end }}
