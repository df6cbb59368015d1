# shellcheck shell=sh
modprobe vfio_iommu_type1 allow_unsafe_interrupts=1
modprobe vfio_pci disable_idle_d3=1
if [ -z "$(devices)" ]; then
  echo "this node has no device with a wanted ID; see spec.driver.vfioConfig.deviceIDs" >&2
  exit 1
fi
for address in $(devices); do
  device=/sys/bus/pci/devices/$address
  if [ ! -e "/sys/bus/pci/drivers/vfio-pci/$address" ]; then
    echo vfio-pci >"$device/driver_override"
    [ ! -e "$device/driver" ] || echo "$address" >"$device/driver/unbind"
    echo "$address" >/sys/bus/pci/drivers/vfio-pci/bind
  fi
  group=$(readlink "$device/iommu_group" || true)
  if [ -z "$group" ] || [ ! -e "/dev/vfio/${group##*/}" ]; then
    echo "$address has no IOMMU group under /dev/vfio; is the IOMMU on?" >&2
    exit 1
  fi
  echo "$address is bound to vfio-pci"
done
