# For the driver's tests on files: running the pure stages, and reading their rows.
# shellcheck shell=bash disable=SC2016,SC2034 # jq's variables; the constants are for the tests
NFD=feature.node.kubernetes.io
OWNER=nvidia.com/gpu-operator.driver.owner

# judge [WATCH_FLAG...]: validates stdin. A refusal is no failure: the tests look at the verdicts.
judge() {
  cat >in.yaml
  rigger watch --once -f in.yaml "$@" >seen
  run_filter validate seen rows 2>said
}

render() {
  judge "$@"
  mv rows judged
  run_filter render judged rows 2>>said
}

row() { jq -rc --arg table "$1" --arg key "$2" "select(.table == \$table and .key == \$key) | .row | $3" rows; }
verdict() { row verdict "NVIDIADriver/$1" "$2"; }
placement() { row placement "nvidia/$(row node "$1" .class)" "$2"; }

# owner_change NODE: [at once, through the upgrade], each the new owner, "none" for a removal, or 0 for no change.
owner_change() {
  placement "$1" "\"$OWNER\""' as $key | [.labels, .gated.labels | .[$key] // if has($key) then "none" else 0 end]'
}

# desired NAME JQ: of that NVIDIADriver, or of the ClusterPolicy if NAME is `policy`.
desired() {
  local key=NVIDIADriver/$1
  [[ $1 != policy ]] || key=ClusterPolicy/cluster-policy
  row desired "$key" "$2"
}

daemon_sets() {
  desired "$1" '[.parts[] | select(.name | test("^state-(driver|vgpu-manager)")) | .objects[]?
                 | select(.kind == "DaemonSet")] | '"$2"
}
pod() { daemon_sets "$1" ".[0].spec.template.spec | $2"; }
digest() { pod "$1" '.initContainers[0].env[] | select(.name == "DRIVER_CONFIG_DIGEST").value'; }
mounts() { pod "$1" '[.containers[0].volumeMounts[].mountPath] | join(" ")'; }

# deployed NAME [JQ]: the driver DaemonSets of the last render, as manifests for the next.
deployed() { daemon_sets "$1" ".[] | ${2:-.} | \"---\", tojson"; }

# system_node NAME ID VERSION [LABEL...]
system_node() {
  gpu_node "$1" "$NFD/system-os_release.ID=$2" "$NFD/system-os_release.VERSION_ID=$3" \
    "$NFD/system-os_release.VERSION_ID.major=${3%%.*}" "${@:4}"
}

# owned_node NAME DRIVER [LABEL...]: a node that rigger has labelled before.
owned_node() {
  gpu_node "$1" nvidia.com/gpu.present=true nvidia.com/gpu.deploy.driver=true "$OWNER=$2" "${@:3}" |
    changed '.metadata.annotations["rigger/system"] = "ubuntu/22.04/22/6.8.0-45-generic/"'
}

# pool_driver NAME [JQ]: an NVIDIADriver for the nodes labelled pool=NAME.
pool_driver() { driver "$1" ".spec.nodeSelector = {pool: \$name} | ${2:-.}"; }

config_map() {
  jq -nr --arg name "$1" '"---", ({apiVersion: "v1", kind: "ConfigMap", metadata: {$name, namespace: "gpu-operator"},
    data: ($ARGS.positional | map({key: ., value: "text"}) | from_entries)} | tojson)' --args "${@:2}"
}

secret() { printf -- '---\n{apiVersion: v1, kind: Secret, metadata: {name: %s, namespace: gpu-operator}}\n' "$1"; }

openshift() {
  cat <<'END'
---
apiVersion: config.openshift.io/v1
kind: ClusterVersion
metadata: {name: version}
status: {history: [{state: Partial, version: 4.18.1}, {state: Completed, version: 4.17.3}]}
---
apiVersion: config.openshift.io/v1
kind: Proxy
metadata: {name: cluster}
spec: {httpsProxy: "https://proxy.example", trustedCA: {name: corporate}}
---
apiVersion: image.openshift.io/v1
kind: ImageStream
metadata: {name: driver-toolkit, namespace: openshift}
spec: {tags: [{name: latest, from: {name: toolkit.example/newest}}, {name: "417.1", from: {name: toolkit.example/one}}]}
END
}

rhcos_node() { system_node "$1" rhcos 4.17 "$NFD/system-os_release.OSTREE_VERSION=$2"; }
