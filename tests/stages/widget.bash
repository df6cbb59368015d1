# For tests of the engine itself, on the family in tests/data/widget.
# shellcheck shell=bash

WIDGETS=(--family-dir "$DATA/widget" --families widget)

# widget NAME [SPEC]: SPEC is a jq expression.
widget() {
  echo ---
  jq -acn --arg name "$1" "{apiVersion: \"example.com/v1\", kind: \"Widget\", metadata: {\$name}, spec: (${2:-{\}})}"
}

stage() { rigger "$@" "${WIDGETS[@]}"; }

# through FILE: leaves the output of each stage in seen, judged and desired, and gives the highest status, so that a
# refusal by one stage does not hide a crash of another.
through() {
  local validate=0 render=0
  stage watch -f "$1" >seen || return
  stage validate "${@:2}" <seen >judged || validate=$?
  stage render "${@:2}" <judged >desired || render=$?
  return $((validate > render ? validate : render))
}

# row FILE TABLE KEY [JQ]: the last such row.
row() {
  jq -crs --arg table "$2" --arg key "$3" "map(select(.table == \$table and .key == \$key))[-1].row | ${4:-.}" "$1"
}

# made WIDGET KIND JQ: of that object in the file desired.
made() { row desired desired "Widget/$1" ".parts[].objects[]? | select(.kind == \"$2\") | $3"; }
