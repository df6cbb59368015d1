# For the tests of the GPU device plugin. Every path that it uses is in the test's own folder: the fake tree is `node`,
# the kubelet's folder is `sockets`, and the specs go to `cdi`.
# shellcheck shell=bash

PLUGIN=(rigger gpu-plugin -prefix node -kubelet-dir sockets -cdi-dir cdi -levelzero-endpoint sidecar.sock)
GRPCURL=(grpcurl -plaintext -import-path "$ROOT/tests/plugin" -proto protocol.proto)

setup() {
  lab_setup
  mkdir -p sockets node/sys/class/drm
}

card() { "$ROOT/tests/plugin/add-card" node "$@"; }
remove_card() { rm "node/sys/class/drm/card$1"; }
# replace FILE TEXT: in one step, as a scan may read it at any time.
replace() { echo "$2" >replacement && mv replacement "$1"; }

# devices JQ [FLAG...]: that part of each device, on one line.
devices() { "${PLUGIN[@]}" devices "${@:2}" >devices.json && jq -rs "map($1 | tostring) | join(\" \")" devices.json; }

start_plugin() { start plugin "${PLUGIN[@]}" -scan-period-ms $((50 * ${SLOWNESS:-1})) "$@"; }
# start_peer NAME MODULE [ARGUMENT...]
start_peer() { start "$1" "$ROOT/tests/lab/python" -m "plugin.$2" "${@:3}"; }
client() { "$ROOT/tests/lab/python" -m plugin.clients "$1" sockets/gpu.intel.com-i915.sock; }

# Its log starts afresh, as the memory of a kubelet does.
start_kubelet() {
  : >kubelet.log
  start_peer kubelet kubelet sockets "$@"
  eventually says listening log_of kubelet
}

# seen WORD RESOURCE: the rest of each such line of the kubelet's. `listed RESOURCE` is its newest list.
seen() { sed -n "s/^$1 $2\\b *//p" kubelet.log; }
listed() { seen list "$1" | tail -n 1; }
times_seen() { seen "$@" | wc -l; }
times_logged() { grep -cF -- "$1" plugin.log || true; }

# call RESOURCE METHOD [JSON]: prints the answer on one line, or the error.
call() {
  "${GRPCURL[@]}" -d "${3:-{\}}" "unix://$PWD/sockets/gpu.intel.com-$1.sock" "v1beta1.DevicePlugin/$2" >answer.json &&
    jq -cS . answer.json
}

start_watch() {
  start watch "${GRPCURL[@]}" "unix://$PWD/sockets/gpu.intel.com-i915.sock" v1beta1.DevicePlugin/ListAndWatch
}

# claim ID...: an Allocate request for one container.
claim() { jq -cn '{containerRequests: [{devicesIds: $ARGS.positional}]}' --args "$@"; }

# refuses STATUS TEXT COMMAND...
refuses() {
  exits "$1" "${@:3}" >refusal 2>&1
  says "$2" cat refusal
}
