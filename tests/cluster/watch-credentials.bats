#!/usr/bin/env bats
# The ways in which a kubeconfig says where the server is and who we are.
load ../lab/helpers
load ../stages/watch
load connection

setup() {
  lab_setup
  gpu_node a | apply
  TOKEN=$(<"$LAB_DIR/rigger.token")
}

sees_the_node() {
  rigger watch --once --families nvidia "$@" >seen
  is a keys node
}

@test "a client certificate, as data or in files beside the kubeconfig" {
  data() { base64 --wrap 0 "$LAB_DIR/$1"; }
  configure "user = {\"client-certificate-data\": \"$(data client.crt)\", \"client-key-data\": \"$(data client.key)\"}
    | cluster |= {server, \"certificate-authority-data\": \"$(data ca.crt)\"}"
  sees_the_node
  cp "$LAB_DIR"/{client.crt,client.key,ca.crt} .
  configure 'user = {"client-certificate": "client.crt", "client-key": "client.key"}
    | cluster |= {server, "certificate-authority": "ca.crt"}'
  mkdir elsewhere
  cd elsewhere
  sees_the_node
}

@test "the server's certificate is checked, against tls-server-name if there is one" {
  configure 'cluster["tls-server-name"] = "localhost"'
  sees_the_node
  configure 'cluster["tls-server-name"] = "other.invalid"'
  run -1 rigger watch --once
  [[ $output == *other.invalid* ]]
  configure 'cluster |= {server}'
  run -1 rigger watch --once
  [[ $output == *certificate* ]]
  configure 'cluster["insecure-skip-tls-verify"] = true'
  sees_the_node
}

@test "proxy-url is used" {
  port=$(free_port)
  configure "cluster[\"proxy-url\"] = \"http://127.0.0.1:$port\""
  run -1 rigger watch --once
  [[ $output == *"port $port"* ]]
}

@test "several files are merged, the first winning, and --context picks" {
  jq '{users, clusters, contexts: [.contexts[0] | .name = "good"], "current-context": "good"}' "$KUBECONFIG" >second
  jq '{users: [{name: "stranger", user: {token: "wrong"}}], "current-context": "bad",
    contexts: [.contexts[0] | .name = "bad" | .context.user = "stranger"]}' "$KUBECONFIG" >first
  export KUBECONFIG=first:missing:second
  run -1 rigger watch --once
  [[ $output == *Unauthorized* ]]
  sees_the_node --context good
  sees_the_node --kubeconfig second
  run -1 rigger watch --once --context goood
  [[ $output == *'no context "goood"; did you mean good?' ]]
}

@test "an exec plugin gets its arguments and environment, and is run once" {
  cat >plugin <<'SH'
#!/bin/sh
printf '%s %s\n' "$1" "$KUBERNETES_EXEC_INFO" >>calls
printf '{"kind":"ExecCredential","status":{"token":"%s","expirationTimestamp":"2999-01-01T00:00:00Z"}}' "$SECRET"
SH
  chmod +x plugin
  # shellcheck disable=SC2016 # text that must stay text
  configure 'user = {exec: {apiVersion: "client.authentication.k8s.io/v1", command: "./plugin", args: ["$(id) x"],
    env: [{name: "SECRET", value: $token}]}}' --arg token "$TOKEN"
  sees_the_node </dev/null
  # shellcheck disable=SC2016
  is '$(id) x {"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential","spec":{"interactive":false}}' \
    cat calls
  configure 'user.exec += {command: "no-such-plugin", installHint: "install it"}'
  run -1 rigger watch --once
  local cause='No such file or directory; install it'
  [[ -z ${VALGRIND_BIN:-} ]] || cause='it failed with status 127' # valgrind turns posix_spawn into a fork
  [ "$output" = "rigger watch: credential plugin no-such-plugin: $cause" ]
}

@test "a token file is read again when the server refuses the old token" {
  use_proxy
  echo "$TOKEN" >token
  configure 'user = {tokenFile: "token"}'
  start_watch
  eventually says watch lab proxied watch nodes
  cp "$LAB_DIR/admin.token" token
  lab only-token "$(<token)"
  lab watch cut nodes
  gpu_node b | apply
  eventually is 'a b' keys node
  run -1 grep -F -e "$TOKEN" -e 'cannot list' "$STREAM"
}

@test "SSL_CERT_FILE stands for the system's certificates, and not for those of the kubeconfig" {
  SSL_CERT_FILE=/dev/null sees_the_node
  configure 'cluster |= {server}'
  run -1 rigger watch --once --families nvidia
  [[ $output == *certificate* ]]
  SSL_CERT_FILE=$LAB_DIR/ca.crt sees_the_node
}
