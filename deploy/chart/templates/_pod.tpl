{{/* These templates write what the operator's pod and the hooks' pods have in common. */}}

{{/*
Only rigger lifts its own cordon and the startup taint, so its pods must get past both, or a cluster whose nodes all
have one would never get another. Such a pod can come back to a node that is being drained, so each also has the label
nvidia.com/gpu-driver-upgrade-drain.skip, with which a driver upgrade's drain leaves it alone.
*/}}
{{- define "rigger.pod" -}}
{{- $secrets := list -}}
{{- range .Values.operator.imagePullSecrets }}{{ $secrets = append $secrets (dict "name" .) }}{{ end -}}
{{- $placement := pick .Values.operator "nodeSelector" "tolerations" "affinity" "priorityClassName" -}}
{{- $cordon := dict "key" "node.kubernetes.io/unschedulable" "operator" "Exists" "effect" "NoSchedule" -}}
{{- $tolerations := append ($placement.tolerations | default list) $cordon -}}
{{- if .Values.rigger.families.amd }}
{{- $tolerations = append $tolerations (dict "key" "amd-gpu-driver-upgrade" "operator" "Exists") }}
{{- end -}}
{{- with .Values.rigger.gpuReadyTaint }}
{{- $tolerations = append $tolerations (dict "key" . "operator" "Exists") }}
{{- end -}}
{{- $_ := set $placement "tolerations" (uniq $tolerations) -}}
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  seccompProfile: {type: RuntimeDefault}
{{- range $key, $value := set $placement "imagePullSecrets" $secrets }}
{{- if $value }}
{{ dict $key $value | toYaml }}
{{- end }}
{{- end }}
{{- end }}

{{- define "rigger.container" -}}
{{- $image := .Values.rigger.image -}}
{{- if $image.digest -}}
image: {{ printf "%s@%s" $image.repository $image.digest | quote }}
{{- else -}}
image: {{ printf "%s:%v" $image.repository ($image.tag | default .Chart.AppVersion) | quote }}
{{- end }}
imagePullPolicy: {{ quote $image.pullPolicy }}
command: [rigger]
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{/* Writes the flags that every stage gets, as a list. */}}
{{- define "rigger.flags" -}}
{{- $own := .Values.rigger -}}
{{- $flags := list "--bus=/run/rigger" (print "--families=" (include "rigger.families" .)) "--leader-elect" -}}
{{- $optional := dict
  "kube-api-qps" $own.kubeApiQps "discovery-grace" $own.discoveryGrace "gpu-ready-taint" $own.gpuReadyTaint -}}
{{- range $flag, $value := $optional }}
{{- if not (has (toString $value) (list "" "<nil>")) }}
{{- $flags = append $flags (printf "--%s=%v" $flag $value) }}
{{- end }}
{{- end }}
{{- range $own.intel.devices }}{{ $flags = append $flags (print "--devices=" .) }}{{ end -}}
{{ concat $flags ($own.extraArgs | default list) | toYaml }}
{{- end }}

{{/* The watcher alone reads these, and hands them to the other stages as data. */}}
{{- define "rigger.settings" -}}
- name: OPERATOR_NAMESPACE
  valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.namespace}}
{{- if .Values.rigger.families.nvidia }}
{{- range $name, $image := dict "DRIVER_MANAGER_IMAGE" .Values.driver.manager "VALIDATOR_IMAGE" .Values.validator }}
{{- $separator := toString $image.version | hasPrefix "sha256:" | ternary "@" ":" }}
- name: {{ $name }}
  value: {{ printf "%s/%s%s%v" $image.repository $image.image $separator $image.version | quote }}
{{- end }}
{{- end }}
{{- if .Values.rigger.families.amd }}
- name: AMD_OPERATOR_NAMESPACE
  value: {{ include "amd.namespace" . | quote }}
{{- end }}
{{- if .Values.rigger.families.intel }}
- name: DEVICEPLUGIN_NAMESPACE
  value: {{ .Values.rigger.intel.namespace | default .Release.Namespace | quote }}
{{- with .Values.rigger.intel.pullSecret }}
- name: DEVICEPLUGIN_SECRET
  value: {{ quote . }}
{{- end }}
{{- end }}
{{- end }}

{{/* Writes one stage's environment variables. The user's replace the chart's. Takes (list ROOT STAGE). */}}
{{- define "rigger.env" -}}
{{- $root := first . -}}
{{- $users := $root.Values.operator.env | default list -}}
{{- $taken := dict -}}
{{- range $users }}{{ $_ := set $taken .name true }}{{ end -}}
{{- $env := list -}}
{{- if eq (last .) "watch" }}
{{- range include "rigger.settings" $root | fromYamlArray }}
{{- if not (hasKey $taken .name) }}{{ $env = append $env . }}{{ end }}
{{- end }}
{{- end -}}
{{ with concat $env $users }}{{ dict "env" . | toYaml }}{{ end }}
{{- end }}
