#!/usr/bin/env bats
# A load balancer or a proxy that keeps its connections open, and passes nothing on. These tests wait in real time.
load ../lab/helpers
load ../stages/watch
load connection

# watch_through NAME URL: starts a watcher behind a tunnel of its own. Its rows are in NAME.log.
watch_through() {
  start_tunnel "$1-tunnel" "$2"
  configure "cluster.server = \"https://127.0.0.1:$TUNNEL_PORT\""
  cp config "$1.kubeconfig"
  start "$1" rigger watch --families nvidia --kubeconfig "$1.kubeconfig"
  eventually is true seen_by "$1" row family nvidia .synced
}

seen_by() { STREAM=$1.log "${@:2}"; }

@test "a silent connection is replaced after an unanswered ping, and a watch over HTTP/1.1 after its own silence" {
  gpu_node a | apply
  watch_through http2 "$LAB_SERVER"
  watch_through http1 "$LAB_PROXY"
  eventually says nodes lab proxied watch nodes
  settle
  kill -USR1 "$(pid_of http2-tunnel)" "$(pid_of http1-tunnel)"
  eventually says silenced log_of http2-tunnel
  eventually says silenced log_of http1-tunnel
  { gpu_node b && driver gold; } | apply
  settle
  is a seen_by http2 keys node
  is a seen_by http1 keys node
  # The ping is given up after 40 s, and the watch over HTTP/1.1 after 75 s. Left alone, both would last for 300 s.
  eventually is 'a b' seen_by http2 keys node
  eventually is NVIDIADriver/gold seen_by http2 keys object NVIDIADriver
  PATIENCE=90 eventually is 'a b' seen_by http1 keys node
  eventually is NVIDIADriver/gold seen_by http1 keys object NVIDIADriver
}

@test "a quiet connection that works is pinged and kept, and the API server gets no request" {
  { gpu_node a && policy; } | apply
  start_stage watch --families nvidia
  eventually says nodes lab requests watch nodes
  QUIET=3 settle
  lab mark
  sleep 85
  is 0 request_count
  rigger probe watch --bus "$BUS" >counters
  is '[true,null]' jq --compact-output '[.api_pings_total >= 2, .watch_breaks_total]' counters
}
