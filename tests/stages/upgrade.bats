# The upgrade planner alone, on rows made by tests/data/upgrade.jq. Of two rows for one key the later wins.
# shellcheck disable=SC2016 # jq's variables
load ../lab/helpers

# plan ROWS [FLAG...]: runs the planner on the base rows and those, at time 1000 or NOW. It leaves the tables in
# "tables".
plan() {
  jq -nc -L "$DATA" "include \"upgrade\"; base, $1, commit(${COMMIT:-1}; ${NOW:-1000})" >in
  rigger upgrade "${@:2}" <in >out || return
  jq -s 'reduce (.[] | select(.table)) as $line ({}; .[$line.table][$line.key] = $line.row)' out >tables
}
row() { jq -cr "$1" tables; }
step() { row ".step.n0 | $1"; }
rollout() { row ".rollout[\"Driver/d\"] | $1"; }
# evicted ROWS: the pods that are evicted, once the planner has noted them on n0 and seen that note.
evicted() {
  plan "$1"
  jq -c --argjson notes "$(step .patch.annotations)" 'if .table == "node" then .row.annotations += $notes else . end' in |
    rigger upgrade | jq -c 'select(.table == "step") | [.row.evict[].name]'
}
in_state() { row "[.step // {} | to_entries[] | select(.value.state == \"$1\").key] | sort | join(\" \")"; }

@test "slots follow maxParallelUpgrades and maxUnavailable, which unready nodes use up" {
  plan 'outdated(10)'
  is n0 in_state cordon-required
  is 'a slot, held by n0' rollout .blocked.cause
  plan 'outdated(10), policy({maxParallelUpgrades: 0})'
  is 'n0 n1 n2' in_state cordon-required
  plan 'outdated(10), policy({maxParallelUpgrades: 0}), node("n0", "n1"; .notReady = true)'
  is n2 in_state cordon-required
  is 'a slot: maxUnavailable allows 3, used by n0, n1 and n2' rollout .blocked.cause
}

@test "a node that was cordoned needs no slot, unless that happened while it waited" {
  plan 'outdated(3), policy({maxUnavailable: 0}), node("n1"; .unschedulable = true)'
  is n1 in_state pod-deletion-required
  is true row '.step.n1.patch.annotations["was-cordoned"]'
  plan 'outdated(3), node_in("n0"; "drain-required"; .),
    node("n1"; .unschedulable = true | .labels.state = "upgrade-required")'
  is slot row .step.n1.waits.for
}

@test "a slot that was given out stays given when a node joins ahead of it" {
  COMMIT=2 plan 'outdated(3), driver("n0"; "new"; .), commit(1; 1000), driver("n0"; "old"; .)'
  is n1 in_state cordon-required
}

@test "claims beyond the budget are withdrawn before any node is cordoned" {
  local claims='node("n0", "n1"; .labels.state = "cordon-required" | .annotations["rigger/upgrade-cordon"] = "false")'
  plan "outdated(8), $claims"
  is '[]' row '[.step[].patch.unschedulable // empty]'
  is upgrade-required step .state
  plan "outdated(8), $claims, policy({maxParallelUpgrades: 2})"
  is '[true,true]' row '[.step[].patch.unschedulable // empty]'
}

@test "a node without its driver pod keeps its slot, and one that never had a pod halts nothing" {
  plan 'outdated(8), node_in("n0"; "pod-restart-required"; .), gone("pod"; "ops/driver-n0")'
  is '' in_state cordon-required
  plan 'outdated(8), gone("pod"; "ops/driver-n0")'
  is n1 in_state cordon-required
}

@test "a node that dies on the way gives up its parallel slot but stays unavailable" {
  plan 'outdated(8), node_in("n0"; "pod-deletion-required"; .notReady = true)'
  is n1 in_state cordon-required
  plan 'outdated(4), node_in("n0"; "pod-deletion-required"; .notReady = true)'
  is '' in_state cordon-required
}

