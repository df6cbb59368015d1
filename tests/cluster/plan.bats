#!/usr/bin/env bats
# `rigger plan` on a running cluster: what it names is what then happens.
load ../lab/helpers
load mirror
load commands

KINDS=daemonsets,configmaps,serviceaccounts,services,roles,rolebindings,clusterroles,clusterrolebindings,runtimeclasses
KINDS+=,servicemonitors,prometheusrules,validatingadmissionpolicies,validatingadmissionpolicybindings

# Key to contents for all that a resource owns, each node's labels, and the UID of its driver pod.
observe() {
  kubectl get "$KINDS,nodes,pods" --namespace gpu-operator --output json | jq '.items | map(
    if .kind == "Node" then
      {key: "Node/\(.metadata.name)", value: (.metadata.labels | del(.["nvidia.com/gpu-driver-upgrade-state"]))}
    elif .kind == "Pod" then
      select(.metadata.labels["app.kubernetes.io/component"] == "nvidia-driver")
      | {key: "restart/\(.spec.nodeName)", value: .metadata.uid}
    else
      select(.metadata | .ownerReferences or .annotations["rigger/unowned"])
      | {key: ([.kind, .metadata.namespace // empty, .metadata.name] | join("/")),
         value: (del(.status) | .metadata |= {uid, labels, ownerReferences})}
    end) | from_entries'
}

happened() {
  jq -rn --slurpfile before before.json --slurpfile after after.json '$before[0] as $old | $after[0] as $new
    | $old + $new | keys[] | select($old[.] != $new[.] and ($old[.] or (startswith("restart/") | not)))'
}

planned() { jq -r '[.changes[].key, "Node/\(.nodes[].names[])", "restart/\(.restarts[].node)"] | sort[]' plan.json; }

plan_json() { rigger plan -f next.yaml -o json "$@" >plan.json; }
answer() { jq --compact-output "$1" plan.json; }

# comes_true FILE [SED]: the script hides what a plan cannot know.
comes_true() {
  observe >before.json
  lab mark
  rigger plan -f "$1" -o json >plan.json
  is 0 write_count
  apply <"$1"
  comes_to_rest
  observe >after.json
  diff <(planned | sed "${2:-}") <(happened | sed "${2:-}")
}

FAST='.spec.upgradePolicy = {maxParallelUpgrades: 0, maxUnavailable: "100%"}'

# The manifests for the settings in the array `choice`.
manifests() {
  policy ".spec.devicePlugin.enabled = (${choice[0]} == 1) | .spec.daemonsets.labels.team = \"t${choice[1]}\""
  driver fallback "$FAST | .spec.default = true | .spec.version = \"570.${choice[2]}\""
  driver gold "$FAST | .spec.nodeSelector = [{pool: \"a\"}, {pool: \"a\", tier: \"x\"}][${choice[3]}]
    | .spec.rdma.enabled = (${choice[4]} == 1) | .spec.env = [{name: \"LEVEL\", value: \"${choice[5]}\"}]
    | .spec.priorityClassName = [\"system-node-critical\", \"system-cluster-critical\"][${choice[6]}]
    | .spec.upgradePolicy.podDeletion.timeoutSeconds = 30${choice[7]}"
}

@test "seeded random edits: the objects and nodes that plan names are exactly those that then change and restart" {
  RANDOM=${SEED:-11}
  choice=(0 0 0 0 0 0 0 0)
  {
    gpu_node gpu-1 pool=a tier=x && gpu_node gpu-2 pool=a && gpu_node gpu-3 && cpu_node cpu-1
    gpu_node gpu-4 pool=a feature.node.kubernetes.io/system-os_release.VERSION_ID=24.04
  } | apply
  manifests >next.yaml
  start_rigger
  comes_true next.yaml 's/\(DaemonSet.*ubuntu.*\)-.*/\1/' # the hash of a UID that is not yet given
  for ((round = 0; round < ${ROUNDS:-5}; round++)); do
    for _ in 1 2; do ((choice[RANDOM % 8] ^= 1)) || true; done
    echo "round $round: ${choice[*]}"
    manifests >next.yaml
    comes_true next.yaml
    planned >>all-planned
  done
  grep -q ^restart/ all-planned
}

@test "it names the field, the waves, and the pods that are evicted or in the way" {
  { gpu_node gpu-1 && gpu_node gpu-2 && gpu_node gpu-3 && policy && driver gold; } | apply
  start_rigger
  comes_to_rest
  run -0 rigger plan --exit-code
  [[ $output == "No driver would restart."*"No object would change." ]]

  { job bare gpu-1 && controlled_job managed gpu-2; } | apply
  driver gold '.spec.version = "590.1" | .spec.upgradePolicy = {maxParallelUpgrades: 2, maxUnavailable: 2}' >next.yaml
  run -1 rigger plan -f next.yaml --fail-on driver-restart
  [[ ${lines[0]} == "3 nodes would restart their driver, in 2 waves." ]]
  [[ $output == *"spec.version: 580.65.06 -> 590.1"*"evicts   default/managed"*"gpu-1: pod default/bare"* ]]
  [[ $output == *"Other edits:"*maxParallelUpgrades* && ${output%Other edits:*} != *maxParallelUpgrades* ]]
}

@test "an overlay's effect is shown, and comes true" {
  { gpu_node gpu-1 && policy && driver gold; } | apply
  start_rigger
  comes_to_rest
  overlay mirror '{kind: DaemonSet}' jq '.spec.template.spec.containers[].image |= sub("registry"; "mirror")' >next.yaml
  run -0 rigger plan -f next.yaml
  [[ $output == *"because  overlay mirror"*"registry.example/driver"*"-> mirror.example/driver"* ]]
  comes_true next.yaml
  overlay mirror '{kind: DaemonSet}' jq '.spec |' >next.yaml
  run -1 rigger plan -f next.yaml
}

@test "it takes the operator's namespace, images and flags, and plans on a recording as on the cluster" {
  { gpu_node gpu-1 && policy && driver gold; } | apply
  apply <<<'{apiVersion: apps/v1, kind: Deployment, metadata: {name: rigger, namespace: gpu-operator},
    spec: {replicas: 0, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [
      {name: watch, image: rigger, args: [watch, --gpu-ready-taint=starting], env: [
        {name: OPERATOR_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}},
        {name: VALIDATOR_IMAGE, value: registry.example/validator:v1},
        {name: DRIVER_MANAGER_IMAGE, value: registry.example/driver-manager:v1}]}]}}}}'
  start_rigger --gpu-ready-taint=starting
  comes_to_rest
  rigger watch --once --workloads --gpu-ready-taint=starting >recording
  unset OPERATOR_NAMESPACE VALIDATOR_IMAGE DRIVER_MANAGER_IMAGE
  rigger plan --exit-code
  driver gold '.spec.version = "590.1"' >next.yaml
  checked() { plan_json "$@" && answer 'del(.unchecked)'; }
  checked >on-cluster
  is '["gpu-1"]' answer '[.restarts[].node]'
  is "$(<on-cluster)" checked --from recording
  kubectl get "$KINDS,nodes,pods,controllerrevisions,nvidiadrivers,clusterpolicies" -n gpu-operator -o yaml >saved.yaml
  export VALIDATOR_IMAGE=registry.example/validator:v1 DRIVER_MANAGER_IMAGE=registry.example/driver-manager:v1
  says "1 node would restart" rigger plan --from saved.yaml -f next.yaml --gpu-ready-taint=starting
}

