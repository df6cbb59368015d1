# What NVIDIA's resource names and labels say of a node's GPUs. docs/dev/families.md describes the rule.
include "common/jq/host";

def _count($key): .[$key] // "" | select(test("\\A[1-9][0-9]{0,5}\\z")) | tonumber;

# In: a product's label. Out: its `model`, and its `profile` if MIG's strategy is single.
def _product: rtrimstr("-SHARED") | split("-MIG-") | {model: .[0], profile: .[1]};

# In: a product. Out: the most instances of its profile that one GPU holds, if that is known.
def _instances_per_gpu:
  if .profile == "1g.10gb" then (if .model | contains("40GB") then 4 else 7 end)
  elif .profile == "1g.35gb" then (if .model | contains("H200") then 4 else 7 end)
  else yaml_file("renderer/templates/nvidia/tables/mig.yaml").uniform[.profile | sub("gb[.]"; "gb+")] end;

# Without GPU Feature Discovery's labels, a configured plugin or MIG layout may make the resource anything.
def _is_unknown:
  .labels["nvidia.com/gpu.product"] == null
  and ( [.objects[].spec.devicePlugin.config.name, .labels["nvidia.com/device-plugin.config"],
         (.labels["nvidia.com/mig.config"] | select(. != "all-disabled")) | strings | select(. != "")] != [] );

# In: a node. Out: how many shares each device of the resource is offered as, or null if that is not known. The plugin
# may share what the labels do not know of, so more devices than were discovered are shares too.
def _replicas($name):
  ($name | rtrimstr(".shared")) as $base
  | ((.labels | _count("\($base).replicas") | select(. > 1)) // null) as $labelled
  | ((.labels | _count("\($base).count")) // null) as $count
  | .capacity[$name] as $offered
  | if $name == $base and (.capacity["\($base).shared"] // 0) > 0 then 1
    elif $labelled then $labelled
    elif $count and $offered > $count and $offered % $count == 0 then $offered / $count
    elif $name != $base or (.labels["\($base).product"] // "" | endswith("-SHARED")) then null
    else 1 end;

def _unit($name; $product):
  _replicas($name) as $replicas
  | ($name | rtrimstr(".shared")) as $base
  | (.labels["\($base).sharing-strategy"] | if . == "none" or . == "" then null else . end) as $sharing
  | if $base != "nvidia.com/gpu" then {unit: "partition"}
    elif $product.profile then
      ($product | _instances_per_gpu) as $instances
      | { unit: "partition", perGpu: (if $instances and $replicas then $instances * $replicas else null end),
          atLeast: (.labels["nvidia.com/mig.config"] != "all-\($product.profile)") }
    elif $replicas == 1 and _is_unknown then {unit: "device"}
    else {unit: "gpu", perGpu: $replicas} end
  | if $replicas == 1 then . else . + {unit: "share", $sharing} end;

# The plugins for virtual machines name their resources after the model or the vGPU type.
def _for_machines:
  {"vm-passthrough": {unit: "gpu", perGpu: 1}, "vm-vgpu": {unit: "partition"}}
  [.labels["nvidia.com/gpu.workload.config"] // ""];

def node:
  . as $node
  | (.labels["nvidia.com/gpu.product"] // "" | _product) as $product
  | [ .capacity | keys[] | . as $name
      | if test("\\Anvidia[.]com/(gpu([.]shared)?\\z|mig-)") then $node | _unit($name; $product)
        elif . == "nvidia.com/pgpu" then {unit: "gpu", perGpu: 1}
        elif test("/[A-Z]") then $node | _for_machines | values
        else empty end
      | {key: $name, value: .} ] as $resources
  | select($resources != [] or $product.model
           or (.labels | .["nvidia.com/gpu.count"] or .["nvidia.com/gpu.present"] == "true"))
  | { model: ($product.model // [$resources[].key | select(test("/[A-Z]")) | ltrimstr("nvidia.com/")][0]),
      # With the strategy single, the label counts MIG instances.
      discovered: ((.labels | select($product.profile | not) | _count("nvidia.com/gpu.count")) // null),
      driver: (.labels | .["nvidia.com/cuda.driver-version.full"]),
      resources: ($resources | from_entries) };
