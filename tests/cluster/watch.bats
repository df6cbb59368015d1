#!/usr/bin/env bats
# rigger watch on a cluster that works.
load ../lab/helpers
load ../stages/watch

STATE=nvidia.com/gpu-driver-upgrade-state

node_lines() { grep -cE '^\{"table":"(node|class)"' "$STREAM"; }

# The number of the first commit that holds the text.
commit_with() { awk -v text="$1" 'index($0, text) { print count; exit } /^\{"commit"/ { count++ }' "$STREAM"; }

# Fails if the deadline had passed before the watcher saw it.
set_deadline() {
  local due=$(($(date +%s) + 2))
  kubectl annotate node a --overwrite "rigger/grace-ends=$due" "rigger/wake=$((due + 1))"
  eventually is $((due + 1)) row node a '.annotations["rigger/wake"]'
  says '"rigger/grace-ends":"running"' log_of watch
}

# Changes the node `last` and waits to see it: earlier events of Nodes have then been seen too.
flush_nodes() {
  kubectl annotate node last --overwrite "rigger/upgrade-note=$1"
  eventually is "$1" row node last '.annotations["rigger/upgrade-note"]'
}

@test "the cluster gives the rows that its saved manifests give" {
  { gpu_node a "$STATE=drain-required"; job train a; policy; } | apply
  driver gold '.spec.nodeSelector = {"kubernetes.io/os": "linux"}' | apply
  kubectl create secret generic licence --namespace gpu-operator --from-literal key=hunter2 --save-config
  eventually is Running field pod/train .status.phase --namespace default
  rigger watch --once >seen
  is '[true,null]' row family nvidia '[.synced, .offline]'
  is Secret/gpu-operator/licence keys object Secret
  run -1 grep -e hunter2 -e "$(printf hunter2 | base64)" seen
  compared='[.node, .class, .pod, (.object["NVIDIADriver/gold", "ClusterPolicy/cluster-policy"] | del(.source))]'
  live=$(tables "$compared")
  kubectl get nodes,pods,nvidiadrivers,clusterpolicies --all-namespaces --output yaml | rigger watch -f - >seen
  is "$live" tables "$compared"
}

@test "a heartbeat and an unrelated label publish nothing, and a new selector needs no request" {
  { gpu_node a pool=x; gpu_node b pool=y; gpu_node last; } | apply
  start_watch
  eventually says watch lab requests watch nodes
  flush_nodes first
  before=$(node_lines)
  lab mark
  kubectl patch node a --subresource status \
    --patch '{"status":{"conditions":[{"type":"Ready","lastHeartbeatTime":"2030-01-01T00:00:00Z"}]}}'
  kubectl label node a rack=7
  flush_nodes second
  is $((before + 1)) node_lines

  driver gold '.spec.nodeSelector = {rack: "7"}' | apply
  eventually is gold row object NVIDIADriver/gold .metadata.name
  is 7 class_of a .labels.rack
  is "$(commit_with NVIDIADriver/gold)" commit_with "$(row node a .class)"
  kubectl delete nvidiadriver gold
  eventually is 1 tables '.class | length'
  kubectl delete node b
  eventually is 'a last' keys node
  is 0 request_count any nodes
}

@test "the clock changes when a deadline falls due" {
  gpu_node a | apply
  start_watch
  eventually set_deadline
  eventually is true tables '.clock.now.time >= (.node.a.annotations["rigger/wake"] | tonumber)'
  is due class_of a '.annotations["rigger/grace-ends"]'
}

@test "a family is idle until its CRD appears, and its rows go with it" {
  kubectl delete crd clusterpolicies.nvidia.com gpuclusters.nvidia.com nvidiadrivers.nvidia.com
  gpu_node a | apply
  start_watch --families nvidia
  eventually is '' keys family
  is 0 request_count any nodes
  kubectl create --filename "$ROOT/deploy/crds/nvidia.com_nvidiadrivers.yaml"
  eventually is true row family nvidia .synced
  is a keys node
  is '[true,false]' tables '[.synced.NVIDIADriver.served, .synced.ClusterPolicy.served]'
  kubectl delete crd nvidiadrivers.nvidia.com
  eventually is '' keys family
  is '' keys node
}

