#!/usr/bin/env bats
# A verdict may name a narrower definition than `plan`. That must save work and change nothing.
load ../lab/helpers

judge() {
  rigger watch -f - >seen
  rigger validate <seen >judged
}

# rendered FILE [FLAG...]: the last `desired` row of each resource.
rendered() {
  rigger render "${@:2}" <"$1" >desired
  jq -cs 'map(select(.table == "desired")) | INDEX(.key) | map_values(.row)' desired
}

# naming PLAN: the file judged, with that in each verdict.
naming() { jq -c --argjson plan "$1" 'if .table == "verdict" then .row.plan = $plan else . end' judged; }

plans() { jq -rs 'map(select(.table == "verdict").row.plan) | sort | join(" ")' judged; }

same_as_unnamed() {
  rendered judged >narrow
  says DaemonSet cat narrow
  naming null >unnamed # as in a recording from a release that named none
  is "$(cat narrow)" rendered unnamed
}

@test "NVIDIADrivers and their policy render the same by their narrow plans" {
  { gpu_node gpu-1; full_policy '.spec.driver.useNvidiaDriverCRD = true'; driver gold; } | judge
  is 'plan_driver plan_operands' plans
  same_as_unnamed
}

@test "a policy with a driver or with sandbox workloads gets the plan that has them" {
  { gpu_node gpu-1; full_policy; } | judge
  is plan_policy plans
  { gpu_node gpu-1; full_policy '.spec.driver.enabled = false | .spec.sandboxWorkloads.enabled = true'; } | judge
  is plan_policy plans
  same_as_unnamed
}

@test "a plan that is first named in a later commit is compiled then" {
  { gpu_node gpu-1; policy; } | judge
  cp judged both
  { gpu_node gpu-1; policy; driver gold; } | judge
  cat judged >>both
  says nvidia-gpu-driver rendered both
}

@test "a name that the rules lack, or that is no name, gives way to plan" {
  { gpu_node gpu-1; policy; driver gold; } | judge
  naming '"plan_of_another_release"' >missing
  says nvidia-gpu-driver rendered missing
  naming '"plan then {parts: []} elif false"' >code
  says nvidia-gpu-driver rendered code
}
