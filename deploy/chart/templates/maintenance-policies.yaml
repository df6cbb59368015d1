{{- /* Writes a MaintenancePolicy for each item of rigger.maintenancePolicies. */ -}}
{{- with include "policies.specs" . | fromJson }}
{{- /* Helm installs a new CRD only with a release's first revision, and checks the kinds before it runs a hook. */}}
{{- if and $.Release.IsUpgrade (not ($.Capabilities.APIVersions.Has "fleet.rigger/v1alpha1"))
  (lookup "v1" "Namespace" "" "kube-system") }}
{{- fail (print "this cluster has no CRD for rigger.maintenancePolicies yet; upgrade once without them, with "
  "operator.upgradeCRD on and the driver as it is, and then add them") }}
{{- end }}
{{- $crd := (get $.Subcharts "fleet-crds").Files.Get "crds/fleet.rigger_maintenancepolicies.yaml" | fromYaml }}
{{- $names := include "policies.names" (first $crd.spec.versions).schema.openAPIV3Schema.properties.spec | fromJson }}
{{- range $name, $spec := . }}
{{- /* Under Helm 3 the API server drops an unknown field, so a mistyped `windows` would mean "at any time". */}}
{{- with include "names.faultsBelow" (list (print "rigger.maintenancePolicies." $name) $spec $names $names) }}
{{- fail (print "a MaintenancePolicy has no such fields:" .) }}
{{- end }}
---
apiVersion: fleet.rigger/v1alpha1
kind: MaintenancePolicy
metadata:
  name: {{ quote $name }}
  labels: {{- include "rigger.labels" $ | nindent 4 }}
  annotations:
    rigger/mark: {{ include "policies.mark" $spec | quote }}
spec: {{- toYaml $spec | nindent 2 }}
{{- end }}
{{- end }}
