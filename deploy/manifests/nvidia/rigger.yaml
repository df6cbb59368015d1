# Generated from deploy/chart by `make manifests`. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  name: gpu-operator
  labels: {pod-security.kubernetes.io/enforce: privileged}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: "rigger"
  namespace: "gpu-operator"
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rigger-gpu-operator-common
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
  name: rigger-gpu-operator-fleet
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
  name: rigger-gpu-operator-nvidia
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
rules:
  - apiGroups: ["nvidia.com"]
    resources: [clusterpolicies, nvidiadrivers, gpuclusters]
    verbs: [get, list, watch, patch]
  - apiGroups: ["nvidia.com"]
    resources: [clusterpolicies/finalizers, nvidiadrivers/finalizers]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: ["nvidia.com"]
    resources: [clusterpolicies/status, nvidiadrivers/status, gpuclusters/status]
    verbs: [update, patch]
  - apiGroups: ["rbac.authorization.k8s.io"]
    resources: [clusterroles, clusterrolebindings]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: ["config.openshift.io"]
    resources: [clusterversions, proxies]
    verbs: [get, list, watch]
  - apiGroups: ["resource.nvidia.com"]
    resources: [computedomaincliques]
    verbs: [get, list, watch, create, update, patch]
  - apiGroups: ["resource.nvidia.com"]
    resources: [computedomains, computedomains/status]
    verbs: [get, list, watch, update, patch]
  - apiGroups: ["apps"]
    resources: [daemonsets]
    verbs: [get, list, watch]
  - apiGroups: ["resource.k8s.io"]
    resources: [deviceclasses, resourceclaimtemplates]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: ["nvidia.com"]
    resources: [gpuclusters/finalizers]
    verbs: [update]
  - apiGroups: ["image.openshift.io"]
    resources: [imagestreams]
    verbs: [get, list, watch]
  - apiGroups: ["coordination.k8s.io"]
    resources: [leases]
    verbs: [get, create, update]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [patch]
  - apiGroups: [""]
    resources: [nodes]
    verbs: [update, patch]
  - apiGroups: ["policy"]
    resources: [poddisruptionbudgets]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [pods]
    verbs: [patch]
  - apiGroups: [""]
    resources: [pods/eviction]
    verbs: [create]
  - apiGroups: ["resource.k8s.io"]
    resources: [resourceclaims]
    verbs: [get, list, watch]
  - apiGroups: ["resource.k8s.io"]
    resources: [resourceslices]
    verbs: [get, list, watch, create, update, delete]
  - apiGroups: ["node.k8s.io"]
    resources: [runtimeclasses]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: ["security.openshift.io"]
    resources: [securitycontextconstraints]
    verbs: [get, list, watch, create, update, patch, delete, use]
  - apiGroups: ["admissionregistration.k8s.io"]
    resources: [validatingadmissionpolicies, validatingadmissionpolicybindings]
    verbs: [get, list, watch, create, update, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rigger-gpu-operator-common
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rigger-gpu-operator-common}
subjects:
  - {kind: ServiceAccount, name: rigger, namespace: "gpu-operator"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rigger-gpu-operator-fleet
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rigger-gpu-operator-fleet}
subjects:
  - {kind: ServiceAccount, name: rigger, namespace: "gpu-operator"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rigger-gpu-operator-nvidia
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rigger-gpu-operator-nvidia}
subjects:
  - {kind: ServiceAccount, name: rigger, namespace: "gpu-operator"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: "rigger-common"
  namespace: "gpu-operator"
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
  namespace: "gpu-operator"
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
kind: Role
metadata:
  name: "rigger-nvidia"
  namespace: "gpu-operator"
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
rules:
  - apiGroups: [""]
    resources: [configmaps, services, serviceaccounts, pods]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: ["apps"]
    resources: [daemonsets, deployments]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [""]
    resources: [endpoints]
    verbs: [get, list, watch]
  - apiGroups: ["nfd.k8s-sigs.io"]
    resources: [nodefeatures]
    verbs: [get, list, watch, create, update]
  - apiGroups: [""]
    resources: [resourcequotas]
    verbs: [list]
  - apiGroups: ["rbac.authorization.k8s.io"]
    resources: [roles, rolebindings]
    verbs: [get, list, watch, create, update, patch, delete]
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, list, watch]
  - apiGroups: ["monitoring.coreos.com"]
    resources: [servicemonitors, prometheusrules]
    verbs: [get, list, watch, create, update, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: "rigger-common"
  namespace: "gpu-operator"
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: rigger-common}
subjects:
  - {kind: ServiceAccount, name: rigger, namespace: "gpu-operator"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: "rigger-fleet"
  namespace: "gpu-operator"
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: rigger-fleet}
subjects:
  - {kind: ServiceAccount, name: rigger, namespace: "gpu-operator"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: "rigger-nvidia"
  namespace: "gpu-operator"
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: rigger-nvidia}
subjects:
  - {kind: ServiceAccount, name: rigger, namespace: "gpu-operator"}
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
  namespace: gpu-operator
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
  namespace: "gpu-operator"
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
        app: gpu-operator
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
            - --families=nvidia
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
          - name: DRIVER_MANAGER_IMAGE
            value: nvcr.io/nvidia/cloud-native/k8s-driver-manager:v0.12.0
          - name: VALIDATOR_IMAGE
            value: nvcr.io/nvidia/gpu-operator:v26.7.0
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
            - --families=nvidia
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
            - --families=nvidia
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
            - --families=nvidia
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
            - --families=nvidia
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
            - --families=nvidia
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
