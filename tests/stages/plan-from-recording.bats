#!/usr/bin/env bats
# `rigger plan --from RECORDING -f FILE` rebuilds the recorded cluster, and must lose nothing on the way.
load ../lab/helpers
load watch

# record [FLAG...]: the manifests on stdin, as `recording`.
record() { rigger watch --workloads -f - "$@" >recording; }

# replay [FLAG...]: plans the manifests on stdin over the recording. `seen` gets the rows that the plan's watcher gave.
replay() {
  cat >next.yaml
  mkdir -p bin
  printf '#!/bin/sh\n"%s" "$@" | tee "%s"\n' "$(command -v rigger-watch)" "$PWD/seen" >bin/rigger-watch
  chmod +x bin/rigger-watch
  RIGGER_EXEC_PATH=$PWD/bin rigger plan --from recording -f next.yaml "$@" >answer
}

# kept JQ: the filter gives the same on the recorded tables and on the replayed ones.
kept() { is "$(STREAM=recording tables "$1")" tables "$1"; }

openshift() {
  echo '--- {apiVersion: config.openshift.io/v1, kind: ClusterVersion, metadata: {name: version},
    status: {history: [{state: Completed, version: 4.18.3}]}}'
  image_stream old
}

image_stream() {
  echo "--- {apiVersion: image.openshift.io/v1, kind: ImageStream,
    metadata: {name: driver-toolkit, namespace: openshift}, spec: {tags: [{name: '418', from: {name: $1}}]}}"
}

@test "the families, their options and their namespaces are kept, and the user's own flag wins" {
  local widgets=(--family-dir "$DATA/widget")
  record "${widgets[@]}" --families nvidia,intel,widget --set size=7 --colours red --colours green --devices gpu \
    --discovery-grace 90s --set upgrade-driver-timeout=5 --deviceplugin-namespace plugins </dev/null
  cpu_node cpu-1 | replay "${widgets[@]}"
  kept '.family | map_values({namespace, options})'
  is '{"colours":["red","green"],"shiny":false,"size":7}' row family widget .options
  cpu_node cpu-1 | replay "${widgets[@]}" --colours green
  is '{"colours":["green"],"shiny":false,"size":7}' row family widget .options
}

@test "the options in a recording of version 0.1.0 are kept, but for one that no family declares" {
  record </dev/null
  jq -c 'if .table == "family" then .row.options =
    {"discovery-grace": 77, devices: ["gpu"], "upgrade-driver-timeout": "5", foo: "bar"} else . end' recording >old
  mv old recording
  cpu_node cpu-1 | replay 2>log
  is '[77,5,null]' row family nvidia '.options | [.["discovery-grace", "upgrade-driver-timeout", "foo"]]'
  is '["GpuDevicePlugin"]' row family intel .resources
  says 'an option of the operator is ignored: --set foo' cat log
}

@test "an overlay keeps its data, and a file replaces all of it" {
  { gpu_node gpu-1 && policy && driver gold && overlay mine 'kind: DaemonSet' jq '.metadata.labels.a = "b"'; } | record
  driver gold | replay
  kept '.object["ConfigMap/gpu-operator/mine"].summary'
  overlay mine 'kind: DaemonSet' patch 'metadata: {labels: {mine: b}}' | replay
  is '["patch","select"]' row object ConfigMap/gpu-operator/mine '.summary.overlay | keys'
}

@test "the summaries of OpenShift's objects are kept, until a file says otherwise" {
  openshift | record
  cpu_node cpu-1 | replay
  kept '.object | map_values(.summary)'
  is old row object ImageStream/openshift/driver-toolkit '.summary.images["418"]'
  { image_stream new && echo '--- {apiVersion: config.openshift.io/v1, kind: ClusterVersion,
    metadata: {name: version}, spec: {channel: fast}}'; } | replay
  is new row object ImageStream/openshift/driver-toolkit '.summary.images["418"]'
  is 4.18.3 row object ClusterVersion/version .summary.version
}

@test "a file lifts a pause that it does not repeat, but not the pause of a release" {
  local pause='.metadata.annotations["rigger/paused"]'
  { policy && driver gold "$pause = \"true\"" && driver iron "$pause = \"true\" | .spec.nodeSelector.a = \"b\"" &&
    driver lead "$pause = \"released\" | .spec.nodeSelector.a = \"c\""; } | record
  { driver gold && driver lead '.spec.nodeSelector.a = "c"'; } | replay
  is '[null,"true","released"]' tables "[.object[\"NVIDIADriver/\" + (\"gold\", \"iron\", \"lead\")] | $pause]"
}

@test "a node keeps its allocatable resources, the time since it is not ready, and who cordoned it" {
  gpu_node gpu-1 | sed 1d | jq '.status.allocatable = {cpu: "8", memory: "32Gi"} | .spec.unschedulable = true
    | .status.conditions = [{type: "Ready", status: "Unknown", lastTransitionTime: "2025-01-01T00:00:00Z"}]
    | .metadata.managedFields = [{manager: "kured", fieldsV1: {"f:spec": {"f:unschedulable": {}}}}]' | record
  cpu_node cpu-1 | replay
  is '[{"cpu":"8","memory":"32Gi"},1735689600,"kured"]' row node gpu-1 '[.allocatable, .notReadySince, .cordonedBy]'
}

@test "a node keeps its devices and its bad conditions" {
  gpu_node gpu-1 | sed 1d |
    jq -L "$DATA" 'include "signals"; gpus(8; 7) | condition("GpuMemWatch"; "True"; "Why"; "What")' | record
  cpu_node cpu-1 | replay
  is '{"GpuMemWatch":{"message":"What","reason":"Why","since":1735689600,"status":"True"}}' row node gpu-1 .conditions
  is '["DevicesUnhealthy",7,8]' row node gpu-1 '.shortfalls.nvidia | [.signal, .has, .expected]'
}
