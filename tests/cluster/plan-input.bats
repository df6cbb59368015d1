#!/usr/bin/env bats
# What `rigger plan` would give a real API server is what the tool that owns an object then gives it. A snapshot of
# that cluster gives the same plans as the cluster does.
# shellcheck disable=SC2154 # run sets stderr
load ../lab/helpers
load ../packaging/helpers
load commands

FULL='.spec += {env: [{name: "A", value: "b"}], labels: {a: "b", c: "d"}, rdma: {enabled: true}, version: "1"}'
LESS='.spec += {labels: {a: "b"}, version: "1"}'
BY_HAND='{"spec": {"rdma": {"useHostMofed": true}, "priorityClassName": "mine"}}'

specs() { field nvidiadrivers '.items | map({key: .metadata.name, value: .spec}) | from_entries' | jq --sort-keys .; }

# foreseen [FLAG...]: the drivers' specs, as the watcher gives them with the files laid over the cluster.
foreseen() {
  rigger watch --cluster "$@" | jq --slurp --sort-keys 'map(.row | select(.kind? == "NVIDIADriver" and .spec))
    | map({key: .metadata.name, value: .spec}) | from_entries'
}

# deploy NAME JQ: writes the driver of that name with the tool of that name.
deploy() {
  mkdir -p "$1/templates"
  printf 'apiVersion: v2\nname: test\nversion: 1.0.0\n' >"$1/Chart.yaml"
  driver "$1" "$2" >"$1/templates/driver.yaml"
  case $1 in
    helm-server) helm_admin upgrade --install "$1" "./$1" --server-side=true ;;
    helm-client) helm_admin upgrade --install "$1" "./$1" --server-side=false ;;
    kubectl-client) kubectl apply -f "$1/templates" ;;
    kubectl-server) kubectl apply -f "$1/templates" --server-side ;;
    argo-client) kubectl apply -f "$1/templates" --field-manager argocd-controller ;;
    argo-server) kubectl apply -f "$1/templates" --field-manager argocd-controller --server-side ;;
    *) kubectl apply -f "$1/templates" --field-manager "$1" --server-side ;;
  esac
}

@test "a field that the files drop stays or goes as it then does under each tool" {
  local tool tools=(helm-server helm-client kubectl-client kubectl-server argo-client argo-server other-applier)
  need helm
  for tool in "${tools[@]}"; do
    deploy "$tool" "$FULL"
    kubectl patch nvidiadriver "$tool" --type merge --patch "$BY_HAND"
    driver "$tool" "$LESS" >>next.yaml
  done
  foreseen -f next.yaml >foreseen.json
  for tool in "${tools[@]}"; do deploy "$tool" "$LESS"; done
  specs | diff foreseen.json -
  is '[[null,{"a":"b"},"mine"]]' jq -c 'map([.env, .labels, .priorityClassName]) | unique' foreseen.json

  # Helm's client compares two manifests: it leaves a field that was edited by hand, and removes one that it once set.
  kubectl patch nvidiadriver helm-client --type merge --patch '{"spec": {"version": "2", "labels": {"a": "z"}}}'
  helm_admin get manifest helm-client >previous.yaml
  foreseen --previous previous.yaml -f <(driver helm-client '.spec.version = "1"') >foreseen.json
  deploy helm-client '.spec.version = "1"'
  specs | diff foreseen.json -
  is '["2",null]' jq -c '.["helm-client"] | [.version, .labels]' foreseen.json

  # Flux takes over what kubectl wrote, unless it is told to merge or to leave the object alone.
  flux() {
    local policy=".metadata.annotations[\"kustomize.toolkit.fluxcd.io/ssa\"] = \"$1\""
    foreseen -f <(driver kustomize-controller "$LESS | $policy") |
      jq -c '.["kustomize-controller"] | [.env != null, .priorityClassName]'
  }
  deploy kustomize-controller "$FULL"
  kubectl patch nvidiadriver kustomize-controller --type merge --patch "$BY_HAND"
  is '[false,null]' flux Override
  is '[false,"mine"]' flux Merge
  is '[true,"mine"]' flux IfNotPresent
}

essence() { rigger plan -o json "$@" | jq -c '[.restarts[] | [.node, .reason, .evicts]], .unknown'; }

# Installs the chart as the quick start does, but under another name, and runs the operator's pod until it is at rest.
install_release() {
  use_chart
  helm_admin install gpu "$CHART" --values "$ROOT/examples/quick-start/values.yaml" "$@"
  start_pod
  eventually is 2 driver_pods '.items | length'
  comes_to_rest
  unset OPERATOR_NAMESPACE VALIDATOR_IMAGE DRIVER_MANAGER_IMAGE
}

