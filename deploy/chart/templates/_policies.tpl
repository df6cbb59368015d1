{{/* These templates serve the MaintenancePolicies of `rigger.maintenancePolicies`. */}}

{{/* Writes the specs as JSON, by name. One that is set to null is left out. */}}
{{- define "policies.specs" -}}
{{- $specs := dict }}
{{- range $name, $spec := .Values.rigger.maintenancePolicies }}
{{- if not (kindIs "invalid" $spec) }}{{ $_ := set $specs $name $spec }}{{ end }}
{{- end }}
{{- toJson $specs }}
{{- end }}

{{/* Writes a value that changes with the spec that it takes. */}}
{{- define "policies.mark" -}}
{{ toJson . | sha256sum | trunc 12 }}
{{- end }}

{{/*
Writes the value of a driver resource's annotation `rigger/after`, or nothing if there is no policy. Helm applies a
ClusterPolicy before a MaintenancePolicy, and with this rigger acts on its edit only once the policies have come too.
*/}}
{{- define "rigger.afterPolicies" -}}
{{- $items := list }}
{{- range $name, $spec := include "policies.specs" . | fromJson }}
{{- $items = append $items (printf "MaintenancePolicy/%s=%s" $name (include "policies.mark" $spec)) }}
{{- end }}
{{- join "," $items }}
{{- end }}

{{/* Takes a CRD's schema, and writes its fields as JSON, in the form of files/value-names.yaml. */}}
{{- define "policies.names" -}}
{{- $names := dict }}
{{- range $name, $schema := (.items | default .).properties }}
{{- $_ := set $names $name (include "policies.names" $schema | fromJson) }}
{{- end }}
{{- toJson $names }}
{{- end }}
