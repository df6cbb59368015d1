# Generated from deploy/chart by `make manifests`. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  name: kube-amd-gpu
  labels: {pod-security.kubernetes.io/enforce: privileged}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
  name: amd-gpu-operator-config-manager
  namespace: kube-amd-gpu
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
  name: amd-gpu-operator-dra-driver
  namespace: kube-amd-gpu
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
  name: amd-gpu-operator-kmm-device-plugin
  namespace: kube-amd-gpu
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
  name: amd-gpu-operator-kmm-module-loader
  namespace: kube-amd-gpu
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
  name: amd-gpu-operator-metrics-exporter
  namespace: kube-amd-gpu
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
  name: amd-gpu-operator-metrics-exporter-rbac-proxy
  namespace: kube-amd-gpu
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
  name: amd-gpu-operator-node-labeller
  namespace: kube-amd-gpu
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
  name: amd-gpu-operator-test-runner
  namespace: kube-amd-gpu
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
  name: amd-gpu-operator-utils-container
  namespace: kube-amd-gpu
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: "rigger"
  namespace: "kube-amd-gpu"
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rigger-kube-amd-gpu-amd-config-manager
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
rules:
  - {apiGroups: [security.openshift.io], resources: [securitycontextconstraints], resourceNames: [privileged], verbs: [use]}
  - apiGroups: ["apps"]
    resources: [daemonsets]
    verbs: [get, list, watch, create, update, delete]
  - apiGroups: [""]
    resources: [events]
    verbs: [create, get, list, update]
  - apiGroups: ["kmm.sigs.x-k8s.io"]
    resources: [nodemodulesconfigs, nodemodulesconfigs/status]
    verbs: [get, delete]
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, list, watch, update, patch]
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch, create, update, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rigger-kube-amd-gpu-amd-dra-driver
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
rules:
  - {apiGroups: [security.openshift.io], resources: [securitycontextconstraints], resourceNames: [privileged], verbs: [use]}
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get]
  - apiGroups: ["resource.k8s.io"]
    resources: [resourceclaims]
    verbs: [get]
  - apiGroups: ["resource.k8s.io"]
    resources: [resourceslices]
    verbs: [get, list, watch, create, update, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rigger-kube-amd-gpu-amd-kmm-device-plugin
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
rules:
  - {apiGroups: [security.openshift.io], resources: [securitycontextconstraints], resourceNames: [privileged], verbs: [use]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rigger-kube-amd-gpu-amd-kmm-module-loader
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
rules:
  - {apiGroups: [security.openshift.io], resources: [securitycontextconstraints], resourceNames: [privileged], verbs: [use]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rigger-kube-amd-gpu-amd-metrics-exporter
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
rules:
  - {apiGroups: [security.openshift.io], resources: [securitycontextconstraints], resourceNames: [privileged], verbs: [use]}
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, list, watch, update]
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rigger-kube-amd-gpu-amd-metrics-exporter-rbac-proxy
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
rules:
  - {apiGroups: [security.openshift.io], resources: [securitycontextconstraints], resourceNames: [privileged], verbs: [use]}
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, list, watch, update]
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch]
  - apiGroups: ["authorization.k8s.io"]
    resources: [subjectaccessreviews]
    verbs: [create]
  - apiGroups: ["authentication.k8s.io"]
    resources: [tokenreviews]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rigger-kube-amd-gpu-amd-node-labeller
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
rules:
  - {apiGroups: [security.openshift.io], resources: [securitycontextconstraints], resourceNames: [privileged], verbs: [use]}
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, list, watch, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rigger-kube-amd-gpu-amd-test-runner
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
rules:
  - {apiGroups: [security.openshift.io], resources: [securitycontextconstraints], resourceNames: [privileged], verbs: [use]}
  - apiGroups: [""]
    resources: [events]
    verbs: [create, get, list, update]
  - apiGroups: [""]
    resources: [nodes]
    verbs: [patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rigger-kube-amd-gpu-amd-utils-container
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
rules:
  - {apiGroups: [security.openshift.io], resources: [securitycontextconstraints], resourceNames: [privileged], verbs: [use]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rigger-kube-amd-gpu-common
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
  name: rigger-kube-amd-gpu-fleet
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
  name: rigger-kube-amd-gpu-amd
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
rules:
  - apiGroups: ["resource.k8s.io"]
    resources: [deviceclasses]
    verbs: [get, list, watch, create, patch]
  - apiGroups: ["amd.com"]
    resources: [deviceconfigs]
    verbs: [get, list, watch, patch]
  - apiGroups: ["amd.com"]
    resources: [deviceconfigs/finalizers]
    verbs: [update]
  - apiGroups: ["amd.com"]
    resources: [deviceconfigs/status]
    verbs: [patch]
  - apiGroups: ["kmm.sigs.x-k8s.io"]
    resources: [nodemodulesconfigs]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [nodes]
    verbs: [patch]
  - apiGroups: ["policy"]
    resources: [poddisruptionbudgets]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [pods]
    verbs: [delete]
  - apiGroups: [""]
    resources: [pods/eviction]
    verbs: [create]
  - apiGroups: ["resource.k8s.io"]
    resources: [resourceclaims]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rigger-kube-amd-gpu-amd-config-manager
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rigger-kube-amd-gpu-amd-config-manager}
subjects:
  - {kind: ServiceAccount, name: amd-gpu-operator-config-manager, namespace: "kube-amd-gpu"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rigger-kube-amd-gpu-amd-dra-driver
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rigger-kube-amd-gpu-amd-dra-driver}
subjects:
  - {kind: ServiceAccount, name: amd-gpu-operator-dra-driver, namespace: "kube-amd-gpu"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rigger-kube-amd-gpu-amd-kmm-device-plugin
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rigger-kube-amd-gpu-amd-kmm-device-plugin}
subjects:
  - {kind: ServiceAccount, name: amd-gpu-operator-kmm-device-plugin, namespace: "kube-amd-gpu"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rigger-kube-amd-gpu-amd-kmm-module-loader
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rigger-kube-amd-gpu-amd-kmm-module-loader}
subjects:
  - {kind: ServiceAccount, name: amd-gpu-operator-kmm-module-loader, namespace: "kube-amd-gpu"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rigger-kube-amd-gpu-amd-metrics-exporter
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rigger-kube-amd-gpu-amd-metrics-exporter}
subjects:
  - {kind: ServiceAccount, name: amd-gpu-operator-metrics-exporter, namespace: "kube-amd-gpu"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rigger-kube-amd-gpu-amd-metrics-exporter-rbac-proxy
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rigger-kube-amd-gpu-amd-metrics-exporter-rbac-proxy}
subjects:
  - {kind: ServiceAccount, name: amd-gpu-operator-metrics-exporter-rbac-proxy, namespace: "kube-amd-gpu"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rigger-kube-amd-gpu-amd-node-labeller
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rigger-kube-amd-gpu-amd-node-labeller}
subjects:
  - {kind: ServiceAccount, name: amd-gpu-operator-node-labeller, namespace: "kube-amd-gpu"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rigger-kube-amd-gpu-amd-test-runner
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rigger-kube-amd-gpu-amd-test-runner}
subjects:
  - {kind: ServiceAccount, name: amd-gpu-operator-test-runner, namespace: "kube-amd-gpu"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rigger-kube-amd-gpu-amd-utils-container
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rigger-kube-amd-gpu-amd-utils-container}
subjects:
  - {kind: ServiceAccount, name: amd-gpu-operator-utils-container, namespace: "kube-amd-gpu"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rigger-kube-amd-gpu-common
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rigger-kube-amd-gpu-common}
subjects:
  - {kind: ServiceAccount, name: rigger, namespace: "kube-amd-gpu"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rigger-kube-amd-gpu-fleet
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rigger-kube-amd-gpu-fleet}
subjects:
  - {kind: ServiceAccount, name: rigger, namespace: "kube-amd-gpu"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rigger-kube-amd-gpu-amd
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rigger-kube-amd-gpu-amd}
subjects:
  - {kind: ServiceAccount, name: rigger, namespace: "kube-amd-gpu"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
  name: rigger-kube-amd-gpu-amd
  namespace: kube-amd-gpu
rules:
  - apiGroups: [""]
    resources: [configmaps, services, secrets, pods]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: ["apps"]
    resources: [daemonsets]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: ["coordination.k8s.io"]
    resources: [leases]
    verbs: [get, list, watch, create, update]
  - apiGroups: ["kmm.sigs.x-k8s.io"]
    resources: [moduleimagesconfigs]
    verbs: [get, list, watch]
  - apiGroups: ["kmm.sigs.x-k8s.io"]
    resources: [modules]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: ["security.openshift.io"]
    resources: [securitycontextconstraints]
    verbs: [use]
  - apiGroups: ["monitoring.coreos.com"]
    resources: [servicemonitors]
    verbs: [get, list, watch, create, update, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: "rigger-common"
  namespace: "kube-amd-gpu"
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
  namespace: "kube-amd-gpu"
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
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
  name: rigger-kube-amd-gpu-amd
  namespace: kube-amd-gpu
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: rigger-kube-amd-gpu-amd}
subjects:
  - {kind: ServiceAccount, name: rigger, namespace: "kube-amd-gpu"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: "rigger-common"
  namespace: "kube-amd-gpu"
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: rigger-common}
subjects:
  - {kind: ServiceAccount, name: rigger, namespace: "kube-amd-gpu"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: "rigger-fleet"
  namespace: "kube-amd-gpu"
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: rigger-fleet}
subjects:
  - {kind: ServiceAccount, name: rigger, namespace: "kube-amd-gpu"}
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
  namespace: kube-amd-gpu
spec:
  selector:
    rigger/role: operator
  publishNotReadyAddresses: true # a pod that is not ready has the metrics that say why
  ports:
    - {name: metrics, port: 8080, targetPort: 8080, protocol: TCP}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: "rigger"
  namespace: "kube-amd-gpu"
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
      - key: amd-gpu-driver-upgrade
        operator: Exists
      containers:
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
            - --families=amd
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
          - name: AMD_OPERATOR_NAMESPACE
            value: kube-amd-gpu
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
            - --families=amd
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
            - --families=amd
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
            - --families=amd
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
            - --families=amd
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
            - --families=amd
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
---
apiVersion: nfd.k8s-sigs.io/v1alpha1
kind: NodeFeatureRule
metadata:
  name: rigger-kube-amd-gpu-amd-gpus
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
  annotations:
    # Without it the nodes lose their labels, and KMM unloads their drivers at once.
    helm.sh/resource-policy: keep
spec:
  rules:
    - name: amd-gpu
      labels: {feature.node.kubernetes.io/amd-gpu: "true"}
      matchFeatures:
        - feature: pci.device
          matchExpressions:
            vendor: {op: In, value: ["1002"]}
            device: {op: In, value: ["75a3","75a0","75a8","74a5","74a2","74a8","74a0","74a1","74a9","740f","7408","740c","738c","738e","7460","7448","744b","744a","7449","745e","73a2","73a3","73ab","73a1","7551","7550","744c","73af","73bf","7590"]}
    - name: amd-gpu-mi210
      labels: {feature.node.kubernetes.io/amd-gpu-mi210: "true"}
      matchFeatures:
        - feature: pci.device
          matchExpressions:
            vendor: {op: In, value: ["1002"]}
            device: {op: In, value: ["740f"]}
    - name: amd-gpu-mi300x
      labels: {feature.node.kubernetes.io/amd-gpu-mi300x: "true"}
      matchFeatures:
        - feature: pci.device
          matchExpressions:
            vendor: {op: In, value: ["1002"]}
            device: {op: In, value: ["74a1"]}
    - name: amd-vgpu
      labels: {feature.node.kubernetes.io/amd-vgpu: "true"}
      matchFeatures:
        - feature: pci.device
          matchExpressions:
            vendor: {op: In, value: ["1002"]}
            device: {op: In, value: ["7410","74b5","74bd","74b6","74bc","74b9","75b8","75b0","75b3","7461","73ae"]}
