# What the tests of MaintenancePolicies share. They load upgrade.bash too.
# shellcheck shell=bash

standing() { field "maintenancepolicy/${1:-site}" '.status | [.phase, .stage // empty] | join(" ")'; }
waiting_for() { field "maintenancepolicy/${1:-site}" .status.waitingFor; }
rollout() { field maintenancepolicy/site ".status.rollouts[0] | $1"; }
tasks() { field pods '[.items[] | "\(.metadata.labels["rigger/task"]):\(.spec.nodeName)"] | sort | join(" ")' --selector rigger/task; }
set_policy() { edit "maintenancepolicy/${2:-site}" "{spec: $1}"; }
pod_on() {
  field pods "first(.items[] | select(.spec.nodeName == \"$1\").metadata.name)" \
    --selector "${2:-app.kubernetes.io/component=nvidia-driver}"
}
# Runs the command that ends the rollout's wait.
do_as_told() { eval "kubectl $(rollout '.waits.fix | sub(".*kubectl "; "")')" >/dev/null; }
rollout_marks() {
  field nodes '[.items[].metadata | .annotations // {} | keys[] | select(test("^rigger/(stage|upgrade|wake|candidate)"))]
    | join(" ")'
}

# window FROM SECONDS [ZONE]: a daily window that opened or opens at that Unix time, rounded down to a minute.
window() {
  jq -nc --arg start "$(TZ=${3:-UTC} date -d "@$1" +%H:%M)" --arg duration "$(($2 + $1 % 60))s" --arg timeZone "${3:-UTC}" \
    '{$start, $duration, $timeZone}'
}
open_window() { window $((EPOCHSECONDS - 600)) 7200 "$@"; }
closed_window() { window $((EPOCHSECONDS + 7200)) 600 "$@"; }

# crash POD: its kubelet reports that the first container has ended, and has been restarted.
crash() {
  kubectl patch pod "$1" --subresource status --type merge --patch "$(field "pod/$1" '{status: {
    conditions: [{type: "Ready", status: "False"}],
    containerStatuses: (.status.containerStatuses | .[0] += {ready: false, restartCount: 1,
      state: {waiting: {reason: "CrashLoopBackOff"}}, lastState: {terminated: {exitCode: 1, reason: "Error"}}})}}')" >/dev/null
}
