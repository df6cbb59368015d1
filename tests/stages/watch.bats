#!/usr/bin/env bats
# rigger watch -f: manifests as rows, with no cluster.
load ../lab/helpers
load watch

STATE=nvidia.com/gpu-driver-upgrade-state

watch_stdin() { rigger watch -f - "$@" >seen; }

# refused MESSAGE...: of the file bad.yaml, which comes on stdin.
refused() {
  cat >bad.yaml
  run -1 --separate-stderr rigger watch -f bad.yaml
  [ "$output" = "" ]
  is "rigger watch: $*" echo "${stderr-}"
}

driver_head() { printf 'apiVersion: nvidia.com/v1alpha1\nkind: NVIDIADriver\nmetadata:\n  name: gold\nspec:\n'; }

@test "a resource gets the CRD's defaults, a generation, its source and a UID that depends on its key alone" {
  driver gold | watch_stdin
  is '["auto",1,true,"stdin:2"]' row object NVIDIADriver/gold \
    '[.spec.kernelModuleType, .metadata.generation, .metadata.uidMadeUp, .source]'
  is '[true,true]' row family nvidia '[.synced, .offline]'
  uid=$(row object NVIDIADriver/gold .metadata.uid)
  { driver other; driver gold '.spec.version = "1.2.3"'; } | watch_stdin
  is "$uid" row object NVIDIADriver/gold .metadata.uid
  [ "$(row object NVIDIADriver/other .metadata.uid)" != "$uid" ]
}

@test "a List, JSON, CRLF with a BOM and a folder give the same rows as plain documents" {
  plain() { tables 'del(.object[].source)'; }
  { gpu_node a; driver gold; } >plain.yaml
  rigger watch -f plain.yaml >seen
  is a keys node
  expected=$(plain)
  grep -v '^---' plain.yaml | jq --slurp '{apiVersion: "v1", kind: "List", items: .}' | watch_stdin
  is "$expected" plain
  { printf '\xef\xbb\xbf# saved on Windows\n---\n'; cat plain.yaml; } | sed 's/$/\r/' | watch_stdin
  is "$expected" plain
  mkdir folder
  gpu_node a >folder/node.yml
  driver gold | grep -v '^---' >folder/driver.json
  echo 'not: [a manifest' >folder/notes.txt
  rigger watch -f folder >seen
  is "$expected" plain
}

@test "a class holds only the pairs that a selector names" {
  { gpu_node a rack=1; gpu_node b rack=2; gpu_node c rack=3 "$STATE=upgrade-done"; } >nodes.yaml
  rigger watch -f nodes.yaml >seen
  is 1 tables '.class | length'
  is '[["nfd"],"containerd"]' class_of a '[.marks, .runtime]'
  is upgrade-done row node c ".labels[\"$STATE\"]"
  driver gold '.spec.nodeSelector = {"kubernetes.io/hostname": "b"}' | watch_stdin -f nodes.yaml
  is 2 tables '.class | length'
  is b class_of b '.labels["kubernetes.io/hostname"]'
  is null class_of a '.labels["kubernetes.io/hostname"]'
}

@test "a node's row tells of its readiness, cordon, taints and what it lacks" {
  {
    fixture node down '.status.conditions = [{type: "Ready", status: "Unknown"}] | .spec.unschedulable = true
      | .spec.taints = [{key: "k", effect: "NoSchedule"}]
      | .metadata.annotations = {"rigger/upgrade-x": "a\"b", other: "x"}'
    echo '--- {apiVersion: v1, kind: Node, metadata: {name: bare}}'
  } | watch_stdin
  is '[true,true,[{"effect":"NoSchedule","key":"k"}]]' row node down '[.notReady, .unschedulable, .taints]'
  is '{"rigger/upgrade-x":"a\"b"}' row node down .annotations
  is '{"lacks":["labels","annotations"]}' row node bare 'del(.uid, .class)'
}

