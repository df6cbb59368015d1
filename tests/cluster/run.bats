#!/usr/bin/env bats
# The supervisor and the bus.
load ../lab/helpers
load ../stages/widget

setup() {
  lab_setup
  export TMPDIR=$BATS_TEST_TMPDIR
}

child() { pgrep --parent "$(pid_of rigger)" --full "rigger-$1 "; }
start_widget_stages() {
  local name
  for name in "${STAGES[@]}"; do start_stage "$name" "${WIDGETS[@]}" "$@"; done
}

@test "a dead stage is started again, and no child outlives the supervisor" {
  start_rigger "${WIDGETS[@]}"
  eventually rigger probe status
  is 700 stat --format %a "$TMPDIR"/rigger-bus-*
  kill -KILL "$(child render)"
  widget a | apply
  eventually is hello field configmap/a .data.text
  says 'render ended with signal 9' log_of rigger
  local children pid
  children=$(pgrep --parent "$(pid_of rigger)")
  is 6 wc -l <<<"$children"
  stop_rigger KILL
  for pid in $children; do eventually has_ended "$pid"; done
  run -1 rigger tap
}

@test "a clean stop is status 0 and leaves no folder" {
  TMPDIR+='/[a]' # A command finds the bus there, although a pattern would not.
  mkdir "$TMPDIR"
  start_rigger "${WIDGETS[@]}"
  eventually rigger tap --once
  stop_rigger
  [[ $STOP_STATUS == 0 ]]
  is '' find "$TMPDIR" -name 'rigger-bus-*'
}

@test "a stage that keeps dying is started ever more slowly" {
  mkdir mine
  printf '#!/bin/sh\nexit 1\n' >mine/rigger-upgrade
  chmod +x mine/rigger-upgrade
  RIGGER_EXEC_PATH=$PWD/mine start_rigger "${WIDGETS[@]}"
  eventually grep -E 'upgrade ended with status 1; starting it again in [1-9]' rigger.log
  (($(grep -c 'starting it again' rigger.log) >= 5))
}

@test "without credentials it ends with status 1" {
  KUBECONFIG=$PWD/none run -1 rigger run "${NO_PORTS[@]}"
}

@test "a stopped stage fails its probe, misses commits, and catches up" {
  start_widget_stages
  eventually rigger tap --bus "$BUS" --once
  kill -STOP "$(pid_of validate)"
  run -1 rigger probe validate --bus "$BUS" --timeout 200ms
  rigger probe watch --bus "$BUS"
  widget a | apply
  stop watch KILL
  widget a '{text: "later"}' | apply
  start_stage watch "${WIDGETS[@]}"
  kill -CONT "$(pid_of validate)"
  eventually is later field configmap/a .data.text
}

@test "a resource that crashes a stage is set aside after the restart, until it changes" {
  start_widget_stages --rule-timeout 1h
  eventually rigger tap --bus "$BUS" --once
  widget bad '{fail: "judge-loop"}' | apply
  eventually test -s "$BUS/validate.aside" # The rule has run for long enough to be suspected.
  run -1 rigger probe validate --bus "$BUS" --timeout 200ms
  stop validate ABRT
  start_stage validate "${WIDGETS[@]}" --rule-timeout 1h
  widget good | apply
  eventually is hello field configmap/good .data.text
  says 'Widget/bad: validator/rules/widget: this input crashed or hung the stage' log_of validate
  widget bad | apply
  eventually is hello field configmap/bad .data.text
}

@test "a resource that crashes the status stage is set aside too, though the time in its input moves on" {
  start_widget_stages
  eventually rigger tap --bus "$BUS" --once
  stop status
  widget bad '{fail: "report-loop"}' | apply
  eventually is hello field configmap/bad .data.text
  settle
  start_stage status "${WIDGETS[@]}" --rule-timeout 1h
  eventually test -s "$BUS/status.aside"
  stop status ABRT
  sleep 1 # the time is in whole seconds
  start_stage status "${WIDGETS[@]}" --rule-timeout 1h
  eventually says 'this input crashed or hung the stage' log_of status
  eventually rigger probe status --bus "$BUS"
}

@test "tap prints the tables that are asked for, and goes on with changes" {
  widget a | apply
  start_widget_stages
  eventually rigger probe status --bus "$BUS"
  start tap rigger tap --bus "$BUS" verdict
  eventually says Widget/a log_of tap
  widget b | apply
  eventually says Widget/b log_of tap
  stop tap
  is '["verdict"]' jq -cs 'map(.table | values) | unique' tap.log
  says '"commit"' tail -n 1 tap.log
}

@test "a node of a known class runs no rule in render, and an unrelated label wakes nothing" {
  { cpu_node n1; widget a; } | apply
  start_widget_stages
  eventually is hello field configmap/a .data.text
  settle
  local rules commits
  rules=$(counter render rule_runs_total)
  [ "$rules" -gt 0 ]
  cpu_node n2 | apply
  eventually is true field node/n2 '.metadata.labels["widget/seen"]'
  settle
  is "$rules" counter render rule_runs_total
  commits=$(counter validate commits_total)
  [ "$commits" -gt 0 ]
  kubectl label node n1 unrelated=1
  settle
  is "$commits" counter validate commits_total
}
