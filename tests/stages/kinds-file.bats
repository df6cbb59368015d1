#!/usr/bin/env bats
# A family's kinds file is checked, declares the family's options, and need not repeat its upgrade keys.
load ../lab/helpers
load watch

MINE=(--family-dir . --families mine)
WIDGETS=(--family-dir "$DATA/widget" --families widget)

# kinds LINE...: writes the kinds file of the family `mine`. The given lines start at line 2.
kinds() {
  mkdir -p watcher/kinds
  printf '%s\n' 'resources: [{apiVersion: example.com/v1, kind: Mine, resource: mines}]' "$@" >watcher/kinds/mine.yaml
}

# refuses STATUS ENDING COMMAND...
refuses() {
  run "-$1" "${@:3}" </dev/null
  [[ $output == *"$2" ]] || { echo "$output" && false; }
}

# refuses_file ENDING LINE...
refuses_file() {
  kinds "${@:2}"
  refuses 1 "/watcher/kinds/mine.yaml:$1" rigger watch "${MINE[@]}" -f /dev/null
}

@test "an unknown key is refused at any level, with its line and the nearest name" {
  refuses_file '2: ownd: unknown key; did you mean owned?' 'ownd: []'
  refuses_file '3: nodes.lables: unknown key; did you mean labels?' 'nodes:' '  lables: [a]'
  refuses_file '4: data.upgrade.keys.stat: unknown key; did you mean state?' 'data:' '  upgrade:' '    keys: {stat: a}'
  refuses_file '2: data.upgarde: unknown key; did you mean upgrade?' 'data: {upgarde: {}}'
  refuses_file '4: owned[1].kep: unknown key; did you mean keep?' \
    'owned:' '  - &a {apiVersion: v1, kind: Service, resource: services}' '  - {<<: *a, kep: [status]}'
  refuses_file '3: pods.evn: unknown key; did you mean env?' 'data: {rule: !jq .a}' 'pods: {evn: [A]}'
  refuses_file '2: pods.quite-other: unknown key; expected one of env, workloadsOf' 'pods: {quite-other: 1}'
}

@test "a value of the wrong type, or one that is missing, is refused" {
  refuses_file '2: env: must be a list, but is text' 'env: MY_IMAGE'
  refuses_file '2: lease: must be text, but is a number; put it in quotes' 'lease: 5'
  refuses_file '2: lease: must be text, but is a !jq expression' 'lease: !jq .a'
  refuses_file '2: lease: may not be empty' 'lease: ""'
  refuses_file '2: data.onDemand: must be true or false, but is text' 'data: {onDemand: "true"}'
  refuses_file '2: owned[0].summary: must be a !jq expression or a mapping, but is text' \
    'owned: [{apiVersion: v1, kind: Service, resource: services, summary: .spec}]'
  refuses_file '2: owned[0].resource: is required' 'owned: [{apiVersion: v1, kind: Service}]'
  refuses_file '3: a kinds file is one YAML document; remove the --- above this line' '---' 'lease: mine'
  kinds 'elsewhere: app in ours'
  run -1 rigger watch "${MINE[@]}" -f /dev/null
  [[ $output == *'mine.yaml:2: elsewhere: '* ]]
  echo 'lease: mine' >watcher/kinds/mine.yaml
  refuses 1 'mine.yaml:1: resources: is required' rigger watch "${MINE[@]}" -f /dev/null
}

@test "one part of a file must agree with another" {
  local sizes='options: {sizes: {type: list, choices: [small], help: h}}' kind='apiVersion: v1, kind: A, resource: as'
  refuses_file '2: options.a.type: "lst" is unknown; did you mean list?' 'options: {a: {type: lst, help: h}}'
  refuses_file '2: options.a.default: "5" is not a duration such as 90s or 5m' \
    'options: {a: {type: duration, default: 5, help: h}}'
  refuses_file '2: options.a.default: "0x10s" is not a duration such as 90s or 5m' \
    'options: {a: {type: duration, default: 0x10s, help: h}}'
  refuses_file '3: namespace.option: "size" is not declared under options; did you mean sizes?' \
    "$sizes" 'namespace: {option: size}'
  refuses_file '3: owned[0].onlyIf.size: "size" is not declared under options; did you mean sizes?' \
    "$sizes" "owned: [{$kind, onlyIf: {size: small}}]"
  refuses_file '3: owned[0].onlyIf.sizes: "smal" is not declared under its choices; did you mean small?' \
    "$sizes" "owned: [{$kind, onlyIf: {sizes: smal}}]"
  kinds 'uninstall: {deleteFirst: [{kind: Mien, name: a}]}'
  refuses 1 'under resources as a cluster-scoped kind; did you mean Mine?' rigger watch "${MINE[@]}" -f /dev/null
}

