# shellcheck shell=sh
for address in $(devices); do
  [ -e "/sys/bus/pci/drivers/vfio-pci/$address" ] || continue
  echo >"/sys/bus/pci/devices/$address/driver_override"
  echo "$address" >/sys/bus/pci/drivers/vfio-pci/unbind
  echo "$address is no longer bound to vfio-pci"
done
