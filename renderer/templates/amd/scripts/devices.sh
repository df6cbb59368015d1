#!/bin/sh
set -eu
# Prints the address of each of AMD's PCI devices that has one of the wanted IDs.
devices() {
  for path in /sys/bus/pci/devices/*; do
    [ "$(cat "$path/vendor")" = 0x1002 ] || continue
    # shellcheck disable=SC2043 # the renderer fills in the list
    for id in @IDS@; do
      [ "$(cat "$path/device")" != "0x$id" ] || echo "${path##*/}"
    done
  done
}
