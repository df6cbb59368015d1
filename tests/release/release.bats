# The files that `make release` has left in $DIST, each used as a user would, in a root that has none of our libraries.
# shellcheck disable=SC2016 # the inner shells expand their own variables
load ../lab/helpers
load ../packaging/helpers

setup_file() {
  DIST=$(cd "$ROOT" && realpath -m "${DIST:-dist}")
  [[ -e $DIST/SHA256SUMS ]] || { echo "$DIST has no release; run make release" >&2 && return 1; }
  VERSION=$(sed -n 's/^VERSION := //p' "$ROOT/Makefile") ARCH=$(dpkg --print-architecture)
  export DIST VERSION ARCH ARCHIVE=rigger-$VERSION-linux-$ARCH
}

# inside COMMAND...: runs it in ./root, which has /proc and /dev, and with no variable but PATH.
inside() {
  unshare --map-root-user --mount sh -ec 'mount --rbind /proc root/proc && mount --rbind /dev root/dev
    exec env --ignore-environment PATH=/usr/sbin:/usr/bin "$@"' sh "$(PATH=$PATH:/usr/sbin command -v chroot)" root "$@"
}

add_examples() { mkdir -p root/{proc,dev,tmp} && cp "$ROOT"/examples/quick-start/* root/; }

debian_root() {
  [[ -d $BATS_FILE_TMPDIR/$1 ]] || "$ROOT/tests/lab/debian-root" "$1" "$BATS_FILE_TMPDIR/$1" --variant=essential
  cp -a "$BATS_FILE_TMPDIR/$1" root
  is '' find root -name 'libjq*' -o -name 'libcurl*' -o -name 'libnng*' -o -name 'libyaml*'
  add_examples
}

# It has no C library at all, so it stands for a system with musl or with an old glibc.
busybox_root() {
  mkdir -p root/{usr/bin,etc}
  ln -s usr/bin root/bin
  cp "$(command -v busybox)" root/usr/bin
  add_examples
  inside busybox --install -s /usr/bin
}

unpack() { tar --extract --no-same-owner --file "$DIST/$ARCHIVE.tar.gz" --directory "$1"; }

# plans COMMAND...: that front command gives the quick start's offline plan.
plans() {
  says nvcr.io/nvidia/driver:580.95.05-ubuntu22.04 inside "$@" plan --offline -f sample-cluster.yaml -f a100.yaml
}

# gates COMMAND...: it also finds its chart, and runs the system's helm on it.
gates() {
  need helm
  cp "$(command -v helm)" root/usr/bin
  sed 's/595.91.07/600.10.01/' root/values.yaml >root/new.yaml
  run -1 inside "$@" plan --from fleet.yaml --from-values values.yaml --values new.yaml --fail-on driver-restart
  [[ $output == *'2 nodes would restart their driver, in 2 waves.'* ]]
}

deb_works_on() {
  debian_root "$1"
  cp "$DIST/rigger_${VERSION}_$ARCH.deb" root/rigger.deb
  inside dpkg --install rigger.deb
  is '' inside dpkg --verify rigger
  is "rigger $VERSION" inside kubectl-rigger version
  is $'validate\n:4' inside kubectl_complete-rigger va
  plans rigger
  gates rigger
  inside dpkg --purge rigger
  is '' find root/usr -name '*rigger*' ! -name '*trigger*'
}

# stage_of_containerfile TITLE: the instructions of the stage that has that title.
stage_of_containerfile() { awk -v RS= -v title="title=$1\n" 'index($0, title)' "$ROOT/deploy/Containerfile"; }

# unpack_image NAME: checks its settings, leaves its files in ./root, and sets ENTRYPOINT.
unpack_image() {
  local archive=oci-archive:$DIST/$1-$VERSION-linux-$ARCH.oci.tar
  skopeo inspect --config "$archive" >config.json
  is "linux $ARCH $VERSION" jq -r '"\(.os) \(.architecture) \(.config.Labels["org.opencontainers.image.version"])"' config.json
  is "$(stage_of_containerfile "$1" | grep -Ev '^(FROM|COPY|LABEL|#)')" \
    jq -r '.config | "ENV \(.Env[])", "USER \(.User)", "ENTRYPOINT \(.Entrypoint)"' config.json
  skopeo --insecure-policy copy --quiet "$archive" oci:layout:copy
  umoci raw unpack --rootless --image layout:copy root
  is '' find root ! -type l ! -perm -o=r -o -name sh
  ENTRYPOINT=$(jq -r '.config.Entrypoint[]' config.json)
}

@test "the checksums hold, and cover every file" {
  cd "$DIST"
  sha256sum --check --strict SHA256SUMS
  is "$(find . -type f ! -name SHA256SUMS -printf '%P\n' | LC_ALL=C sort)" cut -c 67- SHA256SUMS
}

@test "the .deb installs, plans and leaves nothing on a bare Debian 12" { deb_works_on bookworm; }

@test "the .deb installs, plans and leaves nothing on a bare Debian 13" { deb_works_on trixie; }

@test "the archive plans on a bare Debian 12" {
  debian_root bookworm
  unpack root
  plans "$ARCHIVE/bin/rigger"
  gates "$ARCHIVE/bin/rigger"
}

@test "installed by its krew manifest in an odd folder, the archive plans on a system with no C library" {
  local store='/my home: $x/store' from bin
  busybox_root
  as_json <"$DIST/rigger.yaml" | jq '.[0].spec.platforms[0]' >platform.json
  is "$ARCHIVE.tar.gz" jq -r '.uri | split("/")[-1]' platform.json
  is "$(sha256sum <"$DIST/$ARCHIVE.tar.gz")" jq -r '.sha256 + "  -"' platform.json
  is '-d' bash -o pipefail -c 'tar -tvf "$1" | cut -c 1 | LC_ALL=C sort -u | tr -d "\n"' bash "$DIST/$ARCHIVE.tar.gz"

  from=$(jq -r '.files[0].from' platform.json) bin=$(jq -r .bin platform.json)
  unpack .
  mkdir -p "root$store"
  # shellcheck disable=SC2086 # it is a pattern
  mv $from "root$store"
  ln -s "$store/$bin" root/usr/bin/kubectl-rigger
  plans kubectl-rigger
}

@test "the archive looks a server's name up in DNS" {
  busybox_root
  unpack root
  echo 'nameserver 127.0.0.1' >root/etc/resolv.conf
  jq -n '{"current-context": "a", contexts: [{name: "a", context: {cluster: "a", user: "a"}}], users: [{name: "a", user: {}}],
    clusters: [{name: "a", cluster: {server: "http://api.test:8080"}}]}' >root/config
  export -f inside
  # In a network of its own, a name server gives the address of a web server that logs each request.
  unshare --map-root-user --net --pid --fork --kill-child bash -c 'busybox ip link set lo up
    /usr/sbin/dnsmasq --no-daemon --conf-file=/dev/null --no-resolv --no-hosts --host-record=api.test,127.0.0.7 &
    busybox httpd -f -vv -h root/tmp -p 127.0.0.7:8080 2>requests &
    for try in {1..30}; do inside timeout 5 "$0" fleet --kubeconfig config; ! grep url:/ requests || exit 0; sleep 1; done
    exit 1' "$ARCHIVE/bin/rigger"
}

@test "the example for GitHub installs the archive, unless its checksum differs" {
  as_json <"$ROOT/examples/ci/github-workflow.yaml" | jq -r '.[0].jobs.plan.steps[] | select(.name == "Install rigger").run' >step
  ln -s "$DIST/$ARCHIVE.tar.gz" download
  export RIGGER_URL=file://$PWD/download GITHUB_PATH=$PWD/path
  mkdir bad good
  RUNNER_TEMP=$PWD/bad RIGGER_SHA256=$(sha256sum <step | cut -c -64) run -1 bash -e step
  RUNNER_TEMP=$PWD/good RIGGER_SHA256=$(grep -F "$ARCHIVE.tar.gz" "$DIST/SHA256SUMS" | cut -c -64) bash -e step
  is "rigger $VERSION" "$(<path)/rigger" version
}

@test "the manifests install, and the archive reaches the API server with the system's certificate authorities" {
  use_cluster
  kubectl apply --filename "$DIST/rigger-$VERSION-nvidia.yaml"
  kubectl apply --filename "$DIST/rigger-$VERSION-cluster-policy.yaml"
  gpu_node gpu-1 | apply
  busybox_root
  unpack root
  echo '127.0.0.1 localhost' >root/etc/hosts
  jq --arg server "https://localhost:${LAB_SERVER##*:}" '.clusters[0].cluster = {$server}' "$KUBECONFIG" >root/config
  mkdir -p root/etc/ssl/certs
  openssl req -x509 -newkey ed25519 -nodes -subj /CN=other -keyout other.key -out root/etc/ssl/certs/ca-certificates.crt
  run ! inside "$ARCHIVE/bin/rigger" snapshot --kubeconfig config
  [[ $output == *certificate* ]]
  cp "$LAB_DIR/ca.crt" root/etc/ssl/certs/ca-certificates.crt
  says gpu-1 inside "$ARCHIVE/bin/rigger" snapshot --kubeconfig config
}

@test "the operator's image has the Containerfile's settings and the old names of time zones, and its entry point plans" {
  unpack_image rigger
  [ -s root/usr/share/zoneinfo/US/Pacific ]
  add_examples
  is "rigger $VERSION" inside "$ENTRYPOINT" version
  plans "$ENTRYPOINT"
}

@test "the plugin's image has the Containerfile's settings, and its entry point runs" {
  unpack_image rigger-gpu-plugin
  says shared-dev-num inside "$ENTRYPOINT" --help
}

@test "the chart renders with Node Feature Discovery, and names the image that the manifests do" {
  local image flags=()
  need helm
  image=$(as_json <"$DIST/rigger-$VERSION-nvidia.yaml" |
    jq -r '[.[] | select(.kind == "Deployment").spec.template.spec.containers[].image] | unique[]')
  [[ $image == */rigger:"$VERSION" ]]
  [[ $image != localhost/rigger:* ]] || flags=(--set rigger.image.repository=localhost/rigger)
  # shellcheck disable=SC2034 # for render
  CHART=$DIST/rigger-$VERSION.tgz
  render --include-crds -f "$ROOT/examples/quick-start/values.yaml" "${flags[@]}"
  is "$image" rendered Deployment 'select(.metadata.name == "rigger") | [.spec.template.spec.containers[].image] | unique[]'
  says node-feature-discovery-worker rendered DaemonSet .metadata.name
  says nvidiadrivers.nvidia.com rendered CustomResourceDefinition .metadata.name
}

@test "the list names the package of each library in the archive, which has its licence" {
  local list=$DIST/rigger-$VERSION-libraries.tsv database library package
  database=$("$ROOT/tests/lab/debian13")/var/lib/dpkg
  unpack .
  is '' awk -F '\t' 'NF != 6 || $2 == "" || $5 == ""' "$list"
  for library in "$ARCHIVE"/libexec/lib*; do
    package=$(dpkg-query --admindir "$database" --search "/usr/lib/*-linux-gnu/${library##*/}" | cut -d : -f 1)
    says archive awk -F '\t' -v package="$package" '$1 == package { print $6 }' "$list"
    zgrep -qi copyright "$ARCHIVE/share/licenses/$package.gz"
  done
  zgrep -q 'GNU LESSER GENERAL PUBLIC LICENSE' "$ARCHIVE"/share/common-licenses/LGPL-2.1.gz
}
