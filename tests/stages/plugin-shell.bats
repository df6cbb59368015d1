# The GPU device plugin in a shell: its flags, its scan of fake trees, and its answers to requests in JSON.
load ../lab/helpers
load ../plugin/helpers

PCI=node/sys/devices/pci0000:00

prefer() { "${PLUGIN[@]}" prefer "$@"; }

@test "each driver is a resource, with an ID for each share of each card" {
  card 0 numa_node=0
  card 10 driver=xe numa_node=1
  card 2 driver=xe
  card 3 driver=
  card 4 vendor=0x1002
  mkdir node/sys/class/drm/{card0-DP-1,renderD128,card}
  rm node/dev/dri/card2
  is 'i915=card0-0 i915=card0-1 i915=card3-0 i915=card3-1 xe=card10-0 xe=card10-1 xe=card2-0 xe=card2-1' \
    devices '"\(.resource | ltrimstr("gpu.intel.com/"))=\(.id)"' -shared-dev-num 2 2>said
  is '' cat said
  is '0 null 1 null' devices .numaNode
  is '["node/dev/dri/renderD130"]' devices 'select(.id == "card2-0").nodes'
  is '{"resource":"gpu.intel.com/i915","id":"card0-0","health":"Healthy","address":"0000:03:00.0","numaNode":0,'\
'"nodes":["node/dev/dri/card0","node/dev/dri/renderD128"],"mounts":["node/dev/dri/by-path/pci-0000:03:00.0-card",'\
'"node/dev/dri/by-path/pci-0000:03:00.0-render"],"cdi":"intel.cdi.k8s.io/gpu=card0"}' head -n 1 devices.json
  is '' find sockets -mindepth 1
  [ ! -e cdi ]
  refuses 1 'absent/sys/class/drm: No such file' rigger gpu-plugin devices -prefix absent
}

@test "ID lists and by-path modes choose cards and mounts" {
  card 0
  card 1 device=0x49c5 address=platform-gpu
  is card1-0 devices .id -allow-ids ' 0x49c5, 0x49c6'
  is card0-0 devices .id -deny-ids 0x49c5
  is '2 0' devices '.mounts | length'
  is '[] []' devices .mounts -bypath none
  is '["node/dev/dri/by-path"] ["node/dev/dri/by-path"]' devices .mounts -bypath all -prefix node/
  rm -r node/dev/dri/by-path
  is '[] []' devices .mounts -bypath all
  : >$PCI/0000:03:00.0/device
  is card1-0 devices .id -allow-ids 0x56a0,0x49c5
  is card1-0 devices .id -deny-ids 0x1234
}

@test "a card with virtual functions is only monitored, and a monitor gets the MEI nodes too" {
  card 0 sriov_numvfs=1
  card 1 physfn=0000:03:00.0
  card 2 driver=xe sriov_numvfs=0
  mkdir -p $PCI/0000:03:00.0/i915.mei-{gsc.768/mei/mei1,gscfi.768/mei/mei0}
  is 'card1-0 card2-0' devices .id
  local monitor='select(.id == "all") | "\(.resource)=\(.nodes | map(ltrimstr("node/dev/")) | join(","))\(.mounts)\(.cdi // "")"'
  is 'gpu.intel.com/monitoring=dri/card0,dri/renderD128,mei1,mei0,dri/card1,dri/renderD129,dri/card2,dri/renderD130[]' \
    devices "$monitor" -enable-monitoring -shared-dev-num 3
  is 'gpu.intel.com/i915_monitoring=dri/card0,dri/renderD128,mei1,mei0,dri/card1,dri/renderD129[] '\
'gpu.intel.com/xe_monitoring=dri/card2,dri/renderD130[]' devices "$monitor" -enable-monitoring -monitoring-mode=split
}

@test "odd content leaves out that card alone, with one line" {
  card 0
  card 1 vendor='0x8086\0'
  card 2 vendor="0x8086$(printf '%9000s' x)"
  card 3 sriov_numvfs='many\nrigger gpu-plugin: forged'
  card 4 driver='no good'
  card 5 driver=monitoring
  card 6 && rm $PCI/0000:09:00.0/vendor && mkfifo $PCI/0000:09:00.0/vendor
  card 7 && rm node/dev/dri/{card7,renderD135}
  card 8 && mkdir $PCI/0000:0b:00.0/drm/$'\xff'
  card 9 && mkdir $PCI/0000:0c:00.0/drm/node{1..40}
  ln -s card11 node/sys/class/drm/card11
  ln -s card0 node/sys/class/drm/card123456789012
  card 12 numa_node=far
  is 'card0-0 card12-0' devices .id 2>said
  is 'card1 card11 card123456789012 card2 card3 card4 card5 card6 card7 card8 card9' \
    xargs -a <(sed -n 's/^rigger gpu-plugin: \(card[0-9]*\) is left out: .*/\1/p' said)
  says 'card12 has no topology: device/numa_node holds "far"' cat said
  is 12 wc -l <said
}

@test "cards beyond the limit of IDs are left out" {
  card 0 && card 1 && card 2
  claim card1-29999 | "${PLUGIN[@]}" allocate i915 -shared-dev-num 30000 2>said
  says 'card2 is left out: a node may have 1024 cards and 65536 IDs' cat said
}

