# What an administrator sees of a staged rollout: in plan, fleet and why, in the statuses, and in the metrics.
load ../lab/helpers
load upgrade

STAGED='{rollout: {stages: [{name: "canary", nodes: 1, approval: true}]}}'

phase() { field maintenancepolicy/all '.status | "\(.phase) \(.rollouts[0].waits["for"] // "-")"'; }
reasons() { field events '[.items[] | select(.involvedObject.kind == "MaintenancePolicy").reason] | unique | join(" ")' -n default; }
restarts() { rigger plan "$@" -o json | jq -c '[.restarts[].node] | sort'; }
metrics() { curl --silent "http://127.0.0.1:$PORT/metrics"; }

staged() {
  PORT=$(free_port)
  { nodes gpu-1 gpu-2 gpu-3 && policy && driver gold "$EVICTS" && maintenance all "$STAGED"; } | apply
  start rigger rigger run --metrics-bind-address "127.0.0.1:$PORT" --health-probe-bind-address 0
  eventually is 'done done done' states
  eventually is ready field clusterpolicy/cluster-policy .status.state
}

@test "a rollout is shown as waiting for its approval, and as a problem once it has gone back" {
  staged
  driver gold "$EVICTS | .spec.version = \"$NEW\"" >gold.yaml
  says 'stage canary  1 node in 1 wave, then your approval' rigger plan -f gold.yaml
  set_version "$NEW"
  eventually is 'Waiting approval' phase
  eventually says 'is a candidate until the stages' message
  is notReady field nvidiadriver/gold .status.state
  eventually says 'rigger_policy_awaits_upgrades 1' metrics
  eventually says 'rigger_upgrades_held_pending 2' metrics
  settle
  metrics | grep "^rigger_rollout_pool_nodes{.*resource=\"NVIDIADriver/gold\",stage=\"canary\",state=\"ready\",version=\"${OLD}[^\"]*\"} 2$"
  rigger fleet -o json >fleet.json
  is '[["wait","approval"]]' jq -c '[.attention[] | [.level, .topic]]' fleet.json
  is "[[\"$OLD\",2],[\"$NEW\",1]]" jq -c '[.pools[] | [.version, .ready]]' fleet.json
  says 'rigger/approve-canary=' rigger why maintenancepolicy/all
  rigger snapshot >fleet.yaml
  is '["gpu-2","gpu-3"]' restarts --from fleet.yaml
  follow_advice node/gpu-3 'approve it'
  eventually is "$NEW $NEW $NEW" versions
  eventually is 'Idle -' phase
  eventually is 'AwaitingApproval StagePassed' reasons

  set_version 600.1-crashing
  eventually is 'RolledBack halted' phase
  eventually says 'its nodes are back on the proven driver' message
  eventually is 'AwaitingApproval RolledBack RolloutFailed StagePassed' reasons
  settle
  says 'rigger_upgrades_held_pending 0' metrics
  says 'phase="RolledBack"' metrics
  rigger fleet -o json >fleet.json
  is '[["problem","halted"]]' jq -c '[.attention[] | [.level, .topic]]' fleet.json
  rigger plan -o json >plan.json
  is '[[],[],["halted"]]' jq -c '[.restarts, .changes, [.warnings[].code]]' plan.json
  # Without the policy, every node would get the driver that has failed.
  rigger snapshot >fleet.yaml
  is '["gpu-1","gpu-2","gpu-3"]' restarts --from fleet.yaml --delete maintenancepolicy/all
}
