# The GPU device plugin's server, through grpcurl and other real gRPC clients.
load ../lab/helpers
load ../plugin/helpers

SPEC=cdi/intel.cdi.k8s.io-gpu-card0.yaml

setup_file() {
  need grpcurl
  export PATH
}

serve() {
  start_plugin "$@"
  eventually call i915 GetDevicePluginOptions
}

answer() { jq -c "$1" answer.json; }
cdi_names() { call i915 Allocate "$(claim "$@")" >/dev/null && answer '[.containerResponses[0].cdiDevices[]?.name]'; }
spec() {
  "$ROOT/tests/lab/python" -c 'import json, sys, yaml; print(json.dumps(yaml.safe_load(sys.stdin)))' <$SPEC | jq -cS "$1"
}

@test "each method answers" {
  card 0 numa_node=0
  card 1
  serve -shared-dev-num 2 -allocation-policy balanced -enable-monitoring -v 2
  is '{"getPreferredAllocationAvailable":true}' call i915 GetDevicePluginOptions
  is '{}' call i915 PreStartContainer '{"devicesIds": ["card0-0"]}'
  is '{"containerResponses":[{"deviceIDs":["card1-0"]},{"deviceIDs":["card0-1","card1-0"]}]}' \
    call i915 GetPreferredAllocation '{"containerRequests": [
      {"availableDeviceIDs": ["card0-1", "card1-1", "card1-0"], "allocationSize": 1},
      {"availableDeviceIDs": ["card0-1", "card1-1", "card1-0"], "mustIncludeDeviceIDs": ["card0-1"], "allocationSize": 2}]}'

  local two='{"containerRequests": [{"devicesIds": ["card1-1"]}, {"devicesIds": ["card0-0", "card0-1"]}]}'
  call i915 Allocate "$two"
  is '[[2,2,1],[4,4,2]]' answer '.containerResponses | map([.devices, .mounts, .cdiDevices | length])'
  is '{"containerPath":"node/dev/dri/card1","hostPath":"node/dev/dri/card1","permissions":"rw"}' \
    answer '.containerResponses[0].devices[0]'
  is "$("${PLUGIN[@]}" allocate i915 -shared-dev-num 2 <<<"$two" | jq -cS .)" call i915 Allocate "$two"
  says 'Allocate: {"containerRequests":[{"devicesIds":["card1-1"]}' log_of plugin
  call monitoring Allocate "$(claim all)"
  is '[["devices"],4]' answer '.containerResponses[0] | [keys, (.devices | length)]'

  start_watch
  eventually is '[{"ID":"card0-1","health":"Healthy","topology":{"nodes":[{}]}},{"ID":"card1-0","health":"Healthy"}]' \
    jq -c '.devices[1:3]' watch.log
  remove_card 1
  eventually is '[0,2]' jq -sc 'map(.devices | map(select(.health == "Unhealthy")) | length)' watch.log
  refuses 66 'Invalid allocation request with unhealthy device card1-0' call i915 Allocate "$(claim card0-0 card1-0)"
}

