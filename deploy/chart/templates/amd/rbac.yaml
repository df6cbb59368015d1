{{- /* Writes rigger's own Role in the DeviceConfigs' namespace, and the ServiceAccounts that the operands run as. */ -}}
{{- if .Values.rigger.families.amd }}
{{- include "rigger.grant" (dict "root" . "kind" "Role" "account" "rigger"
  "rules" (.Files.Get "files/permissions.yaml" | fromYaml).amd.operands
  "metadata" (include "amd.metadata" (list . (print (include "rigger.clusterName" .) "-amd")))) }}

{{- if .Values.rigger.amd.serviceAccounts }}
{{- range $name, $rules := .Files.Get "files/amd-accounts.yaml" | fromYaml }}
{{- $account := print "amd-gpu-operator-" $name }}
{{- $metadata := include "rigger.clusterMetadata" (list $ (print "amd-" $name)) }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "amd.metadata" (list $ $account) | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- nindent 2 $metadata }}
rules:
  - {apiGroups: [security.openshift.io], resources: [securitycontextconstraints], resourceNames: [privileged], verbs: [use]}
  {{- include "rigger.rules" $rules | trim | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{- nindent 2 $metadata }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ (fromYaml $metadata).name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $account }}, namespace: {{ include "amd.namespace" $ | quote }}}
{{- end }}
{{- end }}
{{- end }}
