# What the tests of the real node and their scripts share. LAB_DIR is the run's folder.
# shellcheck shell=bash disable=SC2034 # The files that load this one use its variables.

ROOT=$(cd "${BASH_SOURCE[0]%/*}/../.." && pwd)
VERSION=$(sed -n 's/^VERSION := //p' "$ROOT/Makefile")
HOST=10.77.0.1 GUEST=10.77.0.2 NODE=gpu-1 SYSTEM=ubuntu22.04
PATIENCE=${PATIENCE:-600}

# shellcheck source=tests/lab/checks.bash
source "$ROOT/tests/lab/checks.bash"

# These two replace the lab's, which ask its control port.
field() {
  local found
  found=$(kubectl get "$1" "${@:3}" --output json) && jq --raw-output --compact-output "$2" <<<"$found"
}
absent() { is '' kubectl get --ignore-not-found --output name "$@"; }

# guest COMMAND: runs a shell command there. All share one connection, as a handshake is slow under emulation.
guest() {
  ssh -F none -n -i "$LAB_DIR/ssh" -o UserKnownHostsFile="$LAB_DIR/known-hosts" -o BatchMode=yes \
    -o KexAlgorithms=curve25519-sha256 -o ControlMaster=auto -o ControlPath="$LAB_DIR/ssh.socket" \
    -o ControlPersist=yes -o ConnectTimeout=60 -o ServerAliveInterval=20 "root@$GUEST" "$@" 3>&- 4>&-
}

# publish IMAGE NAME:TAG: the registry serves one of the built images under that name.
publish() { ln -sfn "../images/$1" "$LAB_DIR/registry/$2"; }
