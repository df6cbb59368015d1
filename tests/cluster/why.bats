#!/usr/bin/env bats
# `rigger why` on a running cluster: each cause is named, and the fix that it prints heals the node.
load ../lab/helpers
load commands

STATE=nvidia.com/gpu-driver-upgrade-state

# finding SUBJECT TOPIC FIELD
finding() { rigger why "$1" -o json | jq -er --arg topic "$2" "first(.findings[] | select(.topic == \$topic)).$3"; }
is_healthy() { rigger why "$1" -o json | jq -e '.healthy'; }
runs_ready_driver() {
  is true driver_pods "any(.items[]; .spec.nodeName == \"$1\" and .status.containerStatuses[0].ready)"
}

# heals NODE TOPIC TEXT: why names the cause; its command is run as printed; then the node is well.
heals() {
  eventually says "$3" finding "node/$1" "$2" cause
  eval "$(finding "node/$1" "$2" command)"
  eventually runs_ready_driver "$1"
  eventually is_healthy "node/$1"
}

# running [JQ]: rigger, and a driver that is changed by the filter, on gpu-1 and gpu-2.
running() {
  { gpu_node gpu-1 pool=a && gpu_node gpu-2 pool=a && policy && driver gold "${1:-.}"; } | apply
  start_rigger
  eventually runs_ready_driver gpu-1
  eventually runs_ready_driver gpu-2
}

set_version() { kubectl patch nvidiadriver gold --type=merge --patch "{\"spec\":{\"version\":\"$1\"}}"; }

@test "a healthy node shows the chain from its labels to its pod, and asking writes nothing" {
  running '.spec.nodeSelector = {pool: "a"}'
  comes_to_rest
  lab mark
  run -0 rigger why node/gpu-1
  [[ $output == *"NVIDIA GPU, ubuntu 22.04"*"NVIDIADriver/gold, which selects pool=a"*"driver:580.65.06-ubuntu22.04"* ]]
  [[ $output == *"$(driver_pods '.items[] | select(.spec.nodeName == "gpu-1").metadata.name'), ready"* ]]
  [[ $output == *upgrade-done*"Nothing is wrong."*"Lately:"*"became ready, with 580.65.06-ubuntu22.04" ]]
  says 2/2 rigger why nvidiadrivers.nvidia.com gold
  says NVIDIADriver/gold rigger why ds/"$(driver_pods '.items[0].metadata.ownerReferences[0].name')"
  is 0 write_count
  for uid in "$(field node/gpu-1 .metadata.uid)" gpu-1 of-an-earlier-node; do
    apply <<<"{apiVersion: v1, kind: Event, metadata: {name: gpu-1.$uid, namespace: default}, reason: Seen,
      message: $uid, lastTimestamp: '$(date --utc +%FT%TZ)', involvedObject: {kind: Node, name: gpu-1, uid: $uid}}"
  done
  rigger why node/gpu-1 >told
  is 2 grep -c 'Seen: ' told
  run -1 grep of-an-earlier-node told
  lab mark
  says "Nothing needs attention." rigger fleet
  is 0 read_count events
}

@test "no discovery labels, and a taint that keeps the discovery worker away" {
  running
  gpu_node gpu-3 | changed '.metadata.labels = {} | .spec.taints = [{key: "team", value: "ml", effect: "NoSchedule"}]' |
    apply
  says "is not installed" finding node/gpu-3 discovery cause
  apply <<<'{apiVersion: apps/v1, kind: DaemonSet,
    metadata: {name: nfd-worker, namespace: default, labels: {app: nfd-worker}},
    spec: {selector: {matchLabels: {app: nfd-worker}},
           template: {metadata: {labels: {app: nfd-worker}}, spec: {containers: [{name: worker, image: nfd}]}}}}'
  says "team=ml:NoSchedule keeps nfd-worker away" finding node/gpu-3 discovery-taint cause
  eval "$(finding node/gpu-3 discovery-taint command)"
  eventually says gpu-3 field pods '.items[].spec.nodeName' --namespace default

  # As the worker would, now that it runs there. The taint then keeps the operands away in turn.
  gpu_node gpu-3 | sed 1d | jq '{metadata: {labels: .metadata.labels}}' >labels.json
  kubectl patch node gpu-3 --type=merge --patch-file labels.json
  eventually says "nvidia-gpu-driver" finding node/gpu-3 taint cause
  eval "$(finding node/gpu-3 taint command)"
  eventually runs_ready_driver gpu-3
  eventually says "nvidia-operator-validator does not tolerate the taint team=ml" finding node/gpu-3 taint cause
  heals gpu-3 taint "does not tolerate"
}

