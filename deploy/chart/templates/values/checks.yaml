{{- /* Refuses values that cannot work. Helm renders the deepest, last path first, so these messages come first. */ -}}
{{- $own := .Values.rigger | default dict }}
{{- /* With --reuse-values, NVIDIA's defaults replace this chart's, so `rigger` has only what the user has set. */}}
{{- if and $own (not (pick $own "stageResources" "extraArgs" "extraVolumeMounts" "karpenter")) }}
{{- fail (print "--reuse-values hides this chart's own defaults; use --reset-then-reuse-values in its place, "
  "or under Flux remove spec.upgrade.preserveValues") }}
{{- end }}
{{- /* A dependency sees only the values under its own name, so it cannot tell whether others were meant for it. */}}
{{- if and (not .Chart.IsRoot) (eq .Chart.Name "rigger") (not $own.withoutAlias) }}
{{- fail (print "as a dependency with no alias, this chart does not get your values under `gpu-operator:`; add "
  "`alias: gpu-operator` to the dependency in Chart.yaml, or if all your values are under `rigger:`, "
  "set rigger.rigger.withoutAlias=true") }}
{{- end }}
{{- with include "names.faults" . }}
{{- fail (print "the chart has no such values, and would ignore them:" . "\n"
  "Correct or remove them. To drop one that the release has stored, pass --set NAME=null.") }}
{{- end }}
{{- if not ($own.image).repository }}
{{- fail (print "rigger's image is missing: build deploy/Containerfile, push the image to your registry, "
  "and set " (.Chart.IsRoot | ternary "" (print .Chart.Name ".")) "rigger.image.repository=REGISTRY/rigger") }}
{{- end }}
{{- if not (include "rigger.families" .) }}
{{- fail "turn on at least one of rigger.families" }}
{{- end }}
{{- with include "sections.removed" . }}
{{- fail (print "these sections are null or have nothing below them, which removes defaults that the chart needs:" . "\n"
  "Remove those keys from your values. To turn a component off, set its `enabled` to false.") }}
{{- end }}
{{- /* These decide what the release creates or deletes, and a template takes any text for true. */}}
{{- $driverCRD := .Values.driver.nvidiaDriverCRD | default dict }}
{{- range $name, $value := dict "operator.cleanupCRD" .Values.operator.cleanupCRD
  "clusterPolicy.deployCR" .Values.clusterPolicy.deployCR "gpuCluster.deployCR" .Values.gpuCluster.deployCR
  "driver.nvidiaDriverCRD.enabled" $driverCRD.enabled "driver.nvidiaDriverCRD.deployDefaultCR" $driverCRD.deployDefaultCR }}
{{- if and (kindIs "string" $value) (not (has (lower (toString $value)) (list "" "true"))) }}
{{- fail (printf "%s is the text %q, which would count as true; give true or false with no quotes, or by --set" $name $value) }}
{{- end }}
{{- end }}
{{- range .Values.rigger.extraArgs }}
{{- if regexMatch "^--?pinned-pools(=|$)" . }}
{{- fail "remove --pinned-pools from rigger.extraArgs: drivers now outlive their nodes' discovery labels without it" }}
{{- end }}
{{- end }}

{{- if .Values.rigger.families.nvidia }}
{{- if .Values.gpuCluster.deployCR }}
{{- if .Values.clusterPolicy.deployCR }}
{{- fail "a cluster has a ClusterPolicy or a GPUCluster: turn off clusterPolicy.deployCR or gpuCluster.deployCR" }}
{{- end }}
{{- if and .Values.driver.enabled (not .Values.driver.nvidiaDriverCRD.enabled) }}
{{- fail "a GPUCluster has no driver of its own: turn on driver.nvidiaDriverCRD.enabled, or turn off driver.enabled" }}
{{- end }}
{{- $served := false }}
{{- range list "v1" "v1beta2" "v1beta1" }}
{{- $served = or $served ($.Capabilities.APIVersions.Has (printf "resource.k8s.io/%s/DeviceClass" .)) }}
{{- end }}
{{- if not $served }}
{{- fail (print "a GPUCluster needs Dynamic Resource Allocation, which this cluster does not serve; "
  "give `helm template` the flag --api-versions resource.k8s.io/v1/DeviceClass") }}
{{- end }}
{{- end }}
{{- if and .Values.cdi.nriPluginEnabled (not (and .Values.cdi.enabled .Values.toolkit.enabled)) }}
{{- fail "cdi.nriPluginEnabled needs both cdi.enabled and toolkit.enabled" }}
{{- end }}
{{- if and .Values.rigger.gpuReadyTaint .Values.nfd.enabled }}
{{- $tolerated := false }}
{{- range (get .Values "node-feature-discovery").worker.tolerations }}
{{- $tolerated = or $tolerated (not .key) (eq (toString .key) $.Values.rigger.gpuReadyTaint) }}
{{- end }}
{{- if not $tolerated }}
{{- fail "add rigger.gpuReadyTaint to node-feature-discovery.worker.tolerations, or no new node is ever labelled" }}
{{- end }}
{{- end }}
{{- if and .Values.devicePlugin.config.create (not .Values.devicePlugin.config.data) }}
{{- fail "devicePlugin.config.create needs devicePlugin.config.data" }}
{{- end }}
{{- end }}
