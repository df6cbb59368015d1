# Runs the chart against the lab, and plays the kubelet for its pods: each container becomes a process with the
# arguments, variables and credentials that its spec gives it, and no others.
# shellcheck shell=bash

CHART=$BATS_RUN_TMPDIR/chart
export HELM_CACHE_HOME=$BATS_RUN_TMPDIR/helm HELM_CONFIG_HOME=$BATS_RUN_TMPDIR/helm HELM_DATA_HOME=$BATS_RUN_TMPDIR/helm

# Leaves in $CHART a copy of the chart that renders offline, and whose values name an image for rigger.
use_chart() {
  local copy=$BATS_TEST_TMPDIR/staged-chart
  need helm
  [[ ! -d $CHART ]] || return 0
  "$ROOT/deploy/stage-chart" "$copy"
  sed -i 's|repository: "" # Required.*|repository: localhost/rigger|' "$copy/values.yaml"
  # Test files run side by side, so the copy appears in one step. If another was quicker, its copy is as good.
  mv --no-target-directory "$copy" "$CHART" 2>/dev/null || rm -r "$copy"
}

helm_admin() { helm --kubeconfig "$LAB_DIR/admin.kubeconfig" --namespace "$OPERATOR_NAMESPACE" "$@"; }

# YAML documents on stdin, as one JSON array.
as_json() {
  "$ROOT/tests/lab/python" -c 'import json, sys, yaml
json.dump(list(filter(None, yaml.load_all(sys.stdin, yaml.CSafeLoader))), sys.stdout)'
}

# render [HELM_FLAG...]: leaves the chart's objects in rendered.json.
render() {
  helm template gpu-operator "$CHART" --namespace "$OPERATOR_NAMESPACE" "$@" >rendered.yaml
  as_json <rendered.yaml >rendered.json
}

# rendered KIND JQ: the filter's results for each rendered object of that kind.
rendered() { jq --raw-output --compact-output --sort-keys ".[] | select(.kind == \"$1\") | $2" rendered.json; }

# container_command POD_FILE NAME: leaves in COMMAND what runs that container. Mounts and ports move into the test.
container_command() {
  local account
  account=$(jq --raw-output .spec.serviceAccountName "$1")
  mapfile -t COMMAND < <(jq --raw-output --from-file "$ROOT/tests/packaging/command.jq" --arg name "$2" \
    --arg here "$BATS_TEST_TMPDIR" --arg namespace "$OPERATOR_NAMESPACE" \
    --arg kubeconfig "$(use_service_account "$account" && echo "$KUBECONFIG")" --argjson ports "${PORTS:-null}" "$1")
}

# Starts every container of the Deployment. Sets METRICS_PORT, HEALTH_PORT and WEBHOOK_PORT, and PORTS,
# which says in JSON where each of the pod's ports has moved.
start_pod() {
  local name port
  METRICS_PORT=$(free_port) HEALTH_PORT=$(free_port) WEBHOOK_PORT=$(free_port)
  PORTS="{\"8080\": $METRICS_PORT, \"8081\": $HEALTH_PORT, \"9443\": $WEBHOOK_PORT}"
  field deployment/rigger .spec.template --namespace "$OPERATOR_NAMESPACE" >pod.json
  for port in $(jq '.spec.containers[].livenessProbe.httpGet.port' pod.json); do
    PORTS="{\"$port\": $(free_port), ${PORTS#\{}"
  done
  mkdir -p run/rigger
  chmod 777 run/rigger # as an emptyDir is
  for name in $(jq --raw-output '.spec.volumes[].secret.secretName // empty' pod.json); do
    mkdir -p run/webhook
    field "secret/$name" '.data["tls.crt"] | @base64d' --namespace "$OPERATOR_NAMESPACE" >run/webhook/tls.crt
    field "secret/$name" '.data["tls.key"] | @base64d' --namespace "$OPERATOR_NAMESPACE" >run/webhook/tls.key
  done
  for name in $(jq --raw-output '.spec.containers[].name' pod.json); do
    container_command pod.json "$name"
    start "$name" "${COMMAND[@]}"
  done
}

# The lab routes to no Service, so the webhooks' Service becomes a name for loopback. The API server still checks
# the certificate against the Service's own name. Install with no replicas, so that no pod is admitted before this.
route_webhooks() {
  local kind
  kubectl patch service rigger-webhook --namespace "$OPERATOR_NAMESPACE" --type merge \
    --patch '{"spec": {"type": "ExternalName", "externalName": "localhost"}}'
  for kind in mutating validating; do
    field "${kind}webhookconfiguration/rigger-$OPERATOR_NAMESPACE-intel" \
      ".webhooks[].clientConfig.service.port = $WEBHOOK_PORT" | kubectl replace --filename -
  done
}

# with_hooks HELM_ARGUMENT...: runs Helm, and the pod of each hook that it starts. Their names go to `hooks-run`.
with_hooks() {
  local helm pod outcome
  helm_admin "$@" --timeout "${PATIENCE:-60}s" 3>&- &
  helm=$!
  until has_ended "$helm" 2>/dev/null; do
    field pods 'first(.items[] | select(.metadata.annotations["lab/state"] == null))' \
      --namespace "$OPERATOR_NAMESPACE" --selector job-name >hook.json
    [[ -s hook.json ]] || { sleep 0.1 && continue; }
    pod=$(jq --raw-output .metadata.name hook.json)
    container_command hook.json hook
    if "${COMMAND[@]}"; then outcome=succeeded; else outcome=failed; fi
    echo "${pod%-*} $outcome" >>hooks-run
    kubectl annotate pod "$pod" --namespace "$OPERATOR_NAMESPACE" "lab/state=$outcome"
  done
  wait "$helm"
}

forbidden_requests() { lab requests | awk '$4 == 403'; }

# wrapper [DEPENDENCY_FIELD]: makes the folder `wrapper` a chart whose only dependency is rigger's. Its values stay.
wrapper() {
  rm -rf wrapper/charts
  mkdir -p wrapper/charts
  cp -R "$CHART" wrapper/charts/rigger
  echo "{apiVersion: v2, name: site, version: 2.0.0, dependencies: [{name: rigger, version: '*', ${1:-}}]}" \
    >wrapper/Chart.yaml
}
