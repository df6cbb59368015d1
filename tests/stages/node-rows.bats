#!/usr/bin/env bats
# What a kinds file and a resource can ask to see of each node.
load ../lab/helpers
load watch

setup() {
  lab_setup
  mkdir -p family/watcher/kinds
  cat >family/watcher/kinds/racks.yaml <<'YAML'
resources:
  - {apiVersion: v1, kind: ConfigMap, resource: configmaps, namespaced: true, nodeLabels: !jq .data.key // empty}
nodes: {info: [osImage]}
YAML
}

watch_racks() { rigger watch --family-dir family --families racks -f - >seen; }

@test "a label that a resource asks for is in each node's row, and splits no class" {
  { gpu_node a rack=1 rack-row=x; gpu_node b rack=2; gpu_node c; } >nodes.yaml
  watch_racks <nodes.yaml
  is '[null,null,null]' tables '[.node.a, .node.b, .node.c | .labels]'
  { cat nodes.yaml; echo '---
{apiVersion: v1, kind: ConfigMap, metadata: {name: x, namespace: default}, data: {key: rack}}'; } | watch_racks
  is '[{"rack":"1"},{"rack":"2"},null]' tables '[.node.a, .node.b, .node.c | .labels]'
  is 1 tables '.class | length'
}

@test "a node's row has its boot ID and devices, and its class the fields of nodeInfo that a family names" {
  watch_racks <<'YAML'
apiVersion: v1
kind: Node
metadata: {name: a}
status:
  nodeInfo: {bootID: b-1, osImage: Ubuntu 24.04, kernelVersion: 6.8.0}
  capacity: {cpu: "4", example.com/gpu: "8"}
  allocatable: {cpu: "4", example.com/gpu: "8"}
YAML
  is '["b-1",{"example.com/gpu":{"allocatable":8,"capacity":8}}]' row node a '[.bootID, .devices]'
  is '{"osImage":"Ubuntu 24.04"}' class_of a .info
}
