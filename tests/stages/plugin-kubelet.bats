# The GPU device plugin with a stand-in for the kubelet: registration, restarts, and cards that come and go.
load ../lab/helpers
load ../plugin/helpers

PCI=node/sys/devices/pci0000:00
RARE_SCANS=(-scan-period-ms 3600000)

@test "each resource registers, its first list is whole and sorted, and SIGTERM removes the sockets" {
  card 2 numa_node=1 && card 10 numa_node=0 && card 0 driver=xe
  start_kubelet
  start_plugin -shared-dev-num 2 -enable-monitoring
  eventually is 'card10-0@0 card10-1@0 card2-0@1 card2-1@1' seen list i915
  eventually is 'card0-0 card0-1' seen list xe
  eventually is all seen list monitoring
  is 'v1beta1 gpu.intel.com/xe gpu.intel.com-xe.sock 1001' seen register xe
  is 1001 seen options xe
  stop plugin
  is 0 echo "$STOP_STATUS"
  is kubelet.sock ls sockets
}

@test "it registers again after each restart of the kubelet, without waiting for a scan" {
  card 0
  start_plugin "${RARE_SCANS[@]}"
  eventually says 'is not registered with sockets/kubelet.sock: No such file' log_of plugin
  for signal in TERM KILL KILL; do
    start_kubelet
    eventually is card0-0 listed i915
    stop kubelet $signal
  done
}

@test "every change of the cards reaches the kubelet, also after its restart, and nothing else does" {
  start_kubelet
  start_plugin
  eventually says 'there is no Intel GPU' log_of plugin
  is kubelet.sock ls sockets
  card 0
  eventually is card0-0 listed i915
  stop kubelet
  start_kubelet
  eventually is card0-0 listed i915
  card 9 vendor=odd
  card 1
  eventually is 'card0-0 card1-0' listed i915
  card 2
  eventually is 'card0-0 card1-0 card2-0' listed i915
  card 3
  eventually is 'card0-0 card1-0 card2-0 card3-0' listed i915
  is 4 times_seen list i915
  is 1 times_logged 'card9 is left out'
}

@test "a card that vanishes is unhealthy until it is back, under whatever name, or is given to another driver" {
  card 0 driver=xe numa_node=1 && card 1 driver=xe
  start_kubelet
  start_plugin -enable-monitoring
  eventually is 'card0-0@1 card1-0' listed xe
  rm $PCI/0000:03:00.0/driver # An unbinding starts with this.
  card 2 driver=xe
  eventually is 'card0-0@1 card1-0 card2-0' listed xe
  remove_card 0
  eventually is 'card0-0:Unhealthy@1 card1-0 card2-0' listed xe
  is all listed monitoring

  mv node/sys/class/drm away
  eventually is 'card0-0:Unhealthy@1 card1-0:Unhealthy card2-0:Unhealthy' listed xe
  eventually is all:Unhealthy listed monitoring
  mv away node/sys/class/drm
  eventually is 'card0-0:Unhealthy@1 card1-0 card2-0' listed xe
  card 5 driver=xe address=0000:03:00.0
  eventually is 'card1-0 card2-0 card5-0' listed xe
  remove_card 2
  eventually is 'card1-0 card2-0:Unhealthy card5-0' listed xe
  ln -sfn ../../../bus/pci/drivers/vfio-pci $PCI/0000:05:00.0/driver
  eventually is 'card1-0 card5-0' listed xe
  is 1 times_logged 'card0 has vanished'
  is 0 times_seen register i915
}

@test "virtual functions replace their card, and are not missed when they are removed on purpose" {
  card 0 sriov_numvfs=0
  start_kubelet
  start_plugin
  eventually is card0-0 listed i915
  replace $PCI/0000:03:00.0/sriov_numvfs 2
  eventually is 1 times_seen ended i915
  eventually is kubelet.sock ls sockets
  is 2 times_seen list i915
  is '' listed i915

  card 1 physfn=0000:03:00.0 && card 2 physfn=0000:03:00.0
  eventually is 'card1-0 card2-0' listed i915
  remove_card 1 && remove_card 2
  eventually is 'card1-0:Unhealthy card2-0:Unhealthy' listed i915
  replace $PCI/0000:03:00.0/sriov_numvfs 0
  eventually is card0-0 listed i915
}

@test "a refusal is retried, and so is a stream that ends, once its connection is closed" {
  card 0
  start_kubelet i915=refuse,refuse
  start_plugin "${RARE_SCANS[@]}"
  eventually is 1 times_seen list i915
  is 3 times_seen register i915
  is 1 times_logged 'not now, 100% busy\x0aforged line'
  kill -USR1 "$(pid_of kubelet)"
  eventually is 2 times_seen list i915
  is 0 times_seen overlap i915
}

@test "a kubelet that hangs or never watches is asked again, and a request that never ends is refused" {
  card 0 && card 1 driver=xe
  start_kubelet i915=hang xe=forget
  start_plugin -enable-monitoring
  eventually is 1 times_seen register i915
  eventually is all listed monitoring
  is 'stalled DEADLINE_EXCEEDED the request was not whole after 10 s' client stalled
  eventually is card0-0 listed i915
  eventually is card1-0 listed xe
  says 'gpu.intel.com/i915 is not registered with sockets/kubelet.sock: no answer in 10 s' log_of plugin
  says 'gpu.intel.com/xe is not registered with sockets/kubelet.sock: the kubelet did not ask' log_of plugin
  is 0 times_seen overlap xe
}

@test "a watch from a shell is not taken for the kubelet's" {
  need grpcurl
  card 0
  start_kubelet
  start_plugin
  eventually is 1 times_seen list i915
  start_watch
  eventually says card0-0 log_of watch
  kill -USR1 "$(pid_of kubelet)"
  eventually is 2 times_seen list i915
  card 1
  eventually says card1-0 log_of watch
  stop watch
  card 2
  eventually says card2-0 listed i915
  is 2 times_seen register i915
}

@test "it waits for another plugin to end, and then takes its socket over" {
  card 0
  start_kubelet
  start other "${PLUGIN[@]}" -shared-dev-num 2 "${RARE_SCANS[@]}"
  eventually is 'card0-0 card0-1' listed i915
  start_plugin
  eventually says 'another plugin serves sockets/gpu.intel.com-i915.sock' log_of plugin
  is 1 times_seen register i915
  stop other KILL
  eventually is card0-0 listed i915
}

@test "with no inotify instance left, and no folder at first, it still follows the kubelet" {
  need_user_namespace
  # The limit is that of the new namespace alone.
  local limited=(unshare --map-root-user sh -c 'echo 0 >/proc/sys/user/max_inotify_instances && exec "$@"' sh)
  "${limited[@]}" true || skip "a user namespace cannot set its own limits here"
  card 0
  rmdir sockets
  start plugin "${limited[@]}" "${PLUGIN[@]}" -scan-period-ms 50
  eventually says 'cannot listen on sockets/gpu.intel.com-i915.sock' log_of plugin
  mkdir sockets
  eventually test -S sockets/gpu.intel.com-i915.sock
  start_kubelet
  eventually is card0-0 listed i915
  is 1 times_logged 'with inotify: Too many open files'
}
