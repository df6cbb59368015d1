#!/usr/bin/env bats
# shellcheck disable=SC2016 # jq's variables
# How `rigger fleet` counts GPUs and draws its map, from files.
load ../lab/helpers
load gpus

# drawn FLAG...: the map alone.
drawn() { rigger fleet "$@" | awk '!NF { part++; next } part == 1 || part == 2'; }

@test "shares and partitions are never counted as GPUs, and a count that is not certain says so" {
  {
    gpu_node a "$GPU.product=A-MIG-2g.20gb-SHARED" "$GPU.count=6" "$GPU.replicas=2" nvidia.com/mig.config=all-2g.20gb |
      offering "$GPU=12"
    gpu_node b "$GPU.product=B-MIG-1g.5gb" "$GPU.count=9" nvidia.com/mig.config=custom | offering "$GPU=9"
    gpu_node c "$GPU.product=C" "$GPU.count=2" "$GPU.replicas=1" | offering "$GPU=8"
    gpu_node d "$GPU.product=D-SHARED" "$GPU.count=4" "$GPU.replicas=4" | offering "$GPU=16:15"
    gpu_node e "$GPU.product=E" "$GPU.count=8" | offering "$GPU=7"
    gpu_node f "$GPU.product=F" "$GPU.count=8" | offering "$GPU=0"
    gpu_node g "$GPU.product=G" "$GPU.count=8" | offering "$GPU=8" | changed '.status.conditions[0].status = "Unknown"'
    gpu_node h "$GPU.product=H" "$GPU.count=8" | offering "$GPU=8" | changed '.spec.unschedulable = true'
    gpu_node unlabelled nvidia.com/device-plugin.config=sliced | offering "$GPU=40" nvidia.com/hostdev=4
    gpu_node renamed | offering "$GPU.shared=6"
    gpu_node vm nvidia.com/gpu.workload.config=vm-passthrough | offering nvidia.com/GA102GL_A10=2
    gpu_node bare "$GPU.present=true"
    cpu_node intel | offering gpu.intel.com/xe=30
  } >fleet.yaml
  models -f fleet.yaml >counted
  diff - counted <<'END'
null 1+ 1: gpu.intel.com/xe device 30 0 30
null 2+ 2: nvidia.com/gpu device 40 0 40, nvidia.com/gpu.shared share 6 0 6
A 2 2: nvidia.com/gpu share 12 0 12
B 2+ 2: nvidia.com/gpu partition 9 0 9
C 2 2: nvidia.com/gpu share 8 0 8
D 4 3: nvidia.com/gpu share 16 0 15
E 8 7: nvidia.com/gpu gpu 7 0 7
F 8 0:
G 8 0: nvidia.com/gpu gpu 8 0 0
GA102GL_A10 2 2: nvidia.com/GA102GL_A10 gpu 2 0 2
H 8 8: nvidia.com/gpu gpu 8 0 0
END
  run -0 rigger fleet -f fleet.yaml
  [[ $output == *"At least 47 GPUs, 29 healthy, none in use"*"no label has a number: bare"* ]]
}

@test "a GPU that only like nodes show to be missing is counted, and is not healthy" {
  for n in 1 2 3 4 5; do h100 "n$n"; done >fleet.yaml
  h100 short 7 "$GPU.count=7" | offering "$GPU=7" >>fleet.yaml
  says 'H100 48 47:' models -f fleet.yaml
}

@test "requests count as the scheduler counts them" {
  local init='def init($count; $policy): {name: "i\($count)", image: "i", restartPolicy: $policy,
    resources: {limits: {"nvidia.com/gpu": $count}}};'
  {
    for n in 1 2 3; do h100 "n$n"; done
    asking init/a n1 "$GPU=1" "$init .spec.initContainers = [init(4; null), init(2; null)]"
    asking sidecar/a n1 "$GPU=1" "$init .spec.initContainers = [init(2; \"Always\")]"
    asking both/a n2 "$GPU=1" "$init .spec.initContainers = [init(2; \"Always\"), init(3; null)]"
    asking two/a n2 "$GPU=1" '.spec.containers += [.spec.containers[0] | .name = "second"]'
    asking ending/a n3 "$GPU=1" '.metadata.deletionTimestamp = "2026-01-01T00:00:00Z"'
    asking done/a n3 "$GPU=8" '.status.phase = "Succeeded"'
    asking done/b n3 "$GPU=8" '.status.phase = "Failed"'
    asking queued/a "" "$GPU=8"
    asking lost/a gone "$GPU=8"
    asking cpu/a "" cpu=1
  } >fleet.yaml
  rigger fleet -f fleet.yaml -o json >fleet.json
  is 'both 5 0, ending 1 0, init 4 0, queued 0 1, sidecar 3 0, two 2 0' \
    jq -r '.gpus.namespaces | map("\(.name) \(.gpus) \(.waitingPods)") | join(", ")' fleet.json
  is '[15,9]' jq -c '.gpus.models[0].resources[0] | [.inUse, .free]' fleet.json
}

