# What .ci/run and .ci/nightly share. Every step runs even if one before it failed.
# shellcheck shell=bash

tests/lab/packages build lab test lint valgrind debian-root
PATH=$(tests/lab/tools etcd kube-apiserver kube-controller-manager kubectl helm promtool grpcurl actionlint)
# The variables with which make builds and tests against libjq 1.8, and not the system's. That build serves valgrind,
# which finds more in code that is not optimised.
# shellcheck disable=SC2034 # for the scripts that load this file
JQ18=(BUILD=build/jq18-debug 'CFLAGS=-O0 -g' "JQ_PREFIX=$(tests/lab/tools --jq18)")

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# step TARGET [VARIABLE=VALUE...]
step() {
  local start=$SECONDS outcome=passed log
  log=$(mktemp -p "$scratch")
  echo "== make $*"
  if ! make --no-print-directory "$@" 2>&1 | tee "$log"; then
    outcome=FAILED
    {
      echo "== what failed in make $1"
      grep -v '^ok ' "$log" | tail --lines 100 | cut -c -300 || true
    } >"$log.failure"
  fi
  echo "== make $1 $outcome in $((SECONDS - start)) s" | tee -a "$scratch/outcomes"
}

# Failures are printed again at the end, as often only the end of a log is kept.
finish() {
  find "$scratch" -name '*.failure' -exec cat {} +
  echo "== all steps took $SECONDS s"
  cat "$scratch/outcomes"
  ! grep -q FAILED "$scratch/outcomes"
}
