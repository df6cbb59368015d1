# Variants under the real DaemonSet controller. tests/stages/variants.bats has the cases that need no cluster.
# shellcheck disable=SC2016 # jq's variables
load ../lab/helpers
load ../lab/amd
load ../admission/helpers
load upgrade
load rollout

PLUGIN=nvidia-device-plugin-daemonset
TOOLKIT=nvidia-container-toolkit-daemonset
FEW='.spec["dcgmExporter", "gfd", "migManager"].enabled = false'

# version_overlay NAME DAEMONSET NODES TAG
version_overlay() {
  overlay "$1" "{kind: DaemonSet, name: '$2', nodes: $3}" jq ".spec.template.spec.containers[0].image |= sub(\":[^-]*\"; \":$4\")"
}

# pods_of APP JQ: NODE=that of each of the operand's pods that is ready.
pods_of() {
  field pods "[.items | sort_by(.spec.nodeName)[] | select(.status.phase == \"Running\" and (.metadata.deletionTimestamp | not))
    | \"\(.spec.nodeName)=\($2)\"] | join(\" \")" --selector "app=$1"
}
tags() { pods_of "$1" '.spec.containers[0].image | sub(".*:"; "")'; }
variants() { field daemonsets '[.items[].metadata.labels["rigger/variant"] | sub("-[0-9a-f]+$"; "")] | join(" ")' --selector rigger/variant; }
node_labels() { field nodes '[.items[].metadata.labels | to_entries[] | select(.key | startswith("rigger/")) | .key + "=" + .value] | unique'; }
shapes() { field daemonsets '[.items[] | [.metadata.name, (.metadata.annotations | keys), .spec]]'; }
is_ready() { eventually is ready field clusterpolicy/cluster-policy .status.state; }

record_pods() {
  start recorder sh -c 'exec kubectl --kubeconfig "$0" get pods -n gpu-operator --watch --output-watch-events -o json >pods.json' \
    "$LAB_DIR/admin.kubeconfig"
  eventually grep -q ADDED pods.json
}