@test "values are planned against the release, and a snapshot with no secret gives the same plans" {
  { gpu_node a100-1 rack=1 nvidia.com/gfd.timestamp=1 && gpu_node a100-2 rack=2 && cpu_node cpu-1; } | apply
  controlled_job train-0 a100-2 | apply
  kubectl create secret generic token --namespace gpu-operator --from-literal token=swordfish
  echo 'driver: {env: [{name: HTTPS_PROXY, value: "http://me:hunter2@proxy.example"}]}' >proxy.yaml
  install_release --values proxy.yaml
  local values=(--values "$ROOT/examples/quick-start/values.yaml")

  rigger snapshot >fleet.yaml
  run -1 grep -E "hunter2|swordfish|$(echo -n swordfish | base64)|cpu-1|sh.helm.release" fleet.yaml
  kubectl label node a100-1 nvidia.com/gfd.timestamp=2 --overwrite
  rigger snapshot | cmp - fleet.yaml

  run -0 rigger plan "${values[@]}" --values proxy.yaml --fail-on driver-restart,eviction --exit-code
  run -0 rigger plan --from fleet.yaml "${values[@]}" --values proxy.yaml --fail-on driver-restart,eviction --exit-code
  local dropped=$'[["a100-1","template",[]],["a100-2","template",["default/train-0"]]]\n[]'
  is "$dropped" essence "${values[@]}"
  is "$dropped" essence --from fleet.yaml "${values[@]}"
  is "$dropped" essence --from-values "$ROOT/examples/quick-start/values.yaml" --from-values proxy.yaml "${values[@]}"
  driver rack '.spec.nodeSelector = {rack: "2"}' >rack.yaml
  is $'[["a100-2","owner",["default/train-0"]]]\n[]' essence --from fleet.yaml -f rack.yaml
  run -1 rigger plan "${values[@]}" --helm-arg=--set=driver.nvidiaDriverCRD.deployDefaultCR=false \
    --fail-on driver-restart
  [[ $output == *"NVIDIADriver/default is deleted"*"default/train-0"* ]]

  head -n -9 fleet.yaml >short.yaml
  run -1 rigger plan --from short.yaml -f rack.yaml
  [[ $output == *"cut short"* ]]
}

@test "a snapshot keeps the restarts that are due, and a gate fails where it may not look" {
  { gpu_node gpu-1 && policy && driver gold '.spec.upgradePolicy.autoUpgrade = false'; } | apply
  start_rigger
  comes_to_rest
  driver gold '.spec.upgradePolicy.autoUpgrade = false | .spec.version = "590.1"' | apply
  eventually says 590.1 field daemonsets '.items[].spec.template.spec.containers[0].image' --namespace gpu-operator
  settle
  rigger snapshot >fleet.yaml
  driver gold '.spec.version = "590.1"' >next.yaml
  is $'[["gpu-1","outdated",[]]]\n[]' essence --from fleet.yaml -f next.yaml

  driver gold '.spec.upgradePolicy.autoUpgrade = false' | apply
  comes_to_rest
  driver gold >next.yaml
  run -0 rigger plan -f next.yaml --fail-on driver-restart
  reader pods,daemonsets,controllerrevisions,configmaps
  run -3 rigger plan -f next.yaml --fail-on driver-restart
  [[ $output == *"the gate cannot know: "*"no permission to list deployments.apps"* ]]
  run -1 --separate-stderr rigger snapshot
  [ -z "$output" ]
  kubectl patch clusterrole reader --type json --patch "[{\"op\": \"replace\", \"path\": \"/rules\", \"value\":
    $(field clusterrole/reader '.rules | map(.resources -= ["pods"])')}]"
  kubectl create role pods --namespace gpu-operator --verb list --resource pods
  kubectl create rolebinding pods --namespace gpu-operator --role pods --serviceaccount gpu-operator:reader
  eventually exits 1 kubectl auth can-i list pods --all-namespaces --as system:serviceaccount:gpu-operator:reader
  eventually kubectl auth can-i list pods --namespace gpu-operator --as system:serviceaccount:gpu-operator:reader
  run -3 rigger plan -f <(driver gold '.spec.version = "590.1"') --fail-on eviction
  [[ $output == *"the gate cannot know: which pods would be evicted: no permission"* ]]
  KUBECONFIG=$LAB_DIR/nobody.kubeconfig run -3 rigger plan -f next.yaml --fail-on driver-restart
}
