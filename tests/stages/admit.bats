# rigger admit as a filter, and its HTTPS server with no cluster. The rules' own cases are in tests/jq/intel-*.test.
load ../lab/helpers
load ../admission/helpers

VALIDATE=/validate-deviceplugin-intel-com-v1-gpudeviceplugin
MUTATE=/mutate-deviceplugin-intel-com-v1-gpudeviceplugin

patch_of() { jq -c '.response.patch | @base64d | fromjson' "$1"; }
client() { "$ROOT/tests/lab/python" "$ROOT/tests/admission/client.py" "$1" "$PORT" "$CA"; }

serve() {
  [[ -e certs/tls.crt ]] || certificate certs
  start admit rigger admit --webhook-bind-address 127.0.0.1:0 --webhook-cert-dir certs "$@"
  eventually says 'on port' log_of admit
  PORT=$(log_of admit | grep -o '[0-9]*$') CA=certs/tls.crt
  plugin gpu good | review >good.json
}

# post PATH FILE [CURL_ARGUMENT...]: prints the HTTP status, and leaves the body in `answer`.
post() {
  curl -sS --max-time 60 --cacert "$CA" -o answer -w '%{http_code}' --data-binary "@$2" "${@:3}" \
    "https://127.0.0.1:$PORT$1"
}

@test "the filter allows with status 0, and refuses with status 1 and upstream's message" {
  plugin gpu good | review >good.json
  rigger admit --path "$VALIDATE" <good.json >out.json
  is '{"allowed":true,"uid":"u1"}' jq -c .response out.json
  plugin gpu bad '.spec.image = "busybox"' | review >bad.json
  run -1 --separate-stderr rigger admit --path "$VALIDATE" <bad.json
  is 'u1 false 403 Forbidden invalid resource: incorrect image field "busybox"' \
    jq -r '.response | "\(.uid) \(.allowed) \(.status | "\(.code) \(.reason) \(.message)")"' <<<"$output"
}

@test "a patch names only what changes, so unknown fields and large numbers survive" {
  echo '{"kind": "GpuDevicePlugin", "spec": {"future": {"n": 9223372036854775807}}}' | review >in.json
  rigger admit --path "$MUTATE" <in.json >out.json
  is '[{"op":"add","path":"/spec/image","value":"intel/intel-gpu-plugin:0.36.0"}]' patch_of out.json
  is JSONPatch jq -r .response.patchType out.json
}

@test "a patch escapes keys, and removes a list's items from the back" {
  fpga_function nlb region >mappings.yaml
  pod_asking app fpga.intel.com/nlb 1 '.spec.containers[0].env = [range(4) | {name: "FPGA_AFU_\(.)"}]' | review >in.json
  rigger admit --path /pods -f mappings.yaml <in.json >out.json
  patch_of out.json >patch.json
  says '{"op":"remove","path":"/spec/containers/0/resources/limits/fpga.intel.com~1nlb"}' cat patch.json
  is '/spec/containers/0/env/3 /spec/containers/0/env/2' \
    jq -r 'map(select(.op == "remove") | .path | select(contains("env"))) | join(" ")' patch.json
}

@test "a pod that asks for nothing of Intel's gets no patch" {
  pod_asking app cpu 1 | review >in.json
  for path in /pods /mutate--v1-pod; do
    rigger admit --path "$path" <in.json >out.json
    is '{"allowed":true,"uid":"u1"}' jq -c .response out.json
  done
}

@test "only the mappings of the pod's own namespace count" {
  fpga_function nlb af elsewhere >mappings.yaml
  pod_asking app fpga.intel.com/nlb 1 | review >in.json
  run -1 rigger admit --path /pods -f mappings.yaml <in.json
  says 'no such resource: "fpga.intel.com/nlb"' echo "$output"
}

@test "what is no usable review is refused with its cause" {
  refused() {
    run -1 --separate-stderr rigger admit --path "$VALIDATE"
    says "400 cannot use the review: " jq -r '.response.status | "\(.code) \(.message)"' <<<"$output"
    says "$1" echo "$output"
  }
  refused '' </dev/null
  refused '' <<<'{"apiVersion": '
  refused 'no AdmissionReview' <<<'[]'
  refused 'no request' < <(plugin gpu a | review | jq 'del(.request)')
  refused 'no object' < <(review <<<'null')
  refused 'its operation' < <(plugin gpu a | review | jq '.request.operation = "create"')
  refused 'no GpuDevicePlugin' < <(plugin qat a | review)
  refused 'deep' < <(printf '%0200d' 0 | tr 0 '[' | cat - <(printf '%0200d' 0 | tr 0 ']') | review)
  refused 'larger than 7 MiB' < <(head -c 8M /dev/zero)
}

@test "--devices limits the paths, and an unknown or repeated one is refused" {
  is 18 grep -c . <(rigger admit --list)
  is "$MUTATE"$'\n'"$VALIDATE" rigger admit --list --devices gpu
  run -2 rigger admit --devices gpu --path /pods </dev/null
  run -1 rigger admit --list --devices tpu
  says '"tpu" is not supported' echo "$output"
  run -1 rigger admit --list --devices gpu --devices gpu
  says 'given twice' echo "$output"
}

@test "one connection carries good and bad requests in turn, and callers get their own answers" {
  serve
  is '200 400 404 405 400 200' client keep
  is 320 client crowd
  stop admit
  [ "$STOP_STATUS" -eq 0 ]
}

