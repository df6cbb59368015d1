# What the tests of plan, why and fleet share.
# shellcheck shell=bash

# controlled_job NAME NODE: a job that may be evicted.
controlled_job() {
  job "$1" "$2" '.metadata.ownerReferences =
    [{apiVersion: "example.com/v1", kind: "Run", name: "r", uid: "r", controller: true}]'
}

driver_pods() { field pods "$1" --namespace gpu-operator --selector app.kubernetes.io/component=nvidia-driver; }

# Every driver pod is ready and of the newest template, and no node is in an upgrade.
is_at_rest() {
  # shellcheck disable=SC2016 # jq's variables
  is true field daemonsets '.items | all(.status as $status | $status.observedGeneration == .metadata.generation
    and $status.desiredNumberScheduled == $status.numberReady
    and $status.desiredNumberScheduled == ($status.updatedNumberScheduled // 0))' --namespace gpu-operator &&
    is true field nodes '.items | all(.metadata.labels["nvidia.com/gpu-driver-upgrade-state"]
      | IN(null, "upgrade-done"))' &&
    is true field nvidiadrivers '.items | all(.status.state == "ready")'
}

# Once rigger has started on what was applied.
comes_to_rest() {
  eventually is_at_rest
  settle
  eventually is_at_rest
}

# reader RESOURCES: the commands run as a user who may read the nodes, the resources and these.
reader() {
  kubectl create serviceaccount reader --namespace gpu-operator
  kubectl create clusterrole reader --verb=get,list,watch \
    --resource="nodes,nvidiadrivers,clusterpolicies,gpuclusters,namespaces,$1"
  kubectl create clusterrolebinding reader --clusterrole=reader --serviceaccount=gpu-operator:reader
  use_service_account reader
}
