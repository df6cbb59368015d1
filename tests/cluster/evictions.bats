# A node's pods are evicted all or none, and none is evicted twice.
load ../lab/helpers
load upgrade

# controller KIND NAME JQ: a ReplicaSet or DaemonSet of GPU pods. The filter changes the pod's spec.
controller() {
  # shellcheck disable=SC2016 # jq's variables
  fixture job "$2" '{apiVersion: "apps/v1", kind: $kind, metadata: {$name, namespace: "default"}, spec: {
    selector: {matchLabels: {app: $name}}, template: {metadata: {labels: {app: $name}}, spec: (.spec | del(.restartPolicy) | '"$3"')}}}' \
    --arg kind "$1"
}

# budget NAME SELECTOR MIN_AVAILABLE HEALTHY
budget() {
  kubectl create poddisruptionbudget "$1" -n default --selector "$2" --min-available "$3"
  eventually is "$4" field "poddisruptionbudget/$1" .status.currentHealthy -n default
}

@test "a pod that a budget protects spares its neighbour, and both go once the budget has room" {
  running 'done' < <(nodes a; policy; driver gold "$EVICTS"; job free a; job guarded a '.metadata.labels.app = "guard"')
  budget guard app=guard 1 1
  set_version "$NEW"
  eventually says 'The disruption budget guard' message
  settle
  is 'free guarded' running_jobs
  kubectl delete poddisruptionbudget guard -n default
  eventually is "$NEW" versions
}

@test "two pods are both spared where their budget has room for only one" {
  running 'done' < <(nodes a; policy; driver gold "$EVICTS"; job one a; job two a)
  budget pair app=train 1 2
  set_version "$NEW"
  eventually says 'budget pair allows 1 of the 2 pods on this node' message
  settle
  is 'one two' running_jobs
  is 0 write_count pods/eviction
  follow_advice node/a 'lower it'
  eventually is "$NEW" versions
}

@test "the budget that is named is that of the refused pod's namespace, not of one whose name it begins with" {
  use_proxy
  kubectl create namespace default-too --dry-run=client --output json | apply
  running 'done' < <(nodes a; policy; driver gold "$EVICTS"; job one a; job two a '.metadata.namespace = "default-too"')
  budget first app=train 1 1
  kubectl create poddisruptionbudget second -n default-too --selector app=train --min-available 1
  eventually is 1 field poddisruptionbudget/second .status.currentHealthy -n default-too
  lab fault hold-reply resource=poddisruptionbudgets uri=/default/
  set_version "$NEW"
  eventually says /default/ lab struck
  settle
  lab clear
  eventually says default-too/two field node/a '.metadata.annotations["rigger/upgrade-refused"]'
  is second field node/a '.metadata.annotations["rigger/upgrade-budget"] | fromjson.name'
}

@test "a node's patch that fails says whether the node has changed or a policy forbids it" {
  { nodes a; policy; driver gold; } | apply
  rigger watch --once | rigger validate >placed
  forbid '' nodes '!("rigger/driver" in object.metadata.labels)' kubectl label node a rigger/driver=gold
  run -1 rigger apply <placed
  [[ $output == *'Node/a: '*'site rule'* ]]
  kubectl label node a nvidia.com/gpu.present=other
  run -1 rigger apply <placed
  [[ $output == *'Node/a: is not as the input says'* ]]
}

@test "two nodes do not both count on the same room in a budget" {
  running 'done done' < <(
    nodes a b; policy; job a1 a; job a2 a; job b1 b; job b2 b
    driver gold "$EVICTS | .spec.upgradePolicy += {maxParallelUpgrades: 2, maxUnavailable: 2}"
  )
  budget most app=train 1 4
  set_version "$NEW"
  eventually says "$NEW" versions
  eventually says 'disruption budget most' message
  settle
  [[ $(running_jobs) == 'a1 a2' || $(running_jobs) == 'b1 b2' ]]
}

@test "a pod that comes back is evicted once, its neighbour not at all, and the node fails with its old driver" {
  running 'done' < <(
    nodes a; policy; job train a; driver gold "$EVICTS | .spec.upgradePolicy.drain = {enable: true, force: true}"
    controller ReplicaSet serve '.nodeName = "a" | .tolerations = [{operator: "Exists"}]'
  )
  eventually says serve running_jobs
  set_version "$NEW"
  eventually is 'failed!' states
  eventually says 'came to the node in place of one that was evicted' message
  QUIET=3 settle
  is 1 write_count pods/eviction
  says train running_jobs
  is "$OLD" versions
  kubectl delete replicaset serve -n default
  end_job train
  eventually is "$NEW" versions
}

@test "a pod that tolerates the cordon and stays away lets the others go after it" {
  running 'done' < <(nodes a; policy; driver gold "$EVICTS"; job train a)
  kubectl create configmap owner -n default
  job once a ".spec.tolerations = [{operator: \"Exists\"}] | .metadata.ownerReferences = [{apiVersion: \"v1\",
    kind: \"ConfigMap\", name: \"owner\", controller: true, uid: \"$(field configmap/owner .metadata.uid -n default)\"}]" | apply
  set_version "$NEW"
  eventually is "$NEW" versions
  is '' running_jobs
}

@test "a DaemonSet's GPU pod keeps the driver, unless it selects on the client label, which stops it for the upgrade" {
  running 'done' < <(nodes a; policy; driver gold "$EVICTS"; job train a; controller DaemonSet encode .)
  eventually says encode running_jobs
  set_version "$NEW"
  eventually is 'failed!' states
  eventually says 'belongs to a DaemonSet' message
  is 0 write_count pods/eviction
  lab pods pending
  controller DaemonSet encode '.nodeSelector = {"nvidia.com/gpu.deploy.client": "true"}' | apply
  eventually is "$NEW" versions
  is '' field pods '[.items[].metadata.name] | join(" ")' -n default
  lab pods ready
  eventually is 'done' states
  eventually says encode running_jobs
}

@test "a cordon that an administrator sets while the node is paused outlasts the upgrade" {
  running 'done' < <(nodes a; policy; job train a; driver gold '.spec.upgradePolicy.waitForCompletion.podSelector = "app=train"')
  set_version "$NEW"
  eventually is 'wait-for-jobs!' states
  kubectl annotate node a rigger/paused=true
  kubectl uncordon a
  kubectl cordon a
  kubectl annotate node a rigger/paused-
  end_job train
  eventually is 'done!' states
}
