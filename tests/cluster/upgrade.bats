# Rolling a new driver over a fleet, on the real control plane.
load ../lab/helpers
load upgrade

WAITS='.spec.upgradePolicy.waitForCompletion.podSelector = "app=train"'

@test "nodes upgrade one at a time, say what they wait for, and leave nothing behind" {
  running 'done done done' < <(nodes a b c; policy; driver gold "$WAITS"; job train b)
  set_version "$NEW"
  eventually is 'done wait-for-jobs! queued' states
  is "$NEW $OLD $OLD" versions
  eventually says '1 of 3 nodes done' message
  eventually says 'b waits for pod default/train to finish; c waits for a slot, held by b' message
  eventually says 'waits for pod default/train to finish' events
  eventually says 'upgrade-required; it waits for a slot, held by a' events

  settle
  stop_rigger KILL
  lab mark
  start_rigger
  eventually says 'nodeName' lab requests watch pods
  settle
  is 0 write_count
  lab requests watch pods >watches
  is 1 grep -vc /namespaces/ watches # users' pods are watched only on b

  end_job train
  eventually is 'done done done' states
  is "$NEW $NEW $NEW" versions
  is '' notes
}

@test "an eviction obeys a disruption budget, pauses between tries, and spares other pods" {
  running 'done' < <(
    nodes a; policy; driver gold '.spec.upgradePolicy.podDeletion.force = true'
    job train a '.spec.initContainers = .spec.containers | .spec.containers = [{name: "main", image: "main"}]'
    job web a '.metadata.labels.app = "web" | del(.spec.containers[0].resources)'
  )
  kubectl create poddisruptionbudget keep-training -n default --selector app=train --min-available 1
  eventually is 1 field poddisruptionbudget/keep-training .status.currentHealthy -n default
  local began=$SECONDS
  set_version "$NEW"
  eventually says 'pod default/train, which is refused: The disruption budget keep-training needs' message
  eventually says 'disruption budget keep-training' events
  is 'pod-deletion!' states
  [ "$(write_count pods/eviction)" -le $((3 * (SECONDS - began + 1))) ]
  kubectl delete poddisruptionbudget keep-training -n default
  eventually is "$NEW" versions
  eventually is 'done' states
  absent pod/train -n default
  is Running field pod/web .status.phase -n default
}

@test "a protected pod fails its node, which goes on by itself once the policy allows a drain" {
  running 'done done' < <(nodes a b; policy; driver gold; job train a)
  set_version "$NEW"
  eventually is 'failed! queued' states
  eventually says 'pod default/train has no controller' message
  is "$OLD $OLD" versions
  edit nvidiadriver/gold '{spec: {upgradePolicy: {drain: {enable: true, force: true}}}}'
  eventually is "$NEW $NEW" versions
  eventually is 'done done' states
  absent pod/train -n default
  eventually says 'Successfully drained the node' events
}

@test "a timeout goes on counting while rigger is down" {
  running 'done' < <(
    nodes a; policy; job train a
    driver gold "$WAITS | .spec.upgradePolicy *= {waitForCompletion: {timeoutSeconds: 3600},
    podDeletion: {force: true}}"
  )
  set_version "$NEW"
  eventually says start-time notes
  stop_rigger KILL
  kubectl annotate --overwrite node a \
    nvidia.com/gpu-driver-upgrade-wait-for-pod-completion-start-time=$(($(date +%s) - 3597))
  start_rigger
  eventually is "$NEW" versions
  absent pod/train -n default
}

@test "a change that installs nothing new restarts the driver and evicts no pod" {
  running 'done' < <(nodes a; policy; driver gold "$WAITS"; job train a)
  edit nvidiadriver/gold '{spec: {labels: {team: "ml"}}}'
  eventually is ml driver_pods .metadata.labels.team
  eventually is 'done' states
  is Running field pod/train .status.phase -n default
}

@test "a driver that fails on the first node goes no further, and a fixed spec recovers that node" {
  running 'done done done' < <(nodes a b c; policy; driver gold '.spec.upgradePolicy.maxUnavailable = "100%"')
  set_version crashing
  eventually is 'failed! queued queued' states
  edit nvidiadriver/gold '{spec: {upgradePolicy: {maxParallelUpgrades: 3}}}'
  eventually says 'b waits for a driver that works' message
  is "crashing $OLD $OLD" versions
  set_version "$NEW"
  eventually is "$NEW $NEW $NEW" versions
  eventually is 'done done done' states
}

@test "a validator that was ready before does not pass a new driver, and its timeout stops the rollout" {
  running 'done done' --set upgrade-validation-timeout=1 < <(nodes a b; policy; driver gold "$WAITS"; job train a)
  set_version "$NEW"
  eventually is 'wait-for-jobs! queued' states
  sleep 1 # so that the next driver pod is younger by whole seconds
  lab pods pending a
  end_job train
  eventually is "$NEW $OLD" versions
  kubectl annotate pods --selector app.kubernetes.io/component=nvidia-driver lab/state=ready
  eventually is 'failed! queued' states
  settle
  is 'failed! queued' states
  lab pods ready a
  eventually is "$NEW $NEW" versions
}

