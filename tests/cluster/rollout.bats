# Staged rollouts, windows and rollback under a MaintenancePolicy, on the real control plane.
load ../lab/helpers
load upgrade
load rollout

KERNEL=$NFD/kernel-version.full

@test "stages go in order, a joining node gets the proven driver, and no canary restarts when they have passed" {
  running 'done done done done' < <(
    nodes a b c; gpu_node d "$KERNEL=6.8.0-other"; policy; driver gold "$EVICTS"; job train a
    maintenance site '{rollout: {stages: [{name: "canary", nodes: 2, soak: "1h", approval: true},
                                          {name: "more", nodes: "20%"}]}}'
  )
  eventually is true rollout .proven
  set_version "$NEW"
  eventually says 'the soak of stage canary' waiting_for
  is "$OLD $NEW $OLD $NEW" versions # an idle node of each kernel
  is 'Waiting canary' standing
  eventually is '' tasks
  eventually is notReady field nvidiadriver/gold .status.state

  nodes e | apply
  kubectl delete pod "$(pod_on c)" "$(pod_on b)" >/dev/null
  eventually is 'queued done queued done queued' states
  eventually is "$OLD $NEW $OLD $NEW $OLD" versions
  settle
  stop_rigger KILL
  lab mark
  start_rigger
  eventually says pods lab requests watch
  settle
  is 0 write_count

  set_policy '{rollout: {stages: [{name: "canary", nodes: 2, soak: "2s", approval: true}, {name: "more", nodes: "20%"}]}}'
  eventually says 'stage canary to be approved' waiting_for
  kubectl annotate maintenancepolicy site rigger/approve-canary=another >/dev/null
  settle
  is "$OLD $NEW $OLD $NEW $OLD" versions
  local canaries
  canaries=$(driver_pods 'select(.spec.nodeName == ("b", "d")).metadata.uid')
  do_as_told
  eventually is "$NEW $NEW $NEW $NEW $NEW" versions
  eventually is Idle standing
  eventually is '5 5' driver_sets '.status | .desiredNumberScheduled, .updatedNumberScheduled'
  eventually is ready field nvidiadriver/gold .status.state
  is "$canaries" driver_pods 'select(.spec.nodeName == ("b", "d")).metadata.uid'
  eventually is '' rollout_marks
  is "$NEW" field nvidiadriver/gold .spec.version
}

@test "a candidate that crashes is rolled back, a broken node at once and a working one in a window" {
  running 'done done done' < <(
    gpu_node a canary=yes; gpu_node b canary=yes; nodes c; policy; driver gold "$EVICTS"
    maintenance site '{rollout: {stages: [{name: "canary", nodeSelector: {matchLabels: {canary: "yes"}}, soak: "1h"}]}}'
  )
  local untouched
  untouched=$(pod_on c)
  set_version "$NEW"
  eventually says 'the soak of stage canary' waiting_for
  job train b | apply
  set_policy "{windows: [$(closed_window Asia/Kolkata)]}"
  eventually says T field maintenancepolicy/site .status.nextWindow
  crash "$(pod_on a)"
  eventually is "$OLD $NEW $OLD" versions
  eventually is 'done queued done' states
  is 'RollingBack canary' standing
  is 'a canary true' rollout '.failure | "\(.node) \(.stage) \(.rollback)"'
  is train running_jobs
  set_policy "{windows: [$(open_window Asia/Kolkata)]}"
  eventually is 'RolledBack canary' standing
  is "$OLD $OLD $OLD" versions
  eventually says "failed on node a in stage canary" field events '[.items[].message] | join("\n")' --all-namespaces

  # A new spec starts again. This one fails in the first node's upgrade, so the second never gets it.
  set_version 600.1-crashing
  eventually says '600.1-crashing-ubuntu22.04 has failed on a' waiting_for
  eventually is 'RolledBack canary' standing
  is "$OLD $OLD $OLD" versions
  is 'done done done' states
  edit nvidiadriver/gold '{spec: {secretEnv: "missing"}}'
  eventually says 'not found' message
  settle
  is 'RolledBack canary' standing
  edit nvidiadriver/gold "{spec: {secretEnv: null, version: \"$OLD\"}}"
  eventually is Idle standing
  eventually is ready field nvidiadriver/gold .status.state
  eventually is 3 driver_sets .status.desiredNumberScheduled
  is "$untouched" pod_on c
  eventually is '' rollout_marks
}

