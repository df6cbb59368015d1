# What Intel's resource names and labels say of a node's GPUs. docs/dev/families.md describes the rule.

def _cards: .labels["gpu.intel.com/device.count"] // "" | select(test("\\A[1-9][0-9]{0,5}\\z")) | tonumber;

# In: a node. Out: how many times the plugin offers each card, or null if that is not known. The resource that selects
# the node says so, unless its plugin has not restarted since an edit. Otherwise the discovered cards may.
def _shares($offered):
  ([.objects[].spec.sharedDevNum | [., 1] | max] | unique | select(length == 1) | .[0] | select($offered % . == 0))
  // (_cards | select($offered > 0 and $offered % . == 0) | $offered / .)
  // (select($offered == 1) | 1)
  // null;

# The other resources are for monitoring, or measure a card's memory and time.
def node:
  (.capacity | {"gpu.intel.com/i915", "gpu.intel.com/xe", "gpu.intel.com/dxg"}
   | with_entries(select(.value))) as $capacity
  | select($capacity != {} or .labels["gpu.intel.com/product"])
  | _shares([0, $capacity[]] | add) as $shares
  | { model: (.labels | (.["gpu.intel.com/product"] // .["gpu.intel.com/family"] | values | "Intel-\(.)") // null),
      discovered: (_cards // null),
      resources: ( $capacity
                   | map_values({ unit: (if $shares == 1 then "gpu" elif $shares then "share" else "device" end),
                                  perGpu: $shares }) ) };
