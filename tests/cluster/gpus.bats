#!/usr/bin/env bats
# shellcheck disable=SC2016 # jq's variables
# `rigger fleet` counts GPUs and `rigger why pod` explains a waiting pod, on a cluster.
load ../lab/helpers
load ../stages/gpus
load commands

# create: applies the manifests on stdin, and then the claims' allocations, which only the subresource takes.
create() {
  cat >created.yaml
  apply <created.yaml
  grep '"allocation"' created.yaml | while read -r claim; do
    kubectl apply --server-side --subresource=status -f - <<<"$claim"
  done
}

# documented WORDS: what the guide shows as the output of `rigger WORDS`.
documented() {
  awk -v command="$ rigger $1" '/^```/ { on = 0 } on; $0 == command { on = found = 1 } END { if (!found) print "no example" }' \
    "$ROOT/docs/guides/gpus.md"
}

namespaces() { for name in "$@"; do kubectl create namespace "$name"; done; }
ask() { rigger why "pod/default/$1" -o json >why.json && topics why.json; }
told() { jq -r '.findings[] | .cause, .fix, .command' why.json; }

@test "GPUs of every kind are counted alike from the cluster, a snapshot and a recording, and the operator holds no pod" {
  namespaces research serving
  { mixed_fleet && policy && driver gold; } | create
  start_stages
  comes_to_rest
  lab mark
  is "$MIXED_MODELS" models
  run -0 rigger fleet
  [[ $output == *"$(documented fleet)"* ]]
  says 'a 580.65.06 (7)' rigger fleet --cells driver
  is 0 write_count

  rigger snapshot --families nvidia,intel >fleet.yaml
  rigger watch --once --inventory --families nvidia,intel >whole
  rigger tap --once --bus "$BUS" >tapped
  run -1 grep -E '"key":"(research|serving)/' tapped
  is "$MIXED_MODELS" models --from fleet.yaml
  says 'a snapshot has neither' rigger fleet --from fleet.yaml
  is "$MIXED_MODELS" models --from whole
  run -0 models --from tapped
  [[ $output == *"A100-SXM4-40GB 4 4: "*"A30 4 4: "*"H100 16 15: nvidia.com/gpu gpu 16 null null"*"L4 2 2: "* ]]

  start fleet rigger fleet --watch
  eventually says 'in use: 11 GPUs' log_of fleet
  kubectl annotate pod --namespace research train lab/state=succeeded
  kubectl patch node l4-1 --subresource=status --patch '{"status": {"conditions": [{"type": "GpuMemWatch", "status": "True"}]}}'
  eventually says '32 GPUs, 29 healthy; in use: 3 GPUs' log_of fleet
}

@test "a pod that waits for GPUs is told why, and the fix lets it fit" {
  waiting() { asking "default/$1" "" "$GPU=$2" ".spec.nodeSelector.case = \"$1\""; }
  {
    h100 full 8 case=full && asking default/big full "$GPU=8" && waiting full 1
    for n in 1 2; do h100 "half-$n" 8 case=half && asking "default/half-$n" "half-$n" "$GPU=$((n + 4))"; done
    waiting half 4
    h100 tainted 8 case=tainted | changed '.spec.taints = [{key: "team", value: "ml", effect: "NoSchedule"}]'
    h100 cordoned 8 case=cordoned && h100 broken 7 case=broken
    h100 down 8 case=down | changed '.status.conditions[0].status = "Unknown"'
    waiting tainted 1 && waiting cordoned 1 && waiting broken 8 && waiting down 1 && waiting nowhere 1 && waiting huge 16
    asking default/typo "" nvidia.com/gpus=1
    asking default/done full "" '.metadata.annotations["lab/state"] = "succeeded"'
    asking default/pulling half-1 "" '.spec.containers[0].image = "broken"'
  } | create
  kubectl cordon cordoned
  fixes() { eval "$(jq -r '.findings[0].command' why.json)"; }

  says 'wait none-free' ask full
  says 'none is free on the 1 node that it can use; namespaces that hold them: default (8)' told
  says "$(documented 'why pod/default/half')" rigger why pod/default/half
  says 'problem broken' ask broken
  says 'problem broken' ask down
  is 'problem unselected' ask nowhere
  is 'problem too-large' ask huge
  is 'problem no-resource' ask typo
  says 'ask for nvidia.com/gpu instead' told
  says 'problem tainted' ask tainted
  fixes
  is 'wait other' ask tainted
  says 'problem cordoned' ask cordoned
  says 'kubectl has cordoned node cordoned' told
  fixes
  is 'wait other' ask cordoned

  eventually is 'note finished' ask "done"
  eventually says 'the container train waits: ImagePullBackOff' rigger why pod/default/pulling
  eventually says $'node/full, for Pod/default/big\n  workload   Running, on node full' rigger why pod/default/big
  is $'pod/default/huge\n:4' "$ROOT/deploy/shell/kubectl_complete-rigger" why pod/default/hu
  is $'case\n:4' "$ROOT/deploy/shell/kubectl_complete-rigger" fleet --group-by cas
  run -1 rigger why pod/default/bog
  [[ $output == *"not found; did you mean pod/default/big?" ]]
}

