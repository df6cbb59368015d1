#!/bin/bash
# Prepares a kubelet plugin's container. The template adds the line that starts the plugin.
# What the validator found is read and not sourced: its values are unquoted, and a path in it is the user's.
while IFS= read -r setting || [ -n "$setting" ]; do
  case $setting in [A-Z]*=*) export "${setting?}" ;; esac
done </run/nvidia/validations/driver-ready

# On request, NVIDIA's libraries are shown a copy of the driver's parameters that tells them to make no device files.
if [ "$MASK_NVIDIA_DRIVER_PARAMS" = true ]; then
  sed '/^ModifyDeviceFiles:/s/1$/0/' /proc/driver/nvidia/params >/root/gpu-params &&
    mount --bind /root/gpu-params /proc/driver/nvidia/params
fi
