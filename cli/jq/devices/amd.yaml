# Which resources, labels and DRA devices are AMD's. The format is in docs/dev/families.md.
resources: [amd.com/gpu, amd.com/spx_nps, amd.com/dpx_nps, amd.com/tpx_nps, amd.com/qpx_nps, amd.com/cpx_nps]
labels: [amd.com/gpu., amd.com/compute-memory-partition]
dra: {driver: gpu.amd.com, model: productName, partition: {type: amdgpu-partition}}
