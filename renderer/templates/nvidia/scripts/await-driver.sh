#!/bin/sh
# The start of every entrypoint: waits for the validator's word on the driver, and exports where it found it.
found=/run/nvidia/validations/driver-ready
until [ -f "$found" ]; do
  echo "waiting for the driver to pass validation ($found)"
  sleep 5
done
cat "$found"
# It is read and not sourced: its values are unquoted, and a path in it is the user's.
while IFS= read -r setting || [ -n "$setting" ]; do
  case $setting in [A-Z]*=*) export "${setting?}" ;; esac
done <"$found"
