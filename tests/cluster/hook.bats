# `rigger hook` as a process: what makes it refuse, and how it takes a failing API server and a signal.
load ../lab/helpers

uninstall() { rigger hook uninstall --families nvidia "$@"; }

gpu_cluster() {
  echo '---'
  jq --null-input "{apiVersion: \"nvidia.com/v1alpha1\", kind: \"GPUCluster\", metadata: {name: \"gpu-cluster\"},
    spec: {draDriver: {}}} | ${1:-.}"
}

# claim NAME DRIVER: a ResourceClaim that holds a device of that DRA driver, and a pod of the same name that uses it.
claim() {
  apply <<<"{apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: $1, namespace: default},
    spec: {devices: {requests: [{name: one, exactly: {deviceClassName: any}}]}}}"
  kubectl patch resourceclaim "$1" --namespace default --subresource status --type merge --patch "$(jq --null-input \
    ".status.allocation.devices.results = [{request: \"one\", driver: \"$2\", pool: \"gpu-1\", device: \"first\"}]")"
  job "$1" gpu-1 "del(.spec.containers[0].resources)
    | .spec.resourceClaims = [{name: \"one\", resourceClaimName: \"$1\"}]" | apply
}

@test "the uninstall hook names the GPU pods that run, on every page of the list, and changes nothing" {
  { gpu_node gpu-1 && gpu_cluster && driver gold && job train gpu-1; } | apply
  job slice gpu-1 '.spec.containers[0].resources.limits = {"nvidia.com/mig-1g.5gb": "1"}' | apply
  job early gpu-1 '.spec.initContainers = [.spec.containers[0] | .name = "first"]
    | del(.spec.containers[0].resources)' | apply
  claim claimant gpu.nvidia.com
  use_proxy
  lab page-size 1
  lab mark
  run -1 uninstall --delete-crds
  [[ $output == *'default/claimant on gpu-1, default/early on gpu-1, default/slice on gpu-1, default/train on gpu-1'* ]]
  [[ $output == *'rigger.uninstall.force=true'* ]]
  is 0 write_count
  uninstall --force
  absent gpucluster/gpu-cluster
}

@test "pods that hold no GPU, and the operands, do not stop an uninstall" {
  { gpu_node gpu-1 && policy && job finished gpu-1 '.metadata.annotations["lab/state"] = "succeeded"'; } | apply
  job web gpu-1 'del(.spec.containers[0].resources)' | apply
  job card gpu-1 '.spec.containers[0].resources.limits = {"nvidia.com/hostdev": "1"}' | apply
  job waiting gpu-1 'del(.spec.nodeName) | .spec.nodeSelector = {no: "node"}' | apply
  job validator gpu-1 ".metadata.ownerReferences = [$(field clusterpolicy/cluster-policy \
    '{apiVersion, kind, name: .metadata.name, uid: .metadata.uid}')]" | apply
  claim network nic.example.com
  eventually is Succeeded field pod/finished .status.phase --namespace default
  uninstall
  is released field clusterpolicy/cluster-policy '.metadata.annotations["rigger/paused"]'
}

@test "an uninstall that cannot list the pods is refused" {
  gpu_cluster | apply
  use_proxy
  lab fault 403 verb=list resource=pods
  run -1 uninstall
  is 0 write_count
}

@test "a GPUCluster that its user has paused is not left half deleted" {
  gpu_cluster '.metadata += {annotations: {"rigger/paused": "mine"}, finalizers: ["example.com/held"]}' | apply
  run -1 uninstall --timeout 1s
  [[ $output == *'is paused, so rigger would never lift its finalizer'* ]]
  is 0 write_count
}

@test "the hooks try again after a 429, a server's error and a broken connection" {
  use_proxy
  for fault in 500 503 reset lose-reply; do
    gpu_cluster | apply
    lab fault "$fault" verb=delete resource=gpuclusters times=2
    uninstall
    absent gpucluster/gpu-cluster
    lab clear
  done
  lab fault 429 verb=patch resource=customresourcedefinitions times=3
  began=$SECONDS
  rigger hook crds --families nvidia
  [ $((SECONDS - began)) -ge 3 ] # each 429 asks for a second
}

@test "a hook gives up on a server that keeps failing" {
  use_proxy
  lab fault 429 verb=patch resource=customresourcedefinitions times=0
  run -1 rigger hook crds --families nvidia
  [[ $output == *'it is safe to run this again'* ]]
  is 11 wc --lines < <(lab struck)
}

@test "as process 1 the hook ends on SIGTERM, and deletes no CRD" {
  need_user_namespace
  gpu_cluster '.metadata.finalizers = ["example.com/held"]' | apply
  start hook unshare --map-root-user --pid --fork --kill-child rigger hook uninstall --families nvidia --delete-crds
  eventually is true field gpucluster/gpu-cluster '.metadata.deletionTimestamp != null'
  kill -TERM "$(pgrep --parent "$(pid_of hook)")"
  eventually has_ended "$(pid_of hook)" # It would wait for five minutes.
  stop hook
  [ "$STOP_STATUS" -eq 143 ]
  is 0 request_count delete customresourcedefinitions
}