@test "a dead node uses up budget but stops no other, and a deleted node frees its slot" {
  running 'done done done' < <(
    nodes a b c; policy; job train b
    driver gold "$WAITS | .spec.upgradePolicy *= {maxParallelUpgrades: 0, maxUnavailable: 2}"
  )
  kubectl patch node a --subresource status \
    --patch '{"status": {"conditions": [{"type": "Ready", "status": "Unknown"}]}}'
  set_version "$NEW"
  eventually is 'queued wait-for-jobs! queued' states
  eventually says 'maxUnavailable allows 2, used by a and b' message
  kubectl delete node b
  eventually says "$NEW" versions
  eventually says ' done' states
}

@test "an administrator's cordon is never lifted, and rigger's is when upgrades are turned off" {
  running 'done done done' < <(nodes a b c; policy; driver gold "$WAITS"; job train a; job other c)
  kubectl cordon c
  set_version "$NEW"
  eventually is 'queued queued wait-for-jobs!' states
  kubectl cordon b
  end_job other
  eventually is 'queued done! done!' states
  kubectl uncordon b c
  eventually is 'wait-for-jobs! done done' states
  kubectl cordon b
  edit nvidiadriver/gold '{spec: {upgradePolicy: {autoUpgrade: false}}}'
  eventually is 'none none! none' states
  is '' notes
  is "$OLD $NEW $NEW" versions
}

@test "a pause on the resource or on a node stops the rollout, and removing it resumes" {
  running 'done done' < <(nodes a b; policy; driver gold "$WAITS"; job train a)
  set_version "$NEW"
  eventually is 'wait-for-jobs! queued' states
  kubectl annotate nvidiadriver gold rigger/paused=true
  eventually says 'upgrade paused' message
  settle
  lab mark
  end_job train
  kubectl annotate node b rigger/paused=true
  settle
  is 0 write_count nodes
  is "$OLD $OLD" versions
  kubectl annotate nvidiadriver gold rigger/paused-
  eventually is 'done queued' states
  eventually says 'b waits for the node to be resumed' message
  kubectl annotate node b rigger/paused-
  eventually is "$NEW $NEW" versions
}

@test "an invalid policy starts no node, and an unknown state is reported and left alone" {
  running 'done done' < <(nodes a b; policy; driver gold)
  kubectl label --overwrite node a "$STATE=resting"
  edit nvidiadriver/gold "{spec: {version: \"$NEW\", upgradePolicy: {maxUnavailable: \"lots\"}}}"
  eventually says 'spec.upgradePolicy.maxUnavailable: "lots" is neither' message
  eventually is 'resting queued' states
  edit nvidiadriver/gold '{spec: {upgradePolicy: {maxUnavailable: 1}}}'
  eventually is 'resting done' states
  eventually says 'in place of "resting"' message
  is "$OLD $NEW" versions
}

@test "a request restarts a current driver" {
  running 'done' < <(nodes a; policy; driver gold)
  lab mark
  kubectl annotate node a nvidia.com/gpu-driver-upgrade-requested=true
  eventually says nvidia-gpu-driver lab requests delete pods
  eventually is 'done' states
  is '' notes
}

@test "the startup taint is lifted once the driver and the validator are ready" {
  lab pods pending
  { gpu_node a | sed 1d | jq '.spec.taints = [{key: "other", effect: "PreferNoSchedule"},
    {key: "example.com/starting", effect: "NoSchedule"}]'; policy; driver gold; } | apply
  start_rigger --gpu-ready-taint example.com/starting
  eventually is 'done' states
  eventually is a field pods '.items[].spec.nodeName' --selector app=nvidia-operator-validator
  kubectl annotate pods --selector app=nvidia-operator-validator lab/state=ready
  settle
  is '["other","example.com/starting"]' field node/a '[.spec.taints[].key]'
  lab pods ready
  eventually is '["other"]' field node/a '[.spec.taints[].key]'
}

@test "a driver pod that may not be deleted gets an Event, and goes once it may" {
  use_proxy
  running 'done' < <(nodes a; policy; driver gold)
  lab fault 403 verb=delete resource=pods times=0
  set_version "$NEW"
  eventually says 'Failed to restart driver pod' field events '.items[].message' --all-namespaces
  is 'pod-restart!' states
  lab clear
  eventually is "$NEW" versions
  eventually is 'done' states
}

@test "a restart writes nothing, however late the pods of a waiting node are listed" {
  use_proxy
  running 'done' < <(nodes a; policy; driver gold "$WAITS"; job train a)
  set_version "$NEW"
  eventually says 'a waits for pod default/train to finish' message
  settle
  stop_rigger KILL
  lab mark
  lab fault hold verb=list resource=pods uri=nodeName
  start_rigger
  eventually says pods lab struck
  eventually rigger probe status
  QUIET=3 settle
  lab clear
  eventually says 'nodeName' lab requests watch pods
  QUIET=3 settle
  is '' lab requests write
  end_job train
  eventually is 'done' states
}