@test "a family's own data is free, and a broken file stops only those who serve that family" {
  kinds 'data: {firmware: {any: [thing]}}' 'owned:'
  rigger watch "${MINE[@]}" -f /dev/null >seen
  is '["thing"]' row family mine .data.firmware.any
  kinds 'ownd: []' 'options: {size: {type: number, help: h}}'
  rigger watch --family-dir . --devices gpu -f /dev/null >seen
  refuses 1 'did you mean owned?' rigger render "${MINE[@]}" --size 1
}

@test "options reach the row with their types and defaults, in either spelling" {
  rigger watch "${WIDGETS[@]}" -f /dev/null >seen
  is '{"shiny":false,"size":3}' row family widget .options
  rigger watch --size 4 --set size=5 --shiny=true --colours red --set colours=green --set motto=a=b \
    --devices gpu "${WIDGETS[@]}" -f /dev/null >seen
  is '{"colours":["red","green"],"motto":"a=b","shiny":true,"size":5}' row family widget .options
  rigger watch --discovery-grace 1m --set upgrade-driver-timeout=7 --upgrade-validation-timeout 2m -f /dev/null >seen
  is '{"discovery-grace":60,"upgrade-driver-timeout":7,"upgrade-validation-timeout":120}' row family nvidia .options
}

@test "an unknown or ill-typed option is refused by every stage" {
  for verb in run watch validate render upgrade apply status admit plan; do
    refuses 2 'no family declares this option; did you mean upgrade-driver-timeout?' \
      rigger "$verb" --kubeconfig absent --set upgrade-drivr-timeout=5
  done
  refuses 2 '"soon" is not a number of seconds' rigger render --set upgrade-driver-timeout=soon
  refuses 2 '--size: "big" is not a number' rigger render "${WIDGETS[@]}" --set size=big
  refuses 2 'unknown flag --devises; did you mean --devices?' rigger render --devises gpu
  refuses 2 '--devices needs a value' rigger render --devices
  refuses 1 'give the flag once for each of red, green that you want' rigger render "${WIDGETS[@]}" --colours blue
}

@test "a stage that reads its flags early does not take a list for given twice" {
  rigger watch --devices gpu -f /dev/null >seen
  rigger upgrade --devices gpu <seen >planned
}

@test "--help shows the options of every installed family" {
  rigger run --help --family-dir "$DATA/widget" >help
  for flag in 'devices NAME' 'deviceplugin-namespace NAME' 'discovery-grace TIME .*(5m)' 'gpu-ready-taint KEY' \
    'upgrade-driver-timeout SECONDS .*(1800)' 'size VALUE *how large a widget is (3)'; do
    is 1 grep -c -e "--$flag" help
  done
}

@test "the keys of data.upgrade are watched whether or not the file lists them again" {
  local upgrade='data: {upgrade: {keys: {state: mine/state, requested: mine/requested}}}'
  gpu_node gpu-1 mine/state=drain-required mine/other=1 | sed 1d |
    jq '.metadata.annotations = {"mine/requested": "true", "mine/other": "1", "rigger/upgrade-cordon": "a"}' >node.json
  job train gpu-1 'del(.spec.containers[].resources)' >job.yaml
  kinds "$upgrade"
  rigger watch "${MINE[@]}" -f node.json -f job.yaml >seen
  is '[{"mine/state":"drain-required"},{"mine/requested":"true","rigger/upgrade-cordon":"a"}]' \
    row node gpu-1 '[.labels, .annotations]'
  is default/train keys pod
  kinds "$upgrade" 'nodes: {own: {labels: [mine/state, mine/other]}}' 'pods: {workloadsOf: {mine/state: [own-state]}}'
  rigger watch "${MINE[@]}" -f node.json -f job.yaml >seen
  is '{"mine/other":"1","mine/state":"drain-required"}' row node gpu-1 .labels
  is default/train keys pod
}

@test "the default families are the installed ones, whatever a --family-dir holds" {
  served() { rigger watch -f "$ROOT/examples/quick-start/sample-cluster.yaml" "$@" | jq -rs '[.[] | select(.table == "family").key] | sort | join(",")'; }
  mkdir -p other/family/data other/watcher/kinds
  echo 'families: karpenter' >other/family/data/defaults.yaml
  cp "$ROOT/watcher/kinds/karpenter.yaml" other/watcher/kinds/copy.yaml
  is fleet,intel,nvidia served
  is fleet,intel,nvidia served --family-dir other
  is fleet,intel served --families intel
  says '(nvidia,intel,amd)' rigger watch --help
}

@test "the name of a --family-dir is no pattern" {
  mkdir 'families[1]'
  (cd 'families[1]' && kinds 'options: {size: {type: number, help: h}}')
  rigger watch --family-dir 'families[1]' --families mine --size 3 -f /dev/null >seen
  is 3 row family mine .options.size
}