@test "a body that is too large or chunked is refused, and the server goes on" {
  serve
  head -c 8M /dev/zero >huge
  is 413 post "$VALIDATE" huge
  is 413 post "$VALIDATE" huge -H Expect:
  is 411 post "$VALIDATE" good.json -H 'Transfer-Encoding: chunked'
  is 400 post "$VALIDATE" good.json -H 'Content-Length: many'
  plugin gpu large '.metadata.annotations.note = "x" * 2000000' | review >large.json
  is 200 post "$VALIDATE" large.json -H Expect:
  is true jq .response.allowed answer
}

@test "slow clients hold up no other, and one that stops or trickles is dropped" {
  serve
  start slow "$ROOT/tests/lab/python" "$ROOT/tests/admission/client.py" stall "$PORT" "$CA"
  eventually says stalled log_of slow
  is 200 post "$VALIDATE" good.json
  start trickle "$ROOT/tests/lab/python" "$ROOT/tests/admission/client.py" trickle "$PORT" "$CA"
  is dropped client outwait
  eventually is 'dropped dropped' log_of trickle
}

@test "the next connection gets a renewed certificate, swapped in as the kubelet does it" {
  certificate certs/first
  ln -s first certs/..data
  ln -s ..data/tls.crt ..data/tls.key certs/
  serve
  is 200 post "$VALIDATE" good.json
  certificate certs/second
  ln -s second certs/..next
  mv -T certs/..next certs/..data
  eventually says 'now serving a new certificate' log_of admit
  CA=certs/second/tls.crt is 200 post "$VALIDATE" good.json
  CA=certs/first/tls.crt run -60 post "$VALIDATE" good.json
}

@test "a certificate that cannot be read leaves the one in use, and stops a start" {
  serve
  cp certs/tls.crt trusted.crt
  echo garbage >certs/tls.crt
  eventually says 'the certificate in use stays' log_of admit
  CA=trusted.crt is 200 post "$VALIDATE" good.json
  CA=trusted.crt is 200 post "$VALIDATE" good.json
  run -1 rigger admit --webhook-bind-address 127.0.0.1:0 --webhook-cert-dir certs
  says 'not a certificate and its key' echo "$output"
}

@test "a key that is not the certificate's leaves the pair in use" {
  serve
  certificate other
  cp other/tls.key certs/tls.key
  eventually says 'the certificate in use stays' log_of admit
  is 200 post "$VALIDATE" good.json
}

@test "a connection that was accepted before a renewal can still finish its handshake" {
  serve
  cp certs/tls.crt first.crt
  start late "$ROOT/tests/lab/python" "$ROOT/tests/admission/client.py" late "$PORT" first.crt
  eventually says connected log_of late
  is 200 post "$VALIDATE" good.json # The server has now accepted both connections.
  certificate certs
  eventually says 'now serving a new certificate' log_of admit
  kill -USR1 "$(pid_of late)"
  eventually says patched log_of late
}

# serves_key LABEL OPENSSL_ARGUMENT...: that command makes a key with this PEM label, which must work with TLS 1.2 and 1.3.
serves_key() {
  rm -rf certs && mkdir certs
  openssl "${@:2}" >certs/tls.key 2>/dev/null
  says "BEGIN $1-" cat certs/tls.key
  openssl req -x509 -key certs/tls.key -days 1 -subj /CN=rigger -addext subjectAltName=IP:127.0.0.1 -out certs/tls.crt
  serve
  is 200 post "$VALIDATE" good.json --tlsv1.3
  is 200 post "$VALIDATE" good.json --tlsv1.2 --tls-max 1.2
  stop admit
  [ "$STOP_STATUS" -eq 0 ]
}

@test "an RSA key works as PKCS#1" { serves_key 'RSA PRIVATE KEY' genrsa -traditional 2048; }
@test "an RSA key works as PKCS#8" { serves_key 'PRIVATE KEY' genpkey -algorithm RSA; }
@test "an ECDSA key works as SEC1, after its parameters" { serves_key 'EC PRIVATE KEY' ecparam -genkey -name prime256v1; }
@test "an ECDSA key works as PKCS#8" { serves_key 'PRIVATE KEY' genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-384; }
@test "an Ed25519 key works" { serves_key 'PRIVATE KEY' genpkey -algorithm ED25519; }

@test "the intermediate certificates in tls.crt are sent too" {
  certificate root
  local new=(openssl req -x509 -newkey ed25519 -nodes -days 1)
  "${new[@]}" -subj /CN=middle -CA root/tls.crt -CAkey root/tls.key -keyout middle.key -out middle.crt
  mkdir certs
  "${new[@]}" -subj /CN=leaf -addext subjectAltName=IP:127.0.0.1 -CA middle.crt -CAkey middle.key \
    -keyout certs/tls.key -out certs/tls.crt
  cat middle.crt >>certs/tls.crt
  serve
  CA=root/tls.crt is 200 post "$VALIDATE" good.json
}

@test "TLS 1.1 is refused" {
  serve
  handshake() { openssl s_client -connect "127.0.0.1:$PORT" -cipher DEFAULT@SECLEVEL=0 "$1" </dev/null; }
  run -0 handshake -tls1_2
  run -1 handshake -tls1_1
}

@test "an address that is taken or has no port is an error" {
  serve
  run -1 rigger admit --webhook-bind-address "127.0.0.1:$PORT" --webhook-cert-dir certs
  says 'Address already in use' echo "$output"
  run -1 rigger admit --webhook-bind-address 127.0.0.1 --webhook-cert-dir certs
  says 'write HOST:PORT' echo "$output"
}

@test "on a bus with no watcher it answers, and says that the FPGA mappings are not there yet" {
  mkdir -m 700 bus
  serve --bus bus
  is 200 post "$VALIDATE" good.json
  is true jq .response.allowed answer
  pod_asking app fpga.intel.com/nlb 1 | review >pod.json
  is 200 post /pods pod.json
  says 'have not been read yet' jq -r .response.status.message answer
}
