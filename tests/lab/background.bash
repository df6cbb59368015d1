# Programs that run beside a test. Each has a name, NAME.log and NAME.pid, and cannot outlive the test.
# shellcheck shell=bash

STAGES=(watch validate render upgrade apply status)
NO_PORTS=(--metrics-bind-address 0 --health-probe-bind-address 0)

# start NAME COMMAND...
start() {
  setpriv --pdeathsig KILL "${@:2}" >>"$BATS_TEST_TMPDIR/$1.log" 2>&1 </dev/null 3>&- &
  echo $! >"$BATS_TEST_TMPDIR/$1.pid"
}

pid_of() { cat "$BATS_TEST_TMPDIR/$1.pid"; }
log_of() { cat "$BATS_TEST_TMPDIR/$1.log"; }
has_ended() { [[ ! -e /proc/$1 || $(<"/proc/$1/stat") == *') Z '* ]]; }

# stop NAME [SIGNAL]: returns once it has ended, with its exit status in STOP_STATUS.
stop() {
  local pid
  pid=$(pid_of "$1")
  rm "$BATS_TEST_TMPDIR/$1.pid"
  # Only a stopped one is continued: a SIGCONT hangs LeakSanitizer, which stops the threads of a process that exits.
  { kill -"${2:-TERM}" "$pid" && grep -qF ') T ' "/proc/$pid/stat" && kill -CONT "$pid"; } 2>/dev/null || true
  PATIENCE=20 eventually has_ended "$pid" || kill -KILL "$pid"
  export STOP_STATUS=0
  wait "$pid" 2>/dev/null || STOP_STATUS=$?
}

stop_all() {
  local file
  for file in "$BATS_TEST_TMPDIR"/*.pid; do
    [[ ! -e $file ]] || stop "$(basename "$file" .pid)"
  done
}

start_rigger() { start rigger rigger run "${NO_PORTS[@]}" "$@"; }
stop_rigger() { stop rigger "$@"; }

# start_stage STAGE [ARGUMENT...]: one stage as a process of its own, on the bus in $BUS.
start_stage() {
  local ports=()
  export BUS=${BUS:-$BATS_TEST_TMPDIR/bus}
  [[ -d $BUS ]] || mkdir -m 700 "$BUS"
  [[ $1 != status ]] || ports=("${NO_PORTS[@]}")
  start "$1" rigger "$1" --bus "$BUS" "${ports[@]}" "${@:2}"
}

start_stages() {
  local stage
  for stage in "${STAGES[@]}"; do start_stage "$stage"; done
}

# counter STAGE NAME: one of the counters of a stage on $BUS. One that has never been raised is 0.
counter() {
  local counters
  counters=$(rigger probe "$1" --bus "$BUS") && jq ".$2 // 0" <<<"$counters"
}

# A port on loopback that nothing listens on.
free_port() { "$ROOT/tests/lab/python" -c 'from lab.process import unused_port; print(unused_port())'; }

show_logs() {
  local file
  for file in "$BATS_TEST_TMPDIR"/*.log "$LAB_DIR/lab.log"; do
    [[ ! -s $file ]] || tail --verbose --lines 40 "$file"
  done
}

refuse_sanitizer_reports() {
  local reports
  reports=$(
    find "$BATS_TEST_TMPDIR" -maxdepth 1 -name 'sanitizer.*' -exec cat {} +
    find "$BATS_TEST_TMPDIR" -maxdepth 1 -name '*.log' -exec grep -aE -A30 'Sanitizer:|: runtime error: ' {} + || true
  )
  [[ -z $reports ]] && return
  echo "$reports"
  return 1
}
