#!/usr/bin/env bats
# One change runs as many rules among many resources and classes as among few. No stage that writes is running.
load ../lab/helpers

start_readers() {
  for stage in watch validate render; do start_stage "$stage"; done
  eventually has_rendered
  settle
}

has_rendered() { (($(counter render parts_rendered_total) > 0)); }

# runs_for STAGE: applies stdin, and prints how many rules the stage has run for it.
runs_for() {
  local before after
  before=$(counter "$1" rule_runs_total) && apply && settle && after=$(counter "$1" rule_runs_total) &&
    echo $((after - before))
}

kernel() { echo "feature.node.kubernetes.io/kernel-version.full=5.15.0-$1"; }

@test "a new NVIDIADriver runs no rule for the others, or for their nodes" {
  {
    policy
    for i in {1..10}; do gpu_node "gpu-$i" "pool=p$i" && driver "d$i" ".spec.nodeSelector = {pool: \"p$i\"}"; done
  } | apply
  start_readers
  is 3 runs_for validate < <(driver new '.spec.nodeSelector = {pool: "new"}')
}

@test "a node that joins a class runs no rule, unless the verdict goes by the number of nodes" {
  { full_policy && for i in {1..10}; do gpu_node "gpu-$i" "$(kernel "$i")"; done; } | apply
  start_readers
  is 0 runs_for validate < <(gpu_node joined "$(kernel 1)")
  is 2 runs_for validate < <(gpu_node newer "$(kernel 11)") # These are place and judge, for its new class.
  gpu_node other feature.node.kubernetes.io/system-os_release.VERSION_ID=24.04 | apply
  settle
  is 1 runs_for validate < <(gpu_node ranked "$(kernel 1)") # The rule is judge, which ranks the two systems.
}

@test "all jq overlays of a commit run in one process, which ends with it" {
  {
    full_policy && gpu_node gpu-1
    for i in {1..10}; do overlay "note-$i" '{}' jq ".metadata.annotations.note$i = \"yes\""; done
  } | apply
  start_readers
  is 1 counter render overlay_processes_total
  exits 1 pgrep --parent "$(pid_of render)"
}

@test "with variants in use, a new class of nodes makes the renderer look at no other" {
  {
    full_policy && for i in {1..10}; do gpu_node "gpu-$i" pool=a "$(kernel "$i")"; done
    overlay some '{name: nvidia-dcgm-exporter, nodes: {pool: a}}' jq '.spec.minReadySeconds = 1'
  } | apply
  start_readers
  before=$(counter render variant_classes_total)
  gpu_node newer pool=a "$(kernel 11)" | apply
  eventually is $((before + 1)) counter render variant_classes_total
}
