#!/usr/bin/env bats
# The operands' scripts, as they are rendered, against a fake host tree. Time passes in `sleep`, which lets the next
# thing happen that `later` has queued, and stops a script that waits for anything more.
# shellcheck disable=SC2016 # expanded by the scripts and stubs

load ../lab/helpers
load ../operands/helpers

V=run/nvidia/validations

setup_file() {
  cd "$BATS_FILE_TMPDIR" || return
  every_operand kubevirt | render
  mv desired.json policy.json
  gpu_cluster | render
  jq --slurp '{parts: map(.parts[])}' policy.json desired.json >all.json
}

setup() {
  lab_setup
  cp "$BATS_FILE_TMPDIR/all.json" desired.json
  mkdir -p bin $V proc/driver/nvidia root
  touch queue proc/modules
  stub sleep 'echo "slept $1"; next=$(head -n 1 queue); sed -i 1d queue; eval "${next:-kill $PPID}"'
}

stub() {
  printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
  chmod +x "bin/$1"
}

later() { printf '%s\n' "$@" >>queue; }

# on_host SHELL JQ: runs the script that the filter finds, with the host's folders moved into this one.
on_host() {
  local text
  text=$(made "$2" | sed -E "s#([ =<>])/(run/nvidia|proc|root)/#\1$PWD/\2/#g")
  [[ -n $text ]] || { echo "no script is at $2" >&2 && return 1; }
  PATH=$PWD/bin:$PATH "$1" -c "$text"
}

entrypoint() { on_host sh "objects | select(.metadata.name == \"nvidia-$1-entrypoint\").data[\"entrypoint.sh\"]"; }
container() { on_host "${3:-sh}" "pod(\"$1\") | containers | select(.name == \"$2\") | (.args // .command)[-1]"; }
sleeps() { grep -c '^slept' <<<"$output" || true; }

@test "each entrypoint waits for the driver, and hands its program what the validator found" {
  for pair in container-toolkit:toolkit device-plugin:device-plugin mig-manager:mig-manager; do
    rm -f $V/driver-ready
    : >queue
    stub "nvidia-${pair#*:}" 'echo "started with $NVIDIA_DRIVER_ROOT"; exit 7'
    run -143 entrypoint "${pair%:*}"
    [[ $output == *"waiting for the driver"* ]]
    later : "echo NVIDIA_DRIVER_ROOT=/found >$V/driver-ready" :
    run -7 entrypoint "${pair%:*}"
    [[ ${lines[-1]} == "started with /found" ]]
  done
}

@test "a driver's folder stays text, whatever it is called" {
  local folder='/opt/a b;$(touch ran)`touch ran`"\x'
  printf 'IS_HOST_DRIVER=false\nNVIDIA_DRIVER_ROOT=%s\n' "$folder" >$V/driver-ready
  for program in nvidia-mig-manager gpu-kubelet-plugin; do stub $program 'printf "in <%s>" "$NVIDIA_DRIVER_ROOT"'; done
  says "in <$folder>" entrypoint mig-manager
  says "in <$folder>" container nvidia-dra-driver-kubelet-plugin gpus bash
  [ ! -e ran ]
}

@test "the toolkit pauses before it restarts the runtime" {
  touch $V/driver-ready
  stub nvidia-toolkit 'echo started'
  later :
  is $'slept 5\nstarted' entrypoint container-toolkit
}

@test "the MIG manager stops the host's clients only with the host's driver" {
  stub nvidia-mig-manager 'echo "stop=$WITH_SHUTDOWN_HOST_GPU_CLIENTS"'
  for answer in true false; do
    echo IS_HOST_DRIVER=$answer >$V/driver-ready
    says stop=$answer entrypoint mig-manager
  done
}

@test "the device plugin offers what the loaded modules allow, unless the user has said no" {
  touch $V/driver-ready
  stub nvidia-device-plugin 'echo "$GDRCOPY_ENABLED,$GDS_ENABLED,$MOFED_ENABLED"'
  echo 'nvidia_fs_other 1 0 gdrdrv Live' >proc/modules
  is ,, entrypoint device-plugin
  echo 'gdrdrv 1 0 - Live' >>proc/modules
  is true,, entrypoint device-plugin
  echo 'nvidia_fs 1 0 - Live' >>proc/modules
  GDS_ENABLED='' is true,true,true entrypoint device-plugin
  GDS_ENABLED=false GDRCOPY_ENABLED=false is false,false,true entrypoint device-plugin
}

@test "an init container ends when its file appears" {
  while read -r pod name file; do
    rm -f $V/*
    later "touch $V/driver-ready" "touch $V/$file"
    run -0 container "$pod" "$name"
    is 2 sleeps
  done <<'END'
nvidia-dcgm toolkit-validation toolkit-ready
nvidia-vgpu-device-manager vgpu-manager-validation vgpu-manager-ready
nvidia-vgpu-device-manager vgpu-manager-validation host-vgpu-manager-ready
END
}

@test "the sandbox plugin waits only for what its node's workload needs" {
  while read -r component own other; do
    rm -f $V/*
    later "touch $V/workload-type" "printf $own >$V/workload-type" "touch $V/$component-ready"
    run -0 container nvidia-sandbox-device-plugin-daemonset "$component-validation"
    is 3 sleeps
    rm "$V/$component-ready"
    echo "$other" >$V/workload-type
    is '' container nvidia-sandbox-device-plugin-daemonset "$component-validation"
  done <<'END'
vfio-pci vm-passthrough vm-vgpu
vgpu-devices vm-vgpu vm-passthrough
END
}

@test "a validator stays until it is told to end" {
  for name in nvidia-operator-validator nvidia-sandbox-validator nvidia-dra-validator; do
    later :
    run -0 container $name $name
    [[ ${lines[0]} == "all validations are successful" ]]
    is 2 sleeps
  done
}

@test "the VFIO manager stays once it has bound the GPUs, and fails if it cannot" {
  stub vfio-manage 'echo "$*"'
  is $'bind --all\nslept 86400' container nvidia-vfio-manager nvidia-vfio-manager
  stub vfio-manage 'exit 3'
  run -3 container nvidia-vfio-manager nvidia-vfio-manager
}

@test "a DRA plugin gets what the validator found, and masks the driver's parameters on request" {
  echo NVIDIA_DRIVER_ROOT=/found >$V/driver-ready
  printf 'Mobile: 1\nModifyDeviceFiles: 1\n' >proc/driver/nvidia/params
  stub mount 'echo "mount $*"'
  stub gpu-kubelet-plugin 'echo "gpus $* $NVIDIA_DRIVER_ROOT"'
  stub compute-domain-kubelet-plugin 'echo "domains $*"'
  export LOG_VERBOSITY=4
  is 'gpus -v 4 /found' container nvidia-dra-driver-kubelet-plugin gpus bash
  export MASK_NVIDIA_DRIVER_PARAMS=true
  is "mount --bind $PWD/root/gpu-params $PWD/proc/driver/nvidia/params"$'\ndomains -v 4' \
    container nvidia-dra-driver-kubelet-plugin compute-domains bash
  is $'Mobile: 1\nModifyDeviceFiles: 0' cat root/gpu-params
}
