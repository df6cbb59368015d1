# Manifests for tests. Each builder prints YAML documents, so several can go into one file or one `apply`.
# shellcheck shell=bash

# fixture FILE NAME [JQ [JQ_ARGUMENT...]]: tests/data/FILE.json under that name, changed by the filter.
fixture() {
  jq --raw-output --arg name "$2" ".metadata.name = \$name | (${3:-.}) | \"---\", tojson" "$DATA/$1.json" "${@:4}"
}

# changed JQ [JQ_ARGUMENT...]: the builders' documents on stdin, each changed by the filter.
changed() { grep -v '^---$' | jq --raw-output "$1 | \"---\", tojson" "${@:2}"; }

# cpu_node NAME [LABEL=VALUE | LABEL-]...
cpu_node() {
  # shellcheck disable=SC2016 # jq's variables
  fixture node "$1" '.metadata.labels |= reduce $ARGS.positional[] as $word (.["kubernetes.io/hostname"] = $name;
    ($word | split("=")) as [$key, $value] | if $value then .[$key] = $value else del(.[$key[:-1]]) end)' \
    --args "${@:2}"
}

gpu_node() { cpu_node "$1" feature.node.kubernetes.io/pci-10de.present=true "${@:2}"; }

# with_runtime NAME: the Node on stdin, with that container runtime.
with_runtime() { changed ".status.nodeInfo.containerRuntimeVersion = \"$1://1\""; }

# driver NAME [JQ]: an NVIDIADriver for every GPU node.
driver() { fixture driver "$@"; }

# full_policy [JQ]: a ClusterPolicy with its own driver and the usual operands.
full_policy() { fixture policy cluster-policy "$@"; }

# policy [JQ]: a ClusterPolicy that leaves drivers to NVIDIADrivers and turns off the operands that can be.
policy() {
  full_policy ".spec.driver.useNvidiaDriverCRD = true
    | .spec[\"toolkit\", \"devicePlugin\", \"dcgmExporter\", \"gfd\", \"migManager\"].enabled = false | ${1:-.}"
}

# maintenance NAME [SPEC]: a MaintenancePolicy, whose spec is a jq expression.
maintenance() {
  jq -nr --arg name "$1" "{ apiVersion: \"fleet.rigger/v1alpha1\", kind: \"MaintenancePolicy\", metadata: {\$name},
    spec: (${2:-"{}"}) } | \"---\", tojson"
}

# job NAME NODE [JQ]: a pod in the namespace default, labelled app=train, that holds a GPU.
job() { fixture job "$1" ".spec.nodeName = \$node | ${3:-.}" --arg node "$2"; }

# overlay NAME SELECT FIELD TEXT: FIELD is patch or jq.
overlay() {
  jq -nr --arg name "$1" --arg select "$2" --arg field "$3" --arg text "$4" '
    { apiVersion: "v1", kind: "ConfigMap", data: {$select, ($field): $text},
      metadata: {$name, namespace: "gpu-operator", labels: {"rigger/overlay": "true"}} } | "---", tojson'
}