@test "a driver that has worked nowhere and failed once starts no other node, whatever the budget" {
  local failed='outdated(8), policy({maxParallelUpgrades: 0, maxUnavailable: "100%"}),
    upgrading("upgrade-failed"; "new"; .)'
  plan "$failed"
  is '' in_state cordon-required
  is halted rollout .blocked.for
  plan "$failed"', driver("n1"; "new"; .), validator("n1"; .)'
  is 'n2 n3 n4 n5 n6 n7' in_state cordon-required
}

@test "nothing starts while the DaemonSet, its revision and its pods disagree" {
  plan 'outdated(1), daemonset(.metadata.generation = 3)'
  is null row .step
  plan 'outdated(1), driver("n0"; "new"; .), revision("old")'
  is null row .step
}

@test "a pod that its DaemonSet adopted is outdated, even if the two were made in one second" {
  local long=driver-for-a-kernel-whose-name-is-so-long-that-its-pods-have-it-cut
  # NAME MADE POD: the pod was made at second 500, and has the number of the present template but another hash.
  adoption() {
    plan "outdated(1), gone(\"pod\"; \"ops/driver-n0\"), gone(\"object\"; \"DaemonSet/ops/driver\"),
      (daemonset(.metadata.creationTimestamp = ($2 | todate)) | .key = \"DaemonSet/ops/$1\"),
      (driver(\"n0\"; \"old\"; .labels[\"pod-template-generation\"] = \"2\") | .key = \"ops/$3\")" || return
    step .state
  }
  is cordon-required adoption driver 501 driver-x7k2p
  is cordon-required adoption driver 500 driver-6.8-x7k2p
  is cordon-required adoption driver-6.8 500 driver-x7k2p
  is null adoption driver 500 driver-x7k2p # its own pod, of which the revision is yet to be seen
  is null adoption "$long" 500 "${long:0:58}x7k2p"
}

@test "a node's pods count only once they are all listed" {
  plan 'upgrading("pod-deletion-required"; "old"; .), gone("synced"; "Pod/node/n0")'
  is '["pod-deletion-required","view"]' step '[.state, .waits.for]'
  plan 'upgrading("pod-deletion-required"; "old"; .)'
  is pod-restart-required step .state
}

evicting='upgrading("pod-deletion-required"; "old";
  .annotations += {"rigger/upgrade-since": "900", "rigger/wake": "1201"})'

@test "GPU pods are known by resource or by claim, and an unknown claim counts" {
  is '["a","gpu","unknown"]' evicted "$evicting"', job("a"; "n0"; .),
    job("ended"; "n0"; .phase = "Succeeded"), job("web"; "n0"; del(.resources)),
    claim("gpu"; true), claim("nic"; false),
    (("gpu", "nic", "unknown") as $claim | job($claim; "n0"; del(.resources) | .claims = [$claim]))'
}

@test "one protected pod spares all, and the cause names it and the field" {
  plan "$evicting"', job("a"; "n0"; .), job("b"; "n0"; del(.owner))'
  is '["upgrade-failed",null]' step '[.state, .evict]'
  says 'default/b has no controller; let it finish, delete it, or set spec.upgradePolicy.podDeletion.force' \
    step .waits.cause
  plan "$evicting"', job("b"; "n0"; .emptyDir = true), policy({podDeletion: {force: true}})'
  says podDeletion.deleteEmptyDir step .waits.cause
  is '["b"]' evicted "$evicting"', job("b"; "n0"; .emptyDir = true | del(.owner)),
    policy({podDeletion: {force: true, deleteEmptyDir: true}})'
}

@test "a drain leaves DaemonSets' and spared pods, and never ends with a GPU pod left" {
  local draining='policy({drain: {enable: true, podSelector: "app!=db"}}),
    upgrading("drain-required"; "old"; .annotations += {"rigger/upgrade-since": "900", "rigger/wake": "1201"}),
    job("a"; "n0"; .), job("web"; "n0"; del(.resources)), job("db"; "n0"; del(.resources) | .labels.app = "db"),
    job("agent"; "n0"; del(.resources) | .owner.kind = "DaemonSet"),
    job("kept"; "n0"; del(.resources) | .labels.spare = "true")'
  is '["a","web"]' evicted "$draining"
  plan "$draining"', job("a"; "n0"; .labels.spare = "true")'
  is upgrade-failed step .state
}

@test "a DaemonSet's GPU pod fails its node and spares the others, also from a drain" {
  local pods='job("agent"; "n0"; .owner.kind = "DaemonSet"), job("a"; "n0"; .)'
  plan "$evicting, $pods"
  is '["upgrade-failed",null]' step '[.state, .evict]'
  says 'default/agent belongs to a DaemonSet' step .waits.cause
  plan "$evicting, $pods, policy({drain: {enable: true}})"
  is '["upgrade-failed",null]' step '[.state, .evict]'
}

@test "a pod that tolerates the cordon is evicted before its neighbours" {
  is '["back"]' evicted "$evicting"', job("a"; "n0"; .), job("back"; "n0"; .toleratesCordon = true)'
}

@test "timeouts count from the time on the node, and the clock alone ends them" {
  local waiting='policy({waitForCompletion: {podSelector: "app=train", timeoutSeconds: 100}}), job("a"; "n0"; .),
    upgrading("wait-for-jobs-required"; "old"; .annotations["jobs-since"] = "900")'
  plan "$waiting"
  is '["wait-for-jobs-required","1001"]' step '[.state, .patch.annotations["rigger/wake"]]'
  NOW=1001 COMMIT=2 plan "$waiting, commit(1; 1000)"
  is pod-deletion-required step .state
  NOW=1201 plan "$evicting"', job("a"; "n0"; .)'
  is upgrade-failed step .state
  NOW=1201 plan "$evicting"', job("a"; "n0"; .), policy({drain: {enable: true}})'
  is drain-required step .state
}

@test "a missing validator and a pod that never starts both time out" {
  NOW=1501 plan 'upgrading("validation-required"; "new"; .annotations["validation-since"] = "900")'
  is 'a fix: validation timed out while waiting for a validator pod' step .waits.cause
  local stuck='upgrading("pod-restart-required"; "new"; .annotations["rigger/upgrade-since"] = "900"),
    driver("n0"; "new"; .ready = false | .trouble.reason = "ImagePullBackOff"), job("sneak"; "n0"; del(.resources))'
  NOW=2700 plan "$stuck"
  is pod-restart-required step .state
  NOW=2701 plan "$stuck"
  says '(ImagePullBackOff); pod default/sneak may hold the GPU' step .waits.cause
}

@test "a failed node stays failed until a validator that is newer than its driver passes" {
  plan 'upgrading("upgrade-failed"; "new"; .), validator("n0"; .created = 499)'
  is '["upgrade-failed","validator-n0"]' step '[.state, .delete[].name]'
  plan 'upgrading("upgrade-failed"; "new"; .), validator("n0"; .ready = false)'
  is '["upgrade-failed",null]' step '[.state, .patch]'
  plan 'upgrading("upgrade-failed"; "new"; .), validator("n0"; .)'
  is '["upgrade-done",false]' step '[.state, .patch.unschedulable]'
}

@test "restart-only is decided again just before the pod is deleted" {
  local restarting='upgrading("pod-restart-required"; "old"; .annotations["rigger/upgrade-since"] = "900"),
    job("a"; "n0"; .)'
  plan "$restarting"', daemonset(.summary.digest = "old")'
  is driver-n0 step '.delete[].name'
  plan "$restarting"
  is '["pod-deletion-required",null]' step '[.state, .delete]'
}

@test "a GPU pod that lands on a cleared node is evicted before the driver's pod is deleted" {
  local cleared='upgrading("pod-restart-required"; "old";
    .annotations += {"rigger/upgrade-cleared": "true", "rigger/upgrade-since": "990", "rigger/wake": "2791"})'
  plan "$cleared"
  is driver-n0 step '.delete[].name'
  plan "$cleared"', job("late"; "n0"; .)'
  is 'pod-deletion-required default/late null' step '"\(.state) \(.waits.pod) \(.delete)"'
  is '[true,null]' step '.patch.annotations | [has("rigger/upgrade-cleared"), .["rigger/upgrade-cleared"]]'
}

@test "a static pod with a GPU fails its node, even with force" {
  plan 'upgrading("pod-deletion-required"; "old"; .), policy({podDeletion: {force: true}}),
    job("fixed"; "n0"; .mirror = true)'
  is 'upgrade-failed null' step '"\(.state) \(.evict)"'
  says 'pod default/fixed is a static pod' step .waits.cause
}

@test "a paused DaemonSet starts none of its nodes, and is named" {
  plan 'outdated(2), daemonset(.metadata.annotations["rigger/paused"] = "true")'
  is '[null,null]' row '[.step[].patch]'
  is 'DaemonSet/ops/driver to be resumed' step .waits.cause
}

@test "a request outlasts the queue, and replaces a current pod by the full flow" {
  plan 'node("n0"; .annotations.requested = "true" | .labels.skip = "true"), driver("n0"; "new"; .)'
  is '{"requested":null,"rigger/upgrade-replaces":"driver-n0"}' step .patch.annotations
  plan 'upgrading("cordon-required"; "new"; .annotations["rigger/upgrade-replaces"] = "driver-n0")'
  is pod-deletion-required step .state
}

@test "a driver that waits for a safe load is let go once the node is empty, and is not deleted" {
  plan 'upgrading("pod-restart-required"; "new"; .annotations["safe-load"] = "x"), job("a"; "n0"; .)'
  is '["pod-deletion-required",false]' step '[.state, (.patch.annotations | has("safe-load"))]'
  plan 'upgrading("pod-deletion-required"; "new"; .annotations["safe-load"] = "x")'
  is '[true,null]' step '[(.patch.annotations | has("safe-load")), .delete]'
}

@test "gated labels go at once only if no driver works, or its node has long been unready" {
  local gated='placement(.gated.labels.owner = "d"), node("n0"; .), driver("n0"; "new"; .)'
  plan "$gated"
  is '{"state":"cordon-required"}' step .patch.labels
  plan "$gated"', driver("n0"; "new"; .phase = "Pending")'
  is '{"owner":"d"}' step .patch.labels
  plan "$gated"', driver("n0"; "new"; .ready = false | .trouble.reason = "CrashLoopBackOff")'
  is d step .patch.labels.owner
  plan "$gated"', driver("n0"; "new"; .ready = false | .mainReady = true | .trouble.reason = "CrashLoopBackOff")'
  is null step .patch.labels.owner
  plan "$gated"', node("n0"; .notReady = true | .notReadySince = 701)'
  is '[null,"1001"]' step '.patch | [.labels.owner, .annotations["rigger/wake"]]'
  plan "$gated"', node("n0"; .notReady = true | .notReadySince = 700)'
  is d step .patch.labels.owner
  plan "$gated"', policy({enabled: false})'
  is '{"rigger/awaits-jobs":"true","state":null}' step .patch.labels
  plan "$gated"', verdict(.accepted = false)'
  is 'the faults of Driver/d to be fixed' step .waits.cause
  plan "$gated"', {table: "desired", key: "Driver/d",
    row: {family: "acme", parts: [{objects: []}, {fault: {cause: "no image"}}]}}'
  is 'Driver/d to have a DaemonSet for it' step .waits.cause
}

