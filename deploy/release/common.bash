# What the steps of a release share. `build` gives them VERSION, ARCH, REVISION and SOURCE_DATE_EPOCH.
# shellcheck shell=bash disable=SC2034 # the steps use these
set -euo pipefail
shopt -s inherit_errexit

ARCHIVE=rigger-$VERSION-linux-$ARCH
SUMMARY="Plan and explain changes to a cluster's GPU drivers"
DESCRIPTION="rigger is a Kubernetes operator for GPUs and other accelerators. Its command
line shows which nodes a change would restart and which jobs it would evict,
explains why a node is as it is, and lists the fleet."

die() {
  echo "release: $*" >&2
  exit 1
}

# pack FOLDER [NAME...]: prints a tar of those names in the folder. The same files always give the same bytes.
pack() {
  tar --create --sort=name --mtime="@$SOURCE_DATE_EPOCH" --owner=0 --group=0 --numeric-owner --format=gnu \
    --directory "$@"
}