@test "a mistyped version costs no job, and with Halt a failed canary stays until the spec is corrected" {
  running 'done done' < <(
    nodes a b; policy; driver gold "$EVICTS | .spec.upgradePolicy += {maxParallelUpgrades: 2, maxUnavailable: 2}"
    job one a; job two b; maintenance site '{}'
  )
  local before
  before=$(uids)
  set_version 590.broken
  eventually says 'cannot pull the image' waiting_for
  is Halted standing
  nothing_is_lost "$before" 'one two'
  set_version "$OLD"
  eventually is Idle standing
  eventually is '' tasks
  nothing_is_lost "$before" 'one two'

  set_policy '{rollout: {onFailure: "Halt", stages: [{name: "canary", nodes: 1}]}}'
  set_version 590.crashing
  eventually is 'Halted canary' standing
  eventually is 'failed! queued' states
  is "590.crashing $OLD" versions
  local proven
  proven=daemonset/$(field "pod/$(pod_on b)" '.metadata.ownerReferences[0].name')
  kubectl annotate "$proven" rigger/paused=true >/dev/null
  set_version "$NEW"
  eventually is true rollout .proven
  settle
  is 'Progressing 1' rollout '"\(.phase) \(.pending)"' # It is not over while the DaemonSet is yet to be written.
  kubectl annotate "$proven" rigger/paused- >/dev/null
  eventually is "$NEW $NEW" versions
  eventually is Idle standing

  # A pull that never ends halts too.
  stop_rigger
  start_rigger --upgrade-driver-timeout 1s
  lab pods pending
  set_version 600.1
  eventually says 'has not pulled' waiting_for
  is 'Halted canary' standing
  is "$NEW $NEW" versions
  set_version "$NEW"
  eventually is Idle standing
  lab pods ready

  # Precompiled drivers have new DaemonSets, so there is nothing to go back to.
  set_policy '{rollout: {onFailure: "Rollback"}}'
  edit nvidiadriver/gold '{spec: {usePrecompiled: true, version: "600", image: "crashing"}}'
  eventually says 'has failed on a' waiting_for
  is 'Halted canary' standing
  is false rollout .failure.rollback
}

@test "no stage is skipped or invented, and a broken node neither blocks a stage nor waits for a window to go back" {
  local named='nodeSelector: {matchLabels: {canary: "yes"}}'
  stages() {
    echo "{rollout: {stages: [{name: \"canary\", $named, soak: \"$1\"}, {name: \"more\", nodes: 1},
                             {name: \"gate\", $named, approval: true}]}}"
  }
  running 'done done done' < <(gpu_node a canary=yes; nodes b c; policy; driver gold; maintenance site "$(stages 1h)")
  eventually is true rollout .proven
  gpu_node d "$NFD/system-os_release.VERSION_ID=24.04" | apply
  eventually is 'done done done done' states
  eventually is 'Idle true 2' rollout '"\(.phase) \(.proven) \(.templates | length)"'

  crash "$(pod_on c)" # It uses up maxUnavailable.
  eventually is 'done done none done' states
  set_version "$NEW"
  eventually says 'the soak of stage canary' waiting_for
  is "$NEW $OLD $NEW $OLD" versions

  edit nvidiadriver/gold '{spec: {upgradePolicy: {autoUpgrade: false}}}'
  eventually says 'to be turned on' waiting_for
  set_policy "$(stages 1s)"
  eventually is 'Waiting more' standing
  edit nvidiadriver/gold '{spec: {upgradePolicy: {autoUpgrade: true}}}'
  eventually says 'stage gate to be approved' waiting_for
  is "$NEW $OLD $NEW $NEW" versions

  set_policy "{windows: [$(closed_window)]}"
  eventually says T field maintenancepolicy/site .status.nextWindow
  crash "$(pod_on a)"
  set_version "$OLD"
  eventually is "$OLD $OLD $NEW $NEW" versions
  eventually is 'done done queued queued' states
}

@test "nothing is disturbed outside a window, which hands a node back when it closes and costs no request while shut" {
  local waits='.spec.upgradePolicy.waitForCompletion.podSelector = "app=train"'
  running 'done done' < <(
    nodes a b; policy; driver gold "$waits"; job train b; maintenance site "{windows: [$(closed_window Europe/Berlin)]}"
  )
  set_version "$NEW"
  eventually is 'queued queued' states
  eventually is Waiting standing
  settle
  lab mark
  settle
  is 0 request_count
  set_policy "{windows: [$(open_window)]}"
  eventually is 'done wait-for-jobs!' states
  set_policy "{windows: [$(window $((EPOCHSECONDS - 60)) 64)]}"
  eventually is 'done queued' states
  is "$NEW $OLD" versions
  is train running_jobs

  set_policy '{windows: [{duration: "24h", timeZone: "Europe/Berlim"}]}'
  eventually is Invalid standing
  says 'spec.windows[0].timeZone' waiting_for
  end_job train
  set_policy '{windows: null, rollout: {stages: [{name: "canary", nodeSelector: {matchLabels: {canary: "yes"}}}]}}'
  eventually says 'spec.rollout.stages[0].nodeSelector: it selects no node' waiting_for
  settle
  is "$NEW $OLD" versions
  kubectl delete maintenancepolicy site >/dev/null
  eventually is "$NEW $NEW" versions
}

@test "idle nodes go first, one group at a time, and a long job gives its slot to a node that falls idle" {
  local waits='.spec.upgradePolicy.waitForCompletion.podSelector = "app=train"'
  running 'done done done done' < <(
    gpu_node a rack=1; gpu_node b rack=1; gpu_node c rack=1; gpu_node d rack=2; policy; driver gold "$waits"
    job long a; job b1 b; job b2 b; job d1 d; job d2 d; job d3 d; job d4 d; maintenance site '{groupBy: "rack"}'
  )
  set_version "$NEW"
  eventually is 'wait-for-jobs! queued done queued' states
  for name in d1 d2 d3 d4 b1 b2; do end_job "$name"; done
  eventually is 'wait-for-jobs! done done queued' states
  settle
  is "$OLD $NEW $NEW $OLD" versions
  is 1 rollout .group
  end_job long
  eventually is 'done done done done' states
}