@test "a predecessor's cordon is lifted, unless it noted that the node was cordoned before" {
  plan 'upgrading("uncordon-required"; "new"; del(.annotations))'
  is false step .patch.unschedulable
  plan 'upgrading("validation-required"; "new"; .annotations = {"was-cordoned": "true"}), validator("n0"; .)'
  is '["upgrade-done",null]' step '[.state, .patch.unschedulable]'
}

@test "a verdict without a policy, or a family that is not synced, changes nothing" {
  plan 'upgrading("pod-deletion-required"; "old"; .), verdict(del(.upgrade))'
  is null row .step
  plan 'upgrading("pod-deletion-required"; "old"; .), (family({}) | .row.synced = false)'
  is null row .step
}

@test "counts are never negative, count a node once, and fall to zero when upgrades are turned off" {
  plan 'outdated(8), policy({totals: true}), node_in("n0", "n1", "n2"; "upgrade-failed"; .),
    node("n3"; .labels.skip = "true")'
  is '{"available":0,"done":0,"enabled":true,"failed":3,"inProgress":3,"pending":5,"skipped":1,"total":8}' rollout .all
  plan 'outdated(8), policy({maxParallelUpgrades: 0}), node_in("n0"; "cordon-required"; .)'
  is 1 rollout .available
  COMMIT=2 plan 'outdated(8), commit(1; 1000), policy({totals: true, enabled: false})'
  is '[false,0]' rollout '[.all.enabled, .all.pending]'
}

