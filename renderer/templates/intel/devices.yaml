# How Intel's eight plugins differ. daemonset.yaml turns a row into a pod.
#
# args      {flag, field, default} gives the flag and a value, or nothing if there is neither. With `when`, only if that
#           field is set. `joined` puts = between them. A field that is true gives the flag alone.
# cpu, memory   [request, limit]
# env       names in `fields`, or {name, value}, or {name, field, default}; `map` translates each item of a list
# volumes   hostPaths, mounted at the same path. `ro`: read-only. `in: init`: mounted by the init container instead.
#           `vfio`: the path when the spec's driver is vfio-pci
# init      the container for `initImage`. Its volumes may be `empty` or the `config` that provisioningConfig names
fields: {NODE_NAME: spec.nodeName, HOST_IP: status.hostIP}

shared:
  - &sockets {name: kubeletsockets, path: /var/lib/kubelet/device-plugins}
  - &cdi {name: cdipath, path: /var/run/cdi, type: DirectoryOrCreate}
  - &chardevs {name: chardevs, path: /dev/char, ro: true}
  - &dsa-bus {name: sys-bus-dsa, path: /sys/bus/dsa}
  - &devices {name: sys-devices, path: /sys/devices}
  - &scratch {name: scratch, path: /idxd-init/scratch, empty: true}
  - &discovery {path: /etc/kubernetes/node-feature-discovery/source.d/, type: DirectoryOrCreate}
  - &sharing {flag: -shared-dev-num, field: sharedDevNum, default: 1}
  - &plugin-type {seLinuxOptions: {type: container_device_plugin_t}}
  - &init-type {seLinuxOptions: {type: container_device_plugin_init_t}}
  - &privileged {<<: *init-type, privileged: true}

dlb:
  cpu: [40m, 100m]
  memory: [15Mi, 30Mi]
  token: false
  terminationLog: /tmp/termination-log
  env: [NODE_NAME]
  volumes:
    - {name: devfs, path: /dev, ro: true}
    - {name: sysfs, path: /sys/class/dlb2, ro: true}
    - *sockets
  init:
    name: enable-vfs
    security: {privileged: true}
    volumes:
      - {name: sysfs-devices, path: /sys/devices, type: DirectoryOrCreate}
      - {name: sysfs-driver-dlb2, path: /sys/bus/pci/drivers/dlb2, type: DirectoryOrCreate}

dsa:
  args: [{flag: -driver, field: driver, default: idxd}, *sharing]
  cpu: [50m, 100m]
  memory: [25Mi, 50Mi]
  token: false
  security: *plugin-type
  env: [NODE_NAME]
  volumes:
    - {name: devfs, path: /dev/dsa, vfio: /dev/vfio, ro: true}
    - *chardevs
    - {name: sysfs, path: /sys/bus/dsa, ro: true}
    - *sockets
  init:
    name: intel-idxd-config-initcontainer
    security: *privileged
    env: [NODE_NAME, {name: DEVICE_TYPE, value: dsa}, {name: DSA_DRIVER, field: driver, default: idxd}]
    volumes:
      - *dsa-bus
      - {name: sys-bus-pci, path: /sys/bus/pci}
      - *devices
      - *scratch
      - {name: intel-dsa-config-volume, path: /idxd-init/conf, config: true}

fpga:
  args: [{flag: -mode, field: mode, default: af}]
  cpu: [80m, 160m]
  memory: [30Mi, 60Mi]
  security: *plugin-type
  terminationLog: /tmp/termination-log
  env: [NODE_NAME]
  volumes:
    - {name: devfs, path: /dev, ro: true}
    - {name: sysfs, path: /sys/class, ro: true}
    - *sockets
    - {name: intel-fpga-sw, path: /opt/intel/fpga-sw, type: DirectoryOrCreate, in: init}
    - {<<: *cdi, name: cdidir}
  init: {name: intel-fpga-initcontainer, security: {allowPrivilegeEscalation: false}}

