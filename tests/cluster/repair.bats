# Repairing nodes whose GPUs fail, on the real control plane.
load ../lab/helpers
load upgrade
load rollout
load repair

@test "a fault that returns takes the next rung: a restart, one reboot, and then a person" {
  running 'done done' < <(nodes a b; policy; driver gold "$EVICTS"; job train a; job other b
    repairing '.test = {image: "burn-in", command: ["run"]}')
  gpus a b
  local driver validator
  driver=$(pod_on a) validator=$(pod_on a app=nvidia-operator-validator)
  condition a True
  eventually absent "pod/$driver" "pod/$validator"
  is other running_jobs
  eventually is 'proving! none' repairs
  condition a False
  eventually is test:a tasks
  is '{"nvidia.com/gpu":"8"} ["run"]' field pods '.items[].spec.containers[0] | "\(.resources.limits) \(.command)"' \
    --selector rigger/task
  is 'quiet! none' repairs
  end_task test succeeded
  eventually is 'none none' repairs
  eventually is '' tasks

  # Neither a restart of rigger nor the loss of its pod orders a second reboot.
  condition a True
  eventually is reboot:a tasks
  eventually says ,sent field node/a '.metadata.annotations["rigger/repair-reboot"]'
  stop_rigger KILL
  kubectl delete pod --selector rigger/task >/dev/null
  start_rigger
  eventually says 'a new boot ID' explained a
  settle
  is '' tasks
  condition a False
  settle
  is 'repairing! none' repairs
  boot a second
  eventually is test:a tasks
  end_task test failed
  eventually is 'held! none' repairs
  is 'Restart Reboot Hold' rungs a
  settle
  says 'its test to succeed' explained a
  is test:a tasks # for its log

  kubectl uncordon a >/dev/null
  eventually is 'none none' repairs
  eventually is '' tasks
  is '' notes
  is 'done done' states
}

@test "a false alarm on every node evicts nothing, and the breaker lets a person's request through and closes by itself" {
  running 'done done done' < <(nodes a b c; policy; driver gold "$EVICTS"; job one a; job two b; job three c
    repairing '.signals[0]["for"] = "4s" | .maxUnhealthy = 1')
  gpus a b c
  local before
  before=$(uids)
  stop_rigger
  for name in a b c; do condition "$name" True; done
  start_rigger
  eventually is true field maintenancepolicy/site .status.repair.breakerOpen
  QUIET=5 nothing_is_lost "$before" 'one three two'
  follow_advice node/a 'find that cause'
  eventually is 'proving! none none' repairs
  condition a False
  eventually is 'none none none' repairs
  is 'three two' running_jobs
  condition b False
  eventually is 'none none proving!' repairs
  is two running_jobs

  # A node that is deleted under repair keeps neither its slot nor the breaker open.
  condition b True
  eventually is true field maintenancepolicy/site .status.repair.breakerOpen
  kubectl delete node c >/dev/null
  eventually is 'none proving!' repairs
}

@test "a repair shares the upgrade's slot, lifts no other cordon, and stands aside for another repairer" {
  local waits='.spec.upgradePolicy += {maxUnavailable: 4, waitForCompletion: {podSelector: "app=train"}}'
  running 'done done done done' < <(
    nodes a b c; gpu_node d dgxc.nvidia.com/nvsentinel-state=quarantined; policy; driver gold "$waits"; job train a
    repairing '.maxUnhealthy = 4'
  )
  gpus a b c d
  kubectl annotate node a nvidia.com/gpu-driver-upgrade-requested=true >/dev/null
  eventually is 'wait-for-jobs! done done done' states
  kubectl cordon b >/dev/null
  kubectl taint node c karpenter.sh/disrupted:NoSchedule >/dev/null
  for name in b c d; do condition "$name" True; done
  eventually says 'a slot, which an upgrade' explained b
  says NVSentinel explained d
  end_job train
  eventually is 'none proving! none none' repairs

  kubectl annotate node a nvidia.com/gpu-driver-upgrade-requested=true >/dev/null
  eventually says 'a waits for a slot, held by b' message
  condition b False
  eventually is 'none none! none none' repairs
  eventually is 'done done! done done' states
  is '' rungs c
  is '' rungs d
}

@test "a node that recovers keeps its job, and one that cannot be emptied or does not come back blocks no other" {
  running 'done done done' --set reboot-timeout=2 < <(
    nodes a b c; policy; job bare a; job train c '.metadata.labels.app = "awaited"'
    driver gold '.spec.upgradePolicy += {maxUnavailable: 3, waitForCompletion: {podSelector: "app=awaited"}}'
    repairing '.signals[0].action = "Reboot" | .maxUnhealthy = 3'
  )
  gpus a b c
  condition a True
  eventually is 'held! none none' repairs
  says 'pod default/bare has no controller' explained a
  condition b True
  eventually is 'held! held! none' repairs
  says 'its reboot has not ended' explained b
  eventually is '' tasks
  condition c True
  eventually is 'held! held! waiting-for-jobs!' repairs
  condition c False
  condition b False
  eventually is 'held! held! none' repairs
  is 'bare train' running_jobs
  boot b second
  eventually is 'held! none none' repairs
  kubectl delete maintenancepolicy site >/dev/null
  eventually is 'none none none' repairs
  is 'bare train' running_jobs
}

@test "a fault in a soak halts the rollout and names the version, and a signal that flaps costs few writes" {
  running 'done done' < <(nodes a b; policy; driver gold
    maintenance site '{rollout: {stages: [{name: "canary", nodes: 1, soak: "1h"}]}}')
  gpus a b
  set_version "$NEW"
  eventually says soak waiting_for
  set_status a '{conditions: [{type: "XidCriticalError", status: "True", lastTransitionTime: (now - 3600 | todate)}]}'
  eventually is 'Halted canary' standing
  eventually says "$NEW" explained b
  condition a False XidCriticalError
  settle
  is 'Halted canary' standing
  is "$NEW $OLD" versions

  repairing '.signals[0]["for"] = "1h"' | kubectl patch maintenancepolicy site --type merge --patch-file /dev/stdin >/dev/null
  settle
  lab mark
  for status in True False True False True False True False; do condition b "$status"; done
  settle
  is 0 write_count nodes
}