@test "an opt-out, and a conflict" {
  running '.spec.nodeSelector = {pool: "a"}'
  gpu_node gpu-3 pool=a nvidia.com/gpu.deploy.operands=false | apply
  heals gpu-3 opt-out nvidia.com/gpu.deploy.operands=false
  { driver silver '.spec.nodeSelector = {tier: "b"}' && gpu_node gpu-4 pool=a tier=b; } | apply
  eventually says "same node gpu-4" finding nvidiadriver/silver refused cause
  heals gpu-4 conflict "gold, silver"
}

@test "an image that cannot be pulled, a slot that its node holds, and a driver that crashes" {
  running
  comes_to_rest
  set_version 590-broken
  eventually says gpu-1 finding node/gpu-2 slot cause
  heals gpu-1 image "cannot pull"
  comes_to_rest
  is 580.65.06 field nvidiadriver/gold .spec.version
  is_healthy node/gpu-2

  set_version 590-crashing
  eventually says "kubectl logs -n gpu-operator nvidia-gpu-driver" finding node/gpu-1 crash fix
  heals gpu-1 crash "keeps crashing (11 restarts)"
}

@test "a write that the API server refuses" {
  { gpu_node gpu-1 && policy && driver gold; } | apply
  use_proxy
  lab fault 403 verb=write resource=daemonsets times=0
  start_rigger
  eventually says DaemonSet finding node/gpu-1 write cause
  lab clear
  eventually is_healthy node/gpu-1
}

@test "a missing Secret" {
  { gpu_node gpu-1 && policy && driver gold '.spec.secretEnv = "token"'; } | apply
  start_rigger
  heals gpu-1 missing 'Secret "token" not found'
}

@test "an outdated pod under OnDelete, and a ConfigMap edited after the pod started" {
  kubectl create configmap module --namespace gpu-operator --from-literal=nvidia.conf=one
  running '.spec.upgradePolicy.autoUpgrade = false | .spec.kernelModuleConfig.name = "module"'
  set_version 590.1
  heals gpu-1 outdated OnDelete

  # The server's times are whole seconds.
  edit_later() {
    kubectl patch configmap module --namespace gpu-operator --patch "{\"data\":{\"nvidia.conf\":\"$EPOCHREALTIME\"}}" &&
      finding node/gpu-1 edited cause
  }
  eventually edit_later
  heals gpu-1 edited "ConfigMap module was edited"
}

@test "a disruption budget" {
  running
  comes_to_rest
  controlled_job train gpu-1 | apply
  kubectl create poddisruptionbudget careful --selector app=train --min-available 1 --namespace default
  eventually is 1 field pdb/careful .status.currentHealthy --namespace default
  set_version 590.1
  heals gpu-1 budget "disruption budget careful"
  eventually is upgrade-done field node/gpu-1 ".metadata.labels[\"$STATE\"]"
}