@test "an invalid policy starts no node and names each field" {
  plan 'outdated(2), policy({maxUnavailable: "lots", maxParallelUpgrades: -1, drain: {podSelector: "a in b"},
    waitForCompletion: {podSelector: 7}, podDeletion: {timeoutSeconds: 1.5}})'
  is 'n0 n1' in_state upgrade-required
  is 'maxParallelUpgrades maxUnavailable waitForCompletion.podSelector podDeletion.timeoutSeconds drain.podSelector' \
    rollout '[.faults[].field | ltrimstr("spec.upgradePolicy.")] | join(" ")'
}

@test "one node's event publishes that node's step and the rollout, however many wait" {
  COMMIT=2 plan 'outdated(300), commit(1; 1000), node_in("n0"; "wait-for-jobs-required"; .)'
  is '["n0","Driver/d"]' jq -sc '.[map(.commit) | index(1):] | map(select(.table | IN("step", "rollout")).key)' out
}

@test "the forecast names flow, wave and pods, and plans no step" {
  local current='("n\(range(5))" as $name | node($name; .), driver($name; "new"; .), pods_listed($name)),
    policy({maxParallelUpgrades: 2, maxUnavailable: 2}), node("n4"; .labels.skip = "true"),
    job("a"; "n0"; .), job("b"; "n1"; del(.owner))'
  local update='def update($digest): change({action: "update", restarts: true,
    after: {spec: {template: {spec: {containers: [{env: [{name: "DIGEST", value: $digest}]}]}}}}});'
  plan "$current" --forecast
  is null row .forecast
  plan "$current, ($update update(\"newer\"))" --forecast
  is '[1,1,2,3,null]' row '[.forecast[].wave]'
  is '["full","template",["default/a"]]' row '.forecast.n0 | [.flow, .reason, .evicts]'
  is '["default/b"]' row '[.forecast.n1.blocks[].pod]'
  is '["its skip label",null]' row '[.forecast.n4.held, .step]'
  plan "$current, ($update update(\"new\"))" --forecast
  is '["restart-only",null]' row '.forecast.n0 | [.flow, .evicts]'
  plan "$current, ($update update(\"newer\")), policy({enabled: false})" --forecast
  is manual row .forecast.n0.flow
  plan "$current"', change({action: "delete", propagation: "Orphan"})' --forecast
  is '["full","replaced"]' row '.forecast.n0 | [.flow, .reason]'
  plan "$current"', change({action: "delete", propagation: "Background"})' --forecast
  is immediate row .forecast.n0.flow
}
