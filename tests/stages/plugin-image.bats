# A GpuDevicePlugin that names rigger's plugin image: the webhook, its DaemonSet, and the image's files at work.
load ../lab/helpers
load ../admission/helpers
load ../plugin/helpers

EXAMPLE=$ROOT/examples/intel/rigger-gpu-plugin.yaml
IMAGE=registry.example/rigger-gpu-plugin:0.2.0

# admit DEVICE JQ
admit() { plugin "$1" a "$2" | review | rigger admit --path "/validate-deviceplugin-intel-com-v1-${1}deviceplugin"; }

# pod FILE JQ: that part of the DaemonSet's pod.
pod() {
  rigger watch --once -f "$1" >seen.json
  rigger validate <seen.json >judged.json
  rigger render <judged.json >desired.json
  jq -rc "select(.table == \"desired\").row.parts[]?.objects[].spec.template.spec | $2" desired.json
}

@test "the webhook admits the image for GPUs alone, and refuses what the plugin would" {
  admit gpu ".spec.image = \"$IMAGE\""
  refuses 1 'has no valid tag or digest' admit gpu '.spec.image = "registry.example/rigger-gpu-plugin"'
  refuses 1 'up to 65536 shares' admit gpu ".spec += {image: \"$IMAGE\", sharedDevNum: 65537}"
  refuses 1 'incorrect image name' admit npu ".spec.image = \"$IMAGE\""
  admit gpu '.spec.sharedDevNum = 65537'
}

@test "the pod has that image, Intel's arguments and volumes, and smaller requests" {
  local fields='.spec += {logLevel: 2, enableMonitoring: true, monitoringMode: "split", sharedDevNum: 2,
    preferredAllocationPolicy: "balanced", denyIDs: "0x49c5", bypathMode: "all"}'
  local rest='del(.automountServiceAccountToken, (.containers[] | .image, .env, .resources.requests))'
  plugin gpu a "$fields" >intel.yaml
  plugin gpu a "$fields | .spec.image = \"$IMAGE\"" >own.yaml
  is "$(pod intel.yaml "$rest")" pod own.yaml "$rest"
  is "[false,\"$IMAGE\",{\"cpu\":\"5m\",\"memory\":\"4Mi\"}]" \
    pod own.yaml '[.automountServiceAccountToken, (.containers[] | .image, .resources.requests)]'
  is '[]' jq -c 'select(.table == "verdict").row.warnings' judged.json

  mapfile -t arguments < <(pod own.yaml '.containers[0].args[]')
  card 0
  is 'card0-0 card0-1 all' devices .id "${arguments[@]}"
}

@test "the example's pod serves as process 1 from the image's files alone, which are under 5 MB" {
  need_user_namespace
  ! ldd "$BUILT/bin/rigger" | grep -q libasan || skip "the image holds no sanitizer"
  rm -r node sockets
  MAKEFLAGS='' "$ROOT/deploy/image/rootfs" --gpu-plugin node BUILD="$(realpath --relative-base "$ROOT" "$BUILT")"
  [ "$(find node -type f -exec cat {} + | wc --bytes)" -lt 5000000 ]
  is rigger-gpu-plugin ls node/usr/bin

  # The image's folder is the fake node too, and it has only the volumes that the pod mounts.
  pod "$EXAMPLE" '"node" + .containers[0].volumeMounts[].mountPath' | xargs mkdir -p
  mapfile -t arguments < <(pod "$EXAMPLE" '.containers[0].args[]')
  card 0 && card 1
  echo '{"0000:04:00.0": [3]}' >health.json
  start_peer source sources xpumd node/run/xpumd/intelxpuinfo.sock health.json
  start_peer kubelet kubelet node/var/lib/kubelet/device-plugins
  eventually says listening log_of source
  start pod unshare --map-root-user --pid --kill-child --root node /usr/bin/rigger-gpu-plugin "${arguments[@]}"
  eventually is "$(echo card0-{0..3} card1-{0..3}:Unhealthy)" listed i915
  says '{path: "/dev/dri/renderD128",' cat node/var/run/cdi/intel.cdi.k8s.io-gpu-card0.yaml

  kill -TERM "$(pgrep --parent "$(pid_of pod)")"
  eventually has_ended "$(pid_of pod)"
  stop pod
  is 0 echo "$STOP_STATUS"
  is kubelet.sock ls node/var/lib/kubelet/device-plugins
}
