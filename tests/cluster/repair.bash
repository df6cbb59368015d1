# What the tests of repairs share. They load upgrade.bash and rollout.bash too.
# shellcheck shell=bash

# For each node its repair's state, and a ! if it is cordoned.
repairs() {
  field nodes '[.items[] | (.metadata.labels["rigger/repair"] // "none") + if .spec.unschedulable then "!" else "" end]
    | join(" ")'
}
rungs() { field "node/$1" '.metadata.annotations["rigger/repair-history"] // "[]" | fromjson | map(.action) | join(" ")'; }
set_status() { kubectl patch node "$1" --subresource status --patch "$(jq -n "{status: $2}")" >/dev/null; }
# condition NODE STATUS [TYPE]
condition() {
  set_status "$1" "{conditions: [{type: \"${3:-SiteGpuFault}\", status: \"$2\", lastTransitionTime: (now | todate)}]}"
}
boot() { set_status "$1" "{nodeInfo: {bootID: \"$2\"}}"; }
# gpus NODE...: each has eight, and has booted.
gpus() {
  local name
  for name in "$@"; do
    set_status "$name" '{nodeInfo: {bootID: "first"}} + ({"nvidia.com/gpu": "8"} | {capacity: ., allocatable: .})'
  done
}
end_task() { kubectl annotate pod --selector "rigger/task=$1" "lab/state=$2" >/dev/null; }
explained() { rigger why "node/$1" || true; }

# repairing [JQ]: a policy that repairs a SiteGpuFault after a second. The filter changes its `repair`.
repairing() {
  maintenance site "{repair: ({actions: [\"Restart\", \"Reboot\"], quietFor: \"1s\",
    signals: [{condition: \"SiteGpuFault\", \"for\": \"1s\", action: \"Restart\"}]} | ${1:-.})}"
}
