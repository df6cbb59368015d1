# What the ServiceAccount amd-gpu-operator-NAME may do, in the notation of permissions.yaml. On OpenShift each may also
# run privileged pods.
kmm-device-plugin: {}
kmm-module-loader: {}
utils-container: {}
node-labeller:
  nodes: read update
metrics-exporter:
  nodes: read update
  pods: read
  events: create
metrics-exporter-rbac-proxy:
  nodes: read update
  pods: read
  tokenreviews.authentication.k8s.io: create
  subjectaccessreviews.authorization.k8s.io: create
test-runner:
  nodes: patch
  events: create get list update
config-manager:
  nodes: read update patch
  events: create get list update
  pods: read create update delete
  daemonsets.apps: read create update delete
  nodemodulesconfigs,nodemodulesconfigs/status.kmm.sigs.x-k8s.io: get delete
dra-driver:
  nodes: get
  resourceclaims.resource.k8s.io: get
  resourceslices.resource.k8s.io: manage