@test "two families share a watch, and each gets its summary" {
  printf '%s\n' --- '{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: ds, namespace: gpu-operator},
    spec: {selector: {matchLabels: {app: x}},
    template: {metadata: {labels: {app: x}}, spec: {containers: [{name: c, image: i}]}}}}' | apply
  start_watch
  is '[null,"i"]' row object DaemonSet/gpu-operator/ds '[.summary.app, .summary.image]'
  echo '{"apiVersion": "deviceplugin.intel.com/v1", "kind": "GpuDevicePlugin", "metadata": {"name": "g"}}' | apply
  eventually is '["x","i"]' row object DaemonSet/gpu-operator/ds '[.summary.app, .summary.image]'
  is true row family intel .synced
  is 1 request_count list nodes
  is 2 grep -c /namespaces/gpu-operator/ <<<"$(lab requests list daemonsets)" # once more, for the second summary
}

@test "a kind that a resource names is found by discovery, and watched while it is named" {
  start_watch --families karpenter
  jq -n '{apiVersion: "karpenter.sh/v1", kind: "NodePool", metadata: {name: "pool"},
    spec: {template: {spec: {nodeClassRef: {group: "cloud.example.com", kind: "CloudClass", name: "big"}}}}}' | apply
  eventually is false row synced CloudClass .served
  apply <<'YAML'
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: oddplural.cloud.example.com}
spec:
  group: cloud.example.com
  scope: Cluster
  names: {kind: CloudClass, plural: oddplural}
  versions:
    - name: v7
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
YAML
  eventually is '["cloud.example.com/v7","oddplural",true]' row synced CloudClass '[.apiVersion, .resource, .served]'
  echo '{"apiVersion": "cloud.example.com/v7", "kind": "CloudClass", "metadata": {"name": "big"}, "spec": {"a": 1}}' |
    apply
  eventually is '[1,null]' row object CloudClass/big '[.metadata.generation, .spec]'
  kubectl delete nodepool pool
  eventually is '' keys object CloudClass
  is null row synced CloudClass
}

@test "a node's pods are watched while it is being upgraded" {
  { gpu_node a; gpu_node b; job on-a a; job on-b b; } | apply
  start_watch
  is '' keys pod
  kubectl label node a "$STATE=wait-for-jobs-required"
  eventually is true row synced Pod/node/a .served
  is default/on-a keys pod
  kubectl label node a --overwrite "$STATE=drain-required"
  kubectl delete pod on-a --namespace default
  job later a | apply
  eventually is default/later keys pod
  run -1 grep '"Pod/node/a","row":null' "$STREAM"
  kubectl label node a --overwrite "$STATE=upgrade-done"
  eventually is '' keys synced Pod/
  is '' keys pod
}

@test "past some dozens of such nodes one watch serves them all, and keeps no pod of another node" {
  {
    gpu_node NAME "$STATE=drain-required" >template
    for i in $(seq 40); do sed "s/NAME/n$i/g" template; done
    gpu_node late
    job first n1
    job waiting late
    job operand n2 '.metadata.namespace = "gpu-operator"'
  } | apply
  start_watch
  eventually is 40 tables '[.synced | keys[] | select(startswith("Pod/"))] | length'
  is 'default/first gpu-operator/operand' keys pod
  is 2 request_count list pods
  kubectl label node late "$STATE=drain-required"
  eventually is true row synced Pod/node/late .served
  is 'default/first default/waiting gpu-operator/operand' keys pod
  kubectl label node n1 n2 "$STATE-"
  job second n3 | apply
  eventually is 'default/second default/waiting gpu-operator/operand' keys pod
  kubectl delete pod waiting --namespace default
  eventually is 'default/second gpu-operator/operand' keys pod
  kubectl label node --all "$STATE-"
  eventually is gpu-operator/operand keys pod
}

