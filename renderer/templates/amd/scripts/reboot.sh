#!/bin/sh
set -eu
# A pod that starts late must not end a later boot than the one that it was made for.
meant='@BOOT@'
[ -z "$meant" ] || [ "$meant" = "$(cat /proc/sys/kernel/random/boot_id)" ] || exit 0
sync
reboot
