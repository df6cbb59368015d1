# What the tests of the way to the API server share.
# shellcheck shell=bash

# configure JQ [JQ_ARGUMENT...]: edits a copy of the kubeconfig, and uses it. The filter may use `user` and `cluster`.
configure() {
  jq "def user: .users[0].user; def cluster: .clusters[0].cluster; $1" "$KUBECONFIG" "${@:2}" >config.new
  mv config.new config
  export KUBECONFIG=$PWD/config
}

# start_tunnel NAME URL [--connect]: starts tests/lab/tunnel.py in front of the URL's port, and sets TUNNEL_PORT.
start_tunnel() {
  TUNNEL_PORT=$(free_port)
  start "$1" "$ROOT/tests/lab/python" -m lab.tunnel "$TUNNEL_PORT" "${2##*:}" "${@:3}"
  eventually says listening log_of "$1"
}