@test "a NodePool that cannot register nodes" {
  apply <<<'{apiVersion: provider.example.com/v1alpha1, kind: LabNodeClass, metadata: {name: gpus}}
---
{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: training},
 spec: {template: {spec: {nodeClassRef: {group: provider.example.com, kind: LabNodeClass, name: gpus}}}}}'
  start_rigger --families karpenter
  eventually is 1 field nodepool/training .status.nodeClassObservedGeneration
  field nodepool/training '{status} | (.status.conditions[] | select(.type == "NodeRegistrationHealthy"))
    += {status: "False", reason: "RegistrationFailed", message: "Failed to register node"}' >failed.json
  kubectl patch nodepool training --subresource=status --type=merge --patch-file failed.json
  says "RegistrationFailed (Failed to register node)" finding nodepool/training registration cause
  says LabNodeClass/gpus finding nodepool/training registration fix
  says NodePool/training rigger fleet
  kubectl patch labnodeclass gpus --type=merge --patch '{"spec":{"image":"mended"}}'
  eventually is_healthy nodepool/training
}

@test "an overlay is named, and so is a broken one" {
  overlay mirror '{kind: DaemonSet, owner: NVIDIADriver/*}' patch '{spec: {template: {spec: {hostIPC: true}}}}' | apply
  running
  says "overlay    mirror" rigger why node/gpu-1
  overlay mirror '{kind: DaemonSet, owner: NVIDIADriver/*}' jq 'error("oops")' | apply
  says "overlay mirror" finding node/gpu-1 part cause
}

@test "a recording answers as the cluster did, with no cluster" {
  running '.spec.upgradePolicy.autoUpgrade = false'
  stop_rigger
  start_stages
  set_version 590.1
  eventually finding node/gpu-1 outdated cause
  settle
  rigger tap --once --bus "$BUS" >recording
  # A recording has no Events and no earlier templates, so its history is shorter.
  but_history() { rigger why node/gpu-1 -o json "$@" | jq -e 'del(.history)'; }
  why=$(but_history) fleet=$(rigger fleet)
  [[ $fleet == *"580.65.06 (2) -> 590.1 (0)"* ]]
  export KUBECONFIG=none
  is "$why" but_history --from recording
  is "$why" but_history <recording
  is "$fleet" rigger fleet --from - < <(cat recording)
}

@test "a read-only user gets answers, and is told what could not be checked" {
  kubectl create secret generic token --namespace gpu-operator --from-literal=A=b
  running '.spec.secretEnv = "token"'
  comes_to_rest
  reader pods,configmaps,daemonsets,controllerrevisions
  run -0 --separate-stderr rigger why node/gpu-1
  [[ $output == *"not everything could be checked."*"Not checked:"*"no permission to list"*" secrets"* ]]
  [[ $output != *"Nothing is wrong"* && $output == *"Not shown: its Events: no permission"* ]]
  run -1 is_healthy node/gpu-1
  says 2/2 rigger fleet
  driver gold '.spec.secretEnv = "token" | .spec.version = "590.1"' >next.yaml
  run -0 --separate-stderr rigger plan -f next.yaml
  [[ $output == "2 nodes would restart"*"Objects: 1 to update"*"no permission to list"*" roles.rbac"* ]]

  kubectl patch clusterrole reader --type=json --patch '[{"op":"remove","path":"/rules/0"}]'
  eventually exits 1 rigger fleet
  run -1 rigger why node/gpu-1
  [[ $output == *"cannot answer without"*"no permission to list nodes"* ]]
}

@test "fleet --watch follows an upgrade, and fails once its watcher is gone" {
  running
  start fleet rigger fleet --watch
  eventually says "580.65.06  2/2" log_of fleet
  lab pods pending gpu-2
  set_version 590.1
  eventually says "[##########..........] 1/2" log_of fleet
  lab pods ready gpu-2
  eventually says "590.1    2/2    -" log_of fleet
  pkill --oldest --parent "$(pid_of fleet)"
  eventually has_ended "$(pid_of fleet)"
  says "nothing more can be read" log_of fleet
  stop fleet
  [ "$STOP_STATUS" = 1 ]
}
