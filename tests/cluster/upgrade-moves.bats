# A new owner, or a DaemonSet of another name, takes a driver pod away too. So it goes node by node through the same
# flow.
load ../lab/helpers
load upgrade

WAITS='{autoUpgrade: true, waitForCompletion: {podSelector: "app=train"}}'

sorted_states() { states | xargs -n 1 | sort | xargs; }

# Whatever the command changes, both nodes keep their pods until their jobs end. Either node may be first, as each joins
# the queue when Kubernetes gets to its pod.
moves_node_by_node() {
  local before
  { job train a; job other b; } | apply
  before=$(driver_pods .metadata.uid)
  "$@"
  eventually is 'queued wait-for-jobs!' sorted_states
  settle
  is "$before" driver_pods .metadata.uid
  end_job train
  end_job other
  eventually is 'done done' states
  is '' notes
  kubectl delete pod train other -n default
}

@test "turning precompiled on and off" {
  running 'done done' < <(
    nodes a b
    policy ".spec.driver += {useNvidiaDriverCRD: false, upgradePolicy: $WAITS}"
  )
  moves_node_by_node edit clusterpolicy/cluster-policy '{spec: {driver: {usePrecompiled: true}}}'
  is 'true true' driver_pods '.metadata.labels["nvidia.com/precompiled"]'
  moves_node_by_node edit clusterpolicy/cluster-policy '{spec: {driver: {usePrecompiled: false}}}'
  is 'false false' driver_pods '.metadata.labels["nvidia.com/precompiled"]'
}

@test "a selector edit that hands nodes to the default driver" {
  running 'done done' < <(
    gpu_node a pool=x; gpu_node b pool=x; policy
    driver gold '.spec.nodeSelector = {pool: "x"}'
    driver rest ".spec += {default: true, version: \"$NEW\", upgradePolicy: $WAITS}"
  )
  moves_node_by_node edit nvidiadriver/gold '{spec: {nodeSelector: {pool: "y"}}}'
  is "$NEW $NEW" versions
}

@test "a selector edit that leaves nodes without a driver" {
  running 'done done' < <(
    gpu_node a pool=x; gpu_node b pool=x; policy
    driver gold ".spec += {nodeSelector: {pool: \"x\"}, upgradePolicy: $WAITS}"
  )
  moves_node_by_node edit nvidiadriver/gold '{spec: {nodeSelector: {pool: "y"}}}'
  eventually is '' versions
}

@test "moving from the policy's driver to an NVIDIADriver and back" {
  running 'done done' < <(
    nodes a b
    policy ".spec.driver += {useNvidiaDriverCRD: false, upgradePolicy: $WAITS}"
    driver gold ".spec += {version: \"$NEW\", upgradePolicy: $WAITS}"
  )
  moves_node_by_node edit clusterpolicy/cluster-policy '{spec: {driver: {useNvidiaDriverCRD: true}}}'
  is "$NEW $NEW" versions
  moves_node_by_node edit clusterpolicy/cluster-policy '{spec: {driver: {useNvidiaDriverCRD: false}}}'
  is "$OLD $OLD" versions
}