@test "flags are read as Go reads them, and wrong ones are refused" {
  card 0
  is 'card0-0 card0-1' devices .id --shared-dev-num=2 -enable-monitoring=F -v 4 -logtostderr -vmodule a=1 -wsl=false
  local flags message
  while IFS='|' read -r flags message; do
    read -ra flags <<<"$flags"
    refuses 2 "$message" "${PLUGIN[@]}" devices "${flags[@]}"
  done <<'END'
-shared-dev-num 0|"0" is not a whole number from 1 to 65536
-shared-dev-num 99999999999999999999|is not a whole number
-shared-dev-num|--shared-dev-num needs a value
-allocation-policy best|"best" is not none, balanced or packed
-allow-ids 0x56a0 -deny-ids 0x56a1|cannot be used together
-allow-ids 0x56a0,|"" is not a PCI device ID
-deny-ids 0x56A0|"0x56A0" is not a PCI device ID
-monitoring-mode both|"both" is not single or split
-bypath al|"al" is not single, none or all
-wsl|does not serve WSL's devices
-health-management -xpumd-endpoint x|cannot be used together
-xpumd-endpoint x -gpu-temp-limit 90|temperature limits do not work
-enable-monitoring=yes|"yes" is neither true nor false
-enable-monitoring true|unexpected argument "true"
-shared|unknown flag --shared
END
  refuses 2 'allocate needs a resource' "${PLUGIN[@]}" allocate
}

@test "a preferred allocation is read from JSON, however it was saved" {
  local answer='{"containerResponses":[{"deviceIDs":["card1-1","card0-0"]},{"deviceIDs":[]}]}'
  jq -n --tab '{containerRequests: [{availableDeviceIDs: ["card1-1", "card1-0", "card0-1", "card0-0"],
    mustIncludeDeviceIDs: ["card1-1"], allocationSize: 2}, {availableDeviceIDs: null}]}' >request.json
  is "$answer" prefer -allocation-policy packed <request.json
  is "$answer" prefer -allocation-policy packed < <(jq -c . request.json)
  is "$answer" prefer -allocation-policy packed < <(printf '\xef\xbb\xbf' && sed 's/$/\r/' request.json)
  is "$answer" prefer -allocation-policy packed <<'END'
# The kubelet's own spelling.
---
container_requests:
  - {available_deviceIDs: [card1-1, card1-0, card0-0], must_include_deviceIDs: [card1-1], allocation_size: 2.0}
  - {}
---
END
}

@test "a wrong request is refused with its line and cause" {
  local request message
  while IFS='|' read -r request message; do
    printf '%b' "$request" >request.json
    refuses 1 "$message" prefer <request.json
  done <<'END'
|stdin:1: there is no request
[]|stdin:1: the request must be a JSON object
{"containerRequests": [\n{"size": 1}]}|stdin:2: "size" is no field here; there are: available_deviceIDs,
{"containerRequests": [{"allocationSize": 1.5}]}|"allocationSize" must be a whole number
{"containerRequests": [{"allocationSize": 4294967297}]}|"allocationSize" must be a whole number
{"containerRequests": [{"availableDeviceIDs": "a"}]}|"availableDeviceIDs" must be a list
{"containerRequests": [{"availableDeviceIDs": [[]]}]}|each item of "availableDeviceIDs" must be a string
{"containerRequests": [], "container_requests": []}|is given twice
{"containerRequests": [&a {}, *a]}|is an alias
{"containerRequests": [\n\n"|stdin:3: this is not JSON
{}\n---\n{}|stdin:3: a second request
{"containerRequests": [{"allocationSize": -1}]}|AllocationSize (-1) is negative
END
  refuses 1 'larger than the limit of 2 MiB' prefer < <(head -c 3000000 /dev/zero)
}

@test "allocate prints what a container would get, and writes nothing" {
  card 0 driver=xe
  claim card0-0 >request.json
  is '{"containerResponses":[{"mounts":[],"devices":[{"containerPath":"node/dev/dri/card0","hostPath":"node/dev/dri/card0",'\
'"permissions":"rw"},{"containerPath":"node/dev/dri/renderD128","hostPath":"node/dev/dri/renderD128","permissions":"rw"}],'\
'"cdiDevices":[{"name":"intel.cdi.k8s.io/gpu=card0"}]}]}' "${PLUGIN[@]}" allocate gpu.intel.com/xe -bypath none <request.json
  [ ! -e cdi ]
  refuses 1 'this node has no resource "i915"' "${PLUGIN[@]}" allocate i915 <request.json
  for id in card0-1 card0-00 card0 card0- card1-0 all; do
    refuses 1 "Invalid allocation request with non-existing device $id" "${PLUGIN[@]}" allocate xe < <(claim "$id")
  done
}

@test "the manual's examples print what it shows" {
  card 0 driver=xe numa_node=0
  grep -A 1 --no-group-separator '^\$ ' "$ROOT/docs/reference/gpu-plugin.md" >examples
  is 6 wc -l <examples
  while read -r _ command && read -r shown; do
    is "$shown" bash -o pipefail -c "$command" </dev/null
  done <examples
}

@test "the program links neither libjq nor libcurl" {
  ldd "$BUILT/bin/rigger-gpu-plugin" >libraries
  says libnghttp2 cat libraries
  exits 1 grep -E 'libjq|libcurl' libraries
}
