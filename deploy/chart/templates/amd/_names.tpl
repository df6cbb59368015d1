{{- define "amd.namespace" -}}
{{ .Values.rigger.amd.namespace | default .Release.Namespace }}
{{- end }}

{{/* Takes (list ROOT NAME), and is for an object in the DeviceConfigs' namespace. */}}
{{- define "amd.metadata" -}}
{{ set (include "rigger.metadata" . | fromYaml) "namespace" (include "amd.namespace" (first .)) | toYaml }}
{{- end }}
