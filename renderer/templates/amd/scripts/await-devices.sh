# shellcheck shell=sh
until [ -n "$(devices)" ]; do
  echo "waiting for the host driver to make its virtual functions"
  sleep 2
done
