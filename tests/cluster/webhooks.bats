# Intel's webhooks, registered with a real API server and served by `rigger run`.
# shellcheck disable=SC2016 # jq's variables
load ../lab/helpers
load ../admission/helpers

# register CA_FILE: the GPU plugin's two webhooks and the two for pods, all failing closed.
register() {
  jq -n --arg url "https://127.0.0.1:$PORT" --rawfile ca "$1" '
    def hook($name; $path; $group; $resource):
      { name: "\($name).example.com", admissionReviewVersions: ["v1"], sideEffects: "None",
        clientConfig: {url: ($url + $path), caBundle: ($ca | @base64)},
        rules: [{apiGroups: [$group], apiVersions: ["v1"], operations: ["CREATE", "UPDATE"], resources: [$resource]}] };
    def gpu($verb):
      hook($verb; "/\($verb)-deviceplugin-intel-com-v1-gpudeviceplugin"; "deviceplugin.intel.com"; "gpudeviceplugins");
    ( { kind: "MutatingWebhookConfiguration",
        webhooks: [ gpu("mutate"), hook("sgx"; "/mutate--v1-pod"; ""; "pods") + {reinvocationPolicy: "IfNeeded"},
                    hook("fpga"; "/pods"; ""; "pods") ] },
      {kind: "ValidatingWebhookConfiguration", webhooks: [gpu("validate")]} )
    + {apiVersion: "admissionregistration.k8s.io/v1", metadata: {name: "rigger"}}' | apply
}

serve() {
  certificate certs
  PORT=$(free_port)
  start_rigger --webhook-cert-dir certs --webhook-bind-address "127.0.0.1:$PORT" "$@"
  register certs/tls.crt
  eventually is_in_force
}

# try JQ BUILDER...: part of what the server would store, or its refusal.
try() {
  local stored
  if stored=$("${@:2}" | kubectl create --dry-run=server --output json --filename - 2>&1); then
    jq -rc "$1" <<<"$stored"
  else
    echo "$stored"
  fi
}

is_in_force() {
  is intel/intel-gpu-plugin:0.36.0 try .spec.image plugin gpu probe 'del(.spec)' &&
    says 'incorrect image field' try .spec.image plugin gpu probe '.spec.image = "x"'
}

@test "kubectl apply is defaulted and refused, and pods are patched" {
  serve
  plugin gpu one '.spec = {sharedDevNum: 2}' | apply
  is intel/intel-gpu-plugin:0.36.0 field gpudeviceplugin/one .spec.image
  run -1 apply < <(plugin gpu one '.spec.preferredAllocationPolicy = "packed"')
  says "denied the request: invalid resource: 'packed' PreferredAllocationPolicy is valid only" echo "$output"

  pod_asking enclave sgx.intel.com/epc 1536Ki '.metadata.annotations["sgx.intel.com/quote-provider"] = "aesmd"' | apply
  is 1536Ki field pod/enclave '.metadata.annotations["sgx.intel.com/epc"]' --namespace default
  is '["1",["SGX_AESM_ADDR"]]' field pod/enclave \
    '.spec.containers[0] | [.resources.limits["sgx.intel.com/enclave"], [.env[].name]]' --namespace default
}

@test "the FPGA webhook follows the mappings as they come and go" {
  asked() { try '.spec.containers[0] | [.resources.limits, [.env[]?.name]]' pod_asking app fpga.intel.com/nlb 1 "$@"; }
  serve
  eventually says 'no such resource: "fpga.intel.com/nlb"' asked
  fpga_function nlb af | apply
  eventually is '[{"fpga.intel.com/af-012.fbf.ASNFZ4mrze_7___-ABEiMw":"1"},[]]' asked
  fpga_function nlb region | apply
  eventually is '[{"fpga.intel.com/region-0123456789abcdef":"1"},["FPGA_AFU_1","FPGA_REGION_1","NODE"]]' asked \
    '.spec.containers[0].env = [{name: "NODE", valueFrom: {fieldRef: {fieldPath: "spec.nodeName"}}}]'
  kubectl delete acceleratorfunction/nlb --namespace default
  eventually says 'no such resource' asked
}

@test "a replica that is not the leader answers, also with a certificate of a new authority" {
  apply <<END
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: d1c7b6d5.intel.com, namespace: gpu-operator}
spec: {holderIdentity: another, leaseDurationSeconds: 3600, renewTime: "$(date -u +%FT%T.000000Z)"}
END
  fpga_function nlb af | apply
  serve --leader-elect --leader-elect-namespace gpu-operator --families intel
  eventually says af-012 try '.spec.containers[0].resources' pod_asking app fpga.intel.com/nlb 1
  certificate renewed
  register renewed/tls.crt
  eventually says 'unknown authority' try .spec.image plugin gpu one
  mv renewed/* certs/
  eventually is_in_force
  is another field lease/d1c7b6d5.intel.com .spec.holderIdentity --namespace gpu-operator
}

@test "a resource that was stored with an old image runs, and can be deleted in the foreground" {
  plugin gpu old '.spec.image = "intel/intel-gpu-plugin:0.30.0"' | apply
  serve
  eventually is intel/intel-gpu-plugin:0.36.0 \
    field daemonset/intel-gpu-plugin-old '.spec.template.spec.containers[0].image' --namespace gpu-operator
  is '[1,"intel/intel-gpu-plugin:0.30.0"]' field gpudeviceplugin/old '[.metadata.generation, .spec.image]'
  kubectl delete gpudeviceplugin/old --cascade=foreground --wait=false
  eventually absent gpudeviceplugin/old
}
