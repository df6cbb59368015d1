# The PCI device IDs, of vendor 1002, for which a node gets the label feature.node.kubernetes.io/NAME=true.
amd-gpu: >-
  75a3 75a0 75a8 74a5 74a2 74a8 74a0 74a1 74a9 740f 7408 740c 738c 738e 7460 7448 744b 744a 7449 745e 73a2 73a3 73ab 73a1
  7551 7550 744c 73af 73bf 7590
amd-vgpu: 7410 74b5 74bd 74b6 74bc 74b9 75b8 75b0 75b3 7461 73ae
amd-gpu-mi210: 740f
amd-gpu-mi300x: 74a1
