# Reading the lab's cluster, comparing and waiting. It needs ROOT and LAB_DIR, and not bats.
# shellcheck shell=bash

lab() { "$ROOT/tests/lab/lab" "$@"; }
kubectl() { command kubectl --kubeconfig "$LAB_DIR/admin.kubeconfig" "$@"; }
apply() { kubectl apply --validate=false --filename - >/dev/null; }

# field KIND[/NAME] JQ [KUBECTL_ARGUMENT...]
field() {
  local found
  found=$(kubectl get "$1" --output json "${@:3}") && jq --raw-output --compact-output "$2" <<<"$found"
}

# is EXPECTED COMMAND...: the command succeeds and prints just that.
is() {
  local actual
  actual=$("${@:2}") || return
  [[ $actual == "$1" ]] && return
  printf '%s\n  expected: %s\n  actual:   %s\n' "${*:2}" "$1" "$actual" >&2
  return 1
}

# says TEXT COMMAND...: the command succeeds and its output holds that text.
says() {
  local actual
  actual=$("${@:2}") || return
  [[ $actual == *"$1"* ]] && return
  printf '%s\n  expected within: %s\n  actual: %s\n' "${*:2}" "$1" "$actual" >&2
  return 1
}

# absent KIND/NAME [KUBECTL_ARGUMENT...]
absent() { is '' kubectl get --ignore-not-found --output name "$@"; }

# eventually COMMAND...: tries until it succeeds, for PATIENCE seconds. Only the last try's output is shown.
eventually() {
  local give_up=$((SECONDS + ${PATIENCE:-60} * ${SLOWNESS:-1})) said
  until said=$("$@" 2>&1); do
    if ((SECONDS >= give_up)); then
      printf 'never succeeded: %s\n%s\n' "$*" "$said" >&2
      return 1
    fi
    sleep "${SLOWNESS:-1}e-1" # asking costs CPU that slowed stages need
  done
}