@test "a class sees a deadline as running or due" {
  {
    fixture node soon '.metadata.annotations["rigger/grace-ends"] = "99999999999"'
    fixture node past '.metadata.annotations["rigger/grace-ends"] = "1000"'
  } | watch_stdin
  is running class_of soon '.annotations["rigger/grace-ends"]'
  is due class_of past '.annotations["rigger/grace-ends"]'
}

@test "a Secret's values are in no row and no message" {
  watch_stdin <<'YAML'
apiVersion: v1
kind: Secret
metadata:
  name: licence
  annotations: {kubectl.kubernetes.io/last-applied-configuration: '{"stringData":{"key":"hunter2"}}'}
stringData: {key: hunter2}
data: {other: hunter2}
YAML
  is Secret/gpu-operator/licence keys object Secret
  run -1 grep hunter2 seen
}

@test "only what a resource owns, or rigger or a predecessor wrote, has a live row" {
  config() {
    jq -n --arg name "$1" "{apiVersion: \"v1\", kind: \"ConfigMap\", metadata: ({\$name} + $2), data: {a: \"b\"}}"
  }
  {
    config users '{}'
    config owned '{ownerReferences: [{kind: "ClusterPolicy", name: "p"}]}'
    config written '{resourceVersion: "7",
      managedFields: [{manager: "gpu-operator"}, {manager: "x", subresource: "status"}]}'
    config elsewhere '{namespace: "other", ownerReferences: [{kind: "ClusterPolicy", name: "p"}]}'
  } | jq --slurp '{apiVersion: "v1", kind: "List", items: .}' | watch_stdin
  is 'ConfigMap/gpu-operator/owned ConfigMap/gpu-operator/written' keys live
  is '[[{"manager":"gpu-operator"}],null,{"a":"b"}]' row live ConfigMap/gpu-operator/written \
    '[.metadata.managedFields, .metadata.resourceVersion, .data]'
  is '[{"a":"b"},["a"]]' row object ConfigMap/gpu-operator/users '[.data, .summary.keys]'
}

@test "a pod's row says where it is meant to run and what troubles it" {
  watch_stdin <<'YAML'
apiVersion: v1
kind: Pod
metadata:
  name: driver
  uid: u
  creationTimestamp: "2026-01-01T00:00:00Z"
  ownerReferences: [{kind: DaemonSet, name: ds, uid: d, controller: true}]
spec:
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [gpu-1]}]}]
  initContainers: [{name: init, env: [{name: DRIVER_CONFIG_DIGEST, value: "1"}, {name: OTHER, value: x}]}]
  containers:
    - name: main
      image: driver:1
      env: [{name: DRIVER_CONFIG_DIGEST, value: "2"}]
      resources: {limits: {cpu: 1, nvidia.com/gpu: 1}}
  resourceClaims: [{name: a, resourceClaimName: shared}, {name: b, resourceClaimTemplateName: t}]
  volumes: [{name: scratch, emptyDir: {}}]
status:
  phase: Pending
  resourceClaimStatuses: [{name: b, resourceClaimName: made}]
  initContainerStatuses: [{name: init, ready: false, restartCount: 4, state: {waiting: {reason: CrashLoopBackOff}}}]
  containerStatuses: [{name: main, ready: false, state: {waiting: {reason: PodInitializing}}}]
YAML
  is '["gpu-1",true,1767225600,"driver:1",4,true,null]' row pod gpu-operator/driver \
    '[.node, .unbound, .created, .image, .restarts, .emptyDir, .ready]'
  is '[{"DRIVER_CONFIG_DIGEST":"1"},["nvidia.com/gpu"],["made","shared"]]' \
    row pod gpu-operator/driver '[.env, .resources, .claims]'
  is '{"container":"init","reason":"CrashLoopBackOff"}' row pod gpu-operator/driver .trouble
}

@test "users' pods have rows only on nodes that are being upgraded, or with --workloads if they hold a device" {
  { gpu_node a "$STATE=drain-required"; gpu_node b; job on-a a; job on-b b; } >all.yaml
  job web b 'del(.spec.containers[0].resources)' >>all.yaml
  rigger watch -f all.yaml >seen
  is default/on-a keys pod
  is Pod/node/a keys synced Pod/
  is null row family nvidia .workloads
  rigger watch -f all.yaml --workloads >seen
  is 'default/on-a default/on-b' keys pod
  is true row family nvidia .workloads
}

