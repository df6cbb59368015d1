#!/usr/bin/env bats
# No password reaches a recording, an error or a log, and a redacted recording still plans as the cluster does.
# Every password here starts with "hunter".
load ../lab/helpers
load commands
load connection

VARIABLES='[{name: "HTTPS_PROXY", value: "http://me:hunter1@proxy.example:3128"}, {name: "NGC_API_KEY", value: "hunter2"}]'

gold() { driver gold ".spec.env = $VARIABLES | ${1:-.}"; }
own_policy() { full_policy ".spec.driver.env = $VARIABLES | ${1:-.}"; }
holds_no_password() { exits 1 grep --with-filename --only-matching '.\{0,60\}hunter.' "$@"; }

record() {
  rigger tap --once --bus bus >recording
  holds_no_password recording
}

# outcome FLAG...: what a plan says would restart and change.
outcome() {
  rigger plan --output json "$@" >plan.json || return
  holds_no_password plan.json || return
  jq --compact-output '[[.restarts[] | [.node, .flow]], [.changes[] | [.key, .restarts, [.diff[].path]]]]' plan.json
}

# plans_alike RESTARTS: the recording and the cluster give one plan for the manifest on stdin, with so many restarts.
plans_alike() {
  cat >edit.yaml
  rigger plan -f edit.yaml >plan.txt
  holds_no_password plan.txt
  rigger plan --from recording -f edit.yaml >plan.txt
  holds_no_password plan.txt
  outcome -f edit.yaml >expected
  is "$1" jq '.[0] | length' expected
  is "$(<expected)" outcome --from recording -f edit.yaml
}

@test "the cluster gets the passwords, a recording does not, and its replay neither invents nor hides a restart" {
  { gpu_node a && policy && gold; } | apply
  kubectl create configmap extra --namespace gpu-operator --from-literal 'select={kind: DaemonSet, owner: NVIDIADriver/*}' \
    --from-literal 'patch=spec: {template: {spec: {containers: [{name: nvidia-driver-ctr, env: [{value: hunter3, name: TOKEN}]}]}}}'
  kubectl label configmap extra --namespace gpu-operator rigger/overlay=true
  start_rigger --bus bus
  comes_to_rest
  is '["hunter1","hunter2","hunter3"]' driver_pods '[.items[].spec.containers[0].env[].value // "" | scan("hunter.")] | sort'
  record
  rigger plan --from recording --exit-code
  kubectl delete configmap extra --namespace gpu-operator
  eventually is 0 driver_pods '[.items[].spec.containers[0].env[] | select(.name == "TOKEN")] | length'
  comes_to_rest
  record
  gold | plans_alike 0
  gold '.spec.upgradePolicy.maxUnavailable = 2' | plans_alike 0
  gold '.spec.priorityClassName = "system-cluster-critical"' | plans_alike 1
  gold '.spec.version = "600.1"' | plans_alike 1
  gold '.spec.env[0].value |= sub("hunter1"; "hunter4")' | plans_alike 1
  gold '.spec.env[1].value = "hunter5"' | plans_alike 1

  grep -v '^{"table":"desired"' recording >partial
  says 'a password that the recording hides' rigger plan --from partial
  rigger watch --once | rigger validate | rigger render >unredacted
  rigger plan --from unredacted --exit-code
  is '[[],[]]' outcome --from unredacted -f <(gold)

  stop_rigger
  kubectl delete daemonsets --all --namespace gpu-operator
  lab mark
  run -1 rigger apply <recording
  [[ $output == *'passwords are redacted'* ]]
  is 0 write_count
}

@test "a ClusterPolicy's driver, whose digest is made from its pod, replays in the same way" {
  { gpu_node a && own_policy; } | apply
  start_rigger --bus bus
  eventually is ready field clusterpolicy/cluster-policy .status.state
  comes_to_rest
  record
  own_policy | plans_alike 0
  own_policy '.spec.driver.env[1].value = "hunter5"' | plans_alike 1
}