@test "it tries budgets and admission as dry runs, and says so where it may not" {
  local guarded='.metadata.labels.guarded = "true"'
  { gpu_node gpu-1 && gpu_node gpu-2 && policy && driver gold "$FAST"; } | apply
  start_rigger
  comes_to_rest
  stop_rigger
  { controlled_job one gpu-1 | changed "$guarded" && controlled_job two gpu-1 | changed "$guarded"; } | apply
  { controlled_job free gpu-2 && job web gpu-2 'del(.spec.containers[0].resources)' && job bare gpu-2; } | apply
  kubectl create poddisruptionbudget guard --min-available 1 --selector guarded=true --namespace default
  eventually is 1 field poddisruptionbudget/guard .status.disruptionsAllowed --namespace default
  driver gold "$FAST"' | .spec.version = "590.1" | .spec.upgradePolicy.drain = {enable: true, force: true}' >next.yaml
  lab mark
  plan_json
  says 'The disruption budget guard allows 1 of the 2 pods' answer '.restarts[0].blocks[0].cause'
  is '[["default/bare","default/free","default/web"],[]]' answer '[.pods.evict, .unchecked]'

  kubectl label namespace gpu-operator pod-security.kubernetes.io/enforce=baseline
  plan_json
  says 'violates PodSecurity' answer '.restarts[1].held'
  is '[0,[],["pod-refused"]]' answer '[.waves, [.pods[][]], [.warnings[].code]]'
  is 0 write_count

  reader pods,daemonsets,controllerrevisions,configmaps,deployments
  eventually rigger fleet
  plan_json
  is 1 answer .waves
  says 'whether the new pods would be admitted: no permission for a dry run' answer .unchecked
  says 'no permission to list poddisruptionbudgets.policy' answer .unchecked
}

@test "behind a mutating webhook, a write restarts pods only if the stored template changes" {
  # The chart's label is kept in pod templates, so a new value changes only the DaemonSet's own labels.
  labelled() { policy ".spec.driver.useNvidiaDriverCRD = false | .spec.daemonsets.labels[\"helm.sh/chart\"] = \"$1\""; }
  { gpu_node gpu-1 && labelled v1; } | apply
  start_rigger
  eventually is ready field clusterpolicy/cluster-policy .status.state
  start_mirror
  labelled v2 >next.yaml
  plan_json
  is '[["gpu-1"],true]' answer '[[.restarts[].node], (.changes[] | select(.key | test("driver-daemonset")).mutated)]'
  apply <next.yaml
  eventually says mirror.example field daemonset/nvidia-driver-daemonset .spec.template --namespace gpu-operator
  kubectl delete pods --selector app=nvidia-driver-daemonset --namespace gpu-operator
  eventually says mirror.example field pods '.items[].spec' --selector app=nvidia-driver-daemonset
  comes_to_rest

  labelled v3 >next.yaml
  plan_json
  is '[[],[],[]]' answer '[.restarts, .unknown, [.pods[][]]]'
  reader pods,daemonsets,controllerrevisions,configmaps,deployments
  eventually rigger fleet
  plan_json
  is '[[],["driver-restart"]]' answer '[.restarts, [.unknown[] | select(.cause | test("webhook")).about]]'
}

@test "a rollback restarts only the nodes that the rollout had reached" {
  { gpu_node gpu-1 && gpu_node gpu-2 nvidia.com/gpu-driver-upgrade.skip=true && policy && driver gold; } | apply
  start_rigger
  comes_to_rest
  driver gold '.spec.version = "590.1"' | apply
  eventually is 1 driver_pods '[.items[] | select(.spec | .nodeName and (.containers[0].image | test("590.1")))] | length'
  driver gold >next.yaml
  plan_json
  is '["gpu-1"]' answer '[.restarts[].node]'
}