@test "a DaemonSet's revision is its newest" {
  for revision in 2:second 10:tenth 1:first; do
    echo "--- {apiVersion: apps/v1, kind: ControllerRevision, revision: ${revision%:*}, metadata: {name: ${revision#*:},
      labels: {controller-revision-hash: ${revision#*:}},
      ownerReferences: [{kind: DaemonSet, uid: d, controller: true}]}}"
  done | watch_stdin
  is '{"d":{"hash":"tenth"}}' tables .revision
}

@test "a claim that holds a GPU marks its node" {
  {
    gpu_node a
    for driver in gpu.nvidia.com net.example.com; do
      echo "--- {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: $driver},
        status: {allocation: {devices: {results: [{driver: $driver, pool: a}]}}}}"
    done
  } | watch_stdin
  is '["gpuClaim","nfd"]' class_of a .marks
}

@test "a later file is applied over an earlier one" {
  driver gold '.metadata += {uid: "real", generation: 4} | .spec.priorityClassName = "high"
    | .metadata.managedFields = [{manager: "kubectl-edit", fieldsV1: {"f:spec": {"f:priorityClassName": {}}}}]
    | .status.state = "ready"' >saved.yaml
  driver gold '.spec.version = "9.9.9"' >edit.yaml
  rigger watch -f saved.yaml -f edit.yaml >seen
  is '["real",5,"9.9.9","high","ready","edit.yaml:2"]' row object NVIDIADriver/gold \
    '[.metadata.uid, .metadata.generation, .spec.version, .spec.priorityClassName, .status.state, .source]'
  rigger watch -f saved.yaml -f saved.yaml >seen
  is 4 row object NVIDIADriver/gold .metadata.generation
  { driver gold '.spec.priorityClassName = "high"'; driver gold; } | watch_stdin
  is '[2,null]' row object NVIDIADriver/gold '[.metadata.generation, .spec.priorityClassName]'
}

@test "a family's namespace, variables and options reach its row" {
  A_IMAGE='x"y' NOT_AN_IMAGE_NAME=z watch_stdin -n gpus --set 'gpu-ready-taint=b=c' --devices gpu </dev/null
  is '["gpus","x\"y",null,"b=c"]' \
    row family nvidia '[.namespace, .env.A_IMAGE, .env.NOT_AN_IMAGE_NAME, .options["gpu-ready-taint"]]'
  is '["GpuDevicePlugin"]' row family intel .resources
  run -1 rigger watch -f /dev/null --families nonesuch
  [[ $output == *"nonesuch"* ]]
}

@test "another group's kind of the same name is left alone" {
  { echo '--- {apiVersion: kyverno.io/v1, kind: ClusterPolicy, metadata: {name: theirs}, spec: {rules: []}}'; policy; } |
    watch_stdin
  is ClusterPolicy/cluster-policy keys object ClusterPolicy
}

