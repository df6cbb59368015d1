#!/usr/bin/env bats
# Signals as they come and go on the real control plane, in the operator's rows, in `why` and `fleet`, and in metrics.
# The lab runs no container, so the test writes what a kubelet or a monitor would.
# shellcheck disable=SC2016 # jq's variables
load ../lab/helpers
load ../stages/watch
load commands
load signals

signal_names() { tables '.health // {} | map_values([.signals[] | "\(.name) \(.action)"] | join(", "))'; }
recorded() { rigger tap --once --bus bus >seen && "$@"; }
metrics() { curl --silent --fail "http://127.0.0.1:$PORT/metrics"; }
unparsed_events() { rigger probe watch --bus bus | jq '.watch_nodes_unchanged_total // 0'; }

@test "each signal shows at once and names its node, and none costs a write to a node" {
  broken=(crash dead eks gke like missing monitor npd sentinel short)
  {
    for name in well "${broken[@]}"; do gpu_node "$name" nvidia.com/gpu.product=H100 | reporting 'gpus(8; 8)'; done
    policy '.spec.devicePlugin.enabled = true'
    driver gold
  } | apply
  kubectl label node missing short nvidia.com/gpu.count=8
  PORT=$(free_port)
  start rigger rigger run --leader-elect --bus bus --families nvidia --metrics-bind-address "127.0.0.1:$PORT" \
    --health-probe-bind-address 0
  comes_to_rest
  is '{}' recorded signal_names
  says 'rigger_gpus{family="nvidia",health="healthy",model="H100"} 88' metrics

  lab mark
  reports short 'gpus(8; 7)'
  reports dead 'gpus(8; 0)'
  reports missing 'gpus(6; 6)'
  reports like 'gpus(7; 7)'
  reports sentinel 'condition("SysLogsXIDError"; "True"; "SysLogsXIDErrorIsNotHealthy";
                              "ErrorCode:79 \u001b[2J$(reboot)\" Recommended Action=RESTART_BM;")'
  reports eks 'condition("AcceleratedHardwareReady"; "False"; "NvidiaDoubleBitError"; "")'
  reports gke 'condition("XidCriticalError"; "True")'
  reports npd 'condition("KernelDeadlock"; "True")'
  reports monitor 'condition("GpuDcgmConnectivityFailure"; "True")'
  reports well 'condition("AcceleratedHardwareReady"; "True") | condition("GpuMemWatch"; "False")'
  plugin_reports crash crashing
  eventually is "$(jq -nc '{ crash: "OperandCrashing Restart", dead: "NoDevicesAllocatable Restart",
    eks: "AcceleratedHardwareReady Reboot", gke: "XidCriticalError Reboot", like: "FewerDevicesThanLikeNodes Reboot",
    missing: "DevicesMissing Restart", monitor: "GpuDcgmConnectivityFailure Note", npd: "KernelDeadlock Reboot",
    sentinel: "SysLogsXIDError Reboot", short: "DevicesUnhealthy Restart" }')" recorded signal_names

  rigger fleet --families nvidia -o json >answer
  is 'crash dead eks gke like missing npd sentinel short' \
    jq -r '[.attention[] | select(.level == "problem" and .signal).nodes[]] | sort | join(" ")' answer
  is '["monitor"]' jq -c '[.notes[] | select(.topic == "signal").nodes[]]' answer
  rigger why node/sentinel --from seen >answer
  says 'Problem: condition SysLogsXIDError is True (SysLogsXIDErrorIsNotHealthy): ErrorCode:79 [2J$(reboot)' cat answer
  says 'no policy repairs it; one would evict its GPU pods and reboot it, once SysLogsXIDError has lasted 2m' cat answer
  exits 1 grep -e 'Nothing is wrong' -e $'\e' answer

  # Of 88 GPUs, the signals with numbers take 1 + 8 + 2 + 1, and the five other faults all of their nodes'.
  eventually says 'rigger_gpus{family="nvidia",health="unhealthy",model="H100"} 52' metrics
  eventually says 'rigger_node_signal{action="Reboot",family="nvidia",node="sentinel",signal="SysLogsXIDError"} 1' metrics
  eventually says 'rigger_node_monitor_down{family="nvidia",node="monitor",signal="GpuDcgmConnectivityFailure"} 1' metrics

  # A heartbeat is not parsed. A new message is, and does not move the time, although its monitor does.
  unparsed=$(unparsed_events)
  reports npd '.status.conditions[].lastHeartbeatTime = "2030-01-01T00:00:00Z"'
  was_not_parsed() { (($(unparsed_events) > unparsed)); }
  eventually was_not_parsed
  reports npd '(.status.conditions[] | select(.type == "KernelDeadlock"))
               += {message: "again", lastTransitionTime: (now | todate)}'
  eventually is '[1735689600,"condition KernelDeadlock is True: again"]' \
    recorded row health npd '.signals[0] | [.since, .cause]'

  # While the plugin restarts, its devices are expected to be gone. Then the time starts again.
  plugin_reports dead starting
  eventually is null recorded row health dead
  back=$EPOCHSECONDS
  plugin_reports dead ready
  eventually is true recorded row health dead ".signals[0].since >= $back"

  for name in "${broken[@]}"; do reports "$name" 'gpus(8; 8) | .status.conditions |= map(select(.type == "Ready"))'; done
  plugin_reports crash ready
  eventually is '{}' recorded signal_names
  eventually says 'rigger_gpus{family="nvidia",health="healthy",model="H100"} 88' metrics
  settle
  metrics >scraped
  exits 1 grep 'node=' scraped
  is 0 write_count nodes
}

@test "a policy's conditions reach the rows with it and with no request, and a commit comes when they have lasted" {
  gpu_node a | reporting 'condition("SiteGpuFault"; "True")' | apply
  gpu_node b | reporting 'gpus(8; 7)' | apply
  start_watch
  is null row node a .conditions
  lab mark
  maintenance site '{repair: {signals: [{condition: "SiteGpuFault"}, {condition: "DevicesUnhealthy", for: "2s"}]}}' | apply
  eventually is site row object MaintenancePolicy/site .metadata.name
  is True row node a .conditions.SiteGpuFault.status
  is 0 request_count list nodes

  # The devices fall short anew until the watcher has seen that before the two seconds were over.
  wakes() {
    reports b 'gpus(8; 8)' && eventually is null row node b .shortfalls && reports b 'gpus(8; 7)' &&
      PATIENCE=10 eventually is true tables '.node.b.shortfalls.nvidia.since as $since
                                             | $since != null and .clock.now.time >= $since + 2'
  }
  eventually wakes
  kubectl delete maintenancepolicy site
  eventually is null row node a .conditions
}
