# The chart and what is generated from it, with no cluster.
load ../lab/helpers
load ../packaging/helpers

setup() {
  lab_setup
  use_chart
}

ALL=(--set 'rigger.families.intel=true,rigger.families.karpenter=true')
DRIVERS=(--set driver.nvidiaDriverCRD.enabled=true)
DRA=("${DRIVERS[@]}" --set 'clusterPolicy.deployCR=false,gpuCluster.deployCR=true'
  --api-versions resource.k8s.io/v1/DeviceClass)

# refused TEXT HELM_FLAG...
refused() {
  run -1 helm template gpu-operator "$CHART" "${@:2}"
  [[ $output == *"$1"* ]]
}

@test "the CRDs and the plain manifests are what their sources give" {
  cp -R "$ROOT/deploy" .
  rm -r deploy/crds/* deploy/manifests
  deploy/generate
  diff --recursive --no-dereference deploy "$ROOT/deploy"
}

@test "every field of every CRD has a description" {
  for file in "$ROOT"/deploy/crds/*.yaml; do echo --- && cat "$file"; done | as_json >crds.json
  is 17 jq length crds.json
  is '' jq --raw-output '.. | objects | select(.type == "object") | .properties // {} | del(.metadata)
    | to_entries[] | select(.value.description == null) | .key' crds.json
}

@test "the chart passes Helm's lint and has the programs' version" {
  helm lint --strict --quiet "$CHART" "${ALL[@]}"
  render
  version=$(sed -n 's/^VERSION := //p' "$ROOT/Makefile")
  is "localhost/rigger:$version" rendered Deployment '.spec.template.spec.containers[0].image'
  is "rigger-$version" rendered Deployment '.metadata.labels["helm.sh/chart"]'
}

@test "each stage is a confined container, and only those that talk to the API get the token" {
  render "${ALL[@]}"
  pod=.spec.template.spec
  is '["admit","watch","validate","render","upgrade","apply","status"]' rendered Deployment "[$pod.containers[].name]"
  is '[false,true]' rendered Deployment "$pod | [.automountServiceAccountToken, .securityContext.runAsNonRoot]"
  is '["watch","apply","status"]' \
    rendered Deployment "[$pod.containers[] | select(any(.volumeMounts[]; .name == \"token\")).name]"
  is '[{"allowPrivilegeEscalation":false,"capabilities":{"drop":["ALL"]},"readOnlyRootFilesystem":true}]' \
    rendered Deployment "[$pod.containers[].securityContext] | unique"
  is '["gpu-operator","true","system-node-critical"]' rendered Deployment \
    '.spec.template | [.metadata.labels["app", "nvidia.com/gpu-driver-upgrade-drain.skip"], .spec.priorityClassName]'
}

@test "NVIDIA's operator values place rigger's pods, and leave its image and the validator's alone" {
  cat >values.yaml <<'YAML'
operator:
  repository: mirror.example
  version: v25.3.0
  imagePullSecrets: [pull]
  tolerations: [{key: system, operator: Exists}]
  nodeSelector: {pool: system}
  env: [{name: VALIDATOR_IMAGE, value: mine}]
rigger:
  image: {repository: "registry.example:5000/rigger", digest: "sha256:0a"}
  stageResources: {watch: {limits: {memory: 1Gi}}}
YAML
  render --values values.yaml
  placed='[[{"name":"pull"}],"system","system","registry.example:5000/rigger@sha256:0a"]'
  placement='.spec.template.spec | [.imagePullSecrets, .tolerations[0].key, .nodeSelector.pool, .containers[0].image]'
  is "$placed" rendered Deployment "$placement"
  is "$placed"$'\n'"$placed"$'\n'"$placed" rendered Job "$placement"
  is '["1Gi","mine"]' rendered Deployment '.spec.template.spec.containers[0]
    | [.resources.limits.memory, (.env[] | select(.name == "VALIDATOR_IMAGE").value)]'
  is nvcr.io/nvidia/gpu-operator:v26.7.0 \
    rendered ClusterPolicy '.spec.validator | "\(.repository)/\(.image):\(.version)"'
}

@test "every pod of rigger's gets past its cordon and the startup taint, and is spared by its drain" {
  for tolerations in null '[]' '[{"key": "mine", "operator": "Exists"}]'; do
    render --set-json "operator.tolerations=$tolerations" --set nfd.enabled=false,rigger.gpuReadyTaint=starting \
      --set-json 'operator.labels={"nvidia.com/gpu-driver-upgrade-drain.skip": "false"}'
    jq 'map(select(.kind == "Deployment" or .kind == "Job").spec.template)' rendered.json >pods.json
    is 4 jq length pods.json
    is '[["true","node.kubernetes.io/unschedulable","starting"]]' jq --compact-output 'map([
      .metadata.labels["nvidia.com/gpu-driver-upgrade-drain.skip"],
      (.spec.tolerations[] | select(.operator == "Exists" and .key != "mine").key)]) | unique' pods.json
  done
}

@test "the hooks' Jobs have no priority class, and a refused uninstall is not tried again" {
  render
  is $'null\nnull\nnull' rendered Job .spec.template.spec.priorityClassName
  is 0 rendered Job 'select(.metadata.name == "rigger-hook-uninstall").spec.backoffLimit'
}

@test "a stored pinnedPools is accepted and sets no flag" {
  render --set rigger.pinnedPools=true
  run -1 grep pinned rendered.yaml
  refused 'remove --pinned-pools from rigger.extraArgs' --set 'rigger.extraArgs={--pinned-pools}'
}

@test "no rule has a wildcard, and a family that is off brings no rights and no CRDs" {
  render "${ALL[@]}" --set operator.cleanupCRD=true
  is '[]' jq --compact-output '[.[] | select(.kind | endswith("Role")) | .rules[][][] | select(contains("*"))]' \
    rendered.json
  render --include-crds --set rigger.families.nvidia=false,rigger.families.intel=true,rigger.intel.devices='{qat}'
  is '["deviceplugin.intel.com","fleet.rigger","fpga.intel.com"]' \
    jq --compact-output '[.[].spec.group // empty] | unique' rendered.json
  is '' rendered ClusterRole '.rules[] | (.apiGroups + .resources)[] | select(test("nvidia|karpenter|gpu|secrets"))'
  is '["mqatdeviceplugin.kb.io"]' rendered MutatingWebhookConfiguration '[.webhooks[].name]'
}

@test "values reach the ClusterPolicy as NVIDIA's chart writes them" {
  render --set 'driver.version=580,driver.upgradePolicy.maxParallelUpgrades=0,toolkit.args={-v},gfd.hostNetwork=false' \
    --set-string 'toolkit.enabled=false,driver.upgradePolicy.maxUnavailable=2,daemonsets.labels.team=1' \
    --set-json 'devicePlugin.env=[{"name": "A", "value": "x: {{ y }}\n\"z\""}]'
  is '["580",0,2]' \
    rendered ClusterPolicy '.spec.driver | [.version, .upgradePolicy["maxParallelUpgrades", "maxUnavailable"]]'
  is '[false,null,null]' rendered ClusterPolicy '.spec | [.toolkit.enabled, .toolkit.args, .gfd.hostNetwork]'
  is $'x: {{ y }}\n"z"' rendered ClusterPolicy '.spec.devicePlugin.env[0].value'
  is '{"app.kubernetes.io/managed-by":"gpu-operator","helm.sh/chart":"gpu-operator-v26.7.0","team":"1"}' \
    rendered ClusterPolicy .spec.daemonsets.labels
}

@test "the driver's values move to the default NVIDIADriver when those are on" {
  render "${DRIVERS[@]}" --set driver.repoConfig.configMapName=repos,driver.licensingConfig.secretName=licence
  is '["enabled","kernelModuleType","upgradePolicy","useNvidiaDriverCRD"]' rendered ClusterPolicy '.spec.driver | keys'
  is '["default",true,"595.91.07","repos","licence"]' rendered NVIDIADriver \
    '[.metadata.name, (.spec | .default, .version, .repoConfig.name, .licensingConfig.secretName)]'
  render "${DRA[@]}"
  is '' rendered ClusterPolicy .
  is keep rendered GPUCluster '.metadata.annotations["helm.sh/resource-policy"]'
}

@test "the chart spells out what the CRDs would default" {
  relabel=(--set-json 'dcgmExporter.serviceMonitor.relabelings=[{"targetLabel": "a"}]')
  for mode in policy dra; do
    if [[ $mode == dra ]]; then render "${DRA[@]}" "${relabel[@]}"; else render "${DRIVERS[@]}" "${relabel[@]}"; fi
    jq '{apiVersion: "v1", kind: "List", items: map(select(.apiVersion | startswith("nvidia.com/")))}' \
      rendered.json >resources.json
    is 2 jq '.items | length' resources.json
    rigger watch --once -f resources.json >rows
    diff <(jq --sort-keys '.items | sort_by(.kind) | map(.spec)' resources.json) \
      <(jq --sort-keys --slurp 'map(select(.table == "object").row) | sort_by(.kind) | map(.spec // empty)' rows)
  done
}

@test "ConfigMaps and extra objects keep the user's text" {
  cat >values.yaml <<'YAML'
devicePlugin: {config: {create: true, name: plugin, data: {"yes": "version: v1\n"}}}
dcgmExporter: {config: {create: true, name: metrics, data: "# clocks\nDCGM_FI_DEV_SM_CLOCK, gauge"}}
extraObjects:
  - {apiVersion: v1, kind: Secret, metadata: {name: "{{ .Release.Name }}-a"}}
  - "apiVersion: v1\nkind: Secret\nmetadata:\n  name: {{ .Release.Name }}-b"
YAML
  render --values values.yaml
  is '{"yes":"version: v1\n"}'$'\n''{"dcgm-metrics.csv":"# clocks\nDCGM_FI_DEV_SM_CLOCK, gauge\n"}' \
    rendered ConfigMap .data
  is $'gpu-operator-a\ngpu-operator-b' rendered Secret .metadata.name
}

@test "values that cannot work are refused with the way out" {
  refused 'turn off clusterPolicy.deployCR' --set gpuCluster.deployCR=true
  refused 'turn on driver.nvidiaDriverCRD.enabled' "${DRA[@]}" --set driver.nvidiaDriverCRD.enabled=false
  refused 'needs both cdi.enabled and toolkit.enabled' --set cdi.nriPluginEnabled=true,toolkit.enabled=false
  refused 'needs migManager.config.name' --set migManager.config.create=true,migManager.config.data.a=b
  refused 'at least one of rigger.families' --set rigger.families.nvidia=false
  refused 'must be helm, cert-manager or secret' "${ALL[@]}" --set rigger.intel.webhook.certificate=mine
  refused 'caBundle must hold' "${ALL[@]}" --set rigger.intel.webhook.certificate=secret
  refused 'worker.tolerations' --set rigger.gpuReadyTaint=example.com/starting
  refused 'intl' --set rigger.families.intl=true
  refused 'replicaCount' --set rigger.replicaCount=2
  refused 'would count as true' --set-string operator.cleanupCRD=false
}

@test "the chart has no default for rigger's image, and is refused without one" {
  "$ROOT/deploy/stage-chart" plain
  run -1 helm template gpu-operator plain
  [[ $output == *'set rigger.image.repository=REGISTRY/rigger'* ]]
  refused "rigger's image is missing" --set rigger.image.repository=null,rigger.image.tag=1
  says 'image: "registry.example/rigger:' helm template gpu-operator plain \
    --set rigger.image.repository=registry.example/rigger
}

@test "with cert-manager the chart makes no key, so each rendering is the same" {
  render "${ALL[@]}" --set rigger.intel.webhook.certificate=cert-manager
  is '' rendered Secret .
  is '["rigger-webhook","rigger-webhook.gpu-operator.svc"]' rendered Certificate '.spec | [.secretName, .dnsNames[]]'
  is gpu-operator/rigger-webhook \
    rendered ValidatingWebhookConfiguration '.metadata.annotations["cert-manager.io/inject-ca-from"]'
}

@test "the alerts fire on trouble and only then, and reach the cluster whole" {
  need promtool
  promtool test rules "$ROOT/tests/packaging/alerts.test.yaml"
  render --set rigger.monitoring.alerts=true,rigger.monitoring.dashboard=true,rigger.monitoring.labels.release=kps
  rendered PrometheusRule .spec >rules.json
  says "$(grep -c -e '- alert:' "$ROOT/deploy/chart/files/alerts.yaml") rules found" promtool check rules rules.json
  is kps rendered PrometheusRule .metadata.labels.release
  rendered ConfigMap '.data["rigger.json"] | fromjson
    | {groups: [{name: .title, rules: [.panels[].targets[]? | {record: "panel", expr}]}]}' >panels.json
  says "$(grep -c '"expr":' "$ROOT/deploy/chart/files/dashboard.json") rules found" \
    promtool check rules --lint=none panels.json
}
