# Writes what kubelets and monitors report of a node's health. A filter may use the functions of tests/data/signals.jq.
# shellcheck shell=bash

# reporting JQ: the Node on stdin, changed by the filter.
reporting() { changed "include \"signals\"; $1" -L "$DATA"; }

# reports NODE JQ: the node's status becomes what the filter makes of it.
reports() {
  lab get "node/$1" | jq -L "$DATA" "include \"signals\"; $2 | {status}" >status.json
  kubectl patch node "$1" --subresource status --type merge --patch-file status.json >/dev/null
}

# plugin_reports NODE ready|starting|crashing
plugin_reports() {
  local pod
  pod=$(field pods '.items[0].metadata.name' -n gpu-operator --field-selector "spec.nodeName=$1" \
    -l app=nvidia-device-plugin-daemonset)
  jq -n -L "$DATA" "include \"signals\"; {status: pod_status(\"nvidia-device-plugin\"; \"$2\")}" >status.json
  kubectl patch pod "$pod" -n gpu-operator --subresource status --type merge --patch-file status.json >/dev/null
}
