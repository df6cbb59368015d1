# What `rigger plan` says of MaintenancePolicies, with no cluster.
load ../lab/helpers

setup() {
  lab_setup
  { gpu_node a && gpu_node b && policy && driver gold; } >before.yaml
  driver gold '.spec.version = "590.1.1"' >gold.yaml
}

@test "a plan has the stages and the windows, whose dates are those of their own time zone" {
  maintenance site '{ windows: [{days: ["Sat"], start: "22:00", duration: "1h", timeZone: "Asia/Tokyo"}],
    rollout: {stages: [{name: "canary", nodes: 1, soak: "48h", approval: true}]} }' >site.yaml
  rigger plan --from before.yaml -f site.yaml -f gold.yaml -o json >plan.json
  is '[["canary",1,172800,true],[null,1,0,false]]' \
    jq -c '.schedules[0].stages | map([.name, .nodes, .soak // 0, .approval // false])' plan.json
  # The soak outlasts the first window, so the other node takes that of a later week.
  is 2 jq '.schedules[0].windows | length' plan.json
  is 'T14:00:00Z Sat 23:00 JST' \
    jq -r '.schedules[0].windows[1] | "\(.closes[10:]) \(.local.closes | .[:3] + .[14:])"' plan.json
}

@test "a fault that only the planner finds has its file and line, and fails the plan" {
  sed 's/$/\r/' >site.yaml <<'END'
# A List, with the line ends of Windows.
apiVersion: v1
kind: List
items:
  - apiVersion: fleet.rigger/v1alpha1
    kind: MaintenancePolicy
    metadata: {name: site}
    spec:
      windows:
        - duration: 1h
          timeZone: Europe/Berln
END
  run -1 rigger plan --from before.yaml -f site.yaml
  [[ $output == *'site.yaml:11: MaintenancePolicy/site: spec.windows[0].timeZone: "Europe/Berln" is not'* ]]
}

@test "a repair is shown, and trips its gate" {
  gpu_node b | sed 1d | jq '.status.conditions += [{type: "SiteFault", status: "True",
    lastTransitionTime: "2020-01-01T00:00:00Z"}]' >broken.json
  maintenance site '{repair: {actions: ["Reboot"], signals: [{condition: "SiteFault", status: "True", action: "Reboot"}]}}' >site.yaml
  { echo --- && cat broken.json && gpu_node a && policy && driver gold; } >faulty.yaml
  run -1 rigger plan --from faulty.yaml --from site.yaml --fail-on repair
  [[ $output == '1 node would be taken out of service for a repair.'*'b  reboot for SiteFault'* ]]
  [[ $output != *'No driver would restart'* ]]
  rigger plan --from before.yaml --from site.yaml --fail-on repair
  # The state before the change does not keep a condition that nothing asked about.
  run -3 rigger plan --from faulty.yaml -f site.yaml --fail-on repair
}
