{{- /* Writes rigger's ServiceAccount, with a ClusterRole and a Role for each family that is on. */ -}}
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "rigger.metadata" (list . "rigger") | nindent 2 }}
automountServiceAccountToken: false

{{- $table := .Files.Get "files/permissions.yaml" | fromYaml }}
{{- range include "rigger.intelDevices" . | splitList "," }}
{{- $_ := set $table.intel.cluster (print . "deviceplugins.deviceplugin.intel.com") "read" }}
{{- $_ := set $table.intel.cluster (print . "deviceplugins/status.deviceplugin.intel.com") "update patch" }}
{{- $_ := set $table.intel.cluster (print . "deviceplugins/finalizers.deviceplugin.intel.com") "update" }}
{{- end }}
{{- range .Values.rigger.karpenter.nodeClasses }}{{ $_ := set $table.karpenter.cluster . "read" }}{{ end }}

{{- $served := include "rigger.families" . | splitList "," }}
{{- range $family := concat (list "common") (without $served "karpenter" | empty | ternary list (list "fleet")) $served }}
{{- $rules := get $table $family | default dict }}
{{- with $rules.cluster }}
{{- include "rigger.grant" (dict "root" $ "kind" "ClusterRole" "account" "rigger" "rules" .
  "metadata" (include "rigger.clusterMetadata" (list $ $family))) }}
{{- end }}
{{- with $rules.namespace }}
{{- include "rigger.grant" (dict "root" $ "kind" "Role" "account" "rigger" "rules" .
  "metadata" (include "rigger.metadata" (list $ (print "rigger-" $family)))) }}
{{- end }}
{{- end }}

{{- /* Intel's Lease and overlays are in the plugins' namespace. With no other vendor, so are the task pods. */}}
{{- $plugins := .Values.rigger.intel.namespace | default .Release.Namespace }}
{{- if and .Values.rigger.families.intel (ne $plugins .Release.Namespace) }}
{{- $metadata := set (include "rigger.clusterMetadata" (list . "common") | fromYaml) "namespace" $plugins }}
{{- include "rigger.grant" (dict "root" . "kind" "Role" "account" "rigger" "rules" (merge dict $table.common.namespace $table.fleet.namespace)
  "metadata" (toYaml $metadata)) }}
{{- end }}
