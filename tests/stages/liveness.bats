#!/usr/bin/env bats
# Each stage answers its own liveness probe, and only a stage that is stuck does not.
# shellcheck disable=SC2016 # jq's variables
load ../lab/helpers
load ../packaging/helpers

alive() { curl --silent --fail --globoff --max-time "${2:-30}" "http://$1/"; }

@test "a stage answers with no other stage running, and a stopped one is the only one that does not" {
  validate=127.0.0.1:$(free_port) upgrade=127.0.0.1:$(free_port)
  start_stage validate --liveness-bind-address "$validate"
  start_stage upgrade --liveness-bind-address "$upgrade"
  eventually alive "$validate"
  eventually alive "$upgrade"
  kill -STOP "$(pid_of validate)"
  exits 28 alive "$validate" 0.5
  alive "$upgrade"
  kill -CONT "$(pid_of validate)"
  alive "$validate"
  stop validate KILL
  start_stage validate --liveness-bind-address "$validate"
  eventually alive "$validate"
}

@test "silent clients keep no probe out and hold few descriptors, and any request gets the same answer" {
  port=$(free_port)
  start_stage validate --liveness-bind-address "127.0.0.1:$port"
  eventually alive "127.0.0.1:$port"
  for _ in {1..200}; do exec {silent}<>"/dev/tcp/127.0.0.1/$port"; done
  alive "127.0.0.1:$port"
  (($(find "/proc/$(pid_of validate)/fd" -mindepth 1 | wc -l) < 100))
  exits 1 read -r -t 0 -u "$silent" # An answer before the request would fail the kubelet's probe.
  printf '\377' >&"$silent"
  is $'HTTP/1.1 200 OK\r\nContent-Length: 0\r\nConnection: close\r\n\r' cat <&"$silent"
}

@test "a wrong or taken address ends the stage, and a command of several stages refuses the flag" {
  address=127.0.0.1:$(free_port)
  start_stage validate --liveness-bind-address "$address"
  eventually alive "$address"
  run -1 rigger render --bus "$BUS" --liveness-bind-address "$address"
  [[ $output == *"--liveness-bind-address: cannot listen on $address: Address already in use"* ]]
  run -1 rigger render --bus "$BUS" --liveness-bind-address 8082
  [[ $output == *'write HOST:PORT or :PORT'* ]]
  run -2 rigger render --liveness-bind-address "$address" </dev/null
  [[ $output == *'needs --bus'* ]]
  run -2 rigger run --liveness-bind-address "$address"
  [[ $output == *'unknown flag'* ]]
}

@test "the chart probes each container on the port that it alone listens on, and starts no process for it" {
  use_chart
  render --set rigger.families.intel=true
  is 7 rendered Deployment '[.spec.template.spec.containers[] | .livenessProbe.httpGet.port as $port
    | select(any(.args[]; . == "--liveness-bind-address=:\($port)")) | $port] | unique | length'
  is '' rendered Deployment '.. | .exec? // empty'
}
