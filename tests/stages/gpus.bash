# Manifests of nodes that offer GPUs and of pods that ask for them, for the tests of `fleet` and `why pod`.
# shellcheck shell=bash disable=SC2016 # jq's variables

GPU=nvidia.com/gpu

# offering RESOURCE=CAPACITY[:ALLOCATABLE]...: the node on stdin, with these resources.
offering() {
  changed 'reduce ($ARGS.positional[] | split("=")) as [$name, $amounts] (.; ($amounts | split(":")) as $both
    | .status.capacity[$name] = $both[0] | .status.allocatable[$name] = $both[-1])' --args "$@"
}

# h100 NAME [ALLOCATABLE [LABEL...]]: a node with eight whole GPUs.
h100() {
  gpu_node "$1" "$GPU.product=H100" "$GPU.count=8" "$GPU.replicas=1" "${@:3}" |
    offering "$GPU=8:${2:-8}" cpu=64 memory=512Gi pods=110
}

# asking NAMESPACE/NAME NODE RESOURCE=COUNT [JQ]: a pod. With the node "", no scheduler takes it.
asking() {
  fixture job "${1#*/}" '.metadata.namespace = $namespace
    | .spec.containers[0].resources.limits = ($wanted | split("=") | if . == [] then {} else {(.[0]): .[1]} end)
    | if $node == "" then .spec.schedulerName = "none" else .spec.nodeName = $node end | '"${4:-.}" \
    --arg namespace "${1%/*}" --arg node "$2" --arg wanted "$3"
}

# device_class NAME TYPE [JQ]
device_class() {
  jq -nr --arg name "$1" --arg type "$2" '{ apiVersion: "resource.k8s.io/v1", kind: "DeviceClass", metadata: {$name},
    spec: {selectors: [{cel: {expression:
      "device.driver == \"gpu.nvidia.com\" && device.attributes[\"gpu.nvidia.com\"].type == \"\($type)\""}}]} }
    | '"${3:-.}"' | "---", tojson'
}

# slice NODE COUNT [JQ]: a ResourceSlice with that many whole GPUs. The filter may use mig(NAME; PARENT).
slice() {
  jq -nr --arg node "$1" --argjson count "$2" '
    def device($name; $more): {$name, attributes: ({productName: "NVIDIA B200"} + $more | map_values({string: .}))};
    def mig($name; $parent): device($name; {type: "mig", uuid: $name, parentUUID: "\($node)-\($parent)"});
    { apiVersion: "resource.k8s.io/v1", kind: "ResourceSlice", metadata: {name: $node},
      spec: { driver: "gpu.nvidia.com", nodeName: $node, pool: {name: $node, generation: 1, resourceSliceCount: 1},
              devices: [range($count) | device("gpu-\(.)"; {type: "gpu", uuid: "\($node)-\(.)"})] } }
    | '"${3:-.}"' | "---", tojson'
}

# claim NAMESPACE/NAME CLASS COUNT [JQ]. The filter may use held(NODE; DEVICES).
claim() {
  jq -nr --arg namespace "${1%/*}" --arg name "${1#*/}" --arg class "$2" --argjson count "$3" '
    def held($node; $devices): .status.allocation = {
      devices: {results: [{request: "gpu", driver: "gpu.nvidia.com", pool: $node, device: $devices[]}]},
      nodeSelector: {nodeSelectorTerms: [{matchFields: [{key: "metadata.name", operator: "In", values: [$node]}]}]} };
    { apiVersion: "resource.k8s.io/v1", kind: "ResourceClaim", metadata: {$name, $namespace},
      spec: {devices: {requests: [{name: "gpu", exactly: {deviceClassName: $class, $count}}]}} }
    | '"${4:-.}"' | "---", tojson'
}

# claiming NAMESPACE/NAME CLAIM: a pod with no node.
claiming() { asking "$1" "" "" ".spec.resourceClaims = [{name: \"gpu\", resourceClaimName: \"$2\"}]"; }

# One node of each way to offer GPUs, and pods that use them.
mixed_fleet() {
  h100 h100-1 8 rack=r9 && h100 h100-2 7 rack=r10
  gpu_node l4-1 "$GPU.product=L4-SHARED" "$GPU.count=2" "$GPU.replicas=4" "$GPU.sharing-strategy=time-slicing" rack=r9 |
    offering "$GPU=8"
  gpu_node t4-1 "$GPU.product=T4" "$GPU.count=1" "$GPU.replicas=10" "$GPU.sharing-strategy=mps" |
    offering "$GPU=0" "$GPU.shared=10"
  gpu_node single-1 "$GPU.product=A100-SXM4-40GB-MIG-1g.10gb" "$GPU.count=16" nvidia.com/mig.config=all-1g.10gb |
    offering "$GPU=16"
  gpu_node mixed-1 "$GPU.product=A30" "$GPU.count=4" | offering "$GPU=2" nvidia.com/mig-1g.6gb=8
  cpu_node flex-1 gpu.intel.com/product=Flex_170 kind=flex | offering gpu.intel.com/i915=20 gpu.intel.com/monitoring=1
  jq -nr '{ apiVersion: "deviceplugin.intel.com/v1", kind: "GpuDevicePlugin", metadata: {name: "flex"},
    spec: {image: "intel/intel-gpu-plugin:0.36.0", sharedDevNum: 10, nodeSelector: {kind: "flex"}} } | "---", tojson'
  gpu_node dra-1 "$GPU.product=NVIDIA-B200" "$GPU.count=3"
  slice dra-1 2 '.spec.devices += [mig("mig-a"; 2), mig("mig-b"; 2)]'
  device_class gpu.nvidia.com gpu
  cpu_node cpu-1
  asking research/train h100-1 "$GPU=8"
  asking research/tune h100-2 "$GPU=2"
  asking research/queued "" "$GPU=8"
  asking research/slice mixed-1 nvidia.com/mig-1g.6gb=3
  asking serving/chat l4-1 "$GPU=1"
  asking serving/embed t4-1 "$GPU.shared=2"
  asking serving/small single-1 "$GPU=1"
  asking serving/video flex-1 gpu.intel.com/i915=1
  claim research/held gpu.nvidia.com 2 'held("dra-1"; ["gpu-0", "mig-a"])'
}

MIXED_MODELS='Intel-Flex_170 2 2: gpu.intel.com/i915 share 20 1 19
A100-SXM4-40GB 4 4: nvidia.com/gpu partition 16 1 15
A30 4 4: nvidia.com/gpu gpu 2 0 2, nvidia.com/mig-1g.6gb partition 8 3 5
H100 16 15: nvidia.com/gpu gpu 16 10 5
L4 2 2: nvidia.com/gpu share 8 1 7
NVIDIA-B200 3 3: gpu.nvidia.com gpu 2 1 1, gpu.nvidia.com partition 2 1 1
T4 1 1: nvidia.com/gpu.shared share 10 2 8'
export MIXED_MODELS

# models [FLAG...]: a line for each model, with its GPUs and healthy ones, and what is offered, in use and free.
models() {
  rigger fleet -o json "$@" | jq -r '.gpus.models[] | "\(.model) \(.gpus)\(if .atLeast then "+" else "" end) \(.healthy):"
    + (.resources | map(" \(.name) \(.unit) \(.offered) \(.inUse) \(.free)") | join(","))'
}

# topics FILE: the level and topic of each finding in an answer of `why`.
topics() { jq -r '.findings | map("\(.level) \(.topic)") | join(", ")' "$1"; }
