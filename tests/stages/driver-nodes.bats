# Which driver owns a node, and which resources are accepted: from files, through watch and validate.
# shellcheck disable=SC2016 # jq's variables
load ../lab/helpers
load driver

GONE=("$NFD/pci-10de.present-" "$NFD/system-os_release.ID-" "$NFD/system-os_release.VERSION_ID-"
  "$NFD/system-os_release.VERSION_ID.major-" "$NFD/kernel-version.full-")

@test "one placement completes a new node, also for a selector on rigger's own labels" {
  {
    gpu_node gpu-1
    cpu_node cpu-1
    policy
    driver gold '.spec.nodeSelector = {"nvidia.com/gpu.deploy.driver": "true"}'
  } | judge
  is '["gold",0]' owner_change gpu-1
  is true placement gpu-1 '.labels["nvidia.com/gpu.present"]'
  is '{"nvidia.com/gpu-driver-upgrade-enabled":"true","rigger/system":"ubuntu/22.04/22/6.8.0-45-generic/"}' \
    placement gpu-1 .annotations
  is '[{},{}]' placement cpu-1 '[.labels, .annotations]'
}

@test "a conflict holds only the drivers in it, and the node keeps its owner" {
  {
    owned_node shared silver pool=gold zone=east
    gpu_node other pool=bronze
    policy
    pool_driver gold
    driver silver '.spec.nodeSelector = {zone: "east"}'
    pool_driver bronze
  } | judge
  is '[false,"ConflictingNodeSelector"]' verdict gold '[.accepted, .reason]'
  is 'multiple NVIDIADrivers match the same node shared: [gold silver]' verdict silver '.faults[0].cause'
  is '[0,0]' owner_change shared
  is true verdict bronze .accepted
  is '["bronze",0]' owner_change other
}

@test "two defaults, a default's selector, the owner label and a long name each hold only their own driver" {
  long=$(printf 'a%.0s' {1..64})
  {
    owned_node kept picky
    owned_node plain one
    gpu_node fresh
    gpu_node gpu-1 pool=gold
    gpu_node gpu-2 "pool=long"
    policy
    driver one '.spec.default = true'
    driver two '.spec.default = true'
    pool_driver picky '.spec.default = true'
    driver reserved ".spec.nodeSelector = {\"$OWNER\": \"one\"}"
    driver "$long" '.spec.nodeSelector = {pool: "long"}'
    pool_driver gold
  } | judge
  is 'multiple default NVIDIADrivers found: [one two]' verdict two '.faults[0].cause'
  is 'default NVIDIADriver "picky" cannot use nodeSelector' verdict picky '.faults[0].cause'
  is ConflictingNodeSelector verdict reserved .reason
  is metadata.name verdict "$long" '.faults[0].field'
  for node in kept plain fresh gpu-2; do is '[0,0]' owner_change "$node"; done
  is '["gold",0]' owner_change gpu-1
  is true verdict gold .accepted
}

@test "with neither a ClusterPolicy nor a GPUCluster a driver is refused and no node is labelled" {
  {
    gpu_node gpu-1
    driver gold
  } | judge
  is '["notReady","ReconcileFailed","no ClusterPolicy object found in the cluster"]' \
    verdict gold '[.state, .reason, .faults[0].cause]'
  is '{}' placement gpu-1 .labels
}

@test "each missing Secret or ConfigMap holds its driver, which still owns its nodes" {
  {
    gpu_node gpu-1 pool=env
    policy
    secret present
    pool_driver env '.spec.secretEnv = "absent"'
    pool_driver repo '.spec.repoConfig.name = "absent"'
    pool_driver licence '.spec.licensingConfig.secretName = "absent"'
    pool_driver sound '.spec += {secretEnv: "present", usePrecompiled: true, repoConfig: {name: "unused"}}'
  } | judge
  is '["spec.secretEnv","Secret \"absent\" not found"]' verdict env '.faults[0] | [.field, .cause]'
  is 'ConfigMap "absent" not found' verdict repo '.faults[0].cause'
  is '[false,["Secret/gpu-operator/absent"]]' verdict licence '[.accepted, .needs]'
  is true verdict sound .accepted
  is '["env",0]' owner_change gpu-1
}

