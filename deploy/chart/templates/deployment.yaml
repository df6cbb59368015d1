{{- /* The operator's pod has a container for each stage, joined by the bus. Only three of them get the token. */ -}}
{{- $stages := list "watch" "validate" "render" "upgrade" "apply" "status" }}
{{- $livenessPorts := dict
  "watch" 18081 "validate" 18082 "render" 18083 "upgrade" 18084 "apply" 18085 "status" 18086 "admit" 18087 }}
{{- /* The kubelet starts containers in order, and the webhook's Service does not wait for the pod to be ready. */}}
{{- if include "rigger.servesWebhooks" . }}{{ $stages = prepend $stages "admit" }}{{ end -}}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "rigger.metadata" (list . "rigger") | nindent 2 }}
spec:
  replicas: {{ .Values.rigger.replicas }}
  selector:
    matchLabels: {{- include "rigger.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- $labels := merge (include "rigger.selector" . | fromYaml) (include "rigger.labels" . | fromYaml) }}
        {{- if .Values.rigger.families.nvidia }}
        {{- /* The policy's metrics Service and NVIDIA's must-gather select on `app`. */}}
        {{- $_ := set $labels "app" "gpu-operator" }}
        {{- end }}
        {{- set $labels "nvidia.com/gpu-driver-upgrade-drain.skip" "true" | toYaml | nindent 8 }}
      annotations:
        {{- $annotations := dict "kubectl.kubernetes.io/default-container" "status" }}
        {{- mergeOverwrite $annotations (.Values.operator.annotations | default dict) | toYaml | nindent 8 }}
    spec:
      serviceAccountName: rigger
      automountServiceAccountToken: false
      {{- include "rigger.pod" . | nindent 6 }}
      {{- if gt (int .Values.rigger.replicas) 1 }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "rigger.selector" . | nindent 14 }}
      {{- end }}
      containers:
        {{- range $stage := $stages }}
        {{- $usesApi := has $stage (list "watch" "apply" "status") }}
        - name: {{ $stage }}
          {{- include "rigger.container" $ | nindent 10 }}
          args:
            - {{ $stage }}
            {{- include "rigger.flags" $ | nindent 12 }}
            - --liveness-bind-address=:{{ get $livenessPorts $stage }}
            {{- if eq $stage "status" }}
            - --metrics-bind-address=:8080
            - --health-probe-bind-address=:8081
          ports:
            - {name: metrics, containerPort: 8080, protocol: TCP}
            - {name: health, containerPort: 8081, protocol: TCP}
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            timeoutSeconds: 5
            {{- else if eq $stage "admit" }}
            - --webhook-bind-address=:9443
            - --webhook-cert-dir=/run/webhook
          ports:
            - {name: webhook, containerPort: 9443, protocol: TCP}
          readinessProbe:
            tcpSocket: {port: webhook}
            timeoutSeconds: 5
            {{- end }}
          livenessProbe:
            httpGet: {path: /, port: {{ get $livenessPorts $stage }}}
            initialDelaySeconds: 10
            periodSeconds: 20
            timeoutSeconds: 15
            failureThreshold: 3
          {{- with and $usesApi (include "rigger.env" (list $ $stage)) }}
          {{- nindent 10 . }}
          {{- end }}
          resources:
            {{- get ($.Values.rigger.stageResources | default dict) $stage
              | default $.Values.rigger.resources | toYaml | nindent 12 }}
          volumeMounts:
            - {name: bus, mountPath: /run/rigger}
            {{- if $usesApi }}
            - {name: token, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true}
            {{- else if eq $stage "admit" }}
            - {name: certificate, mountPath: /run/webhook, readOnly: true}
            {{- end }}
            {{- with $.Values.rigger.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
        {{- end }}
      volumes:
        - name: bus
          emptyDir: {medium: Memory, sizeLimit: 8Mi}
        - name: token
          projected:
            sources:
              - serviceAccountToken: {path: token, expirationSeconds: 3600}
              - configMap:
                  name: kube-root-ca.crt
                  items: [{key: ca.crt, path: ca.crt}]
              - downwardAPI:
                  items: [{path: namespace, fieldRef: {apiVersion: v1, fieldPath: metadata.namespace}}]
        {{- if has "admit" $stages }}
        - name: certificate
          secret: {secretName: {{ .Values.rigger.intel.webhook.secretName | quote }}}
        {{- end }}
        {{- with .Values.rigger.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
{{- if gt (int .Values.rigger.replicas) 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "rigger.metadata" (list . "rigger") | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "rigger.selector" . | nindent 6 }}
{{- end }}
