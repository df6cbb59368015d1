/* The names by which Intel's GPUs are known to the kernel, the kubelet and the container runtime.
 *
 * The kubelet's checkpoint holds resource names, device IDs and CDI names for each running container. They are those of
 * Intel's own plugin and must never change, or pods would not outlive a switch from one plugin to the other. */
#pragma once

#define VENDOR_NAME "Intel"
#define VENDOR_PCI_ID "0x8086"
#define DEFAULT_DRIVER "i915"

#define RESOURCE_DOMAIN "gpu.intel.com"
#define MONITORING_RESOURCE "monitoring"
#define MONITORING_ID "all"

#define CDI_KIND "intel.cdi.k8s.io/gpu"
#define CDI_FILE_PREFIX "intel.cdi.k8s.io-gpu-"
