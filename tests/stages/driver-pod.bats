# The driver's DaemonSet: from files, through watch, validate and render.
# shellcheck disable=SC2016 # jq's variables
load ../lab/helpers
load driver

MODULE='{enabled: true, repository: "registry.example", image: "module", version: "2.0"}'
UPSTREAMS='del(.metadata.annotations["rigger/system"])'

@test "names, digest and order are upstream's" {
  {
    system_node gpu-1 ubuntu 20.04 pool=gold
    policy
    pool_driver gold '.metadata.uid = "bfac7359-6033-45ce-88d6-53db0078526e"'
  } | render
  is nvidia-gpu-driver-ubuntu20.04-67cc6dbb79 daemon_sets gold '.[0].metadata.name'
  is nvidia-gpu-driver-gold-ubuntu20.04 pod gold .serviceAccountName
  is registry.example/driver:580.65.06-ubuntu20.04 pod gold '.containers[0].image'
  hashed=DriverImage:'(string)registry.example/driver:580.65.06-ubuntu20.04'
  hashed+="DriverManagerImage:(string)${DRIVER_MANAGER_IMAGE}DriverType:(string)gpuKernelModuleType:(string)auto"
  sum=2166136261
  for byte in $(printf %s "$hashed" | od -An -v -tu1); do sum=$(((sum ^ byte) * 16777619 % 2 ** 32)); done
  is "$sum" digest gold
  is 'run-nvidia var-log dev-log host-os-release run-nvidia-fabricmanager' pod gold '[.volumes[:5][].name] | join(" ")'
  is ENABLE_GPU_POD_EVICTION pod gold '.initContainers[0].env[2].name'
}

