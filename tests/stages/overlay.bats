#!/usr/bin/env bats
# Overlays on files: what they select and change, and what becomes of one that is broken.
# shellcheck disable=SC2016 # patches and jq programs have their own $
load ../lab/helpers
load widget

@test "a strategic patch merges lists by key, and touches only what it selects" {
  { widget a; widget b; overlay extra '{kind: DaemonSet, name: "a*"}' patch '
spec:
  template:
    spec:
      volumes: [{name: scratch, emptyDir: {}}]
      containers:
        - name: main
          volumeMounts: [{name: scratch, mountPath: /scratch}]
          env: [{name: FIRST, value: "2"}, {name: EMPTY, "$patch": delete}, {name: NEW, value: "n"}]'; } >in.yaml
  through in.yaml
  is '[{"emptyDir":{},"name":"scratch"}]' made a DaemonSet .spec.template.spec.volumes
  is '["widget:1",[{"name":"FIRST","value":"2"},{"name":"NEW","value":"n"}]]' \
    made a DaemonSet '.spec.template.spec.containers[0] | [.image, .env]'
  is '[["extra"],null]' row desired desired Widget/a '.parts | map(.overlays)'
  is null made b DaemonSet .spec.template.spec.volumes
}

@test "jq overlays apply in the order of their names" {
  { widget a
    overlay 2-suffix 'kind: DaemonSet' jq '.spec.template.spec.containers[].image += "-fips"'
    overlay 1-mirror 'owner: Widget/*' jq '(.. | .image? | strings) |= "mirror.example/" + . + "-m"'; } >in.yaml
  through in.yaml
  is mirror.example/widget:1-m-fips made a DaemonSet '.spec.template.spec.containers[0].image'
  is 1-mirror,2-suffix made a DaemonSet '.metadata.annotations["rigger/overlays"]'
  is null made a ConfigMap .metadata.annotations
}

@test "an overlay sees the result of the one before it in canonical form, also past one that changes nothing" {
  { widget a
    overlay 1 'kind: DaemonSet' jq '.spec.made = {z: 1.0, a: 2}'
    overlay 2 'kind: DaemonSet' jq '.spec.made = {z: 1, a: 2}'
    overlay 3 'kind: DaemonSet' jq '.spec.first = (.spec.made | tojson) | .spec.made.a = null'
    overlay 4 'kind: DaemonSet' jq '.spec.second = (.spec.made | tojson)'; } >in.yaml
  through in.yaml
  is '{"a":2,"z":1} {"z":1}' made a DaemonSet '.spec | "\(.first) \(.second)"'
}

@test "a port that is given twice is merged, as apply would refuse it" {
  { widget a; overlay ports 'kind: DaemonSet' jq '.spec.template.spec.containers[0].ports = [{containerPort: 1},
    {containerPort: 1, protocol: "UDP"}, {containerPort: 1, protocol: "TCP", name: "last"}]'; } >in.yaml
  through in.yaml
  is '["last",null]' made a DaemonSet '.spec.template.spec.containers[0].ports | map(.name)'
}

@test "an overlay that is broken or runs away holds only what it selects" {
  local program
  for program in '.[' 'error("no")' empty '., .' 'def f: f; f' '[range(1e12)]' 'strftime(1)' '.metadata.name = "x"' \
    now 'include "common/jq/host"; .' '.spec.selector = {}' 'input' '.x = "x" * 3e6' 'halt_error' \
    '.x = [$ENV.PATH | length] / 0'; do
    { widget a; widget b; overlay bad '{kind: DaemonSet, name: a}' jq "$program"; } >in.yaml
    run -1 through in.yaml --rule-timeout "${RULE_TIMEOUT:-1s}"
    is '["overlay bad",null]' row desired desired Widget/a '.parts | map(.fault.field)'
    is b made b DaemonSet .metadata.name
  done
}

@test "an overlay works whatever another one does before it, or has in its text" {
  local program
  for program in '.[' 'def f: f; f' '[range(1e12)]' 'strftime(1)' 'reduce range(1e6) as $i (0; [.]) | tojson' \
    halt_error '.) elif true then ({}' '"\(")' '"(" | .) elif true then ({} | ")"' $'# (\n.) elif true then ({} # )'; do
    { widget a; widget b; widget c
      overlay 1-bad '{kind: DaemonSet, name: a}' jq "$program"
      overlay 1-bad-too '{kind: DaemonSet, name: c}' jq "$program"
      overlay 2-good 'kind: DaemonSet' jq '.metadata.labels.first = "\(")" | length)" # a ) in a comment'
      overlay 3-good 'kind: DaemonSet' jq '.metadata.labels.second = .metadata.labels.first'; } >in.yaml
    run -1 through in.yaml --rule-timeout "${RULE_TIMEOUT:-1s}"
    is '["overlay 1-bad",null]' row desired desired Widget/a '.parts | map(.fault.field)'
    is '["overlay 1-bad-too",null]' row desired desired Widget/c '.parts | map(.fault.field)'
    is 1 made b DaemonSet .metadata.labels.second
  done
}

@test "an overlay whose selector cannot be read is reported, and holds what it had patched" {
  { widget a; widget b; overlay bad 'knid: DaemonSet' jq .
    echo '---
{kind: DaemonSet, apiVersion: apps/v1,
 metadata: {name: a, namespace: gpu-operator, annotations: {rigger/overlays: bad}}}'
  } >in.yaml
  run -1 through in.yaml
  says 'unknown field "knid"' row desired desired Widget/b '.warnings[0].cause'
  is '["overlay bad",null]' row desired desired Widget/a '.parts | map(.fault.field)'
  is '[null,null]' row desired desired Widget/b '.parts | map(.fault)'
}

@test "an overlay needs exactly one patch, and that must be a mapping" {
  { widget a; overlay bad '{}' pacth 'a: b'; } >in.yaml
  run -1 through in.yaml
  [[ $output == *'either `patch` or `jq`'* ]]
  { widget a; overlay bad '{}' patch $'a: b\n c: [d'; } >in.yaml
  run -1 through in.yaml
  [[ $output == *'overlay bad: patch:2: '* ]]
}

@test "an overlay of 64 KiB is taken, and one byte more is refused" {
  { widget a; overlay big 'kind: DaemonSet' jq "$(printf '%-65536s' '.metadata.labels.big = "yes"')"; } >in.yaml
  through in.yaml
  is yes made a DaemonSet .metadata.labels.big
  { widget a; overlay big 'kind: DaemonSet' jq "$(printf '%-65537s' .)"; } >in.yaml
  run -1 through in.yaml
  [[ $output == *'overlay big: it is larger than the limit of 64 KiB'* ]]
}

@test "an overlay of another namespace patches nothing" {
  { widget a; overlay other 'kind: DaemonSet' jq '.metadata.labels.other = "yes"'; } >in.yaml
  stage watch -f in.yaml >seen
  stage validate <seen >judged
  jq -c 'if .key == "ConfigMap/gpu-operator/other" then .row.metadata.namespace = "team" else . end' judged >moved
  stage render <moved >desired
  is null made a DaemonSet .metadata.labels.other
  stage render <judged >desired
  is yes made a DaemonSet .metadata.labels.other
}

digests() {
  { gpu_node gpu-1; policy; driver gold; cat; } >in.yaml
  rigger watch -f in.yaml >seen
  rigger validate <seen >judged
  rigger render <judged >desired
  row desired desired NVIDIADriver/gold '[.. | objects | select(.name == "DRIVER_CONFIG_DIGEST").value] | unique[]'
}

@test "an overlay changes a driver's digest exactly if it changes how the driver installs" {
  local plain changed
  plain=$(digests </dev/null)
  changed=$(overlay o 'kind: DaemonSet' jq '.spec.template.spec.containers[0].image += "-fips"' | digests)
  [[ $changed =~ ^[0-9]+$ ]]
  [[ $changed != "$plain" ]]
  is "$plain" digests < <(overlay o 'kind: DaemonSet' patch 'spec: {template: {spec: {priorityClassName: high}}}')
  says high row desired desired NVIDIADriver/gold
}
