#!/usr/bin/env bats
# What holds for all rendered objects: they are stable, have distinct names, and contain nothing that was not asked for.
# shellcheck disable=SC2016 # jq's variables
load ../lab/helpers
load driver

fleet() {
  system_node b ubuntu 24.04 pool=gold
  system_node a ubuntu 22.04 pool=gold
  system_node c rhel 9.6 pool=other
  full_policy '.spec.driver.useNvidiaDriverCRD = true | .spec.daemonsets.labels = {z: "1", a: "2"}'
  pool_driver gold '.spec.labels = {z: "1", a: "2"}'
  pool_driver other
}

all_objects() { jq -Sc 'select(.table == "desired").row.parts[].objects[]?' rows | sort; }

@test "the order of documents and of keys changes nothing that is rendered" {
  fleet | render
  forwards=$(all_objects)
  [[ $forwards == *nvidia-gpu-driver-rhel9* ]]
  fleet | tac | changed 'walk(if type == "object" then to_entries | reverse | from_entries else . end)' | render
  is "$forwards" all_objects
}

@test "a node of a new system adds a pool and changes no other object" {
  fleet | render
  all_objects >before
  { system_node 0-first sles 15.6 pool=gold && fleet; } | render
  all_objects >after
  is '' comm -23 before after
  says 580.65.06-sles15.6 comm -13 before after
}

@test "empty blocks send no empty map or list" {
  local empty='{labels: {}, annotations: {}, tolerations: []}' section='{env: [], args: [], resources: {limits: {}}}'
  {
    gpu_node a
    full_policy ".spec.driver.useNvidiaDriverCRD = true | .spec.daemonsets = $empty | .spec.devicePlugin += $section"
    driver gold ".spec += $empty + $section + {nodeSelector: {}, podSecurityContext: {}, imagePullSecrets: []}"
  } | render
  all_objects >made
  says nvidia-gpu-driver- cat made
  is '[]' jq -sc '[paths(. == {} or . == [])[-1]] | unique - ["emptyDir"]' made
}

@test "each ConfigMap and Secret that is mounted is the one that the resource names, or one of rigger's own" {
  local names=(repo cert module topology plugin mig clients metrics)
  {
    gpu_node a
    secret licence
    for name in "${names[@]}"; do config_map "$name" key; done
    full_policy '.spec *= {
      driver: {repoConfig: {configMapName: "repo"}, certConfig: {name: "cert"}, kernelModuleConfig: {name: "module"},
               virtualTopology: {config: "topology"}, licensingConfig: {secretName: "licence"}},
      devicePlugin: {config: {name: "plugin"}}, dcgmExporter: {config: {name: "metrics"}},
      migManager: {config: {name: "mig"}, gpuClientsConfig: {name: "clients"}}}'
  } | render
  all_objects >made
  is 'cert clients licence metrics mig module plugin repo topology' jq -sr '
    [.[].spec.template.spec.volumes[]? | .configMap.name // .secret.secretName | values]
    - map(select(.kind == "ConfigMap").metadata.name) | unique | join(" ")' made
}

@test "systems whose names are cut alike get distinct DaemonSets, and one that is deployed keeps its name" {
  local system=a-rolling-release-with-a-very-long-name
  { system_node a $system 20260101 && policy && driver gold; } >fleet
  render <fleet
  first=$(daemon_sets gold '.[0].metadata.name')
  deployed gold >live
  system_node b $system 20260202 >>fleet
  render <fleet
  is '[2,true]' daemon_sets gold 'map(.metadata.name) | [(unique | length), all(length <= 63)]'
  cat fleet live | render
  is '[2,true]' daemon_sets gold 'map(.metadata.name) | [(unique | length), all(length <= 63)]'
  says ":580.65.06-${system}20260101" daemon_sets gold ".[] | select(.metadata.name == \"$first\")"
}
