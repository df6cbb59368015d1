# What the upgrade tests share.
# shellcheck shell=bash
# shellcheck disable=SC2034 # for the files that load this one

STATE=nvidia.com/gpu-driver-upgrade-state
OLD=580.65.06
NEW=590.1.1

nodes() { for name in "$@"; do gpu_node "$name"; done; }
edit() { kubectl patch "$1" --type merge --patch "$(jq -n "$2")" >/dev/null; }
set_version() { edit "nvidiadriver/${2:-gold}" "{spec: {version: \"$1\"}}"; }

# Prints each node's upgrade state in short, and a ! if the node is cordoned. "upgrade-done" becomes "done",
# "drain-required" becomes "drain", and "upgrade-required" becomes "queued".
states() {
  field nodes "[.items[] | (.metadata.labels[\"$STATE\"] // \"none\" | rtrimstr(\"-required\") | ltrimstr(\"upgrade-\"))
    + if .spec.unschedulable then \"!\" else \"\" end] | join(\" \")" | sed -E 's/\bupgrade\b/queued/g'
}

# driver_pods JQ: the filter's result for each driver pod that is on a node, in the order of the nodes' names.
driver_pods() {
  field pods "[.items | sort_by(.spec.nodeName)[] | select(.spec.nodeName) | $1] | join(\" \")" \
    --selector app.kubernetes.io/component=nvidia-driver
}
versions() { driver_pods '.spec.containers[0].image | sub(".*:"; "") | sub("-ubuntu.*"; "")'; }
message() { field "${1:-nvidiadriver/gold}" '[.status.conditions[].message] | join(" ")'; }
events() { field events '.items[] | select(.reason == "GPUDriverUpgrade").message' --all-namespaces; }
notes() {
  field nodes '[.items[].metadata.annotations // {} | keys[] | select(test("upgrade(?!-enabled)|wake"))] | join(" ")'
}
end_job() { kubectl annotate -n default pod "$1" lab/state=succeeded >/dev/null; }

# running EXPECTED_STATES [FLAG...]: applies stdin, starts rigger, and waits for all drivers and validators.
running() {
  apply
  start_rigger "${@:2}"
  eventually is "$1" states
  eventually is ready field clusterpolicy/cluster-policy .status.state
}

NFD=feature.node.kubernetes.io
RHEL=("$NFD/system-os_release.ID=rhel" "$NFD/system-os_release.VERSION_ID=9.4" "$NFD/system-os_release.VERSION_ID.major=9")
EVICTS='.spec.upgradePolicy.podDeletion.force = true' # the builders' jobs have no controller
OWN_DRIVER='.spec.driver += {useNvidiaDriverCRD: false, upgradePolicy: {autoUpgrade: true, podDeletion: {force: true}}}'

uids() { driver_pods .metadata.uid; }
pods_on() { field pods '[.items[].metadata.uid] | sort' --field-selector "spec.nodeName=$1"; }
driver_nodes() { driver_pods .spec.nodeName; }
running_jobs() { field pods '[.items[] | select(.status.phase == "Running").metadata.name] | join(" ")' -n default; }
cordons() { field nodes '[.items[] | select(.spec.unschedulable).metadata.name] | join(" ")'; }
driver_sets() { field daemonsets "[.items[] | $1] | join(\" \")" --selector app.kubernetes.io/component=nvidia-driver; }

# nothing_is_lost UIDS JOBS: once rigger is idle, these driver pods and these jobs still run, and no node is cordoned.
nothing_is_lost() {
  settle
  is "$1" uids
  is "$2" running_jobs
  is '' cordons
}

# follow_advice SUBJECT TEXT: runs the command that `why` gives with the fix that holds the text.
follow_advice() {
  local command
  # shellcheck disable=SC2016 # jq's variables
  command=$(rigger why "$1" -o json | jq -er --arg text "$2" 'first(.findings[] | select(.fix | contains($text)?).command)')
  eval "$command"
}

# forbid GROUP RESOURCE EXPRESSION PROBE...: an admission policy, once it refuses what the probe sends.
forbid() {
  jq -n --arg group "$1" --arg resource "$2" --arg expression "$3" '{apiVersion: "v1", kind: "List", items: [
    { kind: "ValidatingAdmissionPolicy", spec: {
        validations: [{$expression, message: "site rule"}],
        matchConstraints: {resourceRules: [
          {apiGroups: [$group], apiVersions: ["*"], operations: ["CREATE", "UPDATE"], resources: [$resource]}]} } },
    {kind: "ValidatingAdmissionPolicyBinding", spec: {policyName: "site", validationActions: ["Deny"]}}
    | . + {apiVersion: "admissionregistration.k8s.io/v1", metadata: {name: "site"}}]}' | apply
  eventually is_forbidden "${@:4}"
}
is_forbidden() { [[ $("$@" --dry-run=server 2>&1) == *'site rule'* ]]; }
