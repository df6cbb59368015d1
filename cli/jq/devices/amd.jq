# What AMD's resource names and labels say of a node's GPUs. docs/dev/families.md describes the rule.

# In: a compute mode. CPX makes a partition of each die, of which models have up to eight.
def _unit:
  if . == "spx" then {unit: "gpu", perGpu: 1}
  elif . == "cpx" then {unit: "partition", perGpu: 8, atLeast: true}
  elif . == "vf" then {unit: "partition", perGpu: null}
  else {dpx: 2, tpx: 3, qpx: 4}[.] | {unit: (if . then "partition" else "device" end), perGpu: .} end;

# With the naming strategy `single`, amd.com/gpu also stands for partitions, and only a label says so.
def _mode($labels):
  ltrimstr("amd.com/")
  | if . == "gpu_vf" or $labels["amd.com/gpu.mode"] == "vf-passthrough" then "vf"
    elif . == "gpu_pf" then "spx"
    elif . == "gpu" then $labels["amd.com/compute-memory-partition"] // "spx" | .[:3]
    else .[:3] end;

def node:
  .labels as $labels
  | (.capacity | with_entries(select(.key | test("\\Aamd[.]com/(gpu|[sdtqc]px_nps)")))) as $capacity
  | select($capacity != {} or $labels["amd.com/gpu.product-name"])
  | { model: ($labels["amd.com/gpu.product-name"] // ($labels["amd.com/gpu.device-id"] | values | "AMD-\(.)") // null),
      discovered: null,
      driver: $labels["amd.com/gpu.driver-version"],
      resources: ($capacity | with_entries(.value = (.key | _mode($labels) | _unit))) };
