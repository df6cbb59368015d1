# The MaintenancePolicy resource around the planner: what the watcher adds for it, and how its status is written.
load ../lab/helpers
load ../packaging/helpers

# row TABLE KEY JQ: part of the newest such row in the log of the program `watch`.
row() {
  log_of watch | jq -cRn --arg table "$1" --arg key "$2" \
    "[inputs | fromjson? | select(.table == \$table and .key == \$key)][-1].row | $3"
}
set_status() { kubectl patch maintenancepolicy/all --subresource status --type merge --patch "{\"status\": $1}" >/dev/null; }

@test "the watcher adds a policy's labels, its pods while nodes are pending, and a commit at its time" {
  { gpu_node gpu-1 rack=7 canary=yes other=x && job train gpu-1; } | apply
  start watch rigger watch --families nvidia
  eventually is '[true,"nvidia"]' row family fleet '[.synced, .leaseOf]'
  maintenance all '{groupBy: "rack", rollout: {stages: [{name: "a", nodeSelector: {matchLabels: {canary: "yes"}}}]}}' | apply
  eventually is '["7","yes",null]' row node gpu-1 '.labels | [.rack, .canary, .other]'
  is null row pod default/train .

  due=$(($(date +%s) + 2))
  set_status "{\"pending\": 1, \"wakeAt\": \"$(date --utc --date "@$due" +%FT%TZ)\"}"
  eventually is true row synced Pod/workloads .served
  is '"gpu-1"' row pod default/train .node
  passed() { [[ $(log_of watch | jq -Rn '[inputs | fromjson? | .time | values][-1] | floor') -ge $due ]]; }
  eventually passed

  set_status '{"pending": 0}'
  eventually is null row synced Pod/workloads .
  is null row pod default/train .
}

@test "the planner's status is stored as it is, under the Lease of the family with the drivers" {
  maintenance all | apply
  # report STATUS: one pass in which the planner gives that status.
  report() {
    rigger watch --once --families nvidia --leader-elect | rigger validate | jq -c --argjson status "$1" '
      (select(.key == "MaintenancePolicy/all" and .table == "verdict")
       | {table: "maintenance", key, row: (.row | {uid, generation, $status})}), .' | rigger status
  }
  planned='{"phase": "Halted", "stage": "a", "future": {"a": 1}, "repair": {"held": 1, "future": 2}, "rollouts": [
    {"resource": "NVIDIADriver/gold", "phase": "Halted", "version": "2", "future": 3, "waits": {"future": 4},
     "stages": [{"future": 5}], "failure": {"node": "gpu-1", "stage": "a", "cause": "it crashed", "future": 6}}]}'
  report "$planned"
  is true field maintenancepolicy/all ".status | del(.conditions, .observedGeneration, .reportedBy) == $planned"
  is 'False Halted' field maintenancepolicy/all '.status.conditions[] | "\(.status) \(.reason)"'
  says 'version 2 failed on node gpu-1 in stage a: it crashed' field events '.items[].message' -n default
  is 1 field leases '.items | length'

  report '{"phase": "Idle"}' # The last pass still holds the Lease.
  is Halted field maintenancepolicy/all .status.phase
  kubectl delete leases --all --namespace gpu-operator
  report '{"phase": "Idle", "repair": {"held": 0}}'
  is '{"phase":"Idle","repair":{"held":0}}' \
    field maintenancepolicy/all '.status | del(.conditions, .observedGeneration, .reportedBy)'
}

@test "without the CRD there is no such family, and without permission it is not synced but commands answer" {
  { gpu_node gpu-1 && policy && driver gold; } | apply
  use_proxy
  lab fault 403 resource=maintenancepolicies times=0
  rigger watch --once >watch.log
  is false row family fleet .synced
  driver gold '.spec.version = "590.1.1"' >gold.yaml
  says 'maintenancepolicies' rigger plan -f gold.yaml

  kubectl delete crd/maintenancepolicies.fleet.rigger
  is_gone() { rigger watch --once >watch.log && is null row family fleet .; }
  eventually is_gone
}

@test "the API server and the check of files refuse the same policies, by the same field and in the same words" {
  while read -r wanted spec; do
    printf 'apiVersion: fleet.rigger/v1alpha1\nkind: MaintenancePolicy\nmetadata: {name: p}\nspec: %s\n' "$spec" >p.yaml
    server=$(curl --silent --cacert "$LAB_DIR/ca.crt" --header "Authorization: Bearer $(<"$LAB_DIR/admin.token")" \
      --header 'Content-Type: application/yaml' --data-binary @p.yaml \
      "$LAB_SERVER/apis/fleet.rigger/v1alpha1/maintenancepolicies?dryRun=All&fieldValidation=Strict" |
      jq -r '.message // "ok"')
    offline=$(rigger watch --families nvidia -f p.yaml 2>&1 >/dev/null && echo ok) || true
    printf '%s\n  server: %s\n  files: %s\n' "$spec" "$server" "$offline"
    if [[ $wanted == ok ]]; then
      [ "$server $offline" = 'ok ok' ]
      continue
    fi
    [[ $server == *"$wanted"[:\"]* ]]
    [[ $offline == "rigger watch: p.yaml:4: MaintenancePolicy/p: $wanted: "* ]]
    # A cause that the CRD spells out is a CEL rule's.
    cause=${offline#*"$wanted: "}
    if grep -F -- "$cause" "$ROOT/deploy/crds-source/fleet.yaml"; then [[ $server == *"$cause"* ]]; fi
  done < <(grep -v '^#' "$DATA/bad-policies.txt")
}

@test "an edit that Helm applies before the policy of its release waits for that policy" {
  use_chart
  { gpu_node gpu-1 && full_policy; } | apply
  start_rigger
  eventually is ready field clusterpolicy/cluster-policy .status.state
  image() { field daemonset/nvidia-driver-daemonset '.spec.template.spec.containers[0].image' -n gpu-operator; }
  before=$(image)
  render --set-json 'rigger.maintenancePolicies={"all": {"groupBy": "rack"}}'
  kubectl patch clusterpolicy/cluster-policy --type merge \
    --patch "$(rendered ClusterPolicy '{metadata: {annotations: .metadata.annotations}, spec: {driver: {version: "590.1.1"}}}')"
  eventually says 'waits for MaintenancePolicy/all' field clusterpolicy/cluster-policy '.status.conditions[].message'
  is "$before" image
  rendered MaintenancePolicy . | apply
  eventually says 590.1.1 image
  eventually is false field clusterpolicy/cluster-policy 'any(.status.conditions[]; .reason == "AwaitingObject")'

  # What has been accepted stays so without the policy.
  kubectl delete maintenancepolicy/all
  rigger watch --once | rigger validate >judged
}
