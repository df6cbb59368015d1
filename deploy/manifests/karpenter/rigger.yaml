# Generated from deploy/chart by `make manifests`. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  name: rigger
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: "rigger"
  namespace: "rigger"
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rigger-rigger-common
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
  name: rigger-rigger-karpenter
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
rules:
  - apiGroups: ["karpenter.azure.com"]
    resources: [aksnodeclasses]
    verbs: [get, list, watch]
  - apiGroups: ["karpenter.k8s.aws"]
    resources: [ec2nodeclasses]
    verbs: [get, list, watch]
  - apiGroups: ["karpenter.kwok.sh"]
    resources: [kwoknodeclasses]
    verbs: [get, list, watch]
  - apiGroups: ["eks.amazonaws.com"]
    resources: [nodeclasses]
    verbs: [get, list, watch]
  - apiGroups: ["karpenter.sh"]
    resources: [nodepools]
    verbs: [get, list, watch]
  - apiGroups: ["karpenter.sh"]
    resources: [nodepools/status]
    verbs: [patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rigger-rigger-common
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rigger-rigger-common}
subjects:
  - {kind: ServiceAccount, name: rigger, namespace: "rigger"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: rigger-rigger-karpenter
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rigger-rigger-karpenter}
subjects:
  - {kind: ServiceAccount, name: rigger, namespace: "rigger"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: "rigger-common"
  namespace: "rigger"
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
kind: RoleBinding
metadata:
  name: "rigger-common"
  namespace: "rigger"
  labels:
    app.kubernetes.io/instance: rigger
    app.kubernetes.io/name: rigger
    app.kubernetes.io/version: 0.2.0
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: rigger-common}
subjects:
  - {kind: ServiceAccount, name: rigger, namespace: "rigger"}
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
  namespace: rigger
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
  namespace: "rigger"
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
            - --families=karpenter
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
            - --families=karpenter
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
            - --families=karpenter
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
            - --families=karpenter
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
            - --families=karpenter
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
            - --families=karpenter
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
