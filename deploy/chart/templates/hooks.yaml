{{- /*
These Jobs run around an install, an upgrade and an uninstall. Each brings its own ServiceAccount, so it also works
where Argo CD runs it before the first sync. They have no priority class, as GKE refuses a system class without a
quota.
*/ -}}

{{- /* Takes a dict: root, verb (of `rigger hook`), flags, event, retries, rules and maybe namespaceRules. */ -}}
{{- define "rigger.hook" }}
{{- $name := print "rigger-hook-" .verb }}
{{- $annotations := printf "\nannotations:\n  helm.sh/hook: %s\n" .event }}
{{- $annotations = print $annotations "  helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded" }}
{{- $metadata := print (include "rigger.metadata" (list .root $name)) $annotations }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {{- nindent 2 $metadata }}
{{- include "rigger.grant" (dict "root" .root "kind" "ClusterRole" "account" $name "rules" .rules
  "metadata" (print (include "rigger.clusterMetadata" (list .root (print "hook-" .verb))) $annotations)) }}
{{- with .namespaceRules }}
{{- include "rigger.grant" (dict "root" $.root "kind" "Role" "account" $name "rules" . "metadata" $metadata) }}
{{- end }}
---
apiVersion: batch/v1
kind: Job
metadata: {{- nindent 2 $metadata }}
    helm.sh/hook-weight: "1"
    helm.sh/hook-output-log-policy: hook-failed
spec:
  backoffLimit: {{ .retries }}
  template:
    metadata:
      {{- $labels := dict "rigger/role" "hook" "nvidia.com/gpu-driver-upgrade-drain.skip" "true" }}
      labels: {{- merge $labels (include "rigger.labels" .root | fromYaml) | toYaml | nindent 8 }}
    spec:
      serviceAccountName: {{ $name }}
      restartPolicy: Never
      {{- omit (include "rigger.pod" .root | fromYaml) "priorityClassName" | toYaml | nindent 6 }}
      containers:
        - name: hook
          {{- include "rigger.container" .root | nindent 10 }}
          args: {{ concat (list "hook" .verb (print "--families=" (include "rigger.families" .root))) .flags | toJson }}
          {{- with include "rigger.env" (list .root "hook") }}
          {{- nindent 10 . }}
          {{- end }}
          resources: {{- toYaml .root.Values.rigger.resources | nindent 12 }}
{{- end }}

{{- $families := .Values.rigger.families }}
{{- $crds := "customresourcedefinitions.apiextensions.k8s.io" }}
{{- $resources := "clusterpolicies,nvidiadrivers,gpuclusters.nvidia.com" }}
{{- if and .Values.operator.upgradeCRD (or $families.nvidia $families.intel $families.amd) }}
{{- include "rigger.hook" (dict "root" . "verb" "crds" "flags" list "event" "pre-upgrade" "retries" 2
  "rules" (dict $crds "get create patch")) }}
{{- end }}

{{- if and $families.nvidia (include "nvidia.mayBeReleased" .) }}
{{- include "rigger.hook" (dict "root" . "verb" "resume" "flags" list "event" "pre-install,pre-upgrade" "retries" 2
  "rules" (dict $resources "get list patch")) }}
{{- end }}

{{- if or $families.nvidia (and $families.intel .Values.operator.cleanupCRD) }}
{{- $rules := dict }}
{{- $namespaceRules := dict }}
{{- $flags := list (print "--namespace=" .Release.Namespace) }}
{{- if $families.nvidia }}
{{- $rules = dict $resources "get list patch" "gpuclusters.nvidia.com" "delete"
  "nodes" "get list patch" "pods" "list" "resourceclaims.resource.k8s.io" "list"
  "validatingadmissionpolicies,validatingadmissionpolicybindings.admissionregistration.k8s.io" "delete" }}
{{- $namespaceRules = dict "daemonsets.apps" "get list patch delete" "controllerrevisions.apps" "list"
  "pods" "patch delete" }}
{{- end }}
{{- if .Values.operator.cleanupCRD }}
{{- $_ := set $rules $crds "get delete" }}
{{- $_ := set $rules "maintenancepolicies.fleet.rigger" "list" }}
{{- $flags = append $flags "--delete-crds" }}
{{- end }}
{{- if (.Values.rigger.uninstall).force }}{{ $flags = append $flags "--force" }}{{ end }}
{{- /* A refusal is final. A second pod could go on with the uninstall after its user has given up on it. */}}
{{- include "rigger.hook" (dict "root" . "verb" "uninstall" "flags" $flags "event" "pre-delete" "retries" 0
  "rules" $rules "namespaceRules" $namespaceRules) }}
{{- end }}

{{- /* This runs last, when rigger can no longer label a node again and the operands no longer need their labels. */}}
{{- if and $families.nvidia (.Values.rigger.uninstall).cleanNodes }}
{{- include "rigger.hook" (dict "root" . "verb" "clean-nodes" "flags" list "event" "post-delete" "retries" 2
  "rules" (dict "nodes" "get list patch" "pods" "list" "daemonsets.apps" "list" $resources "list")
  "namespaceRules" (dict "leases.coordination.k8s.io" "get delete")) }}
{{- end }}
