# Which resources, labels and DRA devices are NVIDIA's. The format is in docs/dev/families.md.
resources: [nvidia.com/]
labels: [nvidia.com/]
kinds: [ClusterPolicy]
dra: {driver: gpu.nvidia.com, model: productName, id: uuid, parent: parentUUID, partition: {type: mig}}
