# The way back to another operator from a cluster with a MaintenancePolicy.
load ../lab/helpers
load upgrade
load rollout

upgrades() { edit nvidiadriver/gold "{spec: {upgradePolicy: {autoUpgrade: $1}}}"; }
owners() { driver_pods '.metadata.ownerReferences[0].name' | tr ' ' '\n' | sort -u | wc -l; }
outdated() { driver_sets '.status | .currentNumberScheduled - (.updatedNumberScheduled // 0)'; }

@test "a release in the middle of a staged rollout restarts no pod, can be undone, and leaves one DaemonSet" {
  running 'done done' < <(nodes a b && policy && driver gold "$EVICTS" &&
    maintenance site '{rollout: {stages: [{name: "canary", nodes: 1, approval: true}]}}')
  set_version "$NEW"
  eventually is 'Waiting canary' standing
  job train a | apply
  eventually is train running_jobs
  before=$(uids)

  run -1 rigger release
  [[ $output == *'MaintenancePolicy/site is still trying a new driver in stages for NVIDIADriver/gold'* ]]
  is 2 owners
  upgrades false
  rigger release
  nothing_is_lost "$before" train
  is 1 owners
  is false driver_sets '.spec.template.spec.nodeSelector | has("rigger/driver-pool")'
  is "$NEW $OLD" versions

  rigger release --undo
  upgrades true
  eventually is 'Waiting canary' standing
  nothing_is_lost "$before" train
  do_as_told
  eventually is "$NEW $NEW" versions
  eventually is Idle standing
  is train running_jobs

  before=$(uids)
  rigger release
  nothing_is_lost "$before" train
  is 0 outdated

  # A node that is held for its broken GPUs must get no job when rigger leaves.
  stop_rigger
  kubectl patch node b --field-manager rigger --patch '{"spec": {"unschedulable": true},
    "metadata": {"labels": {"rigger/repair": "held"}, "annotations": {"rigger/upgrade-cordon": "true"}}}'
  run -0 rigger release --clean-nodes
  [[ $output == *'Node/b stays cordoned'* ]]
  is b cordons
  is "$before" uids
}
