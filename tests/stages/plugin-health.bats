# The GPU device plugin with stand-ins for its two sources of health.
# shellcheck disable=SC2016 # jq's variables
load ../lab/helpers
load ../plugin/helpers

# report JQ: what the source says from now on. $a and $b are the addresses of card0 and card1.
report() { replace health.json "$(jq -n --arg a 0000:03:00.0 --arg b 0000:04:00.0 "$1")"; }

start_source() {
  : >source.log
  start_peer source sources "$1" "$1.sock" health.json
  eventually says listening log_of source
}

@test "xpumd's warnings make a card unhealthy, until xpumd says otherwise" {
  card 0 && card 1
  report '{($a): [1, 2], ($b): [0, 1]}'
  start_source xpumd
  is 'Unhealthy Healthy' devices .health -xpumd-endpoint xpumd.sock
  says '"cause":"xpumd gives memory the severity 2 (ecc)"' cat devices.json
  start_kubelet
  start_plugin -xpumd-endpoint xpumd.sock -shared-dev-num 2 -enable-monitoring -scan-period-ms 3600000
  eventually is 'card0-0:Unhealthy card0-1:Unhealthy card1-0 card1-1' listed i915
  report '{($b): [4]}'
  eventually is 'card0-0:Unhealthy card0-1:Unhealthy card1-0:Unhealthy card1-1:Unhealthy' listed i915
  report '{($a): []}'
  eventually is 'card0-0 card0-1 card1-0:Unhealthy card1-1:Unhealthy' listed i915
  eventually is all seen list monitoring
}

@test "xpumd is dialled again for ever, and its verdicts lapse while it is away" {
  card 0
  report '{($a): [3]}'
  refuses 1 'cannot read health from xpumd.sock: No such file' "${PLUGIN[@]}" devices -xpumd-endpoint xpumd.sock
  start_kubelet
  start_plugin -xpumd-endpoint xpumd.sock
  eventually is card0-0 listed i915
  for _ in 1 2; do
    start_source xpumd
    eventually is card0-0:Unhealthy listed i915
    stop source KILL
    eventually is card0-0 listed i915
  done
  is 2 times_logged 'the card at 0000:03:00.0 is offered again, unchecked'
}

@test "a verdict outlives a short loss of its source" {
  card 0
  report '{($a): [3]}'
  start_source xpumd
  start_kubelet
  start_plugin -xpumd-endpoint xpumd.sock -scan-period-ms 3600000
  eventually is card0-0:Unhealthy listed i915
  stop source KILL
  eventually says 'cannot read health from xpumd.sock' log_of plugin
  stop kubelet
  start_kubelet
  eventually is card0-0:Unhealthy listed i915
}

@test "the sidecar's faults and temperatures make a card unhealthy" {
  card 0 && card 1
  report '{}'
  start_source sidecar
  local state cause
  while IFS='|' read -r state cause; do
    report "{(\$b): $state}"
    is "null $cause" devices .cause -health-management -temp-limit 90 -gpu-temp-limit 80 -memory-temp-limit 70
  done <<'END'
{degrees: [90.9, 80.9, 70.9]}|null
{degrees: [91, 0, 0]}|its global temperature is 91 degrees, above 90
{degrees: [0, 81, 0]}|its GPU temperature is 81 degrees, above 80
{degrees: [0, 0, 71]}|its memory temperature is 71 degrees, above 70
{memory: false}|Level Zero finds a fault in its memory
{bus: false}|Level Zero finds a fault in its bus
{soc: false}|Level Zero finds a fault in its SoC
END
  refuses 1 'with unhealthy device card1-0' "${PLUGIN[@]}" allocate i915 -health-management < <(claim card1-0)
}

@test "a sidecar that hangs stops neither the scan nor the verdicts on other cards" {
  card 0 && card 1
  report '{($a): "hang", ($b): {bus: false}}'
  start_source sidecar
  start_kubelet
  start_plugin -health-management
  eventually says 'hanging 0000:03:00.0' log_of source
  report '{($b): {bus: false}}'
  card 2
  eventually is 'card0-0 card1-0:Unhealthy card2-0' listed i915
  eventually says 'cannot read health from sidecar.sock: no answer in 5 s' log_of plugin
  report '{}'
  eventually is 'card0-0 card1-0 card2-0' listed i915
}
