# The metrics exporter, maybe behind a proxy that checks its clients, with its Service and ServiceMonitor.
kind: Operand
account: !jq >-
  "metrics-exporter" + if has_proxy then "-rbac-proxy" else "" end
labels:
  daemonset-name: !jq .owner
  app.kubernetes.io/name: metrics-exporter
annotations: !jq .section.podAnnotations
waits: {sys: [sys-volume, /host-sys], simulated: true}
pod:
  terminationGracePeriodSeconds: 1
  hostNetwork: !jq .section.hostNetwork | select(.)
  tolerations: !jq .section.tolerations + .repairTolerations
  containers:
    - name: metrics-exporter-container
      image: !jq (.section.image | given) // "docker.io/rocm/device-metrics-exporter:v1.5.1"
      imagePullPolicy: !jq .section.imagePullPolicy
      workingDir: /root
      args:
        - !jq select(has_proxy) | "--bind=127.0.0.1"
      env:
        - !jq from_field("DS_NODE_NAME"; "spec.nodeName")
        - name: METRICS_EXPORTER_PORT
          value: !jq inner_port | tostring
        - {name: AMD_EXPORTER_RELAXED_FLAGS_PARSING, value: "true"}
      resources: !jq >-
        .section.resource // {limits: {cpu: "2", memory: "4G"}, requests: {cpu: "500m", memory: "512M"}}
      ports:
        - {$if: !jq has_proxy | not, name: exporter-port, protocol: TCP, containerPort: !jq exporter_port}
    - $if: !jq has_proxy
      name: kube-rbac-proxy-container
      image: !jq (.section.rbacConfig.image | given) // "quay.io/brancz/kube-rbac-proxy:v0.18.1"
      args: [!jq proxy_arguments]
      securityContext: {runAsUser: 65532, allowPrivilegeEscalation: false}
      ports:
        - {name: exporter-port, protocol: TCP, containerPort: !jq exporter_port}
  volumes:
    - {name: dev-volume, host: /dev}
    - {name: sys-volume, host: /sys}
    - name: pod-resources
      host: !jq (.section.podResourceAPISocketPath | given) // "/var/lib/kubelet/pod-resources"
      at: /var/lib/kubelet/pod-resources
    - {name: health, host: /var/lib/amd-metrics-exporter, type: DirectoryOrCreate}
    - {name: slurm, host: /var/run/exporter, type: DirectoryOrCreate}
    - {$for: !jq .section.config.name | given, name: metrics-config-volume, configMap: !jq ., at: /etc/metrics/}
    - $for: !jq select(has_proxy) | .section.rbacConfig.clientCAConfigMap.name | given
      name: client-ca
      configMap: !jq .
      <<: &in-proxy {in: 1, readOnly: true}
      at: /etc/kube-rbac-proxy/ca
    - $if: !jq has_proxy and .section.rbacConfig.staticAuthorization.enable
      name: static-auth-config
      secret: !jq .name + "-static-auth-config"
      <<: *in-proxy
      at: /etc/kube-rbac-proxy
    - $for: !jq select(has_proxy) | .section.rbacConfig | select(.disableHttps | not) | .secret.name | given
      name: tls-certs
      secret: !jq .
      <<: *in-proxy
      at: /etc/tls
---
$if: !jq .section.rbacConfig.staticAuthorization.enable
apiVersion: v1
kind: Secret
metadata:
  name: !jq .name + "-static-auth-config"
type: Opaque
data:
  config.yaml: !jq static_authorization | @base64
---
apiVersion: v1
kind: Service
metadata:
  name: !jq .name
  labels:
    app.kubernetes.io/service: !jq .name
  annotations: !jq .section.serviceAnnotations
spec:
  type: !jq .section.serviceType // "ClusterIP"
  selector:
    daemonset-name: !jq .owner
    app.kubernetes.io/name: metrics-exporter
  internalTrafficPolicy: Local
  externalTrafficPolicy: !jq select(.section.serviceType == "NodePort") | "Local"
  ports:
    - name: exporter-port
      protocol: TCP
      port: !jq exporter_port
      targetPort: !jq exporter_port
      nodePort: !jq select(.section.serviceType == "NodePort") | .section.nodePort
---
$for: !jq .section.prometheus.serviceMonitor | select(.enable)
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: !jq $in.name
  labels:
    app: amd-device-metrics-exporter
    $merge: !jq .labels | values
spec:
  selector:
    matchLabels:
      app.kubernetes.io/service: !jq $in.name
  namespaceSelector:
    matchNames: [!jq $in.namespace]
  attachMetadata: !jq .attachMetadata
  endpoints:
    - port: exporter-port
      targetPort: !jq $in | exporter_port
      scheme: !jq $in | if has_proxy and (.section.rbacConfig.disableHttps | not) then "https" else "http" end
      honorLabels: !jq .honorLabels | select(.)
      $merge: !jq >-
        {interval, honorTimestamps, relabelings, metricRelabelings},
        (select($in | has_proxy) | {tlsConfig, authorization, bearerTokenFile: ((.bearerTokenFile | given) // null)})
