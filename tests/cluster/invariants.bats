#!/usr/bin/env bats
# The invariants of docs/architecture.md, with NVIDIADrivers. The fault suite tries each far more often.
load ../lab/helpers

fleet() {
  gpu_node gpu-1 pool=a
  gpu_node gpu-2 pool=b feature.node.kubernetes.io/system-os_release.VERSION_ID=24.04
  cpu_node cpu-1
  policy
  driver gold '.spec.nodeSelector = {pool: "a"}'
  driver silver '.spec.nodeSelector = {pool: "b"}'
}

all_ready() { is '["ready"]' field nvidiadrivers,clusterpolicies '[.items[].status.state] | unique'; }
all_upgraded() {
  is 2 field nodes '[.items[].metadata.labels["nvidia.com/gpu-driver-upgrade-state"] | select(. == "upgrade-done")]
    | length'
}
converged() { all_ready && all_upgraded; }

# The cluster without what differs from run to run: UIDs, their hashes, and times.
picture() {
  field nodes,daemonsets,serviceaccounts,roles,rolebindings,configmaps,services,nvidiadrivers,clusterpolicies '
    [.items[] | {kind, spec, data, rules, name: .metadata.name, labels: .metadata.labels,
      status: (if .status.state then .status | del(.conditions[].lastTransitionTime) else null end)}
     | del(.spec.clusterIP, .spec.clusterIPs) | tojson | gsub("(?<os>ubuntu[0-9.]+)-[4-9bcdf]{6,10}"; .os)] | sort[]'
}

one_pass() {
  set -o pipefail
  rigger watch --once | rigger validate | rigger render | rigger upgrade | rigger apply | rigger status >/dev/null
}

clean_picture() {
  fleet | apply
  start_rigger
  eventually converged
  settle
  picture >clean
  stop_rigger
  lab reset
}

@test "the stages as a pipe give the same cluster as rigger run, and a further pass writes nothing" {
  clean_picture
  fleet | apply
  pass_and_look() { one_pass && converged; }
  eventually pass_and_look
  one_pass
  picture | diff clean -
  (($(write_count) > 0))
  lab mark
  one_pass
  is 0 write_count
}

@test "1: killing each stage on the way changes nothing in the end" {
  clean_picture
  start_stages
  fleet | head -n -2 | apply &
  local name applying=$!
  for name in "${STAGES[@]}" validate apply render; do
    eventually rigger probe "$name" --bus "$BUS"
    stop "$name" KILL
    start_stage "$name"
  done
  wait "$applying"
  fleet | apply
  eventually converged
  settle
  picture | diff clean -
  is 0 request_count delete
}

@test "2: an idle cluster costs no request, and a restart no write" {
  fleet | apply
  start_rigger
  eventually converged
  settle
  (($(write_count) > 0))
  lab mark
  QUIET=3 settle
  is 0 read_count
  stop_rigger KILL
  start_rigger --bus bus
  eventually says NVIDIADriver/gold rigger tap --bus bus --once report
  settle
  is 0 write_count
}

@test "3: a list that breaks, or a stream that is cut, deletes nothing" {
  fleet | apply
  start_rigger
  eventually converged
  stop_rigger
  use_proxy
  lab mark
  lab page-size 1
  lab fault 500 resource=nodes uri=continue= times=0
  start_rigger
  struck_twice() { (($(lab struck | wc -l) >= 2)); }
  eventually struck_twice
  settle
  is 0 write_count
  stop_rigger
  lab clear
  rigger watch --once >seen
  grep -v -e '"table":"class"' -e '"commit"' seen >short
  run -1 bash -c 'rigger validate <short | rigger render | rigger apply'
  is 0 write_count
}

@test "5: a bad driver holds only itself, and what it had keeps running" {
  fleet | apply
  start_rigger
  eventually converged
  local pods
  pods=$(field pods '[.items[].metadata.uid] | sort')
  kubectl patch nvidiadriver gold --type merge --patch '{"spec":{"image":"Not An Image"}}'
  eventually is notReady field nvidiadriver/gold .status.state
  settle
  is "$pods" field pods '[.items[].metadata.uid] | sort'
  kubectl patch nvidiadriver silver --type merge --patch '{"spec":{"version":"600.1"}}'
  eventually says driver:600.1-ubuntu24.04 field daemonsets '.items[].spec.template.spec.containers[0].image'
  is 0 request_count delete daemonsets
}

@test "8: no Secret's value reaches the bus or a log" {
  local value=marker-5f1c2e
  jq -n --arg value "$value" '{apiVersion: "v1", kind: "Secret", metadata: {name: "pro", namespace: "gpu-operator"},
    stringData: {TOKEN: $value}}' >secret.json
  apply <secret.json
  says "$value" field secret/pro .metadata.annotations
  { gpu_node gpu-1; policy; driver gold '.spec.secretEnv = "pro"'; } | apply
  start_rigger --bus bus
  eventually all_ready
  rigger tap --bus bus --once >recording
  policy | rigger watch -f - -f secret.json >from-files
  grep -q Secret/gpu-operator/pro recording
  grep -q Secret/gpu-operator/pro from-files
  run -1 grep -e "$value" -e "$(printf %s "$value" | base64 | tr -d =)" recording from-files rigger.log
}
