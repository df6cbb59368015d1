#!/usr/bin/env bats
# shellcheck disable=SC2016 # jq's variables
# The edges of `rigger why pod`, from files. tests/cluster/gpus.bats has each kind of answer on a cluster.
load ../lab/helpers
load gpus

# record: turns the manifests on stdin into the recording that `ask` reads.
record() {
  cat >saved.yaml
  rigger watch -f saved.yaml --inventory >recording
}

# ask NAME: prints the topics for a pod of the namespace a, and leaves the answer in why.json.
ask() { rigger why "pod/a/$1" --from recording -o json >why.json && topics why.json; }
told() { jq -r '.findings[] | .cause, .fix, .command' why.json; }
refused() { echo ".status.conditions = [{type: \"PodScheduled\", status: \"False\", message: \"$1\"}]"; }
affinity() { echo ".spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms = $1"; }

@test "GPUs are not blamed for a pod that waits for something else" {
  {
    h100 full && h100 roomy && asking b/big full "$GPU=8" && asking b/hog roomy cpu=63
    asking a/cpu "" "$GPU=1" '.spec.containers[0].resources.requests.cpu = "500m" | .spec.overhead.cpu = "1"'
    asking a/volume "" "$GPU=8" "$(refused "pod has unbound immediate PersistentVolumeClaims") | .spec.nodeSelector = {\"kubernetes.io/hostname\": \"full\"}"
    asking a/fits "" "$GPU=1" "$(refused "2 node(s) did not match pod anti-affinity rules")"
    asking a/greedy "" "$GPU=8" '.spec.containers[0].resources.limits.memory = "1Ti"
      | .spec.nodeSelector["kubernetes.io/hostname"] = "full"'
    asking a/plain "" ""
    asking a/gated "" "$GPU=8" '.spec.schedulingGates = [{name: "example.com/queue"}]'
    asking a/nominated "" "$GPU=8" '.status.nominatedNodeName = "full"'
  } | record
  is 'wait other, note none-free' ask cpu
  says 'it waits for cpu, not for GPUs: too little is left on node roomy, where its devices are free. It asks for 1.5' told
  is 'wait other, note none-free, note unselected' ask volume
  says 'something other than GPUs holds it up; the scheduler says: pod has unbound' told
  is 'wait other' ask fits
  says 'it does not wait for GPUs, as they are free on node roomy; the scheduler says: 2 node(s)' told
  says 'problem other' ask greedy
  says 'more memory than there is on node full: 1048576Mi, and full has 524288Mi' told
  is 'wait other' ask plain
  says 'it asks for no GPU' told
  is 'wait gated' ask gated
  is 'wait preempting' ask nominated
}

@test "affinity, tolerations and passing taints go as they do in the scheduler" {
  {
    h100 old 8 generation=3 && h100 new 8 generation=5 | changed '.spec.taints = [{key: "soft", effect: "PreferNoSchedule"}]'
    h100 sick 8 generation=4 | changed '.spec.taints = [{key: "node.kubernetes.io/disk-pressure", effect: "NoSchedule"}]'
    h100 shut 8 generation=1 | changed '.spec.unschedulable = true'
    gpu_node small generation=2 | offering "$GPU=2"
    asking a/newer "" "$GPU=1" "$(affinity '[{}, {matchExpressions: [{key: "generation", operator: "Gt", values: ["4"]}]}]')"
    asking a/nowhere "" "$GPU=1" "$(affinity '[{matchFields: [{key: "metadata.name", operator: "In", values: ["x"]}]}]')"
    asking a/sick "" "$GPU=1" '.spec.nodeSelector.generation = "4"'
    asking a/tolerant "" "$GPU=1" '.spec.nodeSelector.generation = "1" | .spec.tolerations = [{operator: "Exists"}]'
    asking a/large "" "$GPU=4" '.spec.nodeSelector.generation = "2"'
  } | record
  is 'wait other' ask newer
  is '["new"]' jq -c '.findings[0].nodes' why.json
  is 'problem unselected' ask nowhere
  is 'wait tainted, note unselected' ask sick
  says 'do not tolerate it' told
  is 'wait other' ask tolerant
  is 'problem too-large, note unselected' ask large
}

@test "nobody is told to uncordon or tolerate a node that has a fault" {
  local fault='.status.conditions += [{type: "GpuMemWatch", status: "True", lastTransitionTime: "2026-01-01T00:00:00Z"}]'
  {
    h100 shut | changed "$fault | .spec.unschedulable = true"
    h100 marked | changed "$fault"' | .spec.taints = [{key: "example.com/bad", effect: "NoSchedule"}]'
    asking a/one "" "$GPU=1"
  } | record
  is 'problem cordoned, wait tainted' ask one
  is $'rigger why node/shut\nrigger why node/marked' jq -r '.findings[].command' why.json
  says 'rigger why node/shut --context=other' rigger why pod/a/one --from recording --context other
}

@test "a resource that no node offers is told from a plugin that is down" {
  { gpu_node down "$GPU.count=8" | offering "$GPU=0" && asking a/one "" "$GPU=1"; } | record
  is 'problem no-resource' ask one
  says $'get the device plugin to run on node down, where the GPUs are\nrigger why node/down' told
  { gpu_node sliced | offering "$GPU=0" "$GPU.shared=8" && asking a/one "" "$GPU=1"; } | record
  is 'problem no-resource' ask one
  says 'ask for one that nodes do offer: nvidia.com/gpu.shared' told
}

@test "a selector of DRA is read where it can be, and otherwise named as not checked" {
  selecting() {
    claim "a/$1" gpu.nvidia.com 1 ".spec.devices.requests[0].exactly.selectors = [{cel: {expression: \"$2\"}}]"
    claiming "a/$1" "$1"
  }
  local product="device.attributes['gpu.nvidia.com'].productName"
  {
    gpu_node n && slice n 2 && device_class gpu.nvidia.com gpu ".spec.extendedResourceName = \"$GPU\""
    selecting other "$product == 'NVIDIA L4' && size(device.driver) > 1"
    selecting either "$product == 'NVIDIA L4' && device.driver == 'x' || true"
    asking a/extended "" "$GPU=3"
  } | record
  is 'problem no-resource' ask other
  is 'wait other' ask either
  says 'may have the devices' told
  says '|| true' jq -r '.unchecked[]' why.json
  is 'problem too-large' ask extended
}

@test "a pod is found by any spelling, and one that is missing or ambiguous is refused" {
  { h100 n && asking a/train "" "$GPU=9" && asking b/train "" "$GPU=9" && asking a/only "" "$GPU=9"; } | record
  says pod/a/only rigger why pod/only --from recording
  says pod/b/train rigger why pods b/train --from recording
  run -1 rigger why pod/train --from recording
  [[ $output == *"could be pod/"*"say which" ]]
  run -1 rigger why pod/c/only --from recording
  [[ $output == *"pod/c/only not found; did you mean pod/a/only?" ]]
  rigger watch -f saved.yaml >bare
  run -1 rigger why pod/a/only --from bare
  [[ $output == *"cannot look for the pod a/only"*"--inventory"* ]]
}
