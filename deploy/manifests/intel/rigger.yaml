# Generated from deploy/chart by `make manifests`. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  name: inteldeviceplugins-system
  labels: {pod-security.kubernetes.io/enforce: privileged}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: "rigger"
  namespace: "inteldeviceplugins-system"
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rigger-inteldeviceplugins-system-common
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
rules:
  - apiGroups: ["apps"]
    resources: [controllerrevisions]
    verbs: [get, list, watch]
  - apiGroups: ["apiextensions.k8s.io"]
    resources: [customresourcedefinitions]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [events]
    verbs: [get, list, watch, create]
  - apiGroups: [""]
    resources: [nodes, namespaces, pods]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rigger-inteldeviceplugins-system-fleet
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
rules:
  - apiGroups: ["fleet.rigger"]
    resources: [maintenancepolicies]
    verbs: [get, list, watch]
  - apiGroups: ["fleet.rigger"]
    resources: [maintenancepolicies/status]
    verbs: [patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rigger-inteldeviceplugins-system-intel
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
rules:
  - apiGroups: ["fpga.intel.com"]
    resources: [acceleratorfunctions, fpgaregions]
    verbs: [get, list, watch]
  - apiGroups: ["apps"]
    resources: [daemonsets]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: ["deviceplugin.intel.com"]
    resources: [dlbdeviceplugins]
    verbs: [get, list, watch]
  - apiGroups: ["deviceplugin.intel.com"]
    resources: [dlbdeviceplugins/finalizers]
    verbs: [update]
  - apiGroups: ["deviceplugin.intel.com"]
    resources: [dlbdeviceplugins/status]
    verbs: [update, patch]
  - apiGroups: ["deviceplugin.intel.com"]
    resources: [dsadeviceplugins]
    verbs: [get, list, watch]
  - apiGroups: ["deviceplugin.intel.com"]
    resources: [dsadeviceplugins/finalizers]
    verbs: [update]
  - apiGroups: ["deviceplugin.intel.com"]
    resources: [dsadeviceplugins/status]
    verbs: [update, patch]
  - apiGroups: ["deviceplugin.intel.com"]
    resources: [fpgadeviceplugins]
    verbs: [get, list, watch]
  - apiGroups: ["deviceplugin.intel.com"]
    resources: [fpgadeviceplugins/finalizers]
    verbs: [update]
  - apiGroups: ["deviceplugin.intel.com"]
    resources: [fpgadeviceplugins/status]
    verbs: [update, patch]
  - apiGroups: ["deviceplugin.intel.com"]
    resources: [gpudeviceplugins]
    verbs: [get, list, watch]
  - apiGroups: ["deviceplugin.intel.com"]
    resources: [gpudeviceplugins/finalizers]
    verbs: [update]
  - apiGroups: ["deviceplugin.intel.com"]
    resources: [gpudeviceplugins/status]
    verbs: [update, patch]
  - apiGroups: ["deviceplugin.intel.com"]
    resources: [iaadeviceplugins]
    verbs: [get, list, watch]
  - apiGroups: ["deviceplugin.intel.com"]
    resources: [iaadeviceplugins/finalizers]
    verbs: [update]
  - apiGroups: ["deviceplugin.intel.com"]
    resources: [iaadeviceplugins/status]
    verbs: [update, patch]
  - apiGroups: [""]
    resources: [nodes, pods]
    verbs: [patch]
  - apiGroups: ["deviceplugin.intel.com"]
    resources: [npudeviceplugins]
    verbs: [get, list, watch]
  - apiGroups: ["deviceplugin.intel.com"]
    resources: [npudeviceplugins/finalizers]
    verbs: [update]
  - apiGroups: ["deviceplugin.intel.com"]
    resources: [npudeviceplugins/status]
    verbs: [update, patch]
  - apiGroups: ["policy"]
    resources: [poddisruptionbudgets]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [pods]
    verbs: [delete]
  - apiGroups: [""]
    resources: [pods/eviction]
    verbs: [create]
  - apiGroups: ["deviceplugin.intel.com"]
    resources: [qatdeviceplugins]
    verbs: [get, list, watch]
  - apiGroups: ["deviceplugin.intel.com"]
    resources: [qatdeviceplugins/finalizers]
    verbs: [update]
  - apiGroups: ["deviceplugin.intel.com"]
    resources: [qatdeviceplugins/status]
    verbs: [update, patch]
  - apiGroups: ["deviceplugin.intel.com"]
    resources: [sgxdeviceplugins]
    verbs: [get, list, watch]
  - apiGroups: ["deviceplugin.intel.com"]
    resources: [sgxdeviceplugins/finalizers]
    verbs: [update]
  - apiGroups: ["deviceplugin.intel.com"]
    resources: [sgxdeviceplugins/status]
    verbs: [update, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rigger-inteldeviceplugins-system-common
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rigger-inteldeviceplugins-system-common}
subjects:
  - {kind: ServiceAccount, name: rigger, namespace: "inteldeviceplugins-system"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rigger-inteldeviceplugins-system-fleet
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rigger-inteldeviceplugins-system-fleet}
subjects:
  - {kind: ServiceAccount, name: rigger, namespace: "inteldeviceplugins-system"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rigger-inteldeviceplugins-system-intel
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rigger-inteldeviceplugins-system-intel}
subjects:
  - {kind: ServiceAccount, name: rigger, namespace: "inteldeviceplugins-system"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: "rigger-common"
  namespace: "inteldeviceplugins-system"
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
rules:
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch]
  - apiGroups: ["coordination.k8s.io"]
    resources: [leases]
    verbs: [get, list, watch, create, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: "rigger-fleet"
  namespace: "inteldeviceplugins-system"
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: "rigger-common"
  namespace: "inteldeviceplugins-system"
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: rigger-common}
subjects:
  - {kind: ServiceAccount, name: rigger, namespace: "inteldeviceplugins-system"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: "rigger-fleet"
  namespace: "inteldeviceplugins-system"
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: rigger-fleet}
subjects:
  - {kind: ServiceAccount, name: rigger, namespace: "inteldeviceplugins-system"}
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
    rigger/role: metrics
  name: rigger-metrics
  namespace: inteldeviceplugins-system
spec:
  selector:
    rigger/role: operator
  publishNotReadyAddresses: true # a pod that is not ready has the metrics that say why
  ports:
    - {name: metrics, port: 8080, targetPort: 8080, protocol: TCP}
---
apiVersion: v1
kind: Service
metadata:
  name: "rigger-webhook"
  namespace: "inteldeviceplugins-system"
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
spec:
  publishNotReadyAddresses: true
  selector:
    rigger/role: operator
  ports:
    - {name: https, port: 443, targetPort: 9443, protocol: TCP}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: "rigger"
  namespace: "inteldeviceplugins-system"
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
spec:
  replicas: 1
  selector:
    matchLabels:
      rigger/role: operator
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: rigger
        app.kubernetes.io/name: rigger
        app.kubernetes.io/version: 0.2.0
        nvidia.com/gpu-driver-upgrade-drain.skip: "true"
        rigger/role: operator
      annotations:
        kubectl.kubernetes.io/default-container: status
    spec:
      serviceAccountName: rigger
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - preference:
              matchExpressions:
              - key: node-role.kubernetes.io/control-plane
                operator: In
                values:
                - ""
            weight: 1
      nodeSelector:
        kubernetes.io/os: linux
      priorityClassName: system-node-critical
      tolerations:
      - effect: NoSchedule
        key: node-role.kubernetes.io/control-plane
        operator: Equal
        value: ""
      - effect: NoSchedule
        key: node.kubernetes.io/unschedulable
        operator: Exists
      containers:
        - name: admit
          image: "localhost/rigger:0.2.0"
          imagePullPolicy: "IfNotPresent"
          command: [rigger]
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          args:
            - admit
            - --bus=/run/rigger
            - --families=intel
            - --leader-elect
            - --liveness-bind-address=:18087
            - --webhook-bind-address=:9443
            - --webhook-cert-dir=/run/webhook
          ports:
            - {name: webhook, containerPort: 9443, protocol: TCP}
          readinessProbe:
            tcpSocket: {port: webhook}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /, port: 18087}
            initialDelaySeconds: 10
            periodSeconds: 20
            timeoutSeconds: 15
            failureThreshold: 3
          resources:
            requests:
              cpu: 5m
              memory: 10Mi
          volumeMounts:
            - {name: bus, mountPath: /run/rigger}
            - {name: certificate, mountPath: /run/webhook, readOnly: true}
        - name: watch
          image: "localhost/rigger:0.2.0"
          imagePullPolicy: "IfNotPresent"
          command: [rigger]
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          args:
            - watch
            - --bus=/run/rigger
            - --families=intel
            - --leader-elect
            - --liveness-bind-address=:18081
          livenessProbe:
            httpGet: {path: /, port: 18081}
            initialDelaySeconds: 10
            periodSeconds: 20
            timeoutSeconds: 15
            failureThreshold: 3
          env:
          - name: OPERATOR_NAMESPACE
            valueFrom:
              fieldRef:
                apiVersion: v1
                fieldPath: metadata.namespace
          - name: DEVICEPLUGIN_NAMESPACE
            value: inteldeviceplugins-system
          resources:
            requests:
              cpu: 5m
              memory: 10Mi
          volumeMounts:
            - {name: bus, mountPath: /run/rigger}
            - {name: token, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true}
        - name: validate
          image: "localhost/rigger:0.2.0"
          imagePullPolicy: "IfNotPresent"
          command: [rigger]
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          args:
            - validate
            - --bus=/run/rigger
            - --families=intel
            - --leader-elect
            - --liveness-bind-address=:18082
          livenessProbe:
            httpGet: {path: /, port: 18082}
            initialDelaySeconds: 10
            periodSeconds: 20
            timeoutSeconds: 15
            failureThreshold: 3
          resources:
            requests:
              cpu: 5m
              memory: 10Mi
          volumeMounts:
            - {name: bus, mountPath: /run/rigger}
        - name: render
          image: "localhost/rigger:0.2.0"
          imagePullPolicy: "IfNotPresent"
          command: [rigger]
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          args:
            - render
            - --bus=/run/rigger
            - --families=intel
            - --leader-elect
            - --liveness-bind-address=:18083
          livenessProbe:
            httpGet: {path: /, port: 18083}
            initialDelaySeconds: 10
            periodSeconds: 20
            timeoutSeconds: 15
            failureThreshold: 3
          resources:
            requests:
              cpu: 5m
              memory: 10Mi
          volumeMounts:
            - {name: bus, mountPath: /run/rigger}
        - name: upgrade
          image: "localhost/rigger:0.2.0"
          imagePullPolicy: "IfNotPresent"
          command: [rigger]
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          args:
            - upgrade
            - --bus=/run/rigger
            - --families=intel
            - --leader-elect
            - --liveness-bind-address=:18084
          livenessProbe:
            httpGet: {path: /, port: 18084}
            initialDelaySeconds: 10
            periodSeconds: 20
            timeoutSeconds: 15
            failureThreshold: 3
          resources:
            requests:
              cpu: 5m
              memory: 10Mi
          volumeMounts:
            - {name: bus, mountPath: /run/rigger}
        - name: apply
          image: "localhost/rigger:0.2.0"
          imagePullPolicy: "IfNotPresent"
          command: [rigger]
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          args:
            - apply
            - --bus=/run/rigger
            - --families=intel
            - --leader-elect
            - --liveness-bind-address=:18085
          livenessProbe:
            httpGet: {path: /, port: 18085}
            initialDelaySeconds: 10
            periodSeconds: 20
            timeoutSeconds: 15
            failureThreshold: 3
          resources:
            requests:
              cpu: 5m
              memory: 10Mi
          volumeMounts:
            - {name: bus, mountPath: /run/rigger}
            - {name: token, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true}
        - name: status
          image: "localhost/rigger:0.2.0"
          imagePullPolicy: "IfNotPresent"
          command: [rigger]
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          args:
            - status
            - --bus=/run/rigger
            - --families=intel
            - --leader-elect
            - --liveness-bind-address=:18086
            - --metrics-bind-address=:8080
            - --health-probe-bind-address=:8081
          ports:
            - {name: metrics, containerPort: 8080, protocol: TCP}
            - {name: health, containerPort: 8081, protocol: TCP}
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /, port: 18086}
            initialDelaySeconds: 10
            periodSeconds: 20
            timeoutSeconds: 15
            failureThreshold: 3
          resources:
            requests:
              cpu: 5m
              memory: 10Mi
          volumeMounts:
            - {name: bus, mountPath: /run/rigger}
            - {name: token, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true}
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
        - name: certificate
          secret: {secretName: "rigger-webhook"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: rigger-inteldeviceplugins-system-intel
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
  annotations:
    cert-manager.io/inject-ca-from: inteldeviceplugins-system/rigger-webhook
webhooks:
  - name: mdlbdeviceplugin.kb.io
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    failurePolicy: Fail
    clientConfig:
      service: {name: rigger-webhook, namespace: "inteldeviceplugins-system", port: 443, path: /mutate-deviceplugin-intel-com-v1-dlbdeviceplugin}
    rules:
      - apiGroups: [deviceplugin.intel.com]
        resources: [dlbdeviceplugins]
        operations: [CREATE, UPDATE]
        apiVersions: [v1]
        scope: Cluster
  - name: mdsadeviceplugin.kb.io
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    failurePolicy: Fail
    clientConfig:
      service: {name: rigger-webhook, namespace: "inteldeviceplugins-system", port: 443, path: /mutate-deviceplugin-intel-com-v1-dsadeviceplugin}
    rules:
      - apiGroups: [deviceplugin.intel.com]
        resources: [dsadeviceplugins]
        operations: [CREATE, UPDATE]
        apiVersions: [v1]
        scope: Cluster
  - name: mfpgadeviceplugin.kb.io
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    failurePolicy: Fail
    clientConfig:
      service: {name: rigger-webhook, namespace: "inteldeviceplugins-system", port: 443, path: /mutate-deviceplugin-intel-com-v1-fpgadeviceplugin}
    rules:
      - apiGroups: [deviceplugin.intel.com]
        resources: [fpgadeviceplugins]
        operations: [CREATE, UPDATE]
        apiVersions: [v1]
        scope: Cluster
  - name: fpga.mutator.webhooks.intel.com
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    failurePolicy: Ignore
    clientConfig:
      service: {name: rigger-webhook, namespace: "inteldeviceplugins-system", port: 443, path: /pods}
    rules:
      - apiGroups: [""]
        resources: [pods]
        operations: [CREATE]
        apiVersions: [v1]
        scope: Namespaced
  - name: mgpudeviceplugin.kb.io
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    failurePolicy: Fail
    clientConfig:
      service: {name: rigger-webhook, namespace: "inteldeviceplugins-system", port: 443, path: /mutate-deviceplugin-intel-com-v1-gpudeviceplugin}
    rules:
      - apiGroups: [deviceplugin.intel.com]
        resources: [gpudeviceplugins]
        operations: [CREATE, UPDATE]
        apiVersions: [v1]
        scope: Cluster
  - name: miaadeviceplugin.kb.io
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    failurePolicy: Fail
    clientConfig:
      service: {name: rigger-webhook, namespace: "inteldeviceplugins-system", port: 443, path: /mutate-deviceplugin-intel-com-v1-iaadeviceplugin}
    rules:
      - apiGroups: [deviceplugin.intel.com]
        resources: [iaadeviceplugins]
        operations: [CREATE, UPDATE]
        apiVersions: [v1]
        scope: Cluster
  - name: mnpudeviceplugin.kb.io
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    failurePolicy: Fail
    clientConfig:
      service: {name: rigger-webhook, namespace: "inteldeviceplugins-system", port: 443, path: /mutate-deviceplugin-intel-com-v1-npudeviceplugin}
    rules:
      - apiGroups: [deviceplugin.intel.com]
        resources: [npudeviceplugins]
        operations: [CREATE, UPDATE]
        apiVersions: [v1]
        scope: Cluster
  - name: mqatdeviceplugin.kb.io
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    failurePolicy: Fail
    clientConfig:
      service: {name: rigger-webhook, namespace: "inteldeviceplugins-system", port: 443, path: /mutate-deviceplugin-intel-com-v1-qatdeviceplugin}
    rules:
      - apiGroups: [deviceplugin.intel.com]
        resources: [qatdeviceplugins]
        operations: [CREATE, UPDATE]
        apiVersions: [v1]
        scope: Cluster
  - name: msgxdeviceplugin.kb.io
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    failurePolicy: Fail
    reinvocationPolicy: IfNeeded
    clientConfig:
      service: {name: rigger-webhook, namespace: "inteldeviceplugins-system", port: 443, path: /mutate-deviceplugin-intel-com-v1-sgxdeviceplugin}
    rules:
      - apiGroups: [deviceplugin.intel.com]
        resources: [sgxdeviceplugins]
        operations: [CREATE, UPDATE]
        apiVersions: [v1]
        scope: Cluster
  - name: sgx.mutator.webhooks.intel.com
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    failurePolicy: Ignore
    reinvocationPolicy: IfNeeded
    clientConfig:
      service: {name: rigger-webhook, namespace: "inteldeviceplugins-system", port: 443, path: /mutate--v1-pod}
    rules:
      - apiGroups: [""]
        resources: [pods]
        operations: [CREATE]
        apiVersions: [v1]
        scope: Namespaced
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: rigger-inteldeviceplugins-system-intel
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
  annotations:
    cert-manager.io/inject-ca-from: inteldeviceplugins-system/rigger-webhook
webhooks:
  - name: vdlbdeviceplugin.kb.io
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    failurePolicy: Fail
    clientConfig:
      service: {name: rigger-webhook, namespace: "inteldeviceplugins-system", port: 443, path: /validate-deviceplugin-intel-com-v1-dlbdeviceplugin}
    rules:
      - apiGroups: [deviceplugin.intel.com]
        resources: [dlbdeviceplugins]
        operations: [CREATE, UPDATE]
        apiVersions: [v1]
        scope: Cluster
  - name: vdsadeviceplugin.kb.io
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    failurePolicy: Fail
    clientConfig:
      service: {name: rigger-webhook, namespace: "inteldeviceplugins-system", port: 443, path: /validate-deviceplugin-intel-com-v1-dsadeviceplugin}
    rules:
      - apiGroups: [deviceplugin.intel.com]
        resources: [dsadeviceplugins]
        operations: [CREATE, UPDATE]
        apiVersions: [v1]
        scope: Cluster
  - name: vfpgadeviceplugin.kb.io
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    failurePolicy: Fail
    clientConfig:
      service: {name: rigger-webhook, namespace: "inteldeviceplugins-system", port: 443, path: /validate-deviceplugin-intel-com-v1-fpgadeviceplugin}
    rules:
      - apiGroups: [deviceplugin.intel.com]
        resources: [fpgadeviceplugins]
        operations: [CREATE, UPDATE]
        apiVersions: [v1]
        scope: Cluster
  - name: vgpudeviceplugin.kb.io
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    failurePolicy: Fail
    clientConfig:
      service: {name: rigger-webhook, namespace: "inteldeviceplugins-system", port: 443, path: /validate-deviceplugin-intel-com-v1-gpudeviceplugin}
    rules:
      - apiGroups: [deviceplugin.intel.com]
        resources: [gpudeviceplugins]
        operations: [CREATE, UPDATE]
        apiVersions: [v1]
        scope: Cluster
  - name: viaadeviceplugin.kb.io
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    failurePolicy: Fail
    clientConfig:
      service: {name: rigger-webhook, namespace: "inteldeviceplugins-system", port: 443, path: /validate-deviceplugin-intel-com-v1-iaadeviceplugin}
    rules:
      - apiGroups: [deviceplugin.intel.com]
        resources: [iaadeviceplugins]
        operations: [CREATE, UPDATE]
        apiVersions: [v1]
        scope: Cluster
  - name: vnpudeviceplugin.kb.io
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    failurePolicy: Fail
    clientConfig:
      service: {name: rigger-webhook, namespace: "inteldeviceplugins-system", port: 443, path: /validate-deviceplugin-intel-com-v1-npudeviceplugin}
    rules:
      - apiGroups: [deviceplugin.intel.com]
        resources: [npudeviceplugins]
        operations: [CREATE, UPDATE]
        apiVersions: [v1]
        scope: Cluster
  - name: vqatdeviceplugin.kb.io
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    failurePolicy: Fail
    clientConfig:
      service: {name: rigger-webhook, namespace: "inteldeviceplugins-system", port: 443, path: /validate-deviceplugin-intel-com-v1-qatdeviceplugin}
    rules:
      - apiGroups: [deviceplugin.intel.com]
        resources: [qatdeviceplugins]
        operations: [CREATE, UPDATE]
        apiVersions: [v1]
        scope: Cluster
  - name: vsgxdeviceplugin.kb.io
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    failurePolicy: Fail
    clientConfig:
      service: {name: rigger-webhook, namespace: "inteldeviceplugins-system", port: 443, path: /validate-deviceplugin-intel-com-v1-sgxdeviceplugin}
    rules:
      - apiGroups: [deviceplugin.intel.com]
        resources: [sgxdeviceplugins]
        operations: [CREATE, UPDATE]
        apiVersions: [v1]
        scope: Cluster
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: "rigger-webhook"
  namespace: "inteldeviceplugins-system"
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
spec:
  secretName: "rigger-webhook"
  commonName: rigger-webhook
  dnsNames: [rigger-webhook.inteldeviceplugins-system.svc]
  issuerRef: {"kind":"Issuer","name":"rigger-webhook"}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: "rigger-webhook"
  namespace: "inteldeviceplugins-system"
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
spec: {selfSigned: {}}
