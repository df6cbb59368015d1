#!/usr/bin/env bats
# As whom, and in which namespace, the commands act.
load ../lab/helpers
load connection

@test "with no KUBECONFIG the file at home is used, and its user may impersonate another" {
  gpu_node gpu-1 | apply
  mkdir .kube
  jq '.users[0].user += {as: "guest", "as-groups": ["system:masters"]}' "$LAB_DIR/rigger.kubeconfig" >.kube/config
  says '"key":"gpu-1"' env -u KUBECONFIG HOME="$PWD" rigger watch --once --families nvidia
  jq 'del(.users[0].user["as-groups"])' .kube/config >config
  run -1 rigger fleet --kubeconfig config
  [[ $output == *"no permission to list"* || $output == *'User "guest" cannot list'* ]]
}

@test "an exec plugin is told of the cluster if it asks" {
  # shellcheck disable=SC2016 # the plugin expands them
  printf '%s\n' '#!/bin/sh' 'echo "$KUBERNETES_EXEC_INFO" >info' \
    'jq -R "{apiVersion: \"client.authentication.k8s.io/v1\", kind: \"ExecCredential\", status: {token: .}}" "$1"' \
    >plugin
  chmod +x plugin
  configure ".users[0].user = {exec: {apiVersion: \"client.authentication.k8s.io/v1\", command: \"$PWD/plugin\",
      args: [\"$LAB_DIR/rigger.token\"], interactiveMode: \"Never\", provideClusterInfo: true}}
    | .clusters[0].cluster.extensions = [{name: \"client.authentication.k8s.io/exec\", extension: {audience: \"a\"}}]"
  rigger watch --once --families nvidia >seen
  is "[\"$LAB_SERVER\",\"a\"]" jq -c '.spec.cluster | [.server, .config.audience]' info
}

@test "a manifest with no namespace is planned for the context's, as kubectl would apply it" {
  { gpu_node gpu-1 && policy && driver gold; } | apply
  overlay mirror 'kind: DaemonSet' jq '.spec.template.spec.containers[0].image += "-fips"' |
    sed 's/"namespace":"gpu-operator",//' >next.yaml
  configure '.contexts[0].context.namespace = "default"'
  run -0 rigger plan -f next.yaml
  [[ $output == *"+ DaemonSet/nvidia-gpu-driver"* && $output != *-fips* ]]
  configure '.contexts[0].context.namespace = "gpu-operator"'
  says -fips rigger plan -f next.yaml
}

@test "a plan for a kind that the cluster does not serve says so" {
  kubectl delete crd/nvidiadrivers.nvidia.com
  driver gold >next.yaml
  run -1 rigger plan -f next.yaml
  [[ $output == *"next.yaml:2: the cluster does not serve NVIDIADriver; install its CRD first"* ]]
}

@test "a hook that is refused stops, and says that it may be run again" {
  run -1 rigger hook crds --families nvidia --kubeconfig "$LAB_DIR/nobody.kubeconfig"
  [[ $output == *forbidden*"it is safe to run this again" ]]
}