@test "a slip in a resource is named by file, line and field" {
  { driver_head; echo '  verison: "535"'; } |
    refused 'bad.yaml:6: NVIDIADriver/gold: spec.verison: unknown field; did you mean version?'
  { driver_head; echo '  image: driver'; echo '  version: 535.10'; } |
    refused 'bad.yaml:7: NVIDIADriver/gold: spec.version: must be a string, but YAML reads it as a number;' \
      'quote it: "535.10"'
  { driver_head; echo '  kernelModuleType: opne'; } |
    refused 'bad.yaml:6: NVIDIADriver/gold: spec.kernelModuleType: "opne" is not one of' \
      '"auto", "open", "proprietary"; did you mean open?'
  { driver_head; printf '  env:\n    - name: A\n    - value: b\n'; } |
    refused 'bad.yaml:8: NVIDIADriver/gold: spec.env[1].name: is required'
  { driver_head; echo '  startupProbe: {periodSeconds: 0}'; } |
    refused 'bad.yaml:6: NVIDIADriver/gold: spec.startupProbe.periodSeconds: must be at least 1'
  { driver_head; echo '  rdma: true'; } |
    refused 'bad.yaml:6: NVIDIADriver/gold: spec.rdma: must be a mapping, not a boolean'
  driver_head | sed s/v1alpha1/v1/ |
    refused 'bad.yaml:1: NVIDIADriver/gold: apiVersion: nvidia.com/v1 has no NVIDIADriver; use nvidia.com/v1alpha1'
  driver_head | sed s/NVIDIA/Nvidia/ |
    refused 'bad.yaml:2: NvidiaDriver/gold: kind: nvidia.com/v1alpha1 has no NvidiaDriver; did you mean NVIDIADriver?'
}

@test "what is no manifest is refused, and nothing is committed" {
  printf '%s\n' 'apiVersion: v1' 'kind: List' 'items:' '- apiVersion: v1' '  kind: Node' '  metadata:' '    name: a' \
    '    labels: {gpu: yes}' |
    refused 'bad.yaml:8: Node/a: metadata.labels.gpu: must be a string, but YAML reads it as a boolean; quote it'
  printf 'apiVersion: v1\nkind: Node\n' | refused 'bad.yaml:1: metadata: is required'
  { gpu_node a; printf -- '---\nreplicas: 3\n'; } |
    refused "bad.yaml:4: kind: is not set; give a file of Helm values to \`rigger plan --values\`"
  echo '--- {apiVersion: v1, kind: node, metadata: {name: a}}' |
    refused 'bad.yaml:1: node/a: kind: v1 has no node; did you mean Node?'
  echo '--- {apiVersion: V1, kind: Node, metadata: {name: a}}' |
    refused 'bad.yaml:1: Node/a: apiVersion: "V1" is not GROUP/VERSION or v1'
  echo '--- {apiVersion: v1, kind: Node, metadata: {name: GPU}}' |
    refused 'bad.yaml:1: Node/GPU: metadata.name: "GPU" does not match ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$'
  echo 'just text' | refused 'bad.yaml:1: expected a Kubernetes object, which is a mapping with apiVersion and kind'
  printf 'a: 1\nb: [\n' >bad.yaml
  run -1 rigger watch -f bad.yaml
  [[ $output == "rigger watch: bad.yaml:3: "* ]]
  run -1 rigger watch -f missing.yaml
  [[ $output == "rigger watch: missing.yaml: "* ]]
}

@test "a family on demand sees its kinds once it has a resource, also in other namespaces if it says so" {
  mkdir -p extra/watcher/kinds extra/deploy/crds
  cat >extra/watcher/kinds/extra.yaml <<'YAML'
namespace: {default: home}
data: {onDemand: true}
elsewhere: app in (ours)
resources: [{apiVersion: extra.example/v1, kind: Plugin, resource: plugins}]
owned: [{apiVersion: v1, kind: Service, resource: services, namespaced: true, keepIf: !jq .metadata.name != "dull"}]
YAML
  echo 'spec: {versions: [{name: v1, schema: {openAPIV3Schema:
    {properties: {spec: {properties: {size: {default: 3}}}}}}}]}' >extra/deploy/crds/extra.example_plugins.yaml
  for where in home/other home/dull away/ours away/other; do
    echo "--- {apiVersion: v1, kind: Service,
      metadata: {namespace: ${where%/*}, name: ${where#*/}, labels: {app: ${where#*/}}}}"
  done >services.yaml
  rigger watch --families extra --family-dir extra -f services.yaml >seen
  is '' keys object
  echo '--- {apiVersion: extra.example/v1, kind: Plugin, metadata: {name: p}, spec: {}}' |
    watch_stdin --families extra --family-dir extra -f services.yaml
  is 'Plugin/p Service/away/ours Service/home/other' keys object
  is 3 row object Plugin/p .spec.size
}
