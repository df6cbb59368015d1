# Which nodes get which variant, on files. tests/cluster/variants.bats shows what becomes of the pods.
# shellcheck disable=SC2016 # jq's variables
load ../lab/helpers
load driver

PLUGIN=nvidia-device-plugin-daemonset
LABEL=rigger/variant.nvidia.$PLUGIN
SETS='[.parts[].objects[]? | select(.kind == "DaemonSet")]'
FEW='.spec["dcgmExporter", "gfd", "migManager"].enabled = false'

# suffix NAME NODES [DAEMONSET]: an overlay that adds its name to the image.
suffix() { overlay "$1" "{name: '${3:-$PLUGIN}', nodes: $2}" jq ".spec.template.spec.containers[0].image += \"-$1\""; }

# variants [RESOURCE]: the images of the rendered variants.
variants() {
  desired "${1:-policy}" "$SETS"' | map(select(.metadata.labels["rigger/variant"]).spec.template.spec.containers[0].image
    | ltrimstr("registry.example/")) | sort | join(" ")'
}
id_of() { desired policy "$SETS"' | map(select(.metadata.annotations["rigger/variant-overlays"] == "'"$1"'"))[0].metadata.labels["rigger/variant"]'; }
all_deployed() { desired policy "$SETS"' | .[] | "---", tojson'; }
label_change() { placement "$1" ".labels | if has(\"$LABEL\") then .[\"$LABEL\"] else \"stays\" end"; }
warnings() { desired policy '[.warnings[]? | "\(.field): \(.cause)"] | join("\n")'; }

@test "overlays whose nodes overlap combine in name order, and one that selects or changes nothing makes no variant" {
  {
    gpu_node both pool=x tier=gold
    gpu_node one pool=x
    gpu_node plain idle=yes
    cpu_node cpu pool=x rack=7
    full_policy "$FEW"
    suffix b '{pool: x}'
    suffix a '{tier: gold}'
    suffix racked '{rack: "7"}'
    overlay idle "{name: $PLUGIN, nodes: {idle: 'yes'}}" jq .
  } | render
  is 'device-plugin:v1-a-b device-plugin:v1-b' variants
  is "$(id_of a,b)" label_change both
  is "$(id_of b)" label_change one
  is stays label_change plain
  is stays label_change cpu
  is 'overlay racked: select.nodes: no node that runs what it selects has the labels rack=7, so it changes nothing' warnings
  # Whatever selects the base's pods, such as a Service, selects a variant's too.
  is true desired policy "$SETS"' | map(select(.metadata.name | startswith("'$PLUGIN'")).spec.template.metadata.labels
    | del(.["rigger/variant"])) | length == 3 and (unique | length) == 1'
}

@test "wrong nodes are named with their overlay, and hold only what that selects" {
  {
    gpu_node gpu-1 pool=x
    full_policy
    suffix list '[pool]'
    suffix empty '' nvidia-dcgm-exporter
    suffix number '{count: 8}' gpu-feature-discovery
    suffix key '{"a b": c}' nvidia-mig-manager
    suffix ours '{rigger/driver: gold}' nvidia-operator-validator
    overlay service '{kind: Service, name: gpu-operator, nodes: {pool: x}}' jq .
    overlay broken '{name: nvidia-container-toolkit-daemonset, nodes: {pool: x}}' jq 'error("no")'
  } | render
  desired policy '.parts[].fault | values | "\(.field): \(.cause)"' | sort >faults
  diff - faults <<'END'
overlay broken: jq: no
overlay empty: select.nodes: must be a map of at least one label, such as {pool: a}
overlay key: select.nodes: "a b" is not a label key
overlay list: select.nodes: must be a map of at least one label, such as {pool: a}
overlay number: select.nodes: the value of count must be text, so put it in quotes
overlay ours: select.nodes: rigger/driver is written by rigger, so select on a label of your own
overlay service: select.nodes: only a DaemonSet can differ by node, and select.kind is "Service"
END
  is '["nvidia-container-toolkit-daemonset","nvidia-device-plugin-mps-control-daemon","nvidia-driver-daemonset"]' \
    desired policy "$SETS | map(.metadata.name) | sort"
  is '[]' placement gpu-1 '[.labels | keys[] | select(contains("variant"))]'
}

@test "a node keeps its variant while discovery is silent, its operand is paused, or its overlay cannot be read" {
  local product=nvidia.com/gpu.product id
  { full_policy "$FEW" && suffix h100 "{$product: H100}"; } >fleet
  { cat fleet && gpu_node first $product=H100; } | render
  id=$(id_of h100)
  all_deployed >live
  {
    gpu_node silent "$LABEL=$id"
    gpu_node paused "$LABEL=$id" $product=H100 nvidia.com/gpu.deploy.device-plugin=paused-for-driver-upgrade
    gpu_node other "$LABEL=$id" $product=A10
  } >nodes
  cat fleet live nodes | render
  is stays label_change silent
  is stays label_change paused
  is null label_change other

  { full_policy "$FEW" && overlay h100 '{nodes: [' jq . && cat live nodes; } | render
  is stays label_change other
  says h100 desired policy '.parts[].fault.overlay // empty'
}

@test "each system gets its driver and each runtime its operands, and the last node of the first moves no other" {
  full_policy "$FEW | .spec.cdi.enabled = false" >fleet
  system_node rhel rhel 9.4 | with_runtime cri-o >>fleet
  { cat fleet && gpu_node a && gpu_node b; } | render
  is 'device-plugin:v1 driver:580.65.06-rhel9 toolkit:v1 validator:v1' variants
  is '[null]' desired policy "$SETS"' | map(select(.metadata.labels["rigger/variant"]).spec.template.spec.runtimeClassName) | unique'
  says variant-rhel9- placement rhel '.labels["rigger/driver-pool"]'
  is driver placement a '.labels["rigger/driver-pool"]'
  all_deployed >before
  cat fleet before | render
  all_deployed | diff before -
}

@test "a takeover gives no node a variant before the driver's DaemonSet selects on rigger's labels" {
  { full_policy "$FEW" && gpu_node a; } >fleet
  render <fleet
  deployed policy 'del(.metadata.annotations) | .spec.template.spec.nodeSelector = {"nvidia.com/gpu.deploy.driver": "true"}' >live
  { cat fleet live && system_node rhel rhel 9.4 nvidia.com/gpu.present=true nvidia.com/gpu.deploy.driver=true; } | render
  is '' variants
  is '["driver",null]' placement rhel '[.labels["rigger/driver-pool"], .gated]'
}
