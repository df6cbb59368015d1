# Manifests for the family amd, and what the tests read of its nodes.
# shellcheck shell=bash disable=SC2016 # jq's variables

# amd_node NAME [JQ], device_config NAME [JQ]: an Ubuntu node, and a resource with a driver and a plugin for all such.
amd_node() { fixture amd-node "$@"; }
device_config() { fixture device-config "$@"; }

# amd_job NAME NODE [JQ]
amd_job() { job "$1" "$2" ".spec.containers[0].resources.limits = {\"amd.com/gpu\": \"1\"} | ${3:-.}"; }

# For each node of the resource, its state in the status and the version that KMM has loaded.
amd_states() {
  field "deviceconfig/${1:-mi}" '[.status.nodeModuleStatus[]? | "\(.status):\(.containerImage // "-" | sub(".*-"; ""))"]
    | join(" ")' --namespace "${AMD_NAMESPACE:-gpu-operator}"
}

# The nodes that have the upgrade's taint, and the pods that lost their driver or their node while they ran.
amd_tainted() { field nodes '[.items[] | select(.spec.taints[]?.key == "amd-gpu-driver-upgrade").metadata.name] | join(" ")'; }
amd_hurt() { field nodes '[.items[].metadata.annotations["lab/hurt"] | values] | join(" ")'; }