# Each node and operand of which there have been two pods at once, counting those that were ending. A pod that waits for
# the scheduler counts too, except for a driver's, which its anti-affinity holds back as in any change of pool.
overlaps() {
  jq -nc 'def node: .spec.nodeName // (select(.metadata.labels["app.kubernetes.io/component"] != "nvidia-driver")
      | .spec.affinity.nodeAffinity[]?.nodeSelectorTerms[0].matchFields[0].values[0]) // .metadata.uid;
    reduce inputs as {$type, object: $pod} ({pods: {}, found: []};
      ($pod | [.metadata.labels | .app // .["daemonset-name"]] + [node]) as $place
      | if $type == "DELETED" then del(.pods[$pod.metadata.uid]) else .pods[$pod.metadata.uid] = $place end
      | if ([.pods[] | select(. == $place)] | length) > 1 then .found += [$place] else . end) | .found | unique' pods.json
}

@test "an overlay for some nodes restarts their pods and no others, never beside each other, and leaves no trace" {
  running 'done done done' < <(gpu_node a pool=x; gpu_node b; gpu_node c; full_policy "$FEW | $OWN_DRIVER")
  local elsewhere plain labels
  settle
  elsewhere=$(pods_on c) plain=$(shapes) labels=$(node_labels)
  record_pods

  version_overlay newer $PLUGIN '{pool: x}' v2 >newer.yaml
  rigger plan -f newer.yaml -o json >plan.json
  is "[\"gpu-operator/$(pod_on a app=$PLUGIN)\"] [\"a\"]" jq -r '"\(.pods | add) \([.operands[].nodes[]])"' plan.json

  kubectl annotate pod "$(pod_on a app=$PLUGIN)" lab/linger=true
  apply <newer.yaml
  eventually is 'b=v1 c=v1' tags $PLUGIN
  eventually says 'once their old one is gone' message clusterpolicy/cluster-policy
  stop_rigger KILL
  start_rigger
  eventually says 'it is changing to the variant' bash -c 'rigger why node/a || true'
  settle
  kubectl annotate pod "$(pod_on a app=$PLUGIN)" lab/linger-
  eventually is 'a=v2 b=v1 c=v1' tags $PLUGIN
  is_ready
  says "$PLUGIN-newer-" rigger why node/a

  # One node joins the cluster, and one the selection while the MIG manager has paused its plugin.
  kubectl label node b --overwrite nvidia.com/gpu.deploy.device-plugin=paused-for-mig-change pool=x
  { gpu_node d pool=x tier=gold; overlay sized "{name: $PLUGIN, nodes: {tier: gold}}" jq '.spec.template.spec.containers[0].image += "-big"'; } | apply
  eventually is 'a=v2 c=v1 d=v2-big' tags $PLUGIN
  kubectl label node b --overwrite nvidia.com/gpu.deploy.device-plugin=true
  eventually is 'a=v2 b=v2 c=v1 d=v2-big' tags $PLUGIN

  version_overlay newer $PLUGIN '[pool]' v3 | apply
  eventually says 'select.nodes: must be a map' message clusterpolicy/cluster-policy
  is 'a=v2 b=v2 c=v1 d=v2-big' tags $PLUGIN
  version_overlay newer $PLUGIN '{pool: x}' v3 | apply
  kubectl label node a pool-
  eventually is 'a=v1 b=v3 c=v1 d=v3-big' tags $PLUGIN

  kubectl delete configmap newer sized
  eventually is 'a=v1 b=v1 c=v1 d=v1' tags $PLUGIN
  eventually is "$plain" shapes
  is_ready
  settle
  is "$labels" node_labels
  is "$elsewhere" pods_on c
  is '[]' overlaps
}

@test "a node changes its driver's variant only when it is empty, and a release gives all nodes back to the bases" {
  running 'done done' < <(gpu_node a pool=x; gpu_node b; policy '.spec.devicePlugin.enabled = true'
    driver gold '.spec.upgradePolicy.waitForCompletion.podSelector = "app=train"'; job train a)
  local elsewhere before
  settle
  elsewhere=$(pods_on b) before=$(uids)
  record_pods

  version_overlay canary 'nvidia-gpu-driver-*' '{pool: x}' "$NEW" >canary.yaml
  rigger plan -f canary.yaml -o json >plan.json
  is '["a"]' jq -c '[.restarts[].node]' plan.json
  { cat canary.yaml; version_overlay newer $PLUGIN '{pool: x}' v2; } | apply
  eventually is 'wait-for-jobs! done' states
  is "$before" uids
  end_job train
  eventually is "$NEW $OLD" versions
  eventually is 'done done' states
  eventually is 'a=v2 b=v1' tags $PLUGIN
  eventually is ready field nvidiadriver/gold .status.state

  job more a | apply
  run -1 rigger release
  [[ $output == *'Node/a would lose its driver from under default/more, as it runs the variant'* ]]
  end_job more
  rigger release
  eventually is "$OLD $OLD" versions
  eventually is 'a=v1 b=v1' tags $PLUGIN
  is '[]' field daemonsets '[.items[] | select(.spec | tojson | contains("rigger/")).metadata.name]'
  is '[]' field nodes '[.items[].metadata.labels | to_entries[] | select(tojson | contains("variant"))]'
  eventually is '["RollingUpdate",2]' field daemonset/$PLUGIN '[.spec.updateStrategy.type, .status.updatedNumberScheduled]'

  rigger release --undo
  eventually is "$NEW $OLD" versions
  eventually is 'done done' states
  kubectl delete configmap canary newer
  eventually is "$OLD $OLD" versions
  eventually is '' variants
  eventually is '["rigger/driver-pool=gpu_ubuntu22.04","rigger/driver=gold"]' node_labels
  is "$elsewhere" pods_on b
  is '[]' overlaps
}

@test "a node of another system or runtime gets its own driver and toolkit, but keeps those that work" {
  running 'done done' < <(nodes a b; full_policy "$FEW | $OWN_DRIVER")
  local first second
  settle
  first=$(pods_on a) second=$(pods_on b)
  record_pods

  # Node b is now as a takeover finds it: its pods were not made for it, and yet they work.
  { gpu_node b "${RHEL[@]}"; gpu_node c "${RHEL[@]}" | with_runtime cri-o; } | apply
  kubectl patch node b --subresource status --patch '{"status": {"nodeInfo": {"containerRuntimeVersion": "cri-o://1"}}}'
  eventually is "a=$OLD-ubuntu22.04 b=$OLD-ubuntu22.04 c=$OLD-rhel9" tags nvidia-driver-daemonset
  eventually is 'a=containerd b=containerd c=crio' pods_of $TOOLKIT '.spec.containers[0].env[] | select(.name == "RUNTIME").value'
  eventually says 'which keep its pod for as long as that works' message clusterpolicy/cluster-policy
  is_ready
  settle
  is "$second" pods_on b

  kubectl delete pod "$(pod_on b app=nvidia-driver-daemonset)" "$(pod_on b app=$TOOLKIT)"
  eventually is "a=$OLD-ubuntu22.04 b=$OLD-rhel9 c=$OLD-rhel9" tags nvidia-driver-daemonset
  eventually is 'a=containerd b=crio c=crio' pods_of $TOOLKIT '.spec.containers[0].env[] | select(.name == "RUNTIME").value'
  is "$first" pods_on a
}

@test "Intel's and AMD's plugins have variants too, which their statuses count" {
  { amd_node a '.metadata.labels += {pool: "x", "kubernetes.io/arch": "amd64"}'
    amd_node b '.metadata.labels["kubernetes.io/arch"] = "amd64"'
    plugin dsa one
    device_config mi '.spec.driver.enable = false | .spec.devicePlugin.enableNodeLabeller = false'; } | apply
  start_rigger
  local elsewhere marked='[.items[] | select(.status.phase == "Running") | .spec.nodeName + .metadata.labels.team] | sort'
  eventually is '["a","a","b","b"]' field pods "$marked"
  elsewhere=$(pods_on b)
  record_pods
  overlay team '{nodes: {pool: x}}' patch '{spec: {template: {metadata: {labels: {team: x1}}}}}' | apply
  eventually is '["ax1","ax1","b","b"]' field pods "$marked"
  eventually is '[2,2,["a","b"],"intel-dsa-plugin-one"]' \
    field dsadeviceplugin/one '.status | [.numberReady, .desiredNumberScheduled, .nodeNames, .controlledDaemonSet.name]'
  eventually is '[2,2]' field deviceconfig/mi '.status.devicePlugin | [.desiredNumber, .availableNumber]'
  kubectl delete configmap team
  eventually is '[[null,"RollingUpdate"],[null,"RollingUpdate"]]' \
    field daemonsets '[.items[].spec | [.template.spec.affinity, .updateStrategy.type]]'
  eventually is '["a","a","b","b"]' field pods "$marked"
  is '[]' node_labels
  is "$elsewhere" pods_on b
  is '[]' overlaps
}

@test "a staged rollout reaches a driver's variant, whose canary outlives the stages, and a deletion waits for it" {
  running 'done done' < <(
    gpu_node a pool=x; gpu_node b; policy; driver gold "$EVICTS"
    overlay fips '{name: nvidia-gpu-driver-*, nodes: {pool: x}}' jq '.spec.template.spec.containers[0].image += "-fips"'
    maintenance site '{rollout: {stages: [{name: "canary", nodeSelector: {matchLabels: {pool: "x"}}, approval: true}]}}'
  )
  local canary images='.spec.containers[0].image | sub(".*:"; "") | sub("-ubuntu22.04"; "")'
  eventually is true rollout .proven
  set_version "$NEW"
  eventually says 'stage canary to be approved' waiting_for
  is "$NEW-fips $OLD" driver_pods "$images"
  canary=$(pod_on a)
  do_as_told
  eventually is "$NEW-fips $NEW" driver_pods "$images"
  eventually is '1 1 1 1' driver_sets '.status | .desiredNumberScheduled, .updatedNumberScheduled'
  eventually is ready field nvidiadriver/gold .status.state
  is "$canary" pod_on a

  set_version 600.1
  eventually is "600.1-fips $NEW" driver_pods "$images"
  eventually says 'stage canary to be approved' waiting_for
  job train a | apply
  canary=$(pod_on a)
  kubectl delete nvidiadriver gold --wait=false
  eventually is a driver_nodes
  settle
  is "$canary" pod_on a
  end_job train
  eventually absent nvidiadriver/gold
  eventually is '[]' node_labels
}