@test "a pod that waits for the cordon of an upgrade or a repair is told so, and the map shows it" {
  { h100 a && policy && driver gold && asking default/next "" "$GPU=1"; } | create
  start_rigger
  comes_to_rest
  lab pods pending a
  kubectl patch nvidiadriver gold --type=merge --patch '{"spec": {"version": "590.1"}}'
  eventually is true field node/a .spec.unschedulable
  is 'wait cordoned' ask next
  says 'a driver upgrade has cordoned node a' told
  says 'U being upgraded (1)' rigger fleet --map

  lab pods ready a
  eventually is null field node/a .spec.unschedulable
  maintenance site '{repair: {signals: [{condition: "SiteGpuFault", "for": "1s", action: "Hold"}]}}' | apply
  kubectl patch node a --subresource=status --patch '{"status": {"conditions": [{"type": "SiteGpuFault",
    "status": "True", "lastTransitionTime": "2026-01-01T00:00:00Z"}]}}'
  eventually is true field node/a .spec.unschedulable
  is 'wait cordoned' ask next
  says 'a repair has cordoned node a' told
  says 'R being repaired (1)' rigger fleet --map
}

@test "a pod that waits for a DRA claim is told why, and so is a node that lacks a device" {
  {
    gpu_node a && slice a 2 && gpu_node b && slice b 2 && device_class gpu.nvidia.com gpu && device_class mig.nvidia.com mig
    claim default/on-a gpu.nvidia.com 1 'held("a"; ["gpu-0"])' && claim default/on-b gpu.nvidia.com 1 'held("b"; ["gpu-1"])'
    claim default/two gpu.nvidia.com 2 && claim default/typo gpu.nvidia.org 1 && claim default/mig mig.nvidia.com 1
    for name in two typo mig absent on-a; do claiming "default/$name" "$name"; done
    asking default/unmade "" "" '.spec.resourceClaims = [{name: "gpu", resourceClaimTemplateName: "one-gpu"}]'
  } | create
  kubectl cordon a
  is 'problem cordoned' ask on-a
  kubectl uncordon a
  is 'wait scattered' ask two
  says 'where these claims hold them: default/on-a (1)' told
  is 'problem claim' ask typo
  says 'claim gpu.nvidia.com instead' told
  is 'problem no-resource' ask mig
  is 'problem claim' ask absent
  is 'problem claim' ask unmade
  says 'ResourceClaimTemplate one-gpu' told

  kubectl label node b "$GPU.count=3"
  says 'Problem: 1 of its 3 GPUs is tainted or missing in its ResourceSlices' rigger why node/b
}

@test "a user who may not list all pods is told so, and is never told that GPUs are free" {
  namespaces other
  { h100 a && asking other/big a "$GPU=8" && asking default/mine "" "$GPU=1"; } | create
  for namespace in gpu-operator default; do
    kubectl create role pods --namespace "$namespace" --verb=list --resource=pods
    kubectl create rolebinding pods --namespace "$namespace" --role=pods --serviceaccount=gpu-operator:reader
  done
  reader configmaps,daemonsets,controllerrevisions
  eventually is 'H100 8 8: nvidia.com/gpu gpu 8 null null' models
  says 'which GPUs are in use: no permission to list pods in all namespaces' rigger fleet
  is 'wait other' ask mine
  says 'node a could take it, if its devices are free there' told
  run -1 rigger why pod/other/big
  [[ $output == *"cannot look for the pod other/big: no permission"* ]]
}
