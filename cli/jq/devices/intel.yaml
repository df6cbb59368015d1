# Which resources, labels and DRA devices are Intel's. The format is in docs/dev/families.md.
resources: [gpu.intel.com/]
labels: [gpu.intel.com/]
kinds: [GpuDevicePlugin]
dra: {driver: gpu.intel.com, model: model, partition: {type: vf}}