@test "what upstream cannot render is rendered" {
  {
    gpu_node text pool=text
    gpu_node files pool=files
    gpu_node x86 pool=kernels "$NFD/kernel-version.full=5.14.0-1.el9.x86_64"
    gpu_node arm pool=kernels "$NFD/kernel-version.full=5.14.0-1.el9.aarch64"
    system_node suse sles 15.6 pool=suse
    system_node odd My_OS 1_0 pool=odd
    policy
    config_map site.files one
    pool_driver text ".spec += {args: [\"1\", \"a: b\"], imagePullSecrets: [\"a\"], startupProbe: {periodSeconds: 3},
      gdrcopy: ($MODULE + {imagePullSecrets: [\"b\"]})}"
    pool_driver files '.spec["repoConfig", "certConfig"].name = "site.files"'
    pool_driver kernels '.spec.usePrecompiled = true'
    pool_driver suse '.spec.usePrecompiled = true'
    pool_driver odd
  } | render
  is '[["init","1","a: b"],["a","b"]]' pod text '[.containers[0].args, [.imagePullSecrets[].name]]'
  is '[3,120,60]' pod text '.containers[0].startupProbe | [.periodSeconds, .failureThreshold, .timeoutSeconds]'
  is '[true]' pod files '[.volumes[] | select(.configMap.name == "site.files").name | test("^[a-z0-9-]+$")]'
  says '/etc/apt/sources.list.d/one /usr/local/share/ca-certificates/one' mounts files
  is 2 daemon_sets kernels 'map(.metadata.name) | unique | length'
  says /run/host/lib/modules mounts suse
  is true desired odd 'all(.parts[].objects[].metadata.name; test("^[a-z0-9][a-z0-9.-]*$"))'
}

@test "a pool that cannot be rendered holds only itself, and nothing is pruned" {
  {
    gpu_node known pool=gold
    system_node unknown flatcar 4081 pool=gold
    gpu_node nameless pool=gold "$NFD/system-os_release.ID-"
    gpu_node gpu-2 pool=loud
    policy
    config_map mirror one
    pool_driver gold '.spec.repoConfig.name = "mirror"'
    pool_driver loud '.spec.image = "Driver"'
  } | render
  is '["distribution flatcar not supported"]' desired gold '[.parts[].fault.cause | values]'
  is '[1,false]' desired gold '[([.parts[].objects[]? | select(.kind == "DaemonSet")] | length), .prune]'
  says 'system-os_release.ID is missing on node nameless' verdict gold '.warnings[0].cause'
  says 'invalid reference "registry.example/Driver:580.65.06-ubuntu22.04"' desired loud '.parts[0].fault.cause'
}

@test "each ignored field is a warning" {
  {
    policy
    driver gold ".spec += {livenessProbe: {periodSeconds: 1}, readinessProbe: {periodSeconds: 1},
      useOpenKernelModules: true, nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: []},
      gds: {args: [\"a\"], imagePullPolicy: \"Always\"}, gdrcopy: {args: [\"a\"]}}"
  } | render
  is 'gdrcopy.args gds.args gds.imagePullPolicy livenessProbe nodeAffinity readinessProbe useOpenKernelModules' \
    desired gold '[.warnings[].field | ltrimstr("spec.")] | sort | join(" ")'
}

# same_after_new_default NAME: with ./fleet, another default manager image changes nothing until the version does.
same_after_new_default() {
  render <fleet
  deployed "$1" >live
  before=$(digest "$1")
  export DRIVER_MANAGER_IMAGE=registry.example/driver-manager:v2
  cat fleet live | render
  is registry.example/driver-manager:v1 pod "$1" '.initContainers[0].image'
  is "$before" digest "$1"
  { sed s/580.65.06/590.1/ fleet && cat live; } | render
  is "$DRIVER_MANAGER_IMAGE" pod "$1" '.initContainers[0].image'
}

@test "a new default manager image waits for the next change of an NVIDIADriver" {
  { gpu_node gpu-1 && policy && driver gold; } >fleet
  same_after_new_default gold
}

@test "a new default manager image waits for the next change of the policy's driver" {
  { gpu_node gpu-1 && full_policy; } >fleet
  same_after_new_default policy
}

@test "spelling out the host's root keeps the digest" {
  { gpu_node gpu-1 && driver gold; } >fleet
  { cat fleet && policy; } | render
  deployed gold >live
  before=$(digest gold)
  { cat fleet live && policy '.spec.hostPaths.rootFS = "/"'; } | render
  is "$before" digest gold
}

@test "a DaemonSet that is taken over keeps upstream's flaws, and says so, until its image changes" {
  { gpu_node gpu-1 && policy && driver gold '.spec.startupProbe = {periodSeconds: 3}'; } >fleet
  render <fleet
  deployed gold "$UPSTREAMS" >live
  cat fleet live | render
  is 3 pod gold '.containers[0].startupProbe.failureThreshold'
  is spec.startupProbe desired gold '.warnings[0].field'
  deployed gold >live
  cat fleet live | render
  is 3 pod gold '.containers[0].startupProbe.failureThreshold'
  { sed s/580.65.06/590.1/ fleet && cat live; } | render
  is 120 pod gold '.containers[0].startupProbe.failureThreshold'
}

@test "the policy's driver keeps its system, however many nodes have another" {
  { gpu_node old && full_policy; } >fleet
  render <fleet
  deployed policy "$UPSTREAMS" >live
  { cat fleet live && system_node a rhel 9.4 && system_node b rhel 9.4; } | render
  is registry.example/driver:580.65.06-ubuntu22.04 pod policy '.containers[0].image'
}

@test "a fault of the policy's driver holds only the driver" {
  { gpu_node gpu-1 && full_policy '.spec.driver.secretEnv = "absent"'; } | render
  is '["state-driver"]' desired policy '[.parts[] | select(.fault).name]'
  is true desired policy 'any(.parts[].objects[]?; .metadata.name == "nvidia-device-plugin-daemonset")'
}

@test "the policy's driver takes any probe, a variable named like a built-in one, and a Secret when precompiled" {
  {
    gpu_node x86 "$NFD/kernel-version.full=5.14.0-1.el9.x86_64"
    gpu_node arm "$NFD/kernel-version.full=5.14.0-1.el9.aarch64"
    secret token
    full_policy '.spec.driver += {usePrecompiled: true, secretEnv: "token", livenessProbe: {periodSeconds: 5},
      env: [{name: "NODE_IP", value: "mine"}]}'
  } | render
  is '[{"name":"NODE_IP","value":"mine"}]' pod policy '[.containers[0].env[] | select(.name == "NODE_IP")]'
  is token pod policy '.containers[0].envFrom[0].secretRef.name'
  is '["spec.driver.livenessProbe"]' desired policy '[.warnings[].field]'
  is 2 daemon_sets policy 'map(.metadata.name) | unique | length'
}

@test "a replaced DaemonSet stays while a node is in its pool, and one of upstream's leaves its pods to the planner" {
  local precompiled='.spec.usePrecompiled = true'
  { gpu_node gpu-1 && system_node gone rhel 9.4 && policy && driver gold; } | render
  deployed gold >live
  deployed gold '.spec.template.spec.nodeSelector = (.metadata.annotations["rigger/upstream-selector"] | fromjson)' >old
  { owned_node gpu-1 gold rigger/driver=gold rigger/driver-pool=gpu_ubuntu22.04 && policy; } >fleet
  { cat fleet live && driver gold "$precompiled"; } | render
  is '[[true,"Background"]]' desired gold '.remove | to_entries | map([(.key | contains("rhel9")), .value])'
  is false desired gold .prune
  { cat fleet old && driver gold "$precompiled"; } | render
  is '["Orphan","Orphan"]' desired gold '[.remove[]]'
}

@test "on OpenShift each release has its toolkit, and the cluster's proxy reaches the driver" {
  { openshift && rhcos_node one 417.1 && rhcos_node two 417.2; } >fleet
  { cat fleet && policy && driver gold; } | render
  for resource in gold policy; do
    is '["toolkit.example/one","registry.example/driver:580.65.06-rhcos4.17"]' \
      daemon_sets "$resource" 'map(.spec.template.spec.containers[-1].image)'
    is '[null,"true"]' daemon_sets "$resource" 'map(.metadata.labels["openshift.driver-toolkit.rhcos-image-missing"])'
    is '["ocp_dtk_entrypoint","4.17","https://proxy.example"]' pod "$resource" \
      '.containers[0] | .command + (.env | from_entries | [.OPENSHIFT_VERSION, .https_proxy])'
    says /etc/pki/ca-trust/extracted/pem mounts "$resource"
    is '[false]' desired "$resource" \
      '[.parts[].objects[] | select(.metadata.name == "gpu-operator-trusted-ca") | has("data")]'
    is true desired "$resource" 'any(.parts[] | select(.name | startswith("state-driver")).objects[];
      .kind == "SecurityContextConstraints" and .allowHostPID)'
    if [[ $resource == gold ]]; then { cat fleet && full_policy; } | render; fi
  done
}

@test "the driver tolerates the startup taint" {
  { gpu_node gpu-1 && policy && driver gold; } | render --gpu-ready-taint example.com/booting
  is '["nvidia.com/gpu","example.com/booting"]' pod gold '[.tolerations[].key]'
}
