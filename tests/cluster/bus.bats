#!/usr/bin/env bats
# The bus under bursts, and with a peer that goes away in nng's greeting, as a stage does that is killed just then.
load ../lab/helpers

setup() {
  lab_setup
  { gpu_node gpu-1; policy; } | apply
  start_stage watch
  eventually has_node
}

has_node() { says gpu-1 timeout $((30 * ${SLOWNESS:-1})) rigger tap --once --stage watch --bus "$BUS" node; }
hang_up() { "$ROOT/tests/lab/python" -c "from faults.relay import hang_up; hang_up('$BUS/watch', '$1')"; }
product_at() { rigger tap --once --stage "$1" --bus "$BUS" class | jq -r '.row.labels["nvidia.com/gpu.product"] // empty'; }

# relabel TIMES PAUSE: counts the node's product label up to TIMES.
relabel() {
  "$ROOT/tests/lab/python" - "${LAB_SERVER##*:}" "$LAB_DIR" "$@" <<'END'
import pathlib, sys, time
from lab.client import Client
port, folder, times, pause = sys.argv[1:]
api = Client(int(port), f"{folder}/ca.crt", pathlib.Path(folder, "admin.token").read_text().strip())
for number in range(1, int(times) + 1):
    api.request("PATCH", "/api/v1/nodes/gpu-1", {"metadata": {"labels": {"nvidia.com/gpu.product": str(number)}}},
                {"Content-Type": "application/merge-patch+json"})
    time.sleep(float(pause))
END
}

@test "a burst of changes shares commits, and its last change arrives" {
  before=$(counter watch commits_total) start=${EPOCHREALTIME/[.,]/}
  relabel 300 0
  commits=$(($(counter watch commits_total) - before))
  [ "$commits" -le $((22 + (${EPOCHREALTIME/[.,]/} - start) / 25000)) ]
  eventually is 300 product_at watch
}

@test "a stage that is stopped through more commits than the bus holds notices, and catches up" {
  start_stage validate
  eventually rigger tap --once --stage validate --bus "$BUS"
  kill -STOP "$(pid_of validate)"
  full=$(($(counter watch commits_total) + 64 + $(</proc/sys/net/core/wmem_default) / 768))
  has_overflowed() { relabel 50 0.025 && (($(counter watch commits_total) > full)); }
  PATIENCE=300 eventually has_overflowed
  kill -CONT "$(pid_of validate)"
  has_gap() { (($(counter validate bus_gaps_total) > 0)); }
  eventually has_gap
  eventually is 50 product_at validate
}

@test "a reader that leaves before it is greeted does not shut out the next" {
  kill -STOP "$(pid_of watch)"
  eventually grep -qF ') T ' "/proc/$(pid_of watch)/stat"
  hang_up ungreeted
  kill -CONT "$(pid_of watch)"
  eventually has_node
  has_node
}

@test "a reader that leaves once it is greeted does not shut out the next" {
  hang_up greeted
  eventually has_node
  has_node
}

# threads_on CORES STAGE: of that stage, once it answers, on a host that seems to have so many.
threads_on() {
  echo "0-$(($1 - 1))" >online
  start "$2" unshare --map-root-user --mount sh -c 'mount --bind online /sys/devices/system/cpu/online && exec "$@"' \
    sh rigger "$2" --bus "$BUS" "${NO_PORTS[@]}"
  eventually rigger probe "$2" --bus "$BUS" >/dev/null
  awk '$1 == "Threads:" { print $2 }' "/proc/$(pid_of "$2")/status"
  stop "$2"
}

@test "a stage has as many threads on a host of 192 cores as on one of 4" {
  need_user_namespace
  for stage in validate status; do
    threads_on 4 "$stage" >few
    threads_on 192 "$stage" >many
    [ "$(<few)" -gt 1 ]
    is "$(<few)" cat many
  done
}
