#!/bin/sh
: @FIRST@
# shellcheck disable=SC2043 # the renderer fills in the list
for folder in @FOLDERS@; do
  until [ -d "$folder" ]; do
    echo "waiting for the driver: there is no $folder yet"
    sleep 2
  done
done