@test "the password of OpenShift's proxy is redacted too" {
  apply <<<'{apiVersion: config.openshift.io/v1, kind: ClusterVersion, metadata: {name: version},
    status: {history: [{state: Completed, version: 4.18.3}]}}'
  apply <<<'{apiVersion: config.openshift.io/v1, kind: Proxy, metadata: {name: cluster},
    spec: {httpProxy: "http://me:hunter6@proxy.example:3128"}}'
  { gpu_node a && own_policy; } | apply
  start_rigger --bus bus
  eventually is ready field clusterpolicy/cluster-policy .status.state
  comes_to_rest
  says hunter6 driver_pods .
  record
  rigger plan --from recording --exit-code
}

@test "a recorded restart that is still to come is not hidden, and a kept default image is no restart" {
  { gpu_node a && policy && gold; } | apply
  DRIVER_MANAGER_IMAGE=registry.example/manager:old start_rigger
  comes_to_rest
  stop_rigger
  start_rigger --bus bus
  eventually says desired rigger tap --once --bus bus
  comes_to_rest
  says manager:old driver_pods .
  record
  is '[[],[]]' outcome --from recording
  says 'which default images' jq .unchecked plan.json
  stop_rigger
  gold '.spec.env[1].value = "hunter5"' | apply
  start_rigger --bus bus --dry-run
  eventually says '"restarts":true' rigger tap --once --bus bus change
  record
  outcome --from recording >found
  is '[["a","full"]]' jq --compact-output '.[0]' found
}

@test "a refusal that repeats a password shows it in no log, status, Event or answer" {
  apply <<'YAML'
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: echo}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [daemonsets]}]
  validations:
    - expression: "!has(object.spec.template.spec.containers[0].env)"
      messageExpression: >-
        'no thanks to ' + object.spec.template.spec.containers[0].env
        .filter(e, has(e.value) && e.value.contains('hunter')).map(e, e.value).join(' and ')
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: echo}
spec: {policyName: echo, validationActions: [Deny]}
YAML
  kubectl create deployment probe --image probe --dry-run=client --output json | jq '.kind = "DaemonSet"
    | del(.spec.replicas, .spec.strategy, .status) | .spec.template.spec.containers[0].env = [{name: "A"}]' >probe.json
  is_loaded() { [[ $(kubectl create --filename probe.json --dry-run=server 2>&1) == *"ValidatingAdmissionPolicy 'echo'"* ]]; }
  eventually is_loaded
  { gpu_node a && policy && gold; } | apply
  start_rigger --bus bus
  eventually says 'no thanks to' field nvidiadriver/gold .status
  settle
  kubectl delete validatingadmissionpolicy,validatingadmissionpolicybinding echo --wait=false
  record
  field nvidiadriver/gold .status >reported
  field events . --all-namespaces >announced
  rigger why nvidiadriver/gold >answer
  says 'no thanks to' cat rigger.log
  holds_no_password reported announced answer rigger.log
}

@test "a mark that was copied from a recording into a resource never reaches a pod" {
  { gpu_node a && policy && gold '.spec.env[1].value = "REDACTED-0a1b2c"'; } | apply
  start_rigger
  eventually says 'put the real value' field nvidiadriver/gold .status
  is 0 field daemonsets '[.. | strings | select(contains("REDACTED"))] | length' --namespace gpu-operator
}

@test "errors quote no login of a kubeconfig, and no secret value of a file" {
  port=$(free_port)
  cp "$KUBECONFIG" original
  for edit in "cluster.server = \"https://me:hunter1@127.0.0.1:$port\"" 'cluster.server = "ftp://me:a hunter1@127.0.0.1"' \
    "cluster[\"proxy-url\"] = \"http://me:a/ hunter1@127.0.0.1:${port}x\""; do
    KUBECONFIG=original configure "$edit"
    export KUBECONFIG=$PWD/config
    run -1 rigger watch --once
    [[ $output == *127.0.0.1* && $output != *hunter* ]]
  done
  for value in '*hunter1' 12345678901234567890; do
    run -1 rigger watch -f - <<<"{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: $value }}"
    [[ $output == *stdin:1:*quote* && $output != *"${value#\*}"* ]]
  done
  gold '.spec.env[1].value = 24681357' >number.yaml
  run -1 rigger watch -f number.yaml
  [[ $output == *'value: must be a string'* && $output != *24681357* ]]
}