@test "a node whose discovery labels vanish keeps its labels and pool until its deadline" {
  {
    owned_node silent gold "${GONE[@]}" | changed '.metadata.annotations["rigger/grace-ends"] = "1"'
    owned_node lost gold "${GONE[@]}" "$NFD/cpu-model.id=1"
    owned_node late gold "${GONE[@]}" "$NFD/cpu-model.id=1" | changed '.metadata.annotations["rigger/grace-ends"] = "1"'
    owned_node back gold | changed '.metadata.annotations["rigger/grace-ends"] = "1"'
    owned_node emptied gold "$NFD/pci-10de.present=false"
    cpu_node pretender nvidia.com/gpu.present=true
    policy
    driver gold ".spec.nodeSelector = {\"$NFD/system-os_release.ID\": \"ubuntu\"}"
  } | judge --discovery-grace 77s
  is '[77,false]' placement lost '.annotations | [.["rigger/grace-ends"].after, has("rigger/system")]'
  is '[0,0]' owner_change lost
  is ubuntu placement lost '.for["NVIDIADriver/gold"].system.id'
  says 'vanished from nodes lost, silent' verdict gold '.warnings[0].cause'
  is null placement silent .gated
  is false placement pretender '.labels["nvidia.com/gpu.present"]'
  for node in late emptied; do
    is '["false","waiting"]' placement "$node" '.gated | [.labels["nvidia.com/gpu.present"], .clearedBy]'
  done
  is '[true,null]' placement back '.annotations | [has("rigger/grace-ends"), .["rigger/grace-ends"]]'
}

@test "a node leaves its driver only through the planner" {
  {
    owned_node moves gold pool=silver
    owned_node leaves gold
    owned_node manual gold pool=manual
    owned_node orphan deleted pool=silver
    policy
    pool_driver gold
    pool_driver silver
    pool_driver manual '.spec.upgradePolicy.autoUpgrade = false'
  } | judge
  is '[0,"silver"]' owner_change moves
  is NVIDIADriver/silver placement moves .upgrade
  is '[0,"none"]' owner_change leaves
  is NVIDIADriver/gold placement leaves .upgrade
  is '[0,"manual"]' owner_change manual
  is '["silver",0]' owner_change orphan
}

@test "going back to the policy's driver takes the owner label away through its upgrade" {
  {
    owned_node gpu-1 gold
    driver gold
  } >fleet
  { cat fleet && full_policy '.spec.driver.upgradePolicy.autoUpgrade = true'; } | judge
  is disabled verdict gold .state
  is '[0,"none"]' owner_change gpu-1
  is ClusterPolicy/cluster-policy placement gpu-1 .upgrade
  { cat fleet && full_policy; } | judge
  is '[0,0]' owner_change gpu-1
}

@test "under a pause a node that is served keeps its labels, and one that joins gets them" {
  pause='.metadata.annotations["rigger/paused"] = "true"'
  {
    owned_node old gold pool=silver
    gpu_node new pool=gold
    pool_driver gold "$pause"
    pool_driver silver
  } >fleet
  { cat fleet && policy; } | judge
  is '[{},null]' placement old '[.labels, .gated]'
  is '["gold",0]' owner_change new
  is true placement new '.labels["nvidia.com/gpu.present"]'
  { cat fleet && policy "$pause"; } | judge
  is '[{},null]' placement old '[.labels, .gated]'
  is '["gold",0]' owner_change new
}

@test "only the oldest ClusterPolicy counts, and it alone decides a node's workload" {
  {
    gpu_node gpu-1
    full_policy '.metadata.creationTimestamp = "2026-01-01T00:00:00Z"
      | .spec.sandboxWorkloads = {enabled: true, defaultWorkload: "vm-passthrough"}'
    full_policy '.metadata += {name: "another", creationTimestamp: "2026-01-02T00:00:00Z"}'
  } | judge
  is ignored row verdict ClusterPolicy/another .state
  is true row verdict ClusterPolicy/cluster-policy .accepted
  is '["true",null]' placement gpu-1 '.labels | [.["nvidia.com/gpu.deploy." + ("vfio-manager", "driver")]]'
}