@test "when such nodes become many, the one watch takes over from theirs and no pod is lost on the way" {
  use_proxy
  gpu_node NAME "$STATE=drain-required" >template
  { sed s/NAME/early/g template && job first early && job stray n1; } | apply
  start_watch
  eventually is default/first keys pod
  lab fault hold-reply verb=list resource=pods 'uri=^/api/v1/pods.limit=[0-9]+$'
  for i in $(seq 40); do sed "s/NAME/n$i/g" template; done | apply
  eventually says pods lab struck
  kubectl label node n1 "$STATE-"
  eventually is null row node n1 ".labels[\"$STATE\"]"
  lab clear
  eventually is 40 tables '[.synced | keys[] | select(startswith("Pod/"))] | length'
  job second early | apply
  eventually is 'default/first default/second' keys pod
  run -1 grep -e '"default/first","row":null' -e '"Pod/node/early","row":null' "$STREAM"
}

@test "--cluster gives what kubectl apply then makes" {
  driver gold '.spec.priorityClassName = "high" | .spec.kernelModuleType = "open" | .metadata.labels.a = "b"' | apply
  kubectl patch nvidiadriver gold --type merge --patch '{"spec":{"imagePullPolicy":"Always"}}'
  driver same | apply
  { driver gold '.spec.version = "9.9.9"'; driver same; driver new; } >edit.yaml
  rigger watch --cluster -f edit.yaml >seen
  is 0 write_count
  is true row object NVIDIADriver/new .metadata.uidMadeUp
  compared='[.object["NVIDIADriver/gold", "NVIDIADriver/same"].metadata.uid,
    (.object[] | select(.kind == "NVIDIADriver") | [.spec, .metadata.labels, .metadata.generation])] | sort'
  planned=$(tables "$compared")
  apply <edit.yaml
  rigger watch --once >seen
  is "$planned" tables "$compared"
  is '[3,"Always"]' row object NVIDIADriver/gold '[.metadata.generation, .spec.imagePullPolicy]'
}

@test "a change of a DaemonSet's status alone gives the rows that a new list gives" {
  start_watch
  jq -n '{apiVersion: "apps/v1", kind: "DaemonSet", metadata: {name: "set", namespace: "gpu-operator"},
          spec: {selector: {matchLabels: {app: "set"}},
                 template: {metadata: {labels: {app: "set"}}, spec: {containers: [{name: "a", image: "one"}]}}}}' |
    kubectl create --field-manager rigger --filename -
  key=DaemonSet/gpu-operator/set
  eventually is '[true,1]' row object $key '[.summary.idle, .status.observedGeneration]'
  gpu_node a | apply
  eventually is '[false,1]' row object $key '[.summary.idle, .status.numberReady]'
  kubectl set image --namespace gpu-operator daemonset/set a=two
  eventually is two row object $key .summary.image
  kubectl delete node a
  kubectl delete pods --namespace gpu-operator --all
  eventually is '[true,0,2]' row object $key '[.summary.idle, .status.numberReady, .status.observedGeneration]'
  compared="[.object[\"$key\"], .live[\"$key\"]]"
  watched=$(tables "$compared")
  rigger watch --once >seen
  STREAM=seen is "$watched" tables "$compared"
}

@test "the last events of a burst in a large fleet arrive although nothing follows them" {
  jq -n '{apiVersion: "v1", kind: "List", items: [{apiVersion: "v1", kind: "Node", metadata: {name: "n\(range(300))"}}]}' |
    kubectl create --filename - >/dev/null
  start_watch
  eventually says watch lab requests watch nodes
  kubectl label nodes --all "$STATE=upgrade-done" >/dev/null
  eventually is 300 tables "[.node[] | select(.labels[\"$STATE\"])] | length"
}
