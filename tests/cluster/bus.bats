#!/usr/bin/env bats
# A peer that goes away in the middle of nng's greeting, as a stage does that is killed or dials again just then.
load ../lab/helpers

setup() {
  lab_setup
  { gpu_node gpu-1; policy; } | apply
  start_stage watch
  eventually has_node
}

has_node() { says gpu-1 timeout $((10 * ${SLOWNESS:-1})) rigger tap --once --stage watch --bus "$BUS" node; }
hang_up() { "$ROOT/tests/lab/python" -c "from faults.relay import hang_up; hang_up('$BUS/watch', '$1')"; }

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
