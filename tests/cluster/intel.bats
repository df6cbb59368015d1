# Intel's device plugins on a real API server. What each kind renders is in tests/stages/intel.bats.
# shellcheck disable=SC2016 # jq's variables
load ../lab/helpers
load ../admission/helpers

NS=(--namespace gpu-operator)

counts() { field "$1" '.status | "\(.numberReady)/\(.desiredNumberScheduled) \(.nodeNames)"'; }
events() { field events ".items[] | select(.reason == \"$1\") | \"\(.involvedObject.name): \(.message)\"" -A; }
pod_spec() { field "daemonset/$1" ".spec.template.spec | $2" "${NS[@]}"; }

@test "each of the eight kinds gets its final DaemonSet in one write, and a restart writes nothing" {
  {
    cpu_node cpu-1 pool=a
    for device in dlb dsa gpu qat; do plugin "$device" one; done
    plugin npu one '.spec.image = "intel/intel-npu-plugin:0.30.0"'
    plugin fpga one '.spec.initImage = "mirror/intel-fpga-initcontainer:0.36.1"'
    plugin iaa one '.spec.nodeSelector = {pool: "a"}'
    plugin sgx one '.spec.initImage = "intel/intel-sgx-initcontainer:0.36.0"'
  } | apply
  start_rigger
  for device in dlb dsa fpga gpu iaa npu qat sgx; do
    eventually is '1/1 ["cpu-1"]' counts "${device}deviceplugin/one"
  done
  settle
  is 8 write_count daemonsets
  is '[1]' field daemonsets '[.items[].metadata.generation] | unique' "${NS[@]}"
  is intel/intel-npu-plugin:0.36.0 pod_spec intel-npu-plugin-one '.containers[0].image'
  is intel/intel-npu-plugin:0.30.0 field npudeviceplugin/one .spec.image
  is "$(field daemonset/intel-gpu-plugin-one .metadata.uid "${NS[@]}")" \
    field gpudeviceplugin/one .status.controlledDaemonSet.uid
  stop_rigger
  lab mark
  start_rigger
  eventually says watch lab requests watch daemonsets
  settle
  is 0 write_count
}

@test "setting, changing and unsetting a field end as a fresh render would, and drift is undone" {
  plugin dsa one '.spec.initImage = "intel/intel-idxd-config-initcontainer:0.36.0"' | apply
  start_rigger
  eventually says scratch pod_spec intel-dsa-plugin-one .volumes
  kubectl patch dsadeviceplugin/one --type merge --patch '{"spec": {"provisioningConfig": "conf"}}'
  eventually is conf pod_spec intel-dsa-plugin-one '.volumes[-1].configMap.name'
  kubectl patch dsadeviceplugin/one --type merge --patch '{"spec": {"provisioningConfig": null, "initImage": null}}'
  eventually is '[null,4]' pod_spec intel-dsa-plugin-one '[.initContainers, (.volumes | length)]'
  kubectl set resources daemonset/intel-dsa-plugin-one --limits cpu=2 "${NS[@]}"
  eventually is 100m pod_spec intel-dsa-plugin-one '.containers[0].resources.limits.cpu'
  stop_rigger
  DEVICEPLUGIN_SECRET=pull start_rigger
  eventually is '[{"name":"pull"}]' pod_spec intel-dsa-plugin-one .imagePullSecrets
}

@test "a switch to rigger's GPU plugin and back ends with the pod that Intel's image had" {
  plugin gpu one | apply
  start_rigger
  eventually says intel/intel-gpu-plugin pod_spec intel-gpu-plugin-one .containers
  before=$(pod_spec intel-gpu-plugin-one .)
  plugin gpu one '.spec.image = "registry.example/rigger-gpu-plugin:0.2.0"' | apply
  eventually is '["registry.example/rigger-gpu-plugin:0.2.0",null,"4Mi"]' \
    pod_spec intel-gpu-plugin-one '.containers[0] | [.image, .env, .resources.requests.memory]'
  plugin gpu one | apply
  eventually is "$before" pod_spec intel-gpu-plugin-one .
}

@test "nodeNames follows the pods, sorted, and a deleted resource is left to the garbage collector" {
  { cpu_node b; cpu_node c; plugin gpu one; } | apply
  start_rigger
  eventually is '2/2 ["b","c"]' counts gpudeviceplugin/one
  cpu_node a | apply
  eventually is '3/3 ["a","b","c"]' counts gpudeviceplugin/one
  kubectl label nodes a b c kubernetes.io/arch=arm64 --overwrite
  eventually is '0/0 null' counts gpudeviceplugin/one
  settle
  lab mark
  kubectl delete gpudeviceplugin/one --cascade=foreground --wait=false
  eventually absent gpudeviceplugin/one
  eventually absent daemonset/intel-gpu-plugin-one "${NS[@]}"
  settle
  is 0 write_count daemonsets
}