@test "a wrong call gets an error, and the server goes on" {
  card 0
  serve
  # grpcurl exits with 64 plus the gRPC code.
  refuses 76 'unknown method' call i915 NoSuchMethod
  refuses 66 'AllocationSize (2) is greater than the number of available device IDs (1)' \
    call i915 GetPreferredAllocation '{"containerRequests": [{"availableDeviceIDs": ["card0-0"], "allocationSize": 2}]}'
  refuses 67 'is negative' call i915 GetPreferredAllocation '{"containerRequests": [{"allocationSize": -1}]}'
  client bad >outcomes
  diff - outcomes <<END
garbage INTERNAL the message is no valid AllocateRequest
oversized RESOURCE_EXHAUSTED a message of 3145738 bytes is larger than the limit of 2 MiB
swelling RESOURCE_EXHAUSTED the message unpacks to more than the limit of 16 MiB
repetitive RESOURCE_EXHAUSTED the answer would have more than 150000 nodes, mounts and CDI names
long-answer RESOURCE_EXHAUSTED the answer would be larger than the limit of 4 MiB
compressed UNIMPLEMENTED compressed messages are not supported
two INTERNAL the request has more than one message
none INTERNAL the request ends before its message does
odd-id UNKNOWN Invalid allocation request with non-existing device 100%
é$(printf ' ')
right OK
END
  says 'non-existing device 100%\x0a\xc3\xa9' log_of plugin

  local curl=(curl --silent --http2-prior-knowledge --unix-socket sockets/gpu.intel.com-i915.sock --dump-header -
    http://localhost/v1beta1.DevicePlugin/Allocate)
  says 'HTTP/2 405' "${curl[@]}"
  says 'HTTP/2 415' "${curl[@]}" --data '{}'
  printf '\0\0\0\0\11cut' >cut-short
  says 'the request ends before its message does' "${curl[@]}" -H 'content-type: application/grpc' --data-binary @cut-short
  says 'does not start with' "${curl[@]}" -H 'content-type: application/grpc' --data-binary '{"a": 1}'
  call i915 Allocate "$(claim card0-0)"
}

@test "slow peers hold up no other, and do not push the kubelet out" {
  card 0
  start_kubelet
  serve -shared-dev-num 4000
  eventually is 1 times_seen list i915
  start_peer slow clients slow sockets/gpu.intel.com-i915.sock
  eventually says 'holding 80' log_of slow
  call i915 Allocate "$(claim card0-3999)"
  card 1
  eventually says card1-3999 listed i915
  is 1 times_seen register i915
}

@test "a peer that reads nothing cannot make the server keep more and more for it" {
  card 0
  serve -shared-dev-num 65536
  is 'refused 14' client greedy # Six lists of 1.5 MB pass the limit.
}

@test "a CDI spec is there before any call, and follows the card" {
  card 0
  umask 077
  serve
  is 644 stat -c %a $SPEC
  is '{"cdiVersion":"0.5.0","kind":"intel.cdi.k8s.io/gpu"}' spec 'del(.devices)'
  is '["card0",{"hostPath":"node/dev/dri/renderD128","path":"node/dev/dri/renderD128","permissions":"rw"},'\
'{"containerPath":"node/dev/dri/by-path/pci-0000:03:00.0-card","hostPath":"node/dev/dri/by-path/pci-0000:03:00.0-card",'\
'"options":["bind","ro"],"type":"none"}]' spec '[.devices[] | .name, (.containerEdits | .deviceNodes[1], .mounts[0])]'

  ln $SPEC first
  is '["intel.cdi.k8s.io/gpu=card0"]' cdi_names card0-0
  [ $SPEC -ef first ]
  echo stale >$SPEC
  cdi_names card0-0
  says renderD128 cat $SPEC

  mv node/dev/dri/by-path later
  eventually exits 1 grep by-path $SPEC
  mv later node/dev/dri/by-path
  eventually grep by-path $SPEC
  stop plugin
  serve -bypath none
  is '["deviceNodes"]' spec '.devices[0].containerEdits | keys'
  is "$SPEC" find cdi -type f
}

@test "a CDI name is never defined twice, and is left out if it would not resolve" {
  card 0 && card 1
  mkdir cdi
  echo '{"kind": "intel.cdi.k8s.io/gpu", "devices": [{"name": "card0"}, {"name": "card10"}]}' >cdi/site.json
  echo '{kind: example.com/gpu, devices: [{name: card1}]}' >cdi/other.yaml
  serve
  is '["intel.cdi.k8s.io/gpu=card0","intel.cdi.k8s.io/gpu=card1"]' cdi_names card0-0 card1-0
  [ ! -e $SPEC ]
  cp cdi/intel.cdi.k8s.io-gpu-card1.yaml cdi/copy.yaml
  is '[]' cdi_names card1-0
  rm -r cdi && touch cdi
  is '[]' cdi_names card0-0
  is 2 answer '.containerResponses[0].devices | length'
  says "card0 goes without its CDI name: $SPEC: Not a directory" log_of plugin
}
