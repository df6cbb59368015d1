#!/usr/bin/env bats
# Keeps the manual's examples true. A console block after the line `<!-- example -->` is run on the cluster below.
load ../lab/helpers
load commands

scene() {
  for n in 1 2 3 4; do gpu_node "a100-$n" pool=a100; done
  gpu_node l4-1 feature.node.kubernetes.io/system-os_release.VERSION_ID=24.04
  gpu_node l4-2 feature.node.kubernetes.io/system-os_release.VERSION_ID=24.04 |
    changed '.spec.taints = [{key: "team", value: "vision", effect: "NoSchedule"}]'
  policy '.spec.daemonsets.tolerations = [{operator: "Exists"}]'
  driver fallback '.spec.default = true'
  a100 580.65.06
  controlled_job train-0 a100-2
  job notebook a100-3
}

a100() {
  driver a100 ".spec += {version: \"$1\", nodeSelector: {pool: \"a100\"},
    upgradePolicy: {maxParallelUpgrades: 2, maxUnavailable: \"50%\"}}"
}

# shellcheck disable=SC2016 # a fence, not a command
examples() {
  find "$ROOT/README.md" "$ROOT/docs" -name "*.md" -print0 | sort -z |
    xargs -0 sed -n '/^<!-- example -->$/,/^```$/{/^<!--\|^```\|^$/!p}'
}

# Runs each command again, in place of the output that the manual shows.
replayed() {
  local command
  examples | sed -n 's/^\$ //p' | while read -r command; do
    echo "\$ $command"
    eval "$command" </dev/null 2>&1 | sed '/^$/d'
  done
}

# Names that come from a UID, or are random, differ from run to run, and so do the columns after them.
masked() { sed -E 's/(driver-ubuntu[0-9.]+)-[a-z0-9]+(-[a-z0-9]{5})?/\1-HASH/g; s/ +/ /g'; }

@test "the examples in the README and the manual are what the commands print" {
  scene | apply
  a100 590.44.01 >a100.yaml
  start_rigger
  eventually is 5 driver_pods '[.items[] | select(.status.containerStatuses[0].ready)] | length'
  eventually is ready field clusterpolicy/cluster-policy .status.state
  settle
  [ "$(examples | grep -c '^\$ rigger')" -ge 3 ]
  replayed >printed
  diff <(examples | masked) <(masked <printed) || { cat printed && false; }
}
