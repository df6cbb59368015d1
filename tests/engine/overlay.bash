# The builder of overlays, for the tests of the engine and of the commands.
# shellcheck shell=bash

# overlay NAME SELECT FIELD TEXT: FIELD is patch or jq.
overlay() {
  jq -nr --arg name "$1" --arg select "$2" --arg field "$3" --arg text "$4" '
    { apiVersion: "v1", kind: "ConfigMap", data: {$select, ($field): $text},
      metadata: {$name, namespace: "gpu-operator", labels: {"rigger/overlay": "true"}} } | "---", tojson'
}
