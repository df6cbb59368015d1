# `make install` and `make dist`: what is installed works away from the sources.
load ../lab/helpers

setup_file() {
  export PREFIX="$BATS_FILE_TMPDIR/a prefix"
  MAKEFLAGS='' make -C "$ROOT" --silent install PREFIX="$PREFIX" \
    BUILD="$(realpath --relative-base "$ROOT" "$BUILT")"
}

setup() {
  lab_setup
  PATH=$PREFIX/bin:${PATH//"$RIGGER_BIN":/}
}

# renders_a_driver COMMAND...: that front command takes manifests through the pure stages.
renders_a_driver() {
  { gpu_node gpu-1 && policy && driver gold; } >fleet.yaml
  "$@" watch --once -f fleet.yaml >seen
  "$@" validate <seen >judged
  "$@" render <judged >desired
  says registry.example/driver:580.65.06-ubuntu22.04 \
    jq 'select(.key == "NVIDIADriver/gold" and .table == "desired")' desired
}

completions() {
  # shellcheck source=deploy/shell/completion.bash
  source "$PREFIX/share/bash-completion/completions/rigger"
  COMP_WORDS=(rigger "$@") COMP_CWORD=$#
  _rigger
  echo "${COMPREPLY[*]}"
}

@test "the chart is installed, and plan renders it" {
  need helm
  diff -r "$ROOT/deploy/chart" "$PREFIX/share/rigger/deploy/chart"
  says driver:595.91.07-ubuntu22.04 rigger plan --offline --images -f <(gpu_node gpu-1) \
    --values "$PREFIX/share/doc/rigger/examples/quick-start/values.yaml"
}

@test "the installed programs use the installed rules, also as a plugin of kubectl" {
  need kubectl
  PATH=$PREFIX/bin:$PATH
  renders_a_driver command kubectl rigger
  rm "$PREFIX/share/rigger/validator/rules/nvidia.jq"
  run -1 rigger validate <seen
}

@test "every program has a manual page with its flags" {
  for program in "$PREFIX"/bin/rigger*; do
    says '.SH SYNOPSIS' cat "$PREFIX/share/man/man1/${program##*/}.1"
  done
  says $'.B \\&\\-\\-timeout TIME\n\\&how long' cat "$PREFIX/share/man/man1/rigger-hook.1"
  says $'.B \\&watch\n\\&stage' cat "$PREFIX/share/man/man1/rigger.1"
}

@test "bash completes verbs and flags, and leaves file names to the shell" {
  is 'validate' completions va
  is 'release' completions rel
  is '--undo' completions release --u
  is '--delete-crds' completions hook --de
  is 'crds resume uninstall clean-nodes' completions hook ''
  is '' completions watch -f ''
}

@test "the archive builds and installs with no checkout" {
  git -C "$ROOT" rev-parse --git-dir &>/dev/null || skip "these sources are an archive already"
  export MAKEFLAGS=''
  make -C "$ROOT" --silent dist DIST="$PWD"
  sha256sum --check rigger-*.sha256
  tar --extract --file rigger-*.tar.gz
  make -C rigger-*/ --silent -j2 install CFLAGS=-O0 SANITIZE= COVERAGE= BUILD=build DESTDIR="$PWD/staged" PREFIX=/usr
  rm -r rigger-*
  renders_a_driver staged/usr/bin/rigger
}

@test "a release is refused for a tree with changes, and for an address that is none" {
  mkdir -p deploy/release
  cp "$ROOT/deploy/release/build" deploy/release
  run -1 deploy/release/build 0.2.0 dist
  [[ $output == *'is made from a git checkout'* ]]
  git init --quiet
  run -1 deploy/release/build 0.2.0 dist
  [[ $output == *$'commit or remove these changes:\n?? deploy/'* ]]
  REGISTRY=https://registry.example run -1 deploy/release/build 0.2.0 dist
  [[ $output == *'REGISTRY is "https://registry.example"'* ]]
  DOWNLOAD_URL=downloads.example run -1 deploy/release/build 0.2.0 dist
  [[ $output == *'DOWNLOAD_URL is "downloads.example"'* ]]
  [ ! -e dist ]
}
