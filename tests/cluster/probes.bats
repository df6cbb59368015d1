#!/usr/bin/env bats
# The probes answer in time, and the webhook's Service does not depend on them.
load ../lab/helpers
load ../packaging/helpers

# ready SECONDS: the answer of /readyz, if it comes in that time.
ready() { curl --silent --show-error --max-time "$1" "http://127.0.0.1:$PORT/readyz"; }
signal_three() { kill "-$1" "$(pid_of validate)" "$(pid_of render)" "$(pid_of apply)"; }

# A probe waits 0.4 s for the stages. Waiting for each stuck stage in turn, or behind each other request, would always
# exceed the first limit below, and waiting for them again would always exceed the second. So one round that keeps the
# limits is proof, and a round that a busy machine has slowed down is simply repeated.
names_stuck_stages_in_time() {
  local stuck=$'validate does not answer\nrender does not answer\napply does not answer' path
  signal_three CONT
  eventually is ok ready 60 || return
  signal_three STOP
  sleep 0.5 # Answers are reused for a moment.
  for path in metrics healthz metrics healthz metrics healthz metrics healthz; do
    curl --silent --max-time 60 --output /dev/null "http://127.0.0.1:$PORT/$path" &
  done
  is "$stuck" ready "$((900 * ${SLOWNESS:-1}))e-3" || return
  wait
  sleep 0.5
  is "$stuck" ready "$((350 * ${SLOWNESS:-1}))e-3"
}

@test "/readyz names every stuck stage in time, also beside other probes and scrapes" {
  PORT=$(free_port)
  for stage in watch validate render upgrade apply; do start_stage "$stage"; done
  start_stage status --health-probe-bind-address "127.0.0.1:$PORT"
  eventually names_stuck_stages_in_time
  signal_three CONT
  eventually is ok ready 60
}

@test "the webhook's Service keeps a pod that is not ready, whose admit starts first, and a rollout still waits" {
  use_chart
  render --set rigger.families.intel=true
  is true rendered Service 'select(.metadata.name == "rigger-webhook").spec.publishNotReadyAddresses'
  is admit rendered Deployment '.spec.template.spec.containers[0].name'
  is /readyz rendered Deployment '.spec.template.spec.containers[].readinessProbe.httpGet.path // empty'
}

@test "a commit that runs many slow rules keeps answering the liveness probe" {
  {
    policy
    overlay loop 'owner: NVIDIADriver/*' jq 'def f: f; f'
    for i in {1..10}; do gpu_node "gpu-$i" "pool=p$i" && driver "d$i" ".spec.nodeSelector = {pool: \"p$i\"}"; done
  } | apply
  PORT=$(free_port)
  start_stage watch
  start_stage validate
  start_stage render --liveness-bind-address "127.0.0.1:$PORT" --rule-timeout 10s
  eventually says 'it took too long' log_of render
  curl --silent --fail --max-time 60 "http://127.0.0.1:$PORT/"
  run -1 rigger probe render --bus "$BUS" --timeout 200ms # The commit has not ended.
  [[ $output == *'does not answer'* ]]
  stop render KILL
}