@test "DRA's devices count once, by the newest slices, and a tainted one is not healthy" {
  {
    gpu_node a "$GPU.product=NVIDIA-B200" "$GPU.count=4" && gpu_node b
    slice a 3 '.spec.pool.generation = 2 | .spec.devices[2].taints = [{key: "xid", effect: "NoSchedule"}]
      | .spec.devices[1].taints = [{key: "xid", effect: "None"}]'
    slice a 8 '.metadata.name = "a-old"'
    slice b 2 '.apiVersion = "resource.k8s.io/v1beta1" | .spec.devices += [mig("m1"; 0), mig("m2"; 0), mig("m3"; 1)]
      | .spec.devices |= map({name, basic: {attributes, consumesCounters: [{counterSet: "c"}]}})'
    slice b 5 '.metadata.name = "nic" | .spec.driver = "nic.example.com"'
    claim one/a gpu.nvidia.com 1 'held("a"; ["gpu-0"])'
    claim one/b gpu.nvidia.com 1 'held("b"; ["m1"])'
    claim admin/a gpu.nvidia.com 1 'held("a"; ["gpu-1"]) | .status.allocation.devices.results[0].adminAccess = true'
  } >fleet.yaml
  is 'NVIDIA-B200 6 4: gpu.nvidia.com gpu 5 1 2, gpu.nvidia.com partition 1 1 0' models -f fleet.yaml
  rigger fleet -f fleet.yaml -o json >fleet.json
  is '2 of its 4 GPUs are tainted or missing in its ResourceSlices' \
    jq -r '.attention[] | select(.topic == "devices" and .nodes == ["a"]).cause' fleet.json

  # The operator's own rows have no slices, so its recording must not call these GPUs broken.
  { device_class gpu.nvidia.com gpu && policy; } >>fleet.yaml
  rigger watch -f fleet.yaml >recording
  is '' models --from recording
  says 'Not known: the GPUs that DRA offers' rigger fleet --from recording
}

@test "the map tells states and drivers apart without colour, and groups by a label in natural order" {
  {
    h100 n1 8 rack=r9 nvidia.com/cuda.driver-version.full=580.9 && h100 n2 8 rack=r9 && h100 n10 8 rack=r9
    h100 n3 7 rack=r10 nvidia.com/cuda.driver-version.full=580.10
    h100 n4 8 rack=r10 | changed '.spec.unschedulable = true'
    h100 n5 8 rack=r10 | changed '.spec.unschedulable = true
      | .metadata.managedFields = [{manager: "rigger", fieldsV1: {"f:spec": {"f:unschedulable": {}}}}]'
    h100 n6 8 | changed '.status.conditions[0].status = "False"'
    gpu_node n7 "$GPU.present=true" && cpu_node cpu && full_policy '.spec.driver.enabled = false'
    asking a/a n2 "$GPU=1" && asking a/b n10 "$GPU=8"
  } >fleet.yaml
  rigger watch -f fleet.yaml --inventory | rigger validate | rigger upgrade >recording
  COLUMNS=80 drawn --from recording --group-by rack >map
  diff - map <<'END'
rack
r9     .-=
r10    XCU
(none) N0
. idle (1)   - partly used (1)   = full (1)   0 offers no GPU (1)
U being upgraded (1)   C cordoned (1)   X GPU fault (1)   N not ready (1)
END
  run -0 drawn --from recording --cells driver
  [[ $output == $'a?B??!??\n? no known driver (6)   a 580.9 (1)   b 580.10 (1)'* ]]
  run -1 rigger fleet --from recording --group-by rakc
  [[ $output == *"no node with a GPU has the label rakc" ]]
  run -2 rigger fleet --group-by rack=r9
  run -2 rigger fleet --cells colour
}

@test "a map of 5,000 nodes fits a screen, in a few large groups or in many small ones" {
  h100 n >one.yaml
  rigger watch -f one.yaml --inventory | jq -c 'if .table == "offer"
    then range(5000) as $n | .key = "n\($n)" | .row.labels += {rack: "r\($n / 20 | floor)", zone: "z\($n % 3)"}
    else . end' >recording
  for label in rack zone; do
    COLUMNS=160 drawn --from recording --group-by "$label" >map
    [ "$(wc -l <map)" -le 55 ]
    [ "$(wc -L <map)" -le 160 ]
    is 5000 eval 'head -n -1 map | tr -cd . | wc -c'
  done
}

@test "the sample snapshot is counted, and one that cannot give the counts is refused" {
  is 'NVIDIA-A100-SXM4-80GB 16 16: nvidia.com/gpu gpu 16 1 15' models --from - <"$ROOT/examples/quick-start/fleet.yaml"
  sed 's/allocatable: 8/allocatable: 7/' "$ROOT/examples/quick-start/fleet.yaml" >broken.yaml
  says 'a100-1 (and 1 like it)  1 of its 8 GPUs is missing or not allocatable' rigger fleet --from broken.yaml
  sed '/^inventory:/,/^kind:/{/^kind:/!d}' "$ROOT/examples/quick-start/fleet.yaml" >old.yaml
  run -1 rigger fleet --from old.yaml
  [[ $output == *"old.yaml: it does not have the nodes' GPUs; take it again"* ]]
  : >empty.yaml
  says 'the nodes: the files hold none' rigger fleet --from empty.yaml
  head -n -3 old.yaml >short.yaml
  run -1 rigger fleet --from short.yaml
  [[ $output == *"cut short"* ]]
}