gpu:
  args:
    - {flag: -enable-monitoring, field: enableMonitoring}
    - {flag: -monitoring-mode, field: monitoringMode, when: enableMonitoring, joined: true}
    - *sharing
    - {flag: -allocation-policy, field: preferredAllocationPolicy, default: none}
    - {flag: -allow-ids, field: allowIDs}
    - {flag: -deny-ids, field: denyIDs}
    - {flag: -bypath, field: bypathMode}
  cpu: [40m, 100m]
  memory: [45Mi, 90Mi]
  security: *plugin-type
  env: [NODE_NAME, HOST_IP]
  volumes:
    - {name: devfs, path: /dev/dri, ro: true}
    - {name: sysfsdrm, path: /sys/class/drm, ro: true}
    - *sockets
    - *cdi
  init: {name: intel-gpu-initcontainer, security: *init-type, volumes: [{<<: *discovery, name: nfd-sources}]}

# What replaces parts of the row `gpu` when the image is rigger's own plugin. It takes the same flags and volumes.
ownPlugin:
  cpu: [5m, 100m]
  memory: [4Mi, 90Mi]
  token: false
  env: []

iaa:
  args: [*sharing]
  cpu: [60m, 120m]
  memory: [25Mi, 50Mi]
  token: false
  security: *plugin-type
  env: [NODE_NAME]
  volumes:
    - {name: devfs, path: /dev/iax, ro: true}
    - *chardevs
    - {name: sysfs, path: /sys/bus/dsa/devices, ro: true}
    - *sockets
  init:
    name: intel-iaa-initcontainer
    security: *privileged
    env: [NODE_NAME, {name: DEVICE_TYPE, value: iaa}]
    volumes: [*dsa-bus, *devices, *scratch, {name: intel-iaa-config-volume, path: /idxd-init/conf, config: true}]

npu:
  args: [*sharing]
  cpu: [40m, 100m]
  memory: [45Mi, 90Mi]
  security: *plugin-type
  env: [NODE_NAME]
  volumes:
    - {name: devfs, path: /dev/accel, ro: true}
    - {name: sysfsaccel, path: /sys/class/accel, ro: true}
    - *sockets

qat:
  args:
    - {flag: -dpdk-driver, field: dpdkDriver, default: vfio-pci}
    - {flag: -kernel-vf-drivers, field: kernelVfDrivers, default: [c6xxvf, 4xxxvf]}
    - {flag: -max-num-devices, field: maxNumDevices, default: 32}
    - {flag: -allocation-policy, field: preferredAllocationPolicy}
  cpu: [70m, 140m]
  memory: [15Mi, 30Mi]
  token: false
  security: *plugin-type
  env: [NODE_NAME]
  volumes:
    - {name: devdir, path: /dev/vfio, ro: true}
    - {name: debugfsdir, path: /sys/kernel/debug, ro: true}
    - {name: pcidir, path: /sys/bus/pci}
    - *sockets
  init:
    name: intel-qat-initcontainer
    security: *privileged
    env:
      - name: ENABLED_QAT_PF_PCIIDS
        field: kernelVfDrivers
        map:
          dh895xccvf: "0434 0435"
          c3xxxvf: "19e2"
          c6xxvf: "37c8"
          d15xxvf: "6f54"
          4xxxvf: "4940 4942 4944"
          420xxvf: "4946"
          c4xxxvf: "18a0"
          6xxxvf: "4948"
      - NODE_NAME
    volumes:
      - {name: sysfs, path: /sys, type: DirectoryOrCreate}
      - {name: intel-qat-config-volume, path: /qat-init/conf, config: true, mode: 0440}

sgx:
  args:
    - {flag: -enclave-limit, field: enclaveLimit, default: 1}
    - {flag: -provision-limit, field: provisionLimit, default: 1}
    - {flag: -dcap-infra-resources, field: dcapInfraResources}
  cpu: [40m, 100m]
  memory: [15Mi, 30Mi]
  token: false
  security: *plugin-type
  volumes:
    - *sockets
    - {name: sgx-enclave, path: /dev/sgx_enclave, type: CharDevice, ro: true}
    - {name: sgx-provision, path: /dev/sgx_provision, type: CharDevice, ro: true}
    - *cdi
  init: {name: intel-sgx-initcontainer, security: *init-type, volumes: [{<<: *discovery, name: nfd-features}]}