@test "the DRA driver's label stays while a claim in any namespace holds a GPU of the node" {
  {
    for node in busy idle; do gpu_node "$node" nvidia.com/gpu.present=true nvidia.com/gpu.deploy.dra-driver=true; done
    policy
    echo '---
{apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: train, namespace: research},
 status: {allocation: {devices: {results: [{driver: gpu.nvidia.com, pool: busy, device: gpu-0, request: gpu}]}}}}'
  } | judge
  is false placement busy '.labels | has("nvidia.com/gpu.deploy.dra-driver")'
  is true placement idle '.labels | has("nvidia.com/gpu.deploy.dra-driver")'
}

@test "the plan field of a verdict in an older recording is ignored" {
  { gpu_node gpu-1; policy; driver gold; } | rigger watch -f - >seen
  rigger validate <seen >judged
  jq -c 'if .table == "verdict" then .row.plan = "plan_operands" else . end' judged >older
  rigger render <judged >desired
  rigger render <older >desired-older
  says nvidia-gpu-driver jq -c 'select(.table == "desired")' desired-older
  is "$(jq -c 'select(.table == "desired")' desired)" jq -c 'select(.table == "desired")' desired-older
}

@test "an opt-out stays before discovery has run, and whatever discovery finds" {
  local opt_out=nvidia.com/gpu.deploy.driver=false undiscovered
  undiscovered=".metadata.labels |= with_entries(select(.key | startswith(\"$NFD\") | not))"
  {
    cpu_node early $opt_out nvidia.com/gpu.deploy.dcgm=true | changed "$undiscovered"
    cpu_node plain $opt_out
    gpu_node found $opt_out
    full_policy
  } | judge
  is '{"nvidia.com/gpu.deploy.dcgm":null}' placement early .labels
  is '{}' placement plain .labels
  is '[false,"true"]' placement found '.labels | [has("nvidia.com/gpu.deploy.driver"), .["nvidia.com/gpu.present"]]'
}

@test "a node that runs a candidate stays so, until its owner or its pool changes" {
  local trying=(rigger/driver=gold rigger/driver-pool=candidate rigger/driver-candidate=abc)
  {
    owned_node stays gold "${trying[@]}"
    owned_node moves gold "${trying[@]}" pool=silver
    owned_node reinstalled gold "${trying[@]}" | changed '.metadata.annotations["rigger/candidate-pool"] = "gpu_rhel9"'
    policy
    driver gold '.spec.default = true'
    pool_driver silver
  } | render
  is '[false,null,"gpu_ubuntu22.04"]' placement stays '[(.labels | has("rigger/driver-pool")), .gated, .assignment["rigger/driver-pool"]]'
  is gpu_ubuntu22.04 placement stays '.annotations["rigger/candidate-pool"]'
  is 1 daemon_sets gold length
  is false placement moves '.labels | has("rigger/driver-pool")'
  is '["silver","gpu_ubuntu22.04",true]' placement moves '.gated.labels | [.["rigger/driver", "rigger/driver-pool"], has("rigger/driver-candidate")]'
  is gpu_ubuntu22.04 placement reinstalled '.gated.labels["rigger/driver-pool"]'
}

@test "an edit waits for the policy of its release, but a deletion does not" {
  # in_cluster JQ: judges the edited ClusterPolicy as if it came from a cluster, where objects arrive one by one.
  in_cluster() {
    policy | changed '.metadata += {annotations: {"rigger/after": "MaintenancePolicy/all=1"},
                                   finalizers: ["rigger/drivers"]} | '"$1" >in.yaml
    rigger watch --once --families nvidia -f in.yaml >from-files
    jq -c 'del(select(.table == "family").row.offline)' from-files >seen
    run_filter validate seen judged 2>said
    run_filter render judged rows 2>>said
  }
  in_cluster .
  is '[false,"AwaitingObject"]' row verdict ClusterPolicy/cluster-policy '[.accepted, .reason]'
  in_cluster '.metadata.deletionTimestamp = "2030-01-01T00:00:00Z"'
  is '{"rigger/drivers":false}' desired policy .finalizers
}