# left_by_upstream DEVICE NAMESPACE NAME: a resource named one, with a ready DaemonSet that another manager made.
left_by_upstream() {
  plugin "$1" one | tee one.yaml | apply
  rigger watch --once -f one.yaml | rigger validate | rigger render >desired
  jq --arg uid "$(field "$1deviceplugin/one" .metadata.uid)" --arg namespace "$2" --arg name "$3" '
    select(.table == "desired") | .row.parts[0].objects[0]
    | .metadata |= {$name, $namespace, labels, ownerReferences: [.ownerReferences[0] + {$uid}]}' desired |
    kubectl create --field-manager intel_deviceplugin_operator --filename -
  eventually is 1 field "daemonset/$3" .status.numberReady --namespace "$2"
}

@test "upstream's DaemonSets are adopted under an old name or in another namespace, and their pods run on" {
  cpu_node cpu-1 | apply
  left_by_upstream gpu gpu-operator intel-gpu-plugin
  left_by_upstream qat default intel-qat-plugin-one
  pods=$(field pods '.items[].metadata.uid' -A)
  start_rigger
  eventually is intel-gpu-plugin field gpudeviceplugin/one .status.controlledDaemonSet.name
  eventually is default field qatdeviceplugin/one .status.controlledDaemonSet.namespace
  eventually is '1/1 ["cpu-1"]' counts qatdeviceplugin/one
  settle
  is '[1,1]' field daemonsets '[.items[].metadata.generation]' -A
  is "$pods" field pods '.items[].metadata.uid' -A
  kubectl patch gpudeviceplugin/one --type merge --patch '{"spec": {"logLevel": 4}}'
  eventually is 4 pod_spec intel-gpu-plugin '.containers[0].args[1]'
}

@test "two resources of a kind on one node both run, and both get an Event that names the node" {
  {
    cpu_node cpu-1 arc=yes
    cpu_node cpu-2 flex=yes
    plugin gpu arc '.spec.nodeSelector = {arc: "yes"}'
    plugin gpu flex '.spec.nodeSelector = {flex: "yes"}'
    plugin npu everywhere
  } | apply
  start_rigger
  eventually is '1/1 ["cpu-1"]' counts gpudeviceplugin/arc
  settle
  is '' events NodeOverlap
  kubectl label node cpu-2 arc=yes
  eventually says 'arc: spec.nodeSelector: GpuDevicePlugin/flex also selects node cpu-2,' events NodeOverlap
  eventually says 'flex: spec.nodeSelector: GpuDevicePlugin/arc also selects node cpu-2,' events NodeOverlap
  eventually is '2/2 ["cpu-1","cpu-2"]' counts gpudeviceplugin/arc
}

@test "--devices leaves other kinds alone, and an unknown one stops the start" {
  run -1 timeout 60 rigger run "${NO_PORTS[@]}" --devices tpu
  says '"tpu" is not supported' echo "$output"
  { plugin gpu one; plugin qat one; } | apply
  start_rigger --devices qat
  eventually is '0/0 null' counts qatdeviceplugin/one
  settle
  is daemonset.apps/intel-qat-plugin-one kubectl get daemonsets --output name "${NS[@]}"
  is 0 read_count gpudeviceplugins
  is 0 read_count acceleratorfunctions
}

@test "until there is a resource, the family watches no DaemonSet, pod or node" {
  start_rigger --families intel
  eventually says watch lab requests watch sgxdeviceplugins
  settle
  for resource in daemonsets pods nodes configmaps; do is 0 read_count "$resource"; done
  plugin sgx one | apply
  eventually is '0/0 null' counts sgxdeviceplugin/one
  says list lab requests list pods
}

@test "a pod that an overlay keeps off its node is not among nodeNames" {
  { cpu_node a; cpu_node b; job train b '.metadata.namespace = "gpu-operator"'; plugin gpu one; } | apply
  apply <<'END'
apiVersion: v1
kind: ConfigMap
metadata: {name: apart, namespace: gpu-operator, labels: {rigger/overlay: "true"}}
data:
  select: "kind: DaemonSet"
  jq: >-
    .spec.template.spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution =
      [{topologyKey: "kubernetes.io/hostname", labelSelector: {matchLabels: {app: "train"}}}]
END
  start_rigger --families intel
  eventually is '[null,"a","b"]' field pods '[.items[].spec.nodeName] | sort' "${NS[@]}"
  eventually is '1/2 ["a"]' counts gpudeviceplugin/one
  settle
  is '1/2 ["a"]' counts gpudeviceplugin/one
}
