# The image's root file system: the stages run from it under chroot, as in a pod, with nothing else of this machine.
load ../lab/helpers

ACCOUNT=root/var/run/secrets/kubernetes.io/serviceaccount

# Leaves in CONFINE the words that run a command in ./root, read-only, with /proc, /dev and the bus mounted.
confine() {
  # shellcheck disable=SC2016 # the inner shell expands them
  CONFINE=(unshare --map-root-user --mount sh -ec 'mount --bind root root && mount -o remount,bind,ro root
    mount --rbind /proc root/proc && mount --rbind /dev root/dev && mount --bind bus root/run/rigger
    exec env --ignore-environment PATH=/usr/bin "$@"' sh "$@" "$(PATH=$PATH:/usr/sbin command -v chroot)" root)
}

@test "the stages bring up a GPU node from the image's files alone, which are under 37 MB" {
  need_user_namespace
  if grep -q -e libasan -e "\.gcda" "$RIGGER_BIN/rigger"; then skip "the image holds no instrumented programs"; fi
  MAKEFLAGS='' "$ROOT/deploy/image/rootfs" root BUILD="$(realpath --relative-base "$ROOT" "$BUILT")"
  [ "$(find root -type f -exec cat {} + | wc --bytes)" -lt 37000000 ] # about 33, with room for Debian's updates
  is '' find root -name sh -o -name 'kubectl*' -o -perm /6000

  mkdir -p bus "$ACCOUNT"
  cp "$LAB_DIR/ca.crt" "$ACCOUNT/ca.crt"
  cp "$LAB_DIR/rigger.token" "$ACCOUNT/token"
  printf gpu-operator >"$ACCOUNT/namespace"
  confine KUBERNETES_SERVICE_HOST=127.0.0.1 KUBERNETES_SERVICE_PORT="${LAB_SERVER##*:}" DRIVER_MANAGER_IMAGE=manager:v1
  kubectl delete crd/gpuclusters.nvidia.com
  "${CONFINE[@]}" rigger hook crds --families nvidia
  kubectl get gpuclusters

  { gpu_node gpu-1 && full_policy; } | apply
  for stage in "${STAGES[@]}"; do
    start "$stage" "${CONFINE[@]}" rigger "$stage" --bus /run/rigger --leader-elect "${NO_PORTS[@]}"
  done
  eventually is ready field clusterpolicy/cluster-policy .status.state
  is 1 field daemonset/nvidia-driver-daemonset .status.numberReady --namespace gpu-operator
  "${CONFINE[@]}" rigger probe render --bus /run/rigger
}
