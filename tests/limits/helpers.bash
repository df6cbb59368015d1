# For tests of limits: inputs of a given size, and caps that turn a runaway into a failure.
# shellcheck shell=bash

# input SHAPE SIZE: see inputs.py.
input() { "$ROOT/tests/lab/python" "$ROOT/tests/limits/inputs.py" "$@"; }

# Sanitizers and valgrind reserve far more address space than the program uses.
is_instrumented() { [[ -n ${VALGRIND_BIN:-} ]] || grep -q __asan_init "$RIGGER_BIN/rigger-watch"; }

# capped MEGABYTES COMMAND...: the time is many times what is needed, and far too little for a quadratic path.
capped() {
  local memory=$(($1 << 20))
  if is_instrumented; then memory=unlimited; fi
  timeout "${PATIENCE:-60}" prlimit --as="$memory" "${@:2}"
}

# refuses TEXT MEGABYTES COMMAND...: with status 1, which neither a crash nor the timeout gives, and that in its log.
refuses() {
  local status=0
  capped "${@:2}" >refused 2>said || status=$?
  says "$1" cat said && is 1 echo "$status"
}
